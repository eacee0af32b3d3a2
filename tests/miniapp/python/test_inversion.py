"""starsem.invert and its command."""

import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import tomli_w
from reference import EXAMPLES
from stopping import wait_for

starsem = pytest.importorskip("starsem")
pytest.importorskip("obspy")

SETTINGS = """
case = "case.toml"
observed = "data"
smoothing = [800, 500]
iterations = 2
band = [{ frequencies = [0, 1.5], misfit = "correlation" }, { frequencies = [0, 3] }]
"""
COMMAND = ["-m", "starsem.inversion", "inversion.toml", "--cpus", "1", "--precision", "fp64"]


@pytest.fixture
def sim(simulate, two_shots, case):
    """With the data of a slower model in data/."""
    case.write_text(tomli_w.dumps(two_shots | {"data": {"quantity": "displacement"}}))
    sim = simulate(case, precision="fp64")
    sim.model.vs *= 0.97
    for shot, traces in zip(sim.shots, sim.forward(sim.shots), strict=True):
        Path("data", shot.name).mkdir(parents=True)
        traces.to_obspy().write(f"data/{shot.name}/all.mseed", format="MSEED")
    sim.model.vs = np.full(len(sim.points), 3500.0)
    return sim


@pytest.fixture
def no_report(monkeypatch):
    """Drawing it takes longer than these inversions do."""
    monkeypatch.setattr("starsem.inversion.report.write_report", lambda *_: None)


def test_the_tutorial_finds_its_slow_body_in_under_40_lines(python):
    page = (EXAMPLES.parent / "docs" / "inversion.md").read_text()
    script = re.findall(r"```python\n(.*?)```", page, re.S)[0]
    assert script.count("\n") < 40
    text = python("-c", script).stdout
    assert float(re.search(r"fell to ([\d.]+)%", text)[1]) < 10
    assert float(re.search(r"vs is now (\d+)", text)[1]) == pytest.approx(3040, abs=60)
    report = (python.folder / "inversion" / "report.html").read_text()
    assert re.findall('<img alt="(.*?)"', report) == [
        "The misfit by iteration",
        "The final vs",
        "Traces before and after, in the last band",
    ]


def test_the_small_checkerboard_is_recovered(python):
    text = python(EXAMPLES / "inversion" / "checkerboard.py", "small", "--cpus", 1).stdout
    assert float(re.search(r"fall of the misfit: ([\d.]+)%", text)[1]) > 90
    assert float(re.search(r"correlation with the truth: ([\d.]+)", text)[1]) > 0.8


def test_the_model_keeps_to_its_bounds_and_its_masks(sim, no_report):
    is_free = sim.points[:, 2] < 2500
    result = starsem.invert(sim, "data", bounds={"vs": (3460, 3510)}, mask=is_free, iterations=4)
    assert result.misfits[0] == sorted(result.misfits[0], reverse=True)
    assert result.after < 0.8 * result.before
    assert 3460 <= sim.model.vs.min() < 3465
    assert sim.model.vs.max() <= 3510
    assert (sim.model.vs[~is_free] == 3500).all()
    near = np.linalg.norm(sim.points - sim.shots[0].sources[0].position, axis=1).argmin()
    assert sim.model.vs[near] > 3480


def test_a_model_may_start_as_one_number_or_as_whole_ones(sim, no_report):
    options = {"iterations": 1, "overwrite": True, "bounds": {"vs": np.array([3000, 4000])}}
    results = []
    for start in (sim.model.vs.copy(), 3500, np.full(len(sim.points), 3500)):
        sim.model.vs = start
        assert (sim.model.copy().vs == 3500).all()
        results.append(starsem.invert(sim, "data", **options).after)
    assert results == pytest.approx([results[0]] * 3, rel=1e-9, abs=0)


