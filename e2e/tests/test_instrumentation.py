"""What instrumented copies record when they run, in each language. The cases are comments in e2e/instrumentation."""

import functools
import json
import os
import re
import subprocess

import pytest

import instrumented_programs
import marked_sources
from harness import REPO
from tla_cases import target

MARKED = REPO / "e2e/instrumentation"
SOURCES = {
    "csharp": MARKED / "Points.cs",
    "go": MARKED / "points.go",
    "java": MARKED / "Points.java",
    "python": MARKED / "points.py",
    "rust": MARKED / "points.rs",
    "typescript": MARKED / "points.ts",
}
WITH_THREADS = [language for language in SOURCES if language != "typescript"]
each_language = pytest.mark.parametrize("language", SOURCES)

BROKEN = """
load("@rules_formal//rules:instrumentation.bzl", "instrumented_sources", "mutated_sources")
load("@rules_formal//rules:binding.bzl", "source_set", "tla_binding")

source_set(name = "code", srcs = ["points.go"])
mutated_sources(name = "stale", sources = ":code", mutations = [
    {"source": {"symbol": "take", "tokens": "p.free -= n"}, "replacement": "", "reason": "It was renamed."},
])
mutated_sources(name = "unbound", sources = [":code"], mutations = [
    {"source": {"symbol": "read", "tokens": "other.mu.RLock()"}, "replacement": "other.free = 0", "reason": "A write."},
])
tla_binding(name = "links", module = "Links.tla", sources = [":unbound"], alias = "t")
tla_binding(name = "sound", module = "Links.tla", sources = [":code"], alias = "t")
tla_binding(name = "twin", module = "Links.tla", sources = [":code"], alias = "t")
instrumented_sources(name = "twins", bindings = [":sound", ":twin"])
instrumented_sources(name = "copies", binding = ":links")
"""


def as_on_windows(language):
    mark = b"" if language == "java" else b"\xef\xbb\xbf"
    return mark + SOURCES[language].read_bytes().replace(b"\n", b"\r\n")


@pytest.fixture(scope="module")
def built(module_workspace):
    """What Bazel printed. The programs' sources have CRLF and a byte-order mark, which must change nothing."""
    for language, source in SOURCES.items():
        instrumented_programs.declare(module_workspace, language, source, as_on_windows(language))
    instrumented_programs.declare(module_workspace, "refused", MARKED / "Refused.cs")
    instrumented_programs.declare(module_workspace, "serial", MARKED / "serial.go")
    instrumented_programs.declare(module_workspace, "broken", SOURCES["go"])
    module_workspace.write({"broken/BUILD.bazel": BROKEN})
    targets = [f"//{language}:program" for language in SOURCES] + [
        "//refused:copies",
        "//serial:program",
        "//broken:stale",
        "//broken:copies",
        "//broken:twins",
    ]
    # The tests read outputs that a disk cache would otherwise keep to itself.
    flags = ["--keep_going", "--noshow_progress", "--remote_download_outputs=all"]
    return module_workspace.bazel("build", *flags, *targets, check=False).stderr


@pytest.fixture(scope="module")
def executable(module_workspace, built):
    @functools.cache
    def executable(language):
        assert f"//{language}:" not in built, built
        return instrumented_programs.executable(module_workspace, language, SOURCES[language])

    return executable


@pytest.fixture(scope="module")
def run(executable):
    def run(language, *arguments, directory=""):
        env = os.environ | {"FORMAL_TRACE_DIR": str(directory)}
        return subprocess.run([executable(language), *arguments], env=env, capture_output=True, text=True, timeout=120)

    return run


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@each_language
def test_each_point_is_recorded_when_it_happens(language, run, module_workspace, tmp_path):
    done = run(language, directory=tmp_path)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    [trace] = tmp_path.glob("*.ndjson")
    header, *events, end = lines(trace.read_text())
    binding = json.loads(module_workspace.read(f"bazel-bin/{language}/links.links.json"))
    assert header == {"header": {"version": 1, "binding_id": binding["binding_id"]}}
    assert [event["sequence"] for event in events] == list(range(1, end["end"]["events"] + 1))
    assert marked_sources.recorded_events(events) == marked_sources.expected_events(SOURCES[language])


@each_language
def test_lines_keep_their_numbers_and_originals_their_bytes(language, run, module_workspace):
    [number] = re.findall(r"^line (\d+)", run(language).stderr)
    original = SOURCES[language].read_text().splitlines()
    assert re.search(r"line!\(\)|Caller\(0\)|getLineNumber|\{Line\(\)\}|f_lineno|\.stack", original[int(number) - 1])
    name = SOURCES[language].name
    assert (module_workspace.root / language / name).read_bytes() == as_on_windows(language)
    copy = instrumented_programs.copy_of(module_workspace, language, SOURCES[language]).read_bytes()
    assert copy.count(b"\r\n") == copy.count(b"\n") == len(original)


