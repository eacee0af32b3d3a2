"""`--observed` with recordings as ObsPy and pyasdf write them."""

import shutil

import h5py
import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.signal import butter, hilbert, sosfilt
from small_case import SMALL_CASE
from starsem_program import Program

obspy = pytest.importorskip("obspy")
pyasdf = pytest.importorskip("pyasdf")

from obspy.core.inventory import Channel, Inventory, Network, Station  # noqa: E402
from obspy.io.sac import SACTrace  # noqa: E402
from obspy.signal.rotate import rotate_ne_rt  # noqa: E402

ORIGIN = obspy.UTCDateTime("2009-08-24T00:20:03.25")
DT = 0.01
TIME = -0.6 + DT * np.arange(240)
CASE = SMALL_CASE.replace("frequency = 3", "frequency = 2").replace(
    "steps = 100", f"steps = 240\nstart = -0.6\norigin_time = {ORIGIN}"
)
CASE += """
[output]
fields = ["displacement", "velocity", "acceleration", "pressure"]
[[window]]
range = [-0.2, 1.4]
taper = 0.2
"""
WEIGHTS = np.sin(np.pi / 2 * np.clip(np.minimum(TIME + 0.2, 1.4 - TIME) / 0.32, 0, 1)) ** 2
ONE_CORE = ["--cpus", 1, "--gpus", 0, "--precision", "fp64"]
ENDINGS = {"displacement": "semd", "velocity": "semv", "acceleration": "sema"}


class Runs:
    """The traces of the case, and the data, which are those of a slower model."""

    def __init__(self, starsem):
        self.folder = starsem.folder
        (self.folder / "case.toml").write_text(CASE)
        starsem("run", "case.toml", *ONE_CORE, "--output", "own")
        starsem("run", "case.toml", *ONE_CORE, "--output", "data", "--set=material[0].vs=3300")
        starsem("adjoint", "case.toml", *ONE_CORE, "--observed", "data/seismograms")
        self.kernel = beta_kernel(starsem)

    def traces(self, run, quantity="displacement"):
        if quantity == "pressure":
            return np.loadtxt(self.folder / run / "seismograms/XX.A.HXP.semp")[None, :, 1]
        names = (f"seismograms/XX.A.HX{axis}.{ENDINGS[quantity]}" for axis in "XYZ")
        return np.array([np.loadtxt(self.folder / run / name)[:, 1] for name in names])

    def misfit(self, quantity="displacement", rows=...):
        residual = (self.traces("own", quantity) - self.traces("data", quantity))[rows]
        return DT / 2 * np.sum(WEIGHTS * residual**2)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return Runs(Program(tmp_path_factory.mktemp("runs")))


@pytest.fixture(autouse=True)
def _case(starsem):
    (starsem.folder / "case.toml").write_text(CASE)
    (starsem.folder / "obs").mkdir()


def beta_kernel(starsem):
    with h5py.File(starsem.folder / "output" / "kernels.h5") as file:
        return file["beta"][:]


def stream_of(traces, channels=("BHE", "BHN", "BHZ"), rate=40.0):
    """From a minute before the event, and on none of the run's times."""
    times = np.arange(-60.0037, TIME[-1], 1 / rate)
    header = {"network": "XX", "station": "A", "sampling_rate": rate}
    return obspy.Stream(
        obspy.Trace(
            np.where(times > TIME[0], CubicSpline(TIME, values)(times), 0),
            header | {"channel": channel, "starttime": ORIGIN + times[0]},
        )
        for values, channel in zip(traces, channels, strict=True)
    )


def save(starsem, stream, form, **options):
    folder = starsem.folder / "obs"
    if form == "ASDF":
        with pyasdf.ASDFDataSet(folder / "event.h5", mpi=False) as data:
            data.add_waveforms(stream, tag="processed")
            if options:
                data.add_stationxml(options["inventory"])
    elif form == "SAC":
        for trace in stream:
            trace.write(str(folder / f"{trace.id}.SAC"), "SAC", **options)
    else:
        stream.write(folder / "XX.A.2009.236", "MSEED", **options)


def words(*options, quantity="displacement"):
    told = [f"--set=data.quantity={quantity}"] if quantity else []
    return ["adjoint", "case.toml", *ONE_CORE, "--observed", "obs", "--overwrite", *told, *options]


def misfit(starsem, *options, **keys):
    assert "leaves" not in starsem(*words(*options, **keys)).stderr
    return starsem.summary()["misfit"]


