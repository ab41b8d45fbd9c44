"""Makes one of our binaries a target for `bazel run`."""

def _runnable_impl(ctx):
    executable = ctx.actions.declare_file("%s.bin/%s" % (ctx.label.name, ctx.file.binary.basename))
    ctx.actions.symlink(output = executable, target_file = ctx.file.binary, is_executable = True)
    return [DefaultInfo(executable = executable)]

runnable = rule(
    implementation = _runnable_impl,
    # In the exec configuration, so that no build flag compiles it again.
    attrs = {"binary": attr.label(mandatory = True, allow_single_file = True, cfg = "exec")},
    executable = True,
)
