"""Turns the comments in e2e/instrumentation into a model with links, and into the events that a run must record.

    // state NAME: key=value ...                   captures the next field
    // step NAME: POINT key=value ...; POINT ...   captures the next statement; actor and operation default to 0
    // expect NAME.POINT key=JSON ...; ...         the next events, without the keys that have their defaults
    // and key=JSON ...                            continues that line
    // also NAME: POINT key=value ...              a step of a second binding, whose alias is `u`

Python writes `#` for `//`. An empty value leaves its key out, and is `null` in an event. `parameters` are `NAME:VALUE`.
`~` stands for a space. `refused=CAUSE` is no part of a capture: it says why that must be refused.
"""

import itertools
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from harness import Json

_MARK = re.compile(r"\s*(?://|#) (state|step|also) (\w+):(.*)")
_FUNCTION = {".go": r"^func (?:\(.*?\) )?(\w+)", ".rs": r"fn (\w+)", ".py": r"def (\w+)"}
_TYPESCRIPT_FUNCTION = r"function\*? (\w+)|^  (\w+)(?: = )?\(.*\{$"
_CSHARP_KINDS = {
    r"(await )?using \(": "UsingStatement",
    r"(await )?using |var ": "LocalDeclarationStatement",
    r"return\b": "ReturnStatement",
    "": "ExpressionStatement",
}


@dataclass
class Link:
    alias: str
    name: str
    is_state: bool
    line: int
    selector: Json
    captures: list[Json] = field(default_factory=list)
    refused: str | None = None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _statement(lines: list[str]) -> str:
    """The first line, and those that continue it."""
    rest = itertools.takewhile(
        lambda line: _indent(line) + line.lstrip().startswith(("}", ")")) > _indent(lines[0]), lines[1:]
    )
    return "\n".join([lines[0], *rest]).strip()


def _selector(path: Path, lines: list[str], number: int, name: str, is_state: bool) -> Json:
    if is_state and lines[number].lstrip().startswith(f"#{name}"):
        return {"symbol": f"#{name}"}
    if is_state:
        return {"symbol": f"F:{path.stem}.{name}" if path.suffix == ".cs" else name}
    tokens = _statement(lines[number:])
    if path.suffix in _FUNCTION:
        functions = re.findall(_FUNCTION[path.suffix], "\n".join(lines[:number]), re.MULTILINE)
        return {"symbol": functions[-1], "tokens": tokens}
    if path.suffix == ".ts":
        functions = re.findall(_TYPESCRIPT_FUNCTION, "\n".join(lines[:number]), re.MULTILINE)
        return {"symbol": "".join(functions[-1]), "tokens": tokens}
    if path.suffix == ".java":
        return {"symbol": f".{path.stem}", "tokens": tokens}
    kind = next(kind for pattern, kind in _CSHARP_KINDS.items() if re.match(pattern, tokens))
    return {"symbol": f"T:{path.stem}", "syntax": kind, "tokens": tokens}


def _capture(link: Link, text: str) -> Json:
    capture: Json = {"binding": f"{link.alias}::{link.name}"}
    words = text.split()
    if not link.is_state:
        capture |= {"point": words.pop(0), "classification": "transition", "actor": "0", "operation": "0"}
    for key, _, value in (word.replace("~", " ").partition("=") for word in words):
        if key == "refused":
            link.refused = value
        elif key == "observe":
            capture[key] = [f"t::{name}" for name in value.split(",")]
        elif key == "parameters":
            capture[key] = dict(pair.split(":") for pair in value.split(","))
        elif value:
            capture[key] = value.split(",") if key in ("arguments", "fields") else value
        else:
            del capture[key]
    return capture


def links(path: Path) -> list[Link]:
    lines = path.read_text().splitlines()
    found: dict[str, Link] = {}
    for index, line in enumerate(lines):
        if mark := _MARK.match(line):
            kind, name, captures = mark.groups()
            code = next(number for number in range(index, len(lines)) if not _MARK.match(lines[number]))
            selector = _selector(path, lines, code, name, kind == "state")
            alias = "u" if kind == "also" else "t"
            link = found.setdefault(f"{alias}::{name}", Link(alias, name, kind == "state", code + 1, selector))
            link.captures += [_capture(link, text) for text in captures.split(";") if text or link.is_state]
    return list(found.values())


def model(path: Path) -> str:
    """The module `Links`. Its operators mean nothing: they only carry the links."""
    text = "---- MODULE Links ----\nVARIABLE x\nInit == x = 0\nNext == x' = x\n"
    for link in links(path):
        annotation = {"bind": [{"id": f"{link.alias}::{link.name}", "source": link.selector}], "capture": link.captures}
        first = link.captures[0] if link.captures else {}
        parameters = first.get("parameters") or [f"p{number}" for number, _ in enumerate(first.get("arguments", []))]
        head = f"Of_{link.alias}_{link.name}({', '.join(parameters)})".removesuffix("()")
        text += f"(* @link {json.dumps(annotation)} *)\n{head} == " + ("x\n" if link.is_state else "x' = x\n")
    return text + "====\n"


def expected_events(path: Path) -> list[Json]:
    events = []
    for line in re.findall(r"(?://|#) expect (.*)", re.sub(r"\n\s*(?://|#) and(?= \w+=)", "", path.read_text())):
        for name, *pairs in (text.split() for text in line.split(";")):
            events.append({"event": name} | {key: json.loads(value) for key, value in (p.split("=") for p in pairs)})
    return events


def recorded_events(events: list[Json]) -> list[Json]:
    """In the form of `expected_events`. Threads are numbered as they appear, and a cause goes by its step."""
    threads = list(dict.fromkeys(event["thread"] for event in events))
    defaults = {"actor": 0, "operation": 0, "thread": 1, "causes": []}
    short = []
    for event in events:
        brief = {"actor": None, "operation": None} | {
            key: value for key, value in event.items() if key not in ("sequence", "step", "point", "observations")
        }
        brief |= {state.removeprefix("t::"): value for state, value in event.get("observations", {}).items()}
        brief["event"] = f"{event['step'].removeprefix('t::')}.{event['point']}"
        brief["thread"] = threads.index(event["thread"]) + 1
        brief["causes"] = [events[cause - 1]["step"].removeprefix("t::") for cause in event.get("causes", [])]
        short.append({key: value for key, value in brief.items() if key not in defaults or defaults[key] != value})
    return short
