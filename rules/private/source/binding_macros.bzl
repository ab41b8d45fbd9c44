"""Macros that give a source set what its files need, and give a binding its test."""

load("//rules/private/common:claims.bzl", "CLAIM_ATTRS")
load("//rules/private/common:selects.bzl", "is_list")
load("//rules/private/dafny:dafny_library.bzl", "dafny_library")
load("//rules/private/p:p_library.bzl", "p_library")
load("//rules/private/quint:quint_library.bzl", "quint_library")
load("//rules/private/tla:tla_macros.bzl", "update_target")
load(":library_binding.bzl", _dafny_binding = "dafny_binding", _p_binding = "p_binding", _quint_binding = "quint_binding")
load(":links.bzl", "dafny_binding_test", "p_binding_test", "quint_binding_test", "tla_binding_test")
load(":source_set.bzl", "CSHARP_TOOLS", "has_csharp", _source_set = "source_set")
load(":tla_binding.bzl", _tla_binding = "tla_binding")

_OF_TEST = CLAIM_ATTRS.keys() + ["args", "expect", "flaky", "local", "shard_count", "size", "timeout"]
_OF_BOTH = ["compatible_with", "deprecation", "exec_compatible_with", "tags", "target_compatible_with", "testonly", "visibility"]

def source_set(name, srcs, **kwargs):
    """Source files that models can be bound to. One action indexes them.

    Args:
        name: The target's name.
        srcs: Files in C#, Rust, Go, Java, Python, TypeScript or C++.
        **kwargs: `language`; `references` and `defines` for C#; `ignored_macros` for C++; and common attributes.
    """
    _source_set(name = name, srcs = srcs, csharp_tools = _csharp_tools(name, srcs, kwargs), **kwargs)

def _csharp_tools(name, srcs, kwargs):
    """A declared language needs no look at the files, which Bazel cannot give where they are incompatible."""
    language = kwargs.get("language")
    if language and type(language) != "select":
        return CSHARP_TOOLS if language == "csharp" else None
    helper = {key: kwargs[key] for key in ["compatible_with", "testonly"] if key in kwargs} | {"tags": ["manual"], "visibility": ["//visibility:private"]}
    has_csharp(name = name + ".csharp_flag", srcs = srcs, language = language, **helper)
    native.config_setting(name = name + ".has_csharp", flag_values = {name + ".csharp_flag": "True"}, **helper)
    return select({name + ".has_csharp": CSHARP_TOOLS, "//conditions:default": None})

def _names(value, with_reasons, without):
    return {without if is_list(value) else with_reasons: value}

def _declare(binding_rule, test_rule, name, kwargs, **attrs):
    binding_rule(name = name, **(attrs | {key: value for key, value in kwargs.items() if key not in _OF_TEST or key == "accept"}))
    test = {key: value for key, value in kwargs.items() if key in _OF_TEST + _OF_BOTH and key != "testonly"}
    test_rule(name = name + "_test", binding = name, **({"size": "small"} | test))

def tla_binding(name, module, sources, hidden_actions = {}, omissions = {}, **kwargs):
    """Resolves the `@link` comments of a model against source code, and declares the test `<name>_test`.

    Args:
        name: The target's name.
        module: The module that has the comments. It may be in one of `deps`, or stand alone.
        sources: The `source_set`s.
        hidden_actions: The actions that no code stands for: a list, or a dict that gives each one's reason.
        omissions: The functions whose calls the model leaves out: a list, or a dict that gives each one's reason.
        **kwargs: `deps`, `required`, `alias`, `next`, `tlc`, `pluscal_flags` and `check_translation`; `expect`, the
            claim's attributes and those common to all tests, for the test.
    """
    reasons = _names(hidden_actions, "hidden_actions", "hidden_names") | _names(omissions, "omissions", "omitted_names")
    _declare(_tla_binding, tla_binding_test, name, kwargs, module = module, sources = sources, **reasons)
    if type(module) != "select" and native.package_relative_label(module).name.endswith(".tla"):
        update_target(name, [module], kwargs | {"testonly": True})

def _with_library(library_rule, name, srcs, deps, kwargs, **attrs):
    """Returns `deps`, or else a library that has `srcs` too."""
    for key in ["hidden_actions", "module", "next"]:
        if key in kwargs:
            fail("`{}` is only for `tla_binding`.{}".format(key, " Name the model's files in `srcs`." if key == "module" else ""))
    if not srcs:
        return deps
    shared = {key: value for key, value in kwargs.items() if key in _OF_BOTH}
    library_rule(name = name + ".model", srcs = srcs, deps = deps, **(shared | attrs | {"tags": ["manual"], "visibility": ["//visibility:private"]}))
    return [name + ".model"]

def dafny_binding(name, sources, srcs = [], deps = [], omissions = {}, dafny_flags = [], **kwargs):
    """Resolves the `@link` comments of Dafny files against source code, and declares the test `<name>_test`.

    Args:
        name: The target's name.
        sources: The `source_set`s.
        srcs: The files that have the comments. By default, the `srcs` of `deps`.
        deps: The `dafny_library` targets that hold those files, or what they include.
        omissions: The functions whose calls the model leaves out: a list, or a dict that gives each one's reason.
        dafny_flags: How to read `srcs`, as in `dafny_library`.
        **kwargs: `required` and `alias`; `expect`, the claim's attributes and those common to all tests, for the test.
    """
    if dafny_flags and not srcs:
        fail("`dafny_flags` is only for `srcs`. The libraries in `deps` have their own.")
    deps = _with_library(dafny_library, name, srcs, deps, kwargs, dafny_flags = dafny_flags)
    _declare(_dafny_binding, dafny_binding_test, name, kwargs, srcs = srcs, deps = deps, sources = sources, **_names(omissions, "omissions", "omitted_names"))

def p_binding(name, sources, srcs = [], deps = [], omissions = {}, **kwargs):
    """Resolves the `@link` comments of P files against source code, and declares the test `<name>_test`.

    Args:
        name: The target's name.
        sources: The `source_set`s.
        srcs: The files that have the comments, and any foreign C#. By default, the `srcs` of `deps`.
        deps: The `p_library` targets that hold those files, or what they use.
        omissions: The functions whose calls the model leaves out: a list, or a dict that gives each one's reason.
        **kwargs: `required` and `alias`; `expect`, the claim's attributes and those common to all tests, for the test.
    """
    deps = _with_library(p_library, name, srcs, deps, kwargs)
    _declare(_p_binding, p_binding_test, name, kwargs, srcs = srcs, deps = deps, sources = sources, **_names(omissions, "omissions", "omitted_names"))

def quint_binding(name, sources, srcs = [], deps = [], omissions = {}, **kwargs):
    """Resolves the `@link` comments of Quint files against source code, and declares the test `<name>_test`.

    Args:
        name: The target's name.
        sources: The `source_set`s.
        srcs: The files that have the comments. By default, the `srcs` of `deps`.
        deps: The `quint_library` targets that hold those files, or what they import.
        omissions: The functions whose calls the model leaves out: a list, or a dict that gives each one's reason.
        **kwargs: `model`, `required` and `alias`; `expect`, the claim's attributes and those common to all tests, for the test.
    """
    deps = _with_library(quint_library, name, srcs, deps, kwargs)
    _declare(_quint_binding, quint_binding_test, name, kwargs, srcs = srcs, deps = deps, sources = sources, **_names(omissions, "omissions", "omitted_names"))
