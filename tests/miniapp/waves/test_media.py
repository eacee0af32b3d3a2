"""Fluids, attenuation, anisotropy and half precision, as a case and the options ask for them."""

import h5py
import numpy as np
import pytest

SOLID = "vp = 6000\nvs = 3500"
WATER = "[[material]]\nz_range = [2000, 3000]\ndensity = 1000\nvp = 1500\nvs = 0\n"
SHALE = "vpv = 5400\nvph = 6000\nvsv = 3000\nvsh = 3500\neta = 0.9\n"
ISOTROPIC_STIFFNESS = {"c11": 97.2, "c22": 97.2, "c33": 97.2, "c12": 31.05, "c13": 31.05}
ISOTROPIC_STIFFNESS |= {"c23": 31.05, "c44": 33.075, "c55": 33.075, "c66": 33.075}


def edit(case, old, new):
    case.write_text(case.read_text().replace(old, new))


def series(starsem, name="XX.A.HXZ.semd", output="output"):
    return np.loadtxt(starsem.folder / output / "seismograms" / name)[:, 1]


def difference(got, expected):
    return np.linalg.norm(got - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SOLID, SOLID + "\nq_mu = 0", "case.toml:9: material[0].q_mu: Q must be 2 or more"),
        (SOLID, SOLID + "\nq_kappa = -50", "material[0].q_kappa: Q must be"),
        (SOLID, "vp = 1500\nvs = 0\nq_kappa = 900", "a fluid does not attenuate"),
        (SOLID, "vp = 6000\nvs = -1", "material[0].vs: must be a number above 0"),
        (SOLID, SHALE.replace("0.9", "4"), "material[0]: the stiffness is not positive definite"),
        (SOLID, "stiffness = { c11 = 1e11 }", "material[0]: the stiffness is not positive"),
        (SOLID, "stiffness = { c21 = 1e11 }", "c21: unknown key"),
        (SOLID, SHALE + "vp = 6000", "only one of these"),
        (SOLID, SHALE + "axis = [0, 0, 0]", "axis: is no direction"),
        (SOLID, SOLID + "\nq_mu = 50\n[attenuation]\nband = [2, 1]", "lower frequency first"),
        (SOLID, SOLID + "\nq_mu = 50\n[attenuation]\nband = [1, 2]\nsolids = 6", "6 solids cannot"),
        ("absorbing", 'rigid = ["zmin"]\nabsorbing', "zmin is absorbing too"),
        ("[time]", WATER + "[ocean]\ndepth = 50\n[time]", "needs a free face of solid"),
        ("[time]", '[[window]]\nrange = [0, 1]\nreceiver = "XX.B"\n[time]', "no receiver XX.B"),
    ],
)
def test_an_unphysical_medium_is_named(starsem, case, old, new, message):
    edit(case, old, new)
    assert message in starsem.refuses("check", case.name)


def test_a_fault_in_water_is_refused(starsem, case):
    edit(case, SOLID, "vp = 1500\nvs = 0")
    edit(case, "force = [1e12, 0, 2e12]", "moment = { xy = 1e12 }")
    edit(case, "frequency = 3", "frequency = 1")
    assert "source[0] is in a fluid" in starsem.refuses("check", case, ranks=2)


def test_check_says_how_well_q_is_fitted(starsem, case):
    edit(case, SOLID, SOLID + "\nq_mu = 20\n[attenuation]\nband = [0.1, 5.623]")
    assert "Q = 20 is fitted by 19.6" in starsem("check", case).stdout
    assert "within 2.2%" in starsem("check", case).stdout


def test_three_ways_to_give_one_medium_agree(starsem, case):
    starsem("run", case, "--output", "plain")
    coefficients = ", ".join(f"{name} = {c}e9" for name, c in ISOTROPIC_STIFFNESS.items())
    text = case.read_text()
    for medium in (
        "vpv = 6000\nvph = 6000\nvsv = 3500\nvsh = 3500\naxis = [1, 2, 3]",
        f"stiffness = {{ {coefficients} }}",
    ):
        case.write_text(text.replace(SOLID, medium))
        starsem("run", case, "--overwrite")
        assert "force_viscoelastic" in starsem.summary()["tasks"]
        assert difference(series(starsem), series(starsem, output="plain")) < 1e-5


