"""Plane waves that come in through the absorbing faces, against Aki and Richards's formulas."""

import numpy as np
import pytest
from meshes import FKMODEL
from reference import relative_error
from specfem_directory import ONE

SIDES = '--set=boundary.absorbing=["xmin", "xmax", "ymin", "ymax", "zmin"]'
VP, VS, WIDTH = 6000, 3500, 0.25


@pytest.fixture
def fk(case):
    head, rest = case.read_text().replace("steps = 100", "steps = 400").split("[[source]]")
    case.write_text(f'{head}[plane_wave]\nfile = "FKMODEL"\n{rest[rest.index("[[receiver]]") :]}')
    case.with_name("FKMODEL").write_text(FKMODEL)
    return case.with_name("FKMODEL")


def pulse(t):
    return np.exp(-((t / WIDTH) ** 2)) / (np.sqrt(np.pi) * WIDTH)


def motion(starsem, output="output"):
    traces = [np.loadtxt(text.splitlines()) for text in starsem.traces(output).values()]
    return traces[0][:, 0], np.array([trace[:, 1] for trace in traces])


@pytest.mark.parametrize(("wave", "speed"), [("p", VP), ("SV", VS)])
def test_the_surface_of_a_half_space_moves_as_the_formula_says(
    starsem, case, fk, device, wave, speed
):
    fk.write_text(FKMODEL.replace("WAVE p", f"WAVE {wave}"))
    starsem("run", case, SIDES, *device, "--blocks", 3)
    p = np.sin(np.radians(25)) / speed
    qp, qs = np.sqrt(1 / VP**2 - p * p), np.sqrt(1 / VS**2 - p * p)
    bend = 1 / VS**2 - 2 * p * p
    scale = 2 * speed / VS**2 / (bend**2 + 4 * p * p * qp * qs)
    along, up = (2 * p * qp * qs, qp * bend) if wave == "p" else (-qs * bend, 2 * p * qp * qs)
    east, north = np.sin(np.radians(30)), np.cos(np.radians(30))
    arrival = p * (600 * east + 300 * north) + 8000 * (qp if wave == "p" else qs)
    time, got = motion(starsem)
    expected = scale * np.outer([along * east, along * north, up], pulse(time - arrival))
    assert relative_error(got, expected) < 3e-3


def test_a_layer_rings(starsem, case, fk):
    """Each round trip through it multiplies the wave by its base's coefficient of reflection."""
    text = FKMODEL.replace("1 2700 6000 3500", "1 2000 4000 2300").replace("OFF 25", "OFF 0")
    fk.write_text(text + "AMPLITUDE 3\nORIGIN_TIME -0.1\n")
    case.write_text(
        case.read_text()
        + "[[material]]\nz_range = [1000, 3000]\ndensity = 2000\nvp = 4000\nvs = 2300"
    )
    starsem("run", case, SIDES, ranks=2)
    soft, hard = 2000 * 4000, 2700 * VP
    time, got = motion(starsem)
    echoes = (((soft - hard) / (soft + hard)) ** n * pulse(time - 1.6 - n) for n in range(4))
    up = 3 * 2 * 2 * hard / (soft + hard) * sum(echoes)
    assert relative_error(got, np.outer([0, 0, 1], up)) < 3e-3


def test_its_kernels_do_not_depend_on_how_it_is_replayed(starsem, case, fk):
    (starsem.folder / "sources").mkdir()
    time = 0.01 * np.arange(400)
    np.savetxt(starsem.folder / "sources/XX.A.HXZ.adj", np.column_stack([time, pulse(time - 1.4)]))
    kernels = []
    for memory in ("1G", "3M"):
        starsem("adjoint", case, SIDES, *ONE, "--adjoint-sources", "sources", "--memory", memory)
        kernels.append(starsem.summary()["kernels"]["alpha"]["norm"])
    assert kernels[0] > 0
    assert kernels[1] == pytest.approx(kernels[0], rel=1e-5)


def test_a_specfem3d_directory_has_its_start_and_its_size(starsem, case, fk, peer):
    """Its source only sets the start. At 25 Hz the wave is sampled at every fourth step."""
    walls = '--set=boundary.walls=["xmax", "ymin", "ymax"]'
    starsem("run", case, *ONE, walls, "--output", "toml")
    peer.write("DATA/FK", FKMODEL.replace("SAMPLING 100", "SAMPLING 24"))
    settings = "INJECTION_TECHNIQUE_TYPE = 3\nFKMODEL_FILE = DATA/FK"
    peer.switch_on("COUPLE_WITH_INJECTION_TECHNIQUE", more=settings)
    peer.run("--set=time.steps=400")
    (time, got), (_, expected) = motion(starsem), motion(starsem, "toml")
    assert time[0] == pytest.approx(-0.4)
    assert relative_error(got, 4 * expected) < 1e-5
    peer.switch_on("COUPLE_WITH_INJECTION_TECHNIQUE", more="INJECTION_TECHNIQUE_TYPE = 2")
    assert "no coupling with DSM or AxiSEM" in peer.refusal()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("TAKE_OFF", "TAKEOFF", "FKMODEL:7: TAKEOFF: unknown keyword; did you mean 'TAKE_OFF'"),
        ("WAVE p", "WAVE sh", "must be P or SV"),
        ("NLAYER 2", "NLAYER 3", "a LAYER for each number"),
        ("3500 3000", "0 3000", "FKMODEL:3: a layer must be a solid"),
        ("3500 1000", "3500 9000", "from the surface down"),
        ("1 2700 6000", "1 2700 15000", "critical angle of the P waves of layer 1"),
        ("TIME_WINDOW 10", "AZIMUTH 3", "FKMODEL:10: an earlier line gives this too"),
        ("TAKE_OFF 25", "TAKE_OFF 25,5", "FKMODEL:7"),
        ("-5000", "1e11", "samples"),
    ],
)
def test_a_fault_of_its_file_is_named(starsem, case, fk, old, new, message):
    fk.write_text(FKMODEL.replace(old, new))
    assert message in starsem.refuses("check", case)


def test_it_does_not_go_with_a_pml(starsem, case, fk):
    assert "through a PML" in starsem.refuses("check", case, '--set=boundary.pml=["zmax"]')


def test_it_needs_absorbing_faces_of_solid_and_a_late_start(starsem, case, fk):
    assert "there are none" in starsem.refuses("check", case, "--set=boundary.absorbing=[]")
    assert "only solids" in starsem.refuses("check", case, "--set=material[0].vs=0")
    fk.write_text(FKMODEL.replace("-5000", "-6000"))
    assert "reached the mesh" not in starsem("check", case).stderr
    fk.write_text(FKMODEL.replace("-5000", "0"))
    assert "reached the mesh" in starsem("check", case).stderr
