"""Just enough to compile the Rust examples, with the pinned Rust and Zig. Real projects use rules_rust."""

# buildifier: disable=bzl-visibility
load("//toolchains/private:cargo.bzl", "RustSdkInfo")

_CratesInfo = provider(doc = "A library.", fields = {"all": "depset[File]: it and its dependencies", "name": "str", "rlib": "File"})
_LinkerInfo = provider(doc = "How rustc links.", fields = {"files": "depset[File]", "flags": "list[str]"})

# Zig compiles its C library anew for each link, which takes seconds. This keeps the parts of one link for all others.
_KEEP_LIBRARIES = """
set -e
export ZIG_GLOBAL_CACHE_DIR=$3.zig ZIG_LOCAL_CACHE_DIR=$3.zig
mkdir -p "$3" "$3.zig"
echo 'int main(void) { return 0; }' >"$3.zig/main.c"
"$1" cc -target "$2" -O2 -s -pie -lunwind "$3.zig/main.c" -o "$3.zig/main"
cd "$3.zig"
for file in o/*/{Scrt1.o,libc_nonshared.a,libunwind.a,lib*.so.?}; do
  name=${file##*/}
  name=${name/libunwind/libgcc_s}
  cat "$file" >"$OLDPWD/$3/${name%.[0-9]}"
done
"""

_LOADERS = {"aarch64": "/lib/ld-linux-aarch64.so.1", "x86_64": "/lib64/ld-linux-x86-64.so.2"}

def _rust_linker_impl(ctx):
    sdk = ctx.attr._sdk[RustSdkInfo]
    if not sdk.zig:
        return [_LinkerInfo(files = depset(), flags = ["-Clinker=/usr/bin/cc"])]
    libraries = ctx.actions.declare_directory(ctx.label.name + ".libraries")
    ctx.actions.run_shell(
        command = _KEEP_LIBRARIES,
        arguments = [sdk.zig.path, sdk.zig_target, libraries.path],
        inputs = sdk.zig_files,
        outputs = [libraries],
        env = {"PATH": "/usr/bin:/bin"},
        mnemonic = "ExampleLibc",
    )
    linker = ctx.actions.declare_file(ctx.label.name)
    command = '#!/bin/bash\nexec {zig} ld.lld -dynamic-linker {loader} -L{libraries} {libraries}/Scrt1.o "$@" -lld -lc_nonshared\n'
    loader = _LOADERS[sdk.zig_target.split("-")[0]]
    ctx.actions.write(linker, command.format(zig = sdk.zig.path, loader = loader, libraries = libraries.path), is_executable = True)
    return [_LinkerInfo(files = depset([linker, libraries, sdk.zig]), flags = ["-Clinker-flavor=ld", "-Clinker=" + linker.path])]

_SDK = {"_sdk": attr.label(default = "@rules_formal_toolchains//bin:rust_sdk", providers = [RustSdkInfo], cfg = "exec")}

rust_linker = rule(implementation = _rust_linker_impl, attrs = _SDK)

def _crate_name(ctx):
    return ctx.attr.crate_name or ctx.label.name.replace("-", "_").replace(".", "_")

def _root(ctx, usual):
    wanted = "/" + (ctx.attr.crate_root or usual)
    found = [src for src in ctx.files.srcs if src.path.endswith(wanted) or len(ctx.files.srcs) == 1]
    if len(found) != 1:
        fail("`srcs` must hold one file named %s; `crate_root` chooses another name" % wanted[1:])
    return found[0]

def _compile(ctx, root, output, flags, tools = depset()):
    sdk = ctx.attr._sdk[RustSdkInfo]
    deps = [dep[_CratesInfo] for dep in ctx.attr.deps]
    rlibs = depset(transitive = [dep.all for dep in deps])
    arguments = ctx.actions.args().add_all([root, "-o", output, "--crate-name", _crate_name(ctx), "--edition", ctx.attr.edition])
    arguments.add_all(["-Dwarnings"] + flags + ctx.attr.rustc_flags)
    arguments.add_all(["--extern=%s=%s" % (dep.name, dep.rlib.path) for dep in deps])
    arguments.add_all(["-Ldependency=" + rlib.dirname for rlib in rlibs.to_list()])
    ctx.actions.run(
        executable = sdk.rustc,
        arguments = [arguments],
        inputs = depset(ctx.files.srcs, transitive = [rlibs, sdk.rust_files, tools]),
        outputs = [output],
        mnemonic = "ExampleRustc",
    )
    return rlibs

def _rust_library_impl(ctx):
    rlib = ctx.actions.declare_file("%s.rust/lib%s.rlib" % (ctx.label.name, _crate_name(ctx)))
    rlibs = _compile(ctx, _root(ctx, "lib.rs"), rlib, ["--crate-type=rlib"])
    return [DefaultInfo(files = depset([rlib])), _CratesInfo(name = _crate_name(ctx), rlib = rlib, all = depset([rlib], transitive = [rlibs]))]

def _rust_binary_impl(ctx):
    linker = ctx.attr._linker[_LinkerInfo]
    executable = ctx.actions.declare_file(ctx.label.name)
    _compile(ctx, _root(ctx, "main.rs"), executable, linker.flags + ["-Cstrip=debuginfo"], linker.files)
    runfiles = ctx.runfiles(ctx.files.data).merge_all([data[DefaultInfo].default_runfiles for data in ctx.attr.data])
    return [DefaultInfo(executable = executable, runfiles = runfiles)]

_ATTRS = _SDK | {
    "crate_name": attr.string(doc = "By default, the target's name."),
    "crate_root": attr.string(doc = "The root file's name, if there are several and it is not `lib.rs` or `main.rs`."),
    "deps": attr.label_list(providers = [_CratesInfo]),
    "edition": attr.string(default = "2024"),
    "rustc_flags": attr.string_list(),
    "srcs": attr.label_list(allow_files = [".rs"]),
}

rust_library = rule(implementation = _rust_library_impl, attrs = _ATTRS)

rust_binary = rule(
    implementation = _rust_binary_impl,
    attrs = _ATTRS | {"data": attr.label_list(allow_files = True), "_linker": attr.label(default = ":rust_linker", cfg = "exec")},
    executable = True,
)
