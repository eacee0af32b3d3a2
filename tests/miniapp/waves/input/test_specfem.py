"""SPECFEM3D directories: as they are, as people save them, and with faults."""

import re
from itertools import cycle

import numpy as np
import pytest
from meshes import CMTSOLUTION, specfem_case, write_tomography

FAULT = "{xx=-0.6e15, yy=-0.4e15, zz=1e15, xy=-0.5e15, xz=-0.7e15, yz=-0.3e15}"
ONE = ["--cpus", 1, "--overwrite"]


@pytest.fixture
def folder(starsem):
    return specfem_case(starsem.folder / "peer")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def source(what, wavelet):
    return f"--set=source=[{{position=[1300, 1900, 1400], {what}, wavelet={wavelet}}}]"


def test_a_moment_is_that_of_the_toml_case_and_the_resolved_case_repeats_it(starsem, case, folder):
    starsem("run", folder, *ONE, "--output", "peer/out")
    starsem("run", case, source(f"moment={FAULT}", '{type="step", half_duration=0.2}'))
    assert starsem.difference("peer/out", "output") < 1e-5
    starsem("run", "peer/out/resolved.toml", *ONE)
    assert starsem.traces() == starsem.traces("peer/out")


def test_a_force_is_that_of_the_toml_case_whatever_its_function_comes_from(starsem, case, folder):
    starsem("run", case, "--output", "toml")
    edit(folder / "DATA/Par_file", "POINT_SOURCE = .false.", "POINT_SOURCE = .true.")
    starsem("run", folder)
    assert starsem.difference("output", "toml") < 1e-5

    q = (np.pi * 3 * (0.01 * np.arange(100) - 0.4)) ** 2
    np.savetxt(folder / "DATA/ricker", (1 - 2 * q) * np.exp(-q))
    edit(folder / "DATA/FORCESOLUTION", "2.d0\n", "2.d0\nDATA/ricker\n")
    edit(folder / "DATA/Par_file", "# A comment", "USE_EXTERNAL_SOURCE_FILE = .true.")
    starsem("run", folder, *ONE)
    from_zero = ["--set=time.start=0", "--set=source[0].wavelet.delay=0.4"]
    starsem("run", case, *from_zero, "--output", "late")
    assert starsem.difference("output", "late") < 1e-5
    assert "has 100 samples" in starsem.refuses("check", folder, "--set", "time.steps=110")


def test_in_water_a_moment_is_a_gaussian_and_unlisted_sides_are_walls(starsem, case, folder):
    (folder / "MESH/nummaterial_velocity_file").write_text("1 1 1000 4000 0 9999 9999 0\n")
    blast = CMTSOLUTION.split("Mrr")[0] + "Mrr: 1e20\nMtt: 1e20\nMpp: 1e20\nMrt: 0\nMrp: 0\nMtp: 0"
    (folder / "DATA/CMTSOLUTION").write_text(blast)
    starsem("run", folder, "--output", "peer/out")
    water = ["--set=material=[{density=1000, vp=4000, vs=0}]"]
    water += ['--set=boundary.rigid=["xmax", "ymin", "ymax"]']
    pulse = source("moment={xx=1e13, yy=1e13, zz=1e13}", '{type="gaussian", half_duration=0.2}')
    starsem("run", case, *water, pulse)
    assert starsem.difference("peer/out", "output") < 1e-4


def test_a_toml_case_takes_many_sources_and_stations_from_those_files(starsem, case, folder):
    (folder / "DATA/CMTSOLUTION").write_text(CMTSOLUTION + CMTSOLUTION.replace("2.5", "2.6"))
    files = ['--set=source=[{file="peer/DATA/CMTSOLUTION"}]']
    files += ['--set=receiver=[{file="peer/DATA/STATIONS"}]']
    starsem("run", case, *files, "--output", "two")
    starsem("run", specfem_case(folder))
    one, two = (
        np.loadtxt(starsem.traces(f)["XX.A.HXZ.semd"].splitlines()) for f in ("output", "two")
    )
    assert np.array_equal(one[:, 0], two[:, 0])
    expected = one[10:, 1] + one[:-10, 1]
    assert np.linalg.norm(two[10:, 1] - expected) < 1e-3 * np.linalg.norm(expected)


