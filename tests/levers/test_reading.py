import pytest
from hypothesis import given
from hypothesis import strategies as st

from isoline.explainers.query import Limit

BINDER = "Cement + Slag + Fly ash"


@pytest.fixture(scope="session")
def read(models, last_reading):
    return lambda model, turns: last_reading(models[model], turns)


@pytest.mark.parametrize(
    ("model", "text", "rules"),
    [
        ("bare mix", "strongest mix with cement plus slag under 400", [("Cement + Slag", None, 400)]),
        ("bare mix", "strongest mix, don't let the sum of cement and slag exceed 380", [("Cement + Slag", None, 380)]),
        ("bare mix", "Binder (cement and slag together) up to 380. Strongest setting?", [("Cement + Slag", None, 380)]),
        ("bare mix", "strongest mix, keep total binder at 400", [(BINDER, 400, 400)]),
        ("bare mix", "best strength with no more than 350 kg of binder", [(BINDER, None, 350)]),
        ("bare mix", "strongest mix, water/cement at most 0.45", [("Water / Cement", None, 0.45)]),
        ("bare mix", "window for 35 MPa with max w/c 0.55", [("Water / Cement", None, 0.55)]),
        ("bare mix", "strongest, water to cement ratio between 0.4 and 0.5", [("Water / Cement", 0.4, 0.5)]),
        ("bare mix", "strongest with fly ash at most 30% of the binder", [(f"Fly ash / ({BINDER})", None, 0.3)]),
        ("bare mix", "strongest with at least twice as much cement as slag", [("Cement - 2 * Slag", 0, None)]),
        ("bare mix", "strongest with w/c under 0.6 // make that 0.55", [("Water / Cement", None, 0.55)]),
        ("bare mix", "strongest with w/c under 0.6 // and at 90 days?", [("Water / Cement", None, 0.6)]),
        ("bare mix", "strongest with w/c under 0.6 // forget the w/c limit", []),
        ("bare mix", "strongest, cement and slag summing to 400 or less", [("Cement + Slag", None, 400)]),
        ("bare mix", "strongest, cement + slag at least 300 but no more than 400", [("Cement + Slag", 300, 400)]),
        ("mix", "strongest with w/b below 0.4", [("Water/binder", None, 0.4)]),
        ("mix", "strongest for under 55 per m3", [("cost", None, 55)]),
        ("mix", "how strong can I get without spending more than $60/m3?", [("cost", None, 60)]),
        ("mix", "I've got a budget of 70 per cubic metre. What's the best strength?", [("cost", None, 70)]),
        ("steel", "highest yield, Mn + Cr no more than 2.5", [("Mn + Cr", None, 2.5)]),
        ("steel", "highest yield with Cr at least 0.8 times Mn", [("Cr / Mn", 0.8, None)]),
        ("steel", "need 480 MPa but CE can't exceed 0.43", [("CE", None, 0.43)]),
        ("steel", "highest yield with Mn - Cr/2 >= 0.5", [("Mn - Cr / 2", 0.5, None)]),
        ("steel", "highest yield with Mn and Cr each under 1.5", [("Mn", None, 1.5), ("Cr", None, 1.5)]),
        ("steel", "highest yield with Mn and Cr under 1.5 // the sum", [("Mn + Cr", None, 1.5)]),
        ("steel", "is yield at 1.2 Mn + 0.8 Cr above 500?", []),
        ("steel", "map of yield over Mn/Cr", []),
    ],
)
def test_limits_on_formulas(read, model, text, rules):
    assert [(rule.of.spoken(str), rule.low, rule.high) for rule in read(model, text).query.rules] == rules


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("replace 50 kg of cement with fly ash", {"Cement": -50, "Fly ash": 50}),
        ("at 300 cement, swap 20% of the cement for slag", {"Cement": -60, "Slag": 60}),
        ("substitute slag for 50 kg of cement", {"Cement": -50, "Slag": 50}),
        ("substitute 50 kg of cement with slag", {"Cement": -50, "Slag": 50}),
        ("50 kg less cement and 70 more slag", {"Cement": -50, "Slag": 70}),
        ("at 80 slag, replace all the slag with fly ash", {"Slag": -80, "Fly ash": 80}),
        ("use 30 kg slag instead of 30 kg cement", {"Cement": -30, "Slag": 30}),
        ("take out 40 kg of cement and put in the same amount of slag", {"Cement": -40, "Slag": 40}),
        ("what if slag takes the place of 70 kg of the cement?", {"Cement": -70, "Slag": 70}),
        ("80 kg fly ash in, 80 kg cement out", {"Cement": -80, "Fly ash": 80}),
        ("what if fly ash replaces 60 kg of cement?", {"Cement": -60, "Fly ash": 60}),
        ("knock 40 kg off the cement and put it back as slag", {"Cement": -40, "Slag": 40}),
        ("replace cement with fly ash // 60 kg", {"Cement": -60, "Fly ash": 60}),
        ("replace 50 kg of cement with fly ash // and 100 kg?", {"Cement": -100, "Fly ash": 100}),
        ("replace 50 kg of cement with fly ash // with slag instead?", {"Cement": -50, "Slag": 50}),
        ("replace 50 kg of cement with fly ash // and at 90 days?", {"Cement": -50, "Fly ash": 50}),
    ],
)
def test_a_replacement_moves_both(read, text, moves):
    query = read("bare mix", text).query
    assert query.kind == "change"
    assert {name: end - query.start[name] for name, end in query.end.items()} == pytest.approx(moves)


