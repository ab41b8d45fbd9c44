"""Gathers the verifications that a test rests on."""

load("//rules/private/common:paths.bzl", "runfile_path")
load("//toolchains/shared:csharp.bzl", "CsharpProgramInfo")
load("//toolchains/shared:dafny_bridge.bzl", "dafny_assembly")
load(":dafny_flags.bzl", "STANDARD_LIBRARIES")
load(":dafny_library.bzl", "declare_library", "flags_of", "include_path", "resource_limit_of", "verified_unit", "verify")
load(":dafny_providers.bzl", "DafnyInfo")
load(":dafny_tool.bzl", "Z3")

def _first_of_each(units):
    found = {}
    for unit in units:
        found.setdefault(unit.path, unit)
    return found

def subject_library(ctx):
    """Declares what a check or an oracle is about.

    A file of `srcs` that a dependency has keeps that verification. The target's `resource_limit` and `dafny_flags` apply to
    `srcs`, or if it has none to every file, and a file is verified again only where they change something.

    Args:
        ctx: The context of a rule that has `LIBRARY_ATTRS`.

    Returns:
        A `DafnyInfo`, with one unit for each file.
    """
    inherited = {unit.src: None for unit in depset(transitive = [dep[DafnyInfo].units for dep in ctx.attr.deps]).to_list()}
    if not inherited and not ctx.files.srcs:
        fail("there are no Dafny files. Give `srcs` or `deps`.")
    library = declare_library(ctx, [src for src in ctx.files.srcs if src not in inherited])
    units, proof_flags = _first_of_each(library.units.to_list()), flags_of(ctx)[1]
    for path in [include_path(src) for src in ctx.files.srcs] or units.keys():
        unit = units[path]
        flags = tuple(library.language_flags + proof_flags) if proof_flags else unit.flags
        limit = resource_limit_of(ctx, otherwise = unit.resource_limit)
        if (flags, limit) != (unit.flags, unit.resource_limit):
            units[path] = verified_unit(ctx, src = unit.src, path = path, code = unit.code, flags = flags, resource_limit = limit)
    return DafnyInfo(
        language_flags = library.language_flags,
        outlines = library.outlines,
        prepared = library.prepared,
        srcs = ctx.files.srcs,
        trusted = library.trusted,
        units = depset(units.values()),
    )

def proofs_of(ctx, library, seeds = []):
    """Says what a test needs in order to judge a library.

    Args:
        ctx: The rule's context.
        library: What `subject_library` returned.
        seeds: Other seeds to verify each file under.

    Returns:
        A struct of `request`, which is part of the test's, and of `runfiles`, `tools`, `derived` and `assumptions` for
        `check_test`. The verifications follow from the rest, so they stay out of the fingerprint and a plan needs no solver.
    """
    units, prepared, trusted = library.units.to_list(), library.prepared.to_list(), library.trusted.to_list()
    verifications = [unit.verification for unit in units]
    reruns = [verify(ctx, unit, seeds) for unit in units] if seeds else []
    standard = ["Dafny's standard libraries are as their makers verified them."] if STANDARD_LIBRARIES in library.language_flags else []
    return struct(
        assumptions = ["{} is not proved: {}".format(key, reason) for key, reason in trusted] + standard,
        derived = verifications + reruns,
        request = {
            "libraries": [runfile_path(ctx, file) for file in prepared],
            "reruns": [runfile_path(ctx, file) for file in reruns],
            "seeds": seeds,
            "settings": {unit.path: " ".join(("--resource-limit={}".format(unit.resource_limit),) + unit.flags) for unit in units},
            "trusted": dict(trusted),
            "verifications": [runfile_path(ctx, file) for file in verifications],
        },
        runfiles = ctx.runfiles(prepared),
        tools = {"dafny": dafny_assembly(ctx, "DafnyCore"), "dafny bridge": ctx.attr._bridge[CsharpProgramInfo].assembly, "z3": ctx.toolchains[Z3].z3},
    )
