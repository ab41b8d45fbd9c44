"""A repository with what it takes to build some of our binaries: their part of Cargo.lock, and those crates.

The rest of the Cargo workspace stays out, so that it is neither downloaded nor part of the build action's key.
"""

load(":artifacts.bzl", "extract", "reproducible")
load(":environment.bzl", "mirrored")
load(":families.bzl", "FAMILIES")
load(":names.bzl", "repository_name")
load(":platforms.bzl", "PLATFORMS")

_NO_SOURCE_BUILD = "%s cannot be built from source on %s. Use a release of rules_formal that has it prebuilt, or build it with cargo and set RULES_FORMAL_TOOLS_DIR."

_BUILD_BINARY = """
cargo_binary(
    name = {platform},
    binaries = {binaries},
    srcs = {srcs},
    exec_compatible_with = {constraints},
    lock = "Cargo.lock",
    manifest = "Cargo.toml",
    sdk = "@{rust}//:sdk",
    vendored = glob(["vendor/**"], allow_empty = True),
)
"""

def _packages(lock):
    """Reads a Cargo.lock, whose layout cargo fixes."""
    packages = []
    for section in lock.replace("\r", "").split("[[package]]\n")[1:]:
        fields = {"dependencies": []}
        for line in section.splitlines():
            key, _, value = line.partition(' = "')
            if value:
                fields[key] = value.removesuffix('"')
            elif line.startswith(' "'):
                fields["dependencies"].append(line.strip(' ",'))
        packages.append(fields)
    return packages

def _closure(packages, binaries):
    """The packages that `binaries` may depend on, themselves included."""

    # A lock file names a dependency's version only where it has several.
    by_name = {package["name"]: package for package in packages}
    by_name |= {"{name} {version}".format(**package): package for package in packages}
    for binary in binaries:
        if binary not in by_name:
            fail("tools/Cargo.lock has no package %s" % binary)
    needed = {binary: None for binary in binaries}
    for _ in packages:
        more = {name: None for known in needed for name in by_name[known]["dependencies"] if name not in needed}
        if not more:
            break
        needed |= more
    return [by_name[name] for name in sorted(needed)]

def _unpack_from_mirror(ctx, packages):
    """Fills `vendor` and returns True if the mirror has every package."""
    artifacts = [{"file": "{name}-{version}.crate".format(**package), "sha256": package["checksum"]} for package in packages]
    if not artifacts or not all([mirrored(ctx, artifact) for artifact in artifacts]):
        return False
    for artifact in artifacts:
        extract(ctx, artifact, "vendor")
        checksums = json.encode({"files": {}, "package": artifact["sha256"]})
        ctx.file("vendor/%s/.cargo-checksum.json" % artifact["file"].removesuffix(".crate"), checksums, executable = False)
    return True

def _binaries(ctx):
    return [ctx.attr.binary] if ctx.attr.binary else FAMILIES.keys()

def _subject(ctx):
    return ", ".join(_binaries(ctx))

def _identity(package):
    return (package["name"], package["version"], package.get("checksum"))

def _directory(tools, crate):
    """Where a crate is within `tools`: in the folder of its subject, under its own name."""
    for subject in tools.readdir(watch = "no"):
        if subject.is_dir and subject.get_child(crate, "Cargo.toml").exists:
            return "%s/%s" % (subject.basename, crate)
    fail("tools/Cargo.lock is out of date: there is no crate %s. Run `cargo check` in tools." % crate)

def _vendor(ctx, lock, crates, dependencies):
    """Leaves `vendor`, `Cargo.toml` and `Cargo.lock` in the repository. Cargo drops from the lock what `crates` do not need."""
    tools = ctx.path(Label("//tools:Cargo.toml")).dirname
    directories = [_directory(tools, crate) for crate in crates]
    lines = ctx.read(tools.get_child("Cargo.toml"), watch = "yes").splitlines()
    manifest = "".join([("members = %s" % directories if line.startswith("members = ") else line) + "\n" for line in lines])
    ctx.file("Cargo.toml", manifest, executable = False)
    ctx.file("workspace/Cargo.toml", manifest)
    for directory in directories:
        ctx.file("workspace/%s/Cargo.toml" % directory, ctx.read(tools.get_child(directory, "Cargo.toml"), watch = "yes"))

        # Cargo insists on targets. Real sources would have the repository fetched again at each edit.
        ctx.file("workspace/%s/src/lib.rs" % directory)
        ctx.file("workspace/%s/src/main.rs" % directory)
    ctx.file("workspace/Cargo.lock", lock)

    ctx.report_progress("Getting the crates of " + _subject(ctx))
    cargo = ctx.path(ctx.attr.cargo)
    if _unpack_from_mirror(ctx, dependencies):
        command = ["fetch", "--offline", "--config=source.crates-io.replace-with='vendor'", "--config=source.vendor.directory='vendor'"]
    else:
        command = ["vendor", "--respect-source-config", "--versioned-dirs", "vendor"]
    result = ctx.execute(
        [cargo] + command + ["--manifest-path", "workspace/Cargo.toml"],
        environment = {"RUSTC": str(cargo.dirname.get_child("rustc"))},
        timeout = 3600,
    )
    if result.return_code != 0:
        fail("cargo could not get the crates of %s. Check its access to the registry, fill RULES_FORMAL_MIRROR with `formal toolchain restore`, or set RULES_FORMAL_TOOLS_DIR.\n%s" % (
            _subject(ctx),
            result.stderr[-4000:],
        ))
    pruned = ctx.read("workspace/Cargo.lock", watch = "no")
    ctx.delete("workspace")
    ctx.file("Cargo.lock", pruned, executable = False)
    return pruned

def _crates_impl(ctx):
    if not ctx.attr.cargo:
        fail(_NO_SOURCE_BUILD % (_subject(ctx), "this host"))
    lock = ctx.read(Label("//tools:Cargo.lock"))
    locked = _packages(lock)
    needed = _closure(locked, _binaries(ctx))
    crates = [package["name"] for package in needed if "source" not in package]
    dependencies = [package for package in needed if "source" in package]
    pinned = [_identity(package) for package in locked]
    for package in _packages(_vendor(ctx, lock, crates, dependencies)):
        if _identity(package) not in pinned:
            fail("tools/Cargo.lock is out of date: it lacks %s %s. Run `cargo check` in tools." % (package["name"], package["version"]))

    build = [
        'load("@rules_formal//toolchains/private:cargo.bzl", "cargo_binary", "unavailable")',
        'package(default_visibility = ["//visibility:public"])',
    ]
    for platform, details in PLATFORMS.items():
        if details.rust_target:
            build.append(_BUILD_BINARY.format(
                binaries = _binaries(ctx),
                constraints = details.constraints,
                platform = repr(platform),
                rust = repository_name("rust", platform),
                srcs = ["@rules_formal//tools:crate_" + crate for crate in crates],
            ))
        else:
            build.append("unavailable(name = %r, message = %r)" % (platform, _NO_SOURCE_BUILD % (_subject(ctx), platform)))
    ctx.file("BUILD.bazel", "\n".join(build) + "\n", executable = False)
    return reproducible(ctx)

crates_repository = repository_rule(
    implementation = _crates_impl,
    attrs = {
        "binary": attr.string(doc = "The Cargo package. Without it, every binary is built at once, which compiles shared crates once."),
        "cargo": attr.label(doc = "The pinned cargo for this host, if there is one."),
    },
)
