"""The inputs and outputs of `starsem adjoint`."""

from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

TIME = -0.4 + 0.01 * np.arange(100)
LINES = [f"{t:.6E} {np.sin(9 * t):.6E}" for t in TIME]


def write_source(starsem, text, name="XX.A.HXY.adj"):
    (starsem.folder / name).write_bytes(text.encode())
    return ["adjoint", "case.toml", "--adjoint-sources", ".", "--overwrite", "--cpus", 1]


@pytest.mark.usefixtures("case")
@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("\ufeff" + "\r\n".join(LINES) + "\r\n\r\n", "XX.A.HXY.adj"),
        ("# t f\n" + "\n".join(LINES).replace("E", "D").replace(" ", "\t"), "XX.A.BXN.adj"),
    ],
    ids=["windows", "fortran"],
)
def test_a_source_as_people_save_it_gives_the_same_kernels(starsem, text, name):
    starsem(*write_source(starsem, "\n".join(LINES)))
    expected = starsem.summary()["kernels"]
    (starsem.folder / "XX.A.HXY.adj").unlink()
    starsem(*write_source(starsem, text, name))
    assert starsem.summary()["kernels"] == expected


@pytest.mark.usefixtures("case")
@pytest.mark.parametrize(
    ("lines", "name", "message"),
    [
        (LINES[:50], "XX.A.HXZ.adj", "has 50 samples"),
        ([f"{t + 0.4} 1" for t in TIME], "XX.A.HXZ.adj", "from 0 s to 0.99 s"),
        ([*LINES[:6], "0,1 0,2"], "XX.A.HXZ.adj", "HXZ.adj:7: expected a time and a value"),
        ([*LINES[:6], "0.1 NaN"], "XX.A.HXZ.adj", "HXZ.adj:7"),
        (LINES, "XX.B.HXZ.adj", "no receiver for XX.B.HXZ.adj"),
        (LINES, "XX.A.HXR.adj", "the channel must end in"),
        (LINES, "XX.A.HXN.adj", "the same component"),
    ],
)
def test_a_faulty_source_is_named(starsem, lines, name, message):
    write_source(starsem, "\n".join(LINES))
    assert message in starsem.refuses(*write_source(starsem, "\n".join(lines), name))


@pytest.mark.usefixtures("case")
def test_a_fault_that_one_rank_sees_ends_all(starsem):
    assert "has 50" in starsem.refuses(*write_source(starsem, "\n".join(LINES[:50])), ranks=3)


@pytest.mark.usefixtures("case")
def test_too_little_memory_is_refused_with_a_size_that_is_enough(starsem):
    words = write_source(starsem, "\n".join(LINES))
    enough = starsem.refuses(*words, "--memory", "1K").split("at least ")[1].split(" per")[0]
    starsem(*words, "--memory", enough)
    assert starsem.summary()["replay"]["forward_steps"] > 200


def test_observed_traces_are_never_overwritten(starsem, case):
    starsem("run", case)
    message = starsem.refuses("adjoint", case, "--observed", "output/seismograms", "--overwrite")
    assert "would overwrite" in message


def test_the_kernel_file_does_not_depend_on_ranks_or_blocks(starsem, case, device):
    starsem("run", case, "--set", "material[0].vs=3300", "--output", "data")
    words = ["adjoint", case, "--observed", "data/seismograms", *device]
    starsem(*words, "--blocks", 1, "--output", "whole")
    starsem(*words, "--blocks", 5, ranks=2)
    output = starsem.folder / "output"
    with (
        h5py.File(output / "kernels.h5") as cut,
        h5py.File(output / "../whole/kernels.h5") as whole,
    ):
        for name, expected in whole.items():
            assert np.abs(cut[name][:] - expected[:]).max() <= 1e-4 * np.abs(expected[:]).max()
        assert cut["weights"][:].sum() == pytest.approx(4000 * 4000 * 3000)
        integral = cut["weights"][:] @ cut["beta"][:]
        assert integral / starsem.summary()["kernels"]["beta"]["integral"] == pytest.approx(1)
        assert integral > 0  # The data are slower, so a faster model fits worse.

        corners = cut["coordinates"][:][cut["cells"][:]]
        volumes = np.linalg.det(corners[:, [1, 3, 4]] - corners[:, :1])
        assert volumes.sum() == pytest.approx(4000 * 4000 * 3000)
        for item in ElementTree.parse(output / "kernels.xdmf").iter("DataItem"):
            shape = cut[item.text.removeprefix("kernels.h5:")].shape
            assert item.get("Dimensions") == " ".join(map(str, shape))
