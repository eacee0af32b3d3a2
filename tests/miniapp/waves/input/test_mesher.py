"""The files of SPECFEM3D's internal mesher."""

import h5py
import pytest
from meshes import mesher_case, specfem_case, write_tomography

BRIEF = ["--set=time={steps=1}", "--set=snapshots.volume_every=9", "--overwrite", "--cpus=1"]
DOUBLED = ("REGULAR_MESH = .true.", "REGULAR_MESH = .false.")
REGION = "NREGIONS = 1\n1 4 1 -1 1 3 1\n"


@pytest.fixture
def files(starsem):
    return mesher_case(starsem.folder / "peer")


def edit(path, *pairs):
    text = path.read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    path.write_text(text)


def add_region(files, line):
    edit(files / "Mesh_Par_file", (REGION, REGION.replace("= 1", "= 2") + line))


def points(starsem, *words):
    """The positions, volumes and densities of all of them."""
    starsem("run", "peer", *BRIEF, *words)
    with h5py.File(starsem.folder / "output/volume.h5") as file:
        return [file[name][:] for name in ("coordinates", "weights", "density")]


def test_its_mesh_gives_the_traces_of_the_same_mesh_as_text(starsem, files):
    specfem_case(starsem.folder / "text")
    sides = '--set=boundary={absorbing=["xmin", "zmin"]}'
    starsem("run", "text", sides, "--cpus=1", "--output=listed")
    starsem("run", "peer", sides, "--cpus=1")
    assert starsem.difference("output", "listed") < 1e-5


def test_its_pml_has_the_stated_thickness_along_each_axis(starsem, files):
    edit(files / "Mesh_Par_file", ("Y_PML = 1000", "Y_PML = 1500"), ("Z_PML = 1000", "Z_PML = 800"))
    for folder in (starsem.folder / "peer", specfem_case(starsem.folder / "text")):
        edit(folder / "DATA/Par_file", ("NS = .true.", "NS = F"), ("NS = .false.", "NS = T"))
    sides = '--set=boundary={pml=["xmin", "zmin"]}'
    thickness = "--set=pml.thickness=[1000, 1500, 800]"
    starsem("run", "text", sides, thickness, "--cpus=1", "--output=listed")
    starsem("run", "peer", sides, "--cpus=1")
    assert starsem.difference("output", "listed") < 1e-5


def test_layers_lie_between_their_interfaces(starsem, files):
    """The lower one is z = 1000 + x/10 + y/20, listed from the north. The grids' ends hold on."""
    (files / "interfaces.dat").write_text(
        "2\nT 3 2 0 4000 2000 -4000\nbase\n.true., 2, 2, 0, 0, 2000, 10\ntop.dat\n1\n2\n"
    )
    (files / "base").write_text("1200\n1400\n1600\n1000\n1200\n1400\n")
    (files / "top.dat").write_text("3000\n3200\n3000\n3200\n")
    edit(files / "Mesh_Par_file", ("KM = 0.d0", "KM = 0.5"))
    add_region(files, "1 4 1 4 1 1 2")
    x, volume, density = points(starsem)
    assert volume @ (density == 2000) == pytest.approx(4000**2 * (1300 + 500))
    assert volume @ (density == 2700) == pytest.approx(4000**2 * (3150 - 1300))
    assert x[density == 2000][x[density == 2000, 2].argmax()] == pytest.approx([4000, 4000, 1600])


def test_the_mesh_and_its_topography_may_be_in_degrees(starsem, files):
    """At the equator and mid-zone, a degree is 0.9996 of 111,319.5 m, or of 110,574.3 m north."""
    edit(
        files / "Mesh_Par_file",
        ("PROJECTION = .true.", "PROJECTION = .false."),
        ("LATITUDE_MAX = 4000.d0", "LATITUDE_MAX = 0.04"),
        ("LONGITUDE_MIN = 0.d0", "LONGITUDE_MIN = 3"),
        ("LONGITUDE_MAX = 4000.d0", "LONGITUDE_MAX = 3.04"),
    )
    (files / "interfaces.dat").write_text("1\n.false. 2 2 3 0 0.1 0.1\ntop.dat\n3\n")
    (files / "top.dat").write_text("3000\n3500\n3100\n3600\n")
    edit(files / "../CMTSOLUTION", ("1300", "501300"))
    x, _, _ = points(starsem, "--set=receiver=[]")
    assert x.min(axis=0) == pytest.approx([500000, 0, 0], abs=0.01)
    far = [500000 + 0.04 * 0.9996 * 111319.5, 0.04 * 0.9996 * 110574.3, 3240]
    assert x.max(axis=0) == pytest.approx(far, abs=0.01)


