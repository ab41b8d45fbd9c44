"""Users' operators, typed and cut down for the fuzzer."""

load("//rules/private/common:paths.bzl", "runfile_path", "shown_path")
load("//rules/private/common:providers.bzl", "TlaInfo")
load(":fuzz_tool.bzl", "FUZZ_ATTRS", "FUZZ_TOOL", "FUZZ_TOOLCHAINS", "apalache_files", "weights_of")
load(":tla_tool.bzl", "run_action")

TlaOperatorsInfo = provider(
    doc = "Operators that `tla_fuzz` can call.",
    fields = {
        "java": "list[File]: the jars and directories that may hold Java overrides.",
        "prepared": "File: their types and their definitions. The format is private to rules_formal.",
    },
)

def _selections(attr):
    if not attr.operators:
        fail("`operators` is empty. List some as \"Module!Operator\".")
    if (attr.link == "diff") != bool(attr.tlc_module):
        fail("`link = \"diff\"` and `tlc_module` go together. Give both, or neither.")
    by_module = {}
    for operator in attr.operators:
        module, _, name = operator.partition("!")
        if not module or not name:
            fail("`operators` has {}, but each must be \"Module!Operator\".".format(repr(operator)))
        by_module.setdefault(module, []).append(name)
    return [
        {"link": attr.link, "module": module, "operators": names, "tlc_module": attr.tlc_module or None}
        for module, names in by_module.items()
    ]

def _classpath(deps):
    """The files of each dependency in turn. A library's sources come before its jars."""
    files = []
    for dep in deps:
        if TlaInfo in dep:
            files += dep[TlaInfo].srcs.to_list() + dep[TlaInfo].jars.to_list()
        else:
            files += dep[DefaultInfo].files.to_list()
    return depset(files).to_list()

def _tla_operator_library_impl(ctx):
    files, apalache = _classpath(ctx.attr.deps), apalache_files(ctx, ctx.toolchains)
    library = {
        "classpath": [{"path": file.path, "runfile": runfile_path(ctx, file), "shown": shown_path(file)} for file in files],
        "custom_operators": _selections(ctx.attr),
        "types": ctx.attr.types,
        "weights": weights_of(ctx),
    }
    prepared = ctx.actions.declare_file(ctx.label.name + ".library.json")
    run_action(
        ctx,
        kind = "operators",
        request = {
            "apalache": {name: file.path for name, file in apalache.items()} or None,
            "library": library,
            "output": prepared.path,
        },
        inputs = files + apalache.values(),
        libraries = depset(transitive = [dep[TlaInfo].parsed for dep in ctx.attr.deps if TlaInfo in dep]),
        outputs = [prepared],
        mnemonic = "TlaOperators",
        progress_message = "Typing the operators of %{label}",
        tool = FUZZ_TOOL,
        extension = "fuzz",
    )

    # For `formal fuzz init --library`.
    campaign = ctx.actions.declare_file(ctx.label.name + ".campaign.json")
    ctx.actions.write(campaign, json.encode(library))
    return [
        DefaultInfo(files = depset([prepared])),
        OutputGroupInfo(fuzz_campaign = [campaign] + files),
        TlaOperatorsInfo(
            java = [] if ctx.attr.link == "inline" else [file for file in files if file.extension != "tla"],
            prepared = prepared,
        ),
    ]

tla_operator_library = rule(
    doc = "Operators for `tla_fuzz` to call, beside the standard ones. The macro of the same name wraps it.",
    implementation = _tla_operator_library_impl,
    attrs = FUZZ_ATTRS | {
        "deps": attr.label_list(
            doc = "Where modules and Java overrides come from, in search order: libraries, `.tla` files, directories and jars.",
            allow_files = True,
        ),
        "link": attr.string(
            doc = "What TLC evaluates: `inline`, the definitions; `instance`, their Java overrides; `diff`, those of `tlc_module`.",
            default = "inline",
            values = ["inline", "instance", "diff"],
        ),
        "operators": attr.string_list(doc = "Each as `Module!Operator`. The definitions that they use are included.", mandatory = True),
        "tlc_module": attr.string(doc = "With `link = \"diff\"`, the module that implements the same operators another way. It may recurse."),
        "types": attr.string_dict(doc = "Types, by `Module!Operator`, in the place of the inferred or annotated ones."),
        "weights": attr.string_dict(doc = "How often to pick each `Module!Operator` or form, relative to the others. An operator's default is 1."),
    },
    provides = [TlaOperatorsInfo],
    toolchains = FUZZ_TOOLCHAINS,
)
