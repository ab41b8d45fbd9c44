"""Makes a Python program the driver of a `tla_replay_check`.

    class CounterDriver:
        def reset(self, initial):
            self.counter = Counter()

        def step(self, action, arguments):
            self.counter.add(arguments["amount"])

        def state(self):
            return {"total": self.counter.total}

    formal_driver.run(CounterDriver())

The model's values arrive as `bool`, `int`, `str`, `tuple`, `frozenset` and `Function`. A state may also hold lists,
sets, any mapping, dataclasses, and enums, which stand for their names. Each method may be `async`.
"""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
import json
import os
import sys
from collections.abc import Awaitable, Iterable, Mapping, Sequence, Set
from typing import Any, Protocol


class Driver(Protocol):
    def reset(self, initial: Mapping[str, Any]) -> Awaitable[None] | None:
        """Starts afresh, in the model's initial state `initial`."""

    def step(self, action: str, arguments: Mapping[str, Any]) -> Awaitable[None] | None:
        """Does to the program what the action does to the model."""

    def state(self) -> Awaitable[Mapping[str, Any]] | Mapping[str, Any]:
        """The program's state, by the model's variables."""


class Function(dict[Any, Any]):
    """A record or a function. It can be in a set, so do not change it."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decode, value))
    if not isinstance(value, dict):
        return value
    if "#bigint" in value:
        return int(value["#bigint"])
    if "#tup" in value:
        return _decode(value["#tup"])
    if "#set" in value:
        return frozenset(_decode(value["#set"]))
    if "#map" in value:
        return Function(_decode(value["#map"]))
    return Function({name: _decode(field) for name, field in value.items()})


def _encode_distinct(members: Iterable[Any]) -> list[Any]:
    encoded, seen = [_encode(member) for member in members], set()
    for text in (json.dumps(each) for each in encoded if isinstance(each, (list, dict))):
        if text in seen:
            raise ValueError(f"a set or a map has {text} twice, and the model would see it once")
        seen.add(text)
    return encoded


def _encode(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, (int, str)):
        return value
    if isinstance(value, Mapping):
        if all(type(key) is str and (key == "#unserializable" or not key.startswith("#")) for key in value):
            return {name: _encode(field) for name, field in value.items()}
        keys = _encode_distinct(value)
        return {"#map": [[keys[index], _encode(item)] for index, item in enumerate(value.values())]}
    if isinstance(value, Set):
        return {"#set": _encode_distinct(value)}
    if isinstance(value, Sequence):
        return [_encode(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {field.name: _encode(getattr(value, field.name)) for field in dataclasses.fields(value)}
    raise TypeError(f"the state holds {value!r}, and TLA+ has no value of type {type(value).__name__}")


@functools.cache
def _event_loop() -> Any:
    # Most drivers need none, and it is slow to import.
    import asyncio

    return asyncio.new_event_loop()


def _awaited(result: Any) -> Any:
    return _event_loop().run_until_complete(result) if inspect.iscoroutine(result) else result


def run(driver: Driver) -> None:
    """Serves the check until it is done. From here on, what the program prints goes to stderr."""
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        for message in map(json.loads, requests):
            if message["proto_step"] == "initial_state":
                message["state"].pop("action_taken", None)
                _awaited(driver.reset(_decode(message["state"])))
            elif message["proto_step"] == "next_step":
                _awaited(driver.step(message["action"], _decode(message["parameters"])))
            else:
                continue
            report = {"proto_step": "report_state", "state": _encode(_awaited(driver.state()))}
            replies.write(json.dumps(report).encode() + b"\n")
            replies.flush()
