"""What `starsem adjoint` measures, and over which times."""

import re

import h5py
import numpy as np
import pytest

LONGER = ["--set", "time.steps=200", "--set", "time.start=-0.5", "--cpus", 1]
BOTH = ["--set", 'output.fields=["displacement", "pressure"]']


def adjoint(starsem, *options):
    starsem(
        "adjoint", "case.toml", "--observed", "data/seismograms", "--overwrite", *LONGER, *options
    )
    return starsem.summary()


def residual(starsem, name):
    own, data = (np.loadtxt(starsem.folder / f / "seismograms" / name) for f in ("output", "data"))
    return own[:, 0], own[:, 1] - data[:, 1]


def beta_kernel(starsem):
    with h5py.File(starsem.folder / "output" / "kernels.h5") as file:
        return np.sqrt(file["weights"][:]) * file["beta"][:]


@pytest.fixture(autouse=True)
def _data(starsem, case):
    late = ["--set", "source[0].wavelet.delay=0.034"]
    starsem("run", case, *LONGER, *BOTH, *late, "--output", "data")


def test_a_pressure_misfit_and_its_adjoint_source_give_the_same_kernels(starsem):
    summary = adjoint(starsem, "--misfit", "pressure", *BOTH)
    time, values = residual(starsem, "XX.A.HXP.semp")
    assert summary["misfit"] / (0.005 * values @ values) == pytest.approx(1, 1e-6)
    np.savetxt(starsem.folder / "XX.A.HXP.adj", np.column_stack([time, values]))
    starsem("adjoint", "case.toml", "--adjoint-sources", ".", "--overwrite", *LONGER)
    for name, kernel in summary["kernels"].items():
        assert starsem.summary()["kernels"][name]["norm"] / kernel["norm"] == pytest.approx(1, 1e-4)


def test_windows_choose_the_traces_and_times(starsem):
    window = 'window=[{range=[0.295, 0.705], taper=0, components=["Z"], receiver="XX.A"}]'
    misfit = adjoint(starsem, "--set", window)["misfit"]
    time, values = residual(starsem, "XX.A.HXZ.semd")
    inside = values[(time > 0.295) & (time < 0.705)]
    assert misfit / (0.005 * inside @ inside) == pytest.approx(1, 1e-6)


def test_each_window_of_each_trace_measures_a_traveltime(starsem):
    windows = "window=[{range=[0.1, 0.8]}, {range=[0.4, 1.2]}]"
    summary = adjoint(starsem, "--misfit", "traveltime", "--set", windows)
    assert summary["misfit"] == pytest.approx(6 * 0.034**2 / 2, 1e-2)
    assert summary["kernels"]["beta"]["integral"] > 0  # The data are late.


def test_a_window_outside_the_run_is_refused(starsem):
    words = ["adjoint", "case.toml", "--observed", "data/seismograms", *LONGER]
    assert "window[0]: holds next to" in starsem.refuses(*words, "--set", "window=[{range=[5, 6]}]")


def test_every_third_step_gives_nearly_the_same_kernels_in_less_memory(starsem):
    every = adjoint(starsem)
    third = adjoint(starsem, "--kernel-every", 3)
    assert third["replay"]["snapshots"] <= 67
    assert third["tasks"]["kernel_elastic"]["count"] == 67
    assert adjoint(starsem, "--kernel-every", 3, "--memory", "2M")["kernels"] == third["kernels"]
    for name in ("rho", "kappa", "mu"):
        assert third["kernels"][name]["norm"] / every["kernels"][name]["norm"] == pytest.approx(
            1, 1e-3
        )


def test_a_stride_that_aliases_is_refused_with_one_that_does_not(starsem):
    window = ["--set", "window=[{range=[-0.5, 1.49]}]"]
    adjoint(starsem, *window)
    exact = beta_kernel(starsem)
    words = ["adjoint", "case.toml", "--observed", "data/seismograms", "--overwrite", *LONGER]
    message = starsem.refuses(*words, *window, "--kernel-every", 20, ranks=2)
    largest = int(re.search(r"would alias; use (\d+) or less", message)[1])
    assert largest >= 6  # half the source's shortest period is 6.7 steps
    assert "would alias" in starsem.refuses(*words, *window, "--kernel-every", largest + 1)
    adjoint(starsem, *window, "--kernel-every", largest)
    assert np.linalg.norm(beta_kernel(starsem) - exact) < 0.1 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    ("name", "misfit"), [("XX.A.HXP.semd", "waveform"), ("XX.A.HXZ.semp", "pressure")]
)
def test_a_file_whose_channel_is_of_another_field_is_refused(starsem, name, misfit):
    folder = starsem.folder / "data" / "seismograms"
    (folder / "XX.A.HXP.semp").rename(folder / name)
    words = ["adjoint", "case.toml", "--observed", folder, "--misfit", misfit, *LONGER]
    assert "name different fields" in starsem.refuses(*words)
