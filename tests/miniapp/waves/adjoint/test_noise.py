"""`starsem noise`. Its kernels meet finite differences in `starsem verify`."""

import h5py
import numpy as np
import pytest
from reference import EXAMPLES
from stopping import run_short_jobs

STATIONS = """
[[receiver]]
name = "XX.B"
position = [700, 3100, 2400]
"""
PULSE = '--set=noise.autocorrelation={type="gaussian", half_duration=0.1}'
FIVE = '--set=boundary.absorbing=["xmin", "xmax", "ymin", "ymax", "zmin"]'


def trace(starsem, output, name):
    return np.loadtxt(starsem.folder / output / "seismograms" / f"{name}.semd").T


@pytest.fixture
def noisy(case):
    """The small case with noise in place of its source, which stays in case.toml."""
    case.write_text(case.read_text() + STATIONS)
    head, rest = case.read_text().split("[[source]]")
    noise = '[noise]\nreference = "XX.A"\nautocorrelation = { type = "ricker", frequency = 2 }\n'
    case.with_name("noise.toml").write_text(head + noise + rest[rest.index("[[receiver]]") :])
    return case.with_name("noise.toml")


def test_noise_at_one_node_gives_the_correlation_of_a_sources_two_traces(starsem, case, noisy):
    shot = ["position=[1500, 1500, 3000]", "force=[0.6, 0, 0.8]", "wavelet.frequency=2"]
    starsem("run", case, FIVE, "--set=time.steps=400", *(f"--set=source[0].{s}" for s in shot))
    at_a, at_b = (trace(starsem, "output", name)[1] for name in ("XX.A.HXY", "XX.B.HXZ"))
    q = (np.pi * 2 * np.arange(-60, 61) / 100) ** 2
    ricker = (1 - 2 * q) * np.exp(-q)
    both = np.array([np.arange(-120, 121) / 100, np.correlate(ricker, ricker, "full") / 100])
    np.savetxt(starsem.folder / "both", both.T)

    noise = ['autocorrelation={type="file", path="both"}', 'component="Y"', "direction=[3, 0, 4]"]
    noise += ["patch=[{position=[1500, 1500, 3000], radius=126}]"]
    options = [FIVE, "--set=time={dt=0.01, duration=7}", *(f"--set=noise.{s}" for s in noise)]
    starsem("noise", noisy, *options, "--correlations-only", "--output", "noise")
    lags, got = trace(starsem, "noise", "XX.B.HXZ")
    area = (500 * 32 / 45) ** 2  # of the node at a face's centre; the next is 327 m away
    expected = area * np.correlate(at_b, at_a, "full")[np.rint(lags * 100).astype(int) + 399] / 100
    assert lags[0] == -lags[-1]
    assert np.linalg.norm(got - expected) < 1e-2 * np.linalg.norm(expected)


def assert_energy_is_quadratic_in_the_strength(starsem, output="output"):
    with h5py.File(starsem.folder / output / "noise.h5") as file:
        integral = file["weights"][:] @ (file["kernel"][:] * file["strength"][:])
    assert integral > 0
    assert integral == pytest.approx(2 * starsem.summary(output)["misfit"], 1e-3, abs=0)


def test_the_kernels_do_not_depend_on_the_ranks_or_the_precision(starsem, noisy, device):
    short = ["--set=time={steps=41, dt=0.012}", PULSE, *device]
    starsem("noise", noisy, *short, "--precision", "fp64")
    starsem("noise", noisy, *short, "--blocks", "5", "--output", "cut", ranks=3)
    assert_energy_is_quadratic_in_the_strength(starsem, "cut")
    assert starsem.difference("cut", "output") < 1e-4
    for name, kernel in starsem.summary()["kernels"].items():
        assert kernel["norm"] > 0
        assert starsem.summary("cut")["kernels"][name]["norm"] == pytest.approx(
            kernel["norm"], 1e-3, abs=0
        )


def test_no_noise_acts_on_a_pml(starsem, noisy):
    layer = ["--set=boundary={pml=['xmax']}", "--set=pml.friction=0", "--cpus=1"]
    starsem("noise", noisy, "--set=time={steps=41, dt=0.012}", PULSE, *layer)
    assert_energy_is_quadratic_in_the_strength(starsem)
    with h5py.File(starsem.folder / "output" / "noise.h5") as file:
        assert file["weights"][:] @ file["strength"][:] == pytest.approx(4000**2)


def test_it_runs_on_a_globe_that_rotates(starsem, device):
    (starsem.folder / "globe.toml").write_text("""
        mesh = { type = "globe", elements = 1 }
        globe = { crust = false, gravity = true, rotation = true, ocean = true }
        time.steps = 101
        noise = { reference = "XX.A", autocorrelation = { type = "gaussian", half_duration = 15 } }
        receiver = [{ name = "XX.A", latitude = 10, longitude = 20 }]""")
    starsem("noise", "globe.toml", *device)
    assert_energy_is_quadratic_in_the_strength(starsem)
    with h5py.File(starsem.folder / "output" / "noise.h5") as file:
        assert file["weights"][:].sum() == pytest.approx(4 * np.pi * 6371e3**2, 1e-3)