def test_a_light_ocean_load_acts_as_the_water_itself(starsem, case):
    """In a column, 100 m of water is thin for a wave of 15 km."""
    column = ["--set=mesh.elements=[1, 1, 40]", "--set=mesh.size=[100, 100, 4000]"]
    column += ['--set=boundary={periodic=["x", "y"], absorbing=["zmin"]}']
    column += ["--set=source[0].position=[50, 50, 1400]", "--set=source[0].wavelet.frequency=0.5"]
    column += ["--set=receiver[0].position=[50, 50, 4000]", "--set=time={dt=0.00125, steps=4000}"]
    starsem("run", case, *column, "--cpus", 1, "--output", "dry")
    starsem("run", case, *column, "--cpus", 1, "--set", "ocean.depth=100", "--output", "loaded")
    edit(case, "[time]", WATER.replace("2000, 3000", "4000, 4100") + "[time]")
    deeper = ["--set=mesh.elements=[1, 1, 41]", "--set=mesh.size=[100, 100, 4100]"]
    starsem("run", case, *column, *deeper, "--cpus", 1, "--set", "material[1].density=1020")
    dry, loaded, wet = (series(starsem, "XX.A.CXZ.semd", f) for f in ("dry", "loaded", "output"))
    assert difference(loaded, wet) < 0.1 * difference(dry, wet)


def test_the_strain_gives_the_pressure_and_a_free_surface(starsem, case):
    starsem("run", case, "--set", 'output.fields=["strain", "pressure"]')
    xx, yy, zz = (series(starsem, f"XX.A.H{part}.seme") for part in ("XX", "YY", "ZZ"))
    kappa = 2700 * (6000**2 - 4 * 3500**2 / 3)
    assert difference(-kappa * (xx + yy + zz), series(starsem, "XX.A.HXP.semp")) < 1e-5
    assert len(starsem.traces()) == 7


@pytest.mark.parametrize("size", [1e-6, 1e18])
def test_halves_neither_overflow_nor_underflow(starsem, case, device, size):
    edit(case, SOLID, SOLID + "\nq_mu = 20")
    run = ["run", case, *device, "--set", "time.scheme=stormer3"]
    starsem(*run, "--output", "native")
    starsem(*run, "--storage", "fp16", "--set", f"source[0].force=[{size}, 0, {2 * size}]")
    assert starsem.summary()["storage"] == "fp16"
    assert 1e-6 < difference(1e12 / size * series(starsem), series(starsem, output="native")) < 3e-3


def test_what_overflows_the_arithmetic_is_not_hidden_by_halves(starsem, case, device):
    edit(case, SOLID, SOLID + "\nq_mu = 20")
    words = ["run", case, *device, "--storage", "fp16", "--set", "source[0].force=[0, 0, 1e42]"]
    assert "finite" in starsem.refuses(*words, status=3)


def test_halves_that_change_nothing_are_pointed_out(starsem, case):
    assert "--storage fp16 changes nothing" in starsem("check", case, "--storage", "fp16").stderr


def test_anisotropic_kernels_are_written_for_the_media_that_have_them(starsem, case):
    starsem("run", case, "--set", "material[0].vs=3300", "--output", "data")
    adjoint = ["adjoint", case, "--observed", "data/seismograms", "--overwrite"]
    starsem(*adjoint)
    assert "c11" not in starsem.summary()["kernels"]
    starsem(*adjoint, "--anisotropic-kernels")
    with h5py.File(starsem.folder / "output" / "kernels.h5") as file:
        k = {name: table[:] for name, table in file.items()}
    assert difference(k["vsv"] + k["vsh"], k["beta"]) < 1e-4
    assert difference(k["vpv"] + k["vph"], k["alpha"]) < 1e-4
    contracted = sum(k[name] * 1e9 * c for name, c in ISOTROPIC_STIFFNESS.items())
    assert difference(contracted, k["kappa"] + k["mu"]) < 1e-4
