"""Deciding a claim by computing on the model."""

import math
from dataclasses import replace

import numpy as np

from isoline.crosscheck import claims
from isoline.crosscheck.claims import Claim, Equals, Judgement, Measure
from isoline.crosscheck.measures import Figures, Meter
from isoline.crosscheck.recorded import recorded
from isoline.crosscheck.regions import Undecidable, moved, rows_of
from isoline.crosscheck.shorthands import spelt_out
from isoline.crosscheck.trends import DOUBT, direction_truth, shape_truth, trace, truth
from isoline.crosscheck.wording import statement
from isoline.data.units import convert, convertible
from isoline.data.variables import Array
from isoline.estimators.model import Model
from isoline.explainers.gaps import tails, tested

# "About" allows this share of a difference's size, or of the range of anything else.
_ABOUT_DIFFERENCE, _ABOUT_LEVEL = 0.06, 0.012
# An optimum is broad and is found on a grid, so its place is allowed this share of the input's range.
_PLACE, _ABOUT_PLACE = 0.025, 0.06
_SIDE_FOR_VALUES, _SIDE_FOR_CURVES = 21, 7


def judge(model: Model, claim: Claim, *, extrapolate: bool = False, brief: bool = False) -> Judgement:
    """With `brief`, the judgement's sentence does not list a long point's typical values."""
    if isinstance(claim.measure, claims.Recorded | claims.Entry) and isinstance(claim.relation, Equals):
        figures, says = recorded(model, claim.measure)
        return Judgement(bool(_equal(claim.relation, claim.measure, figures)[0] == 1), says)
    source = model.measured if claim.measured else model
    if source is None:
        return Judgement(None, "The model has no separate measurements to hold this against.")
    if len(outputs := claim.outputs() & {variable.name for variable in source.outputs}) == 1:
        source = source.as_measured(*outputs)
    meter = Meter(source, extrapolate=extrapolate, backed=claim.backed)
    side = _SIDE_FOR_VALUES if isinstance(claim.measure, claims.Value) else _SIDE_FOR_CURVES
    try:
        claim = _short_of_tails(source, spelt_out(source, claim))
        x = rows_of(source, claim.at, side, ignore_others=claim.ignore_others)
        if len(x) > 1 and source.card.from_table and not is_about_data(claim.measure):
            # Far from any record a table's model knows nothing, so those places neither prove nor refute.
            near = ~source.sparse(x)
            x = x[near] if near.any() else x
        figures = meter.measure(claim.measure, x)
        truths = _truths(meter, claim, figures, x)
        truths = 1 - truths if claim.negated else truths
        verdict = _overall(claim, truths, figures)
        telling = _most_telling(claim, truths, figures)
        says = statement(meter, claim, x[telling : telling + 1], brief=brief)
        return Judgement(None if verdict == DOUBT else bool(verdict), says)
    except Undecidable as reason:
        return Judgement(None, str(reason))


def is_about_data(measure: Measure) -> bool:
    inner = getattr(measure, "of", None)
    return is_about_data(inner) if inner else getattr(measure, "statistic", "") in ("density", "nearby")


def _truths(meter: Meter, claim: Claim, figures: Figures, x: Array) -> Array:
    values, measure = figures.values, claim.measure
    match claim.relation:
        case Equals() as stated:
            if isinstance(measure, claims.Location) and measure.of.of.statistic == "mean":
                _require_effect(meter, measure, x)
            return _equal(stated, measure, figures)
        case claims.Within(low, high, doubt):
            return truth((values >= low) & (values <= high), (values >= low - doubt) & (values <= high + doubt))
        case claims.Exceeds(rivals, doubt, behind):
            others = np.array([meter.measure(rival, x).values for rival in rivals])
            margins = doubt * np.maximum(np.abs(values), np.abs(others))
            surely, perhaps = ((others >= values + side * margins).sum(axis=0) for side in (1, -1))
            return truth((surely == behind) & (perhaps == behind), (surely <= behind) & (behind <= perhaps))
        case claims.Sparse():
            return truth(meter.model.sparse(x))
        case claims.Trend(word):
            while isinstance(measure, claims.At):
                x, measure = moved(meter.model, x, measure.point), measure.of
            if isinstance(measure, claims.Curve):
                return shape_truth(word, trace(meter, measure, x))
            if figures.change is None:
                raise Undecidable("A trend needs a slope, a change or a stretch of an input.")
            return direction_truth(word, figures.change, is_step=isinstance(measure, claims.Change))


