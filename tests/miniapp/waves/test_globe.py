"""Cases on a globe. The physics has its checks in `starsem verify`."""

import json
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from reference import EXAMPLES, trace_error

obspy = pytest.importorskip("obspy")

QUAKE = EXAMPLES / "earthquake"
TAUP = Path(obspy.__file__).parent / "taup" / "data"
BOTH = '--set=output.formats=["ascii", "sac"]'
ALL_ON = [f"--set=globe.{key}=true" for key in ("gravity", "rotation", "ocean", "attenuation")]


def motion(starsem, output):
    folder = starsem.folder / output / "seismograms"
    return np.array([np.loadtxt(folder / f"XX.A.LX{axis}.semd")[:, 1] for axis in "ENZ"])


def test_a_source_and_station_turned_by_a_quarter_give_the_traces_turned(starsem, globe, device):
    """About the source's vertical, which takes east to north, and the mesh into itself."""
    globe.write_text(globe.read_text().replace("elements = 2", "elements = 3"))
    starsem("run", globe, *device)
    turned = ["receiver[0].latitude=20", "receiver[0].longitude=0"]
    turned += ["source[0].moment={ yy = 1e20, xz = -2e20, yz = -1e20, xy = -3e19 }"]
    starsem("run", globe, *device, *(f"--set={s}" for s in turned), "--output", "turned")
    east, north, up = motion(starsem, "output")
    assert motion(starsem, "turned") == pytest.approx(
        np.array([-north, east, up]), abs=1e-4 * np.abs(up).max()
    )


def test_a_catalogues_moment_is_up_south_and_east(starsem, globe):
    text = (QUAKE / "CMTSOLUTION").read_text()
    (starsem.folder / "CMTSOLUTION").write_text(text)
    tensor = obspy.read_events(QUAKE / "CMTSOLUTION")[0].focal_mechanisms[0].moment_tensor.tensor
    moment = f"xx={tensor.m_pp}, yy={tensor.m_tt}, zz={tensor.m_rr}, xy={-tensor.m_tp}"
    moment += f", xz={tensor.m_rp}, yz={-tensor.m_rt}"
    by_hand = f"latitude=-13.82, longitude=-67.25, depth=647.1e3, moment={{{moment}}}"
    by_hand += ', wavelet={type="step", half_duration=90}'
    near = "--set=receiver[0].longitude=-50"
    starsem("run", globe, near, '--set=source=[{file="CMTSOLUTION", half_duration=90}]', BOTH)
    header = obspy.read(starsem.folder / "output/seismograms/XX.A.LXN.semd.sac")[0].stats.sac
    places = [header[key] for key in ("stla", "stlo", "stdp", "evla", "evlo", "evdp")]
    assert places == pytest.approx([0, -50, 0, -13.82, -67.25, 647.1], abs=1e-4)
    starsem("run", globe, near, f"--set=source=[{{{by_hand}}}]", "--output", "hand")
    assert starsem.difference("output", "hand") < 1e-5


def test_ranks_variants_and_storage_agree_with_every_switch_on(starsem, globe, device):
    common = ["adjoint", globe, *ALL_ON, *device, "--observed", "data/seismograms"]
    common += ["--set=time.steps=40", "--set=globe.rotation_rate=2e-3"]
    starsem("run", globe, *device, "--set=time.steps=40", "--output", "data")
    starsem(*common)
    kernels = starsem.summary()["kernels"]
    assert starsem.summary()["tasks"]["force_curved_solid"]["variant"] == "tuned"
    for options, ranks, tolerance in (
        (["--blocks", "5", "--deterministic", "--memory", "9M"], 3, 1e-4),
        (["--storage", "fp16"], 1, 3e-3),
    ):
        starsem(*common, *options, "--output", "other", "--overwrite", ranks=ranks)
        assert starsem.difference("other", "output") < tolerance
        for name, kernel in starsem.summary("other")["kernels"].items():
            assert kernel["norm"] == pytest.approx(kernels[name]["norm"], 10 * tolerance, abs=0)


