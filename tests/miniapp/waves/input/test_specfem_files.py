"""SPECFEM3D's files of sources, stations, materials and faces mean here what they mean there."""

import tomllib

import numpy as np
import pytest
from meshes import CMTSOLUTION, FACE_FILES, FORCESOLUTION, specfem_case
from specfem_directory import ONE, error

HEAD = CMTSOLUTION.split("Mrr")[0]
WATER = "1 1 1000 4000 0 9999 9999 0\n"
EXTERNAL, TRICK = "USE_EXTERNAL_SOURCE_FILE", "USE_TRICK_FOR_BETTER_PRESSURE"
TIME = 0.01 * np.arange(100)
PULSE = np.exp(-(((TIME - 0.45) / 0.11) ** 2))


@pytest.mark.parametrize(
    ("name", "axes"),
    [("NED", [[0, 1, 0], [1, 0, 0], [0, 0, -1]]), ("NWU", [[0, 1, 0], [-1, 0, 0], [0, 0, 1]])],
)
def test_a_moment_is_the_same_in_each_convention(peer, name, axes):
    expected = peer.run()
    east_north_up = 1e22 * np.array([[-0.6, -0.5, -0.7], [-0.5, -0.4, -0.3], [-0.7, -0.3, 1]])
    turned = (axes @ east_north_up @ np.transpose(axes))[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    lines = zip(["rr", "tt", "pp", "rt", "rp", "tp"], turned, strict=True)
    peer.write("DATA/CMTSOLUTION", HEAD + "".join(f"M{key}: {value}\n" for key, value in lines))
    peer.switch_on(more=f"CMT_CONVENTION_FORMAT = {name}")
    assert error(peer.run(), expected) < 1e-6


@pytest.mark.parametrize("line", ["source time function: 0\n", "source time function: 5\n", ""])
def test_the_ricker_switch_overrides_the_function_of_a_force(peer, line):
    peer.switch_on("USE_FORCE_POINT_SOURCE")
    force = FORCESOLUTION.replace("f0: 3", "f0: 2")
    peer.write("DATA/FORCESOLUTION", force)
    expected = peer.run()
    peer.write("DATA/FORCESOLUTION", force.replace("source time function: 1\n", line))
    peer.switch_on("USE_FORCE_POINT_SOURCE", "USE_RICKER_TIME_FUNCTION")
    assert np.array_equal(peer.run(), expected)


def test_lines_count_by_their_order_and_are_read_as_fortran_reads_them(peer):
    expected = peer.run()
    text = CMTSOLUTION.replace("event name:", "Event name").replace("longorUTM", "easting")
    text = text.replace("depth: 1.6", "depth 1.6 km").replace("1.0e22", "1.0+022,")
    text = text.replace("duration:", "duration::")
    peer.write("DATA/CMTSOLUTION", text)
    peer.write("DATA/STATIONS", "B XX 1 2 0 0 at the well\n'A', 'XX', 2300, 2600, 0, 0\n")
    peer.write("MESH/nummaterial_velocity_file", "2 1 2700 6000 3500 0 0 0 granite\n" * 2)
    peer.switch_on("ATTENUATION", more="ATTENUATION_f0_REFERENCE = 1")
    assert error(peer.run(), expected) < 1e-5


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("DATA/CMTSOLUTION", CMTSOLUTION.replace("latorUTM", "lon"), "takes this line for 'lat"),
        ("DATA/CMTSOLUTION", CMTSOLUTION.replace("Mrr", "Mxx"), "CMT_CONVENTION_FORMAT"),
        ("DATA/CMTSOLUTION", CMTSOLUTION.replace("1.6", "1,6"), "CMTSOLUTION:7: expected 'depth"),
        ("DATA/CMTSOLUTION", CMTSOLUTION.replace("0e22", "0 e22"), "CMTSOLUTION:8: expected 'Mrr"),
        ("DATA/CMTSOLUTION", CMTSOLUTION + "pulse.txt\n", EXTERNAL),
        ("DATA/STATIONS", "# A XX 2300 2600 0 0\n", "has no station"),
        ("DATA/STATIONS", "A XX 2300,5 2600,5 0 0\n", "use decimal points"),
        ("MESH/nummaterial_velocity_file", "1 1 2700 6000 3500 0 0 0\n", "its vs is not 0"),
        ("MESH/nummaterial_velocity_file", WATER + WATER.replace("4000", "1500"), "other values"),
    ],
    ids=lambda text: text.split()[-1],
)
def test_a_line_that_could_mean_two_things_is_refused(peer, name, text, message):
    peer.write(name, text)
    assert message in peer.refusal()


def test_a_repeated_station_gets_a_number(peer):
    expected = peer.run()
    peer.write("DATA/STATIONS", "A XX 100 100 0 0\nA XX 200 100 0 0\nA XX 2300 2600 0 0\n")
    assert error(peer.run(trace="XX.A_03.HXZ.semd"), expected) < 1e-5


def test_a_station_may_have_a_dot_unless_it_goes_into_asdf(peer):
    expected = peer.run()
    peer.write("DATA/STATIONS", "S2.21 XX 2300 2600 0 0\n")
    assert np.array_equal(peer.run(trace="XX.S2.21.HXZ.semd"), expected)
    peer.switch_on("ASDF_FORMAT")
    assert "rename XX.S2.21" in peer.refusal()


