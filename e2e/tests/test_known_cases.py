"""The inputs in `../shared/cases/doubt`, each of which once got a wrong verdict. They are read in place."""

import pytest

from checkers import needs
from harness import REPO
from tla_cases import use_tlc_under_test

CASES = REPO.parent / "shared" / "cases" / "doubt"
VERDICTS = {
    "arguments_not_read": "incomplete",
    "control_met_by_one_trace": "rejected",
    "empty_function_sets": "rejected",
    "enabled_through_instance": "rejected",
    "except_is_dropped": "rejected",
    "false_leads_to": "passed",
    "idle_spec": "incomplete",
    "liveness_under_constraint": "incomplete",
    "liveness_under_view": "rejected",
    "mutating_method_test": "rejected",
    "named_cfg": "rejected",
    "one_reading_violates": "incomplete",
    "random_element": "incomplete",
    "sampled_liveness": "passed",
    "sibling_cfg": "rejected",
    "untranslated": "incomplete",
    "write_through_guard_test": "rejected",
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    if not CASES.is_dir():
        pytest.skip(f"the cases are not at {CASES}")
    use_tlc_under_test(module_workspace)
    module_workspace.copy(CASES, "doubt")
    return module_workspace.test("//doubt:all")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=needs("p")) if name == "idle_spec" else name for name in VERDICTS]
)
def test_verdict(tested, name):
    outcome = tested[f"//doubt:{name}"]
    assert outcome.result["verdict"] == VERDICTS[name], outcome.log
    assert outcome.status == ("PASSED" if VERDICTS[name] == "passed" else "FAILED")
