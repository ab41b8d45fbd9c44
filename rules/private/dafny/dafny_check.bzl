"""The test that judges Dafny's verification of some files, and of all that they depend on."""

load("//rules/private/common:attributes.bzl", "check_expect", "require_positive")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load(":dafny_library.bzl", "LIBRARY_ATTRS")
load(":dafny_proofs.bzl", "proofs_of", "subject_library")
load(":dafny_tool.bzl", "DAFNY_TOOL", "DAFNY_TOOLCHAINS")

_VIOLATIONS = ["proof", "audit", "contradiction", "brittle"]

def _dafny_check_impl(ctx):
    expect = ctx.attr.expect
    check_expect(expect, ["pass", "rejected"] + _VIOLATIONS, _VIOLATIONS)
    if ctx.attr.shard_count > 1:
        fail("dafny_check needs no `shard_count`: Bazel verifies its files in parallel.")
    seeds = ctx.attr.seeds + list(range(1, ctx.attr.last_seed + 1))
    proofs = proofs_of(ctx, subject_library(ctx), sorted({require_positive("seeds", seed): None for seed in seeds}))
    return check_test(
        ctx,
        rule = "dafny_check",
        kind = "check",
        request = {"proofs": proofs.request},
        runfiles = proofs.runfiles,
        tool = DAFNY_TOOL,
        tools = proofs.tools,
        derived = proofs.derived,
        digester = DAFNY_TOOL,
        assumptions = proofs.assumptions,
    )

dafny_check_test = rule(
    doc = "Verifies and audits Dafny files, and all that they depend on. The `dafny_check` macro wraps it.",
    implementation = _dafny_check_impl,
    attrs = CLAIM_ATTRS | LIBRARY_ATTRS | {
        "expect": attr.string(
            doc = "`pass`, `rejected`, or what a control must show: `proof`, `audit`, `contradiction` or `brittle`, alone or before `:Name`.",
            default = "pass",
        ),
        "last_seed": attr.int(doc = "Adds the seeds from 1 to this one. The macro sets it when `seeds` is a number."),
        "seeds": attr.int_list(doc = "Solver seeds to verify every file under again. A proof that fails under one is brittle."),
    },
    exec_groups = {"test": exec_group(toolchains = [DAFNY_TOOL])},
    test = True,
    toolchains = DAFNY_TOOLCHAINS,
)

def dafny_check(name, seeds = [], **kwargs):
    """A test that verifies and audits Dafny files, and all that they depend on.

    Each file is verified in a build action of its own, which every check shares.

    Args:
        name: The target's name.
        seeds: Solver seeds to verify every file under again, or a number `n` for the seeds from 1 to `n`.
        **kwargs: `srcs`, `deps` and the other attributes of `dafny_check_test`, and those common to all tests.
    """

    # A macro cannot look inside a select(), but it can print one.
    dafny_check_test(name = name, **(kwargs | {"seeds" if type(seeds) in ["range", "tuple"] or "[" in repr(seeds) else "last_seed": seeds}))
