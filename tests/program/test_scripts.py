"""The build script, on a project that has nothing to compile."""

import os
import shutil
import subprocess

from starsem_program import TESTS


def test_the_script_goes_on_in_a_folder_that_plain_cmake_configured(tmp_path):
    scripts = shutil.copytree(TESTS.parent / "scripts", tmp_path / "scripts")
    for name in ("install-packages.sh", "build-starpu.sh"):
        (scripts / name).write_text("#!/bin/sh\n")
    shutil.copy(TESTS.parent / "CMakePresets.json", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\n"
        "project(empty NONE)\n"
        "add_custom_target(starsem_cli COMMAND cmake -E make_directory bin)\n"
    )
    subprocess.run(["cmake", "--preset", "cpu", "-G", "Unix Makefiles"], cwd=tmp_path, check=True)
    subprocess.run([scripts / "build.sh"], env=os.environ | {"STARSEM_PRESET": "cpu"}, check=True)
    assert (tmp_path / "build" / "bin").is_dir()
