"""The script that starts a Java or C# example on its toolchain's runtime."""

# buildifier: disable=bzl-visibility
load("//rules/private/common:paths.bzl", "runfile_path")

def launcher(ctx, command, files, env = {}):
    """Makes the target executable.

    Args:
        ctx: The rule's context.
        command: Words and files.
        files: Depsets of all that the command needs.
        env: Variables to set.

    Returns:
        The target's providers.
    """
    words = [word if type(word) == "string" else '"$runfiles/%s"' % runfile_path(ctx, word) for word in command]
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(script, is_executable = True, content = "\n".join([
        "#!/bin/bash",
        "runfiles=$0.runfiles",
        "[[ -d $runfiles ]] || runfiles=${RUNFILES_DIR:-${TEST_SRCDIR:-${0%%.runfiles/*}.runfiles}}",
        " ".join(["%s=%s" % variable for variable in env.items()] + ["exec"] + words + ['"$@"\n']),
    ]))
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(transitive_files = depset(transitive = files)))]
