import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isoline
from isoline.agent.conversations import SavedChat
from isoline.crosscheck.claims import Computed
from isoline.crosscheck.judge import judge
from isoline.data.formula import Formula, Rule
from isoline.explainers.analyses import analyse
from isoline.explainers.local import distances
from isoline.explainers.query import Limit, Query
from isoline.explainers.settings import backing

YIELD = "Yield strength"


def found(answer):
    return answer.facts[0].found


@pytest.fixture(scope="module")
def grid(models):
    """Every settable Mn and Cr that the records back, with the yield and the chance of passing there."""
    model = models["steel"]
    x = np.tile(model.row({"Furnace": "A"}), (151**2, 1))
    x[:, :2] = list(itertools.product(np.linspace(0.5, 2, 151), repeat=2))
    x = x[model.in_range(x) & (backing(model, x) == 2)]
    return x[:, 0], x[:, 1], model.mean(YIELD, x), model.chance(YIELD, x, 500)


@pytest.mark.parametrize(
    ("limit", "excess"),
    [
        ("Mn + Cr no more than 2.4", lambda mn, cr: mn + cr - 2.4),
        ("Mn + Cr at 2.2", lambda mn, cr: abs(mn + cr - 2.2)),
        ("Cr at least 1.5 times Mn", lambda mn, cr: 1.5 * mn - cr),
        ("CE below 0.43", lambda mn, cr: mn / 6 + cr / 5 - 0.43),
        ("cost under 50", lambda mn, cr: 30 * mn + 10 * cr - 50),
    ],
)
def test_a_limited_optimum_matches_brute_force(ask, grid, limit, excess):
    mn, cr, mean, _ = grid
    answer = ask("steel", f"highest yield in furnace A with {limit}")
    assert excess(found(answer)["Mn"], found(answer)["Cr"]) <= 1e-9
    assert answer.facts[0].optima[0].predictions[0].mean == pytest.approx(mean[excess(mn, cr) <= 1e-9].max(), abs=1)
    assert "binds" in answer.text


@pytest.mark.parametrize(("sure", "wanted"), [("", 0.9), (", 99% sure", 0.99)])
def test_the_cheapest_setting_makes_its_chance_and_matches_brute_force(ask, grid, sure, wanted):
    mn, cr, _, chance = grid
    answer = ask("steel", f"cheapest that passes in furnace A{sure}")
    assert answer.facts[0].optima[0].chance >= wanted
    cost = 30 * found(answer)["Mn"] + 10 * found(answer)["Cr"]
    assert cost == pytest.approx((30 * mn + 10 * cr)[chance >= wanted].min(), rel=0.005)
    assert f"{cost:.1f} EUR/t" in answer.text


@settings(max_examples=8)
@given(most=st.integers(380, 560), ratio=st.integers(50, 80))
def test_a_windows_box_keeps_the_limits_at_every_corner(models, most, ratio):
    rules = Rule(Formula("`Cement` + `Slag`"), high=most), Rule(Formula("`Water` / `Cement`"), high=ratio / 100)
    box = analyse(models["mix"], Query("window", limits=(Limit("Strength", 30),), rules=rules)).box
    assert box.ranges
    for ends in itertools.product(*((limit.low, limit.high) for limit in box.ranges)):
        at = {**box.aim, **{limit.name: end for limit, end in zip(box.ranges, ends, strict=True)}}
        assert at["Cement"] + at["Slag"] <= most
        assert at["Water"] / at["Cement"] <= ratio / 100 + 1e-9
        assert at["Water"] / (at["Cement"] + at["Slag"] + at["Fly ash"]) <= 0.55 + 1e-9


@settings(max_examples=8)
@given(total=st.integers(330, 600))
def test_an_equality_survives_rounding_and_settling(ask, total):
    at = found(ask("mix", f"strongest mix, keep total binder at {total}"))
    assert at["Cement"] + at["Slag"] + at["Fly ash"] == total


def test_a_window_holds_the_inputs_of_an_equality(ask):
    box = ask("mix", "35 MPa with total binder at 450").facts[0].box
    assert [limit.name for limit in box.ranges] == ["Water"]
    assert box.aim["Cement"] + box.aim["Slag"] + box.aim["Fly ash"] == 450


@pytest.mark.parametrize("question", ["strongest mix", "40 MPa"])
def test_limits_that_no_backed_setting_keeps_are_said_to_be_so(ask, question):
    text = ask("bare mix", f"{question} with cement plus slag under 120").text
    assert text.startswith("No setting near the records has cement + slag of at most 120 kg/m³")


@pytest.mark.parametrize(
    "question", ["strongest mix", "cheapest that passes", "cost vs strength", "45 MPa", "where should we test next?"]
)
def test_a_search_leaves_a_test_condition_alone_and_says_so(ask, question):
    answer = ask("mix", question)
    assert found(answer)["Age"] == 28
    assert "Age is a test condition, so it stays at 28 days (typical)." in answer.text
    assert len(answer.text.split("Background")[0].split()) < 250


