"""What makes a test a check: its claim, its fingerprint, and the `formal_plan` output group that reports read.

The fingerprint digests all that the test reads. The test copies it into `result.json`, so a result is stale exactly when
its copy differs from today's. The plan holds the prose and the reviews, which the test never sees.
"""

load("@rules_formal_toolchains//:versions.bzl", "BAZEL_MAJOR")
load("//toolchains/shared:requests.bzl", "write_request")
load("//toolchains/shared:tlc.bzl", "TOOL")
load(":binding_providers.bzl", "TlaBindingInfo")
load(":paths.bzl", "runfile_path", "shown_label", "shown_path")
load(":providers.bzl", "TlaInfo")

FormalReviewInfo = provider(
    doc = "A review that checks can cite.",
    fields = {"states": "depset[File]: how it stands today, and each summary that it rests on. The format is private."},
)

FormalSubjectInfo = provider(
    doc = "What a target is about, which reports show for each check that consumes it.",
    fields = {
        "bindings": "depset[tuple[str, File]]: the label and the links of each binding.",
        "models": "depset[File]: root modules.",
        "summaries": "depset[File]: the state of each method summary that the models use.",
    },
)

CLAIM_ATTRS = {
    "accept": attr.string_dict(doc = "The doubts that the check may pass with, each with the reason why it is safe here."),
    "assumptions": attr.string_list(doc = "What the claim takes for granted, in plain English."),
    "claim": attr.string(doc = "The question that this answers, in plain English."),
    "limits": attr.string_list(doc = "What it leaves open, in plain English."),
    "matrix_row": attr.string(),
    "reviews": attr.label_list(doc = "The `formal_review`s that the claim rests on.", providers = [FormalReviewInfo]),
}

# Attributes that each accept one doubt.
_ALLOWANCES = {
    "allow_cut_schedules": "cut_schedules",
    "allow_hot_end": "hot_end",
    "allow_liveness_with_symmetry": "liveness_with_symmetry",
}

def subject_of(ctx):
    """Finds what a target is about, in whichever its rule has of `module`, `srcs`, `deps`, `binding`, `oracle` and `traces`.

    Args:
        ctx: The rule's context.

    Returns:
        A `FormalSubjectInfo`.
    """
    targets = []
    for name in ["module", "deps", "binding", "oracle", "traces"]:
        value = getattr(ctx.attr, name, None)
        targets += [each for each in (value if type(value) == "list" else [value]) if type(each) == "Target"]
    bound = [(shown_label(each.label), each[TlaBindingInfo]) for each in targets if TlaBindingInfo in each]
    libraries = [each[TlaInfo] for each in targets if TlaInfo in each] + [dep for _, info in bound for dep in info.deps]
    others = [each[FormalSubjectInfo] for each in targets if FormalSubjectInfo in each]
    return FormalSubjectInfo(
        bindings = depset(
            [(label, info.links) for label, info in bound],
            transitive = [other.bindings for other in others],
        ),
        models = depset(
            getattr(ctx.files, "module", []) + getattr(ctx.files, "srcs", []) + [info.module for _, info in bound],
            transitive = [other.models for other in others],
        ),
        summaries = depset(transitive = [each.summaries for each in libraries + others]),
    )

def accepted_doubts(ctx):
    """Reads `accept` and the `allow_*` attributes.

    Args:
      ctx: the check's context.

    Returns:
      The reason for each doubt that the target accepts.
    """
    for name, reason in ctx.attr.accept.items():
        if not reason.strip(". \t\n"):
            fail("`accept` gives no reason for {}. Say why that doubt is safe here.".format(name))
    allowed = {doubt: "The target sets `{}`.".format(name) for name, doubt in _ALLOWANCES.items() if getattr(ctx.attr, name, False)}
    return allowed | ctx.attr.accept

def _terms(ctx, rule):
    """Returns the part of a request that the harness reads. The reasons in `accept` are prose, and stay out."""
    return {
        "accept": sorted(accepted_doubts(ctx)),
        "expect": getattr(ctx.attr, "expect", "pass"),
        "label": shown_label(ctx.label),
        "rule": rule,
    }

def _listed(file):
    return "{}\t{}".format(shown_path(file), file.path)

def _without_budget(options):
    """A finished search shows the same with any workers and heap, so its result stays current when they change."""
    search = {"search": options["search"] | {"heap_megabytes": None, "workers": None}} if "search" in options else {}
    return options | search | {"unused": None}

