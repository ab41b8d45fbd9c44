"""A user's program that a check talks to, line by line."""

load(":paths.bzl", "runfile_path")

DRIVER_ATTRS = {
    "data": attr.label_list(doc = "Files that the driver needs.", allow_files = True),
    "driver": attr.label(doc = "The program that speaks the protocol: an executable target, or a script.", allow_files = True, mandatory = True),
    "env": attr.string_dict(doc = "More of the driver's environment, subject to `$(location)` expansion."),
    "interpreter": attr.label(
        doc = "The executable that runs a script. By default its `#!` line says, and a `.py` file without one gets `python3`.",
        allow_files = True,
        cfg = "target",
        executable = True,
    ),
}

def driver_of(ctx, python_libraries = [], file = None):
    """Reads `DRIVER_ATTRS`.

    Args:
        ctx: The rule's context.
        python_libraries: Files that a Python script may import.
        file: The file to run, if the caller knows better than the target.

    Returns:
        A struct: the `request` that `system::program::Driver` reads, and the `runfiles` that it names.
    """
    attr = ctx.attr
    executable = file or attr.driver[DefaultInfo].files_to_run.executable
    if not executable and len(ctx.files.driver) != 1:
        fail("`driver` must be an executable target or one file, and {} is neither.".format(attr.driver.label))
    file = executable or ctx.files.driver[0]
    python_path = [file] + python_libraries if file.extension == "py" else []
    interpreters = [ctx.executable.interpreter] if attr.interpreter else []
    env = dict(attr.driver[RunEnvironmentInfo].environment) if RunEnvironmentInfo in attr.driver else {}
    env |= {name: ctx.expand_make_variables("env", ctx.expand_location(value, attr.data), {}) for name, value in attr.env.items()}
    targets = [attr.driver] + attr.data + ([attr.interpreter] if attr.interpreter else [])
    return struct(
        request = {
            "env": env,
            "interpreter": runfile_path(ctx, interpreters[0]) if interpreters else None,
            "python_path": [runfile_path(ctx, each) for each in python_path],
            "runfile": runfile_path(ctx, file),
        },
        runfiles = ctx.runfiles([file] + python_path + interpreters + ctx.files.data).merge_all([each[DefaultInfo].default_runfiles for each in targets]),
    )
