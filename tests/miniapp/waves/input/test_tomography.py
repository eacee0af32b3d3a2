"""Tomography files give the model that they describe, or are refused."""

import itertools

import h5py
import numpy as np
import pytest
from meshes import specfem_case, write_elevations, write_table

BRIEF = ["--set=time={steps=1}", "--set=snapshots.volume_every=1000", "--overwrite", "--cpus=1"]
GRID = '--set=material=[{grid="g"}]'
PLAN = [0, 4000]
WATER, ROCK = (1500, 0, 1020), (6000, 3500, 2700)


@pytest.fixture(autouse=True)
def _long_waves(case):
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 0.5"))


def write_grid(path, axes, medium, ranges=(0, 9000) * 3, comment=""):
    head = [[axis[0] for axis in axes] + [axis[-1] for axis in axes]]
    head += [[axis[1] - axis[0] for axis in axes], map(len, axes), ranges]
    rows = [(x, y, z, *medium(x, y, z)) for z, y, x in itertools.product(*axes[::-1])]
    write_table(path, [[comment], *head, *rows], counted=False)


def graded(x, y, z):
    return 6000 - z / 5, 3000 + z / 10, 2700


def model(starsem, *words):
    """The coordinates and vp, vs and the density, with a row for each element."""
    starsem("run", *words, *BRIEF)
    with h5py.File(starsem.folder / "output/volume.h5") as file:
        columns = [*file["coordinates"][:].T, *(file[name][:] for name in ("vp", "vs", "density"))]
    return np.reshape(columns, (6, -1, 125))


def peer(starsem, domain=2, **options):
    """A SPECFEM3D directory whose one material is the file that is returned."""
    folder = specfem_case(starsem.folder / "peer", **options)
    (folder / "DATA/tomo_files").mkdir(exist_ok=True)
    (folder / "MESH/nummaterial_velocity_file").write_text(f"{domain} -1 tomography any g 1\n")
    (folder / "MESH/materials_file").write_text("".join(f"{e + 1} -1\n" for e in range(48)))
    return folder / "DATA/tomo_files/g"


def test_a_grid_may_run_downwards_and_fall_a_little_short(starsem):
    write_grid(peer(starsem), [range(0, 4000, 500)] * 2 + [range(3000, 0, -250)], graded)
    _, _, z, vp, _, _ = model(starsem, "peer")
    assert vp == pytest.approx(6000 - np.maximum(z, 250) / 5)


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        ([[0, 4], [0, 4], [0, 3]], "covers x from 0 to 4, but its elements reach from 0 to 4000"),
        ([PLAN, PLAN, [-3000, 0]], "covers z from -3000 to 0"),
        ([PLAN, [3200, 6000], [0, 3000]], "covers y from 3200 to 6000"),
    ],
)
def test_a_grid_that_misses_its_elements_is_refused(starsem, case, axes, message):
    write_grid(peer(starsem), axes, graded)
    assert message in starsem.refuses("check", "peer")
    write_grid(case.with_name("g"), axes, graded)
    assert message in starsem.refuses("check", case, GRID)


def test_a_grid_that_covers_half_is_refused_in_a_box(starsem, case):
    write_grid(case.with_name("g"), [PLAN, [2000, 6000], [0, 3000]], graded)
    assert "covers y from 2000 to 6000" in starsem.refuses("check", case, GRID)


def test_a_grid_need_cover_only_its_own_elements_unless_it_is_extended(starsem, case):
    write_grid(case.with_name("g"), [PLAN, PLAN, [2000, 3000]], graded)
    _, _, z, vp, _, _ = model(starsem, case, GRID, "--set=material[0].extend=true")
    assert vp == pytest.approx(6000 - np.maximum(z, 2000) / 5)
    case.write_text(case.read_text() + '[[material]]\ngrid = "g"\nz_range = [2000, 3000]\n')
    assert model(starsem, case)[3].min() == pytest.approx(5400)


