"""The outputs, read back by the tools that users have."""

import h5py
import numpy as np
import pytest
from meshes import CMTSOLUTION

obspy = pytest.importorskip("obspy")
pyasdf = pytest.importorskip("pyasdf")
xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
adapter = pytest.importorskip("vtkmodules.numpy_interface.dataset_adapter")
validate_stationxml = pytest.importorskip("obspy.io.stationxml.core").validate_stationxml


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


BINARY = '--set=output.formats=["ascii", "sac", "asdf", "miniseed"]'


def test_obspy_finds_the_times_units_and_places_in_every_format(starsem, globe):
    origin = obspy.UTCDateTime("2011-03-11T05:46:24.120345")
    words = [f"--set=time={{steps=600, dt=2.97, origin_time={origin}}}"]
    words += ["--set=receiver[0].latitude=-12.5", "--set=receiver[0].depth=300"]
    starsem("run", globe, BINARY, *words, '--set=output.fields=["displacement", "velocity"]')
    output = starsem.folder / "output"
    with pyasdf.ASDFDataSet(str(output / "seismograms.h5"), mode="r", mpi=False) as asdf:
        for field, unit in (("displacement", "m"), ("velocity", "m/s")):
            name = f"{output}/seismograms/XX.A.LXE.sem{field[0]}"
            times, values = np.loadtxt(name).T
            (sac,), (miniseed,) = obspy.read(name + ".sac"), obspy.read(name + ".mseed")
            for trace in (sac, miniseed, *asdf.waveforms["XX.A"][field].select(component="E")):
                assert trace.id == "XX.A..LXE"
                assert np.abs(trace.times(reftime=origin) - times).max() < 2e-4
                assert np.abs(trace.data - values).max() < 1e-6 * np.abs(values).max()
            assert abs(miniseed.stats.starttime - (origin + times[0])) < 2e-6
            header = sac.stats.sac
            assert header.kuser0 == unit
            got = [header[key] for key in ("stla", "stlo", "stdp", "evla", "evlo", "evdp")]
            assert got == pytest.approx([-12.5, 20, 300, 0, 0, 600])
        inventories = [asdf.waveforms["XX.A"].StationXML, obspy.read_inventory(output / "*.xml")]
        (event,) = asdf.events[0].origins
    assert (event.time, event.latitude, event.longitude) == (origin, 0, 0)
    assert event.depth == pytest.approx(600e3)
    assert validate_stationxml(str(output / "stations.xml"))[0]
    for inventory in inventories:
        place = inventory.get_channel_metadata("XX.A..LXE")
        got = [place[key] for key in ("latitude", "longitude", "local_depth", "azimuth", "dip")]
        assert got == pytest.approx([-12.5, 20, 300, 90, 0])


@pytest.mark.parametrize("form", ["sac", "asdf", "miniseed"])
def test_a_runs_own_files_fit_it(starsem, case, form):
    """They start before 1970, and are decimated."""
    longer = ["--cpus", 1, "--set=time.steps=160", "--set=window=[{range=[-0.3, 0.8]}]"]
    output = f'--set=output={{formats=["{form}"], decimation=2}}'
    starsem("run", case, *longer, output, "--output", "data")
    observed = "data/seismograms.h5" if form == "asdf" else "data/seismograms"
    misfits = []
    for change in ([], ["--set=material[0].vs=3400"]):
        starsem("adjoint", case, *longer, *change, "--observed", observed, "--overwrite")
        misfits.append(starsem.summary()["misfit"])
    assert misfits[0] < 1e-5 * misfits[1]


def test_a_name_that_miniseed_has_no_room_for_is_refused(starsem, case):
    assert "miniSEED has room" in starsem.refuses(
        "run", case, BINARY, "--set=receiver[0].name=ABC.D"
    )
