"""Streams, inventories and catalogues, against ObsPy's own examples and processing."""

import numpy as np
import pytest

starsem = pytest.importorskip("starsem")
obspy = pytest.importorskip("obspy")

from obspy.core import event  # noqa: E402
from obspy.geodetics import gps2dist_azimuth  # noqa: E402

ORIGIN = obspy.UTCDateTime("2009-08-24T00:20:04.123456")
EPICENTRE = (47.75, 12.81)


def earthquake():
    tensor = event.Tensor(m_rr=1e13, m_tt=2e13, m_pp=-3e13, m_rt=4e13, m_rp=5e13, m_tp=6e13)
    function = event.SourceTimeFunction(duration=1)
    moment = event.MomentTensor(tensor=tensor, source_time_function=function)
    origin = event.Origin(time=ORIGIN, latitude=EPICENTRE[0], longitude=EPICENTRE[1], depth=3000)
    mechanism = event.FocalMechanism(moment_tensor=moment)
    return event.Event(origins=[origin], focal_mechanisms=[mechanism])


@pytest.fixture
def bavaria(simulate):
    """Round BW.RJOB, the station of ObsPy's example."""
    obspy.read_inventory().select(station="RJOB").write("stations.xml", format="STATIONXML")
    obspy.Catalog([earthquake()]).write("events.xml", format="QUAKEML")
    mesh = {"origin": [331e3, 5285e3, -6e3], "size": [9e3, 9e3, 6e3], "elements": [3, 3, 2]}
    return simulate(
        {
            "mesh": mesh | {"utm_zone": 33},
            "material": [{"density": 2700, "vp": 5600, "vs": 3200}],
            "time": {"dt": 0.03, "duration": 28, "start": -1},
            "receiver": starsem.stations_from_stationxml("stations.xml", "DATA/STATIONS", ORIGIN),
            "shot": starsem.shots_from_quakeml("events.xml", "events"),
        }
    )


def test_stations_and_events_are_where_their_files_say(bavaria):
    (shot,) = bavaria.shots
    (source,), (receiver,) = shot.sources, shot.receivers
    station = obspy.read_inventory().get_coordinates("BW.RJOB..EHZ", ORIGIN)
    distance, azimuth, _ = gps2dist_azimuth(*EPICENTRE, station["latitude"], station["longitude"])
    east, north, up = receiver.position - source.position
    assert receiver.name == "BW.RJOB"
    assert (np.hypot(east, north), up) == pytest.approx((distance, 3000), rel=1e-3)
    assert np.degrees(np.arctan2(east, north)) % 360 == pytest.approx(azimuth, abs=2)
    assert source.moment / 1e13 == pytest.approx([-3, 2, 1, -4, 5, -6])
    assert shot.date == pytest.approx(ORIGIN.timestamp, abs=1e-6)


def test_obspys_example_arrives_as_obspy_itself_filters_it(bavaria):
    inventory = obspy.read_inventory()
    stream = obspy.read().remove_response(inventory, "VEL")
    options = {"quantity": "velocity", "band": (0.5, 3), "inventory": inventory}
    (traces,) = bavaria.compare(observed=stream, **options)
    assert traces.ids == ["BW.RJOB.EHE", "BW.RJOB.EHN", "BW.RJOB.EHZ"]

    middle = (traces.times > 5) & (traces.times < 20)
    for name, got in zip(traces.ids, traces.observed, strict=True):
        trace = stream.select(channel=name[-3:])[0].copy()
        trace.interpolate(1000, "lanczos", a=20)
        trace.filter("bandpass", freqmin=0.5, freqmax=3, zerophase=True)
        expected = np.interp(traces.times, trace.times(reftime=ORIGIN), trace.data)[middle]
        assert np.linalg.norm(got[middle] - expected) < 0.05 * np.linalg.norm(expected)
    misfit, kernels = bavaria.gradient(observed=stream, **options)
    assert misfit == pytest.approx(traces.misfit, rel=1e-5)
    assert kernels.vs.any()


