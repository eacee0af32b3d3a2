"""Which windows `--misfit traveltime` measures. The data come from a source that is late."""

import numpy as np
import pytest

DELAY = 0.034
ONE = DELAY**2 / 2
COMMON = ["--set=time={dt=0.01, steps=220, start=-0.9}", "--set=source[0].wavelet.frequency=1.4"]
COMMON += ['--set=output.fields=["displacement", "pressure"]', "--cpus", 1, "--overwrite"]
# The plane y = 2000 is a mirror of the case, so that nothing in it moves along y.
IN_PLANE = ["--set=source[0].position=[1300, 2000, 1400]"]
IN_PLANE += ["--set=receiver[0].position=[2600, 2000, 3000]"]
# And so is x = 2000. On the line where they meet, a moment xy moves nothing.
ON_AXIS = ["--set=boundary={}", "--set=mesh.elements=[5, 5, 3]"]
ON_AXIS += [
    "--set=source=[{position=[2000, 2000, 1400], moment={xy=1e15},"
    ' wavelet={type="ricker", frequency=1.4}}]'
]
PRECISIONS = pytest.mark.parametrize("precision", ["fp32", "fp64"])


def record(starsem, *options, delay=DELAY):
    late = f"--set=source[0].wavelet.delay={delay}"
    starsem("run", "case.toml", *COMMON, *options, late, "--output", "data")


def adjoint(*options):
    misfit = ["--observed", "data/seismograms", "--misfit", "traveltime"]
    return ["adjoint", "case.toml", *COMMON, *misfit, *options]


def measure(starsem, *options, ranks=1):
    """The number of delays, and the lines on those that were left out."""
    lines = starsem(*adjoint(*options), ranks=ranks).stderr.splitlines()
    count = starsem.summary()["misfit"] / ONE
    assert count == pytest.approx(round(count), abs=0.03)
    return round(count), [line.strip() for line in lines if line.startswith("  XX.")]


def rewrite(starsem, name, change):
    path = starsem.folder / "data" / "seismograms" / name
    time, values = np.loadtxt(path).T
    np.savetxt(path, np.column_stack([time, change(values)]))


def stations(*positions):
    tables = (f'{{name="XX.S{i}", position={position}}}' for i, position in enumerate(positions))
    return f"--set=receiver=[{', '.join(tables)}]"


pytestmark = pytest.mark.usefixtures("case")


@PRECISIONS
def test_a_nodal_component_adds_nothing_to_the_kernels(starsem, precision):
    case = [*IN_PLANE, "--precision", precision]
    record(starsem, *case)
    assert measure(starsem, *case) == (2, ["XX.A Y: the computed trace holds only noise"])
    kernels = starsem.summary()["kernels"]
    windows = '--set=window=[{range=[-9, 9], taper=0, components=["X", "Z"]}]'
    assert measure(starsem, *case, windows) == (2, [])
    assert starsem.summary()["kernels"] == kernels


def test_a_component_that_is_nodal_in_the_data_alone_is_left_out(starsem):
    record(starsem, *IN_PLANE)
    sideways = "--set=source[0].force=[1e12, 1e12, 2e12]"
    assert measure(starsem, *IN_PLANE, sideways) == (
        2,
        ["XX.A Y: the observed trace is dead, or holds only noise"],
    )


def test_a_weak_component_and_data_in_other_units_are_measured(starsem):
    case = [*IN_PLANE, "--set=source[0].force=[1e12, 1e9, 2e12]"]
    record(starsem, *case)
    for axis in "XYZ":
        rewrite(starsem, f"XX.A.HX{axis}.semd", lambda values: 1e-9 * values)
    assert measure(starsem, *case) == (3, [])


@PRECISIONS
def test_a_station_where_nothing_moves_is_left_out_on_any_ranks_and_refused_alone(
    starsem, precision
):
    case = [*ON_AXIS, "--precision", precision]
    both = stations([2000, 2000, 3000], [2600, 3100, 300])
    record(starsem, *case, both)
    still = [f"XX.S0 {axis}: the computed trace holds only noise" for axis in "XYZ"]
    assert measure(starsem, *case, both) == (3, still)
    assert measure(starsem, *case, both, ranks=2) == (3, still)
    message = starsem.refuses(*adjoint(*case, stations([2000, 2000, 3000])), ranks=2)
    assert "no delay can be measured" in message


@PRECISIONS
def test_a_window_before_the_first_arrival_is_left_out(starsem, precision):
    record(starsem, "--precision", precision)
    windows = '--set=window=[{range=[-0.9, -0.45], components=["Z"]}, {range=[0, 1.2]}]'
    assert measure(starsem, windows, "--precision", precision) == (
        3,
        ["XX.A Z from -0.9 to -0.45 s: no wave can have arrived yet"],
    )


def test_a_run_that_ends_before_the_first_arrival_is_refused(starsem):
    record(starsem, "--set=time.steps=45")
    assert "no wave can have arrived" in starsem.refuses(*adjoint("--set=time.steps=45"))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (np.zeros_like, "is dead"),
        (np.ones_like, "is dead"),
        (np.negative, "opposite signs"),
        (lambda values: np.random.default_rng(1).normal(0, values.max(), values.size), "not alike"),
    ],
)
def test_a_faulty_observed_trace_is_left_out(starsem, change, reason):
    record(starsem)
    rewrite(starsem, "XX.A.HXZ.semd", change)
    (starsem.folder / "data/seismograms/XX.A.HXX.semd").unlink()
    (starsem.folder / "data/seismograms/XX.A.HXY.semd").unlink()
    assert reason in starsem.refuses(*adjoint())


def test_a_delay_beyond_half_the_window_is_refused(starsem):
    record(starsem, delay=0.08)
    window = '--set=window=[{range=[0.55, 0.67], components=["Z"]}]'
    assert "half a window or more apart" in starsem.refuses(*adjoint(window))


def test_a_pressure_is_judged_by_the_motion_around_it(starsem):
    """A force along y makes none in the mirror plane."""
    case = [*IN_PLANE, "--set=source[0].force=[0, 1e12, 0]", "--set=mesh.elements=[4, 5, 3]"]
    case += [stations([2600, 2000, 2500], [2600, 2010, 2500])]
    record(starsem, *case)
    for path in (starsem.folder / "data" / "seismograms").glob("*.semd"):
        path.unlink()
    assert measure(starsem, *case) == (1, ["XX.S0 P: the computed trace holds only noise"])


def test_in_water_a_pressure_on_the_surface_is_left_out_and_one_just_below_is_not(starsem):
    case = ["--set=material=[{density=1000, vp=4000, vs=0}]"]
    case += [stations([2600, 2300, 3000], [2600, 2300, 2999])]
    record(starsem, *case)
    for path in (starsem.folder / "data" / "seismograms").glob("*.semd"):
        path.unlink()
    assert measure(starsem, *case) == (1, ["XX.S0 P: the computed trace holds only noise"])
