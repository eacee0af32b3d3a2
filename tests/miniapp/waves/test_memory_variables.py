"""Steps in pairs, and packed arrays, give what plain ones do."""

import itertools
import os
import signal
import subprocess

import h5py
import numpy as np
import pytest
from meshes import write_table
from stopping import checkpoint_numbers

LOSSY = ["--set=material[0].q_mu=20", "--set=time.steps=160"]
BULK = "--set=material[0].q_kappa=45"
SHALE = "density=2700, vpv=5400, vph=6000, vsv=3000, vsh=3500, eta=0.9, q_mu=20"


def paired_form(options):
    """With Q_mu alone, the memory variables are displacements."""
    return 1 if options else 2


@pytest.fixture
def plain(starsem):
    """A plug-in's variant that takes no packed arrays, and is right in so small a mesh."""
    return ["--plugin", starsem.build / "lib" / "faulty_plugin.so", "--codelet", "force=at_scale"]


def stop_after(starsem, steps, *words):
    """Kills a run at its first checkpoint, and returns the forms that the elements have there."""
    process = subprocess.Popen(
        [starsem.path, *map(str, words), f"--checkpoint-every={steps}"],
        cwd=starsem.folder,
        env=os.environ | {"LD_PRELOAD": str(starsem.build / "tests" / "libpause_at_renames.so")},
    )
    while os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]):
        is_there = (starsem.folder / "output" / "checkpoint.h5").exists()
        os.kill(process.pid, signal.SIGKILL if is_there else signal.SIGCONT)
    process.wait()
    assert checkpoint_numbers(starsem)["steps_done"] == steps
    with h5py.File(starsem.folder / "output" / "checkpoint.h5") as file:
        return set(np.unique(file["element_memory_in_pairs"]))


@pytest.mark.parametrize(
    "options",
    [
        [],
        [BULK],
        ["--set=attenuation.solids=1"],
        [BULK, "--set=attenuation.solids=1"],
        ["--set=attenuation={solids=5, band=[0.002, 8]}"],
        [f"--set=material=[{{{SHALE}}}]"],
        [f"--set=material=[{{{SHALE}, axis=[1, 2, 3]}}]"],
    ],
    ids=["shear", "both", "one solid in shear", "one solid", "five solids", "upright", "tilted"],
)
def test_packed_arrays_change_only_the_rounding(starsem, case, device, plain, options):
    starsem("run", case, *LOSSY, *options, *device, "--output", "packed")
    starsem("run", case, *LOSSY, *options, *device, *plain)
    assert starsem.difference("packed", "output") < 1e-5


def test_a_q_that_varies_within_elements_keeps_the_strains_memory(starsem, case, plain):
    corners = itertools.product([0, 3000], [0, 4000], [0, 4000])
    rows = [(x, y, z, 6000, 3500, 2700, 30 + z / 15, 15 + z / 30) for z, y, x in corners]
    head = [[0, 0, 0, 4000, 4000, 3000], [4000, 4000, 3000], [2, 2, 2], [0, 9000] * 3]
    write_table(starsem.folder / "g", [*head, *rows], counted=False)
    run = ["run", case, LOSSY[1], '--set=material=[{grid="g", q_kappa=9999}]']
    starsem(*run, *plain, "--output", "plain")
    assert stop_after(starsem, 3, *run) == {1}
    starsem(*run, "--resume")
    assert starsem.difference("plain", "output") < 1e-5


def test_a_solid_that_forgets_within_a_step_is_not_paired(starsem, case):
    run = ["run", case, *LOSSY, "--set=attenuation={solids=4, band=[0.1, 60]}"]
    assert stop_after(starsem, 3, *run) == {0}


@pytest.mark.parametrize("steps", [61, 62])
@pytest.mark.parametrize("options", [[], [BULK], [BULK, "--storage=fp16"]], ids=str)
def test_a_run_resumes_to_the_same_bits_within_a_pair_and_after_it(
    starsem, case, device, steps, options
):
    run = ["run", case, *LOSSY, *options, *device, "--deterministic", "--blocks", 2]
    starsem(*run, "--output", "whole")
    assert stop_after(starsem, steps, *run) == {paired_form(options)}
    starsem(*run, "--resume")
    assert starsem.traces() == starsem.traces("whole")


@pytest.mark.parametrize("steps", [61, 62])
@pytest.mark.parametrize("is_paired_first", [True, False])
@pytest.mark.parametrize(
    ("options", "tolerance"), [([], 1e-5), ([BULK], 1e-5), ([BULK, "--storage=fp16"], 3e-4)]
)
def test_a_run_resumes_in_the_other_form(
    starsem, case, plain, steps, is_paired_first, options, tolerance
):
    run = ["run", case, *LOSSY, *options, "--gpus", 0]
    first, second = ([], plain) if is_paired_first else (plain, [])
    starsem(*run, "--output", "whole")
    assert stop_after(starsem, steps, *run, *first) == {is_paired_first * paired_form(options)}
    starsem(*run, *second, "--blocks", 3, "--resume")
    assert starsem.difference("output", "whole") < tolerance


def test_a_benchmarks_check_finds_the_same_forces_in_both_forms(starsem, plain):
    assert (
        "Checked"
        in starsem("bench", "attenuation", "--elements", "4x4x4", "--steps", 4, *plain).stdout
    )
