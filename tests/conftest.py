"""Fixtures for the tests that run the built program."""

import shutil

import pytest
from starsem_program import Program

SMALL_CASE = """\
[mesh]
size = [4000, 4000, 3000]
elements = [4, 4, 3]

[[material]]
density = 2700
vp = 6000
vs = 3500

[boundary]
absorbing = ["xmin", "zmin"]

[time]
dt = 0.01
steps = 100

[[source]]
position = [1300, 1900, 1400]
force = [1e12, 0, 2e12]
wavelet = { type = "ricker", frequency = 3 }

[[receiver]]
name = "XX.A"
position = [2600, 2300, 3000]
"""


@pytest.fixture
def starsem(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def case(tmp_path):
    path = tmp_path / "case.toml"
    path.write_text(SMALL_CASE)
    return path


@pytest.fixture
def gpu(starsem):
    if not shutil.which("nvidia-smi") and not shutil.which("rocm-smi"):
        pytest.skip("there is no GPU")
    if "back end: none" in starsem("--version").stdout:
        pytest.skip("this build drives no GPU")


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    """The options for one kind of worker."""
    if request.param == "cpu":
        return ["--gpus", "0"]
    request.getfixturevalue("gpu")
    return ["--gpus", "1"]
