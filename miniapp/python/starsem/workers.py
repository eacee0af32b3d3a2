"""The workers of this process, which all its simulations share."""

import gc
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from . import _core

LOCK = threading.RLock()  # Only one thread may submit tasks.
_started: weakref.WeakKeyDictionary[_core.Workers, dict[str, Any]] = weakref.WeakKeyDictionary()
_is_computing = False


def workers_for(communicator: int | None, options: dict[str, Any]) -> _core.Workers:
    """Those that are running, unless the options ask for others."""
    given: dict[str, Any] = {
        key: value for key, value in options.items() if value or type(value) is int
    }
    given["communicator"] = communicator

    def conflicts() -> list[str]:
        return [key for own in _started.values() for key in given if own.get(key) != given[key]]

    if conflicts():
        gc.collect()
    if keys := conflicts():
        raise _core.InputError(
            f"another Simulation has started this process's workers, with another {keys[0]}; "
            "close() that one first"
        )
    workers = next(iter(_started), None) or _core.Workers(**given)
    _started.setdefault(workers, given)
    return workers


@contextmanager
def turn() -> Iterator[None]:
    """Waits for the calls of other threads."""
    global _is_computing
    with LOCK:
        if _is_computing:
            raise RuntimeError("a function that a simulation calls cannot use a simulation")
        _is_computing = True
        try:
            yield
        finally:
            _is_computing = False


@contextmanager
def progress_bar(name: str) -> Iterator[Callable[[float], None]]:
    """Only a long call shows it, and in a log file seldom."""
    layout = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    seconds = 1 if sys.stderr.isatty() or "ipykernel" in sys.modules else 60
    pace = {"delay": seconds, "mininterval": seconds, "miniters": 0}
    with tqdm(desc=name, total=1, leave=False, bar_format=layout, **pace) as bar:
        yield lambda share: bar.update(max(share - bar.n, 0))
