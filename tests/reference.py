"""The elastic case as SPECFEM3D computed it; see data/README.md."""

from pathlib import Path

import numpy as np

ELASTIC = Path(__file__).parent / "data" / "elastic"
THINNING = 8


def trace_error(seismograms):
    """The largest relative L2 error of a station's displacement or velocity."""
    expected = np.genfromtxt(ELASTIC / "traces.txt", names=True, deletechars="")
    samples = len(np.loadtxt(seismograms / "XX.S1.HXZ.semd")[::THINNING])
    errors = []
    for station in ("S1", "S2", "S3", "S4"):
        for field in "dv":
            names = [f"XX.{station}.HX{component}.sem{field}" for component in "XYZ"]
            got = np.array([np.loadtxt(seismograms / name)[::THINNING] for name in names])
            want = np.array([expected[name][:samples] for name in names])
            assert np.allclose(got[:, :, 0], expected["time"][:samples], atol=1e-4)
            errors.append(np.linalg.norm(got[:, :, 1] - want) / np.linalg.norm(want))
    return np.max(errors)
