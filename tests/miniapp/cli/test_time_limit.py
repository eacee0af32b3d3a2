"""--time-limit stops a run at a checkpoint, unless it has time to finish."""

import h5py
import numpy as np
import pytest
from stopping import checkpoint_numbers, run_short_jobs

SAME_BITS = ["--deterministic", "--blocks", 2, "--cpus", 1, "--set", "time.steps=500"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_run_that_is_out_of_time_stops_and_goes_on_in_the_next_job(starsem, case, ranks):
    run = ["run", case, *SAME_BITS, "--resume"]
    starsem(*run, "--output", "whole", "--time-limit", "1-00:00:00")
    starsem(*run, "--time-limit", "0:00", ranks=ranks, status=75)
    starsem(*run, "--time-limit", "UNLIMITED")
    assert 0 < starsem.summary()["resumed_after"] < 500
    assert starsem.traces() == starsem.traces("whole")


def test_jobs_too_short_for_one_pass_get_an_adjoint_run_done(starsem, case):
    starsem("run", case, *SAME_BITS, "--set", "material[0].vs=3300", "--output", "data")
    adjoint = ["adjoint", case, *SAME_BITS, "--observed", "data/seismograms", "--kernel-every", 3]
    starsem(*adjoint, "--output", "whole")
    starsem(*adjoint, "--time-limit", "0:00", status=75)
    first = checkpoint_numbers(starsem)
    assert (first["steps_done"], first["forward_steps_done"]) == (0, 200)
    run_short_jobs(starsem, *adjoint, until=lambda s: s["steps_done"] * s["forward_steps_done"])
    starsem(*adjoint, "--resume", "--time-limit", "2:00:00")
    assert starsem.summary()["resumed_after"] > 0
    assert starsem.traces() == starsem.traces("whole")
    got, expected = (h5py.File(starsem.folder / f / "kernels.h5") for f in ("output", "whole"))
    assert all(np.array_equal(got[name], table) for name, table in expected.items())


@pytest.mark.parametrize("text", ["30", "1:-5", "1h", ""])
def test_a_time_limit_in_another_form_is_refused(starsem, case, text):
    assert "give a time such as 30:00" in starsem.refuses("run", case, "--time-limit", text)
