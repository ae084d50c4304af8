"""A fitted Gaussian process. Predicting needs only NumPy; gaussian_process_fit.py does the fitting."""

import math
from dataclasses import dataclass, replace

import numpy as np

from isoline.data.variables import Array
from isoline.estimators.features import pieces, squared_distances
from isoline.estimators.kernel import floored_exp
from isoline.estimators.learner import Learner

# The fit leaves the rough surface less than this where the records do not call for one.
_NO_VARIANCE = 1e-12


def warp(features: Array, bends: Array) -> Array:
    """Still 0 to 1, but anywhere from linear to nearly logarithmic: the first 0.1% of an element can matter most."""
    return np.asarray(np.arcsinh(bends * features) / np.arcsinh(bends))


@dataclass(frozen=True, eq=False)
class Prior:
    """A plane, a smooth surface and a rougher one, and scatter between heats and between tests.

    The records decide how much there is of each, so a smooth response gets steady slopes and a rough one is followed.
    """

    # For each feature.
    bends: Array
    lengths: Array
    # The rough surface's lengths as a multiple of the smooth one's.
    rough_length: float
    # Variances.
    plane: float
    smooth: float
    rough: float
    heat: float
    test: float

    def covariance(self, places: Array, others: Array) -> Array:
        """Of the two surfaces: a Gaussian kernel and a Matérn 3/2. Computed in place, as every answer waits on it."""
        squares = squared_distances(places, others)
        if self.rough < _NO_VARIANCE:
            return self._smooth_decay(squares)
        smooth, rough, distances = self.decays(squares)
        distances += 1
        rough *= distances
        rough += smooth
        return rough

    def decays(self, squares: Array) -> tuple[Array, Array, Array]:
        """The exponential factor of each surface's covariance, and distances in rough lengths. Overwrites `squares`."""
        distances = np.sqrt(squares)
        distances *= 1 / self.rough_length
        return self._smooth_decay(squares), floored_exp(math.log(self.rough) - distances), distances

    def _smooth_decay(self, squares: Array) -> Array:
        squares *= -0.5
        squares += math.log(self.smooth)
        return floored_exp(squares)

    def smooth_change(self, start: Array, end: Array, centres: Array) -> tuple[Array, Array]:
        """Of the plane and the smooth surface alone: the change in the basis, and the prior variance of the change."""
        places = self.place(start), self.place(end)
        before, after = (self.smooth * floored_exp(-squared_distances(place, centres) / 2) for place in places)
        along_plane = self.trend(end) - self.trend(start)
        # expm1 keeps the digits over the tiny step of a slope.
        variance = -2 * self.smooth * np.expm1(-((places[1] - places[0]) ** 2).sum(axis=1) / 2)
        return np.hstack([after - before, along_plane]), variance + (along_plane**2).sum(axis=1)

    def place(self, features: Array) -> Array:
        return (warp(features, self.bends) - 0.5) / self.lengths

    def trend(self, features: Array) -> Array:
        """The terms of the plane, scaled so that their coefficients have unit variance."""
        return np.column_stack([np.sqrt(self.plane) * (warp(features, self.bends) - 0.5), np.ones(len(features))])

    def basis(self, features: Array, centres: Array) -> Array:
        return np.hstack([self.covariance(self.place(features), centres), self.trend(features)])


@dataclass(frozen=True, eq=False)
class GaussianProcess(Learner):
    prior: Prior
    # The output is standardised by these.
    offset: float
    scale: float
    centres: Array
    # The basis times each of these gives: the mean; the root of the variance that the records explain; and how far the
    # mean would move without each heat.
    weights: Array
    explained: Array
    pulls: Array

    def mean(self, features: Array) -> Array:
        result = np.empty(len(features))
        for rows in pieces(len(features), 4 * len(self.centres)):
            result[rows] = self.prior.basis(features[rows], self.centres) @ self.weights
        return self.offset + self.scale * result

    def slim(self) -> Learner:
        return replace(self, explained=self.explained[:, :0].copy(), pulls=self.pulls[:, :0].copy())

    def spread(self, features: Array) -> Array:
        prior = self.prior
        variance = prior.smooth + prior.rough + (prior.trend(features) ** 2).sum(axis=1)
        for rows in pieces(len(features), len(self.centres)):
            variance[rows] -= ((prior.basis(features[rows], self.centres) @ self.explained) ** 2).sum(axis=1)
        return np.asarray(self.scale * np.sqrt(np.maximum(variance, 0) + prior.heat + prior.test))

    def change_error(self, start: Array, end: Array) -> Array:
        """The larger of the jackknife's error, which does not rely on the prior, and the posterior's for the trend.

        The posterior leaves the rough surface out. Wiggles finer than the records could hide in it, which would make
        the slope at any one point unknowable even where every heat agrees on it.
        """
        prior, variance = self.prior, np.empty(len(start))
        for rows in pieces(len(start), len(self.centres)):
            step, unknown = prior.smooth_change(start[rows], end[rows], self.centres)
            posterior = unknown - ((step @ self.explained) ** 2).sum(axis=1)
            pulls = (prior.basis(end[rows], self.centres) - prior.basis(start[rows], self.centres)) @ self.pulls
            variance[rows] = np.maximum(posterior, (pulls**2).sum(axis=1))
        return np.asarray(self.scale * np.sqrt(variance))
