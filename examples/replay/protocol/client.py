"""Lets Mirror.tla drive the real mirror. In every trace that the mirror is given, `x` counts the steps."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

Message = dict[str, Any]

# Short has two counterexamples, of two states each.
SPEC = r"""---- MODULE Count ----
EXTENDS Naturals
VARIABLES x, parameters
Init == x = 0 /\ parameters = 0
Next == x' = x + 1 /\ parameters' \in {1, 2}
Short == x < 1
Natural == x >= 0
===="""


def trace(states: int) -> Message:
    return {"vars": ["x"], "states": [{"x": x} for x in range(states)]}


class Client:
    def __init__(self, directory: Path):
        self.directory = directory
        self.spec = self.save("Count.tla", SPEC)
        self.mirror: subprocess.Popen[str] | None = None
        self.replies: list[str] = []
        self.x = 0

    def save(self, name: str, text: str) -> str:
        (self.directory / name).write_text(text)
        return str(self.directory / name)

    def reset(self, initial: Mapping[str, Any]) -> None:
        if self.mirror:
            self.mirror.kill()
            self.mirror.communicate()
        self.mirror = subprocess.Popen([os.environ["MIRROR"]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.replies = []

    def step(self, action: str, arguments: Mapping[str, Any]) -> None:
        assert self.mirror
        assert self.mirror.stdin
        if arguments.get("how") == "end of input":
            self.mirror.stdin.close()
            self.mirror.stdin = None
        else:
            message = self.message(action, arguments)
            print(message if isinstance(message, str) else json.dumps(message), file=self.mirror.stdin, flush=True)
        self.listen(self.mirror)

    def listen(self, mirror: "subprocess.Popen[str]") -> None:
        """Reads until the mirror asks for a state, or exits."""
        self.replies = []
        for reply in map(json.loads, mirror.stdout or ()):
            name = reply["proto_step"]
            self.replies.append(name if reply.get("result", "valid") == "valid" else f"{name}: invalid")
            if name in ("initial_state", "next_step"):
                self.x = 0 if name == "initial_state" else self.x + 1
                return
        mirror.wait()

    def state(self) -> Mapping[str, Any]:
        assert self.mirror
        code = self.mirror.poll()
        process = f"exit {code}" if code is not None else "replaying" if self.replies else "new"
        return {"process": process, "replies": self.replies}

    def message(self, action: str, arguments: Mapping[str, Any]) -> Message | str:
        options = {"invariant": "Short", "lengthBound": 3, "paramVars": "parameters"}
        newer = {"apalacheConfig": {"specPath": self.spec, **options}, "traceConfig": {"numTraces": 2}}
        older = {"specPath": self.spec, "traceConfig": {"numTraces": 2, **options}}
        if action in ("ReportMatch", "ReportMismatch"):
            return {"proto_step": "report_state", "state": {"x": self.x if action == "ReportMatch" else -1}}
        if action == "RegisterTraces" and arguments["shape"] == "older":
            return {"proto_step": "register_traces", "itfTraces": [trace(states) for states in arguments["lengths"]]}
        if action == "RegisterTraces":
            return self.files([self.save(f"{n}.itf.json", json.dumps(trace(n))) for n in arguments["lengths"]])
        if action == "Register":
            return {"proto_step": "register", **(older if arguments["shape"] == "older" else newer)}
        if action == "RegisterTraceGen":
            return {"proto_step": "register_trace_gen", "destPath": str(self.directory / "generated"), **newer}
        if action == "RegisterValidate":
            config = {"specPath": "", "invariant": "Natural" if arguments["holds"] else "Short"}
            return {
                "proto_step": "register_validate",
                "apalacheConfig": config,
                "bound": 3,
                "spec": {"sources": [SPEC]},
            }
        faulty: dict[str, Message | str] = {
            "missing file": self.files([str(self.directory / "missing.itf.json")]),
            "malformed trace": {"proto_step": "register_traces", "itfTraces": [trace(1), {"vars": ["x"]}]},
            "no sources": {"proto_step": "register", "spec": {"sources": []}, **newer},
            "bound": {"proto_step": "register_validate", "bound": 101, **newer},
            "junk": "hello",
            "unknown message": {"proto_step": "greet"},
            "out of turn": self.files([]) if self.replies else {"proto_step": "report_state", "state": {}},
        }
        return faulty[arguments.get("fault") or arguments["how"]]

    def files(self, paths: Sequence[str]) -> Message:
        return {"proto_step": "register_traces", "apalacheConfig": {"specPath": ""}, "itfTracePaths": paths}


if __name__ == "__main__":
    import formal_driver

    with tempfile.TemporaryDirectory() as scratch:
        formal_driver.run(Client(Path(scratch)))
