"""The rules alone, with no repair: what each sample answer is told, on hidden and public cases."""

import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from kmeansgrader import cases
from kmeansgrader.grading.credit import credit, measured
from kmeanslab import checks
from kmeanslab.checks.cards import check_card
from kmeanslab.checks.outcomes import Runner
from kmeanslab.checks.verdict import judge
from kmeanslab.checks.wording import NO_CLUE
from kmeanslab.project import FUNCTIONS
from marked import MARKED, cached_model, load
from samples import ANSWERS, answer
from slips import DIAGNOSES, GUESSES, SLIPS, with_slips

WRONG = [(f, slip[0], with_slips(f, slip)) for f in SLIPS for slip in SLIPS[f]]
WRONG += [(f, told, answer(f, f"wrong_{n}")) for f in DIAGNOSES for n, told in DIAGNOSES[f].items()]
RIGHT = sorted([*ANSWERS.glob("*/right*.py"), *MARKED.glob("*/*/right*.py")])


def verdict_on(name, source, drawn):
    return judge(name, Runner(load(name, source), grace=0), drawn)


def share_of(verdict):
    return measured(verdict, 0, verdict)


@pytest.mark.parametrize("path", RIGHT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_right_answer_passes(path, key):
    name, source = path.parent.name, path.read_text(encoding="utf-8")
    assert judge(name, Runner(load(name, source)), key.cases(name)).passed
    assert checks.self_check(name, load(name, source)).passed


@pytest.mark.parametrize("name, told, source", WRONG, ids=[f"{w[0]}, {w[1]}" for w in WRONG])
def test_a_wrong_answer_is_told_the_same_rule_on_either_draw(name, told, source, key):
    for drawn in (key.cases(name), checks.public_cases(name)):
        assert verdict_on(name, source, drawn).findings[0].name == told


@pytest.mark.parametrize("name", FUNCTIONS)
def test_stubs_constants_and_echoes_earn_nothing_and_trouble_nobody(name, key):
    heading, *results = GUESSES[name]
    for result in results:
        source = f"def {name}{heading}:\n    # the distance, by distFunc\n    return {result}"
        verdict = verdict_on(name, source, key.cases(name))
        earned = credit(verdict, 0, verdict, source, True)
        assert (earned.share, earned.is_proposal) == (0, False), result


@settings(max_examples=2)
@given(seed=st.integers())
def test_right_answers_pass_on_any_seed(seed):
    for name in FUNCTIONS:
        drawn = cases.draw(name, seed, cached_model())
        assert verdict_on(name, answer(name, "right_loops"), drawn).passed


@settings(max_examples=40)
@given(data=st.data())
def test_a_further_slip_never_raises_what_the_rules_give(key, data):
    name = data.draw(st.sampled_from([*FUNCTIONS, "kMeansCompute"]))
    slips = data.draw(st.lists(st.sampled_from(SLIPS[name]), min_size=2, max_size=4))
    assume(len({slip[0] for slip in slips}) == len(slips) and with_slips(name, *slips))
    fewer, more = (with_slips(name, *some) for some in (slips[:-1], slips))
    shares = [share_of(verdict_on(name, source, key.cases(name))) for source in (fewer, more)]
    assert shares[1] <= shares[0]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_table_of_the_public_examples_earns_nothing(name, model, key):
    public = checks.public_cases(name)
    table = {repr(case.args): model[name](*case.args) for case in public}

    def look_up(*args):
        return table.get(repr(args), table[repr(public[0].args)])

    assert judge(name, Runner(look_up), public).passed
    assert share_of(judge(name, Runner(look_up), key.cases(name))) == 0


def test_the_stored_public_cases_are_up_to_date(key, tmp_path):
    key.write_public_cases(tmp_path / "public.json")
    stored = checks.PUBLIC_FILE.read_text(encoding="utf-8")
    assert (tmp_path / "public.json").read_text(encoding="utf-8") == stored
    assert not re.search(r"\b(82688|4\.755)", stored)


def test_a_seed_always_gives_the_same_cases_and_another_seed_does_not(model):
    for name in FUNCTIONS:
        first, again, other = (repr(cases.draw(name, seed, model)) for seed in (1, 1, 2))
        assert first == again != other


def test_every_rule_has_cases():
    for name, rules in checks.describe_rules().items():
        tried = {case.rule for case in checks.public_cases(name)}
        assert tried | {"result", "arguments unchanged"} >= rules.keys() >= tried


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


@given(result=JUNK)
def test_any_constant_result_earns_nothing_and_can_be_explained(result):
    for name in FUNCTIONS:
        verdict = judge(name, Runner(lambda *args: result), checks.public_cases(name))
        assert share_of(verdict) == 0 and "Called with" in check_card(verdict, NO_CLUE)


def test_a_function_cannot_spoil_the_cases_for_the_next_student(model, key):
    def vandal(means, labels, data, distance):
        for array in (means, labels, data):
            array[...] = 0
        return np.zeros(len(data))

    drawn = key.cases("labelKMeans")
    assert share_of(judge("labelKMeans", Runner(vandal), drawn)) == 0
    assert judge("labelKMeans", Runner(model["labelKMeans"]), drawn).passed
