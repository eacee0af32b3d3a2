"""What an inversion is asked to do, checked and with its defaults filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._core import MISFITS, InputError
from ..arrays import Array, shaped
from ..observed import Misfit
from ..shots import Shot
from ..simulation import Simulation

Lengths: TypeAlias = float | Sequence[float]

PARAMETERS = ("density", "vp", "vs")
DEFAULT_RANGE = (0.7, 1.3)  # times the starting model
MOST_UNKNOWNS = 80_000_000  # SciPy counts its 25 vectors' items in 32 bits


@dataclass(frozen=True)
class Band:
    """One stage of an inversion. What it leaves out, it takes from the call of `invert`."""

    frequencies: Sequence[float] | None = None
    iterations: int | None = None
    smoothing: Lengths | None = None
    misfit: Misfit | None = None


@dataclass(frozen=True)
class Stage:
    """A band with nothing left out."""

    frequencies: tuple[float, float] | None
    iterations: int
    smoothing: tuple[float, float]
    misfit: Misfit


def _pair(values: ArrayLike, what: str, spread: bool = False) -> tuple[float, float]:
    first, second = shaped(values, (2,), what, spread).tolist()
    return first, second


def stage_of(band: Band | Sequence[float] | None, defaults: Band, sim: Simulation) -> Stage:
    own = band if isinstance(band, Band) else Band(band)
    iterations = defaults.iterations if own.iterations is None else own.iterations
    smoothing = defaults.smoothing if own.smoothing is None else own.smoothing
    misfit = own.misfit or defaults.misfit or "waveform"
    if not isinstance(iterations, Integral) or int(iterations) < 1:
        raise InputError(f"iterations: needs a whole number from 1 up, but is {iterations!r}")
    if not callable(misfit) and misfit not in MISFITS:
        raise InputError(f"misfit: {misfit!r} is not known; choose from {', '.join(MISFITS)}")

    frequencies = None if own.frequencies is None else _pair(own.frequencies, "a band")
    if frequencies and not 0 <= frequencies[0] < frequencies[1] < 0.5 / sim.dt:
        raise InputError(
            f"the band from {frequencies[0]:g} to {frequencies[1]:g} Hz must ascend, and end below "
            f"the run's Nyquist frequency of {0.5 / sim.dt:.6g} Hz"
        )
    if smoothing is None:
        speeds = sim.gather(np.where(sim.model.vs > 0, sim.model.vs, sim.model.vp))
        corners = frequencies or defaults.frequencies
        highest = sim.resolved_frequency if corners is None else _pair(corners, "the band")[1]
        smoothing = float(f"{np.median(speeds) / highest / 4:.3g}")
    lengths = _pair(smoothing, "smoothing", spread=True)
    if not all(0 < length < np.inf for length in lengths):
        raise InputError("smoothing: both lengths must be finite and above 0")
    return Stage(frequencies, int(iterations), lengths, misfit)


def mask_round(sim: Simulation, shots: Sequence[Shot], sources: float, receivers: float) -> Array:
    """0 at each source and receiver, and 1 - 1/e at those two distances from them."""
    radii = {"source_mask": sources, "receiver_mask": receivers}
    places = (
        [source.position for shot in shots for source in shot.sources],
        [receiver.position for shot in shots for receiver in shot.receivers],
    )
    from scipy.spatial import KDTree

    mask = np.ones(len(sim.points))
    for (name, radius), centres in zip(radii.items(), places, strict=True):
        if not 0 <= shaped(radius, (), name) < np.inf:
            raise InputError(f"{name}: needs a distance of 0 or more")
        if radius > 0 and centres:
            distances, _ = KDTree(centres).query(sim.points, workers=-1)
            mask *= -np.expm1(-((distances / radius) ** 2))
    return mask


def limits_of(
    sim: Simulation,
    parameters: Sequence[str],
    bounds: Mapping[str, Sequence[ArrayLike]],
    is_free: Array,
) -> dict[str, tuple[Array, Array]]:
    """Each parameter's lowest and highest values, at this rank's points."""
    if not parameters or any(name not in PARAMETERS for name in parameters):
        raise InputError(f"parameters: needs a list with some of {', '.join(PARAMETERS)}")
    if strangers := [name for name in bounds if name not in parameters]:
        raise InputError(f"bounds: {strangers[0]!r} is not among the parameters")
    limits = {}
    for name in parameters:
        start = getattr(sim.model, name)
        given = bounds.get(name, [factor * start for factor in DEFAULT_RANGE])
        given = list(given) if isinstance(given, np.ndarray) and given.ndim else given
        if not isinstance(given, Sequence) or len(given) != 2:
            raise InputError(f"bounds: {name} needs a pair of its lowest and highest values")
        is_held = (start == 0) | ~is_free
        low, high = (
            np.where(is_held, start, shaped(bound, start.shape, f"bounds: {name}", spread=True))
            for bound in given
        )
        fits = is_held | ((low > 0) & (low <= start) & (start <= high) & (high < np.inf))
        if not fits.all():
            point = fits.argmin()
            raise InputError(
                f"bounds: {name} starts at {start[point]:g} at {sim.points[point].tolist()}, where "
                f"they are {low[point]:g} and {high[point]:g}. They must be finite, above 0, and "
                "on either side of it; a mask of 0 holds a point as it is"
            )
        limits[name] = (low, high)
    return limits
