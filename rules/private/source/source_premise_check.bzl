"""Checks premises on a binding's sources. An action judges them, and the test asserts the outcome."""

load("//rules/private/common:attributes.bzl", "check_expect")
load("//rules/private/common:binding_providers.bzl", "BindingInfo", "SourceSetInfo")
load("//rules/private/common:claims.bzl", "CLAIM_ATTRS", "check_test")
load("//rules/private/common:paths.bzl", "input_file", "runfile_path", "shown_path")
load("//toolchains/shared:requests.bzl", "write_request")
load(":source_set.bzl", "SOURCE_TOOL")

def _premises(ctx):
    premises = json.decode(ctx.attr.premises)
    if type(premises) != "list" or not premises:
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

def _compilation(source_set):
    language = source_set.indexing.request["language"]
    return source_set.indexing.request["roslyn"] | {
        "bridge": source_set.csharp.premise_reader.assembly.path,
        "srcs": [{"path": file.path, "shown": shown_path(file)} for file in source_set.srcs if language or file.extension == "cs"],
    }

def _judge(ctx, premises):
    binding = ctx.attr.binding[BindingInfo]
    sets = [target[SourceSetInfo] for target in binding.sources]
    csharp = [each for each in sets if each.csharp]
    srcs = [file for each in sets for file in each.srcs]
    judgement = ctx.actions.declare_file(ctx.label.name + ".judgement.json")
    request = write_request(ctx, "premises", {
        "csharp": [_compilation(each) for each in csharp],
        "files": [input_file(file) for file in srcs],
        "links": binding.links.path,
        "output": judgement.path,
        "premises": premises,
    })
    ctx.actions.run(
        executable = ctx.toolchains[SOURCE_TOOL].binary,
        arguments = [request.path],
        inputs = depset(
            srcs + [request, binding.links],
            transitive = [files for each in csharp for files in (each.indexing.inputs, each.csharp.premise_reader.files)],
        ),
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
        "premises": attr.string(doc = "The premises, as a JSON list.", mandatory = True),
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
    source_premise_check_test(name = name, binding = binding, premises = json.encode(premises), size = size, **kwargs)
