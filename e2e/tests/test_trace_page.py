"""The pages that failing checks leave, opened in Chromium."""

import html
import json
import re
import shutil
import subprocess
from collections.abc import Callable
from typing import Any

import pytest

from harness import Tested, Workspace

MARKUP = "</script><img src=x><!--/*DATA*/"

FILES = {
    "Pool.tla": rf"""---- MODULE Pool ----
EXTENDS Naturals, Sequences
CONSTANT w1, w2
VARIABLES jobs, queue, done, note
vars == <<jobs, queue, done, note>>
Init == /\ jobs = [w \in {{w1, w2}} |-> [phase |-> "idle", tries |-> 0]]
        /\ queue = <<w1, w2>> /\ done = {{}} /\ note = "{MARKUP}"
Take == /\ queue # <<>> /\ queue' = Tail(queue)
        /\ jobs' = [jobs EXCEPT ![Head(queue)].phase = "busy"] /\ UNCHANGED <<done, note>>
Finish == /\ jobs[w1].phase = "busy" /\ done' = {{w1}} /\ UNCHANGED <<jobs, queue, note>>
Spec == Init /\ [][Take \/ Finish]_vars
OneBusy == jobs[w2].phase = "idle"
Typed == done \subseteq {{w1}}
====
""",
    "Ring.tla": r"""---- MODULE Ring ----
EXTENDS Naturals
CONSTANT Size
VARIABLE n
Forward == n < Size /\ n' = n + 1
Wrap == n = Size /\ n' = 1
Lazy == n = 0 /\ [][Forward \/ Wrap]_n
Fair == Lazy /\ WF_n(Forward \/ Wrap)
Escapes == <>(n > Size)
Moves == <>(n > 0)
Below == n < Size
====
""",
    "Wide.tla": r"""---- MODULE Wide ----
EXTENDS Naturals
VARIABLES n, cells
Init == n = 0 /\ cells = [i \in 1..100 |-> 0]
Next == n' = n + 1 /\ cells' = [cells EXCEPT ![(n % 100) + 1] = @ + 1]
====
""",
    "BUILD.bazel": """
load("@rules_formal//rules:defs.bzl", "tla_check", "tla_trace_check")

tla_check(name = "safety", module = "Pool.tla", config = "Pool.cfg", invariants = ["OneBusy"], state_graph = True)
tla_check(name = "graph_only", module = "Pool.tla", config = "Pool.cfg", invariants = ["Typed"], state_graph = True)
tla_check(name = "lasso", module = "Ring.tla", spec = "Fair", constants = {"Size": "3"}, properties = ["Escapes"])
tla_check(name = "stutter", module = "Ring.tla", spec = "Lazy", constants = {"Size": "3"}, properties = ["Moves"])
tla_check(name = "long", module = "Ring.tla", spec = "Lazy", constants = {"Size": "9999"}, invariants = ["Below"])
tla_check(name = "wide", module = "Wide.tla", invariants = ["n < 30000"])
tla_trace_check(name = "lanes", module = "Ring.tla", spec = "Lazy", constants = {"Size": "3"}, traces = ["run.ndjson"],
                hidden_actions = ["Wrap"])
""",
    "run.ndjson": "".join(json.dumps({"action": "Forward", "actor": actor}) + "\n" for actor in ["b", MARKUP, "b"])
    + '{"action": "Forward", "actor": "c", "state": {"n": 2}}\n'
    + '{"action": "Forward", "actor": "c", "state": {"n": 7}}\n',
    "Pool.cfg": "SPECIFICATION Spec CONSTANTS w1 = w1 w2 = w2\n",
}

# Runs after the page's own script, and leaves what an expression gives in the DOM.
PROBE = """<script type="module">
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const rows = (selector) => all(selector).map((row) => [...row.children].map((cell) => cell.textContent));
const heading = () => texts("#state > :is(p:first-child, h2)");
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const click = (selector) => document.querySelector(selector).click();
const answer = document.createElement("output");
try { answer.textContent = JSON.stringify((() => { BODY })()); }
catch (error) { answer.textContent = JSON.stringify(`${error}`); }
document.body.append(answer);
</script>"""

FLAGS = (
    "--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update --no-first-run"
)

# Opens a check's page at an address's fragment, and returns what a JavaScript function body returns there.
Ask = Callable[[str, str, str], Any]


@pytest.fixture(scope="module")
def chromium() -> str:
    for name in ["chromium", "chromium-browser", "google-chrome"]:
        if path := shutil.which(name):
            return path
    pytest.skip("Chromium is not on PATH")


@pytest.fixture(scope="module")
def tested(module_workspace: Workspace) -> Tested:
    module_workspace.write(FILES)
    return module_workspace.test("//:all")


@pytest.fixture(scope="module")
def ask(chromium: str, tested: Tested, tmp_path_factory: pytest.TempPathFactory) -> Ask:
    directory = tmp_path_factory.mktemp("pages")

    def open_page(check: str, fragment: str, body: str) -> Any:
        page = directory / f"{check}.html"
        page.write_bytes(tested[f"//:{check}"].outputs["trace.html"] + PROBE.replace("BODY", body).encode())
        command = [chromium, *FLAGS.split(), f"--user-data-dir={directory / 'profile'}", "--dump-dom"]
        done = subprocess.run([*command, page.as_uri() + fragment], capture_output=True, encoding="utf-8", timeout=120)
        answer = re.search(r"<output>(.*)</output>", done.stdout)
        assert answer, f"the page did not run:\n{done.stderr}"
        return json.loads(html.unescape(answer[1]))

    return open_page


