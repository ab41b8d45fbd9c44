"""Macros that add conveniences, and a `.update` target, to the TLA+ rules."""

load("//rules/private/common:attributes.bzl", "BY_CHOICE", "has_booleans")
load("//rules/private/common:budgets.bzl", "timeout_for")
load("//rules/private/common:selects.bzl", "is_list")
load(":engine.bzl", "with_engine")
load(":pluscal_update.bzl", "pluscal_update")
load(":sibling_config.bzl", "configs_beside")
load(":tla_check.bzl", "tla_check_test", "tla_simulate_test")
load(":tla_check_attrs.bzl", "COUNTS", "UNSET")
load(":tla_explore.bzl", "tla_explore")
load(":tla_library.bzl", _pluscal_library = "pluscal_library", _tla_library = "tla_library")

def update_target(name, srcs, kwargs):
    """Declares `<name>.update`, unless `srcs` has no module that it could rewrite.

    Args:
        name: The name of the library or the check.
        srcs: Labels, or a select().
        kwargs: That target's other attributes.
    """
    if type(srcs) != "select" and not [src for src in srcs if not native.package_relative_label(src).repo_name]:
        return
    inherited = ["pluscal_flags", "target_compatible_with", "testonly", "tlc"]
    pluscal_update(
        name = name + ".update",
        srcs = srcs,
        tags = ["manual"],
        visibility = ["//visibility:private"],
        **{key: kwargs[key] for key in inherited if key in kwargs}
    )

def tla_library(name, srcs = [], **kwargs):
    """TLA+ modules, which SANY parses when the library is built.

    `bazel run <name>.update` rewrites the PlusCal translations in `srcs`.

    Args:
        name: The target's name.
        srcs: The modules, each in a file that bears its name.
        **kwargs: `deps`, `jars`, `tlc`, `pluscal_flags`, `check_translation`, and common attributes.
    """
    _tla_library(name = name, srcs = srcs, configs_nearby = configs_beside(srcs), **kwargs)
    update_target(name, srcs, kwargs)

def pluscal_library(name, srcs = [], **kwargs):
    """Like `tla_library`, but the build translates each PlusCal algorithm, so no translation need be committed.

    Args:
        name: The target's name.
        srcs: The modules, each in a file that bears its name.
        **kwargs: `deps`, `jars`, `tlc`, `pluscal_flags`, and common attributes.
    """
    _pluscal_library(name = name, srcs = srcs, configs_nearby = configs_beside(srcs), **kwargs)

def _expression(value):
    return str(value).upper() if type(value) == "bool" else str(value) if type(value) == "int" else value

def model_target(rule, name, module, kwargs):
    """Declares a target that has `MODEL_ATTRS`, with the conveniences of `tla_check`, and its `.update` target.

    Args:
        rule: The rule.
        name: The target's name.
        module: The root module, or None if it comes from elsewhere.
        kwargs: The other attributes.
    """
    if kwargs.get("config") == False:
        kwargs["config"] = None
    else:
        kwargs |= {"configs_nearby": configs_beside(module if type(module) == "select" else [module] if module else []), "finds_config": True}
    if has_booleans(kwargs.get("check_deadlock")):
        kwargs |= {"check_deadlock": BY_CHOICE, "deadlock_choice": kwargs["check_deadlock"]}
    if type(kwargs.get("constants")) == "dict":
        kwargs["constants"] = {key: _expression(value) for key, value in kwargs["constants"].items()}
    if type(kwargs.get("overrides")) == "list":
        pairs = [override.partition("<-") for override in kwargs["overrides"]]
        kwargs["overrides"] = {replaced.strip(): replacement.strip() for replaced, _, replacement in pairs}
    if type(kwargs.get("heap")) == "int":
        kwargs["heap"] = "{}m".format(kwargs["heap"])
    rule(name = name, module = module, **kwargs)
    if type(module) in ["string", "Label"] and native.package_relative_label(module).name.endswith(".tla"):
        update_target(name, [module], kwargs | {"testonly": True})

def unsharded_control(kwargs):
    """Each shard of a control would have to do all of the work, so one is enough.

    Args:
        kwargs: A check's attributes.

    Returns:
        The same, without `shard_count` if `expect` is a violation.
    """
    expect = kwargs.get("expect") or "pass"
    return kwargs | {"shard_count": None} if type(expect) == "string" and expect != "pass" else kwargs

def _with_budget(kwargs):
    workers, duration, size = kwargs.get("workers"), kwargs.get("duration"), kwargs.get("size") or "medium"
    if type(workers) == "string" or (type(workers) == "select" and '": "' in repr(workers)):
        kwargs = kwargs | {"workers": None, "workers_choice": workers}
    if duration and type(duration) == "string" and not kwargs.get("timeout"):
        kwargs = kwargs | {"timeout": timeout_for(duration, size)}
    return with_engine(unsharded_control(kwargs))

def _explore_target(name, kwargs):
    tla_explore(
        name = name + ".explore",
        check = name,
        tags = ["manual"],
        testonly = True,
        visibility = ["//visibility:private"],
        **{key: kwargs[key] for key in ["target_compatible_with", "tlc"] if key in kwargs}
    )

def tla_check(name, module, **kwargs):
    """A test that searches every reachable state of a model, with TLC or the compiled engine.

    A target with no `config` reads the cfg that bears the module's name, if there is one. `bazel run <name>.explore` opens
    the model at a prompt.

    Args:
        name: The target's name.
        module: The root module. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `tla_check_test`, and those common to all tests.
    """
    for count in [count for count in COUNTS if is_list(kwargs.get(count))]:
        band = kwargs.pop(count)
        kwargs[count + "_band"] = band if type(band) == "select" else [UNSET if end == None else end for end in band]
    model_target(tla_check_test, name, module, _with_budget(kwargs))
    _explore_target(name, kwargs)

def tla_simulate(name, module, **kwargs):
    """A test that checks seeded random behaviours of a model that is too large to search.

    Args:
        name: The target's name.
        module: The root module. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `tla_simulate_test`, and those common to all tests, such as `shard_count`.
    """
    model_target(tla_simulate_test, name, module, _with_budget(kwargs) | {"swarm_size": kwargs.get("shard_count")})
    _explore_target(name, kwargs)
