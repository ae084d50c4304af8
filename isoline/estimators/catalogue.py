"""The built-in models, and loading any model by name."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from isoline.data.variables import listing
from isoline.errors import UnknownNameError
from isoline.estimators import shelf
from isoline.estimators.model import Model
from isoline.estimators.weld import EQUATIONS, REFITS, RefittedWelds, WeldEquation

DEMO = "aa6082-demo"


@dataclass(frozen=True)
class BuiltIn:
    # One line, which needs no model to be built.
    description: str
    build: Callable[[], Model]


def _fit_demo() -> Model:
    from isoline.data import aa6082
    from isoline.data.recipe import Recipe
    from isoline.estimators.fitting import fit

    specs = tuple(f"{name} >= {least:g}" for name, least in aa6082.SPECIFICATION.items())
    recipe = Recipe(specs=specs, costs=aa6082.COSTS, cost_unit=aa6082.COST_UNIT)
    model = fit(aa6082.plant_log(), aa6082.OUTPUTS, group="Heat", recipe=recipe)
    model.card = replace(
        model.card,
        name=DEMO,
        method="a Gaussian process fitted to synthetic AA6082 extrusion heats",
        source="a seeded generator with invented effects, dates, limits and costs, in the CAE paper's ranges",
        synthetic=True,
    )
    return model


@cache
def _demo() -> Model:
    from isoline.estimators.cache import cached

    return cached(lambda: DEMO, _fit_demo)


@cache
def _cct() -> Model:
    from isoline.estimators.cct.model import CctModel

    return CctModel()


BUILT_IN = {
    **{
        f"weld-{element.lower()}": BuiltIn(
            f"Weld metal strength and toughness from Mn and {element}, by the published equation",
            cache(partial(WeldEquation, element)),
        )
        for element in EQUATIONS
    },
    **{
        f"weld-{element.lower()}-measured": BuiltIn(
            f"The same from Mn and {element}, refitted to the measured welds", cache(partial(RefittedWelds, element))
        )
        for element in REFITS
    },
    "cct": BuiltIn("Hardness and phases of low-alloy steel after continuous cooling, trained on measurements", _cct),
    DEMO: BuiltIn("Yield strength and elongation of extruded AA6082, fitted to 1,000 synthetic heats", _demo),
}


def descriptions() -> dict[str, str]:
    """A line for each model that has a name: the built-in ones, then those that the service fitted."""
    return {name: entry.description for name, entry in BUILT_IN.items()} | shelf.descriptions()


def load(name: str | os.PathLike[str]) -> Model:
    """A built-in model by its name, a saved model by its path, or else one that the service fitted by its name."""
    if isinstance(name, str) and name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()].build()
    from isoline.estimators.saving import SUFFIX, load_saved

    for path in (os.fspath(name), os.fspath(name) + SUFFIX):
        # Unlike Path.is_file, this does not raise on a name that is too long, such as a question given as the model.
        if os.path.isfile(path):  # noqa: PTH113
            return load_saved(Path(path))
    if os.fspath(name) in shelf.names():
        return shelf.load(os.fspath(name))
    raise UnknownNameError(f"Unknown model {str(name)!r}. Give a saved model's path, or {listing([*BUILT_IN], 'or')}.")
