"""pip builds a wheel from a git URL, and it works away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from starsem_program import TESTS, Program

ROOT = TESTS.parent


def run(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.skipif(
    os.environ.get("CMAKE_CXX_COMPILER_LAUNCHER") != "ccache",
    reason="without ccache, as .ci/run has it, this compiles everything again",
)
def test_the_wheel_has_the_module_and_the_commands(tmp_path, case):
    source = tmp_path / "source"
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "All"]):
        run("git", *words, cwd=source)

    # With the same compiler, relative paths and options as the build's own, ccache has all of the
    # library. Left to itself, pip would call the compiler by the name that Python was built with.
    build = Program(tmp_path).build
    env = os.environ | {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path)}
    env.setdefault("CXX", "c++")
    env["CMAKE_ARGS"] = env.get("STARSEM_CMAKE_OPTIONS", "")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    same_folder = f"--config-settings=build-dir=build/{build.name}"
    run(*pip, "wheel", "--no-deps", same_folder, f"git+{source.as_uri()}", cwd=tmp_path, env=env)
    shutil.rmtree(source)

    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", venv)
    run(*pip, "--python", venv / "bin/python", "install", *tmp_path.glob("starsem-*.whl"))
    installed = Program(tmp_path)
    installed.path = venv / "bin/starsem"
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert installed("--version").stdout.startswith(f"starsem {version} ")
    installed("run", case, "--set", "material[0].vs=3300", "--output", "data", "--cpus", 1)
    installed("adjoint", case, "--observed", "data/seismograms", "--cpus", 1)
    assert "report.html" in run(venv / "bin/starsem-jobs", "report", "output", cwd=tmp_path)
    assert version in run(venv / "bin/starsem-invert", "--version")

    script = "print(starsem.Simulation('case.toml').gradient(observed='data/seismograms')[0])"
    misfit = run(venv / "bin/python", "-I", "-c", "import starsem; " + script, cwd=tmp_path)
    assert float(misfit) == pytest.approx(installed.summary()["misfit"], rel=1e-4)
    (package,) = venv.glob("lib/*/site-packages/starsem")
    assert {"py.typed", "_core.pyi"} <= {path.name for path in package.iterdir()}
    assert f"{package}/lib/starsem/libstarpu-" in run("ldd", *package.glob("_core*.so"))
