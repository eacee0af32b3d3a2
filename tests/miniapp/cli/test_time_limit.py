"""--time-limit stops a run at a checkpoint, unless it has time to finish."""

import pytest

SAME_BITS = ["--deterministic", "--blocks", 2, "--cpus", 1, "--set", "time.steps=500"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_run_that_is_out_of_time_stops_and_goes_on_in_the_next_job(starsem, case, ranks):
    run = ["run", case, *SAME_BITS, "--resume"]
    starsem(*run, "--output", "whole", "--time-limit", "1-00:00:00")
    starsem(*run, "--time-limit", "0:00", ranks=ranks, status=75)
    starsem(*run, "--time-limit", "UNLIMITED")
    assert 0 < starsem.summary()["resumed_after"] < 500
    assert starsem.traces() == starsem.traces("whole")


def test_an_adjoint_run_does_not_stop_before_it_has_something_to_save(starsem, case):
    starsem("run", case, *SAME_BITS, "--set", "material[0].vs=3300", "--output", "data")
    adjoint = ["adjoint", case, *SAME_BITS, "--observed", "data/seismograms", "--resume"]
    starsem(*adjoint, "--time-limit", "0:00", status=75)
    starsem(*adjoint, "--time-limit", "2:00:00")
    assert starsem.summary()["resumed_after"] > 0


@pytest.mark.parametrize("text", ["30", "1:-5", "1h", ""])
def test_a_time_limit_in_another_form_is_refused(starsem, case, text):
    assert "give a time such as 30:00" in starsem.refuses("run", case, "--time-limit", text)