def test_a_step_shows_its_action_and_the_paths_that_changed(ask: Ask) -> None:
    header, (place, action), changes, marked = ask(
        "safety", "#step=2", 'return [texts("#verdict, #title, h1"), heading(), rows(".change"), texts("mark")]'
    )
    assert header[:2] == ["rejected", "//:safety"]
    assert "OneBusy" in header[2]
    assert place.startswith("Step 2 of 3 · Pool.tla:8:")
    assert action == "Take"
    assert dict(changes) == {"jobs[w1].phase": '"idle" → "busy"', "queue[1]": "removed w1"}
    assert marked == ['"busy"']


def test_values_are_in_tla_notation_and_markup_stays_text(ask: Ask) -> None:
    variables, images = ask("safety", "#step=1", 'return [rows(".variable"), all("img").length]')
    values = dict(variables)
    assert (values["queue"], values["done"], values["note"]) == ("<<w1, w2>>", "{}", f'"{MARKUP}"')
    assert values["jobs"].startswith("(w1 :> [")
    assert 'phase |-> "idle"' in values["jobs"]
    assert images == 0


def test_keys_and_buttons_step_and_unchanged_variables_hide(ask: Ask) -> None:
    script = """
        const moves = [() => press("ArrowRight"), () => click("#next"), () => press("ArrowRight"),
                       () => click("#previous"), () => press("Home"), () => press("End")];
        const visited = moves.map((move) => (move(), texts('[aria-selected="true"] .step-index').join()));
        click("#hide-unchanged");
        return [visited, rows(".variable").map(([name]) => name).sort()];"""
    assert ask("safety", "#step=1", script) == [["2", "3", "3", "2", "1", "3"], ["jobs", "queue"]]


def test_the_page_opens_at_the_violation(ask: Ask) -> None:
    opened = [ask(check, "", "return heading()[0]").partition(" ·")[0] for check in ("safety", "lasso")]
    assert opened == ["Step 3 of 3", "Step 2 of 4"]


def test_the_table_has_every_step_with_its_changes_marked(ask: Ask) -> None:
    script = """
        click("#as-table");
        const table = [texts("thead th"), texts("tbody th"), texts("tbody mark"), texts("td.muted").length];
        click("tbody .link");
        return [...table, texts('tr[aria-current="true"] th'), document.getElementById("state").offsetWidth];"""
    heading, steps, marked, unchanged, selected, beside = ask("safety", "", script)
    assert (heading, steps) == (["Step", "done", "jobs", "note", "queue"], ["1. Initial state", "2. Take", "3. Take"])
    assert (marked, unchanged, selected, beside) == (['"busy"', '"busy"', "<<>>"], 4, ["1. Initial state"], 0)


def test_a_long_counterexample_is_whole_as_itf_and_small_otherwise(ask: Ask, tested: Tested) -> None:
    sizes = {name: len(data) for name, data in tested["//:wide"].outputs.items()}
    states = json.loads(tested["//:wide"].outputs["counterexample.itf.json"])["states"]
    assert (len(states), sum(sizes.values()) - sizes["counterexample.itf.json"] < 10_000_000) == (30001, True), sizes
    script = 'const last = rows(".change"); click("#as-table"); return [last, texts("tbody th").at(-1)]'
    assert ask("wide", "", script) == [[["cells[100]", "299 → 300"], ["n", "29999 → 30000"]], "30001. Next"]


def test_a_lasso_is_marked_and_stepping_goes_round_it(ask: Ask) -> None:
    script = """
        press("ArrowRight");
        const closing = [texts("#state .cycle-note"), rows(".change")];
        press("ArrowRight");
        return [...closing, heading()[0].slice(0, 11), texts(".in-cycle .step-index")];"""
    assert ask("lasso", "#step=4", script) == [
        ["Back to the state of step 2. Steps 2 to 4 repeat for ever."],
        [["n", "3 → 1"]],
        "Step 3 of 4",
        ["2", "3", "4", "↺"],
    ]


def test_stuttering_is_marked(ask: Ask) -> None:
    assert ask("stutter", "#step=2", 'return [heading()[1], texts("#state .cycle-note")]') == [
        "Stuttering",
        ["The behaviour stays in the state of step 1 for ever."],
    ]


def test_a_long_trace_draws_only_the_steps_in_sight(ask: Ask) -> None:
    changes, drawn = ask("long", "#step=10000", 'return [rows(".change"), texts(".step-index")]')
    assert changes == [["n", "9998 → 9999"]]
    assert drawn[-1] == "10000"
    assert len(drawn) < 100


def test_the_graph_highlights_the_trace(ask: Ask) -> None:
    script = """return [all(".on-trace.node").length, texts(".node-label").sort(),
                        document.querySelector(".edges.path").getAttribute("d").split("C").length - 1]"""
    assert ask("safety", "", script) == [3, ["1", "2", "3"], 2]


def test_a_graph_without_a_trace_can_be_explored(ask: Ask) -> None:
    script = """
        const start = [all(".node").length, document.getElementById("controls").hidden, heading()[1]];
        click(".successor .link");
        return [...start, heading()[1], rows(".change").length, texts(".successor .link").sort()];"""
    assert ask("graph_only", "", script) == [5, True, "Initial state", "Take", 2, ["Finish", "Take"]]


def test_a_rejected_trace_has_a_lane_for_each_actor_and_opens_at_the_misfit(ask: Ask) -> None:
    script = """
        const lanes = all(".step").map((step) => step.style.getPropertyValue("--lane"));
        return [texts(".lane-names > span"), lanes, texts(".misfit .step-index"), texts(".misfit-note")];"""
    names, lanes, marked, [note] = ask("lanes", "", script)
    assert names == [MARKUP, "b", "c"]
    assert (lanes, marked) == (["", "1", "0", "1", "", "2", "2"], ["✗"])
    assert "n: the model has 3, and the trace has 7" in note