def _fingerprint(ctx, options, runfiles, tools, digester):
    output = ctx.actions.declare_file(ctx.label.name + ".fingerprint.formal.json")
    links = runfiles.symlinks.to_list() + runfiles.root_symlinks.to_list()
    files = depset([link.target_file for link in links], transitive = [runfiles.files])
    request = write_request(ctx, "fingerprint", {
        "accept": sorted(ctx.attr.accept),
        "options": _without_budget(options) | {"args": ctx.attr.args or None, "shard_count": ctx.attr.shard_count if ctx.attr.shard_count > 1 else None},
        "output": output.path,
        "tools": {name: file.path for name, file in tools.items()},
    })
    listing = ctx.actions.args().add_all(files, map_each = _listed)
    listing.use_param_file("%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.toolchains[digester].binary,
        arguments = [request.path, listing],
        inputs = depset([request] + tools.values(), transitive = [files]),
        outputs = [output],
        mnemonic = "FormalFingerprint",
        progress_message = "Digesting the inputs of %{label}",
        toolchain = digester,
    )
    return output

def _plan(ctx, rule, fingerprint, assumptions = []):
    subject = subject_of(ctx)
    reviews = depset(transitive = [review[FormalReviewInfo].states for review in ctx.attr.reviews] + [subject.summaries])
    bindings = subject.bindings.to_list()
    plan = ctx.actions.declare_file(ctx.label.name + ".plan.formal.json")
    ctx.actions.write(plan, json.encode({
        "accept": accepted_doubts(ctx),
        "assumptions": ctx.attr.assumptions + assumptions,
        "bindings": {label: links.path for label, links in bindings},
        "build_file": ctx.build_file_path,
        "check": rule,
        "claim": ctx.attr.claim,
        "expect": getattr(ctx.attr, "expect", "pass"),
        "fingerprint": fingerprint.path,
        "label": shown_label(ctx.label),
        "limits": ctx.attr.limits,
        "matrix": json.decode(ctx.attr.matrix_row or "null"),
        "models": [shown_path(model) for model in subject.models.to_list()],
        "reviews": [state.path for state in reviews.to_list()],
        "schema_version": 1,
        "shards": max(ctx.attr.shard_count, 1),
        "timeout": ctx.attr.timeout,
    }))
    return OutputGroupInfo(formal_plan = depset([plan, fingerprint] + [links for _, links in bindings], transitive = [reviews]))

def tool_as_test(ctx, *, kind, request, runfiles, tool, inherited_environment = []):
    """Makes one of our binaries a test's executable. The arguments are those of `check_test`.

    Args:
        ctx: The rule's context.
        kind: The kind of request.
        request: Its fields.
        runfiles: The files that it names.
        tool: The toolchain type of the binary.
        inherited_environment: The variables that the test gets from the caller.

    Returns:
        The target's providers.
    """
    binary = ctx.exec_groups["test"].toolchains[tool].binary
    request_file = write_request(ctx, kind, request)
    executable = ctx.actions.declare_file(ctx.label.name + (".exe" if binary.extension == "exe" else ""))
    ctx.actions.symlink(output = executable, target_file = binary, is_executable = True)
    return [
        DefaultInfo(executable = executable, runfiles = ctx.runfiles([request_file]).merge(runfiles)),
        RunEnvironmentInfo(environment = {"FORMAL_REQUEST": runfile_path(ctx, request_file)}, inherited_environment = inherited_environment),
    ]

def check_test(ctx, *, rule, kind, request, runfiles, tool, runtime = None, tools = {}, tool_files = depset(), derived = [], digester = TOOL, inherited_environment = [], assumptions = []):
    """Makes a check of a test rule that has `CLAIM_ATTRS` and the execution group `test`.

    Args:
        ctx: The rule's context.
        rule: The name by which users know the rule.
        kind: The kind of request.
        request: Its fields, to which `label`, `rule`, `expect` and `accept` are added. It names files by `runfile_path`.
        runfiles: The files that it names.
        tool: The toolchain type of the family's binary, which becomes the executable.
        runtime: The request's field of that name. It only says where `tools` are, so it is not digested.
        tools: The files of further tools, by the names that reports give them.
        tool_files: What those tools need to run, such as a runtime. It is too large to digest for each check.
        derived: Costly files that `runfiles` and `tools` determine. They are not digested, so that no plan builds them.
        digester: The toolchain type, among the rule's own, of a binary that takes a `fingerprint` request.
        inherited_environment: The variables that the test gets from the caller.
        assumptions: More for reports to show beside the target's own, such as a proof's axioms.

    Returns:
        The target's providers.
    """
    binary = ctx.exec_groups["test"].toolchains[tool].binary
    request = request | _terms(ctx, rule)
    fingerprint = _fingerprint(ctx, request, runfiles, tools | {binary.basename: binary}, digester)
    runfiles = runfiles.merge(ctx.runfiles([fingerprint] + tools.values() + derived, transitive_files = tool_files))
    request = request | ({"runtime": runtime} if runtime else {})
    providers = tool_as_test(ctx, kind = kind, request = request, runfiles = runfiles, tool = tool, inherited_environment = inherited_environment)
    return providers + [_plan(ctx, rule, fingerprint, assumptions)]

# In the `test` group of a rule that runs a user's program, it picks a platform that can. Older Bazels lack it.
TEST_PLATFORM = ["@bazel_tools//tools/test:default_test_toolchain_type"] if BAZEL_MAJOR >= 9 else []
