"""Fixtures for the tests that run the built program."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).parent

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


class Program:
    """Runs starsem in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder
        self.build = Path(os.environ.get("STARSEM_BUILD", TESTS.parent / "build"))
        self.path = self.build / "bin" / "starsem"

    def __call__(self, *words, ranks=1, status=0, env=None):
        launcher = []
        if ranks > 1:
            has_room = len(os.sched_getaffinity(0)) >= 4 * ranks
            launcher = ["mpirun", "-n", str(ranks), *(["--map-by", "slot:PE=4"] * has_room)]
        result = subprocess.run(
            [*launcher, self.path, *map(str, words)],
            cwd=self.folder,
            env=os.environ | {"STARSEM_CACHE": str(self.folder / "cache")} | (env or {}),
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def refuses(self, *words, status=2, ranks=1):
        """Returns the message, which must be printed once."""
        stderr = self(*words, status=status, ranks=ranks).stderr
        assert stderr.count("starsem: error: ") == 1, stderr
        return stderr

    def summary(self, output="output"):
        return json.loads((self.folder / output / "summary.json").read_text())

    def traces(self, output="output"):
        files = sorted((self.folder / output / "seismograms").iterdir())
        assert files
        return {path.name: path.read_text() for path in files}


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