@pytest.mark.parametrize("model", ["prem", TAUP / "prem.nd"])
def test_prem_has_its_mass_and_the_values_of_taups_table(starsem, globe, model):
    short = ["--set=time={steps=1}", "--set=snapshots.volume_every=1"]
    starsem("run", globe, f'--set=globe.model="{model}"', *short)
    lines = (TAUP / "prem.nd").read_text().splitlines()
    depths, *columns = 1e3 * np.loadtxt([line for line in lines if "." in line])[:, :4].T
    with h5py.File(starsem.folder / "output" / "volume.h5") as file:
        assert file["weights"][:] @ file["density"][:] == pytest.approx(5.9756e24, 1e-4)
        depth = 6371e3 - np.linalg.norm(file["coordinates"][:], axis=1)
        is_clear = np.abs(depth[:, None] - depths).min(axis=1) > 1
        for name, column in zip(("vp", "vs", "density"), columns, strict=True):
            expected = np.interp(depth[is_clear], depths, column)
            assert file[name][:][is_clear] == pytest.approx(expected, 3e-4)


@pytest.mark.parametrize("heading", ["1 P model\n2 S model\n", "# P\n\n"])
def test_a_tvel_file_is_read_past_its_heading(starsem, globe, heading):
    table = globe.with_name("planet.nd").read_text().replace("outer-core", "outer core")
    globe.with_name("planet.tvel").write_text(heading + table.replace("400  100", "0 0"))
    assert "is valid" in starsem("check", globe, '--set=globe.model="planet.tvel"').stdout


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("latitude = 0\nlongitude = 20", "latitude = 120\nlongitude = 20", [], "latitude first"),
        ("600e3", "-5", [], "outside the globe"),
        ("[globe]", "[globe]\nocean_depth = 9", [], "no effect without globe.ocean"),
        ("600e3", "4000e3", ["--set=globe.gravity=true"], "is in a fluid"),
        ('"planet.nd"', '"perm"', [], "prem"),
        ("[globe]", "[ocean]\ndepth = 5\n[globe]", [], "from [globe]"),
        ("3000 13.0   7.0", "3000 7.0 13.0", [], "planet.nd:2: vs must be"),
        ("3000  8.0", "3100  8.0", [], "planet.nd:4: a fluid meets a solid"),
        ("9.0   5.0  3.5", "9000 5000 3500", [], "speeds in km/s"),
        ("6371 11.3", "5000 11.3", [], "ends 5000 km down"),
        ("4500 11.0   3.5", "4500 11.0   0", [], "planet.nd:7"),
    ],
)
def test_mistakes_are_named(starsem, globe, old, new, options, message):
    for path in (globe, globe.with_name("planet.nd")):
        path.write_text(path.read_text().replace(old, new))
    assert message in starsem.refuses("run", globe, *options)


def test_the_benchmark_checks_itself(starsem, device):
    starsem("bench", "globe", "--elements", "5x5x5", "--steps", "5", "--output", "output", *device)
    summary = json.loads((starsem.folder / "output" / "summary.json").read_text())
    assert summary["workload"] == "globe"
    assert {"force_curved_solid", "force_curved_fluid", "couple_solid"} <= set(summary["tasks"])
    assert summary["check_error"] < 1e-4


def assert_arrivals_are_taups(folder):
    words = [sys.executable, QUAKE / "arrivals.py", folder, folder / "picture.png"]
    lines = subprocess.check_output(words, text=True).splitlines()[1:]
    times = np.array([line.split()[2:] for line in lines], float)
    assert times.shape == (12, 4)
    assert np.abs(times[:, ::2] - times[:, 1::2]).max() < 65  # the shortest period resolved


def test_the_examples_expected_traces_have_taups_arrivals(tmp_path):
    expected = np.genfromtxt(QUAKE / "expected.txt", names=True, deletechars="")
    for name in expected.dtype.names[1:]:
        np.savetxt(tmp_path / name, np.array([expected["time"], expected[name]]).T)
    assert_arrivals_are_taups(tmp_path)


@pytest.mark.usefixtures("gpu")
def test_the_example_gives_its_expected_traces(starsem):
    starsem("run", QUAKE / "case.toml")
    assert trace_error(starsem.folder / "output" / "seismograms", QUAKE / "expected.txt") < 1e-3
