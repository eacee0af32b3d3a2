"""The source's folders are layers, and each is small enough to have one job."""

import re

from starsem_program import TESTS

ROOT = TESTS.parent
MOST_FILES = 20


def within(parent, names):
    return [f"{parent}/{name}" for name in names.split()]


# A layer is a folder with all that is in it. It includes only those that come before it.
LAYERS = [
    "include/starsem",
    *within("mesh", "host geometry partition generators blocks"),
    *within("codelets", "registry elements cpu gpu shared waves transport fd2d icon references"),
    *within("miniapp", "runtime io case workloads"),
    *within("miniapp/waves", "model domain stepping rheologies boundaries survey misfit kernels"),
    *within("miniapp/waves", "smoothing adjoint input output run checks"),
    *within("miniapp", "transport fd2d icon driver cli python"),
]
SOLVERS = within("miniapp", "waves transport fd2d icon")
TOPS = ["include", "mesh", "codelets", "miniapp"]
SOURCES = sorted(
    path.relative_to(ROOT).as_posix()
    for top in TOPS
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".hpp", ".cpp", ".cuh", ".cu")
)


def folder_of(file, folders):
    return next((folder for folder in folders if file.startswith(folder + "/")), None)


def includes():
    """Pairs of a source and a header that it names."""
    for source in SOURCES:
        for header in re.findall(r'^# *include ["<](.+?)[">]', (ROOT / source).read_text(), re.M):
            yield source, "include/" + header if header.startswith("starsem/") else header


def assert_none(offences):
    assert not offences, "\n".join(["", *offences])


def test_every_source_is_in_a_layer():
    assert SOURCES
    assert_none([source for source in SOURCES if not folder_of(source, LAYERS)])


def test_no_header_is_named_by_a_relative_path():
    """It would escape the tests below."""
    assert_none([f"{s}: {h}" for s, h in includes() if (ROOT / s).parent.joinpath(h).is_file()])


def test_a_layer_includes_only_those_before_it():
    def is_later(source, header):
        own, other = folder_of(source, LAYERS), folder_of(header, LAYERS)
        return own and other and LAYERS.index(other) > LAYERS.index(own)

    assert_none([f"{s}: {h}" for s, h in includes() if is_later(s, h)])


def test_no_solver_includes_another():
    def is_foreign(source, header):
        own, other = folder_of(source, SOLVERS), folder_of(header, SOLVERS)
        return own and other and own != other

    assert_none([f"{s}: {h}" for s, h in includes() if is_foreign(s, h)])


def test_only_the_runtime_includes_starpu_or_mpi():
    outside = [(s, h) for s, h in includes() if not s.startswith("miniapp/runtime/")]
    assert_none([f"{s}: {h}" for s, h in outside if re.match(r"starpu|mpi\b", h)])


def test_no_folder_has_too_many_files():
    counts = {
        folder.relative_to(ROOT): sum(path.is_file() for path in folder.iterdir())
        for top in [*TOPS, "jobs", "scripts", "tests"]
        for folder in (ROOT / top).glob("**")
        if folder.name != "__pycache__"
    }
    assert_none([f"{folder}: {count}" for folder, count in counts.items() if count > MOST_FILES])
