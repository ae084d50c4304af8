import itertools

import numpy as np
import pandas as pd
import pytest

from isoline.data.tables.dataset import prepare
from isoline.errors import TableError, UnknownNameError

RANDOM = np.random.default_rng(1)
AMOUNTS = RANDOM.uniform(1, 9, 60).round(2)
CODES = RANDOM.integers(1, 4, 60)
SERIALS = 41000 + np.arange(60) // 3


def names(dataset):
    return [variable.name for variable in dataset.inputs]


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *(
            (header, AMOUNTS)
            for header in ("UTS", "Rm [MPa]", "A5 (%)", "Hardness (core)", "Reading (HV)", "Grain size (µm)")
        ),
        *((header, AMOUNTS) for header in ("Ferrite content (%)", "Yield/tensile ratio", "Strength 7 days", "Härte")),
        *(
            (header, AMOUNTS)
            for header in ("Charpy at -40 °C", "Transition temperature (°C)", "Wear scar diameter (mm)")
        ),
        *(
            (header, SERIALS)
            for header in ("Heat", "Heat no.", "HeatNo", "Cast #", "Coil ID", "Lot (no.)", "Chg", "Date")
        ),
        *((header, CODES) for header in ("cluster", "Class", "Replicate", "Specimen", "Year")),
        *((header, np.arange(60)) for header in ("", "Unnamed: 0", "#", "n_", "Run order")),
        *(
            (header, [f"CANARY{code}" for code in "ABC" * 20])
            for header in ("Heat", "Batch name", "Operator", "Remarks")
        ),
        ("A (%)", AMOUNTS),
        ("Status", ["OK", "NOK"] * 30),
        ("Tag", [f"K{serial}" for serial in SERIALS]),
        ("Heat", [f"24-{serial % 1000 + 100}" for serial in SERIALS]),
        *(("Heat", [f"{serial:,}".replace(",", mark) for serial in SERIALS]) for mark in ",."),
        ("Made", pd.date_range("2024-01-01", periods=60)),
        ("Made", ["05.01.2024", "06.01.2024"] * 30),
        ("Made", 20240101 + CODES),
        ("Pressure (bar)", np.full(60, 3.0)),
        ("Nb (wt%)", [0.01, 0.02, *[np.nan] * 58]),
    ],
)
def test_never_an_input_unasked(heats, header, values):
    dataset = prepare(heats.assign(**{header: values}), "Yield strength")
    assert names(dataset) == ["Mn", "Soak temperature"]
    assert any(note.startswith("Left out") for note in dataset.notes)


@pytest.mark.parametrize(
    "header",
    [
        *("Heat input (kJ/mm)", "Heat input", "Charge (kg)", "Casting speed", "Billet temperature", "Plate thickness"),
        *("Tensile test temperature (°C)", "Pressure (MPa)", "Number of passes", "Stress (MPa)", "Current density"),
        *("Al total (wt%)", "Mo", "Temper", "Time to quench", "Sample thickness (mm)", "x3"),
    ],
)
def test_a_setting_is_an_input(heats, header):
    dataset = prepare(heats.assign(**{header: AMOUNTS}), "Yield strength")
    np.testing.assert_array_equal(dataset.x[:, 2], AMOUNTS)


@pytest.mark.parametrize(
    ("header", "values", "levels"),
    [
        ("Temper", ["T6", "T4", " t6 "] * 20, ("T4", "T6")),
        ("Heat treatment", ["N", "Q+T", None] * 20, ("N", "Q+T")),
        ("Die no", [12, 7, 7] * 20, ("12", "7")),
        ("Alloy", ["6082", "6061", "6005A"] * 20, ("6005A", "6061", "6082")),
        ("Type of weld", ["MMA", "SA"] * 30, ("MMA", "SA")),
        ("Coated", [True, False] * 30, ("False", "True")),
    ],
)
def test_categories(heats, header, values, levels):
    dataset = prepare(heats.assign(**{header: values}), "Yield strength")
    assert dataset.inputs[2].levels == levels
    decoded = [None if np.isnan(code) else dataset.inputs[2].decode(code).casefold() for code in dataset.x[:, 2]]
    assert decoded == [None if value is None else str(value).strip().casefold() for value in values]


def test_any_column_may_be_asked_for_in_either_role(heats):
    dataset = prepare(heats, "manganese", ["yield", "Soak temperature (°C)"])
    assert (names(dataset), dataset.outputs[0].header) == (["Yield strength", "Soak temperature"], "Mn (wt%)")


def test_words_that_fit_no_column_or_several_get_a_list(heats):
    assert prepare(heats, "strength").outputs[0].name == "Yield strength"
    with pytest.raises(UnknownNameError, match="Yield strength and Tensile strength"):
        prepare(heats.assign(**{"Tensile strength": AMOUNTS}), "strength")
    with pytest.raises(UnknownNameError, match="Mn, Soak temperature and Yield strength"):
        prepare(heats, "Yield strength (ksi)")


