"""The networks, and the transformation curves whose shape they set.

A network sees the composition and the austenitising temperature, and never the cooling rate. It gives the constants of
three reactions, as corrections to Li's times and Maynier's hardnesses. The cooling rate enters only through curves that
are monotone whatever those constants are, so faster cooling cannot lower martensite or hardness.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.cct import physics
from isoline.estimators.cct.physics import Steel

# Points have a column for each element of Steel, then these two.
AUSTENITISING, RATE = len(Steel._fields), len(Steel._fields) + 1
# What the measurements record: all but V and the rate. The scales are about their standard deviations.
SEEN = [*range(Steel._fields.index("V")), AUSTENITISING]
CENTRES = np.array([0.35, 0.3, 0.75, 0.8, 0.15, 0.3, 900])
SCALES = np.array([0.12, 0.35, 0.35, 0.45, 0.17, 0.8, 100])
# What the atlas measures. It merges ferrite with pearlite, and counts retained austenite as martensite.
MEASURED = ("hardness", "ferrite_pearlite", "bainite", "martensite")
_REFERENCE_RATE = 10.0
# In a scaled composition, this far from every measured steel doubles the variance of a reaction's timing.
_FAR = 2.0
# A reaction may come earlier or later by this much in log time, which sets the shape of the error along the curve.
_TIMING_DOUBT = 0.6
_BEYOND_PURE = 0.2


class Constants(NamedTuple):
    """A network's outputs. Delays are in log time, and whatever must be positive is a logarithm."""

    ferrite_delay: Array
    pearlite_delay: Array
    bainite_delay: Array
    ferrite_steepness: Array
    pearlite_steepness: Array
    bainite_steepness: Array
    bainite_tail: Array
    martensite_hardness: Array
    martensite_softening: Array
    pearlite_hardness: Array
    pearlite_softening: Array
    bainite_hardness: Array
    bainite_softening: Array
    mixing: Array


class Phases(NamedTuple):
    """In HV and percent. `quenched` is the austenite that reaches Ms: martensite, and what is retained."""

    hardness: Array
    ferrite: Array
    pearlite: Array
    bainite: Array
    quenched: Array

    def as_measured(self) -> Array:
        """The atlas's four columns, along a last axis."""
        return np.stack([self.hardness, self.ferrite + self.pearlite, self.bainite, self.quenched], axis=-1)


def steel_of(x: Array) -> Steel:
    return Steel(*x[:, :AUSTENITISING].T)


