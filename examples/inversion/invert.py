#!/usr/bin/env python3
"""Lowers a waveform misfit by five steps of steepest descent on vs, and writes to output/."""

import json
import subprocess
from pathlib import Path

import h5py
import numpy as np

CASE = Path(__file__).with_name("case.toml")
DATA = "output/observed"
STEP = 0.008  # the largest relative change of vs


def starsem(*words: str) -> None:
    command = ["starsem", *words, str(CASE), "--overwrite"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def misfit_of(*settings: str) -> float:
    """Leaves the model and its gradient in output/kernels.h5."""
    starsem("adjoint", "--observed", f"{DATA}/seismograms", "--kernel-every", "4", *settings)
    return float(json.loads(Path("output/summary.json").read_text())["misfit"])


def descend(model: Path) -> None:
    with h5py.File("output/kernels.h5") as old, h5py.File(model, "w") as new:
        gradient = old["beta"][:]
        # The kernel is singular at the source and the receivers, so its peaks are cut.
        direction = np.clip(gradient / np.percentile(np.abs(gradient), 90), -1, 1)
        new["vs"] = old["vs"][:] * (1 - STEP * direction)
        new["vp"] = old["vp"][:]
        new["density"] = old["density"][:]


if __name__ == "__main__":
    starsem("run", "--set", "material[0].vs=3300", "--output", DATA)
    print(f"start: {misfit_of():.4e}")
    path = Path("output/model.h5").resolve()
    for step in range(1, 6):
        descend(path)
        material = f"material=[{{model={json.dumps(str(path), ensure_ascii=False)}}}]"
        print(f"step {step}: {misfit_of('--set', material):.4e}")
