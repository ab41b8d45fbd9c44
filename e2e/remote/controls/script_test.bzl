"""A Bash script as a test, without depending on rules_shell."""

def _script_test_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = executable, target_file = ctx.file.script, is_executable = True)
    return [DefaultInfo(executable = executable)]

script_test = rule(
    implementation = _script_test_impl,
    attrs = {"script": attr.label(mandatory = True, allow_single_file = True)},
    test = True,
)