def test_a_second_amount_starts_afresh_unless_it_is_another(read):
    first = "at 400 cement, replace 50 kg of cement with slag"
    assert read("bare mix", f"{first} // and 80 kg?").query.end["Cement"] == 320
    assert read("bare mix", f"{first} // another 30?").query.start["Cement"] == 350


def test_per_cent_of_an_element_is_an_amount_or_a_share_by_its_size(read):
    assert read("weld-cr", "at 1.5 Mn, replace 0.2% Mn with Cr").query.end["Mn"] == 1.3
    assert read("weld-cr", "at 1.5 Mn, replace 20% of the Mn with Cr").query.end["Mn"] == 1.2


@pytest.mark.parametrize("text", ["yield from furnace A in place of B", "instead of B, what yield from furnace A?"])
def test_what_is_replaced_is_the_start(read, text):
    assert read("steel", text).query.end == {"Furnace": "A"}


@pytest.mark.parametrize("text", ["Cr is dear. Cheapest that passes?", "all the yield I can get"])
def test_an_optimum_with_every_input_free(read, text):
    query = read("steel", text).query
    assert (query.kind, query.inputs) == ("optimise", ())


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("lowest running cost that passes", ()),
        ("get the alloy bill down as far as possible and stay in spec", ()),
        ("cheapest alloying for 520 MPa", ("Mn", "Cr")),
        ("What is the cheapest Mn that keeps yield above 500?", ("Mn",)),
        ("Lowest cost Mn and Cr that keeps yield above 500?", ("Mn", "Cr")),
    ],
)
def test_ways_to_ask_for_the_least_cost(read, text, free):
    query = read("steel", text).query
    assert (query.aims, query.inputs) == ({"cost": "min"}, free)


def test_a_saving_and_a_test_are_both_answered(ask):
    change, test = ask("steel", "Cut Mn from 1.5 to 1.3. What do I save, and do we still pass?").facts
    assert (change.query.kind, change.query.computed) == ("change", ("cost",))
    assert (test.query.at, test.query.limits) == ({"Mn": 1.3}, (Limit("Yield strength", low=500),))


@pytest.mark.parametrize(("word", "named"), [("machinable", ("machinable",)), ("passing", ())])
def test_what_must_still_hold_is_read_or_named(read, word, named):
    assert read("steel", f"highest yield, still {word}").passed_over == named


def test_a_bare_value_goes_to_the_setting_that_has_it(read):
    assert read("bare mix", "strength at 300 cement // at 90?").query.at == {"Cement": 300, "Age": 90}


def test_a_category_or_an_axis_is_not_an_amount(read):
    query = read("steel", "replace furnace A with B").query
    assert (query.kind, query.start, query.end) == ("change", {"Furnace": "A"}, {"Furnace": "B"})
    query = read("bare mix", "map strength over cement and water // swap water for slag").query
    assert (query.kind, query.inputs) == ("map", ("Cement", "Slag"))


@pytest.mark.parametrize(
    ("model", "text", "costs"),
    [
        ("bare mix", "cement costs 0.12 per kg, fly ash 0.04", {"Cement": 0.12, "Fly ash": 0.04}),
        ("bare mix", "with cement at $120/tonne and slag at $60/tonne", {"Cement": 0.12, "Slag": 0.06}),
        ("bare mix", "prices: cement 110 €/t, slag 70, water is free", {"Cement": 0.11, "Slag": 0.07, "Water": 0}),
        ("bare mix", "cement is 12 cents a kilo, slag 0.05, water 180", {"Cement": 0.12, "Slag": 0.05}),
        ("bare mix", "0.12 per kg for cement and 0.04 per kg for slag", {"Cement": 0.12, "Slag": 0.04}),
        ("bare mix", "cement costs 120 and slag 60 per tonne", {"Cement": 0.12, "Slag": 0.06}),
        ("steel", "Cr has gone to €3/kg", {"Cr": 30}),
        ("steel", "Mn costs 2 per 0.1 wt%", {"Mn": 20}),
    ],
)
def test_prices_are_per_unit_of_the_input_and_last(read, model, text, costs):
    wish = "cheapest for 45 MPa" if model == "bare mix" else "cheapest that passes"
    for turns in (f"{text}. {wish}", f"{text} // {wish}", f"{text} // how many records are there? // {wish}"):
        query = read(model, turns).query
        assert (query.aims, query.costs) == ({"cost": "min"}, pytest.approx(costs))


