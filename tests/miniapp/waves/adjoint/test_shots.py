"""Cases with many shots give what their shots give one by one."""

import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from meshes import CMTSOLUTION
from small_case import SMALL_CASE
from starsem_program import Program

MEDIUM, REST = SMALL_CASE.replace("steps = 100", "steps = 100\nstart = -0.4").split("[[source]]")
RECEIVER = "[[receiver]]" + REST.split("[[receiver]]")[1]
OTHERS = '[[receiver]]\nname = "YY.B"\nposition = [900, 800, 3000]\n'
SHOTS = {
    name: "[[source]]" + REST.split("[[receiver]]")[0].replace("1300", x) + own
    for name, x, own in (("west", "1300", ""), ("mid", "2100", OTHERS), ("east", "3100", ""))
}
CASE = MEDIUM + RECEIVER
for shot_name, shot in SHOTS.items():
    CASE += f'[[shot]]\nname = "{shot_name}"\n' + shot.replace("[[", "[[shot.")
SLOWER = "--set=material[0].vs=3300"
CORE = ["--cpus", 1]


def kernels(folder):
    with h5py.File(folder / "kernels.h5") as file:
        return {name: file[name][:] for name in ("rho", "alpha", "beta", "hess", "hess_adjoint")}


def traces(folder):
    return {path.name: np.loadtxt(path) for path in folder.glob("*.semd")}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """Has the data of all shots, and each one's own results."""
    starsem = Program(tmp_path_factory.mktemp("alone"))
    (starsem.folder / "shots.toml").write_text(CASE)
    starsem("run", "shots.toml", *CORE, SLOWER, "--output", "data")
    for name, own in SHOTS.items():
        (starsem.folder / "one.toml").write_text(MEDIUM + own + RECEIVER * (name != "mid"))
        observed = ["--observed", f"data/seismograms/{name}"]
        starsem("adjoint", "one.toml", *CORE, *observed, "--output", name)
    return starsem


@pytest.fixture
def adjoint(starsem, alone):
    (starsem.folder / "shots.toml").write_text(CASE)
    shutil.copytree(alone.folder / "data/seismograms", starsem.folder / "data")
    return ["adjoint", "shots.toml", "--observed", "data"]


def assert_traces_as_alone(starsem, alone, folders=SHOTS):
    for name, folder in zip(SHOTS, folders, strict=True):
        got = traces(starsem.folder / "output/seismograms" / folder)
        expected = traces(alone.folder / name / "seismograms")
        assert len(expected) == 3 and got.keys() == expected.keys()
        for file, trace in expected.items():
            assert np.abs(got[file] - trace).max() < 1e-4 * np.abs(trace[:, 1]).max()


def assert_as_alone(starsem, alone):
    assert_traces_as_alone(starsem, alone)
    misfits = {name: alone.summary(name)["misfit"] for name in SHOTS}
    assert starsem.summary()["shot_misfits"] == pytest.approx(misfits, rel=1e-3, abs=0)
    assert starsem.summary()["misfit"] / sum(misfits.values()) == pytest.approx(1, 1e-3)
    each = [kernels(alone.folder / name) for name in SHOTS]
    for name, got in kernels(starsem.folder / "output").items():
        expected = sum(own[name] for own in each)
        assert np.abs(got - expected).max() < 1e-3 * np.abs(expected).max()


@pytest.mark.parametrize(
    ("options", "ranks"), [([], 1), (["--shots-at-once", 2, "--blocks", 3, "--memory", "8M"], 2)]
)
def test_the_kernels_and_misfits_are_the_shots_sums(
    starsem, alone, adjoint, device, options, ranks
):
    starsem(*adjoint, *device, *options, ranks=ranks)
    assert_as_alone(starsem, alone)


@pytest.mark.parametrize("blocks", [1, 3])
def test_shots_side_by_side_keep_their_own_traces(starsem, alone, device, blocks):
    """They are more than go through the steps together."""
    copies = (f"[[shot]]\n{shot.replace('[[', '[[shot.')}" for shot in [*SHOTS.values()] * 2)
    (starsem.folder / "shots.toml").write_text(CASE + "".join(copies))
    starsem("run", "shots.toml", *device, "--shots-at-once", 9, "--blocks", blocks)
    for folders in (SHOTS, ["0004", "0005", "0006"], ["0007", "0008", "0009"]):
        assert_traces_as_alone(starsem, alone, folders)
    assert starsem.summary()["steps"] == 900
    assert starsem.summary()["figures"] == {"shots": 9, "shots_at_once": 9}


def test_how_many_run_at_once_changes_no_bit(starsem, adjoint, device):
    results = []
    for count in (1, 3):
        starsem(*adjoint, *device, "--deterministic", "--shots-at-once", count, "--overwrite")
        results.append([starsem.summary()[key] for key in ("kernels", "shot_misfits")])
    assert results[0] == results[1]