def assert_as_text(starsem, runs, *options):
    assert misfit(starsem, *options) / runs.misfit() == pytest.approx(1, abs=1e-3)
    assert np.linalg.norm(beta_kernel(starsem) - runs.kernel) < 2e-3 * np.linalg.norm(runs.kernel)


@pytest.mark.parametrize(
    ("form", "rate", "options"),
    [("SAC", 40, {}), ("SAC", 250, {"byteorder": ">"}), ("MSEED", 33.3, {}), ("ASDF", 100, {})],
)
def test_recordings_at_any_rate_give_the_misfit_and_kernels_of_text(
    starsem, runs, form, rate, options
):
    save(starsem, stream_of(runs.traces("data"), rate=rate), form, **options)
    assert_as_text(starsem, runs)


def test_sac_keeps_time_late_in_a_days_file(starsem, runs):
    stream = stream_of(runs.traces("data")[2:], ["BHZ"], rate=100)
    stream.trim(stream[0].stats.starttime - 80_000, pad=True, fill_value=0)
    save(starsem, stream, "SAC")
    assert misfit(starsem) / runs.misfit(rows=[2]) == pytest.approx(1, abs=1e-3)


def test_compressed_counts_are_scaled(starsem, runs):
    stream = stream_of(runs.traces("data"))
    scale = np.abs(stream.max()).max() / 1e7
    for trace in stream:
        trace.data = np.rint(trace.data / scale).astype(np.int32)
    save(starsem, stream, "MSEED", encoding="STEIM2", reclen=512)
    assert "set data.quantity" in starsem.refuses(*words(quantity=None))
    assert_as_text(starsem, runs, f"--set=data.scale={scale}")


@pytest.mark.parametrize("quantity", ["velocity", "acceleration", "pressure"])
def test_another_quantity_is_compared_with_the_runs_own(starsem, runs, quantity):
    channels = ["BDH"] if quantity == "pressure" else ["BHE", "BHN", "BHZ"]
    save(starsem, stream_of(runs.traces("data", quantity), channels, rate=80), "MSEED")
    got = misfit(starsem, quantity=None if quantity == "pressure" else quantity)
    assert got / runs.misfit(quantity) == pytest.approx(1, abs=2e-3)


def test_radial_and_transverse_are_obspys(starsem, runs):
    east, north, up = runs.traces("data")
    back_azimuth = np.degrees(np.arctan2(1300 - 2600, 1900 - 2300)) % 360
    turned = [*rotate_ne_rt(north, east, back_azimuth), up]
    save(starsem, stream_of(turned, ["BHR", "BHT", "BHZ"]), "MSEED")
    assert_as_text(starsem, runs)
    residual = runs.traces("own") - runs.traces("data")
    transverse = rotate_ne_rt(residual[1], residual[0], back_azimuth)[1]
    got = misfit(starsem, '--set=window[0].components=["T"]')
    assert got / (DT / 2 * WEIGHTS @ transverse**2) == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("form", ["SAC", "MSEED", "ASDF"])
def test_the_metadata_orient_a_sensor_that_is_turned_and_upside_down(starsem, runs, form):
    east, north, up = runs.traces("data")
    angles = {"BH1": (30, 0), "BH2": (120, 0), "BHZ": (0, 90)}
    turned = [north * np.cos(a) + east * np.sin(a) for a in np.radians([30, 120])]
    stream = stream_of([*turned, -up], angles)
    old, now = {"end_date": ORIGIN - 1e6}, {"start_date": ORIGIN - 1e6}
    channels = [
        Channel(code, "", 0, 0, 0, 0, azimuth=azimuth + error, dip=dip, **epoch)
        for error, epoch in ((50, old), (0, now))
        for code, (azimuth, dip) in angles.items()
    ]
    inventory = Inventory([Network("XX", [Station("A", 0, 0, 0, channels)])])
    for trace, (azimuth, dip) in zip(stream, angles.values(), strict=True):
        trace.stats.sac = {"cmpaz": azimuth, "cmpinc": 90 + dip}
    save(starsem, stream, form, **({"inventory": inventory} if form == "ASDF" else {}))
    if form == "MSEED":
        assert "XX.A.BH1: has no direction" in starsem(*words()).stderr
        (starsem.folder / "obs" / "stations.xml").touch()
        assert "stations.xml: not valid XML" in starsem.refuses(*words())
        inventory.write(starsem.folder / "obs" / "stations.xml", "STATIONXML")
        one_file = ["obs/XX.A.2009.236" if word == "obs" else word for word in words()]
        assert "leaves" not in starsem(*one_file).stderr
        assert starsem.summary()["misfit"] / runs.misfit() == pytest.approx(1, abs=1e-3)
        (starsem.folder / "obs/stations.xml").rename(starsem.folder / "obs/XX.A.2009.xml")
        (starsem.folder / "obs/other.xml").touch()
        assert "leaves" not in starsem(*one_file).stderr
        (starsem.folder / "obs/other.xml").unlink()
        (starsem.folder / "obs/XX.A.2009.xml").rename(starsem.folder / "stations.xml")
    assert_as_text(starsem, runs)


