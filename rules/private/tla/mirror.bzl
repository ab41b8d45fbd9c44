"""The mirror, which a client starts with no arguments and no environment."""

load("//rules/private/common:paths.bzl", "runfile_path")
load("//rules/private/common:run_group.bzl", "run_group")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:optional_apalache.bzl", "OPTIONAL_APALACHE", "apalache_jar_if_present")
load("//toolchains/shared:tlc.bzl", "TLC", "runtime_files")
load(":apalache_runtime.bzl", "APALACHE_RUNTIME_ATTRS", "apalache_runtime")

_TOOL = Label("//toolchains:mirror_tools_type")

def _mirror_impl(ctx):
    toolchains = ctx.exec_groups["run"].toolchains
    tlc, binary = toolchains[TLC].tlc, toolchains[_TOOL].binary
    runtime = runtime_files(toolchains[JDK], tlc) | {"extension": tlc.extensions["replay"]}
    jar = apalache_jar_if_present(toolchains)
    checkers = {"tlc": runtime} | ({"apalache": apalache_runtime(ctx, toolchains, jar)} if jar else {})
    paths = ctx.actions.declare_file(ctx.label.name + ".runtime.json")
    ctx.actions.write(paths, json.encode({
        checker: {name: runfile_path(ctx, file) for name, file in files.items()}
        for checker, files in checkers.items()
    }))
    executable = ctx.actions.declare_file(ctx.label.name + (".exe" if binary.extension == "exe" else ""))
    ctx.actions.symlink(output = executable, target_file = binary, is_executable = True)
    return [DefaultInfo(
        executable = executable,
        runfiles = ctx.runfiles(
            [file for files in checkers.values() for file in files.values()],
            transitive_files = toolchains[JDK].files,
            root_symlinks = {"rules_formal.mirror.json": paths},
        ),
    )]

mirror = rule(
    implementation = _mirror_impl,
    attrs = APALACHE_RUNTIME_ATTRS,
    exec_groups = run_group([JDK, TLC, _TOOL, OPTIONAL_APALACHE]),
    executable = True,
)
