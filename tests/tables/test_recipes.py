import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import isoline
from isoline.cli.app import app
from isoline.data.recipe import DATE_ORDERS, Recipe
from isoline.data.tables.dataset import prepare
from isoline.errors import RecipeError

OUTPUT = 'outputs = ["Yield strength"]\n'
TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\u00a0")).map(str.strip)
TEXTS = st.lists(TEXT, max_size=3).map(tuple)
NAMES = TEXT.map("A{}".format)
RECIPES = st.builds(
    Recipe,
    **dict.fromkeys(["outputs", "inputs", "ignored", "group", "given", "specs", "limits", "exclude_heats"], TEXTS),
    **dict.fromkeys(["sheet", "estimator", "cost_unit", "rows_of"], TEXT),
    **dict.fromkeys(["heat", "date"], st.none() | TEXT),
    **dict.fromkeys(["derived", "units"], st.dictionaries(NAMES, TEXT, max_size=2)),
    date_order=st.sampled_from(["", *DATE_ORDERS]),
    test_conditions=st.none() | TEXTS,
    exclude_rows=st.lists(st.integers(1, 10**6), max_size=40).map(tuple),
    augment=st.none() | st.booleans(),
    costs=st.dictionaries(NAMES, st.floats(allow_nan=False, allow_infinity=False), max_size=2),
    aliases=st.dictionaries(NAMES, TEXTS, max_size=2),
)


@pytest.fixture
def log(heats):
    days = [f"{1 + row % 28:02}/{1 + row // 28:02}/2026" for row in range(60)]
    silicon = np.random.default_rng(1).uniform(0.2, 0.5, 60).round(3)
    return heats.assign(
        **{"Si (wt%)": silicon, "Heat": [f"{row:04}" for row in range(60)], "Date": days, "Operator": "AB"},
        **{"Tensile strength (MPa)": heats["Yield strength (MPa)"] + 300 * silicon},
    )


def followed(table, text):
    return prepare(table, recipe=Recipe.from_text(text))


@given(RECIPES, RECIPES)
def test_a_recipe_survives_being_written_and_edited(first, second):
    text = f"# mine\n{first.to_text()}"
    assert Recipe.from_text(text) == first
    edited = replace(second, text=text).to_text()
    assert Recipe.from_text(edited) == second
    assert edited.startswith("# mine\n")


@given(
    RECIPES, st.sampled_from(["# bare", 'outputs = "y"', "costs = {a = 1}", "units.a = 'MPa'", "[derived]\na = 'b'"])
)
def test_a_short_recipe_takes_any_choices(recipe, text):
    assert Recipe.from_text(replace(recipe, text=text).to_text()) == recipe


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("concrete.xls", "strength"),
        ("tempering.csv", "Final hardness"),
        ("steel_strength.csv", "yield strength"),
        ("aluminium.csv", "Tensile Strength"),
        ("cct_atlas.csv", "HV"),
    ],
)
def test_the_written_recipe_prepares_a_measured_table_the_same_way(shared, name, output):
    first = prepare(shared(f"data/{name}"), output)
    again = followed(shared(f"data/{name}"), first.recipe.to_text())
    for part in ("inputs", "outputs", "balance", "parts", "practice", "has_heats", "recipe"):
        assert getattr(again, part) == getattr(first, part)
    for part in ("x", "y", "groups"):
        np.testing.assert_array_equal(getattr(again, part), getattr(first, part))


def test_next_months_table_may_be_sorted_widened_and_in_other_units(log):
    first = followed(log, OUTPUT + 'exclude_heats = [7, "9999"]')
    later = log.iloc[11::-1, ::-1].assign(Cu=np.linspace(0.1, 0.2, 12))
    later["Yield strength (GPa)"] = later.pop("Yield strength (MPa)") / 1000
    second = followed(later, first.recipe.to_text())
    assert [v.name for v in second.inputs] == ["Mn", "Soak temperature", "Si"]
    np.testing.assert_allclose(second.y[::-1], first.y[:11])
    # These days alone could be months.
    np.testing.assert_array_equal(second.ledger.days[10::-1], first.ledger.days[:11])
    assert "The recipe does not mention Cu. Add each to its inputs, or to ignored." in second.notes
    assert "The recipe excludes '9999', but Heat has none such." in second.notes


