"""Just enough to compile the Go examples. Real projects use rules_go."""

_GoInfo = provider(doc = "Compiled packages.", fields = {"archives": "depset[File]: each is <root>/<import path>.a", "roots": "depset[str]"})

_INSTALL = """
set -e
export GOROOT=$PWD/${1%/bin/go} GOCACHE=$PWD/$2.cache GOPATH=$PWD/$2.path GOTMPDIR=$PWD/$2.tmp
mkdir -p "$GOTMPDIR"
"$1" install -trimpath -pkgdir "$PWD/$2" $("$1" list -deps "${@:3}")
"""

def _go_standard_library_impl(ctx):
    archives = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run_shell(
        command = _INSTALL,
        arguments = [ctx.file._go.path, archives.path] + ctx.attr.packages,
        inputs = ctx.files._files + [ctx.file._go],
        outputs = [archives],
        env = {"CGO_ENABLED": "0", "GODEBUG": "installgoroot=all", "GOENV": "off", "GOTOOLCHAIN": "local", "PATH": "/usr/bin:/bin"},
        mnemonic = "ExampleGoStd",
    )
    return [_GoInfo(archives = depset([archives]), roots = depset([archives.path]))]

go_standard_library = rule(
    implementation = _go_standard_library_impl,
    doc = "Compiles, once, the standard packages that the examples import.",
    attrs = {
        "packages": attr.string_list(),
        "_files": attr.label(default = "@examples_go//:files"),
        "_go": attr.label(default = "@examples_go//:bin/go", allow_single_file = True),
    },
)

def _compile(ctx, importpath):
    deps = [dep[_GoInfo] for dep in ctx.attr.deps + [ctx.attr._standard]]
    archives, roots = [dep.archives for dep in deps], [dep.roots for dep in deps]
    archive = ctx.actions.declare_file("%s.go/%s.a" % (ctx.label.name, importpath))
    arguments = ctx.actions.args().add_all(["-p", importpath, "-pack", "-complete", "-trimpath", "/proc/self/cwd", "-o", archive])
    ctx.actions.run(
        executable = ctx.file._compile,
        arguments = [arguments.add_all(depset(transitive = roots), before_each = "-I").add_all(ctx.files.srcs)],
        inputs = depset(ctx.files.srcs, transitive = archives),
        outputs = [archive],
        env = {"PWD": "/proc/self/cwd"},
        mnemonic = "ExampleGoCompile",
    )
    root = archive.path.removesuffix("/%s.a" % importpath)
    return archive, _GoInfo(archives = depset([archive], transitive = archives), roots = depset([root], transitive = roots))

def _go_library_impl(ctx):
    archive, info = _compile(ctx, ctx.attr.importpath)
    return [DefaultInfo(files = depset([archive])), info]

def _go_binary_impl(ctx):
    archive, info = _compile(ctx, "main")
    executable = ctx.actions.declare_file(ctx.label.name)
    arguments = ctx.actions.args().add_all(["-s", "-w", "-o", executable]).add_all(info.roots, before_each = "-L").add(archive)
    ctx.actions.run(executable = ctx.file._link, arguments = [arguments], inputs = info.archives, outputs = [executable], mnemonic = "ExampleGoLink")
    return [DefaultInfo(executable = executable)]

_ATTRS = {
    "deps": attr.label_list(providers = [_GoInfo]),
    "srcs": attr.label_list(allow_files = [".go"]),
    "_compile": attr.label(default = "@examples_go//:compile", allow_single_file = True),
    "_link": attr.label(default = "@examples_go//:link", allow_single_file = True),
    "_standard": attr.label(default = ":go_standard_library", cfg = "exec"),
}

go_library = rule(implementation = _go_library_impl, attrs = _ATTRS | {"importpath": attr.string(mandatory = True)})
go_binary = rule(implementation = _go_binary_impl, attrs = _ATTRS, executable = True)