def test_a_step_to_an_unstable_model_is_shortened(simulate, two_shots, no_report):
    truth = simulate(two_shots, ["material[0].vp=6600", "time.dt=0.01", "time.steps=170"])
    del two_shots["time"]["dt"]
    limit = simulate(two_shots).dt / 0.95
    sim = simulate(two_shots, ["time.steps=100", f"time.dt={0.998 * limit}"])
    with pytest.warns(UserWarning, match="shorter step, for the model: it is stable only"):
        result = starsem.invert(sim, truth.forward(truth.shots), parameters=["vp"], iterations=3)
    assert result.after < result.before


def test_a_step_to_a_model_that_cannot_be_measured_is_shortened(sim, no_report):
    calls = []

    def fussy(traces):
        calls.append(traces.shot)
        if len(calls) == 5:  # after the two shots' traces for the report, and the first gradient
            raise starsem.InputError("no trace is alike")
        residual = traces.synthetic - traces.observed
        return traces.dt * np.sum(residual**2) / 2, residual

    with pytest.warns(UserWarning, match="shorter step, for no trace is alike"):
        result = starsem.invert(sim, "data", misfit=fussy, iterations=2)
    assert result.after < 0.8 * result.before


def test_kernels_that_would_alias_are_taken_more_often(sim, no_report):
    with pytest.warns(UserWarning, match="kernel_every is now"):
        result = starsem.invert(sim, "data", iterations=1, kernel_every=30)
    assert result.after < result.before


def test_an_interrupted_inversion_goes_on_to_the_same_bits(sim, no_report):
    start = sim.model.copy()
    options = {"bands": [(0, 1.5), (0, 3)], "iterations": 2}
    whole = starsem.invert(sim, "data", **options, output="whole")
    expected = sim.model.vs

    def stop_in_the_second_band(_share):
        if Path("inversion/state/band-2/0001.npz").exists():
            raise KeyboardInterrupt

    sim.model, sim.progress = start, stop_in_the_second_band
    with pytest.raises(KeyboardInterrupt):
        starsem.invert(sim, "data", **options)
    saved = {path: path.stat().st_mtime_ns for path in Path("inversion").rglob("*.npz")}
    sim.progress = False
    for change, message in [({"smoothing": 900}, "bands"), ({"scale": 2}, "the data differ")]:
        with pytest.raises(starsem.InputError, match=message):
            starsem.invert(sim, "data", **options, **change)
    assert starsem.invert(sim, "data", **options).misfits == whole.misfits
    assert (sim.model.vs == expected).all()
    assert saved == {path: path.stat().st_mtime_ns for path in saved}


def test_a_stopped_inversion_leaves_the_model_of_its_last_iteration(sim, no_report):
    def stop_after_an_iteration(_share):
        if Path("inversion/model.h5").exists():
            raise KeyboardInterrupt

    sim.progress = stop_after_an_iteration
    with pytest.raises(KeyboardInterrupt):
        starsem.invert(sim, "data", iterations=3)
    sim.progress = False
    starsem.invert(sim, "data", iterations=1, output="one")
    with h5py.File("inversion/model.h5") as file:
        assert file["vs"][:].ravel() == pytest.approx(sim.gather(sim.model.vs), rel=1e-12)


def test_going_on_never_puts_an_earlier_bands_model_back(sim, no_report):
    start = sim.model.copy()
    starsem.invert(sim, "data", bands=[(0, 1.5), (0, 3)], iterations=1)
    latest = sim.gather(sim.model.vs)
    history = Path("inversion/history.csv")
    history.unlink()

    def stop_in_the_second_band(_share):
        if history.exists() and "\n2,1," in history.read_text():
            raise KeyboardInterrupt

    sim.model, sim.progress = start, stop_in_the_second_band
    with pytest.raises(KeyboardInterrupt):
        starsem.invert(sim, "data", bands=[(0, 1.5), starsem.Band((0, 3), 2)], iterations=1)
    with h5py.File("inversion/model.h5") as file:
        assert file["vs"][:].ravel() == pytest.approx(latest, rel=1e-12)


