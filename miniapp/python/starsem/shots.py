"""Shots, as plain data that can be changed. All is in the mesh's coordinates and in SI units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._core import InputError
from .arrays import shaped

COMPONENTS = "XYZPRT"


@dataclass(slots=True)
class Source:
    position: ArrayLike
    amplitudes: ArrayLike
    """One for each of the simulation's times. They multiply the force and the moment."""
    force: ArrayLike = (0, 0, 0)
    moment: ArrayLike = (0, 0, 0, 0, 0, 0)
    """xx, yy, zz, yz, xz and xy."""


@dataclass(slots=True)
class Receiver:
    name: str
    """NET.STA"""
    position: ArrayLike
    axes: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    """The unit vectors of east, north and up."""


@dataclass(slots=True)
class Window:
    """Limits a misfit to a range of times, as a case's `[[window]]` does."""

    first: float
    last: float
    taper: float = 0.1
    receiver: str | None = None
    components: str = "XYZP"


@dataclass(slots=True)
class Shot:
    sources: list[Source]
    receivers: list[Receiver]
    name: str = "shot"
    date: float = 0
    """Of the origin time, in seconds since 1970."""
    windows: list[Window] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    """The keys of the case's `[data]`."""


def shot_from(fields: dict[str, Any]) -> Shot:
    """From the module's lists."""
    names = [name for name, *_ in fields["receivers"]]
    windows = [
        Window(
            first, last, taper, None if r is None else names[r], "".join(COMPONENTS[c] for c in own)
        )
        for first, last, taper, r, own in fields["windows"]
    ]
    sources = [Source(*map(np.array, source)) for source in fields["sources"]]
    receivers = [Receiver(name, *map(np.array, rest)) for name, *rest in fields["receivers"]]
    return Shot(sources, receivers, fields["name"], fields["date"], windows, fields["data"])


def _rule_of(window: Window, names: Sequence[str]) -> tuple[Any, ...]:
    letters = window.components.translate(str.maketrans("EN", "XY"))
    if not (window.first < window.last and 0 <= window.taper <= 0.5):
        raise InputError(f"{window}: put the earlier time first, and give a taper from 0 to 0.5")
    if window.receiver not in (None, *names):
        raise InputError(f"{window}: the shot has no such receiver")
    if not set(letters) <= set(COMPONENTS):
        raise InputError(f"{window}: choose the components from X or E, Y or N, Z, P, R and T")
    receiver = None if window.receiver is None else names.index(window.receiver)
    return window.first, window.last, window.taper, receiver, list(map(COMPONENTS.index, letters))


def fields_of(shot: Shot, steps: int) -> dict[str, Any]:
    """The reverse, but for its data."""
    if not isinstance(shot, Shot):
        raise InputError(f"needs a Shot, such as one of the simulation's shots, but has {shot!r}")
    shapes = {"position": (3,), "amplitudes": (steps,), "force": (3,), "moment": (6,)}
    sources = [
        [shaped(getattr(own, key), shapes[key], f"source {s + 1}: {key}") for key in shapes]
        for s, own in enumerate(shot.sources)
    ]
    receivers = [
        (
            own.name,
            shaped(own.position, (3,), f"receiver {own.name}: position"),
            shaped(own.axes, (3, 3), f"receiver {own.name}: axes"),
        )
        for own in shot.receivers
    ]
    names = [own.name for own in shot.receivers]
    for name in names:
        if not re.fullmatch(r"[\w-]+\.[\w.-]+", name):
            raise InputError(f"{shot.name}: the receiver {name!r} needs a name such as NET.STA")
    if len(set(names)) < len(names):
        raise InputError(f"{shot.name}: has two receivers {max(names, key=names.count)}")
    return {
        "name": shot.name,
        "date": float(shot.date),
        "sources": sources,
        "receivers": receivers,
        "windows": [_rule_of(window, names) for window in shot.windows],
    }