@pytest.mark.parametrize(
    ("language", "mode", "cause"),
    [(language, "no_events", "no event was recorded") for language in SOURCES]
    + [(language, "unused_handoff", "accepted a hand-off") for language in WITH_THREADS]
    + [(language, "bad_value", "t::mark: actor is") for language in SOURCES if language != "rust"]
    + [(language, "bad_state", "t::put: t::rows ") for language in SOURCES if language != "rust"]
    + [
        (language, "unheld_helper", "t::helper: the guard is not held")
        for language in WITH_THREADS
        if language != "rust"
    ]
    + [(language, "several", "several bindings needs $FORMAL_TRACE_DIR") for language in SOURCES]
    + [(language, "misread", "t::misread: reading a value") for language in ("python", "typescript")]
    + [(language, "failed_hook", "reading a value or a hook") for language in SOURCES]
    + [("go", "misread", "an event is lost"), ("python", "decimal", "it has the Decimal 0.5")]
    + [("csharp", "half", "it has a Half"), ("csharp", "inline_array", "it has an inline array")]
    + [("python", "two_threads", "t::count: two threads observe")]
    + [(language, "released_guard", "the guard is not held") for language in ("go", "java")],
)
def test_a_faulty_recording_is_never_finished(language, mode, cause, run):
    done = run(language, mode)
    assert done.returncode != 0
    assert cause in done.stderr
    assert not any("end" in line for line in lines(done.stdout))


@each_language
def test_a_directory_that_cannot_be_written_fails_the_run(language, run, tmp_path):
    done = run(language, directory=tmp_path / "absent")
    assert done.returncode != 0
    assert "cannot create the trace" in done.stderr


@each_language
def test_an_event_after_the_end_is_not_lost(language, run):
    *_, end, late = lines(run(language, "late_event").stdout)
    assert (end, late["actor"]) == ({"end": {"events": 1}}, "b")


@each_language
def test_each_binding_gets_a_trace_with_its_own_order(language, run, module_workspace, tmp_path):
    done = run(language, "several", directory=tmp_path)
    assert done.returncode == 0, done.stderr
    traces = {
        trace[0]["header"]["binding_id"]: trace[1:] for trace in (lines(it.read_text()) for it in tmp_path.iterdir())
    }
    expected = {
        "links": [("t::mark", []), ("t::shared", []), ("t::mark", [2]), ("t::shared", [])],
        "other_links": [("u::shared", []), ("u::shared", [1])],
    }
    for name, steps in expected.items():
        *events, end = traces.pop(
            json.loads(module_workspace.read(f"bazel-bin/{language}/{name}.links.json"))["binding_id"]
        )
        ordered = [(step, causes if language in WITH_THREADS else []) for step, causes in steps]
        assert [(event["step"], event.get("causes", [])) for event in events] == ordered
        assert ([event["sequence"] for event in events], end) == (
            [*range(1, len(steps) + 1)],
            {"end": {"events": len(steps)}},
        )
    assert not traces


def test_go_names_no_goroutine_where_one_lock_orders_all_events(built, module_workspace, tmp_path):
    program = instrumented_programs.executable(module_workspace, "serial", MARKED / "serial.go")
    subprocess.run([program], env=os.environ | {"FORMAL_TRACE_DIR": str(tmp_path)}, check=True, timeout=120)
    events = [event for trace in tmp_path.iterdir() for event in lines(trace.read_text())[1:-1]]
    assert sorted((event["step"], event.get("guard"), event["thread"]) for event in events) == [
        *[("t::add", 1, 0)] * 3,
        ("u::announce", None, 1),
    ]


def test_a_forked_python_process_has_its_own_trace(run, tmp_path):
    assert run("python", "forked", directory=tmp_path).returncode == 0
    traces = [lines(trace.read_text()) for trace in tmp_path.iterdir()]
    assert sorted([event["actor"] for event in trace[1:-1]] for trace in traces) == [["a", "buffered", "b"], ["b"]]


def test_the_trace_of_a_killed_program_is_reported_as_unfinished(executable, module_workspace, tmp_path):
    build = 'load("@rules_formal//rules:defs.bzl", "tla_trace_check")\n'
    for language in SOURCES:
        trace = instrumented_programs.killed(executable(language), tmp_path / language)
        module_workspace.write({f"killed/{language}.ndjson": trace})
        attributes = {
            "binding": f"//{language}:links",
            "traces": [f"{language}.ndjson"],
            "init": "Init",
            "next": "Next",
        }
        build += target("tla_trace_check", language, **attributes)
    module_workspace.write({"killed/BUILD.bazel": build})
    tested = module_workspace.test("//killed:all")
    for language in SOURCES:
        check = tested[f"//killed:{language}"]
        assert (check.result["verdict"], "the trace is unfinished" in check.log) == ("incomplete", True), check.log


def test_two_bindings_with_one_alias_are_refused(built):
    assert "//broken:sound and //broken:twin both have the alias `t`" in built


def test_a_rust_method_that_takes_the_resource_does_not_compile(built, module_workspace):
    with pytest.raises(ValueError, match=r"(?s)E0507.*\.forget\(\)"):
        instrumented_programs.executable(
            module_workspace, "rust", SOURCES["rust"], "--cfg=moves", "-Adead_code", "--emit=metadata,link"
        )


@pytest.mark.parametrize(
    "link", [link for link in marked_sources.links(MARKED / "Refused.cs") if link.refused], ids=lambda link: link.name
)
def test_an_unsound_shape_in_csharp_is_refused_with_its_position(link, built):
    assert re.search(
        rf"refused/Refused.cs:{link.line}:\d+: cannot capture `\w+` of t::{link.name}: .*{re.escape(link.refused)}",
        built,
    )


def test_a_rejected_binding_is_refused(built):
    assert re.search(
        r"//broken:links does not pass, so nothing can be instrumented\n.*unbound/points.go:\d+:\d+: ", built
    )


def test_a_mutation_that_no_longer_matches_is_an_error(built):
    assert "mutation 1 of //broken:stale: its selector has 0 matches" in built
    assert "The nearest is `p.free -= count`." in built