def test_a_shot_without_data_does_not_take_those_of_another(sim):
    Path("data/a/all.mseed").rename("data/a.mseed")
    Path("data/b").rename("elsewhere")
    assert sim.compare(sim.shots[1], "elsewhere")[0].misfit > 0
    with pytest.raises(starsem.InputError, match="data/b: cannot be read"):
        sim.compare(sim.shots[1], "data")


def test_starting_afresh_loses_neither_the_starting_model_nor_results_to_a_slip(
    sim, simulate, case, no_report
):
    starsem.invert(sim, "data", iterations=1)
    files = {path: path.read_bytes() for path in Path("inversion").rglob("*.*")}
    with pytest.raises(starsem.InputError, match="dta/a: cannot be read"):
        starsem.invert(sim, "dta", overwrite=True)
    later = simulate(case, ['material=[{model="inversion/model.h5"}]'])
    with pytest.raises(starsem.InputError, match="the case reads this"):
        starsem.invert(later, "data", overwrite=True)
    assert files == {path: path.read_bytes() for path in files}
    assert starsem.invert(sim, "data", iterations=1, overwrite=True).misfits[0][0] < float(
        files[Path("inversion/history.csv")].split()[1].split(b",")[2]
    )


def test_a_killed_job_goes_on_with_more_ranks(sim, python, no_report):
    Path("inversion.toml").write_text(SETTINGS)
    job = subprocess.Popen([sys.executable, *COMMAND], stdout=subprocess.DEVNULL)
    assert wait_for(job, Path("inversion/state/band-1/0001.npz"))
    job.kill()
    job.wait()
    first = Path("inversion/state/band-1/0001.npz").stat().st_mtime_ns
    assert not Path("inversion/report.html").exists()
    assert python(*COMMAND, ranks=2).stdout.count("The report is") == 1
    assert Path("inversion/state/band-1/0001.npz").stat().st_mtime_ns == first

    bands = [starsem.Band((0, 1.5), misfit="correlation"), (0, 3)]
    starsem.invert(sim, "data", smoothing=(800, 500), iterations=2, bands=bands, output="whole")
    with h5py.File("inversion/model.h5") as file:
        assert file["vs"][:].ravel() == pytest.approx(sim.gather(sim.model.vs), rel=1e-8)


def test_bad_settings_are_refused_and_no_file_is_lost(sim, monkeypatch, capsys):
    for change, message in [
        ({"parameters": ["rho"]}, "some of density, vp, vs"),
        ({"bounds": {"vs": (3600, 4000)}}, "vs starts at 3500"),
        ({"bounds": {"vp": (5000, 7000)}}, "not among the parameters"),
        ({"bands": [(0, 1), (2, 1)]}, "must ascend"),
        ({"bands": (0.1, 1)}, "a band: needs the shape"),
        ({"iterations": 0}, "from 1 up"),
        ({"misfit": "l2"}, "choose from waveform"),
        ({"mask": 2}, "from 0 to 1"),
    ]:
        with pytest.raises(starsem.InputError, match=message):
            starsem.invert(sim, "data", **change)
    Path("model.h5").write_text("mine")
    with pytest.raises(starsem.InputError, match="no inversion wrote it"):
        starsem.invert(sim, "data", output=".", overwrite=True)
    assert Path("model.h5").read_text() == "mine"

    from starsem.inversion.command import main

    monkeypatch.setenv("STARSEM_ALONE", "1")
    monkeypatch.setattr("sys.argv", ["starsem-invert", "inversion.toml"])
    for text, message in [
        ("smoothng = 1", "'smoothng' is not a key"),
        ("case = 1", "must be text"),
    ]:
        Path("inversion.toml").write_text("\ufeff" + text + "\r\n")
        assert main() == 2
        assert message in capsys.readouterr().err
