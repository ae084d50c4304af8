"""Effects stop where few independent records bear on them. All the tables here are synthetic."""

import numpy as np
import pandas as pd
import pytest

import isoline
from isoline.explainers.analyses import analyse
from isoline.explainers.query import Query


def mixes(dry, repeats=1):
    """Strength falls with water, but `dry` mixes of 120 to 135 kg/m³ are weak, each tested `repeats` times."""
    random = np.random.default_rng(0)
    water = np.r_[random.uniform(145, 220, 200), np.linspace(120, 135, dry)].round()
    others = random.uniform(100, 200, (len(water), 5)).round()
    frame = pd.DataFrame(others, columns=[f"{name} (kg/m³)" for name in ("Cement", "Slag", "Ash", "Sand", "Stone")])
    frame.iloc[200:] = 150 + (frame.iloc[200:] - 150) // 3
    frame = frame.assign(**{"Water (kg/m³)": water, "Batch": [f"B{n}" for n in range(len(water))]})
    frame = pd.concat([frame, *[frame[200:]] * (repeats - 1)])
    water = frame["Water (kg/m³)"]
    frame["Strength (MPa)"] = (
        70 - 0.4 * abs(water - 145) - 0.6 * (145 - water).clip(0) + random.normal(0, 1, len(frame))
    )
    return isoline.fit(frame, ["Strength"])


@pytest.mark.parametrize(
    ("dry", "repeats", "trends"), [(4, 1, ["falls"]), (4, 10, ["falls"]), (40, 1, ["rises", "falls"])]
)
def test_a_reversal_needs_enough_mixes_however_often_each_was_tested(dry, repeats, trends):
    model = mixes(dry, repeats)
    effect = analyse(model, Query("effect", ("Strength",), ("Water",))).effects[0]
    assert effect.curve.mean.max() - effect.curve.mean[0] > 10
    assert [part.trend for part in effect.stretches] == trends
    # The check holds other people's words to the same stretch.
    verdict = isoline.check(model, "Water lowers strength.").sentences[0].verdict
    assert verdict == ("supported" if trends == ["falls"] else "contradicted")
    leader = analyse(model, Query("rank", ("Strength",))).rankings[0].influences[0]
    assert leader.size == pytest.approx(effect.stretches[-1].size, abs=1e-9)


def test_values_named_on_a_log_scale_are_round():
    facts = analyse(isoline.load("cct"), Query("effect", ("hardness", "bainite"), ("cooling_rate", "C")))
    moves = [
        move
        for one in facts.effects
        for move in (*one.stretches, *filter(None, [one.interaction and one.interaction.low]))
    ]
    rates = {point["cooling_rate"] for move in moves for point in (move.start, move.end)}
    assert len(rates) > 3
    assert rates == {float(f"{rate:.2g}") for rate in rates}
