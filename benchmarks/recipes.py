"""The data check's false alarms and finds on synthetic tables, and what water/binder does for concrete.

python benchmarks/recipes.py [RUNS]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import isoline

CONCRETE = Path(__file__).parents[2] / "shared" / "data" / "concrete.xls"
SCATTER = 8.0


def clean_table(seed: int, heats: int) -> pd.DataFrame:
    """Synthetic steel heats, each tested twice. S has a long tail, and half the heats truly have no Nb."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Heat": 24000 + np.arange(heats),
            "C": random.normal(0.16, 0.02, heats).round(3),
            "Mn": random.uniform(1.0, 1.6, heats).round(2),
            "S": random.lognormal(-5, 0.5, heats).round(4),
            "Nb": (random.uniform(0.01, 0.05, heats) * (random.random(heats) < 0.5)).round(3),
            "Finishing temperature": random.normal(860, 20, heats).round(),
        }
    )
    true = 200 + 600 * table.C + 80 * table.Mn + 250 * np.sqrt(table.Nb) - 0.3 * (table["Finishing temperature"] - 860)
    table["Yield strength"] = true + random.normal(0, 0.8 * SCATTER, heats)
    table = table.loc[table.index.repeat(2)].reset_index(drop=True)
    table["Yield strength"] = (table["Yield strength"] + random.normal(0, 0.6 * SCATTER, 2 * heats)).round(1)
    return table


def data_check(runs: int) -> None:
    for heats in (25, 80):
        alarms = finds = 0
        for seed in range(runs):
            table = clean_table(seed, heats)
            alarms += bool(isoline.fit(table, "Yield strength").card.checks)
            table.loc[10, "Yield strength"] -= 8 * SCATTER
            finds += any("row 11 " in check for check in isoline.fit(table, "Yield strength").card.checks)
        print(f"{heats} heats: any alarm in {alarms} of {runs} clean tables; a result 8 sigma low named in {finds}")


def water_binder() -> None:
    recipe = isoline.Recipe(derived={"Water/binder": "Water / (Cement + Slag + Fly ash)"})
    for estimator in ("auto", "cae", "cae-paper", "closed-form", "mlp"):
        plain, model = (isoline.fit(CONCRETE, "strength", estimator=estimator, recipe=each) for each in (None, recipe))
        name, point = model.outputs[0].name, model.point(model.typical())
        slopes, worst = model.slopes(name, point)["slope"], 0.0
        for source in model.card.practice.derived[0].formula.names:
            ends = model.predict(point | {source: [float(point[source]) + step for step in (-0.01, 0.01)]})[name]
            worst = max(worst, abs((ends[1] - ends[0]) / 0.02 / slopes[source] - 1))
        before, after = (each.card.accuracy[name].error for each in (plain, model))
        print(f"{estimator}: {before:.2f} MPa, and {after:.2f} with water/binder; slopes within {worst:.1e}")


if __name__ == "__main__":
    data_check(int(sys.argv[1]) if sys.argv[1:] else 50)
    if CONCRETE.exists():
        water_binder()
