"""Nothing that a question lays down is lost without a word."""

import numpy as np
import pandas as pd
import pytest

import isoline
from isoline.explainers.query import Limit

INF = float("inf")


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("cheapest chemistry that passes", ("Mn", "Cr")),
        ("I can't change the chemistry. Best yield?", ("Furnace",)),
        ("best yield by adjusting Cr", ("Cr",)),
        ("best yield // keep Cr where it is", ("Mn", "Furnace")),
    ],
)
def test_what_a_search_varies(ask, text, free):
    assert ask("steel", text).facts[0].free == free


@pytest.mark.parametrize(
    ("model", "text"),
    [
        ("mix", "strongest mix with either slag or fly ash"),
        ("mix", "strongest mix changing only two things"),
        ("mix", "strongest mix with half the cement"),
        ("mix", "strongest for at most 5 dollars more"),
        ("mix", "take out the slag and use more fly ash instead"),
        ("mix", "replace 50 kg of cement with slag // half slag, half fly ash instead"),
        ("bare mix", "which mix is most cheap for 40 MPa?"),
        ("bare mix", "strongest with total powder under 450"),
    ],
)
def test_what_cannot_be_kept_is_asked_about(ask, model, text):
    assert ask(model, text).status == "clarify"


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("max 7d strength", {"Age": 7}),
        ("slag is unavailable, what's the cheapest passing mix?", {"Slag": 0}),
        ("what matters most at 7 days? // and the strongest mix?", {"Age": 7}),
    ],
)
def test_what_a_search_holds(ask, text, at):
    query = ask("mix", text).query
    assert (query.kind, query.at) == ("optimise", at)


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("cheapest with 5 MPa to spare", 45),
        ("cheapest 3 MPa above spec", 43),
        ("cheapest for 42 MPa // and 45?", 45),
        ("cheapest settings for 44 MPa", 44),
        ("economical mix for 44 MPa", 44),
        ("Strength is a worry, they want 44 min. Cheapest way?", 44),
    ],
)
def test_a_limit_counts_from_the_right_place(ask, text, least):
    assert ask("mix", text).query.limits == (Limit("Strength", least, INF),)


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("40 kg cement out, slag in", {"Cement": -40, "Slag": 40}),
        ("Cement is dear. Say we took out 30 kg and put in slag instead?", {"Cement": -30, "Slag": 30}),
        ("replace 40 kg of cement with slag // only half as far?", {"Cement": -20, "Slag": 20}),
        ("replace 40 kg of cement with slag // the other way round", {"Cement": 40, "Slag": -40}),
        ("replace 40 kg of cement with slag // and using fly ash instead of slag?", {"Cement": -40, "Fly ash": 40}),
    ],
)
def test_replacements_in_two_halves_and_their_follow_ups(ask, text, moves):
    query = ask("mix", text).query
    assert {name: end - query.start[name] for name, end in query.end.items()} == pytest.approx(moves)


def test_a_category_in_place_of_another_is_a_move_from_it(ask):
    query = ask("steel", "yield if we use furnace B in place of furnace A").query
    assert (query.start, query.end) == ({"Furnace": "A"}, {"Furnace": "B"})


def test_how_much_of_one_input_replaces_another(ask):
    answer = ask("steel", "at 1.21 Mn and 1 Cr, how much Cr replaces 0.21 Mn for the same yield?")
    # The planted effects are 260 and 150 times the square roots.
    assert answer.facts[0].found["Cr"] == pytest.approx((1 + 260 * 0.1 / 150) ** 2, abs=0.08)
    assert "more Cr than at the start" in answer.text


@pytest.mark.parametrize("text", ["cheapest with the same yield", "can we cut cost without losing yield?"])
def test_a_result_can_be_kept_as_it_is(ask, models, text):
    now = models["steel"].mean("Yield strength", models["steel"].typical()[None])[0]
    assert ask("steel", text).query.limits[0].low == pytest.approx(now, abs=0.5)


def test_a_number_goes_to_the_output_that_is_named(ask):
    assert ask("weld-cr", "which Mn gives 600 MPa at Cr 1? For tensile strength.").query.outputs == (
        "tensile_strength",
    )


def test_an_optimum_chooses_among_the_categories_that_are_left():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"Mn (wt%)": random.uniform(1, 2, 150), "Press": random.choice(["P1", "P2", "P3"], 150)})
    gain = table["Press"].map({"P1": 0, "P2": 30, "P3": 60})
    table["Yield strength (MPa)"] = 400 + 50 * table["Mn (wt%)"] + gain + random.normal(0, 3, 150)
    chat = isoline.Chat(isoline.fit(table, outputs=["Yield strength"]))
    turns = "best yield on any press but P3", "with Mn under 1.5", "P2 is not available", "and on press 3?"
    assert [chat.ask(turn).facts[0].account.at["Press"] for turn in turns] == ["P2", "P2", "P1", "P3"]


def test_an_input_can_be_what_is_spared(ask, models):
    found = ask("mix", "minimise cement while staying in spec").facts[0].found
    assert found["Cement"] < models["mix"].typical()[0]


def test_an_optimum_gives_each_setting_once_and_leaves_an_idle_input_alone(ask, models):
    answer, typical = ask("steel", "cheapest that passes"), models["steel"].point(models["steel"].typical())
    found = answer.facts[0].found
    assert found["Furnace"] == typical["Furnace"]
    assert answer.text.count(f" {found['Mn']:g} wt%") == 1
    assert "The typical case costs" in answer.text


def test_a_search_says_when_it_misses_the_specification(ask):
    assert "but the recipe specifies yield strength of at least 500 MPa" in ask("steel", "lowest yield possible").text
    assert "the recipe specifies" not in ask("steel", "highest yield possible").text


def test_which_inputs_can_be_changed(ask):
    text = ask("steel", "Which inputs can I change?").text
    assert "may change Mn, Cr and furnace. Si is given" in text


@pytest.mark.parametrize("words", ["in the flat position", "for customer X", "on line 2"])
def test_words_that_are_passed_over_are_named(ask, words):
    assert f"taking no account of {words!r}" in ask("steel", f"yield at 1.2 Mn {words}").text