@pytest.mark.parametrize(
    "text",
    [
        "highest yield, I can't change Cr",
        "Cr is fixed by the supplier. Highest yield?",
        "Our supplier fixes the Cr. Best yield?",
        "highest yield, Cr must stay where it is",
        "highest yield // I have no control over Cr",
        "Cr isn't something I can control; best yield?",
        "best yield, Cr is not my call // given",
        "Cr is a headache. What is the best yield? // given",
    ],
)
def test_a_question_can_mark_an_input_as_given(read, text):
    query = read("steel", text).query
    assert (query.given, query.inputs, query.at) == (("Cr",), ("Mn", "Furnace"), {})


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("will 1.2 Mn pass?", "predict"),
        ("is 1.2 Mn 1 Cr in spec?", "predict"),
        ("what's the chance of passing at 1.2 Mn?", "predict"),
        ("would we still pass if we replaced 0.1 Mn with Cr?", "predict"),
        ("what settings keep us in spec?", "window"),
        ("cheapest that passes", "optimise"),
        ("lowest CE that meets spec", "optimise"),
    ],
)
def test_the_recipes_specification_serves_where_no_limit_is_stated(read, text, kind):
    query = read("steel", text).query
    assert (query.kind, query.limits) == (kind, (Limit("Yield strength", 500),))


def test_numbers_that_could_be_no_settings_are_prices_in_a_question_of_cost(read):
    query = read("bare mix", "with cement at 0.1 and slag at 0.05, water 180, cheapest for 30 MPa").query
    assert (query.costs, query.at) == ({"Cement": 0.1, "Slag": 0.05}, {"Water": 180})


@pytest.mark.parametrize(
    "text", ["maximise 28-day strength", "highest 28 day strength", "cheapest for 40 MPa by 28 days"]
)
def test_the_age_of_a_strength_is_held_and_not_bounded(read, text):
    assert read("mix", text).query.at == {"Age": 28}


def test_an_input_that_is_named_in_a_change_is_never_passed_over(read):
    assert "slag" in read("bare mix", "cut cement by 40 kg, the slag takes over").message


def test_a_stated_limit_comes_before_the_recipes(read):
    assert read("steel", "cheapest that meets a spec of 530 MPa").query.limits == (Limit("Yield strength", 530),)


@pytest.mark.parametrize(
    ("model", "text", "words"),
    [
        ("mix", "the effect of water/binder", "follows from water, cement, slag and fly ash"),
        ("mix", "strength at w/b 0.45", "follows from water"),
        ("bare mix", "does a lower water to cement ratio help at 300 cement?", "follows from water and cement"),
        ("steel", "what if CE goes up by 0.05?", "follows from Mn and Cr"),
        ("steel", "rank the inputs with CE under 0.4", "follows from Mn and Cr"),
        ("bare mix", "cheapest mix that makes 40 MPa", "in the question, as in"),
        ("bare mix", "will it pass at 300 cement?", "What limit"),
        ("bare mix", "replace cement with slag", "How much cement"),
        ("bare mix", "replace 50 kg of cement with age", "units of cement and age differ"),
        ("bare mix", "replace 50 kg of cement with slag and fly ash", "one input at a time"),
        ("bare mix", "replace 50 kg of cement with slag and 10 kg of water with fly ash", "one replacement at a time"),
        ("bare mix", "strongest mix with cement + age under 400", "different units"),
        ("bare mix", "cement and slag cost 0.12 and 0.06. Cheapest for 45 MPa", "cannot read"),
        ("mix", "cement price is up 10%, cheapest mix in spec?", "cannot read"),
        ("mix", "strongest mix for under €50", "counted in $/m³"),
        ("mix", "strongest mix on a budget", "cannot read"),
        ("mix", "best strength per dollar", "cannot divide"),
        ("steel", "highest yield where Mn exceeds Cr by at least 0.8", "cannot read"),
        ("steel", "highest yield with Mn and Cr under 1.5", "on each"),
    ],
)
def test_what_cannot_be_read_is_asked_about_and_kept_from_the_planner(read, model, text, words):
    reading = read(model, text)
    assert reading.status == "clarify"
    assert words in reading.message
    assert reading.needs_consent or words == "What limit"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Mn costs a fortune, what does it do to yield?", "effect"),
        ("To cut cost I want the lowest Mn that gives 500 MPa", "inverse"),
        ("Cost is a worry. What is the yield at 1.2 Mn?", "predict"),
    ],
)
def test_cost_as_a_motive_changes_nothing(read, text, kind):
    query = read("steel", text).query
    assert (query.kind, query.aims, query.computed) == (kind, {}, ())


WORDS = """replace swap with for of cement slag water age w/c binder + plus minus / ( ) x times ratio total and , .
under at least between to cheapest cost costs $ per kg m3 budget strongest
0 0.5 50 20% -3 1e9 half all can't change keep"""


@given(words=st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12))
def test_no_run_of_these_words_breaks_the_answer(ask, words):
    before = "strongest with w/c under 0.6" if len(words) % 2 else "replace 50 kg of cement with slag"
    assert ask("mix", f"{before} // {' '.join(words)}").text
