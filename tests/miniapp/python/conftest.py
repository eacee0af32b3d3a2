import sys
import tomllib

import pytest
from starsem_program import Program

PACKAGES = str(Program(None).build.absolute() / "python")
sys.path.append(PACKAGES)


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    """Makes simulations in this process, which must start no MPI, because it calls mpirun too."""
    import starsem

    monkeypatch.chdir(tmp_path)
    made = []

    def make(*words, **options):
        with monkeypatch.context() as alone:
            alone.setenv("STARSEM_ALONE", "1")
            workers = {} if "gpus" in options else {"cpus": 1}
            made.append(starsem.Simulation(*words, **{"progress": False, **workers, **options}))
        return made[-1]

    yield make
    for sim in made:
        sim.close()


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def python(tmp_path, monkeypatch):
    """Runs a Python that finds the package."""
    monkeypatch.setenv("PYTHONPATH", PACKAGES)
    interpreter = Program(tmp_path)
    interpreter.path = sys.executable
    return interpreter


@pytest.fixture
def box(case):
    return tomllib.loads(case.read_text())


@pytest.fixture
def two_shots(box):
    """No face absorbs, since the kernels hold those faces fixed."""
    first = box.pop("source")[0]
    first["wavelet"]["frequency"] = 2
    second = first | {"position": [2700, 1200, 900], "force": [0, 3e12, -1e12]}
    box["shot"] = [{"name": "a", "source": [first]}, {"name": "b", "source": [second]}]
    box["receiver"].append({"name": "XX.B", "position": [700, 3300, 2100]})
    box["mesh"]["elements"] = [3, 3, 2]
    box["time"] = {"dt": 0.0125, "steps": 130, "origin_time": "2009-08-24T00:20:03.5Z"}
    del box["boundary"]
    return box
