"""transport, flow, fd2d and icon through the command line."""

import h5py
import numpy as np
import pytest
from reference import EXAMPLES

# The examples, cut down to few exchanges.
SMALL = {
    "transport": ["mesh.elements=[4, 1, 3]", "time={steps = 3}"],
    "flow": [
        "mesh.elements=[3, 1, 3]",
        "mesh.degree=2",
        "time={steps = 3}",
        "solver.tolerance=0.1",
    ],
    "fd2d": [
        "mesh={cells = [40, 32], spacing = 80, origin = [0, -2000]}",
        "boundary.border=4",
        "source[0].wavelet.frequency=2.5",
        "time={steps = 40}",
    ],
    "icon": ["mesh.bisections=2", "mesh.levels=5", "mesh.shuffle=true", "time={steps = 5}"],
}


def small(workload, *more):
    settings = [word for setting in [*SMALL[workload], *more] for word in ("--set", setting)]
    return ["run", EXAMPLES / workload / "case.toml", *settings]


def fields(starsem, output="output"):
    with h5py.File(starsem.folder / output / "fields.h5") as file:
        return {name: table[:] for name, table in file.items()}


@pytest.mark.parametrize(
    ("workload", "options"),
    [
        *((name, ["--precision", "fp64"]) for name in SMALL),
        ("fd2d", ["--codelet", "half2"]),
    ],
)
def test_three_ranks_give_what_one_block_does(starsem, device, workload, options):
    starsem(*small(workload), *options, *device, "--blocks", 1, "--output", "one")
    starsem(*small(workload), *options, *device, "--blocks", 5, ranks=3)
    got, expected = fields(starsem), fields(starsem, "one")
    assert got.keys() == expected.keys()
    scale = np.abs(expected["velocity"]).max() if workload == "flow" else 0
    for name, table in expected.items():
        assert np.abs(table).max() > 0
        assert np.abs(got[name] - table).max() <= 1e-11 * max(scale, np.abs(table).max()), name
    if workload == "fd2d":
        assert starsem.traces() == starsem.traces("one")


def test_solves_give_the_same_bits_on_any_ranks_even_with_one_to_spare(starsem, device):
    words = [*small("transport"), *device, "--deterministic", "--blocks", 2]
    starsem(*words, "--output", "one")
    starsem(*words, "--trace", ranks=3)
    assert np.array_equal(fields(starsem)["scalar"], fields(starsem, "one")["scalar"])


def test_resuming_leaves_a_finished_run_alone_and_refuses_another_case(starsem):
    assert "Figure of merit" in starsem(*small("icon"), "--resume").stdout
    assert "finished run" in starsem(*small("icon"), "--resume").stdout
    assert "another case" in starsem.refuses(*small("icon", "mesh.levels=2"), "--resume")
    assert "another case" in starsem.refuses("run", "--resume")


def test_a_solve_that_does_not_converge_ends_all_ranks_with_status_3(starsem):
    words = small("flow", "solver.max_iterations=2", "solver.tolerance=1e-8")
    assert "pressure did not converge" in starsem.refuses(*words, status=3, ranks=2)


def test_a_step_too_long_for_the_advection_fails_unless_diffusion_keeps_it_stable(starsem):
    long = ["time={dt = 0.1, steps = 25}", "mesh.elements=[8, 1, 4]"]
    assert "Courant number reached" in starsem.refuses(*small("transport", *long), status=3)
    starsem(*small("transport", *long, "transport.conductivity=0.2"))
    assert starsem.summary()["figures"]["largest_courant_number"] > 2
    assert np.abs(fields(starsem)["scalar"] - 0.5).max() < 0.501


def test_fd2d_refuses_a_source_that_its_grid_or_its_start_would_spoil(starsem):
    sharp = ["source[0].wavelet.frequency=20", "material={density = 2000, vp = 3000, vs = 1500}"]
    assert "a spacing of 6 m" in starsem.refuses(*small("fd2d", *sharp))
    spike = "source[0].wavelet={type = 'gaussian', half_duration = 1e-3}"
    assert "lengthen it" in starsem.refuses(*small("fd2d", spike))
    assert "has begun" in starsem.refuses(*small("fd2d", "time.start=0"))


def test_a_late_start_adds_no_step(starsem):
    starsem(*small("transport", "time={start = 1e6, duration = 0.01, dt = 1e-3}"))
    assert starsem.summary()["steps"] == 10


def test_halves_that_overflow_end_the_run_with_status_3(starsem, device):
    soft = ["material={density = 'x < 900 ? 1e-3 : 1e4', vp = 3000, vs = 1500}"]
    assert "finite" in starsem.refuses(*small("fd2d", *soft), *device, "--storage=fp16", status=3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (small("icon", "workload=icons"), "did you mean 'icon'"),
        (small("icon", "time.dt=1e9"), "time.dt: 1000000000 s is unstable"),
        (small("icon", "mesh.bisections=13", "mesh.levels=4096"), "each rank needs about"),
        ([*small("icon"), "--storage", "fp16"], "icon stores nothing in halves"),
        (small("flow", "boundary.periodic=['x']"), "a flow has no walls"),
        (small("transport", "transport.initial=2*q"), "transport.initial: not a formula"),
        (small("transport", "transport.initial=z = 1 ? 2 : 3"), "compare with '=='"),
        (small("transport", "transport.initial=1/z"), "make it finite there"),
        (small("transport", "boundary.dirichlet.xmin=1"), "periodic too"),
        (small("fd2d", "receiver[0].position=[0, 0]"), "in its absorbing border"),
        (small("fd2d", "material.vs=4000"), "material.vs: at x = "),
        (small("fd2d", "material.vp=-4000"), "material.vp: at x = "),
        (["adjoint", *small("fd2d")[1:]], "adjoint is only for waves"),
        (["bench", "fd2d", "--elements", "64x64x64"], "fd2d takes two counts"),
        (["bench", "icon", "--set", "time.duration=1"], "give --steps"),
    ],
)
def test_a_fault_is_named(starsem, words, message):
    assert message in starsem.refuses(*words)


