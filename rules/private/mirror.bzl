"""The mirror, which a client starts with no arguments and no environment."""

load(":paths.bzl", "runfile_path")
load(":tla_tool.bzl", "JDK", "TLC", "runtime_files")
load(":tla_traces.bzl", "REPLAY_TOOL")

def _mirror_impl(ctx):
    tlc, binary = ctx.toolchains[TLC].tlc, ctx.toolchains[REPLAY_TOOL].binary
    runtime = runtime_files(ctx.toolchains[JDK], tlc) | {"extension": tlc.extensions["replay"]}
    paths = ctx.actions.declare_file(ctx.label.name + ".runtime.json")
    ctx.actions.write(paths, json.encode({name: runfile_path(ctx, file) for name, file in runtime.items()}))
    executable = ctx.actions.declare_file(ctx.label.name + (".exe" if binary.extension == "exe" else ""))
    ctx.actions.symlink(output = executable, target_file = binary, is_executable = True)
    return [DefaultInfo(
        executable = executable,
        runfiles = ctx.runfiles(
            runtime.values(),
            transitive_files = ctx.toolchains[JDK].files,
            root_symlinks = {"rules_formal.mirror.json": paths},
        ),
    )]

mirror = rule(implementation = _mirror_impl, executable = True, toolchains = [JDK, TLC, REPLAY_TOOL])
