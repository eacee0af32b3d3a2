"""An inversion's folder. It keeps every evaluation, and a later job replays those."""

import fcntl
import io
import json
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from starsem_jobs.study import write_whole

from .._core import InputError
from .optimiser import Evaluation
from .settings import PARAMETERS

FORMAT = 1
RESULTS = ("model.h5", "model.xdmf", "history.csv", "report.html")
FIGURES = tuple(f"{name}.png" for name in ("misfit", "traces", *PARAMETERS))
AFRESH = "choose another folder, or start afresh with overwrite"


class Folder:
    """Any rank may read, and one writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / "state"
        self.label_file = self.state / "inversion.json"

    def claim(self, stack: ExitStack, inputs: Sequence[Path]) -> None:
        """Holds it until the stack closes."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = stack.enter_context((self.path / ".inversion.lock").open("a"))
        with suppress(OSError):  # Some clusters' file systems have no locks.
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"{self.path}: another inversion is running there") from None
        for file in (self.path / name for name in (*RESULTS, *FIGURES)):
            if file.resolve() in inputs:
                raise InputError(
                    f"{file}: the case reads this, and the inversion would overwrite it; copy it "
                    "out of the folder, or choose another output"
                )
            if file.exists() and not self.label_file.exists():
                raise InputError(f"{file}: no inversion wrote it, and this one would; rename it")

    def clear(self) -> None:
        """Removes what an earlier inversion wrote."""
        for band in self.state.glob("band-*"):
            shutil.rmtree(band)
        for name in (*RESULTS, *FIGURES):
            (self.path / name).unlink(missing_ok=True)

    def label(self) -> dict[str, Any] | None:
        """What the saved evaluations are of, if there are any."""
        if not any(self.state.glob("band-*/*.npz")):
            return None
        try:
            label: dict[str, Any] = json.loads(self.label_file.read_text(encoding="utf-8"))
            is_known = label["format"] == FORMAT
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{self.label_file}: cannot be read: {error}; {AFRESH}") from None
        if not is_known:
            raise InputError(f"{self.label_file}: its format is that of a later StarSEM; upgrade")
        return label

    def require_same(
        self, label: dict[str, Any], settings: dict[str, Any], stages: Sequence[dict[str, Any]]
    ) -> None:
        """Bands may be added, and the last that was begun may take another number of iterations."""
        old = label["stages"]
        new = json.loads(json.dumps(stages[: len(old)]))
        new[-1]["iterations"] = old[-1]["iterations"]
        differences = [] if new == old else ["bands"]
        for key, value in settings.items():
            saved = label["settings"][key]
            is_close = isinstance(value, float) and np.isclose(value, saved, rtol=1e-9, atol=0)
            if not is_close and value != saved:
                differences.append(key)
        if differences:
            raise InputError(
                f"{self.path}: its inversion differs in the {', '.join(differences)}; {AFRESH}"
            )

    def set_label(self, settings: dict[str, Any], stages: Sequence[dict[str, Any]]) -> None:
        self.state.mkdir(exist_ok=True)
        label = {"format": FORMAT, "settings": settings, "stages": stages}
        write_whole(self.label_file, json.dumps(label, indent=1).encode())

    def _file(self, band: int, number: int) -> Path:
        return self.state / f"band-{band + 1}" / f"{number:04}.npz"

    def recall(self, band: int, number: int, size: float) -> Evaluation | None:
        """`size` is the vector's norm, which tells whether the optimiser has gone the same way."""
        file = self._file(band, number)
        if not file.exists():
            return None
        try:
            with np.load(file) as saved:
                if not np.isclose(saved["size"], size, rtol=1e-8, atol=0):
                    return None
                misfit, kernel_every = float(saved["misfit"]), int(saved["kernel_every"])
                return Evaluation(misfit, saved["gradient"], saved["weights"], kernel_every)
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(
                f"{file}: is damaged: {error}; remove it to compute it again"
            ) from None

    def keep(self, band: int, number: int, size: float, evaluation: Evaluation) -> None:
        arrays: dict[str, Any] = {"size": size, **vars(evaluation)}
        data = io.BytesIO()
        np.savez(data, **arrays)
        file = self._file(band, number)
        file.parent.mkdir(exist_ok=True)
        write_whole(file, data.getvalue())

    def write_history(self, misfits: Sequence[Sequence[float]]) -> None:
        lines = [
            f"{band + 1},{iteration},{misfit!r}\n"
            for band, values in enumerate(misfits)
            for iteration, misfit in enumerate(values)
        ]
        write_whole(
            self.path / "history.csv", "".join(["band,iteration,misfit\n", *lines]).encode()
        )
