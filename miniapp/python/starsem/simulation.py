"""A case on the workers, for many shots and models."""

import json
import os
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, overload

import numpy as np
import tomli_w
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError
from .arrays import Array, shaped
from .model import Kernels, Model
from .observed import Misfit, Observed, adapted, shots_with_data
from .shots import Shot, fields_of, shot_from
from .traces import Comparison, Seismograms
from .workers import LOCK, progress_bar, turn, workers_for

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

T = TypeVar("T")


def _case_text(case: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        return os.fspath(value) if isinstance(value, os.PathLike) else value.isoformat()

    try:
        return str(tomli_w.dumps(json.loads(json.dumps(dict(case), default=plain))))
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(
            f"the case: may hold only numbers, text, dates, paths, lists and dicts: {error}"
        ) from None


def _release(core: list[_core.Session]) -> None:
    with LOCK:
        core.clear()


class Simulation:
    """A case's mesh, boundaries and time axis, set up once on the workers. See docs/python.md.

    Under MPI all ranks make the same calls, and each has the points of its own elements.
    """

    def __init__(
        self,
        case: str | os.PathLike[str] | Mapping[str, Any],
        overrides: Sequence[str] = (),
        *,
        comm: "Comm | None" = None,
        progress: bool | Callable[[float], object] = True,
        precision: Literal["fp32", "fp64"] = "fp32",
        storage: Literal["native", "fp16"] = "native",
        blocks: int | None = None,
        cpus: int | None = None,
        gpus: int | None = None,
        sched: str | None = None,
        deterministic: bool = False,
        plugins: Sequence[str | os.PathLike[str]] = (),
        codelets: Sequence[str] = (),
    ) -> None:
        """Each override is the argument of a `--set`. The paths in a dict start at the current
        folder. `progress` may be a function, which gets the share of a call that is done.
        """
        file, text = ("the case", _case_text(case)) if isinstance(case, Mapping) else (case, None)
        options = {"cpus": cpus, "gpus": gpus, "sched": sched, "deterministic": deterministic}
        lists = {"plugins": [os.fspath(own) for own in plugins], "codelets": list(codelets)}
        overrides = [overrides] if isinstance(overrides, str) else list(overrides)
        with turn():
            workers = workers_for(None if comm is None else comm.py2f(), options | lists)
            session = _core.Session(workers, file, text, overrides, precision, storage, blocks)
        self._sessions = [session]
        self._finalizer = weakref.finalize(self, _release, self._sessions)
        self._model: Model | None = None
        self._applied: Model | None = None
        self._warned: set[str] = set()

        self.progress = progress
        self.rank: int = session.rank
        start, self.dt, steps = session.axis
        self.times: Array = start + self.dt * np.arange(steps)
        self.point_count: int = session.point_count
        """Of all ranks."""
        self.shots = [shot_from(fields) for fields in session.shots()]
        """The case's own."""
        self.files = [path.resolve() for path in session.files]
        """Those that the case has read."""
        self._warn()

    def close(self) -> None:
        """Frees its memory, and the workers if no other simulation has them."""
        with turn():
            self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def points(self) -> Array:
        """x, y and z of each point of each of this rank's elements."""
        return self._geometry[0]

    @property
    def volumes(self) -> Array:
        """That the points stand for in an integral."""
        return self._geometry[1]

    @property
    def rows(self) -> NDArray[np.int64]:
        """The points' places in a model file, which are the same on any ranks."""
        return self._geometry[2]

    @property
    def resolved_frequency(self) -> float:
        """The highest that the mesh resolves, in the model that was applied last."""
        return self._session.resolved_frequency

    @property
    def model(self) -> Model:
        """Change it in place, or replace its arrays. The next computation takes it over."""
        if self._model is None:
            with turn():
                self._applied = Model(*self._session.model())
            self._model = self._applied.copy()
        return self._model

    @model.setter
    def model(self, model: Model) -> None:
        own = self.model
        own.density, own.vp, own.vs = map(np.array, (model.density, model.vp, model.vs))

    def apply_model(self) -> None:
        """Hands the model to the workers now, if it has changed on any rank."""

        def arrays(model: Model) -> list[Array]:
            shape = self.volumes.shape
            return [
                shaped(getattr(model, name), shape, f"the model: {name}", spread=True)
                for name in Model.__slots__
            ]

        def has_changed() -> bool:
            if self._model is None or self._applied is None:
                return False
            return not all(map(np.array_equal, arrays(self._model), arrays(self._applied)))

        if self.sum(self.together(has_changed)) == 0:
            return
        model = Model(*arrays(self.model)).copy()
        with turn():
            self._session.set_model(model.density, model.vp, model.vs)
        self._applied = model

    def save_model(self, path: str | os.PathLike[str], **more: ArrayLike) -> None:
        """Writes a file that a case's `model` and ParaView read, with any more arrays by name."""
        self.apply_model()
        columns = self.together(lambda: {key: self._at_points(more[key], key) for key in more})
        with turn():
            self._session.save_model(Path(path), columns)

    @overload
    def forward(self, shots: Shot | None = None) -> Seismograms: ...
    @overload
    def forward(self, shots: Sequence[Shot]) -> list[Seismograms]: ...
    def forward(
        self, shots: Shot | Sequence[Shot] | None = None
    ) -> Seismograms | list[Seismograms]:
        """The traces of a shot, by default of the case's only one; or of each in a list."""
        if shots is None and len(self.shots) > 1:
            raise InputError(f"the case has {len(self.shots)} shots; give one, or a list of them")
        listed = self._listed(shots)
        fields = [fields_of(shot, len(self.times)) for shot in listed]
        self.apply_model()
        with self._watched("forward") as watch:
            results = self._session.forward(fields, watch)
        traces = [
            Seismograms.of(*pair, self.times, self.dt) for pair in zip(listed, results, strict=True)
        ]
        return traces if isinstance(shots, Sequence) else traces[0]

    def compare(
        self,
        shots: Shot | Sequence[Shot] | None = None,
        observed: Observed | Sequence[Observed] = None,
        *,
        misfit: Misfit = "waveform",
        **data: Any,
    ) -> list[Comparison]:
        """Each shot's misfit, with the traces as that sees them. It computes no kernels."""
        fields = shots_with_data(self._listed(shots), observed, data, len(self.times), self.shots)
        self.apply_model()
        with self._watched("compare") as watch:
            results = self._session.compare(fields, adapted(misfit, self.times, self.dt), watch)
        return [Comparison(**own, times=self.times, dt=self.dt) for own in results]

    def gradient(
        self,
        shots: Shot | Sequence[Shot] | None = None,
        observed: Observed | Sequence[Observed] = None,
        *,
        misfit: Misfit = "waveform",
        kernel_every: int = 1,
        memory: float | None = None,
        **data: Any,
    ) -> tuple[float, Kernels]:
        """The misfit and its kernels, summed over the shots, which by default are the case's.

        `observed` has an entry for each shot; by default, the data that the case names. `data` may
        give an `inventory`, and the keys of the case's `[data]`: quantity, band, select and scale.
        """
        fields = shots_with_data(self._listed(shots), observed, data, len(self.times), self.shots)
        self.apply_model()
        measure = adapted(misfit, self.times, self.dt)
        memory = None if memory is None else int(memory)
        with self._watched("gradient") as watch:
            value, kernels = self._session.gradient(fields, measure, kernel_every, memory, watch)
        return value, Kernels(*kernels)

    def smooth(self, values: ArrayLike, horizontal: float, vertical: float | None = None) -> Array:
        """Diffuses values at the points, so that a spike becomes a Gaussian of those widths."""
        own = self.together(lambda: self._at_points(values, "smoothing"))
        lengths = (horizontal, horizontal if vertical is None else vertical)
        with self._watched("smoothing") as watch:
            return self._session.smooth(own, *lengths, watch)

    def sum(self, values: ArrayLike) -> float:
        """Of all the values on all ranks."""
        with turn():
            return float(self._session.sum(np.array([np.sum(values)], dtype=np.float64))[0])

    def gather(self, values: ArrayLike) -> Array:
        """From values at this rank's points, those of the whole mesh in the order of `rows`."""
        whole = np.zeros(self.point_count)
        whole[self.rows] = self.together(lambda: self._at_points(values, "gather"))
        with turn():
            return self._session.sum(whole)

    def together(self, work: Callable[[], T]) -> T:
        """Runs work that needs no other rank. If it fails on any rank, it does so on all."""
        results: list[T] = []
        with LOCK:
            self._session.together(lambda: results.append(work()))
        return results[0]

    def on_root(self, work: Callable[[], object]) -> None:
        """The same, for work that rank 0 does alone."""
        self.together(lambda: self.rank == 0 and work())

    def warn(self, text: str) -> None:
        """On rank 0, and once however many evaluations repeat it."""
        if self.rank == 0 and text not in self._warned:
            self._warned.add(text)
            warnings.warn_explicit(text, UserWarning, "starsem", 0)

    @property
    def _session(self) -> _core.Session:
        if not self._sessions:
            raise RuntimeError("the simulation is closed")
        return self._sessions[0]

    @cached_property
    def _geometry(self) -> tuple[Array, Array, NDArray[np.int64]]:
        with turn():
            arrays = self._session.points()
        for array in arrays:
            array.flags.writeable = False
        return arrays

    def _at_points(self, values: ArrayLike, what: str) -> Array:
        return shaped(values, self.volumes.shape, what, spread=True)

    def _listed(self, shots: Shot | Sequence[Shot] | None) -> Sequence[Shot]:
        return self.shots if shots is None else shots if isinstance(shots, Sequence) else [shots]

    @contextmanager
    def _watched(self, name: str) -> Iterator[Callable[[float], object]]:
        with turn(), ExitStack() as stack:
            if callable(self.progress):
                yield self.progress
            elif self.progress and self.rank == 0:
                yield stack.enter_context(progress_bar(name))
            else:
                yield lambda _share: None
        self._warn()

    def _warn(self) -> None:
        for text in self._session.take_warnings():
            self.warn(text)
