"""The inversion's loop over bands."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._core import InputError
from ..arrays import Array, shaped
from ..model import Kernels
from ..observed import Misfit, Observed
from ..shots import Shot
from ..simulation import Simulation
from ..traces import Comparison
from .folder import AFRESH, Folder
from .optimiser import Evaluation, minimise
from .settings import (
    MOST_UNKNOWNS,
    PARAMETERS,
    Band,
    Lengths,
    Stage,
    limits_of,
    mask_round,
    stage_of,
)
from .unknowns import Unknowns

GRADIENT_ONLY = ("kernel_every", "memory")


@dataclass
class Inversion:
    """What an inversion has reached. The model is then the simulation's."""

    misfits: list[list[float]]
    """Of each band: at its start, and after each iteration."""
    before: float
    """The last band's misfit in the starting model."""
    after: float
    """And in the final one."""
    report: Path


def invert(
    sim: Simulation,
    observed: Observed | Sequence[Observed] = None,
    *,
    shots: Shot | Sequence[Shot] | None = None,
    parameters: Sequence[str] = ("vs",),
    bounds: Mapping[str, Sequence[ArrayLike]] | None = None,
    bands: Sequence[Band | Sequence[float] | None] = (None,),
    iterations: int = 10,
    smoothing: Lengths | None = None,
    misfit: Misfit = "waveform",
    source_mask: float | None = None,
    receiver_mask: float = 0,
    mask: ArrayLike = 1,
    precondition: bool = True,
    output: str | PathLike[str] = "inversion",
    overwrite: bool = False,
    **options: Any,
) -> Inversion:
    """Fits the simulation's model to the data, band after band. See docs/inversion.md.

    If `output` holds the same inversion, this goes on from where that stopped. An exception leaves
    the simulation with its starting model. The `options` are those of `Simulation.gradient`.
    """
    sim.apply_model()
    for name in PARAMETERS:  # A script may have given one number, or whole ones.
        setattr(sim.model, name, np.full_like(sim.volumes, getattr(sim.model, name)))
    shots = sim.shots if shots is None else [shots] if isinstance(shots, Shot) else shots
    parameters = [parameters] if isinstance(parameters, str) else parameters
    if not isinstance(bands, Sequence) or not bands:
        raise InputError("bands: needs a list, such as [(0.1, 0.5), (0.1, 1)]")
    usual = options.get("band", next((shot.data.get("band") for shot in shots), None))
    stages = [stage_of(band, Band(usual, iterations, smoothing, misfit), sim) for band in bands]
    if source_mask is None:
        source_mask = stages[0].smoothing[0]

    def masked() -> tuple[Array, dict[str, tuple[Array, Array]]]:
        own = shaped(mask, sim.volumes.shape, "mask", spread=True)
        if not ((own >= 0) & (own <= 1)).all():
            raise InputError("mask: needs values from 0 to 1")
        limits = limits_of(sim, parameters, bounds or {}, own > 0)
        return own * mask_round(sim, shots, source_mask, receiver_mask), limits

    weights, limits = sim.together(masked)
    if (count := len(limits) * sim.point_count) > MOST_UNKNOWNS:
        raise InputError(f"the inversion has {count} unknowns, and at most {MOST_UNKNOWNS} fit")
    data = {"shots": shots, "observed": observed, **options}
    run = _Run(sim, data, stages, limits, weights, precondition, Folder(Path(output)))
    try:
        with ExitStack() as stack:
            sim.on_root(lambda: run.folder.claim(stack, sim.files))
            return run.run(overwrite)
    except BaseException:
        run.restore_start()
        raise


