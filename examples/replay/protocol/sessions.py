#!/usr/bin/env python3
"""Holds random sessions with the real mirror, and logs each as a trace."""

import json
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from client import Client, Message

SESSIONS = 40


def moves(client: Client, chance: random.Random) -> Iterator[tuple[str, Message]]:
    lengths = [chance.randrange(12) for _ in range(chance.randrange(8))]
    yield "RegisterTraces", {"shape": chance.choice(["older", "newer"]), "lengths": lengths}
    mistakes = [("Misbehave", {"how": how}) for how in ("junk", "unknown message", "out of turn", "end of input")]
    choices: list[tuple[str, Message]] = [("ReportMatch", {}), ("ReportMismatch", {}), *mistakes]
    while client.state()["process"] == "replaying":
        yield chance.choices(choices, weights=[200, 12, 1, 1, 1, 1])[0]


def early_mismatch(_: Client, chance: random.Random) -> Iterator[tuple[str, Message]]:
    """For a control, each of whose traces must show the defect."""
    yield "RegisterTraces", {"shape": "newer", "lengths": [chance.randrange(1, 12) for _ in range(3)]}
    yield "ReportMismatch", {}


def main(scratch: Path) -> None:
    client, chance = Client(scratch), random.Random(os.environ["FORMAL_SEED"])
    for session in range(SESSIONS):
        client.reset({})
        with Path(os.environ["FORMAL_TRACE_DIR"], f"{session}.ndjson").open("w") as log:
            for action, arguments in (early_mismatch if "--early-mismatch" in sys.argv else moves)(client, chance):
                client.step(action, arguments)
                print(json.dumps({"action": action, "args": [*arguments.values()], "state": client.state()}), file=log)


with tempfile.TemporaryDirectory() as directory:
    main(Path(directory))
