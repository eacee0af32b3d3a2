"""A force that updates its nodes itself gives what the separate update does."""

import pytest

RECEIVED = "--set=output.fields=['displacement', 'acceleration']"
# A GPU does so only on a large mesh.
SIZES = {"0": ["--set=mesh.elements=[6,5,6]"], "1": ["--set=mesh.elements=[42,40,36]"]}


def sized(case, device):
    dt, steps = (0.005, 150) if device[1] == "0" else (0.0006, 1000)
    return [case, *device, *SIZES[device[1]], f"--set=time={{dt={dt}, steps={steps}}}", RECEIVED]


@pytest.mark.usefixtures("all_media")
@pytest.mark.parametrize("options", [[], ["--set=time.scheme=stormer3"], ["--blocks=2"]])
def test_rock_shale_and_water_move_alike(starsem, case, device, options):
    run = ["run", *sized(case, device), *options, "--precision=fp64"]
    starsem(*run, "--unfused", "--output", "apart")
    starsem(*run)
    assert starsem.difference("output", "apart") < 1e-6


def test_the_benchmark_counts_the_bytes_that_are_spared(starsem, device):
    side = 8 if device[1] == "0" else 40
    bench = ["bench", *device, f"--elements={side}x{side}x{side}", "--steps=8", "--blocks=1"]
    counts = []
    for options in [[], ["--unfused"], ["--deterministic"], ["--codelet=update_solid=tuned"]]:
        starsem(*bench, *options, "--output=output", "--overwrite")
        counts.append(starsem.summary()["figures"]["bytes_per_element_step"])
    assert counts[1] == counts[2] == counts[3]
    assert 0.5 * 28 * 64 < counts[1] - counts[0] < 28 * 64
