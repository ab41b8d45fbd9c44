"""Records the events of instrumented copies, for `tla_trace_check`. The copies import it as `formal_recorder`.

A harness calls `complete` once its work is joined, and may use `set_hook` and hand-offs. The rest is for the copies.
Recording never raises: a failure is kept, and `complete` raises it and leaves the trace unfinished.
"""

from __future__ import annotations

import collections
import dataclasses
import enum
import itertools
import numbers
import os
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any, NewType

_BUFFER_LINES = 512
_MAX_DEPTH = 100
_STANDARD_OUTPUT = 1
_ABSENT = object()


class _Trace:
    """The events of one binding."""

    def __init__(self, binding: str) -> None:
        self.lines = [f'{{"header":{{"version":1,"binding_id":"{binding}"}}}}\n']
        self.events = 0
        self.output: int | None = None
        try:
            if directory := os.environ.get("FORMAL_TRACE_DIR"):
                self.output, _ = tempfile.mkstemp(".ndjson", "trace-", directory)
            elif not _recording.traces:
                self.output = _STANDARD_OUTPUT
            else:
                _fail("a program that records for several bindings needs $FORMAL_TRACE_DIR")
        except OSError as error:
            _fail(f"cannot create the trace: {error}")

    def flush(self) -> None:
        rest, self.lines = "".join(self.lines).encode(), []
        try:
            while rest and self.output is not None:
                rest = rest[os.write(self.output, rest) :]
        except OSError as error:
            _fail(f"cannot write the trace: {error}")


class _Lane:
    """A thread's part in the traces. All the tasks of an event loop share one."""

    def __init__(self) -> None:
        self.id = next(_threads)
        self.last: dict[_Trace, int] = {}
        self.accepted: dict[_Trace, set[int]] = {}


class _Local(threading.local):
    def __init__(self) -> None:
        self.lane = _Lane()


class _Numbering:
    """Numbers objects by identity. It keeps one alive only if that has no weak references."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[int, object]] = {}
        self._count = itertools.count(1)

    def of(self, target: object) -> int:
        key = id(target)
        entry = self._entries.get(key)
        if entry is None:
            try:
                reference: object = weakref.ref(target, lambda _: self._entries.pop(key, None))
            except TypeError:
                reference = target
            entry = self._entries.setdefault(key, (next(self._count), reference))
        return entry[0]


class _Recording:
    def __init__(self) -> None:
        # A finalizer or a signal handler may record while its thread already is. Its event then waits in `queued`.
        self.lock = threading.RLock()
        self.queued: collections.deque[Event] = collections.deque()
        self.is_writing = False
        self.local = _Local()
        self.traces: dict[str, _Trace] = {}
        self.guards = _Numbering()
        self.objects = _Numbering()
        # The thread of each object that is observed without a lock.
        self.owners: dict[int, int] = {}
        self.unused_handoffs: set[int] = set()
        # If reading a value raises, the program may catch that, and the event must not be lost unnoticed.
        self.begun: set[Event] = set()
        self.failure: str | None = None
        self.is_complete = False


_threads = itertools.count(1)
_calls = itertools.count(1)
_recording = _Recording()
_hook: Callable[[str, str, str], object] | None = None


def _start_afresh() -> None:
    global _recording
    _recording = _Recording()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def _fail(cause: str) -> None:
    if _recording.failure is None:
        _recording.failure = cause
        print(f"rules_formal recorder: {cause}", file=sys.stderr)


def complete() -> None:
    """Finishes each trace. It raises if there is no event, an accepted hand-off is unused, or recording failed."""
    with _recording.lock:
        for unfinished in list(_recording.begun):
            _fail(f"{unfinished.step}: reading a value or a hook raised, or its thread was not joined")
        if _recording.is_complete:
            _fail("the trace was completed twice")
        elif not _recording.traces:
            _fail("no event was recorded. Does the program import the instrumented copies?")
        elif _recording.unused_handoffs:
            _fail("a thread accepted a hand-off, and recorded no event after it")
        _recording.is_complete = True
        for trace in list(_recording.traces.values()):
            if _recording.failure is None:
                trace.lines.append(f'{{"end":{{"events":{trace.events}}}}}\n')
            trace.flush()
        if _recording.failure is not None:
            raise RuntimeError(_recording.failure)


def set_hook(hook: Callable[[str, str, str], object] | None) -> None:
    """Has `hook(step, point, actor)` called at each capture with a `hook`, on the thread that reached it."""
    global _hook
    _hook = hook


# Stands for all that one thread had recorded at some moment.
Handoff = NewType("Handoff", "list[tuple[_Trace, int]]")


def capture_handoff() -> Handoff:
    """Call it before passing work to another thread, and send the result along."""
    lane = _recording.local.lane
    _recording.unused_handoffs.discard(lane.id)
    accepted = [(trace, cause) for trace, causes in lane.accepted.items() for cause in causes]
    return Handoff([*accepted, *lane.last.items()])


def accept_handoff(handoff: Handoff) -> None:
    """Orders this thread's next event after all that `handoff` stands for."""
    lane = _recording.local.lane
    for trace, cause in handoff:
        lane.accepted.setdefault(trace, set()).add(cause)
        _recording.unused_handoffs.add(lane.id)


