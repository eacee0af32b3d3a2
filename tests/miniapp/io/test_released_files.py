"""What the first release wrote still opens."""

import shutil

import h5py
import numpy as np
import pytest
from reference import DATA

RUN = ["run", "case.toml", "--set=snapshots.surface_every=20"]
ADJOINT = ["adjoint", "case.toml", "--adjoint-sources", "adjoint_sources"]


@pytest.fixture(autouse=True)
def released(starsem):
    shutil.copytree(DATA / "released", starsem.folder, dirs_exist_ok=True)


def assert_same_tables(starsem, name, output, other):
    with h5py.File(starsem.folder / output / name) as got:
        for key, table in h5py.File(starsem.folder / other / name).items():
            assert np.abs(got[key][:] - table[:]).max() <= 1e-4 * np.abs(table[:]).max(), key


def test_a_runs_checkpoint_goes_on_with_its_snapshots_and_its_band_of_q(starsem):
    starsem(*RUN, "--output", "stopped_run", "--resume")
    assert starsem.summary("stopped_run")["resumed_after"] == 30
    assert starsem.difference("stopped_run", "finished_run") < 1e-5
    assert_same_tables(starsem, "surface.h5", "stopped_run", "finished_run")


def test_an_adjoint_checkpoint_goes_on_to_the_same_kernels(starsem):
    starsem(*ADJOINT, "--output", "stopped_adjoint", "--resume")
    assert starsem.summary("stopped_adjoint")["resumed_after"] == 30
    assert_same_tables(starsem, "kernels.h5", "stopped_adjoint", "finished_adjoint")


def test_a_resolved_case_repeats_its_run_and_is_known_as_finished(starsem):
    starsem("run", "finished_run/resolved.toml")
    assert starsem.difference("output", "finished_run") < 1e-5
    again = ["run", "output/resolved.toml", "--output", "finished_run", "--resume"]
    assert "finished run" in starsem(*again).stdout
    assert "run in fp32" in starsem.refuses(*again, "--precision", "fp64")


def test_a_kernel_file_serves_as_a_model(starsem):
    model = "--set=material=[{model = 'finished_adjoint/kernels.h5', q_mu = 30}]"
    starsem("run", "case.toml", model, "--set=attenuation.band=mesh")
    assert starsem.difference("output", "finished_run") < 1e-5


def test_overwriting_its_results_keeps_the_users_files(starsem):
    folder = starsem.folder / "finished_adjoint"
    mine = {"seismograms/IU.ANMO.BXZ.semd", "volume.h5"}
    for name in mine:
        (folder / name).write_text("mine")
    starsem("run", "case.toml", "--output", folder, "--overwrite", "--set=receiver[0].name=XX.B")
    left = {str(path.relative_to(folder)) for path in folder.glob("[!.]*") if path.is_file()}
    left |= {f"seismograms/{name}" for name in starsem.traces(folder)}
    new = {"summary.json", "resolved.toml", *(f"seismograms/XX.B.BX{c}.semd" for c in "XYZ")}
    assert left == mine | new
