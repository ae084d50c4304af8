import numpy as np
import pandas as pd
import pytest

import isoline

MIX_RECIPE = """
outputs = ["Strength"]
specs = ["strength >= 40"]
limits = ["Water/binder <= 0.55"]
cost_unit = "$/m³"
costs = { Cement = 0.12, Slag = 0.06, "Fly ash" = 0.04 }
derived = { "Water/binder" = "Water / (Cement + Slag + Fly ash)" }
"""
STEEL_RECIPE = """
outputs = ["Yield strength"]
given = ["Si"]
specs = ["yield >= 500"]
cost_unit = "EUR/t"
costs = { Mn = 30, Cr = 10 }
derived = { CE = "Mn / 6 + Cr / 5" }
"""


@pytest.fixture(scope="session")
def models():
    """Synthetic tables with planted effects, each with and without a recipe. Few mixes have any fly ash."""
    random, size = np.random.default_rng(0), 240
    cement, slag, water = (random.uniform(*ends, size).round() for ends in ((150, 500), (0, 200), (140, 220)))
    slag[:20] = 0
    ash, age = random.uniform(40, 160, size).round() * (random.random(size) < 0.4), random.choice([7, 28, 28, 90], size)
    mixes = pd.DataFrame({"Cement": cement, "Slag": slag, "Fly ash": ash, "Water": water}).add_suffix(" (kg/m³)")
    mixes["Age (days)"] = age
    mixes["Strength (MPa)"] = 6 * np.log(age) * (cement + 0.8 * slag + 0.4 * ash) / water + random.normal(0, 1.5, size)
    steels = pd.DataFrame(random.uniform(0.5, 2, (size, 3)).round(2), columns=["Mn (wt%)", "Cr (wt%)", "Si (wt%)"])
    steels["Yield strength (MPa)"] = 520 + (np.sqrt(steels) - 1.1) @ [260, 150, 100] + random.normal(0, 5, size)
    steels["Furnace"] = random.choice(["A", "B"], size)
    return {
        "bare mix": isoline.fit(mixes, outputs=["Strength"]),
        "mix": isoline.fit(mixes, recipe=isoline.Recipe.from_text(MIX_RECIPE)),
        "steel": isoline.fit(steels, recipe=isoline.Recipe.from_text(STEEL_RECIPE)),
        "weld-cr": isoline.load("weld-cr"),
    }


@pytest.fixture(scope="session")
def ask(models):
    """The answer to a conversation's last turn. Turns are parted by //."""

    def last_answer(model, turns):
        chat = isoline.Chat(models[model])
        *_, answer = map(chat.ask, turns.split(" // "))
        assert not answer.withheld
        return answer

    return last_answer