def interrupt(starsem, words, how):
    """Once there is a checkpoint."""
    process = subprocess.Popen([starsem.path, *map(str, words)], cwd=starsem.folder)
    while not (starsem.folder / "output/checkpoint.h5").exists():
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(how)
    assert process.wait() == (75 if how == signal.SIGTERM else -how)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_goes_on_at_the_shot_where_it_stopped(starsem, adjoint, how):
    words = [*adjoint, *CORE, "--deterministic", "--set=mesh.elements=[6, 6, 4]", "--blocks", 2]
    starsem(*words, "--output", "whole")
    interrupt(starsem, words, how)
    shutil.move(starsem.folder / "output/.starsem/shots", starsem.folder / "away")
    assert "shot west are gone" in starsem.refuses(*words, "--resume")
    shutil.move(starsem.folder / "away", starsem.folder / "output/.starsem/shots")
    assert " of 3 shots" in starsem(*words, "--resume", "--shots-at-once", 2).stdout
    assert starsem.summary()["resumed_after"] >= 100
    for key in ("kernels", "shot_misfits"):
        assert starsem.summary()[key] == starsem.summary("whole")[key]
    for path in (starsem.folder / "whole").glob("seismograms/*/*"):
        resumed = starsem.folder / "output" / path.relative_to(starsem.folder / "whole")
        assert resumed.read_text() == path.read_text()
    assert not (starsem.folder / "output/.starsem/shots").exists()
    assert "finished run" in starsem(*words, "--resume").stdout


def test_new_results_replace_those_of_other_shots_but_never_the_data(starsem, adjoint):
    starsem("run", "shots.toml", *CORE)
    own = [*adjoint[:3], "output/seismograms", "--overwrite"]
    assert "would overwrite" in starsem.refuses(*own)
    (starsem.folder / "output/seismograms/mid/notes.txt").write_text("mine")
    renamed = ["--set=shot[0].name=a", "--set=shot[1].name=b", '--set=output.formats=["asdf"]']
    starsem("run", "shots.toml", *CORE, *renamed, "--overwrite")
    left = sorted(path.name for path in (starsem.folder / "output/seismograms").rglob("*"))
    assert left == ["a.h5", "b.h5", "east.h5", "mid", "notes.txt"]
    starsem(*own[:-1], *CORE, *renamed, "--output", "fit")
    assert starsem.summary("fit")["misfit"] < 1e-20


def test_a_folder_of_events_gives_each_its_name_date_and_stations(starsem):
    obspy = pytest.importorskip("obspy")
    events = starsem.folder / "events"
    (events / "c").mkdir(parents=True)
    for name, shift in (("CMTSOLUTION_a", 0), ("b.cmt", 60), ("c/CMTSOLUTION", 3600)):
        lines = CMTSOLUTION.splitlines()
        lines[2] = f"time shift: {shift}"
        (events / name).write_text("\n".join(lines))
    (events / "STATIONS_a").write_text("OWN ZZ 1000 1000 0 0\n")
    (events / "README").write_text("three events")
    (starsem.folder / "case.toml").write_text(MEDIUM + RECEIVER + '[[shot]]\nfolder = "events"')
    starsem("run", "case.toml", *CORE, '--set=output.formats=["miniseed"]')
    a, b, c = (obspy.read(starsem.folder / f"output/seismograms/{name}/*")[0] for name in "abc")
    assert [own.stats.station for own in (a, b, c)] == ["OWN", "A", "A"]
    assert [own.stats.starttime - a.stats.starttime for own in (b, c)] == [60, 3600]
    starsem("run", "output/resolved.toml", *CORE, "--output", "again")
    assert obspy.read(starsem.folder / "again/seismograms/c/*")[0] == c


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--set=shot[2].name=West", "West is used twice"),
        ("--set=shot[2].name=../up", "becomes a folder's name"),
        ("--set=shot[2].name=other", "data/other: cannot be read"),
        ("--set=shot[2].observed=data/mid", "shot east: data/mid: has no trace for any receiver"),
        ("--set=shot[2].source[0].position=[0, 0, 9000]", "of shot east"),
        ("--set=snapshots.volume_every=5", "does not go with [[shot]]"),
        ('--set=shot=[{folder="data"}]', "has no event"),
    ],
)
def test_a_fault_of_the_last_shot_is_named_before_the_first_runs(starsem, adjoint, option, message):
    result = starsem(*adjoint, *CORE, option, status=2)
    assert message in result.stderr
    assert "steps of" not in result.stdout


def test_the_gradient_of_several_shots_leaves_a_remainder_of_second_order(starsem, adjoint):
    options = [*CORE, "--precision", "fp64", "--set=boundary={}", "--set=data.band=[1, 4]"]

    def misfit_at(change):
        starsem(*adjoint, *options, f"--set=material[0].vs={3500 * (1 + change)!r}", "--overwrite")
        return starsem.summary()["misfit"]

    start = misfit_at(0)
    slope = starsem.summary()["kernels"]["beta"]["integral"]
    coarse, fine = (misfit_at(h) - start - h * slope for h in (1e-4, 1e-5))
    assert np.log10(coarse / fine) == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("workload", ["elastic", "adjoint"])
def test_bench_counts_the_steps_of_all_shots(starsem, device, workload):
    size = ["--elements", "3x3x3", "--steps", 12, "--shots", 5, "--shots-at-once", 2]
    assert "Checked" in starsem("bench", workload, *size, *device, "--output", "output").stdout
    summary = starsem.summary()
    assert summary["ns_per_element_step"] == pytest.approx(1e9 * summary["loop_seconds"] / 27 / 60)