def test_latitude_and_longitude_are_projected(starsem, case, folder):
    """The CN Tower, at 43.642567 N and 79.387139 W, is at (630084, 4833438) in zone 17."""
    (folder / "DATA/STATIONS").write_text("CN CA 43.642567 -79.387139 0 0\n")
    stations = ['--set=receiver=[{file="peer/DATA/STATIONS"}]', "--set=mesh.utm_zone=17"]
    x, y = re.search(
        r"CA.CN at \((.*?), (.*?),", starsem.refuses("check", case, *stations)
    ).groups()
    assert (float(x), float(y)) == pytest.approx((630084, 4833438), abs=1)


def test_a_tomography_file_gives_a_material(starsem, folder):
    starsem("run", folder, "--output", "uniform")
    (folder / "DATA/tomo_files").mkdir()
    write_tomography(folder / "DATA/tomo_files/t.xyz", lambda x, y, z: (6000, 3500, 2700, 9, 5))
    (folder / "MESH/nummaterial_velocity_file").write_text("2 -1 tomography elastic t.xyz 1\n")
    (folder / "MESH/materials_file").write_text("".join(f"{e + 1} -1\n" for e in range(48)))
    starsem("run", folder)
    assert starsem.difference("output", "uniform") < 1e-5


def test_adjoint_sources_are_taken_from_sem(starsem, folder):
    (folder / "SEM").mkdir()
    time = -0.4 + 0.01 * np.arange(100)
    np.savetxt(folder / "SEM/XX.A.HXZ.adj", np.column_stack([time, 0 * time]))
    assert "adjoint sources are all zero" in starsem("adjoint", folder).stderr
    np.savetxt(folder / "SEM/XX.A.HXZ.adj", np.column_stack([time, np.sin(9 * time)]))
    assert "all zero" not in starsem("adjoint", folder, *ONE).stderr
    assert starsem.summary()["kernels"]["beta"]["norm"] > 0
    expected = starsem.summary()["kernels"]["beta"]
    edit(folder / "DATA/Par_file", "# A comment", "SIMULATION_TYPE = 3\nANISOTROPIC_KL = T")
    starsem("run", folder, *ONE)
    assert starsem.summary()["kernels"]["beta"] == pytest.approx(expected, rel=1e-4, abs=0)
    assert starsem.summary()["kernels"]["c14"]["norm"] > 0


