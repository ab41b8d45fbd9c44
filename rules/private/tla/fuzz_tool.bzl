"""What the fuzzer's rules have in common, and the program behind `formal fuzz`."""

load("//rules/private/common:paths.bzl", "runfile_path")
load("//rules/private/common:run_group.bzl", "run_group")
load("//toolchains/shared:java.bzl", "JDK")
load("//toolchains/shared:tlc.bzl", "TLC")
load(":apalache_runtime.bzl", "APALACHE_RUNTIME_ATTRS", "apalache_runtime")
load(":tla_tool.bzl", "TLC_ATTRS", "runnable")

_APALACHE = Label("//toolchains:apalache_type")

FUZZ_TOOL = Label("//toolchains:fuzz_tools_type")
FUZZ_TOOLCHAINS = [JDK, TLC, FUZZ_TOOL, config_common.toolchain_type(_APALACHE, mandatory = False)]
FUZZ_ATTRS = APALACHE_RUNTIME_ATTRS | {"tlc": TLC_ATTRS["tlc"]}

def apalache_files(ctx, toolchains):
    """Returns the files that run Apalache, by the names that requests give them. There are none without its toolchain."""
    return apalache_runtime(ctx, toolchains, toolchains[_APALACHE].jar) if toolchains[_APALACHE] else {}

def apalache_runfiles(ctx, files):
    """Returns how the request of a test or a program names `apalache_files`."""
    return {name: runfile_path(ctx, file) for name, file in files.items()} or None

def weights_of(ctx):
    """Returns the attribute `weights`, with numbers as its values.

    Args:
        ctx: The rule's context.

    Returns:
        A dict.
    """
    for name, weight in ctx.attr.weights.items():
        if not weight.isdigit() or int(weight) > 1000000:
            fail("`weights` gives {} the weight {}, but that must be a whole number from 0 to 1000000.".format(name, weight))
    return {name: int(weight) for name, weight in ctx.attr.weights.items()}

def _fuzzer_impl(ctx):
    apalache = apalache_files(ctx, ctx.exec_groups["run"].toolchains)
    return runnable(
        ctx,
        ctx.exec_groups["run"].toolchains,
        kind = "campaign",
        request = {"apalache": apalache_runfiles(ctx, apalache)},
        runfiles = ctx.runfiles(apalache.values()),
        tool = FUZZ_TOOL,
        extension = "fuzz",
    )

fuzzer = rule(implementation = _fuzzer_impl, attrs = FUZZ_ATTRS, exec_groups = run_group(FUZZ_TOOLCHAINS), executable = True)
