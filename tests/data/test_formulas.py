import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isoline.data.formula import Formula
from isoline.data.rules import read_formula, read_rule, read_spec, read_specs
from isoline.data.variables import Variable
from isoline.errors import BadValueError, IsolineError, UnknownNameError

UNITS = {
    **dict.fromkeys(["Cement", "Blast Furnace Slag", "Fly ash", "Water"], "kg/m³"),
    **dict.fromkeys(["Mg", "Si"], "wt%"),
    "Water/binder": "",
    "Mg/Si": "",
    "0.2% proof": "MPa",
    "Tensile strength": "MPa",
    "Pre-heat": "°C",
}
VARIABLES = [Variable(name, unit, 0, 1) for name, unit in UNITS.items()]
COLUMNS = dict(zip(UNITS, np.random.default_rng(0).uniform(-2, 5, (len(UNITS), 20)), strict=True))
OPERATIONS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
FUNCTIONS = {"ln": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "-": np.negative}


def quietly(function, *operands):
    with np.errstate(all="ignore"):
        return function(*operands)


# Each is a text, and its value by NumPy.
EXPRESSIONS = st.recursive(
    st.sampled_from([(name, COLUMNS[name]) for name in UNITS if name != "Mg/Si"])
    | st.floats(0, 1e6).map(lambda number: (repr(number), np.float64(number))),
    lambda parts: (
        st.builds(
            lambda a, sign, b, gap: (f"({a[0]}{gap}{sign}{gap}{b[0]})", quietly(OPERATIONS[sign], a[1], b[1])),
            *(parts, st.sampled_from(list(OPERATIONS)), parts, st.sampled_from(["", " "])),
        )
        | st.builds(
            lambda name, a: (f"({name}({a[0]}))", quietly(FUNCTIONS[name], a[1])),
            *(st.sampled_from(list(FUNCTIONS)), parts),
        )
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(EXPRESSIONS)
def test_a_formula_with_bare_names_agrees_with_numpy(expression):
    text, values = expression
    expected = COLUMNS["Si"] + values
    found = read_formula(f"Si + {text}", VARIABLES).value(COLUMNS.__getitem__)
    np.testing.assert_allclose(found, np.where(np.isfinite(expected), expected, np.nan), rtol=1e-12)


def test_signs_bind_as_in_arithmetic():
    assert Formula("-`a`^2 + 2 * 3^2 / `a` - 1 - 1").value(lambda _: np.array([3.0])) == -5


@pytest.mark.parametrize(
    "text",
    [
        *("__import__('os')", "`a`.real", "`a`[0]", "`a` if 1 else 2", "lambda: 1", "`a` < 1", "`a` % 2", "`a` // 2"),
        *(
            "_0 + `a`",
            "`a` # note",
            "1j",
            "0x10",
            "1_000",
            "True",
            "'a'",
            "ln",
            "ln()",
            "ln(1, 2)",
            "ln(*`a`)",
            "`a`(1)",
        ),
        *("abs(`a`)", "", "()", "`a` `a`", "1e999", "9" * 400, "(" * 240 + "1" + ")" * 240, "1+" * 300 + "1", "..."),
    ],
)
def test_nothing_but_arithmetic_is_accepted(text):
    with pytest.raises(BadValueError):
        Formula(text)


def test_a_tower_of_powers_is_no_number_and_takes_no_time():
    assert np.isnan(Formula("9^9^9^9^9 + `a`").value(lambda _: np.ones(1))).all()


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*UNITS, *"+-*/^()<>=`., 01e", "ln", " to ", "MPa", "ß", "İ"]) | st.text(max_size=2)))
def test_any_text_is_a_rule_or_a_one_line_error(pieces):
    try:
        rule = read_rule("".join(pieces), VARIABLES)
    except IsolineError as error:
        message = str(error)
    else:
        message = rule.of.text
        assert set() < set(rule.of.names) <= set(UNITS)
    assert "\n" not in message


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("Water / (cement + Slag)", "`Water` / (`Cement` + `Blast Furnace Slag`)"),
        ("2*water/binder", "2*`Water/binder`"),
        ("Mg/Si", "`Mg`/`Si`"),
        ("`Mg/Si` − 1", "`Mg/Si` - 1"),
        ("0.2% proof/UTS", "`0.2% proof`/`Tensile strength`"),
        ("LN(Pre-heat-20)", "ln(`Pre-heat`-20)"),
        ("silicon×2", "`Si`*2"),
    ],
)
def test_bare_names_become_exact_ones(text, exact):
    assert read_formula(text, VARIABLES).text == exact


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("UTS >= 480", (480, None)),
        ("480 ≤ tensile strength", (480, None)),
        ("Rm<600", (None, 600)),
        ("600 >= Rm >= 450 MPa", (450, 600)),
        ("Rm 450-600", (450, 600)),
        ("Rm = 450..600", (450, 600)),
        ("Rm between 0.45 and 0.6 GPa", (450, 600)),
    ],
)
def test_specs_in_their_usual_spellings(text, ends):
    name, rule = read_spec(text, VARIABLES)
    assert (name, rule.low, rule.high) == ("Tensile strength", *ends)


def test_two_specs_on_one_output_join():
    assert read_specs(["Rm >= 1", "Rm <= 9", "Rm >= 2"], VARIABLES)["Tensile strength"].ends == (2, 9)


def test_a_limit_may_have_columns_on_both_sides():
    rule = read_rule("Mg <= 1.73 * Si - 1", VARIABLES)
    kept = rule.of.value(COLUMNS.__getitem__) >= rule.low
    assert kept.tolist() == (COLUMNS["Mg"] <= 1.73 * COLUMNS["Si"] - 1).tolist()


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("Rm = 480", BadValueError, "Write it as"),
        ("1 <= Rm >= 2", BadValueError, "Write it as"),
        ("600 <= Rm <= 450", BadValueError, "Swap"),
        ("Rm >= 480 °C", BadValueError, "Cannot convert"),
        ("Rm >= 1,200", BadValueError, "decimal point"),
        ("2 Rm >= 1", BadValueError, r"Put \*"),
        ("Rm / 2 >= 1", BadValueError, "one output"),
        ("Hardness >= 1", UnknownNameError, "Unknown name 'Hardness'"),
    ],
)
def test_a_bad_spec_names_the_fix(text, error, words):
    with pytest.raises(error, match=words):
        read_spec(text, VARIABLES)
