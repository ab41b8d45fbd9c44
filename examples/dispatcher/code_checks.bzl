"""The checks that tie one version of the dispatcher to its models, and a control for each defect."""

load(
    "//rules:defs.bzl",
    "dafny_oracle_check",
    "instrumented_sources",
    "mutated_sources",
    "source_premise_check",
    "tla_binding",
    "tla_replay_check",
    "tla_trace_check",
)
load(":defects.bzl", "DEFECTS")

_MODEL = "//examples/dispatcher/model:"

def _links(name, code, language, **kwargs):
    tla_binding(
        name = name,
        alias = language.alias,
        module = _MODEL + "Dispatcher.tla",
        required = [language.alias + "::" + step for step in ["submit", "start", "withdraw", "interrupt", "finish", "close"]],
        sources = [code],
        deps = [_MODEL + "model"],
        **kwargs
    )

def _binding_of(code, language):
    if not native.existing_rule(code + "_links"):
        _links(code + "_links", code, language, tags = ["manual"])
    return code + "_links"

def _premises(name, code, language, **kwargs):
    source_premise_check(name = name, size = "small", binding = _binding_of(code, language), premises = language.premises, **kwargs)

def _trace(name, code, language, **kwargs):
    binding = _binding_of(code, language)
    instrumented_sources(name = code + "_copies", binding = binding)
    language.stress(name = name + "_program", copies = code + "_copies")
    tla_trace_check(
        name = name,
        size = "small",
        binding = binding,
        config = _MODEL + "Dispatcher.cfg",
        constants = {"Sizes": "1..2048"},
        program = name + "_program",
        runs = 3,
        **kwargs
    )

def _replay(name, code, language, **kwargs):
    language.replay(name = name + "_driver", code = code)
    tla_replay_check(name = name, size = "small", driver = name + "_driver", ignore_vars = ["held"], traces = [_MODEL + "traces"], **kwargs)

def _oracle(name, code, language, **kwargs):
    program = language.price(name = name + "_driver", code = code)
    dafny_oracle_check(
        name = name,
        size = "small",
        oracle = "//examples/dispatcher/pricing:oracle",
        target_compatible_with = ["//toolchains:has_dafny"],
        **(program | kwargs)
    )

_CHECKS = {
    "links": (_links, "Is every change to the credits one of the model's steps?"),
    "oracle": (_oracle, "Is each price the proved one?"),
    "premises": (_premises, "Are the credits touched only under the lock, and is a close announced once?"),
    "replay": (_replay, "Does the code take every step that the model allows, to the same state?"),
    "trace": (_trace, "Does the model allow all that five real threads did?"),
}

def code_checks(name, sources, **language):
    """Declares `<name>_<check>` for each check, and `<defect>_<check>` for the one that is each defect's control.

    Args:
        name: The first part of the correct code's checks' names.
        sources: Its `source_set`.
        **language: Its `alias` in the links; its `premises`; and the macros `stress`, `replay` and `price`, which build its programs.
    """
    language = struct(**language)
    native.alias(name = name, actual = sources)
    for check, (declare, claim) in _CHECKS.items():
        declare(name + "_" + check, name, language, claim = claim)
    for defect_name, defect in DEFECTS.items():
        if language.alias not in defect.mutations:
            continue
        mutated_sources(name = defect_name, mutations = [defect.mutations[language.alias]], sources = name)
        for check, expect in defect.control.items():
            declare, _ = _CHECKS[check]
            declare(defect_name + "_" + check, defect_name, language, expect = expect.format(alias = language.alias))