def call(earlier: Callable[[], str]) -> str:
    """Names one call of a function. `earlier` reads the variable that keeps the name, which is unbound at first."""
    try:
        return earlier()
    except NameError:
        return f"call:{next(_calls)}"


def _object(value: object) -> str:
    return f'"object:{_recording.objects.of(value)}"'


def _json(value: Any, kept: Sequence[str], depth: int) -> str:
    if value is None or isinstance(value, bool):
        return "null" if value is None else "true" if value else "false"
    if isinstance(value, enum.Enum) and value.name is not None:
        return _quoted(value.name)
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Number):
        raise ValueError(f"it has the {type(value).__name__} {value}")
    if depth > _MAX_DEPTH:
        raise ValueError("it is nested too deeply, or contains itself")

    def listed(items: Iterable[object]) -> str:
        return f"[{','.join([_json(item, kept, depth + 1) for item in items])}]"

    if isinstance(value, Mapping):
        return f'{{"#map":{listed(value.items())}}}'
    if isinstance(value, Set):
        return f'{{"#set":{listed(value)}}}'
    if isinstance(value, Sequence) and not hasattr(value, "_fields"):
        return listed(value)
    names = [name for name in kept if hasattr(value, name)]
    if not names and isinstance(value, tuple):
        names = list(type(value)._fields)  # type: ignore[attr-defined]
    elif not names and dataclasses.is_dataclass(type(value)):
        names = [field.name for field in dataclasses.fields(value)]
    elif not names:
        return _object(value)
    return f"{{{','.join([f'{_quoted(name)}:{_json(getattr(value, name), kept, depth + 1)}' for name in names])}}}"