def _logistic(values: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


class Curves:
    """The physics of some points, ready to be bent by constants. Those may have leading axes, one for each network."""

    def __init__(self, x: Array) -> None:
        steel = steel_of(x)
        rate = np.clip(x[:, RATE], 1e-9, 1e9)
        self._time = np.log(_REFERENCE_RATE / rate)
        self._overdue = [
            np.log(one.progress() * 300 / rate / physics.HALF_DONE + 1e-300) for one in physics.reactions(steel)
        ]
        self._most_ferrite = physics.equilibrium_ferrite(steel)
        self._martensite, _, self._pearlite = physics.maynier_hardness(steel, _REFERENCE_RATE)
        self._vanadium = physics.vanadium_hardening(steel, rate)

    def phases(self, constants: Constants, later: Array | float = 0.0) -> Phases:
        """`later` gives the reactions that much more log time: one figure, or a row for each reaction."""
        c = constants
        ferrite_time, pearlite_time, bainite_time = np.array(self._overdue) + later
        ferrite = self._most_ferrite * _logistic(np.exp(c.ferrite_steepness) * (ferrite_time - c.ferrite_delay))
        pearlite = (1 - ferrite) * _logistic(np.exp(c.pearlite_steepness) * (pearlite_time - c.pearlite_delay))
        rest, bainite_time = np.maximum(1 - ferrite - pearlite, 0), bainite_time - c.bainite_delay
        # Bainite sets in sharply and then stalls, so the austenite that it leaves dies away as a power of time.
        spared = np.exp(-np.exp(c.bainite_tail) * np.logaddexp(0, np.exp(c.bainite_steepness) * (bainite_time + 1)))
        hard = self._martensite * np.exp(c.martensite_hardness - np.exp(c.martensite_softening) * self._time)
        soft = self._pearlite * np.exp(c.pearlite_hardness - np.exp(c.pearlite_softening) * self._time)
        soft = np.minimum(soft + self._vanadium, hard)
        # Bainite's hardness lies between the other two. A little of it costs more than a rule of mixtures would say.
        between = _logistic(c.bainite_hardness - np.exp(c.bainite_softening) * (bainite_time - 1))
        hardness = soft + (hard - soft) * rest * (between + (1 - between) * spared ** np.exp(c.mixing))
        return Phases(hardness, 100 * ferrite, 100 * pearlite, 100 * rest * (1 - spared), 100 * rest * spared)


def features(x: Array, lowest: Array, highest: Array) -> Array:
    """A constant, then the scaled inputs. Past the measured range the correction stands still, and physics goes on."""
    return np.column_stack([np.ones(len(x)), (np.clip(x[:, SEEN], lowest, highest) - CENTRES) / SCALES])


def last_layer(inputs: Array, hidden_weights: Array) -> Array:
    """The inputs skip the hidden layer as well as passing through it."""
    hidden = np.tanh(inputs @ hidden_weights)
    return np.concatenate([np.broadcast_to(inputs, (*hidden.shape[:-1], inputs.shape[1])), hidden], axis=-1)


def remoteness(x: Array, steels: Array) -> Array:
    """The scaled distance from each point's composition to the nearest of some steels."""
    scales = SCALES[:-1]
    points, known = x[:, : len(scales)] / scales, steels[:, : len(scales)] / scales
    return np.asarray(np.sqrt(((points[:, None] - known) ** 2).sum(axis=2).min(axis=1)))


@dataclass(frozen=True, eq=False)
class Ensemble:
    # Indexed by network, then by the unit that a weight comes from, then by the unit that it goes to.
    hidden_weights: Array
    output_weights: Array
    lowest: Array
    highest: Array
    # The compositions that were learnt from.
    steels: Array
    # For each measured column, what turns its doubt into the standard deviation of a new test.
    calibration: Array

    def phases(self, x: Array, later: Array | float = 0.0) -> Phases:
        return Phases(*np.mean(Curves(x).phases(self._constants(x), later), axis=1))

    def spread(self, x: Array) -> Array:
        """The standard deviation of a new test, in the measured columns.

        It is widest where a reaction is under way, where the networks disagree, and far from any measured steel.
        """
        curves, constants, widening = Curves(x), self._constants(x), np.hypot(1, remoteness(x, self.steels) / _FAR)
        each = curves.phases(constants).as_measured()
        mean = each.mean(axis=0)

        def shifted() -> Iterator[Array]:
            for sign in (-1, 1):
                yield curves.phases(constants, sign * _TIMING_DOUBT * widening).as_measured().mean(axis=0) - mean

        floor = np.column_stack([0.06 * mean[:, 0], 2 + 0.3 * np.sqrt(np.abs(mean[:, 1:] * (100 - mean[:, 1:])))])
        doubt = np.sqrt((floor * widening[:, None]) ** 2 + sum(shift**2 for shift in shifted()) / 2)
        return np.asarray(np.hypot(self.calibration * doubt, each.std(axis=0)))

    def hardness_limits(self, x: Array) -> tuple[Array, Array]:
        """However wrong the timing, a test is not much softer than all pearlite or much harder than all martensite."""
        curves, constants = Curves(x), self._constants(x)
        softest, hardest = (curves.phases(constants, later).hardness.mean(axis=0) for later in (100.0, -100.0))
        return (1 - _BEYOND_PURE) * softest, (1 + _BEYOND_PURE) * hardest

    def _constants(self, x: Array) -> Constants:
        outputs = last_layer(features(x, self.lowest, self.highest), self.hidden_weights) @ self.output_weights
        return Constants(*np.moveaxis(outputs, -1, 0))
