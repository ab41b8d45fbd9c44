"""A small model and helpers for the tables of trace checks."""

import json
from collections.abc import Mapping, Sequence

from tla_cases import Case

# Its own definitions end on line 15.
POOL = r"""EXTENDS Integers, FiniteSets, Sequences, TLC
CONSTANTS Workers, Size
VARIABLES free, held
vars == <<free, held>>
Init == free = Size /\ held = [w \in Workers |-> 0]
Take(w, n) == /\ held[w] = 0
              /\ free >= n
              /\ free' = free - n
              /\ held' = [held EXCEPT ![w] = n]
Give(w) == held[w] > 0 /\ free' = free + held[w] /\ held' = [held EXCEPT ![w] = 0]
Drop(w) == held[w] > 0 /\ free' = free /\ held' = [held EXCEPT ![w] = 0]
Next == \E w \in Workers : (\E n \in 1..Size : Take(w, n)) \/ Give(w) \/ Drop(w)
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)
Busy == {w \in Workers : held[w] > 0}
"""
CFG = "SPECIFICATION Spec\nCONSTANTS Workers = {w1, w2} Size = 3\n"

Line = Mapping[str, object] | str


def event(action: str, *args: object, **fields: object) -> dict[str, object]:
    return {"action": action, **({"args": args} if args else {}), **fields}


def log(*lines: Line) -> str:
    return "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)


def trace_case(
    verdict: str,
    lines: Sequence[Line] | None,
    *says: str,
    body: str = POOL,
    more: str = "",
    cfg: str | None = CFG,
    files: Mapping[str, str | bytes] | None = None,
    succeeds: bool | None = None,
    build: str = "",
    raises: tuple[str, ...] = (),
    **attributes: object,
) -> Case:
    """A check of `lines`, which are in t.ndjson, against `body` and then `more`."""
    if lines is not None:
        files, attributes = {"t.ndjson": log(*lines), **(files or {})}, {"traces": ["t.ndjson"], **attributes}
    return Case(body + more, verdict, attributes, says, cfg, raises, "tla_trace_check", succeeds, files or {}, build)
