"""Reviews and method summaries: a plain target that judges the decisions, and a test that asserts its finding."""

load("//rules/private/common:binding_providers.bzl", "BindingInfo", "SourceSetInfo", "TlaBindingInfo")
load("//rules/private/common:claims.bzl", "FormalReviewInfo", "tool_as_test")
load("//rules/private/common:paths.bzl", "input_file", "runfile_path", "shown_label", "shown_path")
load("//rules/private/common:providers.bzl", "TlaInfo")
load("//toolchains/shared:requests.bzl", "write_request")

EVIDENCE_TOOL = Label("//toolchains:evidence_tools_type")

def decision_file(name):
    """Returns the name of a review's decision file, within its package."""
    return name + ".decisions.jsonl"

def _files_of(target):
    return target[SourceSetInfo].srcs if SourceSetInfo in target else target[DefaultInfo].files.to_list()

def _judge(ctx, symbols, summary = None, more_inputs = depset(), dependencies = depset()):
    if not ctx.attr.claim.strip() and not summary:
        fail("`claim` is empty. It says what the reviewer is asked to judge.")
    symbols = symbols + [(binding, None) for binding in ctx.attr.inputs if BindingInfo in binding]
    symbols += [(binding, name) for binding, names in ctx.attr.symbols.items() for name in names.split("\n")]
    files = []
    for target in [each for each in ctx.attr.inputs if BindingInfo not in each]:
        if not _files_of(target):
            fail("{} in `inputs` has no files, so no edit of it could make this review stale.".format(target.label))
        files += _files_of(target)
    state = ctx.actions.declare_file(ctx.label.name + ".review.formal.json")
    request = write_request(ctx, "judge", {
        "assumptions": ctx.attr.assumptions,
        "build_file": ctx.build_file_path,
        "claim": ctx.attr.claim,
        "decision_file": "/".join([part for part in [ctx.label.workspace_root, ctx.label.package, decision_file(ctx.label.name)] if part]),
        "decisions": [file.path for file in ctx.files.decisions],
        "dependencies": [file.path for file in dependencies.to_list()],
        "files": [input_file(file) for file in files],
        "label": shown_label(ctx.label),
        "limits": ctx.attr.limits,
        "origin": ctx.attr.origin,
        "output": state.path,
        "summary": summary,
        "symbols": [{"links": binding[BindingInfo].links.path, "name": name} for binding, name in symbols],
    })
    links = [binding[BindingInfo].links for binding, _ in symbols]
    ctx.actions.run(
        executable = ctx.toolchains[EVIDENCE_TOOL].binary,
        arguments = [request.path],
        inputs = depset([request] + files + links + ctx.files.decisions, transitive = [more_inputs, dependencies]),
        outputs = [state],
        mnemonic = "FormalReview",
        progress_message = "Judging the decisions on %{label}",
        toolchain = EVIDENCE_TOOL,
    )
    return state, depset([state], transitive = [dependencies])

def _providers(state, states):
    return [DefaultInfo(files = depset([state])), FormalReviewInfo(states = states), OutputGroupInfo(formal_plan = states)]

def _review_impl(ctx):
    if not ctx.attr.inputs and not ctx.attr.symbols and not ctx.attr.assumptions:
        fail("a review needs `inputs` to judge, or else `assumptions`.")
    return _providers(*_judge(ctx, []))

def _summary_impl(ctx):
    if not ctx.attr.limits:
        fail("`limits` is empty. Say what the relation leaves out, such as overflow or exceptions.")
    library = ctx.attr.library[TlaInfo]
    state, states = _judge(
        ctx,
        [(ctx.attr.binding, ctx.attr.method)],
        summary = {
            "abstraction": ctx.attr.abstraction,
            "libraries": [file.path for file in library.parsed.to_list()],
            "module": shown_path(ctx.attr.binding[TlaBindingInfo].module),
            "precondition": ctx.attr.precondition,
        },
        more_inputs = library.parsed,
        dependencies = library.summaries,
    )

    # Searches read only the library, so an edit of the method repeats none of them.
    return _providers(state, states) + [TlaInfo(jars = library.jars, parsed = library.parsed, srcs = library.srcs, summaries = states)]

_ATTRS = {
    "assumptions": attr.string_list(doc = "What the reviewer may take for granted."),
    "claim": attr.string(doc = "What the reviewer is asked to judge."),
    "decisions": attr.label_list(doc = "The decision file, once there is one.", allow_files = True),
    "inputs": attr.label_list(doc = "The files, `source_set`s and bindings to judge.", allow_files = True),
    "limits": attr.string_list(doc = "What the claim leaves open."),
    "origin": attr.string(doc = "Who must accept it.", default = "human", values = ["human", "agent"]),
    "symbols": attr.label_keyed_string_dict(doc = "The links to judge in each binding, one a line.", providers = [BindingInfo]),
}

review = rule(implementation = _review_impl, attrs = _ATTRS, provides = [FormalReviewInfo], toolchains = [EVIDENCE_TOOL])

summary = rule(
    implementation = _summary_impl,
    attrs = _ATTRS | {
        "abstraction": attr.string(doc = "`atomic`: the method takes effect in one step. `pure`: it has no effect but its result.", default = "atomic", values = ["atomic", "pure"]),
        "binding": attr.label(mandatory = True, providers = [TlaBindingInfo]),
        "library": attr.label(mandatory = True, providers = [TlaInfo]),
        "method": attr.string(mandatory = True),
        "precondition": attr.string(doc = "What every caller must ensure, in plain English."),
    },
    provides = [FormalReviewInfo, TlaInfo],
    toolchains = [EVIDENCE_TOOL],
)

def _review_test_impl(ctx):
    return tool_as_test(
        ctx,
        kind = "assert",
        request = {"expect": "pass", "label": shown_label(ctx.label), "rule": "tla_summary" if TlaInfo in ctx.attr.review else "formal_review", "state": runfile_path(ctx, ctx.file.review)},
        runfiles = ctx.runfiles([ctx.file.review]),
        tool = EVIDENCE_TOOL,
    ) + [OutputGroupInfo(formal_plan = ctx.attr.review[FormalReviewInfo].states)]

formal_review_test = rule(
    implementation = _review_test_impl,
    attrs = {"review": attr.label(mandatory = True, allow_single_file = True, providers = [FormalReviewInfo])},
    exec_groups = {"test": exec_group(toolchains = [EVIDENCE_TOOL])},
    test = True,
)
