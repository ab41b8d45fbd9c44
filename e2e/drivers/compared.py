"""The oracle driver that test_drivers.py describes, in Python."""

import dataclasses
import sys
from typing import Any

import formal_oracle

MODE = sys.argv[1]


@dataclasses.dataclass
class Box:
    side: bool
    name: str


def mix(big: int, small: int, text: str, items: list[int], pair: tuple[bool, str], shape: Any) -> object:
    print("chatter é")
    if not -(2**31) <= small < 2**31:
        raise formal_oracle.Skip(f"{small} does not fit 32 bits")
    if MODE == "throws" and len(items) > 1:
        raise RuntimeError("out of luck é")
    fresh = Box(True, text) if pair[0] else "Dot"
    turned = fresh if shape == "Dot" else Box(not shape["Box"]["side"], shape["Box"]["name"])
    return big, small if small > 0 else None, text + ("e" if MODE == "wrong" else "é"), (items, pair[1]), turned


formal_oracle.run((lambda absent: absent) if MODE == "misreads" else mix)
