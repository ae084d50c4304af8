"""The ensemble as a Model: its variables, the grades that it knows, and what its answers rest on."""

from __future__ import annotations

import copy
import json
import math
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from isoline.data.numbers import trimmed
from isoline.data.variables import Array, Point, Variable, listing
from isoline.errors import BadValueError
from isoline.estimators.cct import physics
from isoline.estimators.cct.cooling import CoolingCurve, read_curve
from isoline.estimators.cct.network import AUSTENITISING, RATE, Ensemble, remoteness, steel_of
from isoline.estimators.features import pieces, remembering
from isoline.estimators.memo import per_model
from isoline.estimators.model import Model, normal_chance
from isoline.estimators.records import Accuracy, Card, Records
from isoline.estimators.spoken import Spoken

if TYPE_CHECKING:
    import pandas as pd

TRAINED = json.loads(files("isoline.data").joinpath("cct_network.json").read_text("utf-8"))
_STEELS = tomllib.loads(files("isoline.data").joinpath("steel_grades.toml").read_text("utf-8"))
GRADES = {
    name: {key: value for key, value in grade.items() if key != "names"}
    for grade in _STEELS["grades"]
    for name in grade["names"]
}
# The atlas's range together with that of Li's equations.
_INPUTS = (
    Variable("C", "wt%", 0.1, 0.57, steep=True),
    Variable("Si", "wt%", 0, 1.05),
    Variable("Mn", "wt%", 0, 2),
    Variable("Cr", "wt%", 0, 3, steep=True),
    Variable("Mo", "wt%", 0, 1, steep=True),
    Variable("Ni", "wt%", 0, 4, steep=True),
    Variable("V", "wt%", 0, 0.2),
    Variable(
        "austenitising_temperature",
        "°C",
        830,
        1050,
        aliases=("austenitizing temperature", "austenitisation temperature", "hardening temperature", "T_aust"),
    ),
    Variable(
        "cooling_rate",
        "°C/s",
        0.003,
        850,
        log=True,
        steep=True,
        aliases=("quench rate", "quenching rate", "cooling speed"),
    ),
)
_MOST_ALLOY = 5.0
_KEPT_BATCHES = 48
# A plain medium-carbon steel, so that an alloying element that is not named is absent; and a water quench.
_TYPICAL = np.array([0.4, 0.25, 0.7, 0, 0, 0, 0, 860, 100])
_PHASES = ("ferrite", "pearlite", "bainite", "martensite", "austenite")
_OUTPUTS = (
    Variable("hardness", "HV", 100, 900),
    *(Variable(name, "%", 0, 100, aliases=(f"{name} fraction", f"{name} content")) for name in _PHASES[:-1]),
    Variable("austenite", "%", 0, 15, aliases=("retained austenite",)),
)


class _Grade(Variable):
    def encode(self, value: object) -> float:
        """AISI 4140 and SAE 4140 are 4140."""
        number = re.sub(r"^\s*(?:(?:AISI|SAE)[\s/-]*)+", "", str(value), flags=re.IGNORECASE)
        return super().encode(number if number in GRADES else value)


_GRADE = _Grade("grade", "", 0, len(GRADES) - 1, levels=tuple(GRADES), aliases=("AISI", "SAE"))
_T85 = Variable("t8/5", "s", 300 / 850, 100_000, log=True, aliases=("t85", "t8-5", "t8_5", "Δt8/5", "cooling time"))
# The measured column that bears on each output.
_COLUMNS = {"hardness": 0, "ferrite": 1, "pearlite": 1, "bainite": 2, "martensite": 3, "austenite": 3}
# Nothing measures the split of ferrite from pearlite, or retained austenite, so these shares of them are judged doubt.
_SPLIT_DOUBT, _RETAINED_DOUBT = 0.2, 0.5
# From this scaled distance to the nearest measured steel, training followed the equations and not the atlas.
_REMOTE = 1.5
# No steel of the atlas is this far from all the others, so the measured error says nothing of what lies beyond.
_UNTESTED = 2.75
_LEANEST_PEARLITE = 0.48
# The highest hardness in the atlas, in HV.
HARDEST_MEASURED = 888
_PHYSICS = "Li's kinetics and Maynier's hardness"


