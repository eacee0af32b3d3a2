"""SPECFEM3D's built-in models, its ocean and its other scheme."""

import tomllib

import numpy as np
import pytest
from meshes import specfem_case, write_sep_model, write_tomography
from specfem_directory import ONE, error

LOSS = "ATTENUATION = T\nATTENUATION_f0_REFERENCE = 1\n"


def uniform(density, vp, vs, more=""):
    return f"--set=material=[{{density={density}, vp={vp}, vs={vs}{more}}}]"


@pytest.mark.parametrize(
    ("name", "shift", "medium"),
    [
        ("1d_prem", 0, (2600, 5800, 3200)),
        ("1d_socal", 0, (2400, 5500, 3180)),
        ("1D_SoCal", -25000, (2800, 6700, 3870)),
    ],
)
def test_a_1d_model_takes_the_place_of_the_materials(peer, name, shift, medium):
    specfem_case(peer.path, counts=(2, 2, 2), warp=lambda x: np.add(x, [0, 0, shift]))
    peer.switch_on(more=f"{LOSS}MODEL = {name}")
    assert error(peer.run(), peer.run(uniform(*medium, ", q_mu=600, q_kappa=57823"))) < 1e-5


def test_a_profile_goes_by_the_depth_below_the_surface(starsem, case):
    """Between 1 and 6 km, Cascadia's crust is uniform."""
    top = "{density=2700, vp=6000, vs=3500}"
    for name, deep in [
        ("a", 'profile="cascadia", lossless=true'),
        ("b", "density=2800, vp=6000, vs=3460"),
    ]:
        materials = f"--set=material=[{top}, {{z_range=[0, 2000], {deep}}}]"
        starsem("run", case, *ONE, materials, "--output", name)
    assert starsem.difference("a", "b") < 1e-5


@pytest.mark.parametrize(("flag", "growth"), [(1, 1), (2, 1.1)])
def test_the_anisotropy_flag_counts_only_with_its_switch(starsem, peer, flag, growth):
    plain = peer.run(uniform(2700, 6000, 3700))
    peer.write("MESH/nummaterial_velocity_file", f"2 1 2700 6000 3700 9999 9999 {flag}\n")
    assert error(peer.run(), plain) == 0
    peer.switch_on("ANISOTROPY")
    assert error(peer.run(), plain) > 0.1
    resolved = tomllib.loads((starsem.folder / "output/resolved.toml").read_text())
    got = {key: value / 1e9 for key, value in resolved["material"][0]["stiffness"].items() if value}
    expected = dict.fromkeys(["c14", "c24", "c34"], -38.88)
    for keys, value in [("c11 c22 c33", 97.2), ("c12 c13 c23", 23.274), ("c44 c55 c66", 36.963)]:
        expected |= dict.fromkeys(keys.split(), growth * value)
    assert got == pytest.approx(expected)


@pytest.mark.parametrize(
    ("vs", "ratio", "q"),
    [(3500, 0.019, "70"), (3500, 0.5, "150"), (2000, 0.001, "40, q_kappa=66.99784")],
)
def test_olsens_rule_gives_q_in_tens_from_40_to_150(peer, vs, ratio, q):
    """With vp = 3 vs, L = (4/3)(9/25)² = 0.1728, and Qκ = 1.5 Qs (1 - L)/(1 - 1.5 L)."""
    peer.write("MESH/nummaterial_velocity_file", f"2 1 2700 6000 {vs} 20 20 0\n")
    peer.switch_on("USE_OLSEN_ATTENUATION", more=f"{LOSS}OLSEN_ATTENUATION_RATIO = {ratio}")
    assert error(peer.run(), peer.run(uniform(2700, 6000, vs, f", q_mu={q}"))) < 1e-4


def test_the_tomography_of_the_key_model_has_a_fixed_name(peer):
    expected = peer.run(uniform(2500, 5000, 3000))
    (peer.path / "DATA/tomo_files").mkdir()
    file = peer.path / "DATA/tomo_files/tomography_model.xyz"
    write_tomography(file, lambda x, y, z: (5000, 3000, 2500))
    peer.switch_on(more="MODEL = tomo")
    assert error(peer.run(), expected) < 1e-5


