"""What shots are compared with, and how."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import ArrayLike

from ._core import InputError
from .arrays import Array, shaped
from .metadata import read_inventory
from .shots import Shot, fields_of
from .traces import Comparison, Seismograms, recordings_of

if TYPE_CHECKING:
    from obspy import Stream

Observed: TypeAlias = Union[str, os.PathLike[str], Seismograms, "Stream", None]
"""A file or a folder, computed traces, ObsPy's, or else the data that the case names."""

Misfit: TypeAlias = str | Callable[[Comparison], tuple[float, ArrayLike]]
"""A name, or a function that gives a shot's misfit and the f with δmisfit = dt Σ f δsynthetic."""

DATA_KEYS = ("quantity", "band", "select", "scale")


def _part_of(folder: Path, shot: Shot) -> Path | None:
    parts = (folder / (shot.name + ending) for ending in ("", ".h5", ".asdf", ".mseed"))
    return next(filter(Path.exists, parts), None)


def _parts_of(folder: Path, shots: Sequence[Shot], known: Sequence[Shot]) -> list[Observed]:
    """A single shot may have the whole folder, unless that holds the data of the case's others."""
    if len(shots) == 1 and not any(_part_of(folder, shot) for shot in (*shots, *known)):
        return [folder]
    return [_part_of(folder, shot) or folder / shot.name for shot in shots]


def _for_each_shot(
    observed: Observed | Sequence[Observed], shots: Sequence[Shot], known: Sequence[Shot]
) -> list[Observed]:
    if isinstance(observed, list | tuple):
        entries = list(observed)
    elif observed is None:
        entries = [None] * len(shots)
    elif isinstance(observed, str | os.PathLike):
        entries = _parts_of(Path(observed), shots, known)
    else:
        entries = [observed]
    if len(entries) != len(shots) or not shots:
        raise InputError(f"observed: has {len(entries)} entries, for {len(shots)} shots")
    return entries


def shots_with_data(
    shots: Sequence[Shot],
    observed: Observed | Sequence[Observed],
    options: Mapping[str, Any],
    steps: int,
    known: Sequence[Shot],
) -> list[dict[str, Any]]:
    """As the module takes them. The options replace the shots' own. `known` are the case's."""
    for key in options.keys() - {"inventory", *DATA_KEYS}:
        raise TypeError(
            f"{key!r} is not an option; those of the data are inventory, {', '.join(DATA_KEYS)}"
        )
    inventory = read_inventory(options.get("inventory"))
    given = {key: options[key] for key in DATA_KEYS if options.get(key) is not None}
    listed = []
    for shot, own in zip(shots, _for_each_shot(observed, shots, known), strict=True):
        fields = fields_of(shot, steps) | dict.fromkeys(("path", "recordings", *DATA_KEYS))
        fields |= shot.data | given
        if fields["band"] is not None:
            fields["band"] = shaped(fields["band"], (2,), "the band").tolist()
        if (scale := fields["scale"]) is not None:
            fields["scale"] = shaped(scale, (), "scale").item()
            if not 0 < abs(fields["scale"]) < np.inf:
                raise InputError(f"scale: must be finite, and not 0, but is {scale}")
        if not isinstance(fields["select"], str | None):
            raise InputError('select: needs one pattern, such as "*.00.BH?"')
        if isinstance(own, str | os.PathLike):
            fields["path"] = own
        elif isinstance(own, Seismograms):
            recordings = own.recordings(fields["quantity"] or "displacement")
            fields |= {"path": None, "recordings": recordings}
        elif hasattr(own, "traces"):
            fields |= {"path": None, "recordings": recordings_of(own, inventory)}
        elif own is not None:
            raise InputError(
                f"observed: needs a path, Seismograms or a Stream, but has {type(own)}"
            )
        if inventory is not None and fields["path"]:
            raise InputError(
                "an inventory is for Streams; files take the StationXML in their folder"
            )
        listed.append(fields)
    return listed


def adapted(misfit: Misfit, times: Array, dt: float) -> str | Callable[..., tuple[float, Array]]:
    """As the module takes it."""
    if not callable(misfit):
        return misfit

    def measure(fields: dict[str, Any]) -> tuple[float, Array]:
        traces = Comparison(**fields, times=times, dt=dt)
        value, source = misfit(traces)
        source = shaped(source, traces.synthetic.shape, "the misfit's adjoint source")
        if not (np.isfinite(value) and np.isfinite(source).all()):
            raise InputError(f"{traces.shot}: the misfit or its adjoint source is not finite")
        return float(value), source

    return measure
