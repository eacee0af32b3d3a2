"""The outputs, read back by the tools that users have."""

import h5py
import numpy as np
import pytest
from meshes import CMTSOLUTION

obspy = pytest.importorskip("obspy")
pyasdf = pytest.importorskip("pyasdf")
xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
adapter = pytest.importorskip("vtkmodules.numpy_interface.dataset_adapter")


def grid_in(path, time=None):
    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(path))
    reader.Update() if time is None else reader.UpdateTimeStep(time)
    return adapter.WrapDataObject(reader.GetOutputDataObject(0))


@pytest.mark.usefixtures("all_media")
def test_sac_and_asdf_hold_the_decimated_text_traces(starsem, case):
    starsem("run", case, "--output", "all")
    output = '--set=output={formats=["sac", "asdf"], decimation=3}'
    starsem("run", case, output, ranks=2)
    assert not list(starsem.folder.glob("output/seismograms/*.semd"))
    with pyasdf.ASDFDataSet(
        str(starsem.folder / "output" / "seismograms.h5"), mode="r", mpi=False
    ) as asdf:
        for station in ("XX.A", "XX.SHALE"):
            expected = np.loadtxt(starsem.traces("all")[f"{station}.HXZ.semd"].splitlines())[::3, 1]
            for trace in (
                obspy.read(starsem.folder / "output" / "seismograms" / f"{station}.BXZ.semd.sac")[
                    0
                ],
                asdf.waveforms[station].displacement.select(channel="BXZ")[0],
            ):
                assert trace.id == f"{station}..BXZ"
                assert trace.stats.delta == pytest.approx(0.03)
                assert trace.stats.starttime - obspy.UTCDateTime(0) == pytest.approx(-0.4, abs=1e-6)
                assert np.abs(trace.data - expected).max() < 1e-4 * np.abs(expected).max()


def test_traces_are_dated_by_a_source_that_obspy_wrote(starsem, case):
    text = CMTSOLUTION.replace("latorUTM: 1900", "latitude: 19").replace("PDE", " PDE")
    case.with_name("mine").write_text(text.replace("longorUTM: 1300", "longitude: 13"))
    events = obspy.read_events(str(case.with_name("mine")), format="CMTSOLUTION")
    events.write(str(case.with_name("CMTSOLUTION")), format="CMTSOLUTION")
    starsem("run", case, '--set=source=[{file="CMTSOLUTION"}]', '--set=output.formats=["sac"]')
    stats = obspy.read(starsem.folder / "output" / "seismograms" / "XX.A.HXX.semd.sac")[0].stats
    assert stats.starttime == events[0].preferred_origin().time - 0.4
    assert (stats.sac.cmpaz, stats.sac.cmpinc) == (90, 90)


@pytest.mark.usefixtures("all_media")
def test_snapshots_hold_what_receivers_record(starsem, case, device):
    fields = '["displacement", "velocity", "pressure", "strain"]'
    words = [f"--set=snapshots={{volume_every=40, surface_every=80, fields={fields}}}"]
    words += [f"--set=output.fields={fields}", "--set=receiver[0].position=[2500, 2500, 2500]"]
    words += ["--set=receiver[1].position=[500, 3500, 500]"]
    starsem("run", case, *words, *device, "--blocks", 5, ranks=2)
    output = starsem.folder / "output"
    assert len(list(output.glob("*.h5"))) == 2
    grid = grid_in(output / "volume.xdmf", 0.4)
    assert (grid.GetNumberOfCells(), grid.GetNumberOfPoints()) == (48 * 64, 48 * 125)
    for station, position in (("A", [2500, 2500, 2500]), ("SHALE", [500, 3500, 500])):
        point = np.linalg.norm(np.asarray(grid.Points) - position, axis=1).argmin()
        for name, file in {
            "displacement": "HXZ.semd",
            "velocity": "HXZ.semv",
            "pressure": "HXP.semp",
            "strain_zz": "HZZ.seme",
        }.items():
            trace = np.loadtxt(output / "seismograms" / f"XX.{station}.{file}")[:, 1]
            value = np.ravel(grid.PointData[name][point])[-1]
            assert abs(value - trace[80]) < 1e-4 * np.abs(trace).max()
    assert grid_in(output / "surface.xdmf", 0.4).GetNumberOfCells() == 16 * (16 + 3 * 12)


