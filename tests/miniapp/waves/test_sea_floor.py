"""A receiver between a fluid and a solid has the fluid's pressure, and the solid's motion."""

import numpy as np
import pytest

SEA = """
[[material]]
z_range = [1000, 3000]
density = 1020
vp = 1500
vs = 0
[output]
fields = ["pressure", "displacement", "strain"]
"""
SLOW = ["--set=source[0].wavelet.frequency=0.4", "--set=source[0].position=[1300, 1900, 500]"]
SLOW += ["--set=time={dt=0.02, steps=250, start=-3}", "--overwrite"]
SLOW += ["--set=mesh.elements=[2, 2, 3]"]


@pytest.fixture
def marine(case):
    case.write_text(case.read_text() + SEA)
    return case


def stations(**heights):
    entries = (f'{{name="XX.{name}", position=[2600, 2300, {z}]}}' for name, z in heights.items())
    return f"--set=receiver=[{', '.join(entries)}]"


def series(starsem, station, ending):
    (text,) = (
        text
        for name, text in starsem.traces().items()
        if name.startswith(f"XX.{station}.") and name.endswith(ending)
    )
    return np.loadtxt(text.splitlines())[:, 1]


def difference(got, expected):
    return np.linalg.norm(got - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize(("ranks", "blocks"), [(1, 1), (2, 12)])
def test_each_field_is_the_limit_from_its_own_side(starsem, marine, device, ranks, blocks):
    points = stations(ON=1000, OVER=1000.0001, UNDER=999.9999, SEA=1000.1, ROCK=999.9)
    starsem("run", marine, *SLOW, *device, points, f"--blocks={blocks}", ranks=ranks)
    for ending, own, other in (
        ("P.semp", "SEA", "ROCK"),
        ("X.semd", "ROCK", "SEA"),
        ("XX.seme", "ROCK", "SEA"),
    ):
        expected = series(starsem, own, ending)
        assert difference(series(starsem, other, ending), expected) > 0.1
        for station in ("ON", "OVER", "UNDER"):
            assert difference(series(starsem, station, ending), expected) < 2e-3


def slope_and_kernel(starsem, words, change, **options):
    """Of Σ f p Δt by ln vs, where change(factor) gives the options that scale vs."""
    pressures = []
    for factor in (0.995, 1.005):
        starsem("run", *words, *change(factor))
        pressures.append(series(starsem, "A", "P.semp"))
    time = np.loadtxt(next(iter(starsem.traces().values())).splitlines())[:, 0]
    weights = pressures[1] - pressures[0]
    np.savetxt(starsem.folder / "XX.A.HXP.adj", np.column_stack([time, weights]))
    starsem("adjoint", *words, *change(1), "--adjoint-sources=.", **options)
    slope = (time[1] - time[0]) * weights @ weights / 0.01
    return slope, starsem.summary()["kernels"]["beta"]["integral"]


def test_the_adjoint_source_is_the_transpose(starsem, marine):
    words = [marine, *SLOW, stations(A=1000), "--blocks=6", "--cpus=1", "--set=boundary={}"]
    slope, kernel = slope_and_kernel(
        starsem, words, lambda factor: [f"--set=material[0].vs={3500 * factor}"], ranks=2
    )
    assert kernel / slope == pytest.approx(1, 1e-3)


ON_THE_CORE = ["--set=receiver[0].depth=3000e3", "--set=globe.gravity=true", "--overwrite"]
ON_THE_CORE += ['--set=output.fields=["pressure", "strain"]']
ON_THE_CORE += ["--set=source[0].wavelet={type='ricker', frequency=0.0008}"]
ON_THE_CORE += [
    "--set=source[0].moment={xx=1e20, yy=1e20, zz=1e20}",
    "--set=source[0].depth=6371e3",
]
ON_THE_CORE += ["--set=time={dt=4, steps=700}"]


def test_under_gravity_the_cores_pressure_balances_the_mantles_traction(starsem, globe):
    starsem("run", globe, *ON_THE_CORE, "--cpus=1")
    ee, nn, zz = (series(starsem, "A", f"{part}.seme") for part in ("EE", "NN", "ZZ"))
    traction = 5500 * (13000**2 * (ee + nn + zz) - 2 * 7000**2 * (ee + nn))
    assert difference(series(starsem, "A", "P.semp"), -traction) < 2e-2


def test_under_gravity_the_adjoint_source_is_the_transpose(starsem, globe):
    table = globe.with_name("planet.nd")
    rows = [line.split() for line in table.read_text().splitlines() if line[0].isdigit()]

    def change(factor):
        np.savetxt(table, np.array(rows, float) * [1, 1, factor, 1, 1, 1])
        return []

    slope, kernel = slope_and_kernel(starsem, [globe, *ON_THE_CORE, "--cpus=1"], change)
    assert kernel / slope == pytest.approx(1, 1e-3)
