"""The density's kernel on a globe, against runs with other densities in the model's file."""

import h5py
import numpy as np
import pytest
from stopping import run_short_jobs

ALL_ON = [f"--set=globe.{key}=true" for key in ("gravity", "rotation", "ocean", "attenuation")]
SMALL = [*ALL_ON, "--set=globe.rotation_rate=1e-3", "--set=mesh.degree=2", "--overwrite"]
SMALL += ["--set=time={steps=161, dt=8}", "--set=receiver[0].latitude=35"]
NOISE = (
    '[noise]\nreference = "XX.A"\nautocorrelation = { type = "gaussian", half_duration = 200 }\n'
)
# The densities of the model's file that change, and by how much.
MANTLE = {" 3.5  400": 1, " 5.5  700": -2}
CORES = {" 10.0 5000": 3, " 12.0 5000": 1, " 13.1  400": 2}


def adjoint(starsem, globe):
    """With no data, the misfit is the traces' energy."""
    time = -140 + 8 * np.arange(161)
    np.savetxt(starsem.folder / "XX.A.LXZ.semd", np.column_stack([time, 0 * time]))
    return ["adjoint", globe, "--observed", ".", *SMALL]


def noise(_starsem, globe):
    text = globe.read_text()
    globe.write_text(text[: text.index("[[source]]")] + NOISE + text[text.index("[[receiver]]") :])
    return ["noise", globe, *SMALL]


def kernels(starsem, output="output"):
    with h5py.File(starsem.folder / output / "kernels.h5") as file:
        return {name: table[:] for name, table in file.items()}


@pytest.mark.parametrize(("command", "rows"), [(adjoint, MANTLE), (adjoint, CORES), (noise, CORES)])
def test_rhop_is_the_misfits_slope_with_every_switch_on(starsem, globe, device, command, rows):
    words = [*command(starsem, globe), "--precision", "fp64", *device]
    table = globe.with_name("planet.nd").read_text()
    runs = []
    for size in (-1e-4, 1e-4):
        text = table
        for row, change in rows.items():
            density, quality = row.split()
            text = text.replace(row, f" {float(density) + size * change} {quality}")
        globe.with_name("planet.nd").write_text(text)
        starsem(*words)
        runs.append((starsem.summary()["misfit"], kernels(starsem)))
    (before, low), (after, high) = runs
    change = np.log(high["density"] / low["density"])
    predicted = low["weights"] @ ((low["rhop"] + high["rhop"]) / 2 * change)
    assert predicted / (after - before) == pytest.approx(1, 1e-5)


def test_it_is_the_same_on_three_ranks_and_nearly_so_in_fp32(starsem, globe, device):
    words = [*adjoint(starsem, globe), "--deterministic", "--blocks", 5, *device]
    starsem(*words, "--precision", "fp64")
    exact = kernels(starsem)["rho"]
    starsem(*words)
    alone = kernels(starsem)["rho"]
    assert np.linalg.norm(alone - exact) < 1e-4 * np.linalg.norm(exact)
    starsem(*words, ranks=3)
    assert np.array_equal(kernels(starsem)["rho"], alone)


@pytest.mark.parametrize("has_sums", [True, False])
def test_a_checkpoint_gives_the_same_kernel_with_or_without_its_sums(starsem, globe, has_sums):
    words = [word for word in adjoint(starsem, globe) if word != "--overwrite"]
    words += ["--deterministic", "--blocks", 3, "--cpus", 1, "--set=globe.attenuation=false"]
    starsem(*words, "--output", "whole")
    run_short_jobs(starsem, *words, until=lambda saved: saved["steps_done"] > 0)
    if not has_sums:  # as the first release wrote it
        with h5py.File(starsem.folder / "output" / "checkpoint.h5", "r+") as file:
            del file.attrs["input_digest"]
            for name in ("point_gravity", "point_fluid_coriolis", "node_contact", "node_coriolis"):
                del file[name + "_sums"]
    starsem(*words, "--resume")
    assert (starsem.summary()["resumed_after"] > 0) == has_sums
    assert np.array_equal(kernels(starsem)["rho"], kernels(starsem, "whole")["rho"])
