"""The module extension that provides every tool. Its defaults need no set-up; its tags replace them.

```starlark
formal = use_extension("@rules_formal//toolchains:extensions.bzl", "formal")
formal.default_tlc(version = "1.8.0")
formal.tlc(name = "our_tlc", urls = ["https://example.com/tla2tools.jar"], sha256 = "...")
use_repo(formal, "our_tlc")  # tla_check(..., tlc = "@our_tlc")
```
"""

load("//toolchains/private:checkers.bzl", "apalache_repository", "nuget_tool_repository", "z3_repository")
load("//toolchains/private:crates.bzl", "crates_repository")
load("//toolchains/private:families.bzl", "FAMILIES")
load("//toolchains/private:hub.bzl", "hub_repository")
load("//toolchains/private:names.bzl", "repository_name")
load("//toolchains/private:platforms.bzl", "PLATFORMS", "host_platform")
load("//toolchains/private:quint.bzl", "node_repository", "quint_repository")
load(
    "//toolchains/private:repositories.bzl",
    "binary_repository",
    "dotnet_repository",
    "jar_repository",
    "jdk_repository",
    "local_binary_repository",
    "rust_repository",
    "tlc_repository",
    "zig_repository",
)

def _read_pins(module_ctx, label):
    pins = json.decode(module_ctx.read(label))
    if pins.get("schema") != 1:
        fail("%s has schema %r, but these rules read schema 1" % (label, pins.get("schema")))
    return pins

def _select(pins, tool, platform = "any", version = None):
    """The artifacts of one tool in both profiles, as a repository's `artifacts` attribute."""
    version = version or pins["defaults"][tool]
    return json.encode([
        artifact
        for artifact in pins["artifacts"]
        if (artifact["tool"], artifact["version"], artifact["platform"]) == (tool, version, platform)
    ])

def _from_tag(tool, tag):
    """The user's own artifact. Its URLs serve both profiles, as they may well be inside a closed network."""
    if not tag.urls:
        fail("`urls` is empty in", tag)
    if len(tag.sha256) != 64 or tag.sha256.strip("0123456789abcdef"):
        fail("`sha256` must be 64 lower-case hexadecimal digits in", tag)
    return json.encode([{
        # Every TLC is published as tla2tools.jar, but a mirror is flat.
        "file": tag.name + ".jar" if tool == "tlc" else tag.urls[0].split("?")[0].split("/")[-1],
        "prefix": getattr(tag, "strip_prefix", ""),
        "profile": "any",
        "sha256": tag.sha256,
        "tool": tool,
        "urls": tag.urls,
    }])

def _only(tags):
    if len(tags) > 1:
        fail("only one of these tags may be given:", *tags)
    return tags[0] if tags else None

def _root_tags(module_ctx, name):
    """Defaults are the root module's to choose."""
    return [tag for module in module_ctx.modules if module.is_root for tag in getattr(module.tags, name)]

def _declare_runtimes(module_ctx, pins, tool, repository):
    tags = _root_tags(module_ctx, tool)
    for platform in PLATFORMS:
        tag = _only([tag for tag in tags if tag.platform == platform])
        repository(
            name = repository_name(tool, platform),
            artifacts = _from_tag(tool, tag) if tag else _select(pins, tool, platform),
            platform = platform,
        )

def _pinned_or_tagged(module_ctx, pins, tool):
    tag = _only(_root_tags(module_ctx, tool))
    return _from_tag(tool, tag) if tag else _select(pins, tool)

def _declare_checkers(module_ctx, pins):
    """Returns the artifacts of each."""
    checkers = {checker: _pinned_or_tagged(module_ctx, pins, checker) for checker in ["apalache", "dafny", "p"]}
    apalache_repository(name = repository_name("apalache"), artifacts = checkers["apalache"])
    host = host_platform(module_ctx.os)
    dotnet = "@%s//:lib/dotnet/dotnet%s" % (repository_name("dotnet", host), PLATFORMS[host].exe) if host in PLATFORMS else None
    for checker, entry in {"dafny": "Dafny.dll", "p": "p.dll"}.items():
        nuget_tool_repository(name = repository_name(checker), artifacts = checkers[checker], dotnet = dotnet, entry = entry)
    _declare_runtimes(module_ctx, pins, "z3", z3_repository)
    return checkers

def _declare_quint(module_ctx, pins):
    _declare_runtimes(module_ctx, pins, "node", node_repository)
    host = host_platform(module_ctx.os)
    node = "@%s//:BUILD.bazel" % repository_name("node", host) if host in PLATFORMS else None
    quint_repository(name = repository_name("quint"), artifacts = _select(pins, "quint"), node = node)

def _declare_tlcs(module_ctx, pins):
    """Returns the pinned versions, and the label of the default TLC."""
    versions = sorted({artifact["version"]: None for artifact in pins["artifacts"] if artifact["tool"] == "tlc"})
    for version in versions:
        name = repository_name("tlc", version)
        tlc_repository(name = name, target = name, artifacts = _select(pins, "tlc", version = version))

    tags = [tag for module in module_ctx.modules for tag in module.tags.tlc]
    for tag in tags:
        _only([other for other in tags if other.name == tag.name])
        tlc_repository(name = tag.name, target = tag.name, artifacts = _from_tag("tlc", tag))

    default = _only(_root_tags(module_ctx, "default_tlc"))
    if default and bool(default.version) == bool(default.toolchain):
        fail("give either `version` or `toolchain` in", default)
    if default and default.toolchain:
        return versions, str(default.toolchain)
    version = default.version if default else pins["defaults"]["tlc"]
    if version not in versions:
        fail("TLC %s is not pinned. Choose one of %s, or declare your own with the `tlc` tag, in" % (
            version,
            ", ".join(versions),
        ), default)
    return versions, "//tlc:" + version

