"""Variants, workers and policies change how fast a result comes, and never what it is."""

import json
import re
from collections import Counter
from itertools import pairwise

import h5py
import pytest
from reference import ELASTIC, trace_error

POLICIES = ["eager", "prio", "random", "ws", "lws", "dm", "dmda", "dmdap", "dmdar", "dmdas"]
SHORT = ["--set=time.steps=50", "--set=source[0].wavelet.delay=0.4", "--set=time.scheme=stormer3"]


def gradient(starsem, *options, ranks=1):
    """Everything that an adjoint run computes, as bytes and text."""
    words = ["adjoint", "case.toml", "--observed", "data/seismograms", "--overwrite", *SHORT]
    starsem(*words, "--deterministic", "--blocks", 8, *options, ranks=ranks)
    with h5py.File(starsem.folder / "output" / "kernels.h5") as file:
        kernels = {name: table[:].tobytes() for name, table in file.items()}
    summary = starsem.summary()
    return starsem.traces(), kernels, summary["kernels"], summary["misfit"]


@pytest.fixture
def _data(starsem, case):
    more = [f'[[receiver]]\nname = "XX.R{i}"\nposition = [{900 * i}, 700, 900]\n' for i in range(5)]
    case.write_text(case.read_text() + "".join(more))
    starsem("run", case, *SHORT, "--set", "material[0].vs=3300", "--output", "data")


@pytest.mark.usefixtures("_data")
def test_deterministic_runs_agree_to_the_bit_on_any_ranks(starsem, device):
    expected = gradient(starsem, *device)
    assert gradient(starsem, *device, "--memory", "2M") == expected
    for messages in ("starpu", "direct"):
        assert gradient(starsem, *device, "--messages", messages, ranks=2) == expected
        assert starsem.summary()["messages"] == messages
    assert gradient(starsem, *device, "--sched", "dmdas", ranks=3) == expected


@pytest.mark.usefixtures("all_media", "_data", "four_gpus")
def test_deterministic_runs_agree_to_the_bit_on_any_gpus(starsem):
    expected = gradient(starsem, "--gpus", 1)
    for options in ([], ["--sched", "dmdas"], ["--sched", "random"], ["--sched=lws", "--unfused"]):
        assert gradient(starsem, "--gpus", 4, *options) == expected, options
    assert gradient(starsem, "--gpus", 1, ranks=3) == expected


def traced_forces(starsem, first_step=0):
    events = json.loads((starsem.folder / "output" / "trace.json").read_text())["traceEvents"]
    return [e for e in events if e["name"] == "force_elastic" and e["args"]["step"] >= first_step]


@pytest.mark.alone
@pytest.mark.usefixtures("four_gpus")
def test_dmdas_keeps_like_gpus_equally_busy(starsem):
    # StarPU may have timed the links between the devices while other tests shared the card.
    anew = {"STARPU_BUS_CALIBRATE": "1"}
    options = ["--elements", "32x32x32", "--steps", 50, "--sched", "dmdas", "--trace"]
    starsem("bench", *options, env=anew)
    assert list(Counter(e["tid"] for e in traced_forces(starsem)).values()) == [100] * 4