def test_a_renamed_column_is_an_error_until_it_has_an_alias(log):
    text = prepare(log, "Yield").recipe.to_text()
    renamed = log.rename(columns={"Soak temperature (°C)": "Second soak temperature (°C)"})
    with pytest.raises(
        RecipeError, match=r"In inputs: .*no column 'Soak temperature'. Did you mean 'Second soak temperature'"
    ):
        followed(renamed, text)
    aliased = text.replace("\n[aliases]", '\n[aliases]\n"Soak temperature" = ["Second soak temperature", "TS"]')
    soak = followed(renamed, aliased).inputs[1]
    assert (soak.name, soak.aliases[-1]) == ("Soak temperature", "TS")


def test_row_numbers_hold_for_one_file_only(log, saved):
    path = saved(log.to_csv(index=False))
    text = prepare(path, "Yield").recipe.to_text().replace("exclude_rows = []", "exclude_rows = [2]")
    assert followed(path, text).ledger.rows[0] == 3
    with pytest.raises(RecipeError, match="rows_of does not match"):
        followed(saved(log[::-1].to_csv(index=False)), text)


def test_the_plants_practice_is_bound_to_exact_names(log):
    practice = followed(
        log.assign(V=0.05),
        OUTPUT
        + """given = ["silicon", "V"]
        specs = ["yield >= 0.38 GPa", "UTS <= 600"]
        limits = ["manganese + Si + V <= 1.6", "CE <= 0.3"]
        costs = {mn = 20, V = 300}
        derived = {CE = "Mn/6 + V/5"}""",
    ).practice
    assert (practice.given, practice.costs) == (("Si",), {"Mn": 20})
    assert {name: rule.low for name, rule in practice.specs.items()} == {"Yield strength": 380}
    assert [rule.of.text for rule in practice.limits] == ["`Mn` + `Si` + (0.05)", "`CE`"]
    assert practice.derived[0].formula.text == "`Mn`/6 + (0.05)/5"


@pytest.mark.parametrize(
    ("header", "is_condition"),
    [
        *((header, True) for header in ("Age (day)", "Age at test (d)", "Test temperature (°C)", "Charpy temp (°C)")),
        *((header, False) for header in ("Ageing time (h)", "Tempering temperature (°C)", "Age hardening time (h)")),
    ],
)
def test_plain_test_conditions_are_marked_unless_the_recipe_says_otherwise(heats, header, is_condition):
    table = heats.assign(**{header: [7, 28, 56] * 20})
    dataset = followed(table, OUTPUT)
    assert dataset.practice.test_conditions == (dataset.inputs[2].name,) * is_condition
    assert followed(table, OUTPUT + "test_conditions = []").practice.test_conditions == ()
    added = prepare(table, "Yield", test_conditions=["Mn"]).recipe.test_conditions
    assert added == (*dataset.practice.test_conditions, "Mn")