def _short_of_tails(model: Model, claim: Claim) -> Claim:
    """A trend or a ranking that names no stretch is about the one that effects are told on."""

    def span(value: claims.Value, name: str, across: claims.Span) -> claims.Span:
        if across != claims.WHOLE or value.statistic != "mean" or not tails(model, value.output, name):
            return across
        low, high = tested(model, value.output, name)
        return claims.Span(low, high) if low < high else across

    def cut(measure: Measure) -> Measure:
        if isinstance(measure, claims.Curve):
            return replace(measure, across=span(measure.of, measure.input, measure.across))
        if isinstance(measure, claims.Swing):
            return replace(measure, over={name: span(measure.of, name, own) for name, own in measure.over.items()})
        return measure

    if claim.holds != "generally" or isinstance(relation := claim.relation, Equals):
        return claim
    if isinstance(relation, claims.Exceeds):
        relation = replace(relation, rivals=tuple(map(cut, relation.rivals)))
    return replace(claim, measure=cut(claim.measure), relation=relation)


def _require_effect(meter: Meter, place: claims.Location, x: Array) -> None:
    """Along an input with no clear effect, the place of an extreme is an accident of the fit."""
    extreme = place.of
    if len(extreme.over) == 1 or meter.model.card.from_table:
        x = meter.extreme_rows(extreme.of, extreme.goal, extreme.over, x)
        course = trace(meter, claims.Curve(extreme.of, place.input, extreme.over[place.input]), x)
        if not shape_truth("some", course).any():
            label = meter.model.input(place.input).label
            raise Undecidable(f"There is no best value of {label}, since it has no clear effect.")


def _equal(stated: Equals, measure: Measure, figures: Figures) -> Array:
    """A miss by less than twice the tolerance is neither passed nor called wrong."""
    unit, own = stated.unit or figures.unit, figures.unit or stated.unit
    if not convertible(unit, own) or (not figures.unit and unit not in ("", "%")):
        return np.zeros(len(figures.values))
    value = convert(stated.value, unit, own, difference=figures.is_difference)
    digit, round_digit = (
        convert(size, unit, own, difference=True) for size in (stated.resolution, _round_place(stated))
    )
    if isinstance(measure, claims.Location | claims.Crossing):
        share = _ABOUT_PLACE if stated.hedged else _PLACE
        tolerance = max(min(digit / 2, 2 * _ABOUT_PLACE * figures.scale), share * figures.scale)
    else:
        about = _ABOUT_DIFFERENCE * abs(value) if figures.is_difference else _ABOUT_LEVEL * figures.scale
        # Trailing zeros may be rounding, and a long number's last digit may be cut off or carried from rounded ones.
        tolerance = max(digit / 2, min(digit, about), min(round_digit / 2, about * (2 if stated.hedged else 0.5)))
        tolerance = max(tolerance, about) if stated.hedged else tolerance
    miss = np.abs(figures.values - value) / (1 + 1e-9)
    return truth(miss <= tolerance, miss <= 2 * tolerance)


def _round_place(stated: Equals) -> float:
    """The place of the last digit that is not a trailing zero: 10 for "470"."""
    if stated.resolution != 1 or not 0 < abs(stated.value) < math.inf:
        return stated.resolution
    written = f"{abs(stated.value):.0f}"
    return float(10 ** (len(written) - len(written.rstrip("0"))))


def _overall(claim: Claim, truths: Array, figures: Figures) -> float:
    if claim.holds == "somewhere":
        # A level that lies between two places of the grid is met on the way.
        if isinstance(stated := claim.relation, Equals) and not claim.negated and len(truths) > 1:
            unit = stated.unit or figures.unit
            if convertible(unit, figures.unit):
                value = convert(stated.value, unit, figures.unit, difference=figures.is_difference)
                return max(float(truths.max()), float(figures.values.min() <= value <= figures.values.max()))
        return float(truths.max())
    if claim.holds == "generally" and truths.min() == 0 and np.mean(truths == 0) < 0.5:
        return DOUBT
    return float(truths.min())


def _most_telling(claim: Claim, truths: Array, figures: Figures) -> int:
    """The row to quote: the worst counter-example or the best example, and of equals the middle one."""
    if isinstance(limits := claim.relation, claims.Within):
        excess = np.nan_to_num(np.maximum(limits.low - figures.values, figures.values - limits.high))
        return int(np.argmin(excess) if (claim.holds == "somewhere") != claim.negated else np.argmax(excess))
    rows = np.flatnonzero(truths == (truths.max() if claim.holds == "somewhere" else truths.min()))
    return int(rows[len(rows) // 2])
