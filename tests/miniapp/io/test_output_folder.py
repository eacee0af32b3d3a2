"""A run loses nothing that was in its output folder, and --resume knows whose results they are."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import h5py
import pytest

ONE = ["--cpus", 1, "--quiet"]


def start(starsem, *words, **options):
    words = [starsem.path, *map(str, words)]
    return subprocess.Popen(words, cwd=starsem.folder, stdout=subprocess.DEVNULL, **options)


def results(folder):
    """What a reader finds there, but for the times that a run took and its checkpoint."""
    found = {}
    for path in [*folder.glob("[!.]*"), *folder.glob("seismograms/*")]:
        if not path.is_file() or path.suffix == ".draft" or path.name == "checkpoint.h5":
            continue
        if path.name == "summary.json":
            found[path.name] = json.loads(path.read_text())["steps"]
        elif path.suffix == ".h5":
            with h5py.File(path) as file:
                found[path.name] = {name: table[:].tobytes() for name, table in file.items()}
        else:
            found[path.name] = path.read_bytes()
    return found


@pytest.fixture
def two_runs(starsem, case):
    """Two commands whose files differ in name and content, each with its whole results."""
    stations = "".join(f"S{s} XX {100 * s} 900 0 0\n" for s in range(30))
    case.with_name("STATIONS").write_text(stations)
    first = ["run", case, *ONE, "--set=output.formats=['ascii', 'sac']"]
    second = ["run", case, *ONE, "--set=time.steps=300", "--set=snapshots.surface_every=50"]
    second += ["--set=receiver=[{file='STATIONS'}, {name='XX.A', position=[0, 0, 0]}]"]
    runs = []
    for number, words in enumerate((first, second)):
        starsem(*words, "--output", f"whole{number}")
        runs.append((words, results(starsem.folder / f"whole{number}")))
    return runs


def test_twenty_kills_always_leave_whole_results(starsem, two_runs):
    output = starsem.folder / "output"
    began = time.monotonic()
    starsem(*two_runs[1][0], "--checkpoint-every", 60)
    seconds = time.monotonic() - began
    generator = random.Random(16)
    words, wanted = two_runs[0]
    for _ in range(20):
        goes_on = (output / "checkpoint.h5").exists()
        if not goes_on:
            words, wanted = two_runs[results(output) == two_runs[0][1]]
        option = "--resume" if goes_on else "--overwrite"
        process = start(starsem, *words, option, "--checkpoint-every", 60)
        time.sleep(generator.uniform(0.3, 1.1) * seconds)
        process.kill()
        assert process.wait() in (0, -signal.SIGKILL)
        assert results(output) in [whole for _, whole in two_runs]
    starsem(*words, "--resume" if (output / "checkpoint.h5").exists() else "--overwrite")
    assert results(output) == wanted


def test_between_any_two_renames_the_results_are_whole_and_a_kill_is_mended(starsem, two_runs):
    (_, old), (words, new) = two_runs
    output = starsem.folder / "whole0"
    env = os.environ | {"LD_PRELOAD": str(starsem.build / "tests" / "libpause_at_renames.so")}
    process = start(starsem, *words, "--overwrite", "--output", output, env=env)
    killed = []
    while os.WIFSTOPPED(status := os.waitpid(process.pid, os.WUNTRACED)[1]):
        assert results(output) in (old, new)
        if (output / ".starsem" / "next").exists():
            killed.append(shutil.copytree(output, starsem.folder / f"{len(killed)}", symlinks=True))
        os.kill(process.pid, signal.SIGCONT)
    assert status == 0
    assert results(output) == new
    assert [results(killed[0]), results(killed[-1])] == [old, new]
    for folder in killed[:: len(killed) // 4]:
        assert "finished run" in starsem(*words, "--resume", "--output", folder).stdout
        assert results(folder) == new
        assert not any(path.is_symlink() for path in folder.rglob("*"))


def test_a_write_that_fails_leaves_the_old_results(starsem, case):
    starsem("run", case)
    before = results(starsem.folder / "output")

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    env = os.environ | {"PMIX_MCA_gds": "hash"}  # MPI's own files would meet the limit first
    longer = ["run", case, "--overwrite", "--set=time.steps=400"]
    assert start(starsem, *longer, env=env, preexec_fn=limit_files).wait() == 1
    assert results(starsem.folder / "output") == before
    assert not list(starsem.folder.glob("output/.starsem/*/*"))


def test_a_folder_has_one_run_at_a_time(starsem, case):
    slow = start(starsem, "run", case, *ONE, "--set=time.steps=1000000", "--checkpoint-every", 99)
    while slow.poll() is None and not (starsem.folder / "output" / "checkpoint.h5").exists():
        time.sleep(0.01)
    slow.send_signal(signal.SIGSTOP)
    try:
        for option in ("--overwrite", "--resume", "--quiet"):
            assert "another run is writing" in starsem.refuses("run", case, option)
    finally:
        slow.kill()
        slow.wait()
    starsem("run", case, "--overwrite")


def test_files_that_starsem_did_not_write_are_kept(starsem, case):
    output = starsem.folder / "output"
    (output / "seismograms").mkdir(parents=True)
    beside = ["seismograms/IU.ANMO.BXZ.semd", "seismograms/XX.A.HXZ.filtered.semd", "surface.h5"]
    in_the_way = ["summary.json", "seismograms/XX.A.HXZ.semd"]
    for name in beside + in_the_way:
        (output / name).write_text("mine")
    for option in ("--resume", "--quiet"):
        assert "is not one of this folder's" in starsem.refuses("run", case, option)
    assert "summary.json.saved" in starsem("run", case, "--overwrite").stderr
    starsem("run", case, "--overwrite", "--set=receiver[0].name=XX.B")
    for name in beside + [f"{name}.saved" for name in in_the_way]:
        assert (output / name).read_text() == "mine"
    assert not (output / "seismograms" / "XX.A.HXX.semd").exists()


def test_a_run_does_not_replace_what_it_reads(starsem, case):
    starsem("run", case, "--set=snapshots.volume_every=100")
    (starsem.folder / "linked.h5").symlink_to("output/volume.h5")
    wavelet = "{type='file', path='output/seismograms/XX.A.HXZ.semd'}"
    for words in (
        ["run", case, "--set=material=[{model='linked.h5'}]"],
        ["run", case, f"--set=source[0].wavelet={wavelet}", "--set=material[0].vs=5000"],
        ["adjoint", case, "--observed", "output/seismograms"],
    ):
        assert "would overwrite" in starsem.refuses(*words, "--overwrite")


def test_a_finished_run_is_not_taken_for_one_with_other_inputs(starsem, case):
    stations = case.with_name("STATIONS")
    stations.write_text("A XX 2300 2600 0 0\n")
    listed = [case, *ONE, "--set=receiver=[{file='STATIONS'}]", "--resume"]
    starsem("run", *listed, "--set=material[0].vs=3300", "--output", "data")
    adjoint = ["adjoint", *listed, "--observed", "data/seismograms"]
    starsem(*adjoint)
    assert "finished run" in starsem(*adjoint, ranks=2).stdout
    for option in ("--misfit=traveltime", "--precision=fp64", "--kernel-every=2"):
        assert "adjoint --observed in fp32" in starsem.refuses(*adjoint, option)
    for path, old, new in (
        (stations, "2300", "2400"),
        (starsem.folder / "data/seismograms/XX.A.HXZ.semd", "e-0", "e-1"),
    ):
        text = path.read_text()
        path.write_text(text.replace(old, new))
        assert "read other traces, sources, stations" in starsem.refuses(*adjoint)
        path.write_text(text)
    (starsem.folder / "output" / "kernels.h5").unlink()
    assert "kernels.h5: is gone" in starsem.refuses(*adjoint)