@pytest.mark.parametrize(
    ("extra", "arguments", "cause"),
    [
        ({"Heat": ["A", "B"] * 30}, ("yield", ["Mn", "Heat"]), "identifies rows or heats"),
        ({"Made": pd.date_range("2024-01-01", periods=60)}, ("yield", "Made"), "holds dates"),
        ({}, ("yield", "yield"), "both an input and an output"),
        ({"Temper": ["T4", "T6"] * 30}, ("Temper",), "holds text, such as 'T4' in row 1"),
        ({"Hardness": 90}, ("Hardness",), "is 90 in every row"),
        ({"Hardness": [1, 2, 3, 4, *[np.nan] * 56]}, ("Hardness",), "has 4 values"),
        ({"Si": 0.3}, ("yield", "Si"), "no column to use as an input"),
        ({"Heat": 1}, ("yield", None, "Heat"), "no group can be held out"),
        ({}, ([],), "Name an output"),
    ],
)
def test_refusals(heats, extra, arguments, cause):
    with pytest.raises(TableError, match=cause):
        prepare(heats.assign(**extra), *arguments)


def test_only_rows_with_no_output_are_dropped_and_the_frame_is_left_alone(heats):
    table = heats.assign(Hardness=AMOUNTS)
    table.iloc[:3, 2], table.iloc[2:5, 3], table.iloc[9, 0] = np.nan, np.nan, np.inf
    before = table.copy()
    dataset = prepare(table, ["yield", "hardness"])
    assert (len(dataset.x), np.isnan(dataset.x).sum(), np.isnan(dataset.y).sum()) == (59, 1, 4)
    pd.testing.assert_frame_equal(table, before)


def test_duplicate_headers(heats):
    assert prepare(heats.iloc[:, [0, 0, 1, 2]], "yield").x.shape == (60, 2)
    twice = heats.iloc[:, [0, 2, 2]]
    with pytest.raises(UnknownNameError, match="Yield strength #1 and Yield strength #2"):
        prepare(twice, "Yield strength")
    assert names(prepare(twice, "Yield strength #2")) == ["Mn"]


def test_a_log_scale_is_for_values_spread_over_decades(heats):
    table = heats.assign(Time=np.geomspace(1, 1e4, 60), Gap=np.linspace(0.001, 1, 60))
    assert [variable.log for variable in prepare(table, "yield").inputs] == [False, False, True, False]


def alloys(total, headers=("Cu", "Al", "Mg")):
    copper, magnesium = AMOUNTS / 200, AMOUNTS[::-1] / 400
    parts = np.column_stack([copper, 1 - copper - magnesium, magnesium]) * total
    return pd.DataFrame(parts.round(5), columns=headers).assign(Speed=np.roll(AMOUNTS, 7), Yield=AMOUNTS * 50)


@pytest.mark.parametrize(
    ("total", "headers", "unit"),
    [(1, ("Cu", "Al", "Mg"), "fraction"), (100, ("Cu", "Al", "Mg"), "wt%"), (100, ("Filler", "Resin", "Fibre"), "%")],
)
def test_the_largest_part_of_a_mixture_is_the_balance(total, headers, unit):
    table = alloys(total, headers)
    dataset = prepare(table, "Yield")
    assert dataset.balance == headers[1]
    assert [(v.name, v.unit) for v in dataset.inputs] == [(headers[0], unit), (headers[2], unit), ("Speed", "")]
    np.testing.assert_array_equal(dataset.x[:, 0], table[headers[0]])


def test_the_balance_is_an_input_only_when_asked_for_without_the_rest():
    assert names(prepare(alloys(1), "Yield", ["Cu", "Al", "Mg"])) == ["Cu", "Mg"]
    partial = prepare(alloys(1), "Yield", ["Al", "Cu"])
    assert (names(partial), partial.balance) == (["Al", "Cu"], None)


def test_a_large_steady_column_makes_no_mixture():
    assert prepare(alloys(100).assign(Al=5000 + np.roll(AMOUNTS, 3)), "Yield").balance is None


def test_weight_percent_is_assumed_only_where_plausible():
    def units(**columns):
        return [variable.unit for variable in prepare(pd.DataFrame({**columns, "y": AMOUNTS}), "y").inputs]

    assert units(c=AMOUNTS / 20, mn=AMOUNTS[::-1] / 5, o=np.roll(AMOUNTS, 1) * 50) == ["wt%", "wt%", ""]
    assert units(A=AMOUNTS, B=AMOUNTS[::-1] / 5, C=np.roll(AMOUNTS, 1) / 5) == ["", "", ""]


