"""Every sample answer gets the marks and the explanation that it should."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from kmeanslab import checks
from kmeanslab.calling.calls import CallFailed
from kmeanslab.project import FUNCTIONS
from marked import all_samples, cached_model, load
from samples import answer

SAMPLES = list(all_samples())


@pytest.fixture(scope="module")
def hidden(model):
    return {name: checks.draw(name, 2024, model) for name in FUNCTIONS}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda s: f"{s.function}, {s.name}")
def test_hidden_tests_and_self_check_both_judge_it_rightly(sample, hidden):
    for cases in (hidden[sample.function], checks.public_cases(sample.function)):
        assert sample.complaint(checks.judge(sample.function, sample.load(), cases)) == ""


@settings(max_examples=3)
@given(seed=st.integers())
def test_right_answers_pass_on_any_seed(seed):
    for name in FUNCTIONS:
        cases = pickle.loads(pickle.dumps(checks.draw(name, seed, cached_model())))
        assert checks.judge(name, load(name, answer(name, "right_loops")), cases).passed


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_table_of_the_public_examples_earns_nothing(name, model, hidden):
    public = checks.public_cases(name)
    table = {repr(case.args): model[name](*case.args) for case in public}

    def look_up(*args):
        return table.get(repr(args), table[repr(public[0].args)])

    assert checks.judge(name, look_up, public).passed
    assert checks.judge(name, look_up, hidden[name]).fraction == 0
    replay = iter(table[repr(case.args)] for case in public)
    assert checks.judge(name, lambda *args: next(replay), hidden[name]).fraction == 0


def test_the_stored_public_cases_are_up_to_date(model, tmp_path):
    checks.write_public(model, tmp_path / "public.json")
    stored = checks.PUBLIC_FILE.read_text(encoding="utf-8")
    assert (tmp_path / "public.json").read_text(encoding="utf-8") == stored
    assert "82688" not in stored and "4.755" not in stored


def test_a_seed_always_gives_the_same_cases_and_another_seed_does_not(model):
    for name in FUNCTIONS:
        first, again, other = (repr(checks.draw(name, seed, model)) for seed in (1, 1, 2))
        assert first == again != other


def test_every_rule_is_described_and_has_cases():
    for name, rules in checks.describe_rules().items():
        tried = {case.rule for case in checks.public_cases(name)}
        assert tried == rules.keys() - {"result", "arguments unchanged"}
        assert all(rule["sentence"] and rule["weight"] > 0 for rule in rules.values())


def test_a_function_that_always_hangs_is_called_only_three_times(hidden):
    calls = []

    def hangs(*args):
        calls.append(args)
        raise CallFailed("endless", "Stopped.")

    assert checks.judge("kMeansCompute", hangs, hidden["kMeansCompute"]).fraction == 0
    assert len(calls) == 3


def test_a_hang_that_one_rule_provokes_costs_only_that_rule(model, hidden):
    def hangs_on_empty(*args):
        means, clusters, count = model["kMeansCompute"](*args)
        if len(set(clusters)) < len(means):
            raise CallFailed("endless", "Stopped.")
        return means, clusters, count

    verdict = checks.judge("kMeansCompute", hangs_on_empty, hidden["kMeansCompute"])
    assert (verdict.failed, verdict.fraction) == (["empty clusters"], 0.9)


def test_a_toolbox_on_the_last_case_alone_costs_everything(model, hidden):
    cases = hidden["compressionRatio"]

    def sometimes(*args):
        if args == cases[-1].args:
            raise CallFailed("toolbox", "It hands its job to faiss.")
        return model["compressionRatio"](*args)

    verdict = checks.judge("compressionRatio", sometimes, cases)
    assert (verdict.toolbox, verdict.fraction, verdict.failed) == (True, 0, ["toolbox"])


JUNK = st.recursive(
    st.none()
    | st.floats()
    | st.integers(-(10**400), 10**400)
    | st.text(max_size=3)
    | st.builds(object)
    | arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
    | arrays.arrays(float, st.sampled_from([(3, 2), 7, 6, 3, (2, 3), (3, 3), (3, 3, 3)])),
    lambda parts: st.lists(parts, max_size=4) | st.tuples(parts, parts, parts),
    max_leaves=5,
)


@settings(max_examples=60)
@given(result=JUNK)
def test_any_constant_result_earns_nothing_and_can_be_explained(result):
    for name in FUNCTIONS:
        verdict = checks.judge(name, lambda *args: result, checks.public_cases(name))
        assert verdict.fraction == 0
        assert verdict.evidence() and "Likely cause" in checks.feedback_card(verdict, 1, verdict)


def test_a_function_cannot_spoil_the_cases_for_the_next_student(model, hidden):
    def vandal(means, labels, data, distance):
        for array in (means, labels, data):
            array[...] = 0
        return np.zeros(len(data))

    assert checks.judge("labelKMeans", vandal, hidden["labelKMeans"]).fraction == 0
    assert checks.judge("labelKMeans", model["labelKMeans"], hidden["labelKMeans"]).passed
