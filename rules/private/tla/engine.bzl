"""Chooses between TLC and the compiled engine. A target that uses TLC does not even fetch the engine's crates."""

load("//rules/private/common:flags.bzl", "FlagInfo")
load("//rules/private/common:paths.bzl", "runfile_path")

_TOOL = Label("//toolchains:engine_tools_type")
_BINARY = Label("//rules/private/tla:engine")
_ENGINES = ["compiled", "tlc"]

ENGINE_ATTRS = {
    "engine": attr.string(
        doc = "What searches: `tlc`, or `compiled`, which TLC audits. By default, that of the flag `//rules:engine`, which is `tlc`.",
        values = [""] + _ENGINES,
    ),
    "engine_binary": attr.label(allow_single_file = True, cfg = config.exec("test")),
    "_engine": attr.label(default = "//rules:engine"),
}

def with_engine(kwargs):
    """Returns a macro's attributes, with `engine_binary` wherever the target may need it."""
    engine = kwargs.get("engine")
    by_flag = select({Label("//rules/private/tla:compiles_by_default"): _BINARY, "//conditions:default": None})
    return kwargs | {"engine_binary": (None if engine == "tlc" else _BINARY) if engine else by_flag}

def engine_of(ctx):
    """Finds the engine of a target that has `ENGINE_ATTRS`.

    Args:
        ctx: The rule's context.

    Returns:
        A struct of `request`, which is empty or names the binary, and `tools`, which is empty or holds it.
    """
    engine = ctx.attr.engine or ctx.attr._engine[FlagInfo].value
    if engine not in _ENGINES:
        fail("The flag `//rules:engine` is `{}`, but must be `tlc` or `compiled`.".format(engine))
    binary = ctx.file.engine_binary if engine == "compiled" else None
    if ctx.attr.engine == "compiled" and not binary:
        fail("`engine` needs the rule's macro, whose name lacks `_test`.")
    if not binary:
        return struct(request = {}, tools = {})
    return struct(request = {"engine": runfile_path(ctx, binary)}, tools = {"formal-engine": binary})

def _engine_binary_impl(ctx):
    return [DefaultInfo(files = depset([ctx.toolchains[_TOOL].binary]))]

engine_binary = rule(implementation = _engine_binary_impl, toolchains = [_TOOL])
