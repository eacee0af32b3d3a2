"""Meshes from Gmsh, boxes with relief, and gridded models."""

import h5py
import numpy as np
import pytest
from meshes import PAR_FILE, gmsh, specfem_case, use_gmsh, write_elevations, write_tomography
from stopping import run_short_jobs

VOLUME = ["--set", "snapshots.volume_every=1000"]


@pytest.mark.parametrize("version", ["msh22", "msh41"])
@pytest.mark.parametrize("options", [[], ["-bin"], ["-order", "2"], ["-order", "2", "-bin"]])
def test_gmshs_box_is_the_box(starsem, case, version, options):
    starsem("run", case, "--output", "box")
    use_gmsh(case, "-format", version, *options)
    starsem("run", case, "--blocks", 3)
    assert starsem.difference("output", "box") < 1e-5
    assert starsem.summary()["tasks"]["force_elastic"]["variant"] == "tuned"


def test_a_gmsh_file_from_a_windows_editor_is_the_same(starsem, case):
    use_gmsh(case)
    starsem("run", case, "--cpus", 1, "--output", "clean")
    path = case.with_name("box.msh")
    text = path.read_text().replace("$Nodes", "\n$Comments\nmine\n$EndComments\n$Nodes").rstrip()
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    starsem("run", case, "--cpus", 1)
    assert starsem.traces() == starsem.traces("clean")


def test_numbering_orientation_and_ranks_change_nothing(starsem, device):
    counts = (6, 6, 4)
    starsem("run", specfem_case(starsem.folder / "plain", counts), "--output", "expected")
    starsem("run", specfem_case(starsem.folder / "mixed", counts, seed=3), *device, ranks=3)
    assert starsem.difference("output", "expected") < 1e-5


def test_files_keep_the_axes_that_the_mesh_gave_each_element(starsem):
    folder = specfem_case(starsem.folder / "mixed", seed=3)
    starsem("run", folder, "--set=time.steps=2", *VOLUME, "--blocks", 3)
    vertices = {
        int(row[0]): row[1:] for row in np.loadtxt(folder / "MESH/nodes_coords_file", skiprows=1)
    }
    cells = np.loadtxt(folder / "MESH/mesh_file", skiprows=1, dtype=int)[:, 1:]
    listed = sorted(np.ravel([vertices[v] for v in cell]).round().tolist() for cell in cells)
    with h5py.File(starsem.folder / "output" / "volume.h5") as file:
        corners = file["coordinates"][:].reshape(-1, 125, 3)[:, [0, 4, 24, 20, 100, 104, 124, 120]]
    assert sorted(corners.reshape(-1, 24).round().tolist()) == listed


def test_a_turned_mesh_takes_a_model_and_resumes_in_other_blocks(starsem):
    folder = specfem_case(starsem.folder / "mixed", seed=3)
    starsem("run", folder, "--set=time.steps=2", *VOLUME, "--output", "model")
    with h5py.File(starsem.folder / "model" / "volume.h5", "r+") as file:
        file["vs"][:] = vs = 3000 + file["coordinates"][:] @ [0.1, -0.05, 0.02]
    material = f"--set=material=[{{model='{starsem.folder}/model/volume.h5', q_mu=20}}]"
    run = ["run", folder, material, *VOLUME, "--set=time.steps=400"]
    starsem(*run, "--blocks", 1, "--output", "whole")
    with h5py.File(starsem.folder / "whole" / "volume.h5") as file:
        assert file["vs"][:] == pytest.approx(vs)
    run_short_jobs(starsem, *run, "--blocks", 5, until=lambda saved: saved["steps_done"] > 0)
    starsem(*run, "--blocks", 2, "--resume")
    assert starsem.summary()["resumed_after"] > 0
    assert starsem.difference("output", "whole") < 1e-4


def test_curved_elements_carry_the_waves_of_straight_ones(starsem, device):
    def bend(x):
        return x + 150 * np.sin(np.pi * x / [4000, 4000, 3000]).prod(axis=1, keepdims=True)

    slow = ["--set", "time.steps=250", "--set", "time.start=-1.2", *device, *VOLUME]
    for name, warp in (("straight", None), ("bent", bend)):
        source = specfem_case(starsem.folder / name, seed=1, warp=warp) / "DATA/CMTSOLUTION"
        source.write_text(source.read_text().replace("duration: 0.2", "duration: 0.6"))
        starsem("run", name, *slow, "--output", f"{name}/out")
    assert starsem.summary("bent/out")["tasks"]["force_elastic"]["variant"] == "tuned"
    assert 1e-5 < starsem.difference("bent/out", "straight/out") < 2e-2
    for options in (["--codelet", "reference"], ["--deterministic"]):
        starsem("run", "bent", *slow, *options, "--overwrite")
        assert starsem.difference("output", "bent/out") < 1e-4