def test_a_globes_transverse_kernels_are_about_the_radius(starsem, globe):
    """The pole and the equator are alike to the mesh."""
    head = globe.read_text().split("[[source]]")[0]
    noise = (
        '[noise]\nreference = "XX.A"\nautocorrelation = { type = "gaussian", half_duration = 30 }\n'
    )
    kernels = []
    for latitude in (0, 90):
        station = f'[[receiver]]\nname = "XX.A"\nlatitude = {latitude}\nlongitude = 0\n'
        globe.write_text(head + noise + station)
        small = ["--set=mesh.elements=1", "--set=time.steps=41", "--overwrite"]
        starsem("noise", globe, *small, "--anisotropic-kernels")
        kernels.append([starsem.summary()["kernels"][k]["norm"] for k in ("vpv", "vph", "vsh")])
    assert min(kernels[0]) > 0
    assert kernels[0] == pytest.approx(kernels[1], 1e-3, abs=0)


def test_noise_that_would_mislead_is_pointed_out_or_refused(starsem, noisy):
    drifts = '--set=noise.autocorrelation={type="gaussian", half_duration=0.2}'
    lost = "--set=noise.patch=[{position=[9, 9, 3000], radius=2}]"
    assert "will drift" in starsem("check", noisy, drifts, "--set=boundary={}").stderr
    assert "nodes 250 m apart" in starsem.refuses("check", noisy, lost)
    assert "cuts the autocorrelation" in starsem.refuses("check", noisy, "--set=time.steps=11")


def test_the_examples_rayleigh_wave_is_stronger_away_from_the_storm(starsem):
    starsem("noise", EXAMPLES / "noise" / "case.toml", "--correlations-only")
    lags, values = np.loadtxt(next(starsem.folder.glob("output/seismograms/XX.EAST.?XZ.semd"))).T
    assert np.abs(values[lags > 0]).max() > 1.5 * np.abs(values[lags < 0]).max()
    assert lags[np.abs(values).argmax()] == pytest.approx(6000 / (0.9194 * 3000), abs=0.3)


def test_data_on_other_lags_are_resampled(starsem, noisy):
    lags = "--set=time={steps=41, dt=0.012}"
    starsem("noise", noisy, lags, PULSE, "--correlations-only", "--output", "data")
    observed = ["--observed", "data/seismograms"]
    other = ["noise", noisy, "--set=time={steps=49, dt=0.01}", PULSE]
    starsem(*other, "--output", "silence")
    starsem(*other, *observed)
    assert starsem.summary()["misfit"] < 1e-3 * starsem.summary("silence")["misfit"]


@pytest.mark.parametrize(
    ("command", "setting", "message"),
    [
        ("noise", 'noise.reference="XX.C"', "no receiver XX.C"),
        ("noise", "noise.autocorrelation.delay=0.2", "even"),
        ("noise", "noise.strength=0", "0 everywhere"),
        ("noise", "time.start=0", "does not go with [noise]"),
        ("noise", "material[0].vs=0", "partly of fluid"),
        ("run", "time.steps=5", "starsem noise"),
    ],
)
def test_mistakes_are_named(starsem, noisy, command, setting, message):
    assert message in starsem.refuses(command, noisy, "--set", setting)


@pytest.mark.parametrize(("blocks", "tolerance"), [(3, 0), (4, 1e-10)])
def test_noise_resumes_in_each_pass_to_the_same_kernels(starsem, noisy, blocks, tolerance):
    words = ["noise", noisy, "--set=time.steps=251", "--precision", "fp64", "--deterministic"]
    starsem(*words, "--blocks", 3, "--output", "whole")
    run_short_jobs(starsem, *words, "--blocks", 3, until=lambda saved: saved["pass"] == 0)
    second = [*words, "--blocks", blocks]
    run_short_jobs(starsem, *second, until=lambda s: s["pass"] == 1 and s["pass_steps_done"] > 0)
    run_short_jobs(starsem, *words, "--blocks", 3, until=lambda saved: saved["pass"] == 2)
    starsem(*second, "--resume", ranks=2)
    assert starsem.difference("output", "whole") <= tolerance
    misfit = starsem.summary("whole")["misfit"]
    assert starsem.summary()["misfit"] == pytest.approx(misfit, rel=tolerance, abs=0)
    for file, names in (("kernels.h5", ("rho", "kappa", "mu", "hess")), ("noise.h5", ("kernel",))):
        got, expected = (h5py.File(starsem.folder / f / file) for f in ("output", "whole"))
        for name in names:
            a, b = (np.sort(table[name][:]) for table in (got, expected))  # faces go by block
            assert np.linalg.norm(a - b) <= tolerance * np.linalg.norm(b)


def test_correlations_alone_resume_to_the_same_bits(starsem, noisy):
    words = ["noise", noisy, "--set=time.steps=251", "--correlations-only", "--deterministic"]
    starsem(*words, "--output", "whole")
    run_short_jobs(starsem, *words, until=lambda saved: saved["pass"] == 1)
    assert "--correlations-only" in starsem.refuses(*words[:3], "--resume")
    starsem(*words, "--resume")
    assert starsem.traces() == starsem.traces("whole")