@pytest.mark.parametrize(
    "header",
    [
        " PDEW2015  4 25  6 11 26.00  28.2300   84.7300   8.2 0.0 7.9 NEPAL",
        " PDE 2015 04 25 06 11 26.00   28.2300   84.7300   8.2 0.0 7.9 NEPAL",
    ],
)
def test_untidy_files_give_the_same_result(starsem, folder, header):
    starsem("run", folder, *ONE, "--output", "clean")
    edit(folder / "DATA/CMTSOLUTION", CMTSOLUTION.splitlines()[0], header)
    edit(folder / "DATA/CMTSOLUTION", "latorUTM", "Latitude")
    edit(folder / "DATA/CMTSOLUTION", "Mrr: 1.0e22", "MRR:1.0D+22")
    edit(folder / "DATA/Par_file", "NSTEP = ", "nstep=")
    edit(folder / "DATA/Par_file", ".true.", ".TRUE.")
    for path, newline in zip(sorted(folder.glob("*/*")), cycle(["\r\n", "\r"])):
        text = "! mine\n" + path.read_text().replace(" ", " \t").replace("\n", "\n\n").rstrip()
        path.write_text(text, encoding="utf-8-sig", newline=newline)
    starsem("run", folder, *ONE)
    assert starsem.traces() == starsem.traces("clean")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("DATA/Par_file", "PML_CONDITIONS = .false.", "PML_CONDITIONS = T", "Par_file:6: PML_COND"),
        ("DATA/Par_file", "# A comment", "GRAVITY = .true.", "GRAVITY: StarSEM does not have"),
        ("DATA/Par_file", "# A comment", "MODEL = gll", "MODEL: must be default, aniso"),
        ("DATA/Par_file", "1.d-2", "0,01", "Par_file:4: DT: must be there, as a finite number"),
        ("DATA/CMTSOLUTION", "Mtp: 0.5e22\n", "", "CMTSOLUTION:12: the file ends"),
        ("DATA/CMTSOLUTION", "1.6", "-1", "CMTSOLUTION:1 at (1300, 1900, 4000)"),
        ("DATA/STATIONS", "A XX", "A XX 1 1 0 0\na XX", "STATIONS:2: XX.a is used twice"),
        ("DATA/STATIONS", "A XX", "../A XX", "STATIONS:1: the name becomes that of a file"),
        ("MESH/nummaterial_velocity_file", "2 1", "3 1", "velocity_file:1: StarSEM has no poro"),
        ("MESH/materials_file", "\n2 1\n", "\n2 5\n", "element 2 at (500, 500, 1500) has no mat"),
        ("MESH/materials_file", "48 1\n", "", "element 48 at (3500, 3500, 2500) has no material"),
        ("MESH/mesh_file", "48\n", "49\n", "mesh_file:49: the file ends"),
        ("MESH/mesh_file", "48\n", "47\n", "mesh_file:49: there are more elements"),
        ("MESH/mesh_file", "48\n", "40000000\n", "mesh_file:1: the file is too short"),
        ("MESH/mesh_file", "\n1 1 ", "\n1 9999 ", "mesh_file:2: node 9999 is missing"),
        ("MESH/mesh_file", "\n1 1 127 ", "\n1 127 1 ", "element 1 at (500, 500, 500) is inverted"),
    ],
)
def test_a_fault_is_named_with_its_place(starsem, folder, name, old, new, message):
    edit(folder / name, old, new)
    assert message in starsem.refuses("check", folder)


def test_a_missing_mesh_and_faults_are_refused_by_name(starsem, folder):
    (folder / "MESH/mesh_file").unlink()
    assert "has no mesh" in starsem.refuses("check", folder)
    (folder / "DATA/Par_file_faults").touch()
    assert "has no faults" in starsem.refuses("check", folder)


def test_every_point_outside_is_named_with_a_hint(starsem):
    folder = specfem_case(starsem.folder / "peer", size=(6000, 4000, 3000))
    (folder / "DATA/STATIONS").write_text("A XX 5000 100 0 0\nB XX 9000 100 0 0\n")
    message = starsem.refuses("check", folder, ranks=2)
    assert "XX.A at (100, 5000, 3000), which is inside if x and y are swapped; " in message
    assert "XX.B at (100, 9000, 3000). Move them to within x 0 to 6000" in message


def test_a_station_beside_the_mesh_is_left_out_with_a_warning(starsem, folder):
    (folder / "DATA/STATIONS").write_text("A XX 4000 0 0 0\nB XX 4001 100 0 0\n")
    assert "are left out: XX.B." in starsem("run", folder, *ONE).stderr
    assert list(starsem.traces()) == [f"XX.A.HX{component}.semd" for component in "XYZ"]


def test_what_is_suspect_gets_a_warning(starsem, case):
    stderr = starsem("check", case, "--set", "time.steps=50").stderr
    assert "source[0] reaches 7.5 Hz, but the mesh resolves only 3.5 Hz" in stderr
    assert "before the first arrival" in stderr
    calm = ["--set", "source[0].wavelet.frequency=1", "--set", "time.steps=300"]
    assert "warning" not in starsem("check", case, *calm).stderr
