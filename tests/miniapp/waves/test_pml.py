"""The perfectly matched layer, as cases give it. `starsem verify` measures its echoes."""

import h5py
import numpy as np
import pytest
from meshes import specfem_case, write_elevations, write_table, write_tomography
from stopping import stop

SIDES = '["xmin", "xmax", "ymin", "ymax", "zmin"]'
LAYER = [f"--set=boundary={{pml={SIDES}}}", "--set=pml.elements=2", "--set=mesh.degree=3"]
ROCK = "{density=2700, vp=6000, vs=3500}"
SLAB = """\
mesh = {{ size = [2000, 1000, 3000], elements = [2, 1, 3] }}
material = [{}]
boundary = {{ pml = ["xmin", "xmax", "zmin"], periodic = ["y"] }}
time.steps = 6000
receiver = [{{ name = "XX.A", position = [1900, 300, 1900] }}]
[[source]]
position = [700, 400, 1700]
force = [1e12, 1e12, 1e12]
wavelet = {{ type = "ricker", frequency = 0.4 }}
"""


@pytest.fixture
def long_waves(case):
    """Those that degree 3 resolves."""
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 2"))


def samples(starsem):
    return np.array([np.loadtxt(text.splitlines())[:, 1] for text in starsem.traces().values()])


@pytest.mark.parametrize(
    ("materials", "warning"),
    [
        (ROCK + ", {z_range=[2000, 3000], density=1020, vp=1500, vs=0}", None),
        (ROCK + ", {z_range=[2000, 3000], density=1800, vp=1800, vs=600}", "soft rock"),
        ("{density=7100, vpv=2955, vph=4821, vsv=2362, vsh=3072, eta=0.583}", "anisotropy"),
    ],
    ids=["water", "sediments", "zinc"],
)
def test_the_waves_leave_and_none_grow(starsem, case, device, materials, warning):
    case.write_text(SLAB.format(materials))
    said = starsem("run", case, *device, "--cpus=1").stderr
    assert warning in said if warning else "PML" not in said
    first, second, last = (abs(part).max() for part in np.split(samples(starsem), 3, axis=1))
    assert last < second < 0.05 * first


@pytest.mark.parametrize(
    ("changes", "warning"),
    [
        (["pml.elements=1"], "only 1 times as thick"),
        (["mesh.elements=[6, 1, 3]", "pml.elements=3"], "only 1 times as thick"),
        (['boundary.pml=["xmin", "xmax"]'], "two opposite sides reflect"),
    ],
    ids=["thin", "narrow elements", "plate"],
)
def test_a_layer_that_could_not_bear_its_damping_stays_stable(starsem, case, changes, warning):
    case.write_text(SLAB.format(ROCK).replace("6000\n", "12000\n").replace("0.4", "0.8"))
    changes = [*changes, 'output.fields=["velocity"]']
    assert warning in starsem("run", case, "--cpus=1", *(f"--set={c}" for c in changes)).stderr
    first, second, last = (abs(part).max() for part in np.split(samples(starsem), 3, axis=1))
    assert last < second < 0.05 * first


def test_a_box_of_narrow_elements_gets_more_of_them(starsem, case):
    case.write_text(SLAB.format(ROCK).replace("[2, 1, 3]", "[6, 1, 3]"))
    result = starsem("check", case)
    assert f"{(6 + 2 * 12) * (3 + 4)} elements" in result.stdout
    assert "PML" not in result.stderr


@pytest.mark.usefixtures("all_media")
@pytest.mark.parametrize("scheme", ["newmark", "stormer3"])
def test_a_run_resumes_on_other_ranks_and_blocks(starsem, case, device, scheme):
    run = ["run", case, *LAYER, "--set=time.steps=400", f"--set=time.scheme={scheme}", *device]
    starsem(*run, "--cpus=1", "--output=whole")
    stop(starsem, *run, "--cpus=1", "--blocks=3", every=100)
    starsem(*run, "--cpus=1", "--blocks=4", "--resume", ranks=2)
    assert starsem.difference("output", "whole") < 1e-5


