"""What every rule that runs TLC on a module and a cfg has in common."""

load("//rules/private/common:ahead.bzl", "shared_stem")
load("//rules/private/common:attributes.bzl", "BY_CHOICE")
load("//rules/private/common:paths.bzl", "input_file", "runfile_path")
load("//rules/private/common:providers.bzl", "TlaInfo")
load(":sibling_config.bzl", "config_of")
load(":tla_check_attrs.bzl", "FROM_CONFIG")
load(":tla_tool.bzl", "pluscal_options", "run_action")

_ONE_FORMULA = ["spec", "init", "next", "view", "symmetry"]
_SEVERAL_FORMULAS = ["invariants", "properties", "constraints", "action_constraints"]

def _check_conflicts(attr):
    if attr.spec != FROM_CONFIG and (attr.init != FROM_CONFIG or attr.next != FROM_CONFIG):
        fail("`spec` conflicts with `init` and `next`. Give one or the other.")
    for name in attr.constants:
        if name in attr.overrides:
            fail("{} is in both `constants` and `overrides`.".format(name))

def libraries_of(ctx):
    """Returns the `TlaInfo` of `deps`, and of `module` if a rule made it."""
    return [dep[TlaInfo] for dep in ctx.attr.deps + [ctx.attr.module] if dep and TlaInfo in dep]

def _request(ctx, module, config, symbolic, reachable):
    sections = {name: [getattr(ctx.attr, name)] for name in _ONE_FORMULA}
    sections |= {name: getattr(ctx.attr, name) for name in _SEVERAL_FORMULAS}
    return {
        "attributes": {
            "check_deadlock": {"false": False, "true": True, BY_CHOICE: ctx.attr.deadlock_choice}.get(ctx.attr.check_deadlock),
            "constants": ctx.attr.constants,
            "must_fire": getattr(ctx.attr, "must_fire", []),
            "only_listed": ctx.attr.only_listed,
            "overrides": ctx.attr.overrides,
            "reachable": reachable or getattr(ctx.attr, "reachable", []),
            "sections": {
                name: [formula for formula in formulas if formula]
                for name, formulas in sections.items()
                if formulas != [FROM_CONFIG]
            },
            "symbolic": symbolic,
        },
        "config": input_file(config) if config else None,
        "edits": ctx.attr.edits.items(),
        # Coverage is by lines.
        "ignore_layout": ctx.attr.ignore_layout and not ctx.configuration.coverage_enabled,
        "module": input_file(module),
        "pluscal": pluscal_options(ctx),
    }

def _prepare(ctx, stem, request, inputs, deps):
    model = ctx.actions.declare_file(stem + ".model.json")
    run_action(
        ctx,
        kind = "prepare",
        request = request | {"output": model.path},
        inputs = [file for file in inputs if file],
        libraries = depset(transitive = [dep.parsed for dep in deps]),
        outputs = [model],
        mnemonic = "TlaPrepare",
        progress_message = "Preparing the model of %{label}",
        stem = stem,
    )
    return model

def prepare_model(ctx, module, deps, symbolic = None, reachable = None):
    """Extracts what a search depends on, for a rule that has `MODEL_ATTRS`.

    Args:
        ctx: The rule's context.
        module: The root module's file.
        deps: The `TlaInfo` of each library.
        symbolic: For a model that Apalache is to read: its `purpose`, `cinit` and `inductive_invariant`.
        reachable: State predicates for the model to define, if the rule has no attribute of that name.

    Returns:
        The file of the prepared model.
    """
    _check_conflicts(ctx.attr)
    config = None if symbolic and symbolic["purpose"] == "typecheck" else config_of(ctx, module)
    return _prepare(ctx, ctx.label.name, _request(ctx, module, config, symbolic, reachable), [module, config], deps)

def prepare_shared_model(ctx, deps, search):
    """Like `prepare_model`, but no path has the target's name.

    Args:
        ctx: The rule's context.
        deps: The `TlaInfo` of each library.
        search: All else that the search depends on.

    Returns:
        The start of the names of the search's files, and the file of the prepared model.
    """
    _check_conflicts(ctx.attr)
    module, config = ctx.file.module, config_of(ctx, ctx.file.module)
    request = _request(ctx, module, config, None, None) | {"pluscal": pluscal_options(ctx, has_label = False)}
    targets = [str(each.label) for each in ctx.attr.deps + ctx.attr.data + [ctx.attr.tlc] if each]
    stem = shared_stem(ctx, module.basename.removesuffix(".tla"), request, targets, search)
    return stem, _prepare(ctx, stem, request, [module, config], deps)

def prepare_lemma(ctx, stem, deps, symbolic):
    """Prepares the step of one lemma.

    Args:
      ctx: the check's context.
      stem: starts the names of the outputs.
      deps: the libraries that the module imports.
      symbolic: what Apalache is to check.

    Returns:
      A model that has nothing of the lemmas that this one does not assume, nor their lines.
    """
    config = config_of(ctx, ctx.file.module)
    request = _request(ctx, ctx.file.module, config, symbolic, None) | {"ignore_layout": True}
    request["attributes"]["sections"] |= {"invariants": [], "properties": []}
    return _prepare(ctx, stem, request, [ctx.file.module, config], deps)

def data_file(ctx, module, file):
    """A file goes at its workspace path, and also where it lies from the module, since models name files that way.

    Args:
        ctx: The rule's context.
        module: The root module's file.
        file: A file of `data`.

    Returns:
        The part of a request that says where to put the file.
    """
    paths = [file.short_path]
    directory = module.short_path.rpartition("/")[0] if module.is_source else ctx.label.package
    if directory and file.short_path.startswith(directory + "/"):
        paths.append(file.short_path.removeprefix(directory + "/"))

    # A module beside the root would take the place of the one that was parsed.
    return {"paths": [path for path in paths if "/" in path or file.extension != "tla"], "runfile": runfile_path(ctx, file)}