def test_the_headers_ranges_limit_the_values(starsem, case):
    axes = [PLAN, PLAN, [0, 3000]]
    write_grid(case.with_name("g"), axes, graded, (0, 5800, 3100, 4000, 2800, 2900))
    _, _, z, vp, vs, density = model(starsem, case, GRID)
    assert vp == pytest.approx(np.minimum(6000 - z / 5, 5800))
    assert vs == pytest.approx(np.maximum(3000 + z / 10, 3100))
    assert density == pytest.approx(2800)
    write_grid(case.with_name("g"), axes, graded, (1, 1, 1, 1, 1, 1))
    assert "g:5: kept within these ranges" in starsem.refuses("check", case, GRID)


def test_depths_are_below_the_surface(starsem, case):
    head = "# coordinate format   : UTM_X / UTM_Y / depth # z-direction (positive down)"
    axes = [PLAN, PLAN, [0, 3500]]
    write_elevations(case.with_name("top"), lambda x, y: 3000 + x / 8)
    write_grid(case.with_name("g"), axes, graded, comment=head)
    sloping = peer(
        starsem, seed=2, warp=lambda x: x + np.outer(x[:, 0] * x[:, 2], [0, 0, 1 / 24e3])
    )
    write_grid(sloping, axes, graded, comment=head)
    for words in (["peer"], [case, GRID, "--set=mesh.topography=top"]):
        x, _, z, vp, _, _ = model(starsem, *words)
        assert vp == pytest.approx(6000 - (3000 + x / 8 - z) / 5)


@pytest.mark.parametrize("west", [-80, 280])
def test_degrees_are_those_of_the_utm_zone(starsem, case, west):
    """The CN Tower, at 43.642567 N and 79.387139 W, is at (630084, 4833438) in zone 17."""
    write_grid(
        case.with_name("g"),
        [[west, west + 1], [43, 44], [0, 3000]],
        lambda lon, lat, depth: (
            6000 + 1000 * (lon - west),
            2000 + 1000 * (lat - 43),
            2000 + depth,
        ),
        comment="# coordinate format : lon / lat / depth",
    )
    words = [case, GRID, "--set=mesh.origin=[630084, 4833438, -3000]"]
    words += [f"--set={key}[0].position=[631000, 4834000, -9]" for key in ("source", "receiver")]
    assert "Degrees need mesh.utm_zone" in starsem.refuses("check", *words)
    corner = model(starsem, *words, "--set=mesh.utm_zone=17")[3:, 0, 0]
    assert corner == pytest.approx([6612.861, 2642.567, 5000], abs=0.02)


@pytest.mark.parametrize("domain", [1, 2])
@pytest.mark.parametrize("floor", [1999, 2001])
def test_one_file_holds_the_sea_and_the_rock(starsem, domain, floor):
    axes = [PLAN, PLAN, range(0, 3001, 250)]
    write_grid(peer(starsem, domain), axes, lambda x, y, z: WATER if z > floor else ROCK)
    _, _, z, *medium = model(starsem, "peer")
    expected = np.where(
        z.mean(axis=1, keepdims=True) > 2000, *np.reshape([WATER, ROCK], (2, 3, 1, 1))
    )
    assert medium == pytest.approx(np.broadcast_to(expected, (3, 48, 125)))


def test_between_a_point_of_water_and_one_of_rock_the_domain_decides(starsem):
    for domain, floor in ((1, 2000), (2, 3000)):
        axes = [PLAN, PLAN, range(0, 3001, 1000)]
        write_grid(peer(starsem, domain), axes, lambda x, y, z: WATER if z > 2000 else ROCK)
        _, _, z, _, vs, _ = model(starsem, "peer")
        assert z[vs > 0].max() == pytest.approx(floor)


def test_a_sea_floor_inside_the_elements_is_refused(starsem, case):
    axes = [PLAN, PLAN, range(0, 3001, 100)]
    write_grid(case.with_name("g"), axes, lambda x, y, z: WATER if z > 2700 else ROCK)
    assert "Put faces of elements on the sea floor" in starsem.refuses("check", case, GRID)
    _, _, z, _, vs, _ = model(starsem, case, GRID, "--set=mesh.levels=[2700]")
    assert z[vs == 0].min() == pytest.approx(2700)