@pytest.mark.usefixtures("all_media")
def test_a_deterministic_run_resumes_to_the_bit(starsem, case, device):
    run = ["run", case, *LAYER, "--set=time.steps=400", "--deterministic", *device]
    starsem(*run, "--blocks=2", "--output=whole")
    stop(starsem, *run, "--blocks=2", every=100)
    starsem(*run, "--blocks=2", "--resume")
    assert starsem.traces() == starsem.traces("whole")


@pytest.mark.usefixtures("long_waves")
def test_a_box_continues_its_relief_and_its_grid_through_the_layer(starsem, case):
    """So it equals a larger box, whose files have the values of the nearest side."""
    within = lambda s: np.clip(s, 0, 4000)  # noqa: E731
    height = lambda x, y: 3000 + within(x) / 20 - within(y) / 40  # noqa: E731
    write_elevations(case.with_name("top"), height)
    wide = range(-2000, 6001, 1000)
    rows = [(x, y, height(x, y)) for x in wide for y in wide]
    write_table(case.with_name("wide"), rows, counted=False)
    write_tomography(case.with_name("grid"), lambda x, y, z: (6000 - x / 9, 3500 - z / 9, 2700))
    case.write_text(case.read_text().replace("2300, 3000]", "2300]\ndepth = 0"))
    starsem("run", case, *LAYER, "--set=mesh.topography=top", '--set=material=[{grid="grid"}]')
    larger = (
        "mesh={origin=[-2e3, -2e3, -2e3], size=[8e3, 8e3, 5e3], elements=[8, 8, 5], degree=3, "
        'topography="wide", interfaces=[{z=0, path="level"}]}'
    )
    write_table(case.with_name("level"), [(x, y, 0) for x, y, _ in rows], counted=False)
    changes = [larger, "pml.thickness=2000", 'material=[{grid="grid", extend=true}]']
    starsem("run", case, LAYER[0], *(f"--set={change}" for change in changes), "--output=larger")
    assert starsem.difference("output", "larger") < 1e-3


@pytest.mark.usefixtures("long_waves")
def test_a_depth_counts_from_the_stated_top(starsem, case):
    top = ['--set=boundary.pml=["zmax"]', "--set=mesh.degree=3"]
    starsem("run", case, *top, "--output=by_z")
    starsem("run", case, *top, '--set=receiver=[{name="XX.A", position=[2600, 2300], depth=0}]')
    assert starsem.difference("output", "by_z") < 1e-6


def densities(starsem, case, *changes):
    """The positions and densities of all points."""
    changes = ["time={steps=1}", "snapshots.volume_every=9", "pml.elements=2", *changes]
    case.write_text(case.read_text().replace("frequency = 3", "frequency = 0.5"))
    starsem("run", case, "--cpus=1", *(f"--set={change}" for change in changes))
    with h5py.File(starsem.folder / "output/volume.h5") as file:
        return file["coordinates"][:], file["density"][:]


def test_a_profile_starts_at_the_stated_top_and_goes_on_level(starsem, case):
    """PREM's upper crust is 15 km thick."""
    box = "mesh={origin=[0, 0, -11000], size=[4000, 4000, 14000], elements=[1, 1, 4]}"
    sides = 'boundary={pml=["zmin", "zmax"]}'
    _, density = densities(starsem, case, box, sides, 'material=[{profile="prem"}]')
    assert density == pytest.approx(2600)


def test_the_sea_floor_of_a_wider_grid_goes_on_level(starsem, case):
    sea, rock = (1500, 0, 1000), (6000, 3500, 2700)
    write_tomography(case.with_name("grid"), lambda x, y, z: sea if z > 1500 or x > 2000 else rock)
    box = "mesh={size=[2000, 4000, 3000], elements=[1, 2, 3]}"
    changes = [box, 'boundary={pml=["xmax"]}', 'material=[{grid="grid"}]', "receiver=[]"]
    x, density = densities(starsem, case, *changes)
    assert density[x[:, 2] < 1999] == pytest.approx(2700)
    assert density[x[:, 2] > 2001] == pytest.approx(1000)


def test_setting_its_frequency_keeps_its_elements(starsem, case):
    changes = ['boundary={pml=["zmin"]}', "pml.elements=2", "pml.frequency=1"]
    assert "80 elements" in starsem("check", case, *(f"--set={c}" for c in changes)).stdout


