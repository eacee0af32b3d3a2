"""Boxes with layers of their own counts, that coarsen, or that are sized by a frequency."""

import re

import h5py
import numpy as np
import pytest
from meshes import write_elevations, write_tomography

BRIEF = ["--set=time={steps=1}", "--set=snapshots.volume_every=9", "--overwrite", "--cpus=1"]
SEDIMENT = "[[material]]\ndensity = 2000\nvp = 2500\nvs = 1000\nz_range = [2500, 3000]\n"


@pytest.fixture(autouse=True)
def _long_waves(case):
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 1"))


def elements(starsem, case, *settings):
    """The corners of each, and each point's volume and density."""
    starsem("run", case, *BRIEF, *(f"--set=mesh.{setting}" for setting in settings))
    with h5py.File(starsem.folder / "output/volume.h5") as file:
        corners = file["coordinates"][:].reshape(-1, 5, 5, 5, 3)[:, ::4, ::4, ::4]
        return corners.reshape(-1, 8, 3), file["weights"][:], file["density"][:]


def resolved_frequency(starsem, case, *settings):
    report = starsem("check", case, "--set=time={steps=1}", *(f"--set=mesh.{s}" for s in settings))
    return float(re.search(r"Shortest period .*\((\S+) Hz\)", report.stdout)[1])


def test_a_layer_has_its_own_count(starsem, case):
    corners, _, _ = elements(starsem, case, "layers=[{z_range=[2400, 3000], elements=3}]")
    assert np.unique(corners[..., 2].round(6)) == pytest.approx(
        [0, 800, 1600, 2400, 2600, 2800, 3000]
    )


def test_elements_double_in_all_directions_below_a_level(starsem, case):
    case.write_text(case.read_text() + SEDIMENT)
    corners, volume, density = elements(
        starsem, case, "elements=[8, 8, 12]", "coarsen_below=[2500]"
    )
    sizes = np.ptp(corners, axis=1)
    assert sizes[corners[:, 0, 2] >= 2500] == pytest.approx(np.tile([500, 500, 250], (128, 1)))
    assert sizes[corners[:, 7, 2] < 1501] == pytest.approx(np.tile([1000, 1000, 500], (48, 1)))
    assert volume @ (density == 2000) == pytest.approx(500 * 4000**2)
    assert volume.sum() == pytest.approx(3000 * 4000**2)


def test_a_coarsened_box_with_topography_gives_the_traces_of_the_fine_one(starsem, case):
    write_elevations(case.with_name("top"), lambda x, y: 3000 + x / 10 - y / 20)
    case.write_text(case.read_text() + SEDIMENT)
    words = ["run", case, "--cpus=1", "--set=time={dt=0.005, steps=600}"]
    words += ["--set=mesh.elements=[8, 8, 8]", "--set=mesh.topography=top"]
    words += ["--set=source[0].position=[1300, 1900, 2800]"]
    words += ['--set=receiver=[{name="XX.A", position=[2600, 2300], depth=2000}]']
    starsem(*words, "--output=fine")
    starsem(*words, "--set=mesh.coarsen_below=[2250]", "--blocks=3")
    assert starsem.summary()["elements"] < 0.7 * starsem.summary("fine")["elements"]
    assert starsem.difference("output", "fine") < 2e-3


def test_a_frequency_gives_elements_of_one_wavelength(starsem, case):
    corners, _, _ = elements(starsem, case, "frequency=3.5")
    assert np.ptp(corners, axis=1) == pytest.approx(np.full((48, 3), 1000))


def test_a_frequency_coarsens_the_fast_rock_and_the_resolved_case_says_how(starsem, case):
    case.write_text(case.read_text() + SEDIMENT)
    assert 4 <= resolved_frequency(starsem, case, "frequency=4") < 4.4
    even, _, _ = elements(starsem, case, "frequency=4", "coarsen_below=[]")
    assert len(even) == 16 * 16 * (2 + 3)
    corners, _, _ = elements(starsem, case, "frequency=8")
    assert len(corners) < 0.8 * 32 * 32 * (4 + 6)
    (starsem.folder / "output").rename(starsem.folder / "sized")
    assert "coarsen_below" in (starsem.folder / "sized/resolved.toml").read_text()
    assert np.array_equal(elements(starsem, "sized/resolved.toml")[0], corners)


def test_a_frequency_follows_a_grid_and_the_relief(starsem, case):
    write_tomography(case.with_name("grid"), lambda x, y, z: (6000, 3500 - z * x / 6000, 2700))
    write_elevations(case.with_name("top"), lambda x, y: 3000 + y / 20)
    case.write_text(re.sub(r"density.*\n.*\n.*", 'grid = "grid"', case.read_text()))
    assert 2 <= resolved_frequency(starsem, case, "frequency=2", "topography=top") < 2.5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["mesh.coarsen_below=[-500]"], "must be inside the flat box, between 0 and 3000"),
        (["mesh.coarsen_below=[2500, 2000, 1000]"], "multiples of 8"),
        (["mesh.coarsen_below=[2000]", 'boundary.periodic=["y"]'], "cannot be periodic"),
        (
            ["mesh.coarsen_below=[2000]", "mesh.layers=[{z_range=[0, 2000], elements=1}]"],
            "two layers below z = 2000",
        ),
        (["mesh.layers=[{z_range=[-600, 0], elements=2}]"], "must be in the flat box"),
        (["mesh.frequency=1e6"], "the limit is 100000"),
        (["mesh.coarsen_below=[2900]", "mesh.topography=ridges"], "inside out"),
    ],
)
def test_what_cannot_be_meshed_is_refused(starsem, case, settings, message):
    write_elevations(case.with_name("ridges"), lambda x, y: 500 if x % 2000 else 6000)
    assert message in starsem.refuses("check", case, *(f"--set={s}" for s in settings))
