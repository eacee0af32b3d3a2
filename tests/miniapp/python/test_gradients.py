"""Gradients through the whole chain, against differences of the misfit itself."""

import numpy as np
import pytest

starsem = pytest.importorskip("starsem")
pytest.importorskip("obspy")

from starsem.inversion.unknowns import Unknowns  # noqa: E402


def robust(traces):
    """It also ties each trace to the next."""
    scale = np.abs(traces.observed).max()
    residual = (traces.synthetic - traces.observed) / scale
    residual = residual - np.roll(residual, 1, axis=0) / 2
    root = np.sqrt(0.1 + residual**2)
    slope = traces.weights * residual / root / scale
    return traces.dt * np.sum(traces.weights * root), slope - np.roll(slope, -1, axis=0) / 2


def waveform(traces):
    residual = traces.synthetic - traces.observed
    return traces.dt * np.sum(traces.weights * residual**2) / 2, traces.weights * residual


@pytest.fixture
def recorded(simulate, two_shots, tmp_path):
    """With the velocities of another model in data/, as miniSEED at 31 Hz."""
    two_shots["window"] = [{"range": [0.1, 0.9], "taper": 0.2}]
    two_shots["data"] = {"quantity": "velocity", "band": [0.5, 3]}
    sim = simulate(two_shots, precision="fp64")
    sim.model.vs *= 0.95
    for shot, traces in zip(sim.shots, sim.forward(sim.shots), strict=True):
        stream = traces.to_obspy("velocity")
        stream.interpolate(31, "lanczos", stream[0].stats.starttime + 0.017, a=20)
        (tmp_path / "data" / shot.name).mkdir(parents=True)
        stream.write(tmp_path / "data" / shot.name / "all.mseed", format="MSEED")
    sim.model.vs /= 0.95
    return sim


@pytest.mark.parametrize("misfit", ["waveform", "correlation", "envelope", robust])
def test_the_remainder_of_taylors_series_is_of_second_order(recorded, misfit):
    """Through resampling, a filter, a window, two shots, a mask and smoothing."""
    sim = recorded
    limits = dict.fromkeys(["density", "vp", "vs"], (0, np.inf))
    unknowns = Unknowns(sim, limits, np.sin(sim.points[:, 0] / 1500) ** 2, (900, 500))
    first, kernels = sim.gradient(observed="data", misfit=misfit)
    direction = np.random.default_rng(1).normal(0.3, 1, 3 * sim.point_count)
    slope = unknowns.gradient(kernels) @ direction

    remainders = []
    for step in (1e-3, 1e-4, 1e-5):
        unknowns.set_model(step * direction)
        value = sum(shot.misfit for shot in sim.compare(observed="data", misfit=misfit))
        remainders.append(abs(value - first - step * slope))
    assert -np.diff(np.log10(remainders)) == pytest.approx([2, 2], abs=0.02)


def test_a_function_gives_what_the_named_misfit_does(recorded):
    named, expected = recorded.gradient(observed="data")
    value, kernels = recorded.gradient(observed="data", misfit=waveform)
    assert value == pytest.approx(named, rel=1e-12, abs=0)
    assert np.abs(kernels.vs - expected.vs).max() < 1e-10 * np.abs(expected.vs).max()


def test_a_function_needs_no_data(simulate, case):
    sim = simulate(case)
    energy, _ = sim.gradient(misfit=waveform)
    assert energy == pytest.approx(sim.dt * np.sum(sim.forward().displacement ** 2) / 2, rel=1e-5)
    with pytest.raises(starsem.InputError, match="has no observed data"):
        sim.gradient()


def test_the_kernels_are_those_of_the_command_line(simulate, program, case):
    import h5py

    program("run", case, "--set", "material[0].vs=3300", "--output", "data", "--cpus", 1)
    words = ["--observed", "data/seismograms", "--misfit", "traveltime", "--kernel-every", 2]
    program("adjoint", case, *words, "--cpus", 1)
    sim = simulate(case)
    misfit, kernels = sim.gradient(observed="data/seismograms", misfit="traveltime", kernel_every=2)
    assert misfit == pytest.approx(program.summary()["misfit"], rel=1e-5)
    with h5py.File("output/kernels.h5") as file:
        assert sim.points == pytest.approx(file["coordinates"][:][sim.rows])
        for ours, name in {
            "density": "rhop",
            "vp": "alpha",
            "vs": "beta",
            "hessian": "hess",
        }.items():
            expected = file[name][:].ravel()
            assert (
                np.abs(sim.gather(getattr(kernels, ours)) - expected).max()
                < 1e-4 * np.abs(expected).max()
            )
