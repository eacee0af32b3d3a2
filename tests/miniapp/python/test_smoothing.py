"""Smoothing, against the Gaussian that diffusion gives in free space."""

import numpy as np
import pytest

starsem = pytest.importorskip("starsem")

LENGTHS = (1200, 600)
SCRIPT = f"""
import numpy as np, starsem
sim = starsem.Simulation("case.toml", cpus=1, blocks=5)
values = np.cos(sim.points.prod(axis=1) / 1e9) + (sim.rows == 700)
smoothed = sim.gather(sim.smooth(values, *{LENGTHS}))
sim.on_root(lambda: np.save("smoothed.npy", smoothed))
"""


@pytest.fixture
def workers(device):
    return {"gpus": 1} if device[-1] == "1" else {}


def spike_at(sim, centre):
    """Its integral is 1."""
    distance = np.linalg.norm(sim.points - centre, axis=1)
    spike = distance < distance.min() + 1e-3
    return spike / np.sum(sim.volumes * spike), sim.points[distance.argmin()]


@pytest.mark.parametrize("blocks", [1, 3])
def test_a_spike_becomes_the_gaussian_of_the_stated_widths(simulate, box, workers, blocks):
    box["mesh"] = {"size": [12000, 12000, 6000], "elements": [8, 8, 8]}
    sim = simulate(
        box, ["source[0].wavelet.frequency=1", "time.steps=300"], blocks=blocks, **workers
    )
    spike, centre = spike_at(sim, [6000, 6000, 3000])
    smoothed = sim.smooth(spike, *LENGTHS)

    widths = np.array(LENGTHS)[[0, 0, 1]]
    offsets = sim.points - centre
    assert np.sum(sim.volumes * smoothed) == pytest.approx(1, rel=1e-10)
    assert np.sqrt((sim.volumes * smoothed) @ offsets**2) == pytest.approx(widths, rel=1e-3)
    gaussian = np.prod(np.exp(-((offsets / widths) ** 2) / 2) / (np.sqrt(2 * np.pi) * widths), 1)
    assert np.abs(smoothed - gaussian).max() < 2e-3 * gaussian.max()


def test_on_a_globe_the_vertical_is_radial(simulate, globe, workers):
    sim = simulate(globe, ["mesh.elements=4"], **workers)
    spike, centre = spike_at(sim, np.array([0.8, 0.36, 0.48]) * 4900e3)
    mass = sim.volumes * sim.smooth(spike, 700e3, 250e3)

    radii = np.linalg.norm(sim.points, axis=1)
    radius = np.linalg.norm(centre)
    arcs = radius * np.arccos(np.clip(sim.points @ centre / radius / np.maximum(radii, 1), -1, 1))
    assert mass.sum() == pytest.approx(1, rel=1e-10)
    assert np.sqrt(mass @ (radii - radius) ** 2) == pytest.approx(250e3, rel=0.05)
    assert np.sqrt(mass @ arcs**2 / 2) == pytest.approx(700e3, rel=0.05)


def test_it_is_symmetric_and_nothing_crosses_the_sea_floor(simulate, case, all_media, workers):
    sim = simulate(case, blocks=3, **workers)
    a, b = np.random.default_rng(1).random((2, len(sim.points)))
    assert sim.volumes @ (a * sim.smooth(b, *LENGTHS)) == pytest.approx(
        sim.volumes @ (b * sim.smooth(a, *LENGTHS)), rel=1e-11
    )
    is_solid = sim.model.vs > 0
    assert sim.smooth(is_solid, *LENGTHS) == pytest.approx(is_solid.astype(float), abs=1e-11)


def test_three_ranks_agree_with_one(simulate, python, case, all_media):
    python("-c", SCRIPT, ranks=3)
    sim = simulate(case)
    values = np.cos(sim.points.prod(axis=1) / 1e9) + (sim.rows == 700)
    expected = sim.gather(sim.smooth(values, *LENGTHS))
    assert np.abs(np.load("smoothed.npy") - expected).max() < 1e-12


def test_what_cannot_be_smoothed_is_refused(simulate, case):
    sim = simulate(case)
    for words, message in [
        ((1, 0), "finite and above 0"),
        ((1, 100, np.nan), "finite and above 0"),
        ((1, 1e9), "too many of the smallest elements"),
        (([1, 2], 100), "needs the shape"),
        ((np.inf, 100), "a finite value for each"),
    ]:
        with pytest.raises(starsem.InputError, match=message):
            sim.smooth(*words)
