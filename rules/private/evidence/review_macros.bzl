"""Macros that declare a review or a method summary, with its test."""

load("//rules/private/source:binding_macros.bzl", "tla_binding")
load("//rules/private/tla:tla_library.bzl", "tla_library")
load(":review.bzl", "decision_file", "formal_review_test", "review", "summary")

_OF_THE_TEST = ["args", "flaky", "local", "size", "timeout"]
_OF_ALL = ["exec_compatible_with", "exec_properties", "tags", "target_compatible_with", "testonly", "visibility"]

def _some(kwargs, names):
    return {name: kwargs[name] for name in names if name in kwargs}

def _declare(rule, name, inputs, kwargs):
    labels, symbols = inputs, {}
    if type(inputs) == "list":
        labels = [each for each in inputs if type(each) != "string" or "#" not in each]
        for each in [each for each in inputs if each not in labels]:
            binding, _, link = each.partition("#")
            if not binding or not link:
                fail("{} in `inputs` must be a binding and one of its links, such as \":links#pool::take\".".format(repr(each)))
            symbols.setdefault(native.package_relative_label(binding), []).append(link)
    rule(
        name = name,
        decisions = native.glob([decision_file(name)], allow_empty = True),
        inputs = labels,
        symbols = {binding: "\n".join(links) for binding, links in symbols.items()},
        **{key: value for key, value in kwargs.items() if key not in _OF_THE_TEST}
    )
    formal_review_test(name = name + "_test", review = name, **({"size": "small"} | _some(kwargs, _OF_THE_TEST + _OF_ALL)))

def formal_review(name, claim, assumptions = [], inputs = [], origin = "human", **kwargs):
    """Something that a reviewer must judge, which checks cite in `reviews`.

    `<name>_test` passes only while the latest decision in `<name>.decisions.jsonl` accepts today's inputs.
    `formal review accept` and `formal review reject` write that file.

    Args:
        name: The target's name.
        claim: What the reviewer is asked to judge.
        assumptions: What the reviewer may take for granted.
        inputs: Files, `source_set`s, bindings, or single links of a binding, written as `":links#pool::take"`.
        origin: Who must accept it. A decision of an `agent` never meets `human`.
        **kwargs: `limits`, and common attributes.
    """
    _declare(review, name, inputs, kwargs | {"assumptions": assumptions, "claim": claim, "origin": origin})

def tla_summary(name, module, sources, method, limits, deps = [], inputs = [], **kwargs):
    """A TLA+ relation that models use in place of a method. Put it in their `deps`, as you would a library.

    It is also a review, with the test `<name>_test`, of whether the relation is true of the method.

    Args:
        name: The target's name.
        module: The relation's module, which has no variables. An `@link` comment binds the relation to the method.
        sources: The `source_set`s that hold the method.
        method: The ID of that link.
        limits: What the relation leaves out.
        deps: The libraries that `module` imports, and the summaries of what the method calls.
        inputs: More for the review to cover, as in `formal_review`.
        **kwargs: `abstraction` (`atomic` or `pure`), `precondition`, `claim`, `assumptions`, `origin`, `tlc`, and common
            attributes.
    """
    hidden = _some(kwargs, ["target_compatible_with", "testonly", "tlc"]) | {"tags": ["manual"], "visibility": ["//visibility:private"]}
    if type(module) == "select":
        native.alias(name = name + ".module", actual = module, **_some(hidden, _OF_ALL))
        module = name + ".module"
    tla_library(name = name + ".library", srcs = [module], deps = deps, **hidden)
    link = {} if type(method) == "select" else {"alias": method.partition("::")[0], "required": [method]}
    tla_binding(name = name + ".links", module = module, deps = [name + ".library"], sources = sources, **(link | hidden))
    kwargs.pop("tlc", None)
    _declare(summary, name, inputs, kwargs | {"binding": name + ".links", "library": name + ".library", "limits": limits, "method": method})
