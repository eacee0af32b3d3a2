"""Snapshots of a fluid core that rotates."""

import h5py
import numpy as np
import pytest


@pytest.mark.parametrize("gravity", ["false", "true"])
def test_the_core_moves_up_and_down_with_the_mantle_above_it(starsem, globe, gravity):
    fields = ["displacement", "velocity", "acceleration"]
    settings = [f"globe.gravity={gravity}", "globe.rotation=true", "globe.rotation_rate=1e-3"]
    # In this step none of the three fields is near a zero of its swing.
    settings += ["time={steps=501, dt=4}", f"snapshots={{volume_every=500, fields={fields}}}"]
    settings += ["source[0].wavelet.half_duration=400", "source[0].moment={xx=1e20, yy=1e20}"]
    starsem("run", globe, *(f"--set={setting}" for setting in settings))
    with h5py.File(starsem.folder / "output" / "volume.h5") as file:
        x, is_fluid = file["coordinates"][:], file["vs"][:] == 0
        on_boundary = np.abs(np.linalg.norm(x, axis=1) - 3371e3) < 10
        weights = file["weights"][:]
        for field in fields:
            rise = np.einsum("ij,ij->i", file[f"{field}_500"][:], x)
            # Parts of degree 2, which the mesh resolves, and which only the rotation makes.
            parts = rise[:, None] * x * x[:, [1, 2, 0]]
            core, mantle = (
                np.average(parts[side], axis=0, weights=weights[side])
                for side in (on_boundary & is_fluid, on_boundary & ~is_fluid)
            )
            assert np.linalg.norm(core - mantle) < 0.05 * np.linalg.norm(mantle)
