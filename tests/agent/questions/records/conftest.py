import math
from datetime import date

import numpy as np
import pandas as pd
import pytest

import isoline
from isoline.data.recipe import Recipe

TODAY = date(2026, 10, 14)
ROWS = 120


def synthetic_plants():
    """Tables of noise, from 1 July 2025 to 30 September 2026. Only names, units and ranges matter to the reader."""
    random = np.random.default_rng(0)
    days = pd.date_range("2025-07-01", "2026-09-30", periods=ROWS).strftime("%Y-%m-%d")

    def fitted(recipe, outputs, **columns):
        def column(values):
            if isinstance(values, tuple):
                return np.r_[values, random.uniform(*values, ROWS - 2)].round(3)
            return values if len(values) == ROWS else random.choice(values, ROWS)

        table = pd.DataFrame({name: column(values) for name, values in columns.items()})
        return isoline.fit(table, list(table)[-outputs:], recipe=Recipe.from_text(f'estimator = "cae-paper"\n{recipe}'))

    return {
        "press": fitted(
            'specs = ["Yield strength >= 295"]',
            2,
            **{
                "Heat": list(range(24751, 24751 + ROWS)),
                "Date": days,
                "Furnace": ["A", "B", "C"],
                "Si (wt%)": (0.8, 1.1),
                "Mg (wt%)": (0.65, 0.9),
                "Ram speed (mm/s)": (14, 17),
                "Yield strength (MPa)": (280, 360),
                "Elongation (%)": (9, 14),
            },
        ),
        "mill": fitted(
            "",
            2,
            **{
                "Coil ID": [f"H26-{400 + row:04}" for row in range(ROWS)],
                "Rolled on": days,
                "Grade": ["S355", "S420", "DP600"],
                "C (wt%)": (0.05, 0.18),
                "Finishing temp (°C)": (820, 940),
                "Coiling temp (°C)": (520, 700),
                "Tensile strength (MPa)": (450, 680),
                "Hardness (HV)": (140, 220),
            },
        ),
        "concrete": fitted(
            '[derived]\n"water/cement" = "Water / Cement"',
            1,
            **{
                "Batch": [f"{1 + row // 2}{'AB'[row % 2]}" for row in range(ROWS)],
                "Cast date": days,
                "Cement (kg/m³)": (250, 500),
                "Water (kg/m³)": (140, 210),
                "Age (day)": [7, 28, 56],
                "Compressive strength (MPa)": (15, 70),
            },
        ),
    }


def brief(reading):
    """A reading in one line, with each variable by its first word. What a lookup leaves at its default is left out."""
    if not (query := reading.query):
        return f"{reading.status}: {reading.message}"

    def name(text):
        return text.split()[0]

    def ends(one, strict=False):
        sign = "" if strict else "="
        sides = ((">", one.low), ("<", one.high))
        return name(one.name) + "".join(f"{side}{sign}{end:.4g}" for side, end in sides if math.isfinite(end))

    def selection(one):
        where = [f"{name(c.name)}={'|'.join(c.levels)}" if c.levels else ends(c, c.strict) for c in one.where]
        days = "..".join(f"{day:%y%m%d}" if day else "" for day in (one.first_day, one.last_day))
        return [*one.heats, days.removeprefix("..") and days, *where, one.latest and f"last{one.latest}"]

    words = [",".join(map(name, (*query.outputs, *query.inputs))), *(f"[{ends(limit)}]" for limit in query.limits)]
    if not (lookup := query.lookup):
        return " ".join([query.kind, *words, f"at{len(query.at)}", *(f"to{value}" for value in query.end.values())])
    words = [lookup.ask, lookup.statistic, lookup.most and str(lookup.most), *words, *selection(lookup.among)]
    words += ["vs", *selection(lookup.against)] if lookup.against else []
    return " ".join(filter(None, [*words, lookup.by and f"by:{name(lookup.by)}", lookup.per and f"per:{lookup.per}"]))


@pytest.fixture(scope="session")
def plants():
    return synthetic_plants()


@pytest.fixture(autouse=True)
def fixed_today(monkeypatch):
    monkeypatch.setattr("isoline.agent.questions.records.dates.today", lambda: TODAY)


@pytest.fixture(scope="session")
def understood(plants, last_reading):
    """The last turn of a conversation, in brief."""
    return lambda plant, turns: brief(last_reading(plants[plant], turns))


@pytest.fixture(scope="session")
def small_plant():
    """Synthetic, with batch numbers that could be temperatures."""
    random = np.random.default_rng(0)
    columns = {
        "Batch no": range(580, 640),
        "Shift": random.choice(["Day", "Night"], 60),
        "Tempering temp (°C)": random.uniform(550, 680, 60).round(),
        "Hold time (min)": random.uniform(20, 90, 60).round(),
        "Hardness (HV)": random.uniform(200, 300, 60).round(),
        "Charpy energy (J)": random.uniform(20, 90, 60).round(),
    }
    return isoline.fit(pd.DataFrame(columns), ["Hardness", "Charpy energy"], estimator="cae-paper")
