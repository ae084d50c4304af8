import numpy as np
import pandas as pd
import pytest

import isoline
from isoline.explainers.query import Query

MOVE = {"start": {"Speed": 4.0}, "end": {"Speed": 6.0}}


@pytest.fixture(scope="module")
def model():
    """Synthetic. Speed helps Strength where Load is over 4 and harms it below, but always helps Hardness."""
    random = np.random.default_rng(0)
    speed, load = random.uniform(3, 7, 200), random.uniform(0, 10, 200)
    results = {"Strength": (speed - 5) * (load - 4), "Hardness": 3 * speed + load}
    noisy = {name: 50 + values + random.normal(0, 0.1, 200) for name, values in results.items()}
    return isoline.fit(pd.DataFrame({"Speed": speed, "Load": load, **noisy}), list(results))


def test_a_change_that_turns_round_elsewhere_says_so(model):
    answer = isoline.Chat(model).run(Query("change", **MOVE))
    assert answer.facts[0].elsewhere == {"Strength": pytest.approx((2 * (2.5 - 4), 2 * (7.5 - 4)), abs=1.3)}
    assert "depends on the starting point" in answer.text
    assert answer.withheld == 0


def test_a_stated_starting_point_needs_no_such_caveat(model):
    assert isoline.Chat(model).run(Query("change", at={"Load": 8.0}, **MOVE)).facts[0].elsewhere == {}
