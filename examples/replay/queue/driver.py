"""Lets Queue.tla drive Python's own bounded queue."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import formal_driver

CAPACITY = 3


class QueueDriver:
    def reset(self, initial: Mapping[str, Any]) -> None:
        self.queue: deque[int] = deque(initial["queue"], maxlen=CAPACITY)

    def step(self, action: str, arguments: Mapping[str, Any]) -> None:
        if action == "Push":
            self.queue.append(arguments["item"])
        else:
            self.queue.popleft()

    def state(self) -> Mapping[str, Any]:
        return {"queue": self.queue}


formal_driver.run(QueueDriver())
