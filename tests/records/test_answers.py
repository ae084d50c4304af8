"""What the answers say, on a table small enough to count by eye."""

import json
from dataclasses import replace
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isoline
from isoline.agent.conversations import SavedChat, Store
from isoline.agent.loop import built_in
from isoline.crosscheck.claims import Entry, Recorded
from isoline.crosscheck.judge import judge
from isoline.data.recipe import Recipe
from isoline.errors import BadValueError, UnknownNameError
from isoline.explainers.analyses import analyse
from isoline.explainers.lookups import Condition, Lookup, Selection
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.identifiers import Identifiers

YIELD = "Yield strength"
MARCH, APRIL = (Selection(first_day=date(2026, month, 1), last_day=date(2026, month, 30)) for month in (3, 4))
ODD_NAME = "$\\frac{$ [red]<b>"
RECIPE = Recipe(
    outputs=(YIELD,), specs=("yield strength >= 300",), exclude_heats=("H105",), estimator="closed-form", heat="Heat"
)
LOOKUPS = [
    Lookup("heat", Selection(("101", "102", "103"))),
    Lookup("heat", MARCH),
    Lookup("list", statistic="lowest", most=3),
    Lookup("summary", MARCH),
    Lookup("summary", Selection(where=(Condition("Si", 0.9),)), per="month", statistic="rate"),
    Lookup("summary", MARCH, APRIL, statistic="spread"),
    Lookup("failures"),
    Lookup("failures", by="Furnace", statistic="ppk"),
    Lookup("failures", per="week"),
    Lookup("contrast"),
    Lookup("contrast", MARCH, APRIL),
]


@pytest.fixture(scope="module")
def table():
    """A heat every other day from 1 March. H101 fails, H102 is on the limit, and H103 fails one test of two."""
    number = np.arange(24)
    table = pd.DataFrame(
        {
            "Heat": [f"H{101 + n}" for n in number],
            "Date": pd.Timestamp("2026-03-01") + pd.to_timedelta(2 * number, "D"),
            "Furnace": ["North", "South"] * 12,
            "Si (wt%)": 0.8 + number * 7 % 24 / 100,
            "Yield strength (MPa)": [290, 300, 295, np.nan, 280, *(310.0 + number[5:] * 5 % 19)],
        }
    )
    table.loc[22, "Date"], table.loc[21, "Si (wt%)"], table.loc[20, "Heat"] = None, None, ODD_NAME
    return pd.concat([table, table.loc[[2]].assign(**{"Yield strength (MPa)": 305.0})], ignore_index=True)


@pytest.fixture(scope="module")
def model(table):
    return isoline.fit(table, recipe=RECIPE)


@pytest.fixture(scope="module")
def bare(table):
    """No identifiers, dates or specification."""
    return isoline.fit(table.drop(columns=["Heat", "Date"]), outputs=[YIELD], estimator="closed-form")


def run(model, lookup, *names, **more):
    answer = isoline.Chat(model).run(Query("records", *names, lookup=lookup, **more))
    assert answer.withheld == 0
    return answer


def test_failures_count_heats_and_say_what_was_left_out(model):
    text = run(model, Lookup("failures")).text
    assert text.startswith("2 of 22 heats failed, a rate of 9.1% (95% confidence interval 2.5 to 28%).")
    for said in (
        "2 of 23 tests failed, and 1 of these heats also had a test that passed",
        "Heat H103 (5 March 2026): yield strength 295 MPa.\nHeat H101 (1 March 2026): yield strength 290 MPa.",
        "fewer than 30 heats",
        "1 row had no yield strength",
        "1 row excluded by the recipe",
        "the recipe's specification is yield strength of at least 300 MPa",
        "Measured, not modelled",
    ):
        assert said in text
    assert "typical" not in text


def test_rows_with_no_date_or_no_value_are_counted_apart(model):
    among = replace(APRIL, where=(Condition("Si", 0.8, strict=True),))
    text = run(model, Lookup("summary", among, statistic="count")).text
    assert "Not counted: 1 row with no date and 1 row with no value to select by." in text
    assert "Understood as the number of the heats from 1 to 30 April 2026 with Si over 0.8 wt%." in text


def test_each_heat_gets_its_own_verdict(model):
    text = run(model, Lookup("heat", Selection(("102", "103", "104")))).text
    assert "Heat H102 passes: yield strength of at least 300 MPa; a value on the limit passes." in text
    assert "in 2 tests had yield strength 295 / 305 MPa" in text
    assert "Heat H103 fails the specification: yield strength is under 300 MPa in 1 of 2 tests." in text
    assert "Heat H104 (7 March 2026) has no recorded yield strength." in text
    assert run(model, Lookup("heat", Selection(("110", "111")))).text.count("passes") == 2