@pytest.mark.parametrize("kind", ["cpu", "gpu"])
def test_dmdas_moves_work_away_from_a_slow_worker(starsem, case, kind, request):
    if kind == "gpu":
        request.getfixturevalue("four_gpus")
    steps = 600 if kind == "gpu" else 60
    slow = ["--plugin", starsem.build / "lib" / "faulty_plugin.so", "--codelet", "limping"]
    options = [f"--{kind}s", 2, "--blocks", 4, "--sched", "dmdas", "--trace"]
    starsem("run", case, *slow, *options, "--set", f"time.steps={steps}")
    times = {}
    for event in traced_forces(starsem):
        times.setdefault(event["tid"], []).append(event["dur"])
    assert len(times) == 2
    limping = max(times, key=lambda worker: min(times[worker]))
    late = [e["tid"] for e in traced_forces(starsem, steps * 5 // 6)]
    assert late.count(limping) < 0.2 * len(late)


@pytest.mark.usefixtures("all_media", "_data")
@pytest.mark.parametrize("storage", ["native", "fp16"])
def test_deterministic_runs_of_all_media_agree_to_the_bit(starsem, device, storage):
    options = [*device, "--storage", storage]
    assert gradient(starsem, *options, "--memory", "6M", ranks=3) == gradient(starsem, *options)


@pytest.mark.usefixtures("_data")
def test_deterministic_runs_agree_to_the_bit_on_any_workers_and_policy(starsem):
    expected = gradient(starsem, "--cpus", 1)
    assert gradient(starsem, "--cpus", 3, "--placement", "pinned") == expected
    for policy in POLICIES:
        assert gradient(starsem, "--cpus", 2, "--sched", policy) == expected, policy
        assert starsem.summary()["sched"] == policy


@pytest.mark.usefixtures("all_media")
@pytest.mark.parametrize("ranks", [1, 2])
def test_fused_tasks_give_what_single_ones_do(starsem, case, device, ranks):
    """With so many blocks, the tasks between two health checks fill several windows."""
    lone = ["--gpus", 1] if "1" in device else ["--cpus", 1]
    run = ["run", case, "--set", "time.steps=150", "--blocks", 12, *lone]
    starsem(*run, "--deterministic", "--unfused", "--output", "singly", ranks=ranks)
    starsem(*run, "--deterministic", "--output", "fused", ranks=ranks)
    assert starsem.traces("fused") == starsem.traces("singly")
    singly, fused = (starsem.summary(name) for name in ("singly", "fused"))
    assert (singly["fused"], fused["fused"]) == (False, True)
    for name, task in singly["tasks"].items():
        assert fused["tasks"][name]["count"] == task["count"], name
    busy = sum(task["seconds"] for task in fused["tasks"].values())
    assert 0 < busy < 1.001 * ranks * fused["loop_seconds"]
    starsem(*run, ranks=ranks)
    assert starsem.difference("output", "singly") < 1e-4


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("fusion", [[], ["--unfused"]])
def test_cpus_and_a_gpu_share_a_run(starsem, fusion):
    workers = ["--cpus", 4, "--gpus", 1, "--blocks", 6, "--sched", "eager", *fusion]
    starsem("run", ELASTIC / "case.toml", *workers, "--trace")
    assert set(starsem.summary()["tasks"]["force_elastic"]["by_device"]) > {"cpu"}
    assert trace_error(starsem.folder / "output" / "seismograms") < 1e-3
    assert '"name":"transfer"' in (starsem.folder / "output" / "trace.json").read_text()


@pytest.mark.usefixtures("gpu")
def test_cpus_beside_a_gpu_get_no_pinned_block(starsem, case):
    starsem("run", case, "--cpus", 4, "--gpus", 1, "--blocks", 5)
    assert "cpu" not in starsem.summary()["tasks"]["force_elastic"]["by_device"]


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("placement", ["pinned", "dynamic"])
def test_two_workers_share_a_gpu(starsem, placement):
    env = {"STARPU_NWORKER_PER_CUDA": "2", "STARPU_NWORKER_PER_HIP": "2"}
    starsem("run", ELASTIC / "case.toml", "--gpus", 1, "--placement", placement, env=env)
    assert sum(starsem.summary()["workers"].values()) == 2
    assert trace_error(starsem.folder / "output" / "seismograms") < 1e-3


def test_auto_remembers_its_choice(starsem, case):
    words = ["run", case, "--codelet", "makeext=auto", "--cpus", 1, "--overwrite", *SHORT]
    starsem(*words)
    (memo,) = (starsem.folder / "cache" / "codelets").iterdir()
    question, answer = memo.read_text().splitlines()
    assert starsem.summary()["tasks"]["makeext_vector"]["variant"] == answer
    other = "reference" if answer == "tuned" else "tuned"
    memo.write_text(f"{question}\n{other}\n")
    starsem(*words)
    assert starsem.summary()["tasks"]["makeext_vector"]["variant"] == other


def test_the_comparison_covers_every_operation(starsem, device):
    report = json.loads(
        starsem("codelets", "compare", "--elements", "3x3x3", "--json", *device).stdout
    )
    families = {result["operation"].split("_")[0] for result in report["results"]}
    of_waves = {"force", "assemble", "makeext", "update", "kernel", "strain", "pml"}
    assert families == of_waves | {"transport", "flow", "cg", "fd2d", "icon"}
    assert all(result["correct"] and result["gb_per_second"] > 0 for result in report["results"])


def test_a_trace_shows_what_ran(starsem, case, device):
    starsem("run", case, *device, "--blocks", 4, "--trace", "--set", "time.steps=5", ranks=2)
    events = json.loads((starsem.folder / "output" / "trace.json").read_text())["traceEvents"]
    spans = sorted((e["tid"], e["ts"], e["dur"], e["name"]) for e in events if e["ph"] == "X")
    names = [span[3] for span in spans]
    for name, task in starsem.summary()["tasks"].items():
        assert names.count(name) == task["count"]
    assert names.count("send") == names.count("receive") == 2 * 5
    for (lane, start, length, _), (next_lane, next_start, _, _) in pairwise(spans):
        assert lane != next_lane or start + length <= next_start + 1e-6

    graph = (starsem.folder / "output" / "step.dot").read_text()
    kinds = dict(re.findall(r'^(\w+) \[label="(\w+)', graph, re.MULTILINE))
    edges = {(kinds[a], kinds[b]) for a, b in re.findall(r"(\w+) -> (\w+)", graph)}
    assert list(kinds.values()).count("update_solid") == 4
    assert edges >= {
        ("force_elastic", "assemble"),
        ("assemble", "update_solid"),
        ("MPI", "copy_messages" if "1" in device else "assemble"),
    }
    assert ("update_solid", "force_elastic") not in edges
