"""What the mesh, the times and the band of Q make of a source."""

import re

import numpy as np
import pytest

COLUMN = """\
mesh = { origin = [0, 0, -40000], size = [200, 200, 40000], elements = [1, 1, 50] }
material = [{ density = 2500, vp = 3600, vs = 2000, q_mu = 30 }]
boundary = { absorbing = ["zmin", "zmax"], periodic = ["x", "y"] }
time.duration = 80
receiver = [{ name = "XX.A", position = [100, 100, -30000] },
            { name = "XX.B", position = [100, 100, -10000] }]
[[source]]
position = [100, 100, -35000]
force = [1e9, 0, 0]
wavelet = { type = "ricker", frequency = 0.1 }
"""
FROM_FILE = '--set=source[0].wavelet={type="file", path="wavelet.txt"}'


def trace(starsem, name="XX.A.?XZ.semd", output="output"):
    (path,) = (starsem.folder / output / "seismograms").glob(name)
    return np.loadtxt(path).T


def ricker(frequency, time):
    q = (np.pi * frequency * time) ** 2
    return (1 - 2 * q) * np.exp(-q)


def write_wavelet(starsem, time, values):
    np.savetxt(starsem.folder / "wavelet.txt", np.column_stack([time, values]))


def transform(time, values, frequency):
    return (time[1] - time[0]) * np.exp(-2j * np.pi * np.outer(frequency, time)) @ values


def band_in(report):
    found = re.search(r"(\d) solids from (\S+) to (\S+) Hz", report)
    return int(found[1]), float(found[2]), float(found[3])


def test_waves_see_the_cases_q_at_the_frequencies_of_their_source(starsem, case):
    """Between two receivers a plane wave is multiplied by exp(-ikd), and Q = Re k^2/|Im k^2|."""
    case.write_text(COLUMN)
    too_long_for_echoes = (
        "mesh={origin=[0, 0, -40000], size=[1600, 1600, 16e4], elements=[1, 1, 100]}"
    )
    starsem("run", case, "--cpus", 1, "--set", too_long_for_echoes)
    frequency = np.arange(0.01, 0.2, 0.01)
    near, far = (transform(*trace(starsem, f"XX.{s}.?XX.semd"), frequency) for s in "AB")
    k = np.unwrap(np.angle(far / near)) - 1j * np.log(np.abs(far / near))
    assert np.abs((k**2).real / (k**2).imag)[3:] == pytest.approx(30, rel=0.05)


def test_the_band_of_q_spans_all_sources_unless_it_is_to_follow_the_mesh(starsem, case):
    case.write_text(COLUMN)
    assert band_in(starsem("check", case).stdout) == (3, 0.00445, 0.25)
    assert band_in(starsem("check", case, "--set=attenuation.band=mesh").stdout) == (3, 0.0445, 2.5)
    time = np.arange(-15, 15, 0.1)
    write_wavelet(starsem, time, ricker(0.1, time))
    assert band_in(starsem("check", case, FROM_FILE).stdout) == pytest.approx(
        (3, 0.00445, 0.25), 0.03
    )
    _, low, high = band_in(starsem("check", case, "--set=attenuation.solids=1").stdout)
    assert low < 0.1 < high
    second = COLUMN[COLUMN.index("[[source]]") :]
    case.write_text(COLUMN.replace("= 0.1", "= 0.02") + second.replace("= 0.1", "= 1"))
    solids, low, high = band_in(starsem("check", case).stdout)
    assert (solids, high) == (4, 2.5)
    assert low < 0.01


def test_a_source_that_the_mesh_cannot_carry_is_refused_with_a_mesh_that_can(starsem, case):
    time = np.arange(-0.15, 0.15, 0.002)
    write_wavelet(starsem, time, ricker(12, time))
    assert "resolves only 3.5 Hz" in starsem.refuses("run", case, FROM_FILE)
    sharp = "--set=source[0].wavelet.frequency=4"
    assert "mesh.elements = [12, 12, 9]" in starsem.refuses("run", case, sharp)
    finer = ["--set=mesh.elements=[12, 12, 9]", "--set=time={steps = 400}"]
    assert "resolves only" not in starsem("check", case, sharp, *finer).stderr


@pytest.mark.parametrize("shape", ["step", "gaussian", "ramp", "triangle"])
def test_steps_and_impulses_run_and_the_summary_says_how_far_they_hold(starsem, case, shape):
    write_wavelet(starsem, [0, 0.01, 0.02, 0.03], [0, 1, 1, 1] if shape == "ramp" else [0, 1, 0, 0])
    formula = f'--set=source[0].wavelet={{type="{shape}", half_duration=0.05}}'
    result = starsem("run", case, formula if shape in ("step", "gaussian") else FROM_FILE)
    assert starsem.summary()["trusted_frequency"] == pytest.approx(3.5)
    assert "hold up to 3.5 Hz" in result.stdout


@pytest.mark.parametrize(("shape", "half_duration"), [("gaussian", 1e-6), ("step", 0.004)])
def test_an_impulse_shorter_than_a_step_keeps_its_size_and_time(
    starsem, case, shape, half_duration
):
    """Smoothed by a Gaussian, its trace is that of the longer wavelet."""
    run = ["run", case, "--set=time={dt=0.01, steps=500, start=-2}", "--cpus", 1]
    wavelet = '--set=source[0].wavelet={{type="{}", half_duration={}, delay=0.0037}}'
    starsem(*run, wavelet.format(shape, 0.5), "--output", "smooth")
    starsem(*run, wavelet.format(shape, half_duration))
    rate = 1.628 / np.sqrt(0.5**2 - half_duration**2)
    bell = 0.01 * rate / np.sqrt(np.pi) * np.exp(-((rate * np.arange(-150, 151) / 100) ** 2))
    got = np.convolve(trace(starsem)[1], bell, "same")[:350]
    expected = trace(starsem, output="smooth")[1][:350]
    assert np.linalg.norm(got - expected) < 1e-3 * np.linalg.norm(expected)


def test_a_start_that_cuts_a_wavelet_is_refused(starsem, case):
    assert "Start at -0.4 s" in starsem.refuses("check", case, "--set=time.start=0")
    starsem("check", case, "--set=time.start=0", "--set=source[0].wavelet.delay=0.34")
    time = np.arange(-2, 2, 0.01)
    write_wavelet(starsem, time, ricker(1, time))
    starsem("check", case, FROM_FILE, "--set=time.start=-1.1")
    assert "has begun" in starsem.refuses("check", case, FROM_FILE, "--set=time.start=-0.5")


def test_decimation_keeps_the_low_frequencies_and_folds_nothing_onto_them(starsem, case):
    run = ["run", case, "--set=time.steps=1500", "--set=source[0].wavelet.delay=3", "--cpus", 1]
    run += ["--set=boundary.absorbing=['xmin', 'xmax', 'ymin', 'ymax', 'zmin']"]
    run += ["--set=source[0].wavelet.frequency=2"]
    starsem(*run, "--output", "all")
    starsem(*run, "--set=output.decimation=20")
    assert starsem.summary()["trusted_frequency"] == pytest.approx(2)
    frequency = np.linspace(0.1, 2, 20)
    got, expected = (transform(*trace(starsem, output=f), frequency) for f in ("output", "all"))
    assert np.abs(got - expected).max() < 2e-3 * np.abs(expected).max()

    starsem(*run, "--set=output.decimation=4", "--overwrite")
    assert np.array_equal(trace(starsem)[1], trace(starsem, output="all")[1][::4])
