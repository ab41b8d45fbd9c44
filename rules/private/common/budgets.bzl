"""Cores, memory and time: what a search may use, and what Bazel's local scheduler is told of it."""

load(":attributes.bzl", "OVERHEAD_MEGABYTES")

# Our tools take 0 workers for every core, and 0 megabytes for most of the memory.
WHOLE_MACHINE = 0

# More than any machine has, so Bazel starts the search when nothing else runs, and nothing beside it.
_ALL_CORES = 4096

_SECONDS = {"h": 3600, "m": 60, "s": 1}
_TIMEOUTS = {"short": 60, "moderate": 300, "long": 900, "eternal": 3600}  # buildifier: disable=unsorted-dict-items
_TIMEOUT_OF_SIZE = {"enormous": "eternal", "large": "long", "medium": "moderate", "small": "short"}

def worker_count(workers):
    """Reads `workers`, which is text."""
    if workers != "auto" and not (workers.isdigit() and int(workers) > 0):
        fail("`workers` is {}, but must be at least 1, or \"auto\".".format(workers))
    return WHOLE_MACHINE if workers == "auto" else int(workers)

def duration_seconds(duration):
    """Reads `duration`.

    Args:
      duration: a whole number and a unit, or the empty string.

    Returns:
      Seconds, or None if it is empty.
    """
    number, unit = duration[:-1].strip(), _SECONDS.get(duration[-1:])
    if duration and not (unit and number.isdigit() and int(number) > 0):
        fail("`duration` is {}, but must be a whole number and a unit, such as \"90s\", \"10m\" or \"2h\".".format(repr(duration)))
    return int(number) * unit if duration else None

def timeout_for(duration, size):
    """Returns the least `timeout` that leaves room for `duration`, and is no less than that of `size`."""
    needed = max(duration_seconds(duration) * 10 // 9 + 10, _TIMEOUTS[_TIMEOUT_OF_SIZE[size]])
    return ([name for name, seconds in _TIMEOUTS.items() if seconds >= needed] + ["eternal"])[0]

def reservation(workers, heap_megabytes):
    """Returns execution requirements. They are no part of a remote cache's key."""
    return {
        "resources:cpu:{}".format(workers or _ALL_CORES): "",
        "resources:memory:{}".format(heap_megabytes + OVERHEAD_MEGABYTES): "",
    }
