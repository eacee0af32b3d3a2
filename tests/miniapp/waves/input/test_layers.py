"""The model that runs is the one that the case states."""

import h5py
import numpy as np
import pytest
from meshes import specfem_case, use_gmsh, write_elevations

BRIEF = ["--set=time={steps=1}", "--set=snapshots.volume_every=1000", "--overwrite", "--cpus=1"]
COLUMN = """
mesh = { origin = [0, 0, -12000], size = [1000, 1000, 12000], elements = [1, 1, 12] }
boundary = { absorbing = ["zmin"], periodic = ["x", "y"] }
time = { duration = 14 }
material = [{ density = 2700, vp = 6000, vs = 3500 },
            { density = 2000, vp = 2200, vs = 1000, z_range = [-600, 0] }]
receiver = [{ name = "XX.A", position = [500, 500, 0] }]
[[source]]
position = [500, 500, -8000]
force = [1e9, 0, 0]
wavelet = { type = "ricker", frequency = 0.3 }
"""


@pytest.fixture(autouse=True)
def _long_waves(case):
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 1"))


def add_layers(case, *ranges):
    """The n-th has a density of 2000 + n."""
    for n, z_range in enumerate(ranges):
        layer = f"[[material]]\ndensity = {2000 + n}\nvp = 5000\nvs = 2500\nz_range = {z_range}\n"
        case.write_text(case.read_text() + layer)


def volume(starsem, output="output"):
    with h5py.File(starsem.folder / output / "volume.h5") as file:
        return {name: file[name][:] for name in ("coordinates", "weights", "density", "vp", "vs")}


def thickness(starsem, density):
    model = volume(starsem)
    return model["weights"] @ (model["density"] == density) / 4000**2


def test_a_layer_thinner_than_an_element_rings_as_theory_says(starsem):
    (starsem.folder / "column.toml").write_text(COLUMN)
    starsem("run", "column.toml", "--cpus=1")
    time, got = np.loadtxt(starsem.traces()["XX.A.BXX.semd"].splitlines()).T

    def incident(t):
        return 1e9 / 1000**2 / (2 * 2700 * 3500) * t * np.exp(-((np.pi * 0.3 * t) ** 2))

    echo = (2000 * 1000 - 2700 * 3500) / (2000 * 1000 + 2700 * 3500)
    arrivals = 7400 / 3500 + 0.6 + 1.2 * np.arange(12)
    expected = sum(2 * (1 - echo) * echo**n * incident(time - t) for n, t in enumerate(arrivals))
    assert np.linalg.norm(got - expected) < 1e-2 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("ranges", "thicknesses", "layers"),
    [
        ([[2950, 9000]], [50], 4),
        ([[2000, 2700], [2100, 2200], [2300, 2310], [-50, 10]], [590, 100, 10, 10], 9),
        ([[500, 2010], [2000, 3000]], [1500, 1000], 4),
        ([[1000.3, 1999.8]], [999.5], 3),
        ([[0, 1399.99], [1400, 3000]], [1399.99, 1600.01], 4),
    ],
    ids=["thin", "many in one element", "a hidden limit", "nearly on faces", "nearly touching"],
)
def test_layers_keep_their_thickness(starsem, case, ranges, thicknesses, layers):
    add_layers(case, *ranges)
    starsem("run", case, *BRIEF, "--blocks=5")
    assert [thickness(starsem, 2000 + n) for n in range(len(ranges))] == pytest.approx(thicknesses)
    assert len(volume(starsem)["weights"]) == 16 * layers * 125


def test_limits_on_faces_change_no_bit_of_the_mesh(starsem, case):
    words = ["run", case, *BRIEF, "--set=mesh.elements=[2, 2, 7]"]
    starsem(*words, "--output=plain")
    add_layers(case, [428.571429, 1714.285714])
    starsem(*words)
    assert np.array_equal(volume(starsem)["coordinates"], volume(starsem, "plain")["coordinates"])