def _declare_own_tools(module_ctx, pins, prebuilt):
    for platform, details in PLATFORMS.items():
        if details.rust_target:
            rust_repository(name = repository_name("rust", platform), artifacts = _select(pins, "rust", platform), platform = platform)
        if details.zig_target:
            zig_repository(name = repository_name("zig", platform), artifacts = _select(pins, "zig", platform), platform = platform)
    for artifact in prebuilt:
        binary_repository(name = repository_name(artifact["tool"], artifact["platform"]), artifacts = json.encode([artifact]))

    host = host_platform(module_ctx.os)
    cargo = "@%s//:bin/cargo" % repository_name("rust", host) if host in PLATFORMS and PLATFORMS[host].rust_target else None
    crates_repository(name = repository_name("all", "source"), cargo = cargo)
    for binary in FAMILIES:
        crates_repository(name = repository_name(binary, "source"), binary = binary, cargo = cargo)
        local_binary_repository(name = repository_name(binary, "local"), binary = binary)

def _formal_impl(module_ctx):
    pins = _read_pins(module_ctx, Label("//toolchains:pins.json"))
    prebuilt = _read_pins(module_ctx, Label("//toolchains:prebuilt.json"))["artifacts"]

    _declare_runtimes(module_ctx, pins, "jdk", jdk_repository)
    _declare_runtimes(module_ctx, pins, "dotnet", dotnet_repository)
    _declare_quint(module_ctx, pins)
    tlc_versions, default_tlc = _declare_tlcs(module_ctx, pins)
    jar_repository(name = repository_name("community_modules"), artifacts = _pinned_or_tagged(module_ctx, pins, "community_modules"))
    _declare_own_tools(module_ctx, pins, prebuilt)
    hub_repository(
        name = repository_name("toolchains"),
        checkers = _declare_checkers(module_ctx, pins),
        default_tlc = default_tlc,
        prebuilt = json.encode(prebuilt),
        tlc_versions = tlc_versions,
    )

    # The profile is read by the repositories, not here, so that lock files do not depend on it.
    return module_ctx.extension_metadata(reproducible = True)

_DOWNLOAD = {
    "sha256": attr.string(doc = "The file's SHA-256.", mandatory = True),
    "urls": attr.string_list(doc = "Tried in order, after the mirror.", mandatory = True),
}

def _runtime_tag(name, contents):
    return tag_class(
        doc = "Replaces the pinned %s of one platform. Root module only." % name,
        attrs = _DOWNLOAD | {
            "platform": attr.string(doc = "Where this %s runs." % name, mandatory = True, values = PLATFORMS.keys()),
            "strip_prefix": attr.string(doc = "The archive's directory that holds %s." % contents),
        },
    )

def _nuget_tag(name, entry):
    return tag_class(
        doc = "Replaces the pinned %s by another NuGet package, or an archive of its files. Root module only." % name,
        attrs = _DOWNLOAD | {"strip_prefix": attr.string(doc = "The directory that holds `%s`." % entry, default = "tools/net8.0/any")},
    )

formal = module_extension(
    implementation = _formal_impl,
    doc = "Declares the pinned tools. None is fetched until a target needs it.",
    tag_classes = {
        "apalache": tag_class(
            doc = "Replaces the pinned Apalache by a jar, or by a release's archive. Root module only.",
            attrs = _DOWNLOAD | {"strip_prefix": attr.string(doc = "The archive's directory that holds `lib/apalache.jar`.")},
        ),
        "community_modules": tag_class(doc = "Replaces the pinned CommunityModules jar. Root module only.", attrs = _DOWNLOAD),
        "dafny": _nuget_tag("Dafny", "Dafny.dll"),
        "default_tlc": tag_class(
            doc = "Chooses the TLC of targets that name none. Root module only.",
            attrs = {
                "toolchain": attr.label(doc = "A `tlc_toolchain`, or the repository of a `tlc` tag."),
                "version": attr.string(doc = "A pinned version."),
            },
        ),
        "dotnet": _runtime_tag(".NET SDK", "`dotnet`, `sdk` and `shared`"),
        "jdk": _runtime_tag("JDK", "`bin` and `lib`"),
        "node": _runtime_tag("Node", "`bin/node`, or `node.exe`"),
        "p": _nuget_tag("P", "p.dll"),
        "tlc": tag_class(
            doc = "Declares a repository with another TLC.",
            attrs = _DOWNLOAD | {"name": attr.string(doc = "The name of the repository and of its target.", mandatory = True)},
        ),
        "z3": _runtime_tag("Z3", "`bin/z3`, or `z3` itself"),
    },
    os_dependent = True,
    arch_dependent = True,
)
