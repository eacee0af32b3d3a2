"""SPECFEM3D's adjoint runs, and its Seismic Unix files."""

import shutil

import numpy as np
import pytest
from meshes import CMTSOLUTION, FORCESOLUTION
from reference import relative_error
from specfem_directory import ONE

obspy = pytest.importorskip("obspy")

DT = 0.01
TIME = DT * np.arange(100)
PULSE = np.exp(-(((TIME - 0.75) / 0.07) ** 2))
STATIONS = "A XX 2300 2600 0 500\nB XX 900 3100.4 0 1200\nC XX 3000 700 0 2500\n"
BLAST = CMTSOLUTION.split("Mrr")[0] + "Mrr: 1e20\nMtt: 1e20\nMpp: 1e20\nMrt: 0\nMrp: 0\nMtp: 0"


@pytest.fixture
def sem(peer):
    (peer.path / "SEM").mkdir()
    return peer.path / "SEM"


def write_su(path, traces, numbers):
    rows = np.zeros((len(traces), 60 + len(TIME)), np.float32)
    rows[:, 60:] = traces
    rows.view(np.int32)[:, 0] = numbers
    rows.tofile(path)


def kernel(starsem, peer, *words, ranks=1):
    starsem("adjoint", peer.path, *ONE, *words, ranks=ranks)
    return [starsem.summary()["kernels"]["alpha"][key] for key in ("integral", "norm")]


def test_obspy_reads_the_seismic_unix_files(starsem, peer):
    peer.write("DATA/STATIONS", STATIONS)
    expected = [peer.run(trace=f"XX.{name}.HXY.semd")[:, 1] for name in "ABC"]
    peer.switch_on("SU_FORMAT", "SAVE_SEISMOGRAMS_PRESSURE")
    starsem("run", peer.path, *ONE, ranks=2)
    folder = starsem.folder / "output/seismograms"
    assert {path.name for path in folder.iterdir()} == {
        f"0_{c}_SU" for c in ("dx", "dy", "dz", "p")
    }
    traces = obspy.read(folder / "0_dy_SU", format="SU", byteorder="<")
    assert relative_error([trace.data for trace in traces], expected) < 1e-5
    header = traces[1].stats.su.trace_header
    assert (traces[1].stats.delta, header.trace_sequence_number_within_line) == (DT, 2)
    assert (header.group_coordinate_x, header.group_coordinate_y) == (3100, 900)
    assert (header.source_coordinate_x, header.receiver_group_elevation) == (1300, 1800)
    peer.switch_on()
    peer.run()
    assert not list(folder.glob("*_SU"))


def test_adjoint_sources_may_be_seismic_unix_files_of_one_rank_or_several(starsem, peer, sem):
    peer.write("DATA/STATIONS", STATIONS)
    for name, factor in zip("ABC", (1, -2, 3), strict=True):
        np.savetxt(sem / f"XX.{name}.HXZ.adj", np.column_stack([TIME, factor * PULSE]))
    expected = pytest.approx(kernel(starsem, peer), rel=1e-4, abs=0)
    write_su(sem / "0_dz_SU.adj", np.outer([1, -2, 3], PULSE), 0)
    assert "are the same component" in starsem.refuses("adjoint", peer.path, *ONE)
    for path in sem.glob("XX.*"):
        path.unlink()
    assert kernel(starsem, peer) == expected
    write_su(sem / "0_dz_SU.adj", [-2 * PULSE], 2)
    write_su(sem / "3_dz_SU.adj", [3 * PULSE, PULSE], [3, 1])
    assert kernel(starsem, peer, ranks=2) == expected
    write_su(sem / "0_dz_SU.adj", [PULSE], 0)
    assert "must number the stations" in starsem.refuses("adjoint", peer.path, *ONE)
    (sem / "0_dz_SU.adj").unlink()
    assert "each of the 3 stations" in starsem.refuses("adjoint", peer.path, *ONE)


def test_in_a_fluid_the_first_component_is_the_derivative_by_the_potential(starsem, peer, sem):
    peer.write("MESH/nummaterial_velocity_file", "1 1 1000 4000 0 9999 9999 0\n")
    peer.write("DATA/CMTSOLUTION", BLAST)
    peer.write("DATA/STATIONS", "A XX 2000 1900 0 1200\n")
    np.savetxt(sem / "XX.A.HXZ.adj", np.column_stack([TIME, PULSE]))
    assert "source of the potential" in starsem.refuses("adjoint", peer.path)
    (sem / "XX.A.HXZ.adj").rename(sem / "XX.A.HXP.adj")
    expected = pytest.approx(kernel(starsem, peer), rel=1e-3, abs=0)
    (sem / "XX.A.HXP.adj").unlink()
    curvature = np.diff(PULSE, 2, prepend=0, append=0) / DT**2
    write_su(sem / "0_p_SU.adj", [-curvature], 1)
    assert kernel(starsem, peer) == expected
    (sem / "0_p_SU.adj").unlink()
    for component in "XYZ":
        np.savetxt(sem / f"XX.A.HX{component}.adj", np.column_stack([TIME, -curvature]))
    assert kernel(starsem, peer) == expected