def test_a_tomography_file_that_covers_a_good_part_is_extended(starsem, peer):
    (peer.path / "DATA/tomo_files").mkdir()
    file = peer.path / "DATA/tomo_files/tomography_model.xyz"
    write_tomography(file, lambda x, y, z: (5000, 3000, 2500))
    specfem_case(starsem.folder / "wide", warp=lambda x: np.multiply(x, [2, 1, 1]))
    specfem_case(starsem.folder / "far", warp=lambda x: np.multiply(x, [5, 1, 1]))
    wide, far = (f"--set=mesh.path={starsem.folder / name}/MESH" for name in ("wide", "far"))
    peer.switch_on(more="MODEL = tomo\nNGNOD = 27")
    assert "nearest values hold beyond it" in starsem("check", peer.path, wide).stderr
    assert "from 0 to 4000, but its elements" in starsem.refuses("check", peer.path, far)


def test_with_anisotropy_the_speeds_are_those_at_infinite_frequency(peer):
    """Solids that relax far above the waves' band then leave them the relaxed moduli."""
    peer.write("MESH/nummaterial_velocity_file", "2 1 2700 6000 3500 20 20 0\n")
    peer.switch_on("ANISOTROPY", more=LOSS)
    one_solid = ["--set=attenuation.solids=1", "--set=attenuation.band=[1e4, 1.001e4]"]
    # Its strength y gives Q = (1 - y/2)/(y/2) at its own frequency.
    speeds = np.sqrt(1 - 2 / 21) * np.array([6000, 3500])
    assert error(peer.run(*one_solid), peer.run(uniform(2700, *speeds))) < 1e-3


@pytest.mark.parametrize("loss", ["", LOSS])
def test_a_point_takes_the_nearest_value_of_a_sep_model_and_the_q_of_its_material(peer, loss):
    peer.write("MESH/nummaterial_velocity_file", "2 1 2700 6000 3500 9999 30 0\n")
    write_sep_model(peer.path / "sep")
    peer.write("sep/rho.H", (peer.path / "sep/rho.H").read_text() + "o1=-17999\n")
    peer.switch_on(more=f"{loss}MODEL = sep\nSEP_MODEL_DIRECTORY = ./sep")
    expected = peer.run(uniform(2500, 5000, 3000, ", q_mu=30" if loss else ""))
    assert error(peer.run(), expected) < 1e-5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n2=3", "n2=2", "vs.H: n, o and d: must be those of vp.H"),
        ("o1=-18000", "o1=-8000", "vs.H: n, o and d: must be those of vp.H"),
        ("native_float", "xdr_float", "must be native_float"),
        ("n1=2", "n1 = 2", "n1: must be there, as n1=NUMBER"),
        ("vs.H@", "vp.H@", "vs from 0 to 0.866 vp"),
        ("vs.H@", "vp.H", "bytes, but n1, n2 and n3"),
        ("METER", "km", "unit1: must be metres"),
    ],
)
def test_a_fault_of_a_sep_model_is_named(peer, old, new, message):
    write_sep_model(peer.path / "sep")
    peer.switch_on(more="MODEL = sep\nSEP_MODEL_DIRECTORY = sep")
    peer.write("sep/vs.H", (peer.path / "sep/vs.H").read_text().replace(old, new))
    assert message in peer.refusal()


def test_the_ocean_is_as_deep_as_the_top_is_below_0(peer):
    specfem_case(peer.path, counts=(2, 2, 2), warp=lambda x: np.add(x, [0, 0, -3400]))
    dry, expected = peer.run(), peer.run("--set=ocean.depth=400")
    peer.switch_on("APPROXIMATE_OCEAN_LOAD")
    assert error(peer.run(), expected) < 1e-6 < 0.01 < error(dry, expected)
    assert error(peer.run("--set=ocean.level=-395"), dry) < 1e-4


def test_lddrk_takes_a_step_that_newmarks_scheme_cannot(starsem, peer):
    exact = peer.run("--set=time.dt=0.002", "--set=time.steps=1200", trace="XX.A.CXZ.semd")
    assert "unstable" in starsem.refuses("check", peer.path, "--set=time.dt=0.024")
    peer.switch_on("USE_LDDRK", "INCREASE_CFL_FOR_LDDRK", more="RATIO_BY_WHICH_TO_INCREASE_IT=2.4")
    got = peer.run(trace="XX.A.BXZ.semd")
    assert got[:, 0] == pytest.approx(exact[::12, 0])
    assert error(got, exact[::12]) < 0.01
    starsem("run", "output/resolved.toml", *ONE, "--output", "again")
    assert starsem.traces("again") == starsem.traces()
