"""Every kind of capture, for test_instrumentation.py. marked_sources.py says how to read the comments."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import dataclasses
import decimal
import enum
import os
import sys
import threading
import time
import traceback
from collections.abc import AsyncIterator, Callable, Generator
from typing import NamedTuple

import formal_recorder


class Kind(enum.Enum):
    BIG = 7


class Pair(NamedTuple):
    left: int
    right: str | None


@dataclasses.dataclass
class Row:
    kinds: frozenset[Kind]
    pair: Pair


class Job:
    def __init__(self, size: int) -> None:
        self.size, self.started = size, 0.5


# state total:
total = 0


class Pool:
    def __init__(self) -> None:
        self.mutex = threading.Lock()
        self.ready = threading.Condition(self.mutex)
        self.id = 5
        # state free: guard=self.mutex
        self.free = 3
        # state label: guard=self.mutex
        self.label = 'a"\\\né😀'
        # state rows:
        self.rows: dict[int, object] = {}
        # state jobs: fields=size
        self.jobs = collections.deque([Job(4)])

    def take(self, kind: Kind, count: int, is_urgent: bool) -> None:
        with self.ready:
            # step take: invoke observe=free arguments=count,is_urgent actor=self.id operation=$call
            # step take: commit observe=free,label arguments=count,is_urgent operation=$call entity=kind
            self.free -= count  # A comment stays one.

    def give_locked(self) -> None:
        # step helper: commit observe=free guard=self.ready
        self.free += 1

    def put(self, key: int, row: object) -> None:
        # step put: commit observe=rows,jobs parameters=b:key,a:true actor= operation=
        self.rows[key] = row


def count() -> None:
    global total
    # step count: commit observe=total
    total += 1


def fail(should: bool, what: str) -> None:
    if should:
        raise OSError(what)


def raised(work: Callable[[], object]) -> str:
    """What it raised, and the functions on the way there."""
    try:
        work()
    except OSError as error:
        return f"{error} in {' '.join(frame.name for frame in traceback.extract_tb(error.__traceback__)[2:])}"
    return ""


def call(fails: bool) -> None:
    # step call: fault; complete
    fail(
        fails,
        "call",
    )


def retry(attempts: int) -> int:
    while True:
        # step retry: commit operation=$call
        attempts -= 1
        if attempts == 0:
            # step leave: invoke operation=$call; fault
            return attempts


class Resource:
    def __init__(self, number: int, close_fails: bool) -> None:
        self.number, self.close_fails = number, close_fails

    def __enter__(self) -> int:
        fail(self.number == 0, "acquire")
        return self.number

    def __exit__(self, *_: object) -> None:
        # step closing: invoke actor=self.number
        fail(self.close_fails, "close")


def use(number: int, body_fails: bool, close_fails: bool) -> None:
    # step use: invoke operation=$call; cleanup operation=$call entity=outer; fault
    with Resource(9, False) as outer, Resource(number, close_fails):
        fail(body_fails and outer == 9, "body")


def produce() -> Generator[int, None, None]:
    for item in range(3):
        # step produce: commit operation=$call actor=item; fault operation=$call
        yield item + 1


@contextlib.asynccontextmanager
async def opened() -> AsyncIterator[None]:
    try:
        yield
    finally:
        await asyncio.sleep(0)
        mark("closed")


async def wait(name: str, gate: asyncio.Event) -> None:
    # step scope: cleanup actor=name
    async with opened():
        # step wait: invoke actor=name operation=$call; commit operation=$call; fault operation=$call
        await gate.wait()


async def tasks() -> None:
    gate = asyncio.Event()
    first, second = (asyncio.create_task(wait(name, gate)) for name in "ab")
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.wait([first])
    gate.set()
    await second
    assert first.cancelled()


def mark(who: object) -> None:
    # step mark: commit actor=who hook=before
    str(who)


def hooked(who: str) -> int:
    # step hooked: invoke actor=who hook=after
    return len(who)


def shared() -> None:
    # step shared: commit
    # also shared: commit
    str(1)


def misread(job: object) -> None:
    # step misread: commit actor=job.size
    repr(job)


def elsewhere(work: Callable[[], object]) -> None:
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def states() -> None:
    pool = Pool()
    # expect take.invoke actor=5 operation="call:1" arguments=[2,true] free=3 guard=1
    # expect take.commit operation="call:1" entity="BIG" arguments=[2,true] free=1 label="a\"\\\né😀" guard=1
    pool.take(Kind.BIG, 2, True)
    # expect helper.commit free=2 guard=1
    with pool.mutex:
        pool.give_locked()
    # expect put.commit actor=null operation=null arguments=[true,1] guard=2 jobs=[{"size":4}]
    # and rows={"#map":[[1,[{"kinds":{"#set":["BIG"]},"pair":{"left":2,"right":null}},"object:1"]]]}
    pool.put(1, [Row(frozenset([Kind.BIG]), Pair(2, None)), Job(1)])
    # expect count.commit total=1 guard=3
    count()


def exceptions() -> None:
    # expect call.complete; call.fault
    assert (raised(lambda: call(False)), raised(lambda: call(True))) == ("", "call in call fail")
    # expect retry.commit operation="call:2"; retry.commit operation="call:2"; leave.invoke operation="call:2"
    retry(2)

    # expect use.invoke operation="call:3"; closing.invoke actor=1; use.cleanup operation="call:3" entity=9
    # expect closing.invoke actor=9; use.cleanup operation="call:3" entity=9
    assert raised(lambda: use(1, True, False)) == "body in use fail"
    # expect use.invoke operation="call:4"; closing.invoke actor=2; use.fault
    # expect closing.invoke actor=9; use.cleanup operation="call:4" entity=9
    assert raised(lambda: use(2, True, True)) == "close in use __exit__ fail"
    # expect use.invoke operation="call:5"; closing.invoke actor=9; use.cleanup operation="call:5" entity=9
    assert raised(lambda: use(0, False, False)) == "acquire in use __enter__ fail"


def suspensions() -> None:
    # expect produce.commit operation="call:6"; produce.fault operation="call:6"
    items = produce()
    assert (next(items), next(items)) == (1, 2)
    items.close()
    # expect wait.invoke actor="a" operation="call:7"; wait.invoke actor="b" operation="call:8"
    # expect wait.fault operation="call:7"; mark.commit actor="closed"; scope.cleanup actor="a"
    # expect wait.commit operation="call:8"; mark.commit actor="closed"; scope.cleanup actor="b"
    asyncio.run(tasks())


def relay(work: Callable[[], object]) -> None:
    handoffs = [formal_recorder.capture_handoff()]

    def passing_on() -> None:
        formal_recorder.accept_handoff(handoffs[0])
        handoffs[0] = formal_recorder.capture_handoff()

    def receiving() -> None:
        formal_recorder.accept_handoff(handoffs[0])
        mark("relayed")
        work()

    elsewhere(passing_on)
    elsewhere(receiving)


def hook(step: str, point: str, actor: str) -> None:
    if step == "t::hooked":
        mark(f"{step}/{point}/{actor}")
    elif actor == "m":
        call(False)


def everything() -> None:
    states()
    exceptions()
    suspensions()
    # expect mark.commit actor="relayed" causes=["scope"] thread=2; mark.commit actor="again" thread=2
    relay(lambda: mark("again"))
    # expect hooked.invoke actor="w"; mark.commit actor="t::hooked/invoke/w"; call.complete; mark.commit actor="m"
    formal_recorder.set_hook(hook)
    hooked("w")
    mark("m")


def main(mode: str = "") -> None:
    if mode not in ("", "no_events"):
        mark(1.5 if mode == "bad_value" else "a")
    if mode == "":
        everything()
    elif mode == "unused_handoff":
        formal_recorder.accept_handoff(formal_recorder.capture_handoff())
    elif mode == "unheld_helper":
        Pool().give_locked()
    elif mode == "bad_state":
        Pool().put(1, [0.5])
    elif mode == "decimal":
        Pool().put(1, decimal.Decimal("0.5"))
    elif mode == "failed_hook":
        formal_recorder.set_hook(lambda *_: 1 // 0)
        with contextlib.suppress(ZeroDivisionError):
            mark("b")
    elif mode == "two_threads":
        count()
        elsewhere(count)
    elif mode == "misread":
        with contextlib.suppress(AttributeError):
            misread(None)
    elif mode == "several":
        shared()
        relay(shared)
    elif mode == "killed":
        print("ready", file=sys.stderr, flush=True)
        time.sleep(100)
    elif mode == "forked":
        mark("buffered")
        if os.fork():
            os.wait()
        mark("b")
    print("line", sys._getframe().f_lineno, file=sys.stderr)
    formal_recorder.complete()
    if mode == "late_event":
        mark("b")


main(*sys.argv[1:])
