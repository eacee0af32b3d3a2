"""An installed StarSEM, with the examples built against it."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from reference import EXAMPLES
from starsem_program import Program


def build(source, prefix):
    for words in (["-S", source, f"-DCMAKE_PREFIX_PATH={prefix}", "-B"], ["--build"]):
        subprocess.run(["cmake", *words, source / "build"], check=True)
    return source / "build"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place and then moved, as an unpacked package is."""
    folder = tmp_path_factory.mktemp("installed")
    install = ["cmake", "--install", Program(folder).build, "--prefix", folder / "first"]
    subprocess.run(install, check=True)
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture
def installed(starsem, prefix):
    starsem.path = prefix / "bin" / "starsem"
    return starsem


@pytest.fixture(scope="module")
def plugins(prefix, tmp_path_factory):
    """The example, and a copy of it with a wrong Lamé parameter."""
    source = tmp_path_factory.mktemp("plugin") / "source"
    shutil.copytree(prefix / "share/starsem/examples/plugin", source)
    right = shutil.copy(build(source, prefix) / "my_force.so", source / "right.so")
    formula = source / "force.hpp"
    formula.write_text(formula.read_text().replace("2 * mu / 3", "2 * mu / 3.001F"))
    return right, build(source, prefix) / "my_force.so"


def test_what_the_examples_wrote_is_not_installed(starsem):
    used = shutil.copytree(EXAMPLES, starsem.folder / "examples")
    leftovers = ["output/summary.json", "basin/basin.msh", "plugin/build/my_force.so"]
    for name in leftovers:
        (used / name).parent.mkdir(exist_ok=True)
        (used / name).touch()
    rules = (starsem.build / "cmake_install.cmake").read_text()
    assert f'"{EXAMPLES}"' in rules
    (starsem.folder / "rules.cmake").write_text(rules.replace(f'"{EXAMPLES}"', f'"{used}"'))
    words = ["cmake", f"-DCMAKE_INSTALL_PREFIX={starsem.folder / 'prefix'}", "-P", "rules.cmake"]
    subprocess.run(words, cwd=starsem.folder, check=True)
    examples = starsem.folder / "prefix/share/starsem/examples"
    assert (examples / "basin/basin.geo").exists()
    assert not [name for name in leftovers if (examples / name).exists()]


def vertical(starsem, output="output"):
    return np.loadtxt(starsem.traces(output)["XX.A.HXZ.semd"].splitlines())


def compare(starsem, plugin, device, status=0):
    words = ["codelets", "compare", "force", "--plugin", plugin, "--elements", "4x4x4", "--json"]
    results = json.loads(starsem(*words, *device, status=status).stdout)["results"]
    return {result["variant"]: result for result in results}


def test_a_plugin_is_listed_and_passes_the_comparison(installed, plugins, device):
    assert "mine" in installed("codelets", "--plugin", plugins[0]).stdout
    mine = compare(installed, plugins[0], device)["mine"]
    assert mine["correct"]
    assert 0 < mine["error"] < 1e-6


def test_a_plugin_runs_a_case(installed, plugins, case, device):
    installed("run", case, *device, "--output", "builtin")
    installed("run", case, *device, "--plugin", plugins[0], "--codelet", "force=mine")
    assert installed.summary()["tasks"]["force_elastic"]["variant"] == "mine"
    expected = vertical(installed, "builtin")[:, 1]
    assert np.linalg.norm(vertical(installed)[:, 1] - expected) < 1e-4 * np.linalg.norm(expected)


def test_a_wrong_plugin_fails_the_comparison(installed, plugins, device):
    results = compare(installed, plugins[1], device, status=3)
    assert [name for name, result in results.items() if not result["correct"]] == ["mine"]


def compile_plugin(starsem, prefix, code):
    (starsem.folder / "p.cpp").write_text("#include <starsem/plugin.hpp>\n" + code)
    words = ["c++", "-std=c++20", "-shared", "-fPIC", "-I", prefix / "include", "p.cpp", "-op.so"]
    subprocess.run(words, cwd=starsem.folder, check=True)
    return ["--plugin", "p.so"]


def test_auto_passes_over_a_fast_but_wrong_variant(installed, prefix, case):
    idle = """void idle(const starsem::UpdateSolid<float>&, const starsem::Launch&) {}
              STARSEM_PLUGIN([](starsem::Registry& r) { r.add({.name = "idle"}, idle); });"""
    options = [*compile_plugin(installed, prefix, idle), "--codelet", "update=auto", "--cpus", 1]
    installed("run", case, *options)
    assert installed.summary()["tasks"]["update_solid"]["variant"] in ("tuned", "reference")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('extern "C" const int starsem_plugin = 999;', "built for interface version 999"),
        ("", "no StarSEM plug-in"),
    ],
)
def test_an_unfit_plugin_is_refused(installed, prefix, code, message):
    assert message in installed.refuses("codelets", *compile_plugin(installed, prefix, code))


def test_a_name_cannot_be_taken_twice(installed, plugins):
    both = ["--plugin", plugins[0], "--plugin", plugins[1]]
    assert "'mine' of force_elastic exists already" in installed.refuses("codelets", *both)


def test_an_embedding_program_reads_the_traces(installed, prefix, case):
    installed("run", case, "--set", "material[0].vs=3300")
    time, u = vertical(installed).T
    source = shutil.copytree(prefix / "share/starsem/examples/embedding", installed.folder / "e")
    installed.path = build(source, prefix) / "peak_motion"
    for ranks in (1, 2):
        name, peak, _, _, when, _ = installed(
            case, "material[0].vs=3300", ranks=ranks
        ).stdout.split()
        assert name == "XX.A"
        assert float(peak) == pytest.approx(u[np.abs(u).argmax()], rel=1e-4)
        assert float(when) == pytest.approx(time[np.abs(u).argmax()])
    assert "is unstable" in installed(case, "time.dt=1", status=1).stderr
