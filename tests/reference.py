"""Expected traces, as a column for each file of seismograms; see data/README.md."""

from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"
EXAMPLES = Path(__file__).parent.parent / "examples"
ELASTIC = DATA / "elastic"
THINNING = 8


def relative_error(got, expected):
    """In the L2 norm. It fails where NumPy would broadcast, or give a NaN that max() skips."""
    got, expected = np.asarray(got), np.asarray(expected)
    assert got.shape == expected.shape, f"has the shape {got.shape}, not {expected.shape}"
    assert np.isfinite(got).all() and np.isfinite(expected).all(), "holds a NaN or an infinity"
    assert expected.any(), "is compared with nothing but zeros"
    return np.linalg.norm(got - expected) / np.linalg.norm(expected)


def assert_same_times(got, expected):
    assert got.shape == expected.shape, f"has {len(got)} samples, not {len(expected)}"
    assert np.abs(got - expected).max() <= min(1e-4, 1e-3 * np.diff(expected).min()), (
        "has other times"
    )


def trace_error(seismograms, table=ELASTIC / "traces.txt"):
    """The largest relative L2 error of a field at a station, with its components together."""
    expected = np.genfromtxt(table, names=True, deletechars="")
    groups = {}
    for name in expected.dtype.names[1:]:
        trace = np.loadtxt(seismograms / name, ndmin=2)
        assert np.isfinite(trace).all(), f"{name} holds a NaN or an infinity"
        time, values = trace[::THINNING].T
        assert_same_times(time, expected["time"])
        station, _, field = name.rsplit(".", 2)
        groups.setdefault((station, field), []).append((values, expected[name]))
    return max(relative_error(*zip(*pairs, strict=True)) for pairs in groups.values())
