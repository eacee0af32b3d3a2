"""What the program makes of the way in which it was started."""

import pytest
from reference import ELASTIC, trace_error

BENCH = ["bench", "--elements", "3x3x3", "--steps", 2, "--output", "output"]


@pytest.mark.parametrize("count", ["SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"])
def test_one_of_several_copies_that_mpi_has_not_joined_is_refused(starsem, count):
    assert "--mpi=pmix" in starsem(*BENCH, env={count: "4"}, status=2).stderr
    assert not (starsem.folder / "output").exists()


@pytest.mark.parametrize(
    "env",
    [
        {"SLURM_NTASKS": "4"},  # a batch script that calls the program itself
        {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "1"},  # srun -n 1
        {"SLURM_STEP_NUM_TASKS": "4", "OMPI_COMM_WORLD_SIZE": "1"},  # mpirun -n 1 within a step
        {"SLURM_STEP_NUM_TASKS": "4", "STARSEM_ALONE": "1"},
    ],
)
def test_one_rank_runs_where_one_is_meant(starsem, env):
    starsem(*BENCH, env=env)
    assert starsem.summary()["ranks"] == 1


def test_copies_that_are_to_run_alone_do_so_under_mpirun(starsem):
    result = starsem(*BENCH[:-2], "--cpus", 1, env={"STARSEM_ALONE": "1"}, ranks=2)
    assert result.stdout.count("On 1 rank ") == 2


@pytest.mark.usefixtures("gpu")
def test_ranks_that_share_a_gpu_get_the_right_traces_and_a_warning(starsem):
    """With so many neighbours, halos often come before their receives."""
    one_card = {"CUDA_VISIBLE_DEVICES": "0", "HIP_VISIBLE_DEVICES": "0"}
    one_card["LD_PRELOAD"] = ""  # or split-gpu.sh, around the tests, gives each rank its own
    result = starsem("run", ELASTIC / "case.toml", "--gpus", 1, ranks=4, env=one_card)
    assert result.stderr.count("4 ranks take turns on one GPU") == 1
    assert trace_error(starsem.folder / "output" / "seismograms") < 1e-3
