from functools import cache

import numpy as np
import pandas as pd
import pytest

import isoline

OUTPUTS = ["Yield strength", "Elongation"]


def plant_table(seed, heats=70):
    """Synthetic, with blanks, repeat tests, times of day, and results so coarse that many lie on any limit."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Heat": [f"H{24100 + 3 * number:06d}" for number in range(heats)],
            "Date": pd.Timestamp("2025-12-20") + pd.to_timedelta(random.integers(0, 60 * 24 * 110, heats), "min"),
            "Furnace": random.choice(["North", "South", "West"], heats),
            "C (wt%)": random.integers(10, 21, heats) / 100,
            "Soak time (min)": random.choice([30.0, 45.0, 60.0], heats),
        }
    )
    retests = table.sample(heats // 3, replace=True, random_state=seed)
    retests["Date"] += pd.to_timedelta(random.integers(0, 3, len(retests)), "D")
    table = pd.concat([table, retests]).sample(frac=1, random_state=seed).reset_index(drop=True)
    strength = 400 + 400 * (table["C (wt%)"] - 0.15) + random.normal(0, 10, len(table))
    table["Yield strength (MPa)"] = 5 * (strength / 5).round()
    table["Elongation (%)"] = (2 * random.normal(20, 1.5, len(table))).round() / 2
    for column in table.columns:
        table.loc[random.choice(len(table), 3), column] = None
    return table


@cache
def _plant(seed):
    table = plant_table(seed)
    return table, isoline.fit(table, outputs=OUTPUTS, estimator="closed-form")


@pytest.fixture(scope="session")
def plant():
    """A table and its model, for each seed."""
    return _plant


@pytest.fixture(scope="session")
def make_table():
    return plant_table
