"""Nodes that keep their momentum give what tracked ones do, and a checkpoint serves both."""

import h5py
import numpy as np
import pytest
from stopping import checkpoint_numbers, run_short_jobs

STORMER = ["--set=time.scheme=stormer3", "--set=time.dt=0.008", "--blocks=2"]
STEP_BY_STEP = ["--codelet=kernel_inertia=reference"]

pytestmark = pytest.mark.usefixtures("all_media")


def assert_same_tables(starsem, name, tolerance):
    with h5py.File(starsem.folder / "output" / name) as got:
        for key, table in h5py.File(starsem.folder / "tracked" / name).items():
            assert np.abs(got[key][:] - table[:]).max() <= tolerance * np.abs(table[:]).max(), key


@pytest.mark.parametrize("field", ["displacement", "velocity", "acceleration", "pressure"])
def test_extrapolated_momenta_give_what_extrapolated_forces_do(starsem, case, device, field):
    run = ["run", case, *STORMER, *device, "--precision=fp64", f"--set=output.fields=['{field}']"]
    run += ["--set=snapshots={volume_every = 33, fields = ['velocity', 'acceleration']}"]
    starsem(*run, "--unfused", "--output", "tracked")
    starsem(*run)
    assert_same_tables(starsem, "volume.h5", 1e-6)
    starsem(*run[:-1], "--overwrite")
    assert starsem.difference("output", "tracked") < 1e-6


@pytest.mark.parametrize(
    ("first", "then", "storage", "tolerance"),
    [
        ([], [], "native", 1e-4),
        ([], ["--unfused"], "native", 1e-4),
        (["--unfused"], [], "native", 1e-4),
        (["--unfused"], [], "fp16", 3e-3),
        ([], ["--unfused"], "fp16", 3e-3),
    ],
)
def test_stormer3_resumes_with_or_without_a_separate_makeext(
    starsem, case, first, then, storage, tolerance
):
    run = ["run", case, *STORMER, "--cpus=1", "--set=time.steps=300", f"--storage={storage}"]
    run += ["--set=output.fields=['acceleration']"]
    starsem(*run, "--unfused", "--output", "tracked")
    run_short_jobs(starsem, *run, *first, until=lambda saved: saved["steps_done"] > 0)
    starsem(*run, *then, "--resume")
    assert 0 < starsem.summary()["resumed_after"] < 300
    assert starsem.difference("output", "tracked") < tolerance


def adjoint_of(starsem, case, *options):
    words = [case, *options, "--set=time.steps=300", "--precision=fp64"]
    starsem("run", *words, "--set=material[0].vs=3300", "--output", "data")
    return ["adjoint", *words, "--observed", "data/seismograms"]


@pytest.mark.parametrize("scheme", [[], STORMER])
@pytest.mark.parametrize("stride", [1, 2])
def test_snapshots_of_plain_nodes_give_the_same_kernels(starsem, case, device, scheme, stride):
    adjoint = [*adjoint_of(starsem, case, *scheme, *device), f"--kernel-every={stride}"]
    starsem(*adjoint, *STEP_BY_STEP, "--codelet=update=reference", "--output", "tracked")
    starsem(*adjoint, "--memory=30M")
    assert starsem.summary()["replay"]["checkpoints"] > 0
    assert_same_tables(starsem, "kernels.h5", 1e-6)


@pytest.mark.parametrize(("first", "then"), [([], STEP_BY_STEP), (STEP_BY_STEP, [])])
def test_sums_in_batches_and_step_by_step_resume_each_other(starsem, case, first, then):
    adjoint = adjoint_of(starsem, case, *STORMER, "--cpus=1")
    starsem(*adjoint, *STEP_BY_STEP, "--output", "tracked")
    run_short_jobs(starsem, *adjoint, *first, until=lambda saved: saved["steps_done"] > 0)
    starsem(*adjoint, *then, "--resume")
    assert 0 < starsem.summary()["resumed_after"] < 300
    assert_same_tables(starsem, "kernels.h5", 1e-6)


@pytest.mark.parametrize("field", ["acceleration", "pressure"])
def test_an_adjoint_run_that_resumes_in_its_first_sweep_records_the_same(starsem, case, field):
    options = ["--cpus=1", f"--set=output.fields=['displacement', '{field}']"]
    adjoint = [*adjoint_of(starsem, case, *options), "--kernel-every=2"]
    starsem(*adjoint, "--output", "whole")
    run_short_jobs(starsem, *adjoint, until=lambda saved: saved["forward_steps_done"] > 20)
    assert checkpoint_numbers(starsem)["steps_done"] == 0
    starsem(*adjoint, "--resume")
    assert starsem.difference("output", "whole") < 1e-6
