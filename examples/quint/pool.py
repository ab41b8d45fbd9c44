"""The code that the model describes."""


class Pool:
    def __init__(self, workers: list[str], permits: int) -> None:
        self.free = permits
        self.phase = dict.fromkeys(workers, "Idle")

    def take(self, worker: str) -> None:
        self.free -= 1
        self.phase[worker] = "Holding"

    def release(self, worker: str, *, was_cancelled: bool) -> None:
        self.free += 1
        self.phase[worker] = "Cancelled" if was_cancelled else "Idle"