def with_gap(trace):
    return [trace.slice(endtime=ORIGIN + 0.3), trace.slice(ORIGIN + 0.5)]


def with_nan(trace):
    trace.data[-20] = np.nan
    return [trace]


def dead(trace):
    trace.data[:] = 7
    return [trace]


def a_day_late(trace):
    trace.stats.starttime += 86400
    return [trace]


@pytest.mark.parametrize(
    ("spoil", "line"),
    [
        (with_gap, "XX.A.BHE: has a gap from 0.29"),
        (with_nan, "XX.A.BHE: has a gap, NaN or an infinite value at 1.29"),
        (dead, "XX.A E from -0.2 to 1.4 s: the observed trace is dead"),
        (a_day_late, "XX.A.BHE: starts at 86340 s"),
    ],
)
def test_a_faulty_trace_is_left_out_and_listed(starsem, runs, spoil, line):
    east, *others = stream_of(runs.traces("data"))
    save(starsem, obspy.Stream([*spoil(east), *others]), "MSEED")
    assert starsem(*words(), ranks=2 if spoil is with_gap else 1).stderr.count(line) == 1
    assert starsem.summary()["misfit"] / runs.misfit(rows=[1, 2]) == pytest.approx(1, abs=1e-3)
    assert line in starsem.refuses(*words("--set=data.select=*E"))


def test_faults_outside_the_run_and_seams_between_files_do_no_harm(starsem, runs):
    stream = stream_of(runs.traces("data"))
    stream[0].data[np.searchsorted(stream[0].times(reftime=ORIGIN), -0.7)] = np.nan
    stream.cutout(ORIGIN - 30, ORIGIN - 0.9)
    seam = stream[-1].stats.endtime - 1
    stream.slice(endtime=seam).write(starsem.folder / "obs" / "early.mseed")
    stream.slice(seam + 1 / 40).write(starsem.folder / "obs" / "late.mseed")
    stream.slice(seam - 0.5, seam + 0.5).write(starsem.folder / "obs" / "repeated.mseed")
    assert_as_text(starsem, runs)


def test_nan_in_text_leaves_its_trace_out(starsem, runs):
    shutil.copytree(runs.folder / "data/seismograms", starsem.folder / "obs", dirs_exist_ok=True)
    values = np.where(TIME > 1, np.nan, runs.traces("data")[0])
    np.savetxt(starsem.folder / "obs/XX.A.HXX.semd", np.column_stack([TIME, values]))
    assert "XX.A.HXX: has a gap, NaN" in starsem(*words()).stderr
    assert starsem.summary()["misfit"] / runs.misfit(rows=[1, 2]) == pytest.approx(1, abs=1e-9)


def test_two_sensors_must_be_chosen_between(starsem, runs):
    first, second = stream_of(runs.traces("own")), stream_of(runs.traces("data"))
    for trace in second:
        trace.stats.location = "10"
    save(starsem, first + second, "MSEED")
    assert "data.select" in starsem.refuses(*words())
    assert_as_text(starsem, runs, "--set=data.select=*.10.BH?")


def test_a_case_without_a_date_goes_by_sacs_origin_time(starsem, runs):
    (starsem.folder / "case.toml").write_text(CASE.replace("origin_time", "#"))
    stream = stream_of(runs.traces("data"))
    save(starsem, stream, "SAC")
    assert "give the event's time.origin_time" in starsem.refuses(*words())
    for trace in stream:
        sac = SACTrace.from_obspy_trace(trace)
        sac.o = ORIGIN
        sac.write(str(starsem.folder / "obs" / f"{trace.id}.SAC"))
    assert_as_text(starsem, runs)


@pytest.mark.parametrize(("form", "pattern"), [("SAC", "*Z.SAC"), ("MSEED", "*6"), ("ASDF", "*5")])
def test_a_file_that_is_cut_short_is_named(starsem, runs, form, pattern):
    save(starsem, stream_of(runs.traces("data")), form)
    (path,) = (starsem.folder / "obs").glob(pattern)
    path.write_bytes(path.read_bytes()[:-1000])
    assert path.name in starsem.refuses(*words())


