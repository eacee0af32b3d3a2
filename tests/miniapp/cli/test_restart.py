"""Runs that are stopped or killed go on to the same result."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from stopping import run_short_jobs, start, stop, wait_for

SAME_BITS = ["--deterministic", "--blocks", 3]


@pytest.fixture
def long_case(case):
    text = case.read_text().replace("dt = 0.01\nsteps = 100", "steps = 900")
    case.write_text(text + '[output]\nfields = ["displacement", "acceleration"]\n')
    return case


def test_twenty_kills_change_no_bit(starsem, long_case):
    run = ["run", long_case, "--set", "time.steps=4000", "--cpus", 1, *SAME_BITS]
    starsem(*run, "--output", "whole")
    draft = starsem.folder / "output" / "checkpoint.h5.draft"
    generator = random.Random(1)
    caught_writing = 0
    for kill in range(20):
        draft.unlink(missing_ok=True)
        process = start(starsem, *run, "--resume", "--checkpoint-every", 7)
        assert wait_for(process, draft)
        time.sleep(generator.uniform(0, 0.04) if kill % 2 else 0)
        process.kill()
        process.communicate()
        caught_writing += draft.exists()
    starsem(*run, "--resume")
    assert caught_writing > 0
    assert starsem.summary()["resumed_after"] > 0
    assert starsem.traces() == starsem.traces("whole")
    assert not list(starsem.folder.glob("output/checkpoint*"))
    assert "finished" in starsem(*run, "--resume").stdout


@pytest.mark.usefixtures("all_media")
@pytest.mark.parametrize("scheme", ["newmark", "stormer3"])
def test_a_stopped_run_resumes_on_other_ranks_blocks_and_devices(
    starsem, long_case, device, scheme
):
    run = ["run", long_case, "--set", f"time.scheme={scheme}"]
    starsem(*run, "--cpus", 1, "--blocks", 3, "--output", "whole")
    stop(starsem, *run, "--cpus", 1, "--blocks", 3, every=65, by=signal.SIGTERM)
    starsem(*run, *device, "--blocks", 2, "--resume", "--checkpoint-every", 400, ranks=2)
    assert 0 < starsem.summary()["resumed_after"] < 900
    for name, text in starsem.traces("whole").items():
        expected, got = (np.loadtxt(t.splitlines()) for t in (text, starsem.traces()[name]))
        assert np.array_equal(got[:, 0], expected[:, 0])
        assert np.linalg.norm(got[:, 1] - expected[:, 1]) < 1e-4 * np.linalg.norm(expected[:, 1])


@pytest.mark.usefixtures("all_media")
@pytest.mark.parametrize("options", [[], ["--storage", "fp16", "--kernel-every", 4]])
def test_an_adjoint_run_resumes_to_the_same_kernels(starsem, long_case, device, options):
    case = [long_case, "--set", "time.scheme=stormer3", "--set", "time.dt=0.01", *device]
    starsem("run", *case, "--set", "material[0].vs=3300", "--output", "data")
    adjoint = ["adjoint", *case, "--observed", "data/seismograms", "--memory", "20M", *SAME_BITS]
    adjoint += options
    starsem(*adjoint, "--output", "whole")
    stop(starsem, *adjoint)
    other = [word if word != "data/seismograms" else "whole/seismograms" for word in adjoint]
    assert "other traces" in starsem.refuses(*other, "--resume")
    run_short_jobs(starsem, *adjoint, until=lambda saved: saved["steps_done"] > 0)
    starsem(*adjoint, "--resume")
    assert 0 < starsem.summary()["resumed_after"] < 900
    assert starsem.traces() == starsem.traces("whole")
    assert starsem.summary()["misfit"] == starsem.summary("whole")["misfit"]
    got, expected = (h5py.File(starsem.folder / f / "kernels.h5") for f in ("output", "whole"))
    assert all(np.array_equal(got[name], table) for name, table in expected.items())


def test_snapshots_go_on_where_they_stopped(starsem, long_case):
    run = ["run", long_case, "--cpus", 1, *SAME_BITS, "--set", "snapshots.volume_every=65"]
    starsem(*run, "--output", "whole")
    stop(starsem, *run)
    starsem(*run, "--resume")
    got, expected = (h5py.File(starsem.folder / f / "volume.h5") for f in ("output", "whole"))
    assert all(np.array_equal(got[name], table) for name, table in expected.items())


def test_a_surface_movie_keeps_its_rows_in_other_blocks(starsem, long_case):
    run = ["run", long_case, "--cpus", 1, "--set", "snapshots.surface_every=65"]
    starsem(*run, "--blocks", 3, "--output", "whole")
    run_short_jobs(starsem, *run, "--blocks", 3, until=lambda saved: saved["steps_done"] > 0)
    starsem(*run, "--blocks", 4, "--resume", ranks=2)
    assert starsem.summary()["resumed_after"] < 800
    got, expected = (h5py.File(starsem.folder / f / "surface.h5") for f in ("output", "whole"))
    frames = [f"displacement_{step}" for step in range(0, 900, 65)]
    size = max(np.abs(expected[name]).max() for name in frames)
    assert all(np.abs(got[name][:] - expected[name]).max() < 1e-4 * size for name in frames)


def test_snapshots_of_another_run_or_an_earlier_step_are_refused(starsem, long_case):
    run = ["run", long_case, "--cpus", 1, "--set=snapshots.surface_every=9", "--resume"]
    run += ["--set=time.steps=9000"]
    output = starsem.folder / "output"
    stop(starsem, *run)
    other = output.rename(starsem.folder / "other")
    stop(starsem, *run)
    early = (output / "surface.h5.draft").read_bytes()
    shutil.copy(other / "surface.h5.draft", output)
    assert "belongs to another run" in starsem.refuses(*run)
    (output / "surface.h5.draft").write_bytes(early)
    with h5py.File(output / "surface.h5.draft", "r+") as file:
        file.attrs["next_frame"] = 9
    assert "older than the checkpoint" in starsem.refuses(*run)


def test_a_model_that_changed_away_from_the_elements_centres_is_refused(starsem, long_case):
    starsem("run", long_case, "--set=snapshots.volume_every=900", "--output", "model")
    run = ["run", long_case, "--cpus", 1, "--set=material=[{model='model/volume.h5'}]"]
    stop(starsem, *run)
    with h5py.File(starsem.folder / "model" / "volume.h5", "r+") as file:
        file["vs"][0] = 3000
    assert "meshes or models" in starsem.refuses(*run, "--resume")


def test_a_checkpoint_that_is_damaged_or_of_another_run_is_refused(starsem, long_case):
    run = ["run", long_case, "--cpus", 1]
    stop(starsem, *run)
    assert "--resume" in starsem.refuses(*run)
    assert "another case" in starsem.refuses(*run, "--resume", "--set", "material[0].vs=3400")
    assert "run in fp32" in starsem.refuses(*run, "--resume", "--precision", "fp64")
    path = starsem.folder / "output" / "checkpoint.h5"
    whole = path.read_bytes()
    with h5py.File(path) as file:
        inside = file["node_motion"].id.get_chunk_info(0).byte_offset + 999
    for damaged in (
        whole[:-9],
        b"",
        whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :],
    ):
        path.write_bytes(damaged)
        assert "cut short or damaged" in starsem.refuses(*run, "--resume")


def test_a_disk_without_room_leaves_the_last_checkpoint_usable(starsem, long_case):
    run = ["run", long_case, "--cpus", 1, *SAME_BITS]
    starsem(*run, "--output", "whole")
    stop(starsem, *run)
    (starsem.folder / "output" / "checkpoint.h5.draft").symlink_to("/dev/full")
    assert "any earlier one is intact" in starsem.refuses(
        *run, "--resume", "--checkpoint-every", 100, status=1
    )
    starsem(*run, "--resume")
    assert starsem.traces() == starsem.traces("whole")


def test_a_file_that_cannot_grow_in_mid_write_leaves_the_last_checkpoint_usable(starsem, long_case):
    run = ["run", long_case, "--cpus", 1, *SAME_BITS]
    starsem(*run, "--output", "whole")
    stop(starsem, *run)
    room = (starsem.folder / "output" / "checkpoint.h5").stat().st_size // 2

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    failed = subprocess.run(
        [starsem.path, *map(str, run), "--resume", "--checkpoint-every", "100"],
        cwd=starsem.folder,
        env=os.environ | {"PMIX_MCA_gds": "hash"},  # MPI's own files would meet the limit first
        preexec_fn=limit_files,
        capture_output=True,
        text=True,
        check=False,
    )
    assert failed.returncode == 1, failed.stderr
    assert "any earlier one is intact" in failed.stderr
    starsem(*run, "--resume")
    assert starsem.traces() == starsem.traces("whole")


def test_a_globe_resumes_with_the_coriolis_part_of_its_cores_motion(starsem, globe):
    run = ["run", globe, "--set=globe.rotation=true", "--set=globe.rotation_rate=0.01"]
    run += ["--set=time.steps=600", "--set=mesh.elements=1", "--set=source[0].depth=2500e3"]
    starsem(*run, "--output", "whole")
    stop(starsem, *run, every=150)
    starsem(*run, "--blocks", 3, "--resume")
    assert starsem.summary()["resumed_after"] >= 150
    assert starsem.difference("output", "whole") < 1e-4
