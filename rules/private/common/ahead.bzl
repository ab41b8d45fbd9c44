"""Runs a check in a build action. Its key then has nothing of the test's: no label, `size` or `timeout`."""

load("//toolchains/shared:requests.bzl", "write_request")

# These change how a checker runs. The other doubts are the test's to weigh.
_STEERING_DOUBTS = ["apalache_fault", "liveness_with_symmetry"]

# Bazel hands the tags with these prefixes on to every action.
_ACTION_TAGS = ("no-", "requires-", "block-", "supports-", "disable-", "cpu:", "resources:", "local", "timeout", "worker-")

def shared_stem(ctx, title, *settings):
    """Names files by what makes them, so that two targets of a package which ask the same share them.

    Args:
        ctx: The rule's context.
        title: For people.
        *settings: All that the actions depend on, in a form that JSON can hold.

    Returns:
        The start of a file's name.
    """
    tags = [tag for tag in ctx.attr.tags if tag.startswith(_ACTION_TAGS)]
    text = json.encode([settings, tags, ctx.attr.exec_properties, [str(each) for each in ctx.attr.exec_compatible_with]])
    return "{}.searches/{}".format(title, "%x" % (hash(text) & 0xffffffff))

def steering(accepted):
    """Returns those of the accepted doubts that an action must know of."""
    return [name for name in _STEERING_DOUBTS if name in accepted]

def _runfile_entry(file):
    name = file.short_path.removeprefix("../") if file.short_path.startswith("../") else "_main/" + file.short_path
    return "{}\t{}".format(name, file.path)

def check_ahead(ctx, *, stem, terms, request, files, tool_files, tool, requirements, progress_message):
    """Declares the action, in the execution group `test`, so that `test.` properties size its machine.

    Args:
        ctx: The rule's context.
        stem: The start of its files' names.
        terms: `label`, `rule` and `accept`, for what it prints if it is incomplete.
        request: The fields of the test's request, with `runtime`. It names files by `runfile_path`.
        files: A depset of those files.
        tool_files: What the tools need to run.
        tool: The toolchain type of the family's binary.
        requirements: Its execution requirements.
        progress_message: Its progress message.

    Returns:
        The directory that holds its finding.
    """
    output = ctx.actions.declare_directory(stem + ".finding")
    request_file = write_request(ctx, "search", {
        "check": request,
        "measures_coverage": ctx.configuration.coverage_enabled,
        "output": output.path,
        "terms": terms | {"expect": "pass"},
    }, stem)
    listing = ctx.actions.args().add_all(files, map_each = _runfile_entry, expand_directories = False)
    listing.use_param_file("%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.exec_groups["test"].toolchains[tool].binary,
        arguments = [request_file.path, listing],
        inputs = depset([request_file], transitive = [files, tool_files]),
        outputs = [output],
        mnemonic = "FormalSearch",
        progress_message = progress_message,
        execution_requirements = requirements,
        exec_group = "test",
    )
    return output