def assert_fits(sim, stream, **options):
    (fit,) = sim.compare(observed=stream, **options)
    assert len(fit.ids) == 3
    assert np.abs(fit.synthetic - fit.observed).max() < 1e-3 * np.abs(fit.observed).max()


def test_a_stream_has_the_times_and_fits_in_any_orientation(bavaria):
    traces = bavaria.forward()
    stream = traces.to_obspy("velocity")
    assert [trace.id for trace in stream] == [f"BW.RJOB..BX{letter}" for letter in "ENZ"]
    assert stream[0].stats.starttime - ORIGIN == pytest.approx(-1, abs=1e-5)
    assert stream[0].stats.delta == pytest.approx(0.03)

    inventory = obspy.read_inventory().select(station="RJOB", time=ORIGIN)
    east, north, up = traces.velocity[0]
    for trace, channel, azimuth in zip(stream, inventory[0][0], (30, 120, None), strict=True):
        channel.code = trace.stats.channel = "BH" + {30: "1", 120: "2", None: "Z"}[azimuth]
        channel.azimuth, channel.dip = (azimuth, 0) if azimuth else (0, 90)
        angle = np.radians(azimuth or 0)
        trace.data = np.sin(angle) * east + np.cos(angle) * north if azimuth else -up
        trace.stats.sac = {
            "kcmpnm": channel.code,
            "cmpaz": azimuth or 0,
            "cmpinc": 90 + channel.dip,
        }
    assert_fits(bavaria, stream)
    rotated = stream.copy().rotate("->ZNE", inventory=inventory)
    assert_fits(bavaria, rotated)
    (shot,) = bavaria.shots
    x, y, _ = shot.sources[0].position - shot.receivers[0].position
    assert_fits(bavaria, rotated.rotate("NE->RT", back_azimuth=np.degrees(np.arctan2(x, y)) % 360))
    for trace in stream:
        del trace.stats.sac
    assert_fits(bavaria, stream, inventory=inventory)


def test_a_gap_is_left_out_and_listed(bavaria):
    stream = bavaria.forward().to_obspy()
    stream[1].data = np.ma.masked_where(np.arange(len(stream[1])) == 200, stream[1].data)
    with pytest.warns(UserWarning, match=r"BW\.RJOB\.BXN: has a gap"):
        assert bavaria.compare(observed=stream)[0].ids == ["BW.RJOB.BXE", "BW.RJOB.BXZ"]


def test_a_stations_log_does_no_harm(bavaria):
    header = {"network": "BW", "station": "RJOB", "channel": "LOG"}
    log = obspy.Trace(np.frombuffer(b"GPS locked", dtype="S1"), header)
    assert_fits(bavaria, bavaria.forward().to_obspy() + log)


def test_a_stream_that_was_differentiated_must_say_what_it_is(bavaria):
    stream = bavaria.forward().to_obspy().differentiate()
    with pytest.raises(starsem.InputError, match="does not tell what"):
        bavaria.compare(observed=stream)


def test_unfit_metadata_are_refused(tmp_path):
    with pytest.raises(starsem.InputError, match="needs an origin and a moment tensor"):
        starsem.shots_from_quakeml(obspy.read_events(), tmp_path)
    moved = obspy.read_inventory().select(station="RJOB")
    moved[0][0].latitude = 47
    with pytest.raises(starsem.InputError, match=r"BW\.RJOB at several places"):
        starsem.stations_from_stationxml(moved, tmp_path / "STATIONS")
    (tmp_path / "notes.txt").write_text("no stations")
    with pytest.raises(starsem.InputError, match="does not know its format"):
        starsem.stations_from_stationxml(tmp_path / "notes.txt", tmp_path / "STATIONS")
    (tmp_path / "notes.txt").write_text("")
    with pytest.raises(starsem.InputError, match="does not know its format"):
        starsem.shots_from_quakeml(tmp_path / "notes.txt", tmp_path / "events")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
