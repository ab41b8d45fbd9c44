"""Turns the model's actions into calls of the pool."""

from typing import Any

import formal_driver
from pool import Pool


class PoolDriver:
    def reset(self, initial: dict[str, Any]) -> None:
        self.pool = Pool(list(initial["phase"]), initial["free"])

    def step(self, action: str, arguments: dict[str, Any]) -> None:
        if action == "take":
            self.pool.take(arguments["worker"])
        else:
            self.pool.release(arguments["worker"], was_cancelled=action == "cancel")

    def state(self) -> dict[str, Any]:
        phase = {worker: {"tag": tag, "value": ()} for worker, tag in self.pool.phase.items()}
        return {"free": self.pool.free, "phase": phase}


formal_driver.run(PoolDriver())