def test_a_question_can_ask_that_a_given_input_vary(ask, models):
    assert found(ask("mix", "what age gives the highest strength?"))["Age"] > 28
    usual = models["steel"].typical()[2]
    assert found(ask("steel", "highest yield"))["Si"] == usual
    assert found(ask("steel", "highest yield if I could change Si"))["Si"] > usual


def test_an_input_marked_given_after_an_optimum_goes_back_to_typical(ask, models):
    answer = ask("steel", "highest yield // I can't change Cr")
    mn, cr, si, _ = models["steel"].typical()
    assert found(answer)["Cr"] == cr
    assert f"at {found(answer)['Mn']:g} wt% Mn" in answer.text
    assert f"raises Mn from {mn:g}" in answer.text
    assert f"Si and Cr are given, so they stay at {si:g} wt% (typical) and {cr:g} wt% (typical)" in answer.text


def test_the_input_solved_for_by_default_is_not_a_given_one(ask):
    assert ask("steel", "what does it take to reach exactly 520 MPa at 1.2 Cr in furnace A?").query.inputs == ("Mn",)


def test_a_what_if_gives_its_cost_its_derived_columns_and_the_limits_that_it_breaks(ask):
    text = ask("mix", "strength from 300 to 200 cement, at 100 slag, 0 fly ash, 180 water").text
    assert "The cost falls by 12.0 $/m³, from 42.0 to 30.0 $/m³." in text
    assert "Water has no cost, so it counts as free." in text
    assert "goes from 0.45 to 0.6." in text
    assert "That breaks the recipe's limit" in text


def test_the_judge_recomputes_a_cost(ask, models):
    answer = ask("mix", "what does 300 cement, 100 slag and 50 fly ash cost?")
    assert answer.text.startswith("The cost is 44.0 $/m³.")
    (claim,) = answer.blocks[0].sentences[0].claims
    assert isinstance(claim.measure, Computed)
    assert judge(models["mix"], replace(claim, at={**claim.at, "Cement": 310})).holds is False


def test_a_replacement_that_the_typical_case_cannot_make_starts_from_one_that_can(ask, models):
    answer, model = ask("bare mix", "replace 40 kg of fly ash with cement"), models["bare mix"]
    move = answer.facts[0].moves[0]
    assert model.typical()[model.column("Fly ash")] == 0
    assert move.start["Fly ash"] - move.end["Fly ash"] == move.end["Cement"] - move.start["Cement"] == 40
    assert "starts from a blend" in answer.text
    assert not answer.facts[0].sparse
    assert distances(model, model.row(move.start), model.records.x).min() > 0


def test_the_most_that_can_be_replaced_keeps_the_sum_and_the_chance(ask):
    answer = ask("bare mix", "at 400 cement and 0 slag, how much cement can I replace with slag and still get 40 MPa?")
    assert found(answer)["Cement"] + found(answer)["Slag"] == 400
    assert found(answer)["Slag"] > 0
    assert answer.facts[0].optima[0].chance >= 0.9


def test_a_limit_is_drawn_where_it_cuts_a_map(ask, tmp_path):
    ask("steel", "highest yield with Mn + Cr under 2.4").save_plot(tmp_path / "map.svg")
    assert "Limit: Mn + Cr of at most 2.4 wt%" in (tmp_path / "map.svg").read_text("utf-8")


def test_a_stored_conversation_goes_on_as_an_unbroken_one_does(models):
    questions = [
        "Cement is $0.1/kg and I can't change the water. Cheapest for 35 MPa with cement + slag under 450?",
        *("make that 430", "replace 20% of the slag with cement", "and 10%?", "what does that cost?"),
    ]
    unbroken, identity = isoline.Chat(models["bare mix"]), SavedChat(models["bare mix"]).save()
    for question in questions:
        answer = SavedChat.resume(identity).ask(question)
        assert (answer.status, answer.text) == ("answered", unbroken.ask(question).text)


def test_the_strongest_concrete_is_a_mix_like_real_ones_at_28_days(shared):
    model = isoline.fit(shared("data/concrete.xls"), outputs=["Concrete compressive strength"])
    mixes = np.unique(model.records.x[:, :7], axis=0)
    rows = np.c_[mixes, np.full(len(mixes), 28)]
    spacing = np.percentile([np.sort(distances(model, row, rows))[1] for row in rows], 95)
    for question in ("strongest mix at 28 days", "strongest mix"):
        row = model.row(found(isoline.Chat(model).ask(question)))
        assert row[7] == 28
        assert mixes.sum(axis=1).min() <= row[:7].sum() <= mixes.sum(axis=1).max()
        assert distances(model, row, rows).min() <= spacing
    query = isoline.Chat(model).ask("replace 50 kg of cement with fly ash").query
    assert {name: query.end[name] - query.start[name] for name in query.end} == {"Cement": -50, "Fly Ash": 50}
