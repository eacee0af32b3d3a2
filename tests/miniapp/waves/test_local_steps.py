"""Runs choose local steps by themselves, and give the traces of global ones."""

import re
import shutil

import h5py
import numpy as np
import pytest
from meshes import CMTSOLUTION, PAR_FILE, gmsh, specfem_case
from reference import relative_error
from scipy.interpolate import CubicSpline
from starsem_program import TESTS
from stopping import run_short_jobs, stop

# Water over lossy sediment, with a thin hard crust between them that touches the absorbing sides.
SEA = """\
receiver = [
  { name = "XX.SEA", position = [1500, 700, 1700] },
  { name = "XX.FLOOR", position = [1300, 500, 1200] },
  { name = "XX.DEEP", position = [400, 800, 500] },
]
mesh = { size = [2000, 1200, 2000], elements = [5, 3, 5] }
material = [
  { density = 2100, vp = 2600, vs = 1300, q_mu = 40, q_kappa = 100 },
  { z_range = [1160, 1200], density = 2600, vp = 4200, vs = 2400 },
  { z_range = [1200, 2000], density = 1020, vp = 1500, vs = 0 },
]
boundary.absorbing = ["xmin", "xmax", "ymin", "ymax", "zmin"]
time.duration = 4
output.fields = ["displacement", "pressure"]
[[source]]
position = [700, 600, 1180]
moment = { xx = 1e11, yz = 2e11 }
wavelet = { type = "ricker", frequency = 0.8 }
"""
GLOBAL = ["--set=time.local_steps=false", "--output=global"]


@pytest.fixture
def sea(starsem):
    (starsem.folder / "sea.toml").write_text(SEA)
    return "sea.toml"


def levels(starsem, *words):
    found = re.search(r"(\d+) levels; the expected gain is (\S+)", starsem("check", *words).stdout)
    return int(found[1]) if found else 1


def largest_error(starsem, output="output", other="global"):
    """Of a station's field, at the times of the other run."""
    pairs = {}
    for path in (starsem.folder / other).glob("seismograms/*.sem?"):
        network, station, channel, field = path.name.split(".")
        (own,) = (starsem.folder / output).glob(f"*/{network}.{station}.?{channel[1:]}.{field}")
        got, expected = np.loadtxt(own), np.loadtxt(path)
        expected = expected[expected[:, 0] <= got[-1, 0]]
        values = CubicSpline(*got.T)(expected[:, 0])
        pairs.setdefault((station, field), []).append((values, expected[:, 1]))
    return max(relative_error(*zip(*own, strict=True)) for own in pairs.values())


def test_a_sea_takes_them_unasked_and_keeps_its_traces(starsem, sea, device):
    assert levels(starsem, sea) >= 3
    starsem("run", sea, *device)
    starsem("run", sea, *device, *GLOBAL)
    assert starsem.summary()["dt"] > 3 * starsem.summary("global")["dt"]
    assert largest_error(starsem) < 2e-3


def test_the_basin_keeps_its_traces(starsem):
    basin = TESTS.parent / "examples" / "basin"
    shutil.copy(basin / "case.toml", starsem.folder)
    gmsh((basin / "basin.geo").read_text(), starsem.folder / "basin.msh")
    starsem("run", "case.toml", "--cpus=1")
    starsem("run", "case.toml", "--cpus=1", *GLOBAL)
    assert starsem.summary()["figures"]["expected_gain"] > 1.3
    assert largest_error(starsem) < 2e-3


def test_specfems_lts_mode_keeps_the_duration_and_the_traces(starsem):
    def thin_top(x):
        return np.c_[x[:, :2], np.interp(x[:, 2], [0, 2500, 3000], [0, 2900, 3000])]

    data = specfem_case(starsem.folder / "peer", counts=(4, 4, 6), warp=thin_top) / "DATA"
    (data / "CMTSOLUTION").write_text(CMTSOLUTION.replace("duration: 0.2", "duration: 1"))
    settings = PAR_FILE.replace("1.d-2", "2.d-3").replace("NSTEP = 100", "NSTEP = 2000")
    (data / "Par_file").write_text(settings)
    starsem("run", "peer", "--output=global")
    (data / "Par_file").write_text(settings + "LTS_MODE = .true.\n")
    starsem("run", "peer")
    summary = starsem.summary()
    assert summary["figures"]["time_levels"] > 1
    assert summary["dt"] * summary["steps"] == pytest.approx(4, abs=summary["dt"])
    assert largest_error(starsem) < 2e-3


def test_a_globe_with_every_switch_keeps_its_traces(starsem, globe, device):
    planet = starsem.folder / "planet.nd"
    planet.write_text("0 6 3.4 2.7 400 200\n30 6 3.4 2.7 400 200\n30" + planet.read_text()[1:])
    switches = "gravity=true, rotation=true, ocean=true, attenuation=true"
    run = ["run", globe, *device, f'--set=globe={{model="planet.nd", {switches}}}']
    run += [
        "--set=time={duration=13000}",
        '--set=source[0].wavelet={type="ricker", frequency=2.5e-4}',
    ]
    starsem(*run)
    starsem(*run, *GLOBAL)
    assert starsem.summary()["figures"]["time_levels"] >= 3
    assert largest_error(starsem) < 2e-3