@pytest.mark.parametrize(
    ("material", "forces"),
    [
        ("2 1 2700 6000 3500 90 30 0", ["force_viscoelastic", "force_curved_solid"]),
        ("1 1 1000 3500 0 9999 9999 0", ["force_acoustic", "force_curved_fluid"]),
    ],
)
def test_only_the_curved_elements_take_the_forces_for_those(starsem, device, material, forces):
    def bend(x):
        """Moves the centre of one element, which changes no face."""
        return x + 20 * np.all(np.isclose(x, [2500, 1500, 1500]), axis=1, keepdims=True)

    slow = ["--set", "time.steps=250", "--set", "time.start=-1.2", *device]
    for name, warp in (("straight", None), ("bent", bend)):
        folder = specfem_case(starsem.folder / name, seed=1, warp=warp)
        (folder / "MESH/nummaterial_velocity_file").write_text(material + "\n")
        if "force_viscoelastic" in forces:
            lossy = "ATTENUATION = .true.\nATTENUATION_f0_REFERENCE = 1.0\n"
            (folder / "DATA/Par_file").write_text(PAR_FILE + lossy)
        source = folder / "DATA/CMTSOLUTION"
        text = source.read_text().replace("duration: 0.2", "duration: 0.6").split("Mrr")[0]
        source.write_text(text + "Mrr: 1e22\nMtt: 1e22\nMpp: 1e22\nMrt: 0\nMrp: 0\nMtp: 0\n")
        starsem("run", name, *slow, "--output", f"{name}/out")
    assert 0 < starsem.difference("bent/out", "straight/out") < 1e-2
    # A choice for a force that never runs is refused, and only one of the ranks has that element.
    choices = [f"--codelet={force}=reference" for force in forces]
    starsem("run", "bent", *slow, *choices, "--blocks", 4, ranks=2)
    assert set(forces) <= starsem.summary()["tasks"].keys()
    assert starsem.difference("output", "bent/out") < 1e-4


def test_gmshs_second_order_follows_a_cylinder(starsem, case):
    geo = """SetFactory("OpenCASCADE"); Disk(1) = {2000, 2000, 0, 2000};
        Mesh.MeshSizeMin = 1000; Mesh.MeshSizeMax = 1000; Mesh.RecombinationAlgorithm = 3;
        Recombine Surface{1}; Extrude {0, 0, 3000} { Surface{1}; Layers{2}; Recombine; }\n"""
    gmsh(geo, case.with_name("can.msh"), "-order", "2")
    mesh = ['--set=mesh={type="gmsh", path="can.msh"}', "--set=boundary={}", "--set=time={steps=5}"]
    starsem("run", case, *mesh, *VOLUME, "--set=source[0].wavelet.frequency=2")
    with h5py.File(starsem.folder / "output" / "volume.h5") as file:
        assert file["weights"][:].sum() == pytest.approx(np.pi * 2000**2 * 3000, 5e-4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-format", "msh40"], "only MSH 2.2 and 4.1"),
        (["-order", "3"], "set Mesh.ElementOrder to 1 or 2"),
        (["-order", "2", "-string", "Mesh.SecondOrderIncomplete=1;"], "SecondOrderIncomplete = 0"),
        (["-2"], "there is no hexahedron"),
    ],
)
def test_a_mesh_that_cannot_be_used_gets_the_remedy(starsem, case, options, message):
    use_gmsh(case, *options)
    assert message in starsem.refuses("check", case)


def test_tetrahedra_and_wrong_names_get_the_remedy(starsem, case):
    use_gmsh(case)
    assert "'all rock'" in starsem.refuses("check", case, "--set", "material[0].region=all rocks")
    assert "'zmin'" in starsem.refuses("check", case, "--set", 'boundary.absorbing=["zmn"]')
    gmsh('SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1};', case.with_name("box.msh"))
    assert "Mesh.SubdivisionAlgorithm = 2" in starsem.refuses("check", case)


def test_layers_and_depths_follow_the_relief(starsem, case):
    write_elevations(case.with_name("top.xyz"), lambda x, y: 3000 + x / 8)
    write_elevations(case.with_name("base.xyz"), lambda x, y: 2000 - y / 10)
    layer = "[[material]]\nz_range = [2000, 3000]\ndensity = 2000\nvp = 5000\nvs = 2500\n"
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 1.2") + layer)
    relief = ["--set=mesh.topography=top.xyz", '--set=mesh.interfaces=[{z=2000, path="base.xyz"}]']
    starsem("run", case, *relief, "--set=receiver[0].position=[2600, 2300, 3225]", "--output", "z")
    buried = '--set=receiver=[{name="XX.A", position=[2600, 2300], depth=100}]'
    starsem("run", case, *relief, buried, *VOLUME)
    assert starsem.difference("output", "z") < 1e-5
    with h5py.File(starsem.folder / "output" / "volume.h5") as file:
        volume = file["weights"][:] @ (file["density"][:] == 2000)
    assert volume == pytest.approx(4000**2 * (3250 - 1800))
    write_elevations(case.with_name("base.xyz"), lambda x, y: 2000 + y / 2)
    assert "must keep some thickness" in starsem.refuses("check", case, *relief)


def test_a_grid_is_interpolated_to_every_point_and_can_be_saved(starsem, case):
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 2.5"))
    write_tomography(
        case.with_name("g"), lambda x, y, z: (6000 - z / 5, 3000 + x / 10, 2500 + y / 9)
    )
    starsem("run", case, '--set=material=[{grid="g"}]', *VOLUME, "--output", "grid")
    with h5py.File(starsem.folder / "grid" / "volume.h5") as file:
        x, y, z = file["coordinates"][:].T
        for name, values in (
            ("vp", 6000 - z / 5),
            ("vs", 3000 + x / 10),
            ("density", 2500 + y / 9),
        ):
            assert file[name][:] == pytest.approx(values)
    saved = '--set=material=[{model="grid/volume.h5"}]'
    starsem("run", case, saved, ranks=2)
    assert starsem.difference("output", "grid") < 1e-5
    assert "one for each point" in starsem.refuses("check", case, saved, "--set", "mesh.degree=3")


def test_a_grids_qp_and_qs_become_those_of_the_moduli(starsem, case):
    shear = 4 / 3 * (3500 / 6000) ** 2
    qp = 1 / (shear / 20 + (1 - shear) / 70)
    write_tomography(case.with_name("g"), lambda x, y, z: (6000, 3500, 2700, qp, 20))
    starsem("run", case, '--set=material=[{grid="g"}]', "--output", "grid")
    starsem("run", case, "--set=material[0].q_mu=20", "--set=material[0].q_kappa=70")
    assert starsem.difference("output", "grid") < 1e-5