def test_an_interface_may_lie_between_the_even_faces(starsem, case):
    write_elevations(case.with_name("base.xyz"), lambda x, y: 2600 - y / 10)
    add_layers(case, [2600, 3000], [2900, 3000])
    starsem("run", case, *BRIEF, '--set=mesh.interfaces=[{z=2600, path="base.xyz"}]')
    assert [thickness(starsem, 2000), thickness(starsem, 2001)] == pytest.approx([450, 150])
    outside = '--set=mesh.interfaces=[{z=-400, path="base.xyz"}]'
    assert "must be in the flat box" in starsem.refuses("check", case, outside)


def test_the_benchmarks_rough_box_takes_a_thin_layer(starsem):
    layer = "{density=2000, vp=5000, vs=2500, z_range=[1500, 1520]}"
    materials = f"--set=material=[{{density=2700, vp=6000, vs=3500}}, {layer}]"
    starsem("bench", "--elements=3x3x3", "--steps=20", "--cpus=1", materials, "--output=output")
    assert starsem.summary()["elements"] == 3 * 3 * 5


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ([[-600, 0]], "outside the flat box, whose z goes up from 0 to 3000 m"),
        ([[2400, 3000], [2000, 3000]], "later materials cover it"),
        ([[1500, 1500.6]], "a thousandth of an element"),
    ],
)
def test_a_material_that_applies_nowhere_is_refused(starsem, case, ranges, message):
    add_layers(case, *ranges)
    refusal = starsem.refuses("check", case)
    assert "material[1]: applies to no element" in refusal
    assert message in refusal


def test_a_background_may_be_covered_by_layers_but_not_by_another(starsem, case):
    add_layers(case, [0, 3000])
    assert "material" not in starsem("check", case).stderr
    case.write_text(case.read_text().replace("z_range = [0, 3000]", ""))
    assert "material[0]: applies to no element" in starsem.refuses("check", case)


def test_a_specfem_mesh_may_lack_a_listed_material_but_not_a_layers_region(starsem):
    listed = specfem_case(starsem.folder / "peer") / "MESH/nummaterial_velocity_file"
    listed.write_text(listed.read_text() + "2 2 2000 5000 2500 9999 9999 0\n")
    assert "material" not in starsem("check", "peer").stderr
    layer = '{region="11", density=2000, vp=5000, vs=2500}'
    materials = f"--set=material=[{{density=2700, vp=6000, vs=3500}}, {layer}]"
    assert "material[1].region: no element" in starsem.refuses("check", "peer", materials)


def test_a_range_must_end_on_the_faces_of_a_read_mesh(starsem, case):
    use_gmsh(case)
    add_layers(case, [2400, 3000])
    assert "material[1].z_range: ends inside an element" in starsem.refuses("check", case)
    starsem("run", case, *BRIEF, "--set=material[1].z_range=[2000, 3000]")
    assert thickness(starsem, 2000) == pytest.approx(1000)


def test_a_saved_model_needs_the_mesh_that_it_was_made_for(starsem, case):
    add_layers(case, [2400, 3000])
    starsem("run", case, *BRIEF, "--output=layered")
    saved = '--set=material=[{model="layered/volume.h5"}]'
    assert "mesh.levels" in starsem.refuses("check", case, saved)
    even = "--set=mesh.elements=[4, 4, 4]"
    assert "but in this mesh at" in starsem.refuses("check", case, saved, even)
    starsem("run", case, *BRIEF, saved, "--set=mesh.levels=[2400]")
    assert thickness(starsem, 2000) == pytest.approx(600)
    with h5py.File(starsem.folder / "layered/volume.h5", "a") as file:
        file["Qs"] = file["vs"][:] / 20
    assert "'Qs' would not be used" in starsem.refuses(
        "check", case, saved, "--set=mesh.levels=[2400]"
    )


def test_a_row_of_a_depth_table_is_never_taken_for_a_name(starsem, globe):
    table = globe.with_name("planet.nd")
    table.write_text(table.read_text().replace("\n", "\n1500,12,6.5,5,600,250\n", 1))
    assert "planet.nd:2: expected a depth" in starsem.refuses("check", globe)
