"""The examples give their expected results, and those show what their pages say."""

import shutil
import subprocess

import numpy as np
import pytest
from reference import EXAMPLES, trace_error


def run_example(starsem, name):
    starsem("run", EXAMPLES / name / "case.toml")
    seismograms = starsem.folder / "output" / "seismograms"
    assert trace_error(seismograms, EXAMPLES / name / "expected.txt") < 1e-3
    return seismograms


def peak_time(path):
    time, values = np.loadtxt(path).T
    return time[np.abs(values).argmax()]


def test_sound_runs_along_the_streamer_at_the_speed_of_water(starsem):
    seismograms = run_example(starsem, "marine")
    direct = (np.loadtxt(seismograms / f"ST.{name}.HXP.semp")[:380] for name in ("01", "02"))
    near, far = (trace[trace[:, 1].argmin(), 0] for trace in direct)
    assert 500 / (far - near) == pytest.approx(1500, 0.07)


def test_the_shear_wave_splits_by_the_difference_of_its_two_slownesses(starsem):
    seismograms = run_example(starsem, "anisotropic")
    slow, fast = (peak_time(seismograms / f"XX.D00.HX{axis}.semd") for axis in "XY")
    assert slow - fast == pytest.approx(9000 / 2800 - 9000 / 3300, abs=0.03)


def test_the_basin_shakes_more_than_the_rock_beside_it(starsem):
    folder = shutil.copytree(EXAMPLES / "basin", starsem.folder / "basin")
    subprocess.run(["gmsh", "-3", "basin.geo"], cwd=folder, check=True, capture_output=True)
    starsem("run", folder / "case.toml", "--set", "time.duration=10")
    seismograms = starsem.folder / "output" / "seismograms"
    basin, rock = (
        np.loadtxt(next(seismograms.glob(f"XX.{s}.?XY.semd")))[:, 1] for s in ("C0", "E4")
    )
    assert np.abs(basin).max() > 3 * np.abs(rock).max()
