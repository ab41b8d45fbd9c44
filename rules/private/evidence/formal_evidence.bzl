"""Makes a check of a user's own test.

Bazel keeps no record of the sources that a test's last result was for, so this runs the test's program itself.
"""

load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "TEST_PLATFORM", "check_test")
load("//rules/private/common:paths.bzl", "runfile_path", "shown_label")
load(":review.bzl", "EVIDENCE_TOOL")

_ArgumentsInfo = provider(doc = "What Bazel would pass to a test.", fields = {"args": "list[str]: its expanded `args`."})

def _arguments_impl(_target, ctx):
    lists = [getattr(ctx.rule.attr, name, []) for name in ["data", "deps", "srcs"]]
    targets = {each.label: each for found in lists if type(found) == "list" for each in found if type(each) == "Target"}
    args = []
    for text in getattr(ctx.rule.attr, "args", []):
        text = text.replace("$(location ", "$(rootpath ").replace("$(locations ", "$(rootpaths ")
        args += ctx.tokenize(ctx.expand_make_variables("args", ctx.expand_location(text, targets.values()), {}))
    return [_ArgumentsInfo(args = args)]

_arguments = aspect(implementation = _arguments_impl)

def _formal_evidence_impl(ctx):
    test = ctx.attr.test
    if not ctx.attr.claim.strip():
        fail("`claim` is empty. It says which question the test answers.")
    if ctx.attr.args:
        fail("`args` belongs on {}, the test itself.".format(test.label))
    environment = test[RunEnvironmentInfo] if RunEnvironmentInfo in test else RunEnvironmentInfo()
    return check_test(
        ctx,
        rule = "formal_evidence",
        kind = "evidence",
        request = {
            "arguments": test[_ArgumentsInfo].args,
            "env": environment.environment,
            "failure_pattern": ctx.attr.failure_pattern,
            "program": runfile_path(ctx, ctx.executable.test),
            "test": shown_label(test.label),
        },
        runfiles = ctx.runfiles([ctx.executable.test]).merge(test[DefaultInfo].default_runfiles),
        tool = EVIDENCE_TOOL,
        digester = EVIDENCE_TOOL,
        inherited_environment = environment.inherited_environment,
    ) + ([test[testing.ExecutionInfo]] if testing.ExecutionInfo in test else [])

formal_evidence_test = rule(
    doc = "Runs a test of yours, and reports it as a check. The `formal_evidence` macro wraps it.",
    implementation = _formal_evidence_impl,
    attrs = CLAIM_ATTRS | {
        "expect": attr.string(doc = "`rejected` makes it a control, in which the test must fail.", default = "pass", values = ["pass", "rejected"]),
        "failure_pattern": attr.string(doc = "A regular expression for a line that the test prints when it finds a defect. If given, only such a line shows that."),
        "test": attr.label(doc = "The test.", aspects = [_arguments], cfg = "target", executable = True, mandatory = True),
    },
    exec_groups = {"test": exec_group(toolchains = [EVIDENCE_TOOL] + TEST_PLATFORM)},
    test = True,
    toolchains = [EVIDENCE_TOOL],
)

def formal_evidence(name, test, claim, **kwargs):
    """Brings a test of yours into `formal status` and its reports.

    This runs the test's program, with its `args`, `env` and runfiles. Tag the test `manual`, lest `//...` run it twice.

    Args:
        name: The target's name.
        test: The test.
        claim: The question that it answers, in plain English.
        **kwargs: `assumptions`, `limits`, `reviews`, `expect`, `failure_pattern`, and the attributes common to all tests, such as `size`.
    """
    formal_evidence_test(name = name, test = test, claim = claim, **kwargs)
