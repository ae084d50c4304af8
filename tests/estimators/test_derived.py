import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import isoline
from isoline.errors import RecipeError, UnknownNameError

DERIVED = {"Binder": "Cement + Slag", "Water/binder": "Water / Binder"}
RECIPE = isoline.Recipe(outputs=("Strength",), derived=DERIVED)
POINT = {"Cement": 300.0, "Slag": 80.0, "Water": 180.0}


def mixes(rows=60):
    """Synthetic. Strength is a straight line in water/binder."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform([200, 0, 140], [400, 160, 220], (rows, 3)), columns=list(POINT))
    return table.assign(Strength=90 - 80 * table.Water / (table.Cement + table.Slag) + random.normal(0, 0.3, rows))


@pytest.fixture(scope="module", params=["auto", "cae", "cae-paper", "closed-form", "mlp", Ridge(1e-3)], ids=str)
def model(request):
    table = mixes()
    table.loc[0, "Slag"] = np.nan
    return isoline.fit(table, estimator=request.param, recipe=RECIPE)


def strength(model, **changes):
    return model.predict(POINT | changes)["Strength"].iloc[0]


def test_slopes_match_finite_differences(model):
    slopes = model.slopes("Strength", POINT)["slope"]
    assert list(slopes.index) == list(POINT)
    for name, value in POINT.items():
        rise = strength(model, **{name: value + 0.01}) - strength(model, **{name: value - 0.01})
        assert slopes[name] == pytest.approx(rise / 0.02, rel=0.01)


@pytest.mark.parametrize("ignore_others", [False, True])
def test_a_map_matches_its_points(model, ignore_others):
    at = {} if ignore_others else {"Slag": 80.0}
    surface = model.surface("Strength", "Cement", "Water", at, size=5, ignore_others=ignore_others)
    expected = model.predict({"Cement": surface.x[3], "Water": surface.y[1], **at})["Strength"].iloc[0]
    assert surface.mean[1, 3] == pytest.approx(expected)


def test_a_straight_line_in_the_ratio_gives_the_true_curved_slopes():
    model = isoline.fit(mixes(200), estimator=Ridge(1e-6), recipe=RECIPE)
    for cement in (220, 380):
        slopes, binder = model.slopes("Strength", POINT | {"Cement": cement})["slope"], cement + 80
        assert slopes.tolist() == pytest.approx([80 * 180 / binder**2] * 2 + [-80 / binder], rel=0.05)


def test_a_derived_column_cannot_be_set(model):
    with pytest.raises(UnknownNameError, match=r"Water / Binder.*Give Water, Cement or Slag"):
        model.predict({"water/binder": 0.4})


def test_the_equation_needs_only_the_inputs_and_is_saved(tmp_path):
    derived = DERIVED | {"Odd": "-sqrt(Water)^3 / log10(Cement) + exp(Slag / 100)"}
    fitted = isoline.fit(mixes(), "Strength", estimator="closed-form", recipe=isoline.Recipe(derived=derived))
    model = isoline.load(fitted.save(tmp_path / "model"))
    functions = {"tanh": np.tanh, "sqrt": np.sqrt, "log10": np.log10, "exp": np.exp}
    body = model.equation("Strength").splitlines()[0].removeprefix("y = ")
    assert eval(body, functions | POINT) == pytest.approx(strength(fitted), rel=1e-5)
    assert "(C2/(A2+B2))" in model.equation("Strength", "excel")
    assert r"\frac{\mathrm{Water}}" in model.equation("Strength", "latex")


def test_a_ratio_that_a_record_cannot_have_is_refused():
    table = mixes()
    table.loc[4, "Slag"] = 0
    with pytest.raises(RecipeError, match="no value in row 5"):
        isoline.fit(table, "Strength", recipe=isoline.Recipe(derived={"Ratio": "Cement / Slag"}))


def test_a_ratio_beyond_the_records_is_far_from_them(model):
    corner = [model.input("Cement").low, model.input("Slag").low, model.input("Water").high]
    assert model.sparse(np.array([corner, list(POINT.values())])).tolist() == [True, False]
