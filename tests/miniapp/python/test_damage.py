"""However a file of recordings is damaged, it is read or refused: no crash, and no hang."""

import numpy as np
import pytest

obspy = pytest.importorskip("obspy")
pytest.importorskip("starsem")

SCRIPT = """
import random, warnings
from pathlib import Path
import starsem

warnings.simplefilter("ignore")
sim = starsem.Simulation("case.toml", ["time.steps=8"], cpus=1)
for path in sorted(Path("data").iterdir()):
    original, refused = path.read_bytes(), 0
    sim.compare(observed="data", quantity="velocity")
    for seed in range(150):
        choose = random.Random(seed)
        data = bytearray(original)
        for _ in range(choose.randint(1, 4)):
            at = choose.randrange(choose.choice([64, 632, len(data)]))
            data[at] = choose.choice([0, 1, 127, 128, 255, choose.randrange(256)])
        path.write_bytes(data if seed % 10 else data[: choose.randrange(len(data))])
        try:
            sim.compare(observed="data", quantity="velocity")
        except starsem.InputError:
            refused += 1
    path.write_bytes(original)
    print(path.name, refused)
"""


def test_sac_miniseed_and_stationxml(python, case):
    data = case.with_name("data")
    data.mkdir()
    stream = obspy.read()
    for trace in stream:
        trace.id, trace.stats.starttime = f"XX.A..{trace.stats.channel}", -5
    stream[0].write(str(data / "z.sac"), "SAC")
    stream[1].write(data / "n.mseed", "MSEED")
    stream[2].data = stream[2].data.astype(np.int32)
    stream[2].write(data / "e.mseed", "MSEED", encoding="STEIM2", reclen=512)
    inventory = obspy.read_inventory().select(station="RJOB", time=obspy.UTCDateTime(2009, 8, 24))
    inventory.write(data / "stations.xml", "STATIONXML", level="channel")
    refusals = dict(line.split() for line in python("-c", SCRIPT).stdout.splitlines())
    assert len(refusals) == 4
    assert all(0 < int(count) < 150 for count in refusals.values())