def test_a_cautious_plan_takes_over_where_the_earths_core_bounds_the_step(starsem):
    case = TESTS.parent / "examples" / "earthquake" / "case.toml"
    changes = ["mesh.elements=4", "source[0].half_duration=600", "time={duration=3000}"]
    text = starsem("check", case, *(f"--set={change}" for change in changes), "--set=output={}")
    assert float(re.search(r"the expected gain is (\S+)", text.stdout)[1]) > 2.2


def test_the_elements_of_a_pml_stay_in_the_coarsest_level(starsem, sea):
    under = ["--set=boundary={pml=['zmin']}"]
    assert levels(starsem, sea, "--set=boundary={pml=['xmin']}") == 1
    starsem("run", sea, *under)
    starsem("run", sea, *under, *GLOBAL)
    assert starsem.summary()["figures"]["time_levels"] >= 3
    assert largest_error(starsem) < 2e-3


@pytest.mark.parametrize(
    "option",
    [
        "time.local_steps=false",
        "time={steps=2000}",
        "time.dt=0.0005",
        "time.scheme=stormer3",
        "source[0].wavelet={type='gaussian', half_duration=0.02}",
        "material=[{density=2100, vp=2600, vs=1300}]",
    ],
)
def test_some_cases_keep_one_level(starsem, sea, option):
    assert levels(starsem, sea, f"--set={option}") == 1


def test_a_longer_run_takes_a_shorter_step(starsem, sea):
    def step(duration):
        text = starsem("check", sea, f"--set=time.duration={duration}").stdout
        return float(re.search(r"steps of (\S+) s", text)[1])

    assert step(8) / step(32) == pytest.approx(2, rel=0.02)


def test_decimated_traces_keep_the_band_of_the_source(starsem, sea):
    starsem("run", sea, "--set=mesh.elements=[4, 2, 5]", "--set=output.decimation=50")
    summary = starsem.summary()
    assert summary["figures"]["time_levels"] > 1
    # A Ricker wavelet reaches 2.5 times its frequency.
    assert summary["trusted_frequency"] >= 2.5 * 0.8


def test_a_given_step_above_the_global_limit_is_kept(starsem, sea):
    run = ["run", sea, "--set=time={dt=0.005, steps=30}"]
    starsem(*run)
    assert (starsem.summary()["dt"], starsem.summary()["steps"]) == (0.005, 30)
    assert "is unstable" in starsem.refuses(*run, *GLOBAL)
    assert "is unstable" in starsem.refuses("check", sea, "--set=time.dt=0.2")


def test_a_resumed_or_repeated_run_has_the_same_bits(starsem, sea, device):
    options = [*device, "--deterministic", "--blocks=3"]
    starsem("run", sea, *options, "--output=whole")
    starsem("run", "whole/resolved.toml", *options, "--output=again")
    stop(starsem, "run", sea, *options)
    starsem("run", sea, *options, "--resume")
    assert starsem.traces() == starsem.traces("whole") == starsem.traces("again")


def test_ranks_and_policies_keep_the_bits(starsem, sea):
    run = ["run", sea, "--gpus=0", "--deterministic", "--blocks=3", "--set=time.duration=2"]
    starsem(*run)
    starsem(*run, "--output=ranks", ranks=2)
    starsem(*run, "--output=apart", "--unfused", "--sched=lws")
    assert starsem.summary()["figures"]["time_levels"] >= 3
    assert starsem.traces() == starsem.traces("ranks") == starsem.traces("apart")


def test_split_devices_keep_the_bits(starsem, sea, four_gpus):
    run = ["run", sea, "--deterministic", "--blocks=4"]
    starsem(*run, "--gpus=4")
    starsem(*run, "--gpus=1", "--output=one")
    assert starsem.traces() == starsem.traces("one")


def test_kernels_survive_a_stop_and_other_blocks(starsem, sea, device):
    starsem("run", sea, "--set=material[0].vs=1350", "--output=data")
    run = ["adjoint", sea, *device, "--observed=data/seismograms"]
    starsem(*run, "--output=whole")
    run_short_jobs(starsem, *run, "--blocks=2", until=lambda numbers: numbers["steps_done"] > 0)
    starsem(*run, "--blocks=3", "--memory=20M", "--resume")
    with (
        h5py.File(starsem.folder / "output" / "kernels.h5") as got,
        h5py.File(starsem.folder / "whole" / "kernels.h5") as expected,
    ):
        for name in ("rho", "kappa", "mu"):
            assert relative_error(got[name][:], expected[name][:]) < 1e-4


def test_the_benchmark_checks_itself_and_reports_its_gain(starsem, device):
    starsem("bench", "lts", "--elements=12x12x8", "--steps=5", *device, "--output=output")
    figures = starsem.summary()["figures"]
    assert figures["time_levels"] >= 3
    assert starsem.summary()["dt"] > 2 * figures["global_dt"]
    assert min(figures["gain"], figures["ideal_gain"]) > 0
