"""The comparisons that other tests rely on can fail."""

import numpy as np
import pytest
from reference import DATA, THINNING, trace_error

TABLE = DATA / "water" / "traces.txt"
FAULTS = {
    "cut": lambda trace: trace[: len(trace) // 4],
    "one sample": lambda trace: trace[:1],
    "longer": lambda trace: np.vstack([trace, trace]),
    "late": lambda trace: trace + np.array([2e-4, 0]),
    "NaN": lambda trace: trace * [1, np.nan],
}


def write_traces(folder, change_last=lambda trace: trace):
    expected = np.genfromtxt(TABLE, names=True, deletechars="")
    folder.mkdir(parents=True)
    for name in expected.dtype.names[1:]:
        trace = np.repeat(np.column_stack([expected["time"], expected[name]]), THINNING, axis=0)
        np.savetxt(folder / name, trace)
    np.savetxt(folder / name, change_last(trace))
    return folder / name


def test_the_error_of_traces_is_relative(tmp_path):
    write_traces(tmp_path / "s")
    assert trace_error(tmp_path / "s", TABLE) == 0
    for path in (tmp_path / "s").iterdir():
        np.savetxt(path, np.loadtxt(path) * [1, 1.01])
    assert trace_error(tmp_path / "s", TABLE) == pytest.approx(0.01)


@pytest.mark.parametrize("fault", FAULTS)
def test_one_faulty_trace_fails(starsem, fault):
    write_traces(starsem.folder / "right" / "seismograms")
    path = write_traces(starsem.folder / "wrong" / "seismograms", FAULTS[fault])
    with pytest.raises(AssertionError):
        trace_error(path.parent, TABLE)
    with pytest.raises(AssertionError):
        starsem.difference("wrong", "right")


def test_a_missing_trace_fails_on_either_side(starsem):
    write_traces(starsem.folder / "right" / "seismograms")
    path = write_traces(starsem.folder / "wrong" / "seismograms")
    path.unlink()
    with pytest.raises(FileNotFoundError):
        trace_error(path.parent, TABLE)
    for folders in (("wrong", "right"), ("right", "wrong")):
        with pytest.raises(AssertionError):
            starsem.difference(*folders)
