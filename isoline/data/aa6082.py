"""Synthetic AA6082 extrusion heats with known effects.

The ranges follow the figures quoted in the CAE paper, whose plant data are private. The effects are invented, and
so are the heat numbers, dates, specification and costs.
"""

import numpy as np
import pandas as pd

from isoline.data.variables import Array

OUTPUTS = ["Yield strength", "Elongation"]
YIELD_NOISE, ELONGATION_NOISE = 7.0, 0.45
# The least of each output that passes, and the cost of one wt% of each addition.
SPECIFICATION = {"Yield strength": 295.0, "Elongation": 10.5}
COSTS, COST_UNIT = {"Si": 22.0, "Mg": 30.0, "Mn": 20.0}, "EUR/t"

# Until this day the yield strength was so much higher than `true_yield_strength`, for a cause that no column records.
STEP_DAY, STEP = "2026-05-18", 12.0
FIRST_HEAT, SHORT_OF_SI, UNEXPLAINED = 24001, 24817, 24655
_USUAL_INPUTS = [0.95, 0.78, 0.47, 0.22, 7.35, 15.25]
_RETESTED_SHARE, _RETEST_NOISE = 0.08, [4.0, 0.3]


def true_yield_strength(heats: pd.DataFrame) -> Array:
    """Si and Mg strengthen, more so together; ram speed has an optimum; Fe and casting speed do nothing."""
    si, mg, mn, _, _, ram = _offsets(heats)
    return 322 + 170 * si + 130 * mg + 500 * si * mg + 90 * mn + 4 * ram - 14 * ram**2


def true_elongation(heats: pd.DataFrame) -> Array:
    """Si, Mg and Fe cost elongation and faster casting adds some; Mn and ram speed do nothing."""
    si, mg, _, fe, casting, _ = _offsets(heats)
    return 12 - 6 * si - 2.5 * mg - 9 * fe + 2.2 * casting


def extrusion_heats(count: int = 1000, seed: int = 6082) -> pd.DataFrame:
    """A lean and a rich practice make the density uneven. Mg follows Si, and ram speed follows casting speed."""
    random = np.random.default_rng(seed)

    def scatter(size: float) -> Array:
        return size * np.clip(random.standard_normal(count), -2.8, 2.8)

    si = np.where(random.random(count) < 0.7, 0.915, 1.02) + scatter(0.036)
    casting = 7.35 + scatter(0.085)
    heats = pd.DataFrame(
        {
            "Si (wt%)": si,
            "Mg (wt%)": 0.78 + 0.5 * (si - 0.95) + scatter(0.036),
            "Mn (wt%)": 0.47 + scatter(0.028),
            "Fe (wt%)": 0.22 + scatter(0.03),
            "Casting speed (mm/s)": casting,
            "Ram speed (mm/s)": 15.25 + 2.0 * (casting - 7.35) + scatter(0.3),
        }
    ).round(3)
    # The noise is cleared of chance trends with the inputs, so that the heats show the planted effects and no others.
    terms, noise = np.column_stack([np.ones(count), *_offsets(heats)]), random.standard_normal((count, 2))
    noise -= terms @ np.linalg.lstsq(terms, noise)[0]
    strength = true_yield_strength(heats) + YIELD_NOISE * noise[:, 0]
    elongation = true_elongation(heats) + ELONGATION_NOISE * noise[:, 1]
    return heats.assign(**{"Yield strength (MPa)": strength.round(), "Elongation (%)": elongation.round(1)})


def plant_log() -> pd.DataFrame:
    """The 1,000 heats as a plant would log them through 2026, with a step in time, two low heats and repeat tests."""
    random, heats = np.random.default_rng(2026), extrusion_heats()
    heats.index += FIRST_HEAT
    heats.loc[SHORT_OF_SI] = [0.816, 0.771, 0.468, 0.224, 7.341, 15.212, 292, 12.9]
    heats.loc[UNEXPLAINED] = [0.948, 0.783, 0.473, 0.217, 7.362, 15.281, 287, 12.1]
    dates = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(len(heats)) * 365 // len(heats), "D")
    heats.loc[dates < pd.Timestamp(STEP_DAY), "Yield strength (MPa)"] += STEP
    retests = heats[random.random(len(heats)) < _RETESTED_SHARE].copy()
    retests.iloc[:, 6:] += random.normal(0, _RETEST_NOISE, (len(retests), 2))
    log = pd.concat([heats, retests]).sort_index(kind="stable").round({"Yield strength (MPa)": 0, "Elongation (%)": 1})
    log.insert(0, "Date", dates[log.index - FIRST_HEAT])
    return log.reset_index(names="Heat")


def _offsets(heats: pd.DataFrame) -> list[Array]:
    return list((heats.iloc[:, :6].to_numpy(float) - _USUAL_INPUTS).T)
