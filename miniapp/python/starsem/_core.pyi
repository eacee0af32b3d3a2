import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Array: TypeAlias = NDArray[np.float64]
_Fields: TypeAlias = dict[str, Any]
_Measure: TypeAlias = str | Callable[[_Fields], tuple[float, _Array]]
_Watch: TypeAlias = Callable[[float], object]

__version__: str
MISFITS: list[str]
QUANTITIES: list[str]

class InputError(ValueError): ...
class NumericalError(RuntimeError): ...

def launched_rank() -> int: ...
def band_code(dt: float) -> str: ...

class Workers:
    def __init__(
        self,
        communicator: int | None,
        cpus: int | None = None,
        gpus: int | None = None,
        sched: str | None = None,
        deterministic: bool = False,
        plugins: Sequence[str] = ...,
        codelets: Sequence[str] = ...,
    ) -> None: ...

class Session:
    def __init__(
        self,
        workers: Workers,
        file: str | os.PathLike[str],
        text: str | None,
        overrides: Sequence[str],
        precision: str,
        storage: str,
        blocks: int | None,
    ) -> None: ...
    @property
    def rank(self) -> int: ...
    @property
    def axis(self) -> tuple[float, float, int]: ...
    @property
    def point_count(self) -> int: ...
    @property
    def resolved_frequency(self) -> float: ...
    @property
    def files(self) -> list[Path]: ...
    def take_warnings(self) -> list[str]: ...
    def shots(self) -> list[_Fields]: ...
    def points(self) -> tuple[_Array, _Array, NDArray[np.int64]]: ...
    def model(self) -> tuple[_Array, _Array, _Array]: ...
    def set_model(self, density: _Array, vp: _Array, vs: _Array) -> None: ...
    def save_model(self, path: os.PathLike[str], more: dict[str, _Array]) -> None: ...
    def forward(self, shots: Sequence[_Fields], watch: _Watch) -> list[_Array]: ...
    def compare(
        self, shots: Sequence[_Fields], misfit: _Measure, watch: _Watch
    ) -> list[_Fields]: ...
    def gradient(
        self,
        shots: Sequence[_Fields],
        misfit: _Measure,
        kernel_every: int,
        memory: int | None,
        watch: _Watch,
    ) -> tuple[float, tuple[_Array, _Array, _Array, _Array]]: ...
    def smooth(
        self, values: _Array, horizontal: float, vertical: float, watch: _Watch
    ) -> _Array: ...
    def sum(self, values: _Array) -> _Array: ...
    def together(self, work: Callable[[], object]) -> None: ...