def test_points_under_the_tables_own_header_are_converted_as_the_table_was(heats):
    recipe = Recipe.from_text(OUTPUT + "units\u00a0= {'Soak temperature' = 'K'}")
    model = isoline.fit(heats, estimator="cae-paper", recipe=recipe)
    in_celsius, in_kelvin = model.predict({"Soak temperature (°C)": 550}), model.predict({"Soak temperature": 823.15})
    assert in_celsius["Yield strength"][0] == pytest.approx(in_kelvin["Yield strength"][0])
    assert in_kelvin["in_range"][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("givn = []", "Line 2 of the recipe has the unknown key 'givn'. Did you mean given?"),
        ("[unit]", "Line 2 of the recipe has the unknown key 'unit'. Did you mean units?"),
        ("given = [Mn]", "not valid TOML.*line 2"),
        ("\ngiven = 1.5", r"Line 3 of the recipe gives given a wrong value. Write given = \["),
        ("[units]\nspecs = []", r"Line 3 of the recipe has specs under \[units\]"),
        ("[costs]\nMn = nan", "gives costs a wrong value"),
        ("date_order = 'dmy'", "Choose day-first"),
        ("inputs = ['Mn', 'Soak temprature']", "In inputs: .*Did you mean 'Soak temperature'"),
        ("ignored = ['Sii']", "In ignored: .*Did you mean 'Si'"),
        ("inputs = ['Mn', 'Si']\nignored = ['Si']", "Si under both"),
        ("given = ['Mo']", "In given: Unknown name 'Mo'"),
        ("given = ['Heat']", "In given: Heat is not an input"),
        ("specs = ['Mn <= 1']", "In specs: .*under limits"),
        ("limits = ['Yield >= 1']", "In limits: .*under specs"),
        ("units = {Mnn = 'wt%'}", "In units: .*Did you mean 'Mn'"),
        ("units = {Mn = 'MPa'}", "In units: Mn is in wt%"),
        ("aliases = {Mn = 'Si'}", "In aliases: Si is a column of its own"),
        ("heat = ''\nexclude_heats = [1]", "no column of your table identifies heats"),
        ("derived = {X = 'Mn + Operator'}", "In derived 'X': Operator does not hold numbers"),
        ("derived = {X = 'X + 1'}", "In derived 'X': Unknown name 'X'"),
        ("derived = {X = 'Mn / 0'}", "no value in any row"),
        ("ignored = ['Si']\nderived = {X = 'Mn / Si'}", "Si is not an input. Add it"),
        ("given = ['X']\nderived = {X = 'Mn / Si'}", "X is computed from Mn and Si"),
        ("#" * 200_000, "200,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_names_its_place_and_the_fix(log, text, words):
    with pytest.raises(RecipeError, match=words):
        followed(log, OUTPUT + text)


def test_a_formula_replaces_the_tables_own_column(log):
    typed = (log["Mn (wt%)"] / log["Si (wt%)"]).round(2)
    typed[4] = 9
    dataset = followed(log.assign(**{"Mn/Si": typed}), OUTPUT + "derived = {'Mn/Si' = 'Mn/Si'}")
    assert [v.name for v in dataset.inputs] == ["Mn", "Soak temperature", "Si"]
    assert any("disagrees in 1 row, starting at row 5: 9 in the table" in note for note in dataset.notes)


def test_a_column_derived_from_results_is_an_output_and_never_a_feature(log):
    derived = "derived = {'Yield/tensile' = 'Yield strength / UTS'}"
    assert followed(log, OUTPUT + derived).practice.derived == ()
    log.loc[0, "Tensile strength (MPa)"] *= 10
    dataset = followed(log, f"outputs = 'Yield/tensile'\nspecs = 'Yield/tensile <= 0.85'\n{derived}")
    np.testing.assert_allclose(dataset.y[:, 0], (log["Yield strength (MPa)"] / log["Tensile strength (MPa)"])[1:])
    assert (len(dataset.inputs), dataset.practice.specs["Yield/tensile"].high) == (3, 0.85)


@pytest.fixture
def run(log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log.to_csv("log.csv", index=False)

    def command(*words):
        result = CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    return command


FIT = ("fit", "log.csv", "-o", "model", "--estimator", "cae-paper")


def test_fit_writes_a_recipe_that_every_command_accepts(run):
    path = run(*FIT, "--output", "yield", "--spec", "yield >= 380", "--given", "Si")["recipe"]
    card = isoline.load("model").card
    assert (path, card.practice.given, len(card.fingerprint)) == ("model.recipe.toml", ("Si",), 64)
    assert isoline.fit("log.csv", recipe=path).card.accuracy == card.accuracy
    assert isoline.fit("log.csv", recipe=isoline.Recipe.from_text(card.recipe)).card.practice == card.practice
    predict = ("predict", "log.csv", "--recipe", path, "--at", "Mn=1")
    before = run(*predict)
    Path(path).write_text(Path(path).read_text("utf-8").replace("heats = []", "heats = [1, 2]"), "utf-8")
    assert run(*predict) != before


def test_fit_replaces_only_a_recipe_that_nobody_has_edited(run):
    path = Path(run(*FIT, "--output", "yield")["recipe"])
    assert run(*FIT, "--output", "yield", "--given", "Mn")["recipe"] == path.name
    edited = path.read_text("utf-8").replace('given = ["Mn"]', 'given = [\n  "Mn", # scrap\n]')
    path.write_text(edited, "utf-8")
    assert run(*FIT, "--recipe", path.name)["recipe"] == path.name
    second = Path(run(*FIT, "--recipe", path.name, "--given", "Si")["recipe"])
    assert (Recipe.of(second).given, "# scrap" in second.read_text("utf-8")) == (("Mn", "Si"), True)
    assert run(*FIT, "--output", "yield")["recipe"] == "model.recipe-3.toml"
    assert path.read_text("utf-8") == edited


@pytest.mark.parametrize("part", [".a", ' . "a\\""', ".'a'"])
def test_a_key_of_many_parts_is_refused_before_it_is_parsed(part):
    with pytest.raises(RecipeError, match="over 20 parts"):
        Recipe.from_text(f"a{part * 1000} = 1")
    assert len(Recipe.from_text(f"exclude_heats = {['1.2.3'] * 1000}").exclude_heats) == 1000
