"""starsem.Simulation, as a script sees it."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import tomli_w
from meshes import FKMODEL

starsem = pytest.importorskip("starsem")

ON_RANKS = """
import numpy as np, starsem
from mpi4py import MPI

part = MPI.COMM_WORLD.Split(MPI.COMM_WORLD.rank // 2)
sim = starsem.Simulation("case.toml", comm=part, cpus=1, precision="fp64")
observed = sim.forward(sim.shots)
sim.model.vs[sim.points[:, 0] < 1000] *= 0.97

def waveform(traces):
    residual = traces.synthetic - traces.observed
    return traces.dt * np.sum(residual**2) / 2, residual

def fails_on_the_last_rank(traces):
    if sim.rank == part.size - 1:
        raise KeyError("mine")
    return waveform(traces)

try:
    sim.gradient(observed=observed, misfit=fails_on_the_last_rank)
except KeyError if sim.rank == part.size - 1 else RuntimeError as error:
    assert "mine" in str(error)
    misfit, kernels = sim.gradient(observed=observed, misfit=waveform)
    vs = sim.gather(kernels.vs)
    sim.on_root(lambda: np.savez(f"{part.size}.npz", misfit=misfit, vs=vs))
"""


def vertical(program):
    return np.loadtxt(program.traces()["XX.A.HXZ.semd"].splitlines()).T


def test_a_changed_model_gives_what_its_own_case_does(simulate, program, case, box):
    program("run", case, "--set", "material[0].vs=3300", "--cpus", 1)
    times, expected = vertical(program)
    box["mesh"]["size"] = np.array(box["mesh"]["size"])
    sim = simulate(box)
    sim.model.vs[...] *= 3300 / 3500
    assert sim.times == pytest.approx(times)
    assert sim.forward().displacement[0, 2] == pytest.approx(expected, abs=1e-5 * expected.max())


def test_a_saved_model_runs_on_the_command_line(simulate, program, case):
    sim = simulate(case)
    sim.model.vs *= 1 - 0.1 * sim.points[:, 0] / 4000
    sim.save_model("model.h5", depth=3000 - sim.points[:, 2])
    program("run", case, "--set", 'material=[{model="model.h5"}]', "--cpus", 1)
    expected = vertical(program)[1]
    assert sim.forward().displacement[0, 2] == pytest.approx(expected, abs=1e-5 * expected.max())


def test_shots_of_ones_own_are_reciprocal(simulate, case):
    sim = simulate(case, precision="fp64")
    wavelet = sim.shots[0].sources[0].amplitudes
    a, b = (900, 1500, 1100), (2600, 2300, 1900)
    there, back = sim.forward(
        [
            starsem.Shot([starsem.Source(a, wavelet, (1, 0, 0))], [starsem.Receiver("XX.B", b)]),
            starsem.Shot([starsem.Source(b, wavelet, (0, 0, 1))], [starsem.Receiver("XX.A", a)]),
        ]
    )
    size = np.abs(back.displacement).max()
    assert there.displacement[0, 2] == pytest.approx(back.displacement[0, 0], abs=1e-9 * size)
    with pytest.raises(starsem.InputError, match="needs a name such as"):
        sim.forward(starsem.Shot([starsem.Source(a, wavelet)], [starsem.Receiver("B", b)]))


def test_an_error_has_the_command_lines_message(simulate, program, case):
    for override in ("mesh.elemnts=[1,1,1]", "time.dt=1"):
        with pytest.raises(starsem.InputError) as caught:
            simulate(case, [override])
        assert str(caught.value) in program.refuses("run", case, "--set", override, "--cpus", 1)
    case.with_name("STATIONS").write_bytes("MÜN XX 1000 1000 0 0".encode("latin-1"))
    with pytest.raises(starsem.InputError, match="STATIONS"):
        simulate(case, ['receiver=[{file="STATIONS"}]'])


def test_a_plane_wave_is_refused_rather_than_left_out(simulate, case, box):
    case.with_name("FKMODEL").write_text(FKMODEL)
    del box["source"]
    with pytest.raises(starsem.InputError, match=r"\[plane_wave\] cannot be a shot"):
        simulate(box | {"plane_wave": {"file": "FKMODEL"}})


@pytest.mark.parametrize("call", ["compare", "gradient"])
def test_what_cannot_be_measured_is_told_with_its_shot(simulate, two_shots, call):
    sim = simulate(two_shots)
    observed = sim.forward(sim.shots)
    observed[1].displacement[0] = 0
    with pytest.warns(UserWarning, match="shot b: the misfit leaves out 3 of 6"):
        getattr(sim, call)(observed=observed, misfit="correlation")
    sim.shots[1].sources[0].force = (0, 0, 0)
    with pytest.raises(starsem.InputError, match="shot b: --misfit correlation: no trace"):
        getattr(sim, call)(observed=observed, misfit="correlation")


def test_the_options_of_a_gradient_are_checked(simulate, case):
    sim = simulate(case)
    observed = sim.forward()
    assert sim.gradient(observed=observed, scale=2, memory=1e9)[0] > 0
    for key, value in [("scale", np.nan), ("scale", 0), ("select", ["*Z", "*N"])]:
        with pytest.raises(starsem.InputError, match=key):
            sim.gradient(observed=observed, **{key: value})


def test_a_refused_model_never_runs_and_can_be_mended(simulate, case):
    sim = simulate(case)
    expected = sim.forward().velocity
    sim.model.vp *= 2
    for _ in range(2):
        with pytest.raises(starsem.InputError, match="stable only up to"):
            sim.forward()
    sim.model.vp = [1, 2]
    with pytest.raises(starsem.InputError, match="vp: needs the shape"):
        sim.forward()
    sim.model.vp = 6000
    assert sim.forward().velocity == pytest.approx(expected, abs=1e-5 * expected.max())


def test_simulations_share_the_workers_until_all_are_closed(simulate, case):
    first, second = simulate(case), simulate(case, precision="fp64")
    with pytest.raises(starsem.InputError, match=r"another cpus; close\(\)"):
        simulate(case, cpus=2)
    first.close()
    second.forward()
    second.close()
    with pytest.raises(RuntimeError, match="is closed"):
        first.forward()
    simulate(case, cpus=2).forward()


def test_progress_rises_to_one_over_all_shots(simulate, two_shots):
    shares = []
    sim = simulate(two_shots, ["time.steps=400"], progress=shares.append)
    sim.forward(sim.shots)
    assert len(shares) > 3
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it(simulate, case):
    shares = []
    sim = simulate(case, ["time.steps=100000"], progress=shares.append)

    def interrupt():
        while not shares:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sim.forward()
    assert shares[-1] < 0.5
    assert sim.smooth(1, 500) == pytest.approx(1)


def test_a_misfit_cannot_use_the_simulation(simulate, case):
    sim = simulate(case)
    with pytest.raises(RuntimeError, match="cannot use a simulation"):
        sim.gradient(misfit=lambda _: sim.forward())
    with pytest.raises(starsem.InputError, match="adjoint source: needs the shape"):
        sim.gradient(misfit=lambda _: (1, [2]))


def test_two_ranks_of_a_communicator_agree_with_a_third(python, case, two_shots):
    pytest.importorskip("mpi4py")
    case.write_text(tomli_w.dumps(two_shots))
    python("-c", ON_RANKS, ranks=3)
    one, two = (np.load(python.folder / f"{ranks}.npz") for ranks in (1, 2))
    assert two["misfit"] == pytest.approx(one["misfit"], rel=1e-10, abs=0)
    assert np.abs(two["vs"] - one["vs"]).max() < 1e-9 * np.abs(one["vs"]).max()