def test_obspys_example_recordings_and_inventory_load(starsem):
    """They are counts, so only the misfit's size is known."""
    stream = obspy.read()
    stream.write(starsem.folder / "obs" / "example.mseed")
    obspy.read_inventory().write(starsem.folder / "obs" / "example.xml", "STATIONXML")
    start = stream[0].stats.starttime
    options = ["--set=receiver[0].name=BW.RJOB", f"--set=time.origin_time={start + 5.6}"]
    got = misfit(starsem, *options, "--set=source[0].force=[0, 0, 1]", quantity="velocity")
    expected = DT / 2 * sum(WEIGHTS[:239] @ trace.data[500:739] ** 2 for trace in stream)
    assert got == pytest.approx(expected, 1e-9)


def test_one_band_pass_takes_an_offset_and_a_hum_off_the_data(starsem, runs):
    stream = stream_of(runs.traces("data"), rate=100)
    size = np.abs(stream.max()).max()
    for trace in stream:
        trace.data += size * (50 + trace.times() + np.sin(2 * np.pi * 30 * trace.times()))
    save(starsem, stream, "MSEED")
    residual = runs.traces("own") - runs.traces("data")
    edge = np.sin(np.pi / 2 * np.clip(np.minimum(TIME + 0.6, 1.78 - TIME) / 0.1195, 0, 1)) ** 2
    residual = np.array([r - np.polyval(np.polyfit(TIME[:-1], r[:-1], 1), TIME) for r in residual])
    sections = butter(4, [1, 3], "bandpass", fs=1 / DT, output="sos")
    padded = np.pad(edge * residual, [(0, 0), (0, 2000)])
    passed = sosfilt(sections, sosfilt(sections, padded)[:, ::-1])[:, ::-1][:, : len(TIME)]
    got = misfit(starsem, "--set=data.band=[1, 3]")
    assert got / (DT / 2 * np.sum(WEIGHTS * passed**2)) == pytest.approx(1, abs=2e-3)


def test_the_correlation_and_the_envelope_are_their_formulas(starsem, runs):
    own, data = runs.traces("own"), runs.traces("data")
    save(starsem, stream_of(data, rate=100), "MSEED")
    products = [(WEIGHTS * a * b).sum(axis=1) for a, b in ((own, data), (own, own), (data, data))]
    expected = np.sum(1 - products[0] / np.sqrt(products[1] * products[2]))
    got = misfit(starsem, "--misfit", "correlation", "--set=data.scale=1e9")
    assert got == pytest.approx(expected, 1e-3)
    own, data = (np.abs(hilbert(traces, 512))[:, : len(TIME)] for traces in (own, data))
    expected = DT / 2 * np.sum(WEIGHTS * (own - data) ** 2)
    assert misfit(starsem, "--misfit", "envelope") / expected == pytest.approx(1, abs=5e-3)


def test_a_delay_is_measured_on_coarse_filtered_velocities(starsem, runs):
    stream = stream_of(runs.traces("own", "velocity"), rate=20)
    for trace in stream:
        trace.stats.starttime += 0.034
    save(starsem, stream, "SAC")
    got = misfit(starsem, "--misfit", "traveltime", "--set=data.band=[0, 4]", quantity="velocity")
    assert got == pytest.approx(3 * 0.034**2 / 2, 2e-2)


@pytest.mark.parametrize(
    ("name", "quantity"),
    [("waveform", "velocity"), ("correlation", "acceleration"), ("envelope", "displacement")],
)
def test_the_gradient_through_the_whole_chain_leaves_a_remainder_of_second_order(
    starsem, runs, name, quantity
):
    """Faces that absorb depend on the model too, which the kernels leave out."""
    stream = stream_of(runs.traces("data", quantity), ["BHR", "BHT", "BHZ"], rate=17)
    save(starsem, stream.slice(ORIGIN - 0.1, ORIGIN + 1.3), "MSEED")
    options = ["--misfit", name, "--set=data.band=[0.8, 3]", "--set=boundary={}"]

    def misfit_at(change):
        speed = f"--set=material[0].vs={3500 * (1 + change)!r}"
        starsem(*words(*options, speed, quantity=quantity))
        return starsem.summary()["misfit"]

    start = misfit_at(0)
    slope = starsem.summary()["kernels"]["beta"]["integral"]
    coarse, fine = (misfit_at(h) - start - h * slope for h in (1e-4, 1e-5))
    assert np.log10(coarse / fine) == pytest.approx(2, abs=0.02)