def test_an_excluded_heat_can_be_looked_up_and_counts_in_nothing(model):
    text = run(model, Lookup("heat", Selection(("H105",)))).text
    assert "280 MPa" in text
    assert "The recipe excludes it" in text
    assert "is 290 MPa, in heat H101" in run(model, Lookup("summary", statistic="lowest"), (YIELD,)).text


def test_an_empty_selection_gives_the_dates_that_are_covered(model):
    answer = run(model, Lookup("failures", Selection(last_day=date(2025, 12, 31))))
    assert answer.text.startswith("There are no heats up to 31 December 2025. The records run from 1 March to 16 April")
    assert answer.plot() is None


def test_a_long_list_is_cut_in_the_text_and_whole_in_the_json(model):
    answer = run(model, Lookup("list"))
    assert "Shown: the latest 10 of 23" in answer.text
    rows = answer.to_data()["facts"][0]["rows"]
    assert len(set(rows["heat"])) == 23
    assert (rows["heat"][0], rows["date"][0]) == ("H124", "2026-04-16")


def test_ppk_is_not_passed_off_as_cpk_and_skew_is_pointed_out(make_table):
    table = make_table(1, heats=200)
    table["Elongation (%)"] = 18 + np.random.default_rng(0).lognormal(0, 0.6, len(table))
    model = isoline.fit(table, outputs=[YIELD, "Elongation"], estimator="closed-form")
    text = run(model, Lookup("summary", statistic="ppk"), limits=(Limit(YIELD, 360), Limit("Elongation", 18))).text
    assert text.startswith("Ppk is")
    assert "it is not Cpk" in text
    assert "The results for elongation are far from normal" in text


def test_a_typing_slip_is_named(make_table):
    table = make_table(1).dropna().reset_index(drop=True)
    table["Yield strength (MPa)"] += np.arange(len(table)) / 100
    table.loc[4, "Yield strength (MPa)"] = 40500
    model = isoline.fit(table, outputs=[YIELD, "Elongation"], estimator="closed-form")
    text = run(model, Lookup("failures"), limits=(Limit(YIELD, 380, 450),)).text
    assert f"typing slip, and so as missing: yield strength 40500 MPa in heat {table.loc[4, 'Heat']}" in text


def test_a_table_with_no_identifiers_speaks_of_rows(bare):
    first = bare.ledger.rows.min()
    assert run(bare, Lookup("heat", Selection((str(first),)))).text.startswith(
        f"Row {first} had yield strength 290 MPa"
    )
    text = run(bare, Lookup("failures"), limits=(Limit(YIELD, 300),)).text
    assert text.startswith("3 of 24 rows failed")
    assert "heat" not in text.lower()


@pytest.mark.parametrize(
    ("lookup", "message"),
    [
        (Lookup("summary", MARCH), "have no dates"),
        (Lookup("summary", per="month"), "have no dates"),
        (Lookup("list", Selection(latest=5)), "have no dates"),
        (Lookup("failures"), "no specification for yield strength. State one"),
        (Lookup("heat", Selection(("H101",))), "no identifiers"),
        (Lookup("summary", Selection(where=(Condition("Furnace", 1),))), "give North or South"),
        (Lookup("summary", Selection(where=(Condition("Furnace", levels=("East",)),))), "Unknown Furnace"),
        (Lookup("summary", Selection(where=(Condition("Si", 2, 1),))), "admit no value"),
        (Lookup("summary", Selection(where=(Condition("Mg", 1),))), "Unknown column"),
        (Lookup("summary", replace(APRIL, last_day=MARCH.last_day)), "before it starts"),
        (Lookup("summary", Selection(first_day="2026-03-01")), "must be dates"),
        (Lookup("summary", Selection(), Selection()), "same records"),
        (Lookup("list", most=0), "from 1 up"),
        (Lookup("list", per="month"), "cannot take"),
        (Lookup("summary", by="Furnace", per="month"), "one way at a time"),
        (Lookup("guess"), "cannot have 'guess'"),
    ],
)
def test_refusals_name_the_cause(bare, lookup, message):
    with pytest.raises((BadValueError, UnknownNameError), match=message):
        run(bare, lookup)


def test_doubt_about_day_and_month_is_passed_on(table):
    days = [f"0{1 + n % 9}/0{1 + n * 5 % 7}/2026" for n in range(len(table))]
    model = isoline.fit(table.assign(Date=days), outputs=[YIELD], estimator="closed-form")
    with pytest.raises(BadValueError) as refusal:
        run(model, Lookup("summary", MARCH))
    assert str(refusal.value) == model.ledger.date_doubt


@pytest.mark.parametrize("name", ["weld", "weld-ni", "cct"])
def test_models_with_no_measured_records_decline(name):
    with pytest.raises(BadValueError, match="no measured records"):
        run(name, Lookup("summary"))


