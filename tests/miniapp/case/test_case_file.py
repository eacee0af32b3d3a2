"""What a case file may hold, and what the user is told if it holds something else."""

import numpy as np
import pytest

RECEIVER = '[[receiver]]\nname = "XX.A"\nposition = [0, 0, 0]\n'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "density",
            "densty",
            "case.toml:6: material[0].densty: unknown key; did you mean 'density'",
        ),
        ("[boundary]", "[boundaries]", "did you mean 'boundary'"),
        ("[[source]]", "[source]", "write [[source]]"),
        ("vp = 6000", "vp = 6,000", "case.toml:7: not valid TOML"),
        ("vp = 6000", 'vp = "6000"', "material[0].vp: must be a finite number"),
        ("vp = 6000", "vp = nan", "must be a finite number"),
        ("vp = 6000", "", "'vp' is missing"),
        ("vs = 3500", "vs = 5500", "bulk modulus is not positive"),
        ("vs = 3500", "vs = 3500\nz_range = [0, 2000]", "centred at z = 2500"),
        ("[4, 4, 3]", "[4, 4]", "a list of 3"),
        ("[4, 4, 3]", "[4, 0, 3]", "mesh.elements[1]: must be a whole number from 1"),
        ("[4, 4, 3]", "[90000, 90000, 90000]", "each rank needs about"),
        ('"zmin"', '"zmn"', "did you mean 'zmin'"),
        ("[time]", "[[window]]\nrange = [0, 1]\ncomponents = ['z']\n[time]", "did you mean 'Z'"),
        ("absorbing", "periodic", "name both xmin and xmax"),
        ("absorbing", 'periodic = ["x"]\nabsorbing', "xmin is periodic too"),
        ("dt = 0.01", "dt = 0.02", "case.toml:14: time.dt: 0.02 s is unstable; the limit is 0.016"),
        ("steps = 100", "steps = 100\nduration = 1", "either 'steps' or 'duration'"),
        ("steps = 100", "duration = 1e12", "the limit is 100000000"),
        ("frequency", "half_duration", "wavelet.half_duration: unknown key"),
        ("2300, 3000]", "2300, 3001]", "outside the mesh: receiver XX.A"),
        ("XX.A", "../A", "write it as NET.STA"),
        ("[[receiver]]\n", RECEIVER + "[[receiver]]\n", "XX.A is used twice"),
        ("[mesh]", "format = 2\n[mesh]", "a later StarSEM"),
    ],
)
def test_a_fault_is_named(starsem, case, old, new, message):
    case.write_text(case.read_text().replace(old, new))
    assert message in starsem.refuses("check", case.name)


def test_a_file_that_cannot_be_read_is_named(starsem):
    assert "nowhere.toml: cannot be read" in starsem.refuses("check", "nowhere.toml")
    assert "Is a directory" in starsem.refuses("check", ".")
    assert "longer than the limit" in starsem.refuses("check", "/dev/zero")


def test_a_windows_editor_changes_nothing(starsem, case):
    starsem("run", case, "--cpus", 1, "--output", "plain")
    case.write_text("# Zürich\n" + case.read_text(), encoding="utf-8-sig", newline="\r\n")
    starsem("run", case, "--cpus", 1)
    assert starsem.traces() == starsem.traces("plain")


def test_overrides_reach_lists_and_replace_alternatives(starsem, case):
    settings = ["time.duration=0.3", "time.scheme=stormer3", "receiver[0].name=YY.B"]
    starsem("run", case, *(f"--set={setting}" for setting in settings))
    assert starsem.summary()["steps"] == 30
    assert "makeext_vector" in starsem.summary()["tasks"]
    assert "YY.B.HXZ.semd" in starsem.traces()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("time.step=3", "did you mean 'steps'"),
        ("time.steps", "write KEY=VALUE"),
        ("material.vs=3", "as in material[0]"),
        ("material[1].vs=3", "counted from 0"),
    ],
)
def test_a_wrong_override_is_named(starsem, case, setting, message):
    assert message in starsem.refuses("check", case, "--set", setting)


def test_a_wavelet_from_a_coarser_file_gives_the_same_waves(starsem, case):
    starsem("run", case, "--output", "analytic")
    time = np.arange(-0.4, 1, 0.0125)
    q = (np.pi * 3 * time) ** 2
    np.savetxt(case.with_name("ricker.txt"), np.column_stack([time, (1 - 2 * q) * np.exp(-q)]))
    starsem("run", case, "--set", 'source[0].wavelet={type="file", path="ricker.txt"}')
    got, expected = (
        np.loadtxt(starsem.traces(folder)["XX.A.HXZ.semd"].splitlines())[:, 1]
        for folder in ("output", "analytic")
    )
    assert np.linalg.norm(got - expected) < 1e-3 * np.linalg.norm(expected)