@pytest.mark.parametrize("is_force", [False, True])
def test_type_2_gives_the_derivatives_by_a_source(starsem, peer, sem, is_force):
    """The misfit is linear in the source, so its force or moment times their derivatives is it."""
    name, text = ("FORCE", FORCESOLUTION) if is_force else ("CMT", CMTSOLUTION)
    switches = ["USE_FORCE_POINT_SOURCE"] * is_force

    def misfit(old="", new=""):
        peer.write(f"DATA/{name}SOLUTION", text.replace(old, new))
        return DT * PULSE @ peer.run("--precision=fp64")[:, 1]

    peer.switch_on(*switches)
    moves = [("1300", "1301", "1299"), ("1900", "1901", "1899"), ("1.6", "1.599", "1.601")]
    slopes = [(misfit(old, more) - misfit(old, less)) / 2 for old, more, less in moves]
    expected = misfit()
    (peer.path / "DATA/STATIONS").rename(peer.path / "DATA/STATIONS_ADJOINT")
    np.savetxt(sem / "XX.A.HXZ.adj", np.column_stack([TIME, PULSE]))
    (sem / "trace.adj").write_text("what a script left")
    peer.switch_on(*switches, more="SIMULATION_TYPE = 2")
    starsem("run", peer.path, *ONE, ranks=1 + is_force)
    assert list(starsem.traces()) == [f"NT.S000001.HX{c}.semd" for c in "XYZ"]
    row = np.loadtxt(starsem.folder / "output/source_kernels.txt")
    moment = 1e15 * np.array([-0.6, -0.4, 1, -0.3, -0.7, -0.5])
    got = row[1:4] @ [1e12, 0, 2e12] if is_force else row[4:10] @ moment
    assert got == pytest.approx(expected, rel=1e-4, abs=0)
    assert relative_error(row[10:], slopes) < 2e-3
    assert "use starsem run" in starsem.refuses("adjoint", peer.path, *ONE)


def test_simultaneous_runs_are_shots_whose_kernels_add_up(starsem, peer, sem):
    traces, integrals = {}, []
    for run, depth, station in [("run0001", "1.6", 0), ("run0002", "1.1", 1)]:
        peer.write("DATA/CMTSOLUTION", CMTSOLUTION.replace("1.6", depth))
        peer.write("DATA/STATIONS", STATIONS.splitlines()[station])
        name = f"XX.{'AB'[station]}.HXZ"
        np.savetxt(sem / f"{name}.adj", np.column_stack([TIME, PULSE]))
        traces[f"{run}/{name}.semd"] = peer.run(trace=f"{name}.semd")
        integrals.append(kernel(starsem, peer)[0])
        for folder in ("DATA", "SEM"):
            shutil.copytree(peer.path / folder, peer.path / run / folder)
        (sem / f"{name}.adj").unlink()
    sem.rmdir()
    (peer.path / "MESH").rename(peer.path / "run0001/MESH")
    peer.switch_on(more="NUMBER_OF_SIMULTANEOUS_RUNS = 2")
    for name, expected in traces.items():
        assert relative_error(peer.run(trace=name)[:, 1], expected[:, 1]) < 1e-5
    assert kernel(starsem, peer)[0] == pytest.approx(sum(integrals), rel=1e-4, abs=0)

    peer.write("run0001/DATA/CMTSOLUTION", CMTSOLUTION.replace("duration: 0.2", "duration: 0.3"))
    assert "run0002/SEM: SPECFEM3D would start" in starsem.refuses("adjoint", peer.path, *ONE)
    shutil.copytree(peer.path / "run0001/MESH", peer.path / "run0002/MESH")
    assert "run0002 has a mesh or a model of its own" in peer.refusal()
    peer.switch_on("BROADCAST_SAME_MESH_AND_MODEL", more="NUMBER_OF_SIMULTANEOUS_RUNS = 3")
    assert "run0003/DATA/CMTSOLUTION" in peer.refusal()