def _card() -> Card:
    return Card(
        name="cct",
        method="an ensemble of neural networks that corrects Li's kinetics and Maynier's hardness to measured CCT data",
        accuracy={
            name: Accuracy(errors["root_mean_square"], len(TRAINED["ensemble"]["steels"]))
            for name, errors in TRAINED["held_out"].items()
            if name in _COLUMNS
        },
        source="Rose and Hougardy's atlas, as tabulated by Smokvina Hanza et al. (2021) and Marohnić et al. (2025)",
        conditions="steel as cooled or quenched, with other elements at residual levels, which are not modelled",
        record_noun="steels",
        residuals=_STEELS["residuals"],
        unmodelled={"V": _PHASES},
        joint_limit=f"Mn, Cr, Mo and Ni may total at most {_MOST_ALLOY:g} wt%",
        shares=_PHASES,
        sweep="cooling_rate",
    )


def _records() -> Records:
    """Each diagram of the atlas, as a ladder of rates between its slowest and fastest curves."""
    x = np.array([[*steel, rate] for *steel, low, high in TRAINED["diagrams"] for rate in np.geomspace(low, high, 9)])
    x[:, RATE] = x[:, RATE].clip(_INPUTS[RATE].low, _INPUTS[RATE].high)
    groups = np.unique(x[:, :AUSTENITISING], axis=0, return_inverse=True)[1]
    return Records(x, np.full((len(x), len(_OUTPUTS)), np.nan), groups)


