"""The replay driver that test_drivers.py describes, in Python."""

import asyncio
import dataclasses
import enum
from collections.abc import Mapping
from typing import Any

import formal_driver


class Colour(enum.Enum):
    Red = 1
    Green = 2


@dataclasses.dataclass
class Row:
    name: str
    count: int


class Twin(tuple[int]):
    """Equal only to itself."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def changed(given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "big": given["big"] + 1,
        "text": given["text"] + "é",
        "flag": not given["flag"],
        "ids": given["ids"] | {0},
        "owners": {**dict(given["owners"]), (0, "z"): set()},
        "row": Row(given["row"]["name"], given["row"]["count"] + 1),
        "squares": {0: 0, **dict(enumerate(given["squares"], start=1))},
        "ages": {**dict(given["ages"]), "#b": 2},
        "colour": Colour(Colour[given["colour"]].value + 1),
    }


class Driver:
    def reset(self, initial: Mapping[str, Any]) -> None:
        self.total, self.x = initial["total"], initial["x"]

    async def step(self, action: str, arguments: Mapping[str, Any]) -> None:
        if action == "Add":
            await asyncio.sleep(0)
            print("chatter é")
            self.total += arguments["by"]
        elif action == "Echo":
            self.x = arguments["to"]
        elif action == "Change":
            self.x = changed(arguments)
        elif action == "Halve":
            self.x = 0.5
        elif action in ("Twins", "TwinKeys"):
            twins = {Twin([2]), Twin([2])}
            self.x = twins if action == "Twins" else dict.fromkeys(twins, 0)
        else:
            raise RuntimeError("out of luck é")

    def state(self) -> Mapping[str, Any]:
        return {"total": self.total, "x": self.x}


formal_driver.run(Driver())
