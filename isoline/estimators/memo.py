"""Work that is done once for each model."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from isoline.estimators.model import Model

Result = TypeVar("Result")


def per_model(build: Callable[[Model], Result]) -> Callable[[Model], Result]:
    """The result is kept on the model and goes with it. A cache beside the model would keep its records alive."""
    key = f"{build.__module__}.{build.__qualname__}"

    @wraps(build, updated=())
    def once(model: Model) -> Result:
        owner, card, result = vars(model).get(key, (None, None, None))
        # A copy inherits its original's results, and a card can be replaced.
        if owner is not model or card is not model.card:
            result = build(model)
            vars(model)[key] = model, model.card, result
        return cast(Result, result)

    return once