@pytest.mark.parametrize("scheme", ["newmark", "stormer3"])
@pytest.mark.parametrize("fields", [["displacement"], ["velocity", "acceleration"], ["pressure"]])
def test_a_surface_movie_holds_what_receivers_record(starsem, case, device, scheme, fields):
    words = [
        f"--set=snapshots={{surface_every=7, fields={fields}}}",
        f"--set=output.fields={fields}",
    ]
    words += ["--set=receiver[0].position=[2500, 2500, 3000]", f"--set=time.scheme={scheme}"]
    starsem("run", case, *words, *device, "--blocks", 2, "--set=time.dt=0.008")
    with h5py.File(starsem.folder / "output" / "surface.h5") as file:
        point = np.linalg.norm(file["coordinates"][:] - [2500, 2500, 3000], axis=1).argmin()
        for field in fields:
            name = f"XX.A.HX{'P' if field == 'pressure' else 'Z'}.sem{field[0]}"
            trace = np.loadtxt(starsem.folder / "output" / "seismograms" / name)[::7, 1]
            filmed = [np.ravel(file[f"{field}_{step}"][point])[-1] for step in range(0, 100, 7)]
            assert np.abs(filmed - trace).max() < 1e-4 * np.abs(trace).max()


@pytest.mark.usefixtures("all_media")
def test_a_field_is_the_same_whichever_others_are_recorded(starsem, case, device):
    fields = ["displacement", "velocity", "acceleration", "pressure", "strain"]
    case.write_text(case.read_text() + '[[receiver]]\nname = "XX.B"\nposition = [900, 800, 2000]\n')
    run = ["run", case, *device, "--deterministic", "--blocks", 2]
    starsem(*run, f"--set=output.fields={fields}")
    whole = starsem.traces()
    for field in fields:
        starsem(*run, f"--set=output.fields={[field]}", "--output", field)
        for name, text in starsem.traces(field).items():
            got, expected = (np.loadtxt(own.splitlines())[:, 1] for own in (text, whole.pop(name)))
            assert np.abs(got - expected).max() <= 1e-6 * np.abs(expected).max()
    assert not whole


def test_many_stations_in_asdf_each_have_their_own_traces(starsem, case, device):
    places = {f"XX.S{i}": [100 + 190 * (i % 20), 100 + 190 * (i // 20), 3000] for i in range(400)}

    def run(names, *words):
        entries = ", ".join(f'{{name="{name}", position={places[name]}}}' for name in names)
        starsem("run", case, *device, "--set=time.steps=600", f"--set=receiver=[{entries}]", *words)

    few = ["XX.S0", "XX.S217", "XX.S399"]
    run(few, "--output", "few")
    run(places, '--set=output.formats=["asdf"]')
    path = starsem.folder / "output" / "seismograms.h5"
    with pyasdf.ASDFDataSet(str(path), mode="r", mpi=False) as asdf:
        assert asdf.waveforms.list() == sorted(places)
        for name in few:
            for trace in asdf.waveforms[name].displacement:
                text = starsem.traces("few")[f"{name}.{trace.stats.channel}.semd"]
                expected = np.loadtxt(text.splitlines())[:, 1]
                assert np.abs(trace.data - expected).max() < 1e-4 * np.abs(expected).max()


def test_kernels_open_in_vtk(starsem, case):
    starsem("run", case, "--set", "material[0].vs=3300", "--output", "data")
    starsem("adjoint", case, "--observed", "data/seismograms")
    grid = grid_in(starsem.folder / "output" / "kernels.xdmf")
    assert grid.GetBounds() == (0, 4000, 0, 4000, 0, 3000)
    assert np.asarray(grid.PointData["vs"]) == pytest.approx(3500)
    assert np.abs(np.asarray(grid.PointData["beta"])).max() > 0
