"""Expected traces, as a column for each file of seismograms; see data/README.md."""

from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"
EXAMPLES = Path(__file__).parent.parent / "examples"
ELASTIC = DATA / "elastic"
THINNING = 8


def trace_error(seismograms, table=ELASTIC / "traces.txt"):
    """The largest relative L2 error of a field at a station, with its components together."""
    expected = np.genfromtxt(table, names=True, deletechars="")
    groups = {}
    for name in expected.dtype.names[1:]:
        station, _, field = name.rsplit(".", 2)
        groups.setdefault((station, field), []).append(name)
    errors = []
    for names in groups.values():
        got = np.array([np.loadtxt(seismograms / name)[::THINNING] for name in names])
        samples = got.shape[1]
        want = np.array([expected[name][:samples] for name in names])
        assert np.allclose(got[:, :, 0], expected["time"][:samples], atol=1e-4)
        errors.append(np.linalg.norm(got[:, :, 1] - want) / np.linalg.norm(want))
    return np.max(errors)
