"""Macros that add conveniences, and a `.update` target, to the TLA+ rules."""

load(":pluscal_update.bzl", "pluscal_update")
load(":tla_check.bzl", "tla_check_test", "tla_simulate_test")
load(":tla_library.bzl", _tla_library = "tla_library")

def _update_target(name, srcs, kwargs):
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
    _tla_library(name = name, srcs = srcs, **kwargs)
    _update_target(name, srcs, kwargs)

def _expression(value):
    return str(value).upper() if type(value) == "bool" else str(value) if type(value) == "int" else value

def _config_beside(module):
    """The cfg that TLC itself would read, if this package has it."""
    path = module.removeprefix(":") if type(module) == "string" else ""
    if not path.endswith(".tla") or [mark for mark in [":", "//", "*", "@"] if mark in path]:
        return None
    found = native.glob([path.removesuffix(".tla") + ".cfg"], allow_empty = True)
    return found[0] if found else None

def model_target(rule, name, module, kwargs, finds_config = True):
    """Declares a target that has `MODEL_ATTRS`, with the conveniences of `tla_check`, and its `.update` target.

    Args:
        rule: The rule.
        name: The target's name.
        module: The root module, or None if it comes from elsewhere.
        kwargs: The other attributes.
        finds_config: Whether a target that names no formula gets the cfg beside its module.
    """
    if finds_config and not [key for key in ["config", "spec", "init", "next", "invariants", "properties"] if kwargs.get(key) != None]:
        kwargs["config"] = _config_beside(module)
    if type(kwargs.get("check_deadlock")) == "bool":
        kwargs["check_deadlock"] = str(kwargs["check_deadlock"]).lower()
    if type(kwargs.get("constants")) == "dict":
        kwargs["constants"] = {key: _expression(value) for key, value in kwargs["constants"].items()}
    if type(kwargs.get("overrides")) == "list":
        pairs = [override.partition("<-") for override in kwargs["overrides"]]
        kwargs["overrides"] = {replaced.strip(): replacement.strip() for replaced, _, replacement in pairs}
    if type(kwargs.get("heap")) == "int":
        kwargs["heap"] = "{}m".format(kwargs["heap"])
    rule(name = name, module = module, **kwargs)
    _update_target(name, [] if type(module) == "select" or not module else [module], kwargs | {"testonly": True})

def tla_check(name, module, **kwargs):
    """A test that searches every reachable state of a model with TLC.

    A target with no `config` that names no formula either reads the cfg that bears the module's name, if there is one.

    Args:
        name: The target's name.
        module: The root module. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `tla_check_test`, and those common to all tests.
    """
    model_target(tla_check_test, name, module, kwargs)

def tla_simulate(name, module, **kwargs):
    """A test that checks seeded random behaviours of a model that is too large to search.

    Args:
        name: The target's name.
        module: The root module. It may be in one of `deps`, or stand alone.
        **kwargs: The attributes of `tla_simulate_test`, and those common to all tests, such as `shard_count`.
    """
    model_target(tla_simulate_test, name, module, kwargs)