@pytest.mark.parametrize(
    ("words", "elements", "task", "variant"),
    [
        (["transport", "--elements", "4x3x3"], 36, "force_acoustic", "tuned"),
        (["flow", "--elements", "3x3x3"], 27, "makeext_vector", "tuned"),
        (["fd2d", "--elements", "64x48", "--codelet=half2"], 3072, "fd2d_stress_fp16", "half2"),
        (["icon", "--elements", "8x6x5"], 480, "icon_laplacian", "tuned"),
    ],
)
def test_a_benchmark_checks_itself(starsem, device, words, elements, task, variant):
    starsem("bench", *words, "--steps", 4, "--blocks", 2, *device, "--output", "output")
    summary = starsem.summary()
    assert (summary["workload"], summary["elements"], summary["steps"]) == (words[0], elements, 4)
    assert summary["tasks"][task]["variant"] == variant
    assert summary["check_error"] < (2e-3 if variant == "half2" else 1e-5)


def test_the_laplacian_of_the_sphere_has_its_lowest_eigenvalues_at_order_two(starsem):
    """As many random levels as edges show the whole matrix."""
    errors = []
    for bisections in (1, 2):
        mesh = f"mesh={{type = 'sphere', bisections = {bisections}, levels = {30 * 4**bisections}}}"
        noise = [
            f"sin((level + {n}) ^ 2 * (1.1 * x + 2.7 * y + 4.3 * z + 9))" for n in (1, 1.3, 1.7)
        ]
        more = [mesh, f"icon.initial={noise}", "time={steps = 1}"]
        starsem(*small("icon", *more), "--precision", "fp64", "--overwrite")
        tables = fields(starsem)
        values = np.sort(np.linalg.eigvals(-np.linalg.solve(tables["u"], tables["laplacian"])).real)
        errors.append(np.abs(values[:16] / np.repeat([2, 6], [6, 10]) - 1).max())
        assert values[-1] * tables["edge_lengths"][:, 0].mean() ** 2 < 29
    assert errors[1] < 0.04
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.2)


def test_the_examples_run_repeat_and_open_in_vtk(starsem):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
    for workload, name, points, components in [
        ("flow", "velocity", 9 * 27, 3),
        ("fd2d", "velocity_z", 40 * 32, 1),
        ("icon", "rot", 3 * 320, 5),
    ]:
        starsem(*small(workload), "--cpus", 1, "--output", workload)
        starsem("run", f"{workload}/resolved.toml", "--cpus", 1, "--overwrite")
        expected = fields(starsem, workload)[name].ravel()
        reader = xdmf.vtkXdmfReader()
        reader.SetFileName(str(starsem.folder / "output" / "fields.xdmf"))
        reader.Update()
        grid = reader.GetOutputDataObject(0)
        array = grid.GetPointData().GetArray(name)
        assert (grid.GetNumberOfPoints(), array.GetNumberOfComponents()) == (points, components)
        assert [array.GetValue(i) for i in range(expected.size)] == list(expected)


def test_rolls_carry_more_heat_than_conduction_and_keep_it_within_bounds(starsem):
    starsem("run", EXAMPLES / "transport" / "case.toml", "--set", "time.duration=0.5")
    tables = fields(starsem)
    x, _, z = tables["coordinates"].T
    rising = np.cos(np.pi * x) * np.sin(np.pi * z)
    assert np.average(rising * tables["scalar"], weights=tables["weights"]) > 10 * 0.004
    assert np.average(tables["scalar"], weights=tables["weights"]) == pytest.approx(0.5, 1e-4)
    assert np.abs(tables["scalar"] - 0.5).max() < 0.501
    assert starsem.summary()["figures"]["largest_courant_number"] == pytest.approx(0.4, 0.01)


def test_a_force_pushes_with_its_impulse(starsem):
    """In a periodic grid the momentum is the time integral of the force, and a Gaussian's is 1."""
    source = "source[0]={position = [1410, -830], force = [2e9, -3e9], wavelet = %s}"
    wavelet = "{type = 'gaussian', half_duration = 0.05}"
    more = [source % wavelet, "boundary={periodic = ['x', 'z']}", "material.density=2000"]
    starsem(*small("fd2d", *more))
    tables = fields(starsem)
    momentum = [2000 * 80**2 * tables[f"velocity_{axis}"].sum() for axis in "xz"]
    assert momentum == pytest.approx([2e9, -3e9], 1e-3)


def test_a_moment_that_is_on_at_the_start_acts_in_full(starsem):
    """In a uniform, periodic grid the stress adds up to minus the moment."""
    (starsem.folder / "on.txt").write_text("0 1\n1 1\n")
    more = [
        f"source[0].wavelet={{type = 'file', path = '{starsem.folder}/on.txt'}}",
        "boundary={periodic = ['x', 'z']}",
        "material={density = 2000, vp = 3000, vs = 1500}",
    ]
    starsem(*small("fd2d", *more))
    assert 80**2 * fields(starsem)["stress_xx"].sum() == pytest.approx(-1e9, 1e-3)