class _Run:
    def __init__(
        self,
        sim: Simulation,
        data: dict[str, Any],
        stages: list[Stage],
        limits: dict[str, tuple[Array, Array]],
        mask: Array,
        precondition: bool,
        folder: Folder,
    ) -> None:
        self.sim = sim
        self.data = data
        self.stages = stages
        self.limits = limits
        self.mask = mask
        self.precondition = precondition
        self.folder = folder
        self.start = {name: getattr(sim.model, name).copy() for name in limits}
        self.misfits: list[list[float]] = []

    def run(self, overwrite: bool) -> Inversion:
        settings = self.settings()
        stages = [
            vars(stage) | {"misfit": getattr(stage.misfit, "__name__", str(stage.misfit))}
            for stage in self.stages
        ]
        label = None if overwrite else self.sim.together(self.folder.label)
        if label:
            self.folder.require_same(label, settings, stages)
            self.require_same_start()
        before = self.compare(self.stages[-1])
        if overwrite:  # only now that the data have proved usable
            self.sim.on_root(self.folder.clear)
        for band in range(len(self.stages)):
            begun = stages[: max(band + 1, len(label["stages"]) if label else 0)]
            self.sim.on_root(partial(self.folder.set_label, settings, begun))
            self.fit(band)
            if band + 1 == len(begun):  # Otherwise the folder has a later band's model.
                self.save_model()
        after = self.compare(self.stages[-1])

        points = np.transpose([self.sim.gather(axis) for axis in self.sim.points.T])
        models = {
            name: (self.sim.gather(start), self.sim.gather(getattr(self.sim.model, name)))
            for name, start in self.start.items()
        }

        def write() -> None:
            from .report import write_report  # Matplotlib is slow to load.

            path = self.folder.path
            write_report(path, self.stages, self.misfits, points, models, before, after)

        self.sim.on_root(write)
        totals = (sum(shot.misfit for shot in shots) for shots in (before, after))
        return Inversion(self.misfits, next(totals), next(totals), self.folder.path / "report.html")

    def say(self, text: str) -> None:
        if self.sim.progress and self.sim.rank == 0:
            print(text, flush=True)

    def save_model(self) -> None:
        self.sim.save_model(self.folder.path / "model.h5")

    def restore_start(self) -> None:
        for name, values in self.start.items():
            setattr(self.sim.model, name, values)

    def settings(self) -> dict[str, Any]:
        """Those that the starting misfit does not depend on. An array counts by a weighted sum."""

        def digest(values: Array) -> float:
            return float(self.sim.gather(values * (2 + np.sin(self.sim.rows))).sum())

        return {
            "mesh": self.sim.point_count,
            "parameters": list(self.limits),
            "starting model": digest(sum(self.start.values())),
            "bounds": digest(sum(low + 2 * high for low, high in self.limits.values())),
            "masks": digest(self.mask),
            "preconditioner": bool(self.precondition),
        }

    def require_same_start(self) -> None:
        """That misfit depends on all of the case, the shots and the data."""
        saved = self.sim.together(lambda: self.folder.recall(0, 0, 0))
        misfit = sum(shot.misfit for shot in self.compare(self.stages[0]))
        if saved and not np.isclose(misfit, saved.misfit, rtol=1e-3, atol=0):
            raise InputError(
                f"{self.folder.path}: its inversion started from a misfit of {saved.misfit:.5g}, "
                f"and this one from {misfit:.5g}, so the case or the data differ; {AFRESH}"
            )

    def data_for(self, stage: Stage) -> dict[str, Any]:
        return self.data | ({"band": stage.frequencies} if stage.frequencies else {})

    def compare(self, stage: Stage) -> list[Comparison]:
        data = {key: own for key, own in self.data_for(stage).items() if key not in GRADIENT_ONLY}
        return self.sim.compare(**data, misfit=stage.misfit)

    def fit(self, band: int) -> None:
        """Takes the simulation's model through one band."""
        stage = self.stages[band]
        unknowns = Unknowns(self.sim, self.limits, self.mask, stage.smoothing)
        numbers = itertools.count()
        kernel_every = self.data.get("kernel_every", 1)
        is_replayed = False  # the last evaluation, whose model the simulation then does not have
        misfits: list[float] = []
        self.misfits.append(misfits)

        def evaluate(y: Array) -> Evaluation | None:
            nonlocal kernel_every, is_replayed
            key = band, next(numbers), float(np.linalg.norm(y))
            found = self.sim.together(lambda: self.folder.recall(*key))
            is_replayed = found is not None
            if not found and (found := self.evaluate(stage, unknowns, y, kernel_every)):
                self.sim.on_root(partial(self.folder.keep, *key, found))
            kernel_every = found.kernel_every if found else kernel_every
            return found

        def report(misfit: float) -> None:
            share = f", {misfit / misfits[0]:.1%} of its first" if misfits and misfits[0] else ""
            place = f"band {band + 1} of {len(self.stages)}, iteration {len(misfits)}"
            self.say(f"{place}: misfit {misfit:.5e}{share}")
            if misfits and not is_replayed:
                self.save_model()
            misfits.append(misfit)
            self.sim.on_root(lambda: self.folder.write_history(self.misfits))

        unknowns.set_model(minimise(evaluate, unknowns.bounds(), stage.iterations, report))
        if len(misfits) <= stage.iterations:
            self.say(f"band {band + 1} ends early, because no step lowers its misfit")

    def evaluate(
        self, stage: Stage, unknowns: Unknowns, y: Array, kernel_every: int
    ) -> Evaluation | None:
        is_start = not y.any()
        if not is_start:
            unknowns.set_model(y)
        try:
            self.sim.apply_model()
            misfit, kernels, kernel_every = self.gradient(stage, kernel_every)
        except InputError as error:
            if is_start:
                raise
            self.sim.warn(f"the inversion takes a shorter step, for {error}")
            return None
        weights = unknowns.weights(kernels if self.precondition else None) if is_start else y[:0]
        return Evaluation(misfit, unknowns.gradient(kernels), weights, kernel_every)

    def gradient(self, stage: Stage, kernel_every: int) -> tuple[float, Kernels, int]:
        """Residuals grow rougher as the fit improves, and the kernels may then need more steps."""
        options = {"misfit": stage.misfit, "kernel_every": kernel_every}
        try:
            return *self.sim.gradient(**self.data_for(stage) | options), kernel_every
        except InputError:
            if kernel_every <= 1:
                raise
        result = self.gradient(stage, 2 * kernel_every // 3)
        self.sim.warn(f"kernel_every is now {result[2]}, because the kernels would alias")
        return result
