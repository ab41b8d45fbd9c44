"""Runs a trace check as its rule would, without Bazel, so that an edit to the search is checked in seconds."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest

from bridges import QUICK, SOURCES, find_tlc
from harness import REPO, Json

FOLLOWING: Json = {"hidden_actions": [], "mapping_action": None, "max_hidden_steps": 1000, "max_states": 2_000_000}
PLUSCAL = {"check_translation": True, "flags": [], "update_label": "//:t.update", "keeps_origins": False}


class TraceRunner:
    """Our tools and the bridge, which is built into `directory`. Skips the test if a part is missing."""

    def __init__(self, directory: Path):
        tlc, java, tools = find_tlc(), shutil.which("java"), Path(os.getenv("RULES_FORMAL_TOOLS_DIR", os.devnull))
        if not (tlc and java and shutil.which("javac") and (tools / "formal-trace").exists()):
            pytest.skip("it needs javac, TLC (RULES_FORMAL_TEST_TLC), and our tools in RULES_FORMAL_TOOLS_DIR")
        self.tools = tools
        self.offline = ["unshare", "--map-root-user", "--net"] if "RULES_FORMAL_TEST_TLC" in os.environ else []
        self.runtime = {"java": java, "jar": str(tlc)}
        self.runtime |= {name: str(directory / name) for name in ("bridge", "archive", "features")}
        builder, self.extension = SOURCES / "BuildBridge.java", str(directory / "trace.jar")
        request = {"runtime": self.runtime, "builder": str(builder), "class_list": str(SOURCES / "startup.classlist")}
        request["probes"] = [str(path) for path in sorted((SOURCES.parent / "probes").glob("*.tla"))]
        self._act(directory, {"runtime": request})
        sources = (REPO / "tools/tla/formal-trace/java").rglob("*.java")
        build = [java, *QUICK, builder, "--extension", tlc, self.runtime["bridge"], self.extension, *sources]
        subprocess.run(list(map(str, build)), check=True)

    def _act(self, directory: Path, request: Json, libraries: str = "") -> None:
        (directory / "action.json").write_text(json.dumps(request))
        (directory / "libraries").write_text(libraries)
        subprocess.run(
            [*self.offline, self.tools / "formal-tla", "action.json", "libraries"], cwd=directory, check=True
        )

    def _prepare(self, directory: Path, root: str, invariants: Sequence[str]) -> None:
        def file(name: str) -> Json:
            return {"path": name, "shown": name}

        others = [file(path.name) for path in directory.glob("*.tla") if path.stem != root]
        common = {"runtime": self.runtime, "pluscal": PLUSCAL}
        if others:
            self._act(directory, {"library": {**common, "jars": [], "srcs": others, "output": "./parsed.json"}})
        attributes: Json = {"constants": {}, "overrides": {}, "must_fire": [], "reachable": [], "only_listed": False}
        attributes["sections"] = {"invariants": invariants} if invariants else {}
        request = {"module": file(f"{root}.tla"), "config": file("M.cfg"), "ignore_layout": False}
        request |= {**common, "attributes": attributes, "output": "./model.json"}
        self._act(directory, {"prepare": request}, "parsed.json" if others else "")

    def check(self, directory: Path, files: Mapping[str, str | bytes], **attributes: Any) -> Json:
        """Checks all files but M.cfg, the modules and a `.table`, against M or Map. The result gains its `log`."""
        for name, content in files.items():
            (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
        is_mapped = "Map.tla" in files
        self._prepare(directory, "Map" if is_mapped else "M", attributes.pop("invariants", []))
        following = FOLLOWING | {"mapping_action": "TraceStep" if is_mapped else None}
        following = {name: attributes.pop(name, default) for name, default in following.items()}
        following |= {"trust_initial_state": False, "own_constraints": [False, False], "own_constants": []}
        request = {
            "label": "//:t",
            "rule": "tla_trace_check",
            "expect": attributes.pop("expect", "pass"),
            "runtime": self.runtime | {"extension": self.extension},
            "model": "model.json",
            "data": [],
            "search": {"heap_megabytes": 1024},
            "traces": [
                {"runfile": name, "shown": name} for name in files if not name.endswith((".tla", ".cfg", ".table"))
            ],
            "merge": attributes.pop("merge", False),
            "event_table": attributes.pop("event_table", None),
            "following": following,
            "reading": attributes | {"is_mapped": is_mapped},
        }
        (directory / "check.json").write_text(json.dumps({"check": request}))
        places = {"TEST_SRCDIR": directory, "TEST_TMPDIR": directory / "tmp", "TEST_UNDECLARED_OUTPUTS_DIR": directory}
        environment = {"FORMAL_REQUEST": "check.json", "PATH": os.environ["PATH"]}
        environment |= {name: str(place) for name, place in places.items()}
        command = [*self.offline, str(self.tools / "formal-trace")]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
        # pytest shows this when the test fails.
        print(done.stdout, done.stderr)
        return {**json.loads((directory / "result.json").read_text()), "log": done.stdout}


_built: list[TraceRunner] = []


@pytest.fixture
def check_trace(tmp_path_factory: pytest.TempPathFactory, tmp_path: Path) -> Callable[..., Json]:
    if not _built:
        _built.append(TraceRunner(tmp_path_factory.mktemp("trace_bridge")))
    return lambda files, **attributes: _built[0].check(tmp_path, files, **attributes)


def statuses(result: Json) -> dict[str, str]:
    """Of each trace: `holds`, `violated`, `unknown`, or the doubt about its other readings."""
    found = {each["name"]: each["status"] for each in result["properties"] if each["kind"] == "trace"}
    return found | {each["location"]["path"]: each["name"] for each in result["caveats"] if each["class"] == "doubt"}
