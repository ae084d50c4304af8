"""Work that is done once for each model."""

from collections.abc import Callable
from typing import TypeVar, cast

from isoline.estimators.model import Model

Owner = TypeVar("Owner", bound=Model)
Result = TypeVar("Result")


def per_model(build: Callable[[Owner], Result]) -> Callable[[Owner], Result]:
    """The result is kept on the model and goes with it. A cache beside the model would keep its records alive."""

    def once(model: Owner) -> Result:
        card, result = model.memo.get(build, (None, None))
        # A model's card can be replaced.
        if card is not model.card:
            result = build(model)
            model.memo[build] = model.card, result
        return cast(Result, result)

    return once
