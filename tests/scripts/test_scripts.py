"""The build script, on a project that has nothing to compile."""

import os
import shutil
import subprocess
from pathlib import Path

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


def test_starpu_is_built_from_the_tarball_given_and_without_hipblas(tmp_path):
    """The second tarball must not get the first one's build from the cache."""
    source = tmp_path / "starpu"
    for folder in ("src/core/perfmodel", "mpi/src"):
        (source / folder).mkdir(parents=True)
    for folder in (".", "src", "mpi", "mpi/src"):
        (source / folder / "Makefile").write_text("install install-data-am:\n")
    (source / "src/core/perfmodel/perfmodel.c").touch()
    (source / "configure").write_text('#!/bin/sh\nmkdir "${1#*=}"\necho "$@" >"${1#*=}/options"\n')
    (source / "configure").chmod(0o755)
    for mark in ("first", "second"):
        (source / "COPYING.LGPL").write_text(mark)
        tarball = shutil.make_archive(tmp_path / "source", "tar", tmp_path, "starpu")
        env = os.environ | {"STARSEM_CACHE": str(tmp_path), "STARSEM_STARPU_TARBALL": tarball}
        words = [TESTS.parent / "scripts" / "build-starpu.sh", "hip"]
        prefix = Path(subprocess.check_output(words, env=env, text=True).strip())
        assert (prefix / "COPYING.LGPL").read_text() == mark
    assert "ac_cv_header_hipblas_hipblas_h=no" in (prefix / "options").read_text().split()
