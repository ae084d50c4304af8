"""Optima under costs and limits: against brute force on planted tables, and against real mixes on Yeh's concrete.

python benchmarks/levers.py ../shared/data/concrete.xls
"""

import itertools
import sys

import numpy as np
import pandas as pd

import isoline
from isoline.estimators.model import Model
from isoline.explainers.local import distances
from isoline.explainers.settings import backing

PRICES = np.array([3.0, 1.0, 2.0])
# Each question, with what brute force maximises and what it requires of the settings, the mean and the chance.
CASES = {
    "highest strength with Mn + Cr no more than 2.2": (lambda x, mean: mean, lambda x, _: x[:, 0] + x[:, 1] <= 2.2001),
    "highest strength with Mn + Cr + Ni at 3": (lambda x, mean: mean, lambda x, _: np.isclose(x.sum(axis=1), 3)),
    "highest strength with Cr at least 0.8 times Mn and Mn + Ni under 2": (
        lambda x, mean: mean,
        lambda x, _: (x[:, 1] >= 0.8 * x[:, 0]) & (x[:, 0] + x[:, 2] <= 2.0001),
    ),
    "highest strength for a cost under 6": (lambda x, mean: mean, lambda x, _: x @ PRICES <= 6.0001),
    "cheapest with strength over 500": (lambda x, _: -(x @ PRICES), lambda _, chance: chance >= 0.9),
}


def planted(seed: int) -> Model:
    random = np.random.default_rng(seed)
    x, gains = random.uniform(0.5, 2, (300, 3)).round(2), random.uniform(60, 140, 3)
    table = pd.DataFrame(x, columns=["Mn (wt%)", "Cr (wt%)", "Ni (wt%)"])
    table["Strength (MPa)"] = 520 + (np.sqrt(x) - 1.1) @ (2 * gains) + random.normal(0, 5, len(x))
    return isoline.fit(table, outputs=["Strength"])


def against_brute_force(seeds: int = 5) -> None:
    grid = np.array(list(itertools.product(np.arange(0.5, 2.001, 0.02).round(2), repeat=3)))
    shortfalls = {question: [] for question in CASES}
    for model in map(planted, range(seeds)):
        x = grid[model.in_range(grid) & (backing(model, grid) == 2)]
        mean, chance = model.mean("Strength", x), model.chance("Strength", x, 500)
        for question, (merit, is_kept) in CASES.items():
            answer = isoline.Chat(model).ask(f"Mn costs 3, Cr 1, Ni 2. {question}")
            found = model.row(answer.facts[0].found)[None]
            assert is_kept(found, model.chance("Strength", found, 500))[0]
            best = merit(x, mean)[is_kept(x, chance)].max()
            shortfalls[question].append(100 * (best - merit(found, model.mean("Strength", found))[0]) / abs(best))
    for question, shares in shortfalls.items():
        print(f"{max(shares):6.2f}% short of a grid of {len(grid):,}, at worst: {question}")


def among_real_mixes(path: str) -> None:
    model = isoline.fit(path, outputs=["Concrete compressive strength"])
    mixes = np.unique(model.records.x[:, :7], axis=0)
    rows = np.c_[mixes, np.full(len(mixes), 28)]
    apart = np.array([np.sort(distances(model, row, rows))[1] for row in rows])
    print("real mixes: kg in all", np.percentile(mixes.sum(axis=1), [0, 5, 50, 95, 100]).round(), end="; ")
    print("distance to the nearest other", np.percentile(apart, [50, 90, 100]).round(2))
    for question in ("strongest mix at 28 days", "strongest mix", "strongest mix with total binder at 400"):
        found = model.row(isoline.Chat(model).ask(question).facts[0].found)
        away = distances(model, found, rows).min()
        print(f"{question}: {found}, {found[:7].sum():.0f} kg, {away:.2f} from a real mix")


if __name__ == "__main__":
    among_real_mixes(sys.argv[1])
    against_brute_force()
