"""Each key of a Par_file is honoured, harmless or refused, as the manual lists it."""

import re
import tomllib

import pytest
from meshes import CMTSOLUTION, PAR_FILE, specfem_case
from starsem_program import TESTS

MANUAL = (TESTS.parent / "docs/specfem.md").read_text()


@pytest.fixture
def folder(starsem):
    return specfem_case(starsem.folder / "peer", counts=(2, 2, 2))


def listed(heading):
    keys = re.findall(r"`(\w+)`", MANUAL.split(f"### {heading}\n")[1].split("\n### ")[0])
    assert keys
    return keys


def write(folder, lines, without=()):
    kept = [line for line in PAR_FILE.splitlines() if not line.startswith(tuple(without))]
    (folder / "DATA/Par_file").write_text("\n".join(kept + lines))


def resolved(starsem, folder, lines, without=()):
    write(folder, lines, without)
    starsem("run", folder, "--cpus", 1, "--overwrite")
    return tomllib.loads((starsem.folder / "output/resolved.toml").read_text())


def test_the_manual_lists_every_known_key():
    table = (TESTS.parent / "miniapp/io/tables/par_file_keys.cpp").read_text()
    lists = (listed(heading) for heading in ("Honoured", "Harmless", "Not written", "Refused"))
    assert set(re.findall(r'"(\w+)"', table)) == set().union(*lists)


def test_harmless_keys_leave_the_case_alone_and_each_unwritten_file_is_named(starsem, folder):
    lines = [f"{key} = .true." for key in listed("Harmless") + listed("Not written")]
    assert resolved(starsem, folder, []) == resolved(starsem, folder, lines)
    warned = re.findall(r"(\w+): StarSEM does not write", starsem("check", folder).stderr)
    assert sorted(warned) == sorted(listed("Not written"))


def test_a_refused_key_is_refused_only_when_it_is_on(starsem, folder):
    write(folder, [f"{key} = .false." for key in listed("Refused")])
    starsem("check", folder)
    keys = sorted(listed("Refused"))
    write(folder, [f"{key} = .true." for key in keys], without=keys)
    message = starsem.refuses("check", folder)
    assert sorted(re.findall(r"(\w+): StarSEM does not have", message)) == keys


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["USE_NEW_PHYSICS = .true."], "USE_NEW_PHYSICS: unknown key"),
        (["SOURCE_SCALE = 2.5"], "SOURCE_SCALE: unknown key"),
        (["LENGTH_UNIT = km"], "LENGTH_UNIT: unknown key"),
        (["ATENUATION = .false."], "did you mean 'ATTENUATION'"),
        (["ATTENUATION: .true."], "expected KEY = value"),
        (["DT = 0.02"], "DT already has another value"),
        (["ABSORBING_CONDITIONS = .false."], "ABSORBING_CONDITIONS already has another value"),
        (["CMT_CONVENTION_FORMAT = ENU"], "must be USE, NED or NWU"),
        (["NTSTEP_BETWEEN_OUTPUT_SAMPLE = 0"], "must be a whole number above 0"),
        (["SIMULATION_TYPE = 3", "READ_ADJSRC_ASDF = T"], "adjoint sources only as text"),
        (["ATTENUATION = T", "FULL_ATTENUATION_SOLID = F"], "Q_kappa always counts"),
    ],
)
def test_what_could_change_the_answer_is_refused(starsem, folder, lines, message):
    write(folder, lines)
    assert message in starsem.refuses("check", folder)


def test_what_fortran_takes_or_skips_makes_no_difference(starsem, folder):
    lines = ["Settings of my first run", "=======", "NEW_SWITCH = .false.", "NEW_COUNT = 0"]
    lines += ["DT = 0.010 seconds", "NSTEP = 100,", "PML_CONDITIONS = F", "NPROC = 4", "NPROC = 8"]
    assert resolved(starsem, folder, []) == resolved(starsem, folder, lines)


def test_an_old_release_has_its_own_names_and_writes_three_fields(starsem, folder):
    lines = [
        "ABSORBING_CONDITIONS = T",
        "ABSORB_INSTEAD_OF_FREE_SURFACE = T",
        "subsamp_seismos = 3",
    ]
    case = resolved(starsem, folder, lines, without=["STACEY", "SAVE"])
    assert len(case["boundary"]["absorbing"]) == 6
    assert case["output"]["fields"] == ["displacement", "velocity", "acceleration"]
    assert (case["output"]["decimation"], case["time"]["steps"]) == (3, 102)
    assert "XX.A.HXZ.semd" in starsem.traces()  # by DT, where 3 DT would make it BXZ


def test_the_automatic_band_of_q_follows_the_mesh_and_not_the_source(starsem, folder):
    """Shear waves of 3500 m/s are 1.25 elements of 2000 m long at 1.4 Hz. SPECFEM3D adds 1%."""
    (folder / "MESH/nummaterial_velocity_file").write_text("2 1 2700 6000 3500 9999 50 0\n")
    (folder / "DATA/CMTSOLUTION").write_text(CMTSOLUTION.replace("duration: 0.2", "duration: 9"))
    lines = ["ATTENUATION = T", "ATTENUATION_f0_REFERENCE = 1", "COMPUTE_FREQ_BAND_AUTOMATIC = T"]
    attenuation = resolved(starsem, folder, lines)["attenuation"]
    assert attenuation["band"] == pytest.approx([1.4 / 0.99 / 10**1.75, 1.4 / 0.99])
    assert attenuation["solids"] == 3


def test_elements_of_27_nodes_need_that_number(starsem, folder):
    specfem_case(folder, counts=(2, 2, 2), warp=lambda x: x)
    write(folder, ["NGNOD = 27"])
    starsem("check", folder)
    write(folder, ["NGNOD = 8"])
    assert "NGNOD: the elements of mesh_file have 27" in starsem.refuses("check", folder)