@pytest.mark.parametrize(
    ("names", "typed", "wanted"),
    [
        *((["H24817", "H2481", "H248170"], typed, ["H24817"]) for typed in ("24817", "h24817", "#24817", "H-024817")),
        *((["0024817", "24818"], typed, ["0024817"]) for typed in ("24817", "H24817", "# 24817")),
        *((["H24817"], typed, []) for typed in ("2481", "4817", "24871", "A24817", "24817A", "248-17", "H", "")),
        (["24817A", "24817B"], "24817", []),
        (["A7", "B7"], "7", ["A7", "B7"]),
        (["7", "A7"], "7", ["7"]),
        (["h12", "H12"], "H12", ["H12"]),
        (["012", "0012"], "12", ["012", "0012"]),
        (["1.05"], "1.5", []),
        (["12"], "row 12", []),
        (["Alpha"], "ALPHA", ["Alpha"]),
    ],
)
def test_identifiers_match_in_any_spelling_and_never_nearly(names, typed, wanted):
    assert [names[index] for index in Identifiers(names).matches(typed)] == wanted


@given(st.integers(0, 10**6), st.integers(0, 10**6), st.sampled_from(["", "H", "#", "00"]))
def test_another_number_is_another_heat(number, typed, prefix):
    assert bool(Identifiers([f"H{number}"]).matches(f"{prefix}{typed}")) == (number == typed)


def test_an_unknown_heat_gets_a_suggestion_and_no_answer(model):
    with pytest.raises(UnknownNameError, match=r"no heat 'B101'.*Did you mean H101\?"):
        run(model, Lookup("heat", Selection(("B101",))))


def test_an_identifier_stays_text(model):
    answer = run(model, Lookup("heat", Selection((ODD_NAME,))))
    assert ODD_NAME in answer.text
    with pytest.raises(UnknownNameError) as refusal:
        run(model, Lookup("heat", Selection(("\x1b[2J" + "9" * 5000,))))
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 200
    # As mathematical markup the name would not parse, and as XML it would not close.
    assert ElementTree.fromstring(answer.plot("svg")).tag.endswith("svg")


@pytest.mark.parametrize("lookup", LOOKUPS, ids=lambda lookup: lookup.ask)
def test_the_judge_refuses_each_figure_once_it_is_changed(model, lookup):
    sentences = built_in(analyse(model, Query("records", lookup=lookup)), "engineer").sentences
    claims = [claim for one in sentences for claim in one.claims if isinstance(claim.measure, Recorded | Entry)]
    assert claims
    for claim in claims:
        wrong = replace(claim.relation, value=claim.relation.value + 2 * claim.relation.resolution)
        assert judge(model, claim).holds
        assert judge(model, replace(claim, relation=wrong)).holds is False


@pytest.mark.parametrize("lookup", LOOKUPS, ids=lambda lookup: lookup.ask)
def test_a_stored_lookup_comes_back_whole_and_is_drawn_again(model, lookup, tmp_path):
    chat = SavedChat(model, store=Store(tmp_path))
    answer = chat.run(Query("records", lookup=lookup))
    resumed = SavedChat.resume(chat.id, store=Store(tmp_path))
    assert resumed.turns[0].steps[0].query == answer.query
    assert resumed.context == chat.context
    assert resumed.turns[0].answer == json.loads(json.dumps(answer.to_data(), allow_nan=False))
    assert resumed.plot(resumed.turns[0], "svg").startswith(b"<?xml")


@pytest.mark.parametrize(
    "text",
    [
        "23 heats failed.",
        "The mean yield strength in March was 315 MPa.",
        "The lowest yield strength measured was 290 MPa.",
        "The highest yield strength we recorded was 328 MPa.",
        "The average yield strength of the heats with Si of 0.9 wt% is 400 MPa.",
        "The latest heat had a yield strength of 315 MPa.",
        "Our heats have a mean yield strength of 315 MPa.",
        "Heat H101 was low. Its yield strength was 290 MPa.",
        "We looked at the March heats. The mean yield strength is 315 MPa.",
    ],
)
def test_a_text_about_the_records_is_never_held_against_predictions(model, text):
    report = isoline.check(model, text)
    assert report.verdict == "unverified"
    assert "supported" not in [sentence.verdict for sentence in report.sentences]


@pytest.mark.parametrize("lookup", LOOKUPS, ids=lambda lookup: lookup.ask)
def test_nor_is_an_answer_unless_its_claims_are_known(model, lookup):
    findings = run(model, lookup).blocks[0]
    assert {one.verdict for one in isoline.check(model, findings.text).sentences} <= {"unverified", "background"}
    quoted = next(sentence for sentence in findings.sentences if sentence.claims)
    assert isoline.check(model, quoted.text, known={quoted.text: quoted.claims}).verdict == "supported"


def test_the_text_can_turn_back_to_the_model(model):
    text = "Heat H101 was low. At 0.9 wt% Si the model predicts a yield strength of 900 MPa."
    assert [sentence.verdict for sentence in isoline.check(model, text).sentences] == ["unverified", "contradicted"]