def test_a_function_may_be_longer_than_the_run_or_binary_or_reused(peer):
    peer.switch_on(EXTERNAL)
    first = CMTSOLUTION.replace("shift: 2.5", "shift: 0")
    np.savetxt(peer.path / "long", np.append(PULSE, [7] * 20))
    peer.write("DATA/CMTSOLUTION", first + "long\n")
    expected = peer.run()

    marker = np.int32(400).tobytes()
    (peer.path / "pulse.bin").write_bytes(marker + PULSE.astype("f4").tobytes() + marker)
    second = CMTSOLUTION.replace("shift: 2.5", "shift: 0.104")
    peer.write("DATA/CMTSOLUTION", first + "pulse.bin\n" + second + "REUSE\n")
    expected[10:, 1] += expected[:-10, 1].copy()
    assert error(peer.run(), expected) < 1e-5
    peer.write("DATA/CMTSOLUTION", first + "reuse\n")
    assert "REUSE delays the first" in peer.refusal()


def test_with_the_pressure_trick_a_function_is_the_second_derivative(peer):
    pressure = {"trace": "XX.A.HXP.semp"}
    peer.write("MESH/nummaterial_velocity_file", WATER)
    peer.write("DATA/STATIONS", "A XX 2300 2600 0 900\n")
    blast = HEAD + "Mrr: 1e20\nMtt: 1e20\nMpp: 1e20\nMrt: 0\nMrp: 0\nMtp: 0\n"
    np.savetxt(peer.path / "pulse", PULSE)
    np.savetxt(peer.path / "curvature", np.diff(PULSE, 2, prepend=0, append=0) / 0.01**2)
    for keys, plain, tricked in [([], "", ""), ([EXTERNAL], "pulse", "curvature")]:
        peer.switch_on("SAVE_SEISMOGRAMS_PRESSURE", *keys)
        peer.write("DATA/CMTSOLUTION", blast + plain)
        expected = peer.run(**pressure)
        peer.switch_on("SAVE_SEISMOGRAMS_PRESSURE", TRICK, *keys)
        peer.write("DATA/CMTSOLUTION", blast + tricked)
        assert error(peer.run(**pressure), expected) < 1e-4


def flood(peer):
    """The top layer of elements becomes water."""
    peer.write("MESH/nummaterial_velocity_file", WATER + "2 2 2700 6000 3500 9999 9999 0\n")
    peer.write("MESH/materials_file", "".join(f"{e} {2 if e % 3 else 1}\n" for e in range(1, 49)))


def test_the_pressure_trick_is_refused_from_rock_to_water(peer):
    flood(peer)
    peer.switch_on(TRICK)
    assert f"switch off {TRICK}" in peer.refusal()


def test_an_empty_list_of_top_faces_is_refused_where_it_matters(peer):
    expected = peer.run()
    peer.write(f"MESH/{FACE_FILES[-1]}", "0\n")
    assert np.array_equal(peer.run(), expected)
    flood(peer)
    assert "would be a rigid lid" in peer.refusal()
    peer.switch_on("STACEY_INSTEAD_OF_FREE_SURFACE")
    assert "the top is to absorb" in peer.refusal()


def test_faces_that_no_file_lists_cannot_absorb(peer):
    for name in FACE_FILES[:-1]:
        (peer.path / "MESH" / name).unlink()
    assert "no absorbing_surface_file lists a face" in peer.refusal()
    (peer.path / "MESH" / FACE_FILES[-1]).rename(peer.path / "MESH/free_surface_file")
    assert f"rename it to {FACE_FILES[-1]}" in peer.refusal()


@pytest.mark.parametrize("duration", ["0", "0.001"])
def test_a_sharp_source_needs_no_dt_and_its_resolved_case_repeats_it(starsem, case, peer, duration):
    peer.write("DATA/CMTSOLUTION", CMTSOLUTION.replace("duration: 0.2", f"duration: {duration}"))
    case.write_text(case.read_text().replace("dt = 0.01\n", ""))
    source = '--set=source=[{file="peer/DATA/CMTSOLUTION"}]'
    starsem("check", case, source)
    starsem("run", case, source, *ONE, "--output", "first")
    resolved = tomllib.loads((starsem.folder / "first/resolved.toml").read_text())
    half_duration = resolved["source"][0]["least_half_duration"]
    assert 3 < half_duration / resolved["time"]["dt"] < 7
    assert resolved["time"]["start"] == -2 * half_duration
    starsem("run", "first/resolved.toml", *ONE)
    assert starsem.traces() == starsem.traces("first")
    assert peer.run()[0, 0] == -2 * 5 * 0.01


def test_many_functions_take_the_memory_that_check_says(starsem, peer):
    """Each sample is a double, and an amplitude in single precision."""
    sources, steps = 1000, 2000
    specfem_case(peer.path, counts=(1, 1, 1))
    peer.switch_on(EXTERNAL)
    marker = np.int32(4 * steps).tobytes()
    for s in range(sources):
        wave = np.sin(np.arange(steps) / (200 + s / 100), dtype="f4") ** 2
        (peer.path / f"{s}.bin").write_bytes(marker + wave.tobytes() + marker)

    def measure(count):
        peer.write("DATA/CMTSOLUTION", "".join(f"{CMTSOLUTION}{s}.bin\n" for s in range(count)))
        words = [peer.path, "--cpus", 1, f"--set=time.steps={steps}"]
        starsem("run", *words, "--overwrite")
        size, unit = starsem("check", *words).stdout.split("about ")[1].split()[:2]
        estimate = float(size) * {"KiB": 2**10, "MiB": 2**20}[unit]
        return np.array([starsem.summary()["peak_memory_bytes"]["host"], estimate])

    used, estimate = measure(sources) - measure(1)
    assert used < 16 * sources * steps
    assert used == pytest.approx(estimate, rel=0.2)
