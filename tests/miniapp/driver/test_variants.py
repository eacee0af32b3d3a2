"""Faulty variants are caught, and a choice of a variant takes effect or is refused."""

import json

import pytest

LOSSY = ["--set", "material[0].q_mu=50"]
TINY = ["--elements", "3x3x3", "--steps", 2]


@pytest.fixture
def faulty(starsem):
    """The options that load tests/codelets/faulty_plugin.cpp."""
    return ["--plugin", starsem.build / "lib" / "faulty_plugin.so"]


def test_the_comparison_names_every_fault_and_goes_on(starsem, faulty, device):
    words = ["codelets", "compare", "makeext_scalar", *faulty, "--elements", "2x2x2", "--json"]
    result = starsem(*words, *device, status=3)
    scores = {score["variant"]: score for score in json.loads(result.stdout)["results"]}
    passed = {name for name, score in scores.items() if score["correct"]}
    assert passed == {"reference", "right", "tuned"}
    faults = {name: score["fault"] for name, score in scores.items() if name not in passed}
    crash = faults.pop("null")
    assert ("illegal memory access" if "1" in device else "Segmentation fault") in crash
    assert faults == {
        "before": "writes before the start of a result",
        "past": "writes past the end of a result",
        "input": "changes an input",
        "scratch": "writes past the end of its scratch space",
        "throws": "fails: out of ideas",
        "exits": "ends the process",
    }
    assert "makeext_scalar=null" in result.stderr


def test_a_comparison_that_tries_nothing_of_a_plugin_is_refused(starsem, faulty):
    words = ["codelets", "compare", "update_fluid", *faulty, "--elements", "2x2x2", "--cpus", 1]
    assert "none was compared" in starsem.refuses(*words)


def test_auto_outlives_faulty_variants_on_every_rank(starsem, faulty):
    words = ["bench", "icon", "--elements", "8x8x2", "--steps", 2, "--output", "output"]
    starsem(*words, *faulty, "--codelet", "makeext=auto", "--cpus", 1, ranks=2)
    chosen = starsem.summary()["tasks"]["makeext_scalar"]["variant"]
    assert chosen in ("reference", "right", "tuned")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["--codelet", "force=stored", *LOSSY],
            "this run uses copy, force_viscoelastic, update_plain_solid, update_solid",
        ),
        (["--codelet", "stored", *LOSSY], "it is for force_elastic"),
        (
            ["--codelet", "makeext=tuned"],
            "uses copy, force_elastic, update_plain_solid, update_solid",
        ),
        (["--codelet", "makeext=auto"], "would never run"),
        (["--codelet", "assemble=reference"], "it is for assemble"),
        (["--codelet", "kernel=reference"], "would never run"),
        (["--codelet", "force=stored", "--codelet", "reference"], "a later --codelet"),
    ],
)
def test_a_choice_that_a_run_would_ignore_is_refused(starsem, case, words, message):
    assert message in starsem.refuses("run", case, "--cpus", 1, *words)
    assert not (starsem.folder / "output" / "summary.json").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["adjoint", "--codelet", "kernel_elastic=tuned", *LOSSY], "kernel_viscoelastic"),
        (["adjoint", "--codelet", "strain=tuned"], "it is for strain"),
        (["transport", "--codelet", "makeext_vector=tuned"], "makeext_scalar"),
        (["flow", "--codelet", "makeext_scalar=tuned"], "makeext_vector"),
        (["icon", "--codelet", "force=tuned"], "icon_laplacian"),
        (["elastic", "--kernel-every", 2], "only for bench adjoint"),
    ],
)
def test_a_choice_that_a_benchmark_would_ignore_is_refused(starsem, words, message):
    assert message in starsem.refuses("bench", *words, *TINY, "--cpus", 1)


def test_a_choice_that_no_check_has_used_is_refused(starsem):
    assert "would never run" in starsem.refuses("verify", "icon", "--codelet", "force=stored")


def test_every_choice_that_is_accepted_runs(starsem):
    operations = ["force_elastic", "makeext_vector", "assemble", "strain", "kernel_elastic"]
    choices = [f"--codelet={operation}=reference" for operation in operations]
    options = ["--blocks", 2, "--set", "time.scheme=stormer3", "--anisotropic-kernels"]
    starsem("bench", "adjoint", *TINY, *options, "--codelet=tuned", *choices, "--output", "output")
    variants = {name: task["variant"] for name, task in starsem.summary()["tasks"].items()}
    assert {variants[operation] for operation in operations} == {"reference"}
    assert variants["update_solid"] == "tuned"


@pytest.mark.parametrize(
    "words",
    [["elastic"], ["acoustic"], ["attenuation"], ["attenuation", "--storage=fp16"], ["adjoint"]],
    ids=" ".join,
)
def test_a_benchmark_fails_a_force_that_is_slightly_wrong_only_at_scale(
    starsem, faulty, device, words
):
    size = ["--elements", "5x5x5", "--steps", 4, "--blocks", 1]
    choice = [*faulty, "--codelet", "at_scale"]
    message = starsem.refuses("bench", *words, *size, *device, *choice, status=3)
    assert "away from that of the reference variants" in message


@pytest.mark.parametrize(
    ("words", "operation"),
    [
        (["globe", *TINY], "force_curved_solid"),
        (["transport", *TINY], "force_acoustic"),
        (["flow", *TINY], "force_acoustic"),
        (["icon", *TINY], "icon_laplacian"),
        (["fd2d", "--elements", "32x32"], "fd2d_stress"),
        (["fd2d", "--elements", "32x32", "--storage=fp16"], "fd2d_stress_fp16"),
    ],
)
def test_a_benchmark_names_a_variant_that_is_slightly_wrong(starsem, faulty, words, operation):
    options = [*faulty, "--codelet", "strong", "--cpus", 1]
    assert f"'strong' of {operation} fails" in starsem.refuses("bench", *words, *options, status=3)


def test_a_benchmark_of_a_zero_field_is_refused(starsem):
    zero = ["--set", "icon.initial=[0, 0, 0]"]
    assert "checks nothing" in starsem.refuses("bench", "icon", *TINY, *zero)


def test_a_benchmark_says_that_it_has_nothing_to_store_in_halves(starsem):
    assert "changes nothing" in starsem("bench", *TINY, "--storage", "fp16").stderr
    assert not starsem("bench", "attenuation", *TINY, "--storage", "fp16").stderr


def test_the_list_refuses_the_options_of_the_comparison(starsem):
    assert "--json does nothing" in starsem.refuses("codelets", "--json")
