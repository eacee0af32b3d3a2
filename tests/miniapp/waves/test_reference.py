"""Agreement with SPECFEM3D."""

import json

import h5py
import numpy as np
import pytest
from reference import DATA, ELASTIC, trace_error


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_seismograms_match(starsem, device, ranks):
    starsem("run", ELASTIC / "case.toml", *device, ranks=ranks)
    assert starsem.summary()["steps"] == 1200
    assert trace_error(starsem.folder / "output" / "seismograms") < 1e-3


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("name", ["water", "attenuation"])
def test_seismograms_of_other_media_match(starsem, device, name, ranks):
    starsem("run", DATA / name / "case.toml", *device, ranks=ranks)
    assert trace_error(starsem.folder / "output" / "seismograms", DATA / name / "traces.txt") < 1e-3


def test_kernels_match_when_replayed(starsem, device):
    time = -2 + 0.01 * np.arange(1200)
    s = (time - 2.4) / 0.6
    np.savetxt(starsem.folder / "XX.S1.HXZ.adj", np.column_stack([time, -2 * s * np.exp(-s * s)]))
    starsem("adjoint", ELASTIC / "case.toml", "--adjoint-sources", ".", "--memory", "400M", *device)

    summary = starsem.summary()
    expected = json.loads((ELASTIC / "kernels.json").read_text())
    assert summary["replay"]["checkpoints"] > 0
    assert summary["replay"]["memory_bytes"] <= 400 * 2**20
    assert summary["misfit"] == pytest.approx(expected["measurement"], rel=1e-3)
    with h5py.File(starsem.folder / "output" / "kernels.h5") as file:
        x = file["coordinates"][:]
        points = [np.linalg.norm(x - point, axis=1).argmin() for point in expected["points"]]
        for name, kernel in expected["kernels"].items():
            for figure in ("integral", "norm"):
                assert summary["kernels"][name][figure] / kernel[figure] == pytest.approx(1, 1e-3)
            error = np.linalg.norm(file[name][:][points] - kernel["values"])
            assert error < 1e-3 * np.linalg.norm(kernel["values"])
