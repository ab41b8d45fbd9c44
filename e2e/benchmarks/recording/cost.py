"""Usage: THREADS STEPS [bare]. Each step changes a counter under a lock."""

import sys
import threading

import formal_recorder


class Counter:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        # state free: guard=self.lock
        self.free = 0

    def captured(self, worker: int) -> None:
        with self.lock:
            # step add: commit actor=worker operation=$call observe=free
            self.free += worker

    def bare(self, worker: int) -> None:
        with self.lock:
            # step bare:
            self.free += worker


def main(threads: int, steps: int, is_bare: bool) -> None:
    counter = Counter()
    step = counter.bare if is_bare else counter.captured
    counter.captured(0)

    def work(worker: int) -> None:
        for _ in range(steps // threads):
            step(worker)

    workers = [threading.Thread(target=work, args=[worker]) for worker in range(threads)]
    for each in workers:
        each.start()
    for each in workers:
        each.join()
    formal_recorder.complete()


main(int(sys.argv[1]), int(sys.argv[2]), len(sys.argv) > 3)
