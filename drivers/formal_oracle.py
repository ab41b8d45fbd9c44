"""Makes a Python function the driver of a `dafny_oracle_check`.

    formal_oracle.run(lambda low, high: middle(low, high))

Inputs arrive by name, as `json` reads them. Several results form a tuple. An enum or a dataclass stands for the
constructor of its name, and `None` for an empty option.
"""

import dataclasses
import enum
import inspect
import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any


class Skip(Exception):
    """An input that the function cannot take. The check counts it, and tries another."""


def _encode(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, (int, str)):
        return value
    if isinstance(value, Mapping):
        return {name: _encode(field) for name, field in value.items()}
    if isinstance(value, Sequence):
        return [_encode(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {type(value).__name__: [_encode(getattr(value, field.name)) for field in dataclasses.fields(value)]}
    sys.exit(f"the result holds {value!r}, and the model has no value of type {type(value).__name__}")


def _answer(function: Callable[..., Any], inputs: dict[str, Any]) -> bytes:
    try:
        return json.dumps({"result": _encode(function(**inputs))}, ensure_ascii=False).encode()
    except Skip as skip:
        answer = {"skip": str(skip)}
    except Exception as error:
        answer = {"error": f"{type(error).__name__}: {error}"}
    return json.dumps(answer, ensure_ascii=False).encode(errors="replace")


def run(function: Callable[..., Any]) -> None:
    """Serves the check until it is done. An exception differs from Dafny's result, and printing goes to stderr."""
    signature = inspect.signature(function)
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        for request in map(json.loads, requests):
            try:
                signature.bind(**request["inputs"])
            except TypeError as error:
                # This must not pass for a defect of the function.
                sys.exit(f"the function cannot take the inputs {list(request['inputs'])}: {error}")
            replies.write(_answer(function, request["inputs"]) + b"\n")
            replies.flush()
