"""Dafny files, each with its own verification."""

load("//rules/private/common:attributes.bzl", "require_positive")
load("//rules/private/common:claims.bzl", "FormalSubjectInfo", "subject_of")
load("//rules/private/common:paths.bzl", "shown_label", "shown_path")
load(":dafny_flags.bzl", "split_flags")
load(":dafny_providers.bzl", "DafnyInfo")
load(":dafny_tool.bzl", "BRIDGE_ATTRS", "DAFNY_TOOLCHAINS", "run_tool")

_DEFAULT_RESOURCE_LIMIT = 50000000

LIBRARY_ATTRS = BRIDGE_ATTRS | {
    "dafny_flags": attr.string_list(doc = "Flags that cannot weaken a verdict, such as `--isolate-assertions`. Dependents inherit those about the language."),
    "deadline": attr.int(doc = "The seconds after which Dafny is stopped on one file. That fails the action, so nothing is cached.", default = 900),
    "deps": attr.label_list(doc = "The libraries that `srcs` include or import.", providers = [DafnyInfo]),
    "resource_limit": attr.int(doc = "The work that Z3 may spend on one query, in its own units. By default, 50,000,000.", default = -1),
    "srcs": attr.label_list(doc = "The Dafny files.", allow_files = [".dfy"]),
    "trusted": attr.string_dict(doc = "What the audit may accept unproved, as `kind:Name` or `Name`, each with its reason."),
}

def include_path(file):
    """Returns the path by which Dafny knows a file. A generated one lies among the sources."""
    return "external/" + file.short_path.removeprefix("../") if file.short_path.startswith("../") else file.short_path

def verify(ctx, unit, seeds = []):
    """Declares one file's verification.

    Args:
        ctx: The context of a rule that has `LIBRARY_ATTRS`.
        unit: A struct of the file's `src`, `path`, `code`, `flags` and `resource_limit`.
        seeds: The seeds to verify it under, in place of Dafny's own.

    Returns:
        The file that holds the outcome.
    """
    output = ctx.actions.declare_file("{}.dafny/{}.{}.json".format(ctx.label.name, unit.path, "seeds" if seeds else "verified"))
    run_tool(
        ctx,
        kind = "verify",
        request = {"flags": unit.flags, "output": output.path, "resource_limit": unit.resource_limit, "seeds": seeds, "unit": unit.code.path},
        inputs = [unit.code],
        outputs = [output],
        uses = "z3",
        mnemonic = "DafnyVerify",
        progress_message = "Verifying " + unit.path.replace("%{", "% {") + (" under other seeds" if seeds else ""),
    )
    return output

def verified_unit(ctx, **fields):
    """Returns an element of `DafnyInfo.units`, from the fields that `verify` takes."""
    return struct(verification = verify(ctx, struct(**fields)), **fields)

def flags_of(ctx):
    """Returns the target's flags about the language, and those about proofs."""
    return split_flags(ctx.attr.dafny_flags, {shown_label(dep.label): dep[DafnyInfo] for dep in ctx.attr.deps})

def resource_limit_of(ctx, otherwise = _DEFAULT_RESOURCE_LIMIT):
    return otherwise if ctx.attr.resource_limit == -1 else require_positive("resource_limit", ctx.attr.resource_limit)

def declare_library(ctx, srcs, outline = None):
    """Declares the actions of a library.

    Args:
        ctx: The context of a rule that has `LIBRARY_ATTRS`.
        srcs: Its files.
        outline: Where to write their declarations, once they resolve.

    Returns:
        A `DafnyInfo`.
    """
    require_positive("deadline", ctx.attr.deadline)
    for key, reason in ctx.attr.trusted.items():
        if not reason.strip():
            fail("`trusted` must say why {} can be trusted.".format(key))
    deps = [dep[DafnyInfo] for dep in ctx.attr.deps]
    language_flags, proof_flags = flags_of(ctx)
    prepared = depset(transitive = [dep.prepared for dep in deps])
    code = {src: ctx.actions.declare_file("{}.dafny/{}.unit.json".format(ctx.label.name, include_path(src))) for src in srcs}
    if srcs:
        own = ctx.actions.declare_file(ctx.label.name + ".code.json")
        listed = [{"file": src.path, "path": include_path(src), "shown": shown_path(src), "unit": code[src].path} for src in srcs]
        run_tool(
            ctx,
            kind = "prepare",
            request = {"output": own.path, "srcs": listed},
            inputs = srcs,
            prepared = prepared,
            outputs = [own] + code.values(),
            mnemonic = "DafnyPrepare",
            progress_message = "Finding what each file of %{label} includes",
        )
        prepared = depset([own], transitive = [prepared])
    if outline:
        run_tool(
            ctx,
            kind = "resolve",
            request = {"flags": language_flags, "output": outline.path, "roots": [include_path(src) for src in srcs]},
            prepared = prepared,
            outputs = [outline],
            uses = "dafny",
            mnemonic = "DafnyResolve",
            progress_message = "Resolving %{label}",
        )
    settings = {"flags": tuple(language_flags + proof_flags), "resource_limit": resource_limit_of(ctx)}
    units = [verified_unit(ctx, src = src, path = include_path(src), code = code[src], **settings) for src in srcs]
    return DafnyInfo(
        language_flags = language_flags,
        outlines = depset([outline] if outline else [], transitive = [dep.outlines for dep in deps]),
        prepared = prepared,
        srcs = srcs,
        trusted = depset(ctx.attr.trusted.items(), transitive = [dep.trusted for dep in deps]),
        units = depset(units, transitive = [dep.units for dep in deps], order = "postorder"),
    )

def _dafny_library_impl(ctx):
    outline = ctx.actions.declare_file(ctx.label.name + ".outline.json") if ctx.files.srcs else None
    info = declare_library(ctx, ctx.files.srcs, outline)
    return [DefaultInfo(files = info.outlines), info, subject_of(ctx)]

dafny_library = rule(
    doc = "Dafny files, which are parsed and resolved when the library is built. Each check that depends on it verifies them.",
    implementation = _dafny_library_impl,
    attrs = LIBRARY_ATTRS,
    provides = [DafnyInfo, FormalSubjectInfo],
    toolchains = DAFNY_TOOLCHAINS,
)
