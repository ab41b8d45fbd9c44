"""Checks premises on a binding's sources. An action judges them, and the test asserts the outcome."""

load("//rules/private/common:attributes.bzl", "check_expect")
load("//rules/private/common:binding_providers.bzl", "BindingInfo", "SourceSetInfo")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "input_file", "runfile_path")
load("//toolchains/shared:requests.bzl", "write_request")
load(":json_items.bzl", "json_items")
load(":source_set.bzl", "SOURCE_TOOL", "compilations")

def _premises(ctx):
    premises = [json.decode(each) for each in ctx.attr.premises]
    if not premises:
        fail("`premises` must be a list of dicts, and not empty")
    ids = {}
    for premise in premises:
        if type(premise) != "dict" or type(premise.get("id")) != "string":
            fail("each of `premises` must be a dict with an `id`, unlike {}".format(repr(premise)))
        if premise["id"] in ids:
            fail("`premises` has the id {} twice".format(repr(premise["id"])))
        ids[premise["id"]] = None
    check_expect(ctx.attr.expect, ["pass", "rejected"] + ["premise:" + each for each in ids], [])
    return premises

def _judge(ctx, premises):
    binding = ctx.attr.binding[BindingInfo]
    sets = [target[SourceSetInfo] for target in binding.sources]
    csharp, roslyn_files = compilations(sets, "premise_reader")
    srcs = [file for each in sets for file in each.srcs]
    judgement = ctx.actions.declare_file(ctx.label.name + ".judgement.json")
    request = write_request(ctx, "premises", {
        "csharp": csharp,
        "files": [input_file(file) for file in srcs],
        "links": binding.links.path,
        "output": judgement.path,
        "premises": premises,
    })
    ctx.actions.run(
        executable = ctx.toolchains[SOURCE_TOOL].binary,
        arguments = [request.path],
        inputs = depset(srcs + [request, binding.links], transitive = roslyn_files),
        outputs = [judgement],
        mnemonic = "SourcePremises",
        progress_message = "Judging the premises of %{label}",
        toolchain = SOURCE_TOOL,
    )
    return judgement

def _source_premise_check_test_impl(ctx):
    premises = _premises(ctx)
    judgement = _judge(ctx, premises)
    return check_test(
        ctx,
        rule = "source_premise_check",
        kind = "check",
        # With the links and the premises, a result goes stale when either changes, even if the judgement stays.
        request = {"judgement": runfile_path(ctx, judgement), "premises": premises},
        runfiles = ctx.runfiles([judgement, ctx.attr.binding[BindingInfo].links]),
        tool = SOURCE_TOOL,
        digester = SOURCE_TOOL,
    )

source_premise_check_test = rule(
    doc = "Checks premises on bound code. The `source_premise_check` macro wraps it.",
    implementation = _source_premise_check_test_impl,
    attrs = CLAIM_ATTRS | {
        "binding": attr.label(doc = "The binding, in any modelling language. It must pass.", providers = [BindingInfo], mandatory = True),
        "expect": attr.string(doc = "`pass`, `rejected`, or `premise:<id>` for one that a control must violate.", default = "pass"),
        "premises": attr.string_list(doc = "Each premise, as JSON.", mandatory = True),
    },
    exec_groups = {"test": exec_group(toolchains = [SOURCE_TOOL])},
    test = True,
    toolchains = [SOURCE_TOOL],
)

def source_premise_check(name, binding, premises, size = "small", **kwargs):
    """Checks what a model assumes of the code that it is bound to.

    Args:
        name: The test's name.
        binding: The binding, in any modelling language. It must pass.
        premises: Dicts, each with `id`, `kind`, `binding` (a link's ID) and the keys of its kind.
        size: The test's size.
        **kwargs: `expect`, the claim's attributes, and those common to all tests.
    """
    source_premise_check_test(name = name, binding = binding, premises = json_items("premises", premises), size = size, **kwargs)