def test_rows_of_one_heat_share_a_group(heats):
    expected = (np.arange(60) // 3).tolist()
    written_once = [f"H{serial}" if place % 3 == 0 else None for place, serial in enumerate(SERIALS)]
    for labels in (SERIALS[::-1], written_once):
        assert prepare(heats.assign(Heat=labels), "yield").groups.tolist() == expected


def test_rows_with_no_heat_number_are_not_one_heat(heats):
    groups = prepare(heats.assign(Heat=[*SERIALS[:54], *[np.nan] * 6]), "yield").groups
    assert len(set(groups[54:])) == 6


@pytest.mark.parametrize("headers", [("C", "Mn", "Si"), ("cement", "water", "sand")])
def test_one_mix_at_several_ages_is_a_group(headers):
    mixes = np.repeat(np.random.default_rng(2).uniform(0.1, 1, (15, 3)).round(2), 4, axis=0)
    table = pd.DataFrame(mixes, columns=headers).assign(Age=[3, 7, 28, 90] * 15, y=AMOUNTS)
    for inputs in (None, [headers[0], "Age"]):
        assert prepare(table, "y", inputs).groups.tolist() == (np.arange(60) // 4).tolist()


@pytest.mark.parametrize("headers", [("Mn", "Si", "Time"), ("A", "B", "D")])
def test_a_designed_experiment_keeps_each_run_apart_and_its_replicates_together(headers):
    runs = list(itertools.product([0.5, 1.0], [0.2, 0.4, 0.6], [1, 2, 4, 8, 16]))
    dataset = prepare(pd.DataFrame(runs * 2, columns=headers).assign(y=AMOUNTS), "y")
    assert dataset.groups.tolist() == list(range(30)) * 2


def test_settings_repeated_in_every_heat_do_not_chain_the_heats():
    table = pd.DataFrame({"Heat": SERIALS, "Temperature": [500, 550, 600] * 20, "y": CODES})
    for group in (None, "Heat"):
        assert prepare(table, "y", group=group).groups.tolist() == (np.arange(60) // 3).tolist()


@pytest.mark.parametrize("copied", [1, 60])
def test_repeated_rows_never_straddle_the_named_groups(heats, copied):
    table = heats.assign(Source=np.arange(60) // 5)
    table = pd.concat([table, table[:copied].assign(Source=(1 + np.arange(copied)) % 12)])
    dataset = prepare(table, "yield", group="Source")
    assert pd.Series(dataset.groups).groupby(dataset.x[:, 0]).nunique().max() == 1
    assert dataset.groups.max() + 1 >= 11


@pytest.mark.parametrize(
    ("file", "output", "inputs", "groups", "some_names"),
    [
        ("concrete.xls", "strength", 8, 428, {"Cement", "Fly Ash", "Age"}),
        ("tempering.csv", "Final hardness", 13, 37, {"C", "Tempering time"}),
        ("steel_strength.csv", "yield", 13, 312, {"c", "ti"}),
        ("cct_atlas.csv", "HV", 9, 24, {"C", "t500"}),
        ("aluminium.csv", "tensile strength", 25, None, {"Processing", "Cu"}),
    ],
)
def test_measured_tables_need_only_an_output(shared, file, output, inputs, groups, some_names):
    dataset = prepare(shared(f"data/{file}"), output)
    assert len(dataset.inputs) == inputs
    assert some_names <= set(names(dataset))
    assert dataset.balance == ("Al" if groups is None else None)
    assert groups in (None, dataset.groups.max() + 1)


@pytest.mark.parametrize(
    ("labels", "is_input"),
    [
        (["316L", "4340", "IN718", "Ti-6Al-4V"], True),
        (["6061", "7075", "2024", "A356"], True),
        (["H2041", "H2077", "H3105"], False),
        (["H4471", "H4471A", "H4472", "H4473"], False),
    ],
)
def test_grades_under_any_header_are_categories_and_heats_are_not(labels, is_input):
    table = pd.DataFrame({"Substrate": np.resize(labels, 60), "Speed (m/s)": AMOUNTS, "Wear (mm)": AMOUNTS**2})
    levels = [variable.levels for variable in prepare(table, "Wear").inputs if variable.name == "Substrate"]
    assert levels == [tuple(sorted(labels))] * is_input


@pytest.mark.parametrize(("header", "is_input"), [("Slab source", True), ("Source", False), ("Data source", False)])
def test_a_source_of_material_is_an_input_and_a_source_of_figures_is_not(heats, header, is_input):
    dataset = prepare(heats.assign(**{header: ["North works", "Bought in"] * 30}), "yield")
    assert (header in [variable.name for variable in dataset.inputs]) == is_input
