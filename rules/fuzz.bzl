"""Asks whether the checkers agree on the operators that your specs use.

```starlark
load("@rules_formal//rules:fuzz.bzl", "tla_fuzz", "tla_operator_library")

tla_operator_library(name = "operators", deps = ["Ranges.tla"], operators = ["Ranges!Clamp"])

tla_fuzz(name = "checkers_agree", library = ":operators")
```
"""

load("//rules/private/tla:engine.bzl", "with_engine")
load("//rules/private/tla:tla_fuzz.bzl", _tla_fuzz_test = "tla_fuzz_test")
load("//rules/private/tla:tla_operator_library.bzl", _tla_operator_library = "tla_operator_library")

tla_fuzz_test = _tla_fuzz_test

def _as_text(weights):
    return {name: str(weight) for name, weight in weights.items()} if type(weights) == "dict" else weights

def tla_operator_library(name, deps, operators, weights = {}, **kwargs):
    """Operators for `tla_fuzz` to call. The build types them, and refuses those that cannot be fuzzed.

    Args:
        name: The target's name.
        deps: Where modules and Java overrides come from, in search order: libraries, `.tla` files, directories and jars.
        operators: Each as `Module!Operator`.
        weights: How often to pick each operator or form, as whole numbers.
        **kwargs: `link`, `tlc_module`, `types`, `tlc`, and common attributes.
    """
    _tla_operator_library(name = name, deps = deps, operators = operators, weights = _as_text(weights), **kwargs)

def tla_fuzz(name, library = None, weights = {}, **kwargs):
    """A test that compares the values that TLC, Apalache and a reference evaluator give to generated cases.

    Args:
        name: The target's name.
        library: A `tla_operator_library`. Without one, the cases use only standard operators.
        weights: How often to pick each form or operator, as whole numbers.
        **kwargs: The attributes of `tla_fuzz_test`, such as `seed` and `cases`, and those common to all tests.
    """
    _tla_fuzz_test(name = name, library = library, weights = _as_text(weights), **with_engine(kwargs))