class Event:
    """Takes identities, then arguments, then observations."""

    __slots__ = ("actor", "binding", "closer", "fields", "hook_time", "lock", "point", "step")

    def __init__(self, binding: str, step: str, point: str) -> None:
        self.binding, self.step, self.point = binding, step, point
        self.fields = f',"step":"{step}","point":"{point}"'
        # Ends the list or object that `fields` is in.
        self.closer = self.actor = self.hook_time = ""
        self.lock: object = None
        _recording.begun.add(self)

    def _refuse(self, cause: str) -> str:
        _fail(f"{self.step}: {cause}")
        return "null"

    def _value(self, role: str, value: object, kept: Sequence[str]) -> str:
        try:
            return str(value) if type(value) is int else _json(value, kept, 0)
        except Exception as error:
            return self._refuse(f"{role} cannot be recorded: {error}")

    def held(self, lock: Any) -> Event:
        """Tests the guard. A condition stands for its lock."""
        if hasattr(lock, "notify_all"):
            lock = getattr(lock, "_lock", lock)
        self.lock = lock
        test = getattr(lock, "_is_owned", None) or getattr(lock, "locked", None)
        if test is None:
            self._refuse(f"the guard is a {type(lock).__name__}, which has no `locked` to show that it is held")
        elif not test():
            self._refuse("the guard is not held")
        return self

    def identity(self, key: str, value: object) -> Event:
        if value is None or isinstance(value, (bool, float, complex)):
            text = self._refuse(f"{key} is {value}, which cannot be recorded")
        elif isinstance(value, (int, str, enum.Enum, tuple, frozenset, bytes, numbers.Number)):
            # Equal values of these types need not be one object.
            text = self._value(key, value, ())
        else:
            text = _object(value)
        self.fields += f',"{key}":{text}'
        if key == "actor":
            self.actor = text
        return self

    def argument(self, value: object) -> Event:
        self.fields += ("," if self.closer else ',"arguments":[') + self._value("an argument", value, ())
        self.closer = "]"
        return self

    def observe(self, state: str, value: object, *kept: str) -> Event:
        """Each object that has any of `kept` is recorded as just those attributes."""
        opener = "," if self.closer == "}" else self.closer + ',"observations":{'
        self.fields += f'{opener}"{state}":{self._value(state, value, kept)}'
        self.closer = "}"
        return self

    def guard(self, owner: object) -> Event:
        """Takes the lock that was `held`, or else the fields' owner, which one thread must keep to itself."""
        number = _recording.guards.of(owner if self.lock is None else self.lock)
        thread = _recording.local.lane.id
        if self.lock is None and _recording.owners.setdefault(number, thread) != thread:
            self._refuse("two threads observe its fields, so their capture needs a `guard`")
        self.closer += f',"guard":{number}'
        return self

    def hook(self, when: str) -> Event:
        self.hook_time = when
        return self

    def emit(self) -> None:
        if self.hook_time == "before" and _hook:
            _hook(self.step, self.point, self.actor.strip('"'))
        recording = _recording
        with recording.lock:
            recording.queued.append(self)
            while recording.queued and not recording.is_writing:
                recording.is_writing = True
                try:
                    recording.queued.popleft()._write(recording)
                finally:
                    recording.is_writing = False
        if self.hook_time == "after" and _hook:
            _hook(self.step, self.point, self.actor.strip('"'))

    def _write(self, recording: _Recording) -> None:
        trace, lane = recording.traces.get(self.binding), recording.local.lane
        if trace is None:
            trace = recording.traces[self.binding] = _Trace(self.binding)
        lane.last[trace] = trace.events = trace.events + 1
        causes = ""
        if lane.accepted:
            recording.unused_handoffs.discard(lane.id)
            if trace in lane.accepted:
                causes = f',"causes":{sorted(lane.accepted.pop(trace))}'
        trace.lines.append(f'{{"sequence":{trace.events}{self.fields}{self.closer}{causes},"thread":{lane.id}}}\n')
        recording.begun.discard(self)
        # The check must see that a killed program began a trace, and that an event came after the end.
        if trace.events == 1 or recording.is_complete or len(trace.lines) >= _BUFFER_LINES:
            trace.flush()


event = Event
_Events = Callable[[], Iterable[Event]]


def _emit_all(events: _Events) -> None:
    """It runs while the program's own exception is under way, and must not replace that."""
    try:
        built = events()
    except Exception as error:
        _fail(f"a value of a fault or a release cannot be read: {error!r}")
        return
    for each in built:
        each.emit()


class Before:
    """An item of a `with` or an `async with` that does nothing. Evaluating its arguments records the events."""

    def __init__(self, *_: object) -> None:
        pass

    def __enter__(self) -> Any:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        pass

    async def __aenter__(self) -> Any:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.__exit__(kind, error, traceback)


class Fault(Before):
    """Surrounds a statement, and records its events if that raises."""

    def __init__(self, events: _Events) -> None:
        self._events: _Events | None = events

    def ended(self) -> None:
        self._events = None

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is not None and self._events:
            _emit_all(self._events)


class Release(Before):
    """Is entered both before and after a resource, and so sees what is raised before and after its release."""

    def __init__(self, returned: _Events, raised: _Events) -> None:
        self._returned, self._raised = returned, raised
        self._depth = 0
        self._error_of_body: object = _ABSENT

    def __enter__(self) -> Release:
        self._depth += 1
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._depth -= 1
        earlier, self._error_of_body = self._error_of_body, error if self._depth else _ABSENT
        if earlier is not _ABSENT:
            _emit_all(self._returned if error is None or error is earlier else self._raised)
