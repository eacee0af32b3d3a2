"""SPECFEM3D's time functions, and its noise."""

import numpy as np
import pytest
from meshes import CMTSOLUTION, FORCESOLUTION, write_noise
from specfem_directory import ONE, error

FORCE = "USE_FORCE_POINT_SOURCE"


def brune(t, smooth=False):
    """The derivatives of the moments of Brune (1970), with a rise time of 0.8 s."""
    x = np.maximum(0, 2 * np.pi / 0.8 * t)
    early = x * x / 2 - 1.5 * x**3 / 2.31 + 1.5 * x**4 / 2.31**2 - x**5 / (2 * 2.31**3)
    moment = 1 - np.exp(-x) * (1 + x + early * (smooth & (x < 2.31)))
    return np.gradient(moment, t)


def sine(t):
    return np.sin(2 * np.pi * t / 0.8) * (1 - np.cos(np.pi * t / 200)) / 2


@pytest.mark.parametrize(
    ("number", "start", "function"),
    [
        (3, 0, sine),
        (4, -1.2, lambda t: np.sqrt(np.pi) / 0.8 * np.exp(-((np.pi * t / 0.8) ** 2))),
        (5, -1.2, brune),
        (6, -1.2, lambda t: brune(t, smooth=True)),
    ],
)
def test_each_time_function_of_a_force_follows_its_formula(peer, number, start, function):
    peer.switch_on(FORCE)
    listed = FORCESOLUTION.replace("function: 1", f"function: {number}").replace("f0: 3", "f0: 0.8")
    peer.write("DATA/FORCESOLUTION", listed)
    got = peer.run("--set=time.steps=250")
    assert got[0, 0] == pytest.approx(start)
    np.savetxt(peer.path / "values", function(start + 1e-5 * np.arange(250_000))[::1000])
    peer.write("DATA/FORCESOLUTION", listed + "values\n")
    peer.switch_on(FORCE, "USE_EXTERNAL_SOURCE_FILE")
    assert error(got, peer.run("--set=time.steps=250")) < 1e-3


def test_a_movie_lengthens_the_source(peer):
    peer.write("DATA/CMTSOLUTION", CMTSOLUTION.replace("duration: 0.2", "duration: 0.25"))
    expected = peer.run()
    peer.write("DATA/CMTSOLUTION", CMTSOLUTION)
    settings = "HDUR_MOVIE = 0.15\nNTSTEP_BETWEEN_FRAMES = 50"
    peer.switch_on(more=settings)
    assert peer.run()[0, 0] == pytest.approx(-0.4)
    peer.switch_on("MOVIE_SURFACE", more=settings)
    got = peer.run()
    assert got[0, 0] == pytest.approx(-0.5)
    assert error(got, expected) < 1e-5


def test_noise_is_that_of_the_toml_case(starsem, case, peer):
    write_noise(peer.path / "NOISE_TOMOGRAPHY")
    peer.switch_on(more="NOISE_TOMOGRAPHY = 2")
    starsem("run", peer.path, *ONE, "--output", "peer/out")
    head, rest = case.read_text().replace("steps = 100", "steps = 199").split("[[source]]")
    noise = (
        'reference = "XX.A"\ncomponent = "Y"\nautocorrelation = {type = "ricker", frequency = 2}'
    )
    case.write_text(f"{head}[noise]\n{noise}\n{rest[rest.index('[[receiver]]') :]}")
    starsem("noise", case, *ONE, "--correlations-only")
    assert starsem.difference("peer/out", "output") < 1e-4
    peer.write("NOISE_TOMOGRAPHY/irec_main_noise", "2\n")
    assert "irec_main_noise:1" in peer.refusal()
    peer.write("NOISE_TOMOGRAPHY/use_external_noise_distribution", "1\n")
    assert "noise.patch" in peer.refusal()
