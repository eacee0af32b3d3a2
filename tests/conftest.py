"""Fixtures for the tests that run the built program."""

import shutil

import pytest
from small_case import SMALL_CASE
from specfem_directory import Directory
from starsem_program import TESTS, Program

MORE_MEDIA = """
[[receiver]]
name = "XX.SHALE"
position = [2900, 1100, 1700]

[[material]]
z_range = [1000, 2000]
density = 2500
vpv = 4600
vph = 5200
vsv = 2600
vsh = 3000
axis = [1, 0, 2]
q_mu = 30
q_kappa = 80

[[material]]
z_range = [2000, 3000]
density = 1000
vp = 1500
vs = 0
"""

PLANET = """\
0     9.0   5.0  3.5  400  200
3000 13.0   7.0  5.5  700  300
outer-core
3000  8.0   0   10.0 5000    0
4500 10.0   0   12.0 5000    0
4500 11.0   3.5 13.0  400  100
6371 11.3   3.7 13.1  400  100
"""
GLOBE = """\
mesh = { type = "globe", elements = 2 }
time = { steps = 120, dt = 3 }
[globe]
model = "planet.nd"
[[source]]
latitude = 0
longitude = 0
depth = 600e3
moment = { xx = 1e20, yz = 2e20, xz = -1e20, xy = 3e19 }
wavelet = { type = "gaussian", half_duration = 80, delay = 100 }
[[receiver]]
name = "XX.A"
latitude = 0
longitude = 20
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
def all_media(case):
    """Puts lossy shale and then water on top of the case's rock, with a receiver in each."""
    text = case.read_text().replace("2300, 3000]", "2300, 2400]")
    # The water's elements resolve 1.5 Hz, which would leave little of the Ricker.
    impulse = 'type = "gaussian", half_duration = 0.2, delay = 0.2'
    case.write_text(text.replace('type = "ricker", frequency = 3', impulse) + MORE_MEDIA)


@pytest.fixture
def peer(starsem):
    return Directory(starsem)


@pytest.fixture
def globe(tmp_path):
    (tmp_path / "planet.nd").write_text(PLANET)
    (tmp_path / "globe.toml").write_text(GLOBE)
    return tmp_path / "globe.toml"


@pytest.fixture
def gpu(starsem):
    if not shutil.which("nvidia-smi") and not shutil.which("rocm-smi"):
        pytest.skip("there is no GPU")
    if "back end: none" in starsem("--version").stdout:
        pytest.skip("this build drives no GPU")


@pytest.fixture
def four_gpus(starsem, gpu):
    """Has the program see one NVIDIA card as four."""
    if "back end: cuda" not in starsem("--version").stdout:
        pytest.skip("only CUDA's runtime can be split")
    starsem.wrapper = [TESTS.parent / "scripts" / "split-gpu.sh", "4"]


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    """The options for one kind of worker."""
    if request.param == "cpu":
        return ["--gpus", "0"]
    request.getfixturevalue("gpu")
    return ["--gpus", "1"]