class CctModel(Model):
    shorthands = {_GRADE: tuple(v.name for v in _INPUTS[:RATE]), _T85: ("cooling_rate",)}  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__(_card(), _INPUTS, _OUTPUTS, _records())
        self._ensemble = Ensemble(**{name: np.array(values) for name, values in TRAINED["ensemble"].items()})
        self._curve: CoolingCurve | None = None

    def mean(self, output: str, x: Array) -> Array:
        name = self.output(output).name
        return np.concatenate([np.empty(0), *(self._means(part)[name] for part in self._parts(x))])

    def std(self, output: str, x: Array) -> Array:
        name = self.output(output).name
        return np.concatenate([np.empty(0), *(self._spread(name, part) for part in self._parts(x))])

    def possible(self, output: str) -> tuple[float, float]:
        return 0.0, 100.0 if self.output(output).name in _PHASES else math.inf

    def interval(self, output: str, x: Array) -> tuple[Array, Array]:
        low, high = super().interval(output, x)
        least, most = self._limits(output, x)
        return np.maximum(low, least), np.minimum(high, most)

    def chance(self, output: str, x: Array, low: float = -math.inf, high: float = math.inf) -> Array:
        least, most = self._limits(output, x)
        mean, spread = self.mean(output, x), self.test_spread(output, x)
        up_to = np.where(high >= most, 1, normal_chance(mean, spread, -math.inf, high) * (high >= least))
        short = np.where(low > most, 1, normal_chance(mean, spread, -math.inf, low) * (low > least))
        return np.asarray(np.maximum(up_to - short, 0))

    def typical(self) -> Array:
        return _TYPICAL.copy()

    def in_range(self, x: Array) -> NDArray[np.bool_]:
        steel = steel_of(x)
        return super().in_range(x) & ~(steel.Mn + steel.Cr + steel.Mo + steel.Ni > _MOST_ALLOY + 1e-9)

    def sparse(self, x: Array) -> NDArray[np.bool_]:
        remote = np.concatenate([np.empty(0), *(remoteness(part, self._ensemble.steels) for part in self._parts(x))])
        return (remote > _UNTESTED) | ~self.in_range(x)

    @cached_property
    def spoken(self) -> Model:
        return Spoken(self)

    def with_curve(self, curve: Any) -> Model:
        cooled = copy.copy(self)
        cooled._curve = read_curve(curve)
        cooled.card = replace(self.card, method=f"{self.card.method}, cooled along a given curve")
        vars(cooled).pop("spoken", None)
        return cooled

    def spelt_out(self, x: Array, shorthands: Array) -> Array:
        x, (grades, seconds), has_temperature = x.copy(), shorthands.T, ~np.isnan(x[:, AUSTENITISING])
        for level in np.unique(grades[~np.isnan(grades)]):
            grade, rows = GRADES[_GRADE.levels[round(level)]], grades == level
            x[rows, :RATE] = np.where(
                np.isnan(x[rows, :RATE]), [grade.get(v.name, 0) for v in _INPUTS[:RATE]], x[rows, :RATE]
            )
        timed, has_rate = ~np.isnan(seconds), ~np.isnan(x[:, RATE])
        if (timed & has_rate).any():
            raise BadValueError("Both cooling_rate and t8/5 are given, and each fixes the other. Keep one.")
        if (seconds <= 0).any() or (x[:, RATE] <= 0).any():
            raise BadValueError("A cooling rate and a t8/5 must be above zero. Give the size, with no minus sign.")
        x[timed, RATE] = [float(f"{rate:.4g}") for rate in physics.rate_from_t85(seconds[timed])]
        if curve := self._curve:
            if curve.temperatures[0] >= _INPUTS[AUSTENITISING].low:
                x[:, AUSTENITISING] = np.where(has_temperature, x[:, AUSTENITISING], round(curve.temperatures[0]))
            for row in np.flatnonzero(np.isnan(x[:, RATE])):
                x[row, RATE] = curve.rate(self._ensemble, np.where(np.isnan(x[row]), _TYPICAL, x[row]))
        return x

    def abbreviated(self, point: Point) -> tuple[str, Point]:
        elements = [variable.name for variable in _INPUTS[:AUSTENITISING]]
        names = [name for name, grade in GRADES.items() if all(point.get(e) == grade.get(e, 0) for e in elements)]
        if not names:
            return "", {}
        usual = self.expand({_GRADE.name: names[0]})
        known = {name: value for name, value in usual.items() if point.get(name) == value and name != "cooling_rate"}
        return "/".join(names[:2]), known

    def restated(self, shorthand: Variable, value: float) -> float:
        return 300 / value

    def predict(self, points: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
        """Points may give a `grade`, a `t8/5` and, in a dict, a `curve`: a Path, a DataFrame or (s, °C) pairs.

        Elements that are not modelled are listed in `attrs`, and more than a residual of one is out of range.
        """
        from isoline.estimators.points import without_residuals

        if not isinstance(points, Mapping) or "curve" not in points:
            points, elements, are_residual = without_residuals(self, points)
            frame = super().predict(points)
            frame["in_range"] &= are_residual
            frame.attrs["not_modelled"] = elements
            if self._curve:
                frame.attrs["held"].pop("cooling_rate", None)
            return frame
        # Points often arrive as JSON from elsewhere, which must not be able to name a file.
        if isinstance(points["curve"], str):
            raise BadValueError("A curve's file must be given as a pathlib.Path, or through with_curve().")
        if "cooling_rate" in points or _T85.name in points:
            raise BadValueError("Both a curve and a cooling rate are given. Keep one.")
        return self.with_curve(points["curve"]).predict({k: v for k, v in points.items() if k != "curve"})

    def caveats(self, outputs: Sequence[str], x: Array, varied: Sequence[str] = ()) -> list[str]:
        steels, steel, said = self._ensemble.steels, steel_of(x), []
        beyond = [
            f"more than {trimmed(most)} wt% {variable.name}"
            for variable, values, most in zip(_INPUTS, x.T, steels.max(axis=0), strict=False)
            if values.max() > most
        ]
        if beyond:
            said.append(
                f"no measured steel has {listing(beyond, 'or')}, so past that the answer rests on the physics alone "
                f"({_PHYSICS})"
            )
        elif (remoteness(x, steels) > _REMOTE).all():
            said.append(f"no measured steel is like this one, so the answer rests mostly on the physics ({_PHYSICS})")
        if "hardness" in outputs and self.mean("hardness", x).max() > HARDEST_MEASURED:
            said.append(f"no measured steel was harder than {HARDEST_MEASURED} HV, so a figure above that is a guess")
        if "V" in varied or steel.V.any():
            said.append(
                "the effect of V rests on the physics alone, and only on the hardness of ferrite, pearlite and, in "
                "part, bainite: what else it does is not modelled"
            )
        unmeasured = ["the ferrite/pearlite split"] * bool({"ferrite", "pearlite"} & {*outputs})
        unmeasured += ["retained austenite"] * ("austenite" in outputs)
        if unmeasured:
            said.append(f"{listing(unmeasured)} {'rest' if unmeasured[1:] else 'rests'} on the physics alone")
        if (x[:, AUSTENITISING] < physics.ae3(steel)).all():
            said.append("this steel is not fully austenitic at that temperature, although the model takes it to be")
        if curve := self._curve:
            is_used = "cooling_rate" not in varied and x[0, RATE] == curve.rate(self._ensemble, x[0])
            role = "the cooling rate stands for the curve" if is_used else "the cooling rate is not that of the curve"
            said.append(f"{role}, whose own t8/5 is {trimmed(curve.t85, 3)} s")
        return said

    def _limits(self, output: str, x: Array) -> Array:
        """The least and the most that a test could give at each point. A normal curve's tails are found at these."""
        if self.output(output).name in _PHASES:
            return np.array(self.possible(output))
        return np.hstack([np.empty((2, 0)), *map(self._ensemble.hardness_limits, self._parts(x))])

    def _parts(self, x: Array) -> list[Array]:
        """Far outside the range, a point is computed as if it were nearer, so that no arithmetic overflows."""
        x = np.clip(x, [*[-0.01] * AUSTENITISING, 0, 1e-9], [3, *[30] * (AUSTENITISING - 1), 2000, 1e9])
        return [x[rows] for rows in pieces(len(x), 64)]

    @per_model
    def _recent(self) -> tuple[Callable[[Array], dict[str, Array]], Callable[[Array], Array]]:
        """One pass gives the means, or the spreads, of all six outputs, which are then asked for one by one."""
        return remembering(self._find_means, _KEPT_BATCHES), remembering(self._ensemble.spread, _KEPT_BATCHES)

    def _means(self, x: Array) -> dict[str, Array]:
        return self._recent()[0](x)

    def _find_means(self, x: Array) -> dict[str, Array]:
        hardness, ferrite, pearlite, bainite, quenched = self._ensemble.phases(x)
        # Only their sum was measured. Ferrite comes first, until the rest holds enough carbon to be pearlite.
        both = ferrite + pearlite
        ferrite = np.maximum(ferrite, np.minimum(both, 100 * (1 - steel_of(x).C / _LEANEST_PEARLITE)))
        others = hardness, ferrite, both - ferrite, bainite
        retained = quenched * physics.retained_share(steel_of(x))
        return dict(zip(_COLUMNS, (*others, quenched - retained, retained), strict=True))

    def _spread(self, output: str, x: Array) -> Array:
        spread = self._recent()[1](x)[:, _COLUMNS[output]]
        if output == "austenite":
            return np.hypot(spread * physics.retained_share(steel_of(x)), _RETAINED_DOUBT * self._means(x)[output])
        if output in ("ferrite", "pearlite"):
            means = self._means(x)
            return np.hypot(spread, _SPLIT_DOUBT * (means["ferrite"] + means["pearlite"]))
        return spread
