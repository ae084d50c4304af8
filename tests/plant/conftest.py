from functools import cache

import pytest

from benchmarks.plant import fitted


@pytest.fixture(scope="session")
def model_of():
    """A planted log's model, fitted once."""
    return cache(lambda plant, estimator="auto", seed=0: fitted(plant.log(seed), estimator))
