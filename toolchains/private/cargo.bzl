"""Builds one or all of our binaries from source, in one action. cargo_driver.rs runs cargo there."""

RustSdkInfo = provider(
    doc = "Rust and a C compiler for one platform.",
    fields = {
        "arguments": "list[str]: tells the driver where the compilers are",
        "driver": "File: cargo_driver.rs, built",
        "files": "depset[File]: the compilers",
        "rust_files": "depset[File]: what rustc needs",
        "rustc": "File",
        "zig": "File | None: the C compiler, unless the system's is used",
        "zig_files": "depset[File]: what it needs",
        "zig_target": "str: what it compiles for",
    },
)

def _build_driver(ctx, rust, zig):
    # rustc cannot call `zig cc` but through a wrapper, and the driver is that wrapper: so compile, then link.
    library = ctx.actions.declare_file("libcargo_driver.a")
    ctx.actions.run(
        executable = ctx.file.rustc,
        arguments = ["--edition=2024", "--crate-type=staticlib", "-Cpanic=abort", ctx.file._driver.path, "-o", library.path] +
                    ["--remap-path-prefix=%s=." % ctx.file._driver.dirname],
        inputs = depset([ctx.file._driver], transitive = [rust]),
        outputs = [library],
        mnemonic = "FormalDriverCompile",
        progress_message = "Compiling the cargo driver",
        toolchain = None,
    )
    driver = ctx.actions.declare_file("cargo_driver")
    cache = driver.path + ".zig"
    ctx.actions.run(
        executable = ctx.file.zig or "/usr/bin/cc",
        arguments = (["cc", "-target", ctx.attr.zig_target, "-O2", "-s", "-lunwind"] if ctx.file.zig else []) + [library.path, "-o", driver.path],
        inputs = depset([library], transitive = [zig]),
        outputs = [driver],
        env = {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache},
        mnemonic = "FormalDriverLink",
        progress_message = "Linking the cargo driver",
        toolchain = None,
    )
    return driver

def _rust_sdk_impl(ctx):
    rust = depset([ctx.file.rustc] + ctx.files.srcs)
    zig = depset(ctx.files.zig + ctx.files.zig_files)
    arguments = ["cargo", ctx.file.cargo.path, "rustc", ctx.file.rustc.path]
    if ctx.file.zig:
        arguments += ["zig", ctx.file.zig.path, "zig-target", ctx.attr.zig_target]
    return [RustSdkInfo(
        arguments = arguments,
        driver = _build_driver(ctx, rust, zig),
        files = depset([ctx.file.cargo], transitive = [rust, zig]),
        rust_files = rust,
        rustc = ctx.file.rustc,
        zig = ctx.file.zig,
        zig_files = zig,
        zig_target = ctx.attr.zig_target,
    )]

rust_sdk = rule(
    implementation = _rust_sdk_impl,
    attrs = {
        "cargo": attr.label(mandatory = True, allow_single_file = True),
        "rustc": attr.label(mandatory = True, allow_single_file = True),
        "srcs": attr.label_list(doc = "The rest of the Rust distribution.", allow_files = True),
        "zig": attr.label(doc = "The C compiler and linker. Without it, the system's is used.", allow_single_file = True),
        "zig_files": attr.label(),
        "zig_target": attr.string(),
        "_driver": attr.label(default = ":cargo_driver.rs", allow_single_file = True),
    },
)

def _copy_arguments(file):
    return ["copy", file.path, "%s/%s" % (file.owner.package, file.owner.name)]

def _resources(_os, _inputs):
    return {"cpu": 2, "memory": 2048}

def _cargo_binary_impl(ctx):
    sdk = ctx.attr.sdk[RustSdkInfo]
    binaries = [ctx.actions.declare_file("%s/%s" % (ctx.label.name, name)) for name in ctx.attr.binaries]
    arguments = ctx.actions.args().use_param_file("%s", use_always = True).set_param_file_format("multiline")
    arguments.add_all(sdk.arguments)
    arguments.add_all(["packages", " ".join(ctx.attr.binaries), "outputs", binaries[0].dirname, "vendor", ctx.file.lock.dirname + "/vendor"])
    arguments.add_all(["lock", ctx.file.lock, "manifest", ctx.file.manifest])
    arguments.add_all(ctx.files.srcs, map_each = _copy_arguments)
    ctx.actions.run(
        executable = sdk.driver,
        arguments = [arguments],
        inputs = depset([ctx.file.lock, ctx.file.manifest] + ctx.files.srcs + ctx.files.vendored, transitive = [sdk.files]),
        outputs = binaries,
        mnemonic = "FormalCargoBuild",
        progress_message = "Compiling %s (once; a release of rules_formal has it prebuilt)" % ", ".join(ctx.attr.binaries),
        resource_set = _resources,
        toolchain = None,
    )
    return [DefaultInfo(files = depset(binaries))]

cargo_binary = rule(
    implementation = _cargo_binary_impl,
    attrs = {
        "binaries": attr.string_list(doc = "Cargo packages, each with a binary of its name.", mandatory = True),
        "lock": attr.label(doc = "Cargo.lock, with the directory `vendor` beside it.", mandatory = True, allow_single_file = True),
        "manifest": attr.label(doc = "The workspace's Cargo.toml.", mandatory = True, allow_single_file = True),
        "sdk": attr.label(mandatory = True, providers = [RustSdkInfo]),
        "srcs": attr.label_list(doc = "Our own crates' files.", allow_files = True),
        "vendored": attr.label_list(doc = "The files in `vendor`.", allow_files = True),
    },
)

def _unavailable_impl(ctx):
    fail(ctx.attr.message)

unavailable = rule(implementation = _unavailable_impl, attrs = {"message": attr.string(mandatory = True)})