def test_a_doubling_takes_the_material_of_its_first_cell(starsem, files):
    edit(files / "Mesh_Par_file", DOUBLED, ("NEX_XI = 4", "NEX_XI = 8"))
    edit(
        files / "Mesh_Par_file",
        (REGION, "NREGIONS = 3\n1 8 1 4 1 3 1\n2 5 1 1 1 1 2\n1 1 1 4 2 3 2"),
    )
    x, volume, density = points(starsem)
    assert len(volume) == 125 * (32 + 2 * 32)
    low = (density == 2000) & (x[:, 2] < 2000)
    assert x[low, 0].min() == 2000
    assert volume @ (density == 2000) == pytest.approx(4000 * (2000 * 2000 + 500 * 1000))


def test_a_doubled_mesh_with_a_cavity_gives_the_same_traces_on_several_ranks(starsem, files):
    edit(files / "Mesh_Par_file", DOUBLED)
    (files / "cavity.dat").write_text("cavities\n1\nranges\n3000 4000 0 2000 2100 2900\n")
    assert points(starsem)[1].sum() == pytest.approx((48 - 2) * 1e9)
    words = ["run", "peer", "--set=time={steps=150}", "--overwrite", "--cpus=1"]
    starsem(*words)
    starsem(*words, "--blocks=7", "--output=cut", ranks=2)
    assert starsem.difference("cut", "output") < 1e-5


def test_a_material_may_be_a_tomography_file_or_be_hidden(starsem, files):
    (files / "../tomo_files").mkdir()
    write_tomography(files / "../tomo_files/model.xyz", lambda x, y, z: (6000, 3500, 2000 + z / 10))
    gridded = "-1 tomography elastic model.xyz 0 2"
    edit(files / "Mesh_Par_file", ("2 2000 5000 2500 9999. 40. 0 2", gridded))
    add_region(files, "1 4 1 4 1 3 -1")
    x, _, density = points(starsem)
    assert density == pytest.approx(2000 + x[:, 2] / 10)


def test_q_is_in_the_fifth_and_sixth_columns(starsem, files):
    add_region(files, "1 4 1 4 3 3 2")
    edit(files / "../Par_file", ("# A comment", "ATTENUATION = T\nATTENUATION_f0_REFERENCE = 1"))
    starsem("run", "peer", *BRIEF)
    resolved = (starsem.folder / "output/resolved.toml").read_text()
    assert "q_mu = 40" in resolved
    assert "q_kappa" not in resolved


def test_a_name_may_follow_a_material(starsem, files):
    edit(files / "Mesh_Par_file", ("9999. 0 2", "9999. 0 2 upper crust"))
    assert points(starsem)[2] == pytest.approx(2700)


def test_beside_a_text_mesh_it_brings_its_own_materials_and_pml(starsem, files):
    specfem_case(starsem.folder / "text")
    (starsem.folder / "text/MESH").rename(starsem.folder / "peer/MESH")
    edit(files / "Mesh_Par_file", ("1 2700", "1 2222"))
    edit(
        files / "../Par_file", ("NS = .true.", "NS = F"), ("NS = .false.", "NS = T\nMODEL = aniso")
    )
    _, _, density = points(starsem, "--set=mesh.path=DATA/meshfem3D_files")
    assert density == pytest.approx(2222)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("Mesh_Par_file", [("NEX_XI", "NEX_X")], "Mesh_Par_file:11: NEX_X: unknown key; did you"),
        ("Mesh_Par_file", [("1 3 1\n", "1 2 1\n")], "(500, 500, 2500) is in no region"),
        ("Mesh_Par_file", [("1 3 1\n", "1 3 3\n")], "Mesh_Par_file:27: no material"),
        ("Mesh_Par_file", [("NMATERIALS = 2", "NMATERIALS = 3")], ":23: NMATERIALS: fewer lines"),
        ("Mesh_Par_file", [("3500 9999. ", "3500 ")], "Mesh_Par_file:24: expected a material's"),
        ("Mesh_Par_file", [("5000 2500", "5000 4900")], "Mesh_Par_file:25: the density and vp"),
        ("Mesh_Par_file", [DOUBLED, ("ETA = 4", "ETA = 5")], "NEX_ETA: with these doublings"),
        ("Mesh_Par_file", [("XI = 4", "XI = 5000"), ("ETA = 4", "ETA = 5000")], "for each rank"),
        ("interfaces.dat", [("2 2", "2 3")], "top.dat: has 4 elevations, but"),
        ("top.dat", [("3000\n", "-5\n")], "(0, 0) interface 1 is at z = -5, which is not above"),
        ("top.dat", [("3000\n", "0 0 3000\n")], "top.dat:1: expected one elevation"),
    ],
)
def test_a_fault_is_named_with_its_place(starsem, files, name, changes, message):
    edit(files / name, *changes)
    assert message in starsem.refuses("check", "peer")