@pytest.mark.usefixtures("long_waves")
def test_the_layer_has_no_kernels(starsem, case):
    starsem("run", case, *LAYER, "--set=material[0].vs=3400", "--output=data")
    starsem("adjoint", case, *LAYER, "--observed=data/seismograms")
    with h5py.File(starsem.folder / "output" / "kernels.h5") as file:
        x, kernel = file["coordinates"][:], file["mu"][:].ravel()
    beyond = np.maximum(-x, x - 4000).max(axis=1)
    assert not kernel[beyond > 1].any()
    assert kernel[beyond < -1].all()


@pytest.mark.usefixtures("all_media")
def test_kernels_from_checkpoints_are_those_from_a_stored_field(starsem, case, device):
    adjoint = ["adjoint", case, *LAYER, "--cpus=1", *device, "--observed=data/seismograms"]
    starsem("run", case, *LAYER, "--set=source[0].position=[1400, 1900, 1400]", "--output=data")
    starsem(*adjoint, "--output=stored")
    starsem(*adjoint, "--memory=4M", "--blocks=3")
    replayed, stored = starsem.summary(), starsem.summary("stored")
    assert replayed["replay"]["checkpoints"] > stored["replay"]["checkpoints"]
    for name in ("rho", "kappa", "mu"):
        assert replayed["kernels"][name] == pytest.approx(stored["kernels"][name], rel=1e-4, abs=0)


@pytest.fixture
def flagged(starsem):
    """SPECFEM3D's form of the small case, with two elements of PML at xmin and one at zmin."""
    folder = specfem_case(starsem.folder / "specfem", counts=(8, 4, 3))
    flags = {(True, False): 1, (False, True): 3, (True, True): 5}
    cells = [(i < 2, k < 1) for i, _, k in np.ndindex(8, 4, 3)]
    rows = [(e + 1, flags[cell]) for e, cell in enumerate(cells) if any(cell)]
    write_table(folder / "MESH/absorbing_cpml_file", rows)
    settings = folder / "DATA/Par_file"
    text = settings.read_text().replace("CONDITIONS = .true.", "CONDITIONS = F")
    settings.write_text(text.replace("PML_CONDITIONS = .false.", "PML_CONDITIONS = T"))
    return folder


def test_specfems_flags_give_the_thicknesses(starsem, flagged):
    printed = starsem("check", flagged, '--set=boundary.pml=["xmin", "zmin"]').stdout
    assert "outside x 1000 to inf, y -inf to inf, z 1000 to inf m" in printed


def test_specfems_flags_are_checked(starsem, flagged):
    (flagged / "MESH/absorbing_cpml_file").write_text("1\n3 8\n")
    assert "absorbing_cpml_file:2" in starsem.refuses("check", flagged)
    (flagged / "MESH/absorbing_cpml_file").unlink()
    said = starsem.refuses("check", flagged, '--set=boundary.pml=["xmin"]')
    assert "no absorbing_cpml_file puts elements at xmin" in said


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["pml.elements=3"], "needs the sides of boundary.pml"),
        (['boundary.pml=["xmin"]'], "xmin is absorbing too"),
        (
            ['boundary.pml=["ymin", "ymax"]', "pml.thickness=2000"],
            "fills the mesh's 4000 m along y",
        ),
        (['boundary.pml=["ymin"]', "pml={thickness=900, elements=2}"], "added to a box"),
        (['boundary.pml=["ymin"]', "pml.friction=-1"], "must be 0 or more"),
    ],
)
def test_a_layer_that_cannot_be_is_refused(starsem, case, changes, message):
    assert message in starsem.refuses("check", case, *(f"--set={change}" for change in changes))


def test_a_source_in_the_layer_gets_a_warning(starsem, case):
    said = starsem("check", case, '--set=boundary.pml=["ymin"]', "--set=pml.thickness=2000").stderr
    assert "the PML holds 1 of the sources" in said
    assert "receivers" not in said


def test_so_does_one_of_a_later_shot(starsem, case):
    head, source = SLAB.format(ROCK).split("[[source]]")
    shots = [source, source.replace("[700", "[-700")]
    case.write_text(head + "".join("[[shot]]\n[[shot.source]]" + shot for shot in shots))
    assert "1 of the sources, such as source[0] of shot 0002" in starsem("check", case).stderr
