"""An output along one input, with the others held."""

from dataclasses import dataclass, field, replace

import numpy as np

from isoline.data.variables import Array, Point
from isoline.estimators.model import Model
from isoline.explainers.as_data import NOT_DATA
from isoline.explainers.gaps import tested
from isoline.explainers.moves import Move, move, moves, range_z
from isoline.explainers.query import Query
from isoline.explainers.settings import along, backing, inside, numeric, rounded, steps, without

CURVE_POINTS = 121
# Past this correlation, under a fifth of an input's variance is its own.
ENTANGLED = 0.9


@dataclass(frozen=True, eq=False)
class Curve:
    """`covered` lists the points that records back. Where too few are, it lists them all and `sparse` is set.

    `is_thin`: too few records differ in this input for any stretch to be backed, so the tails are listed too.
    """

    output: str
    input: str
    held: Point
    x: Array
    mean: Array
    covered: list[int] = field(metadata=NOT_DATA)
    sparse: bool
    points: Array = field(metadata=NOT_DATA)
    is_thin: bool = False

    @property
    def coverage(self) -> float:
        return len(self.covered) / len(self.x)


def trace(model: Model, query: Query, output: str, name: str, row: Array, size: int = CURVE_POINTS) -> Curve:
    variable = model.input(name)
    x = steps(variable, query, size)
    # Over decades, the values that get named are round ones. Solving for an input needs every figure.
    is_round = variable.log and x[-1] > 10 * x[0] and query.kind != "inverse"
    if is_round:
        x = np.unique(np.r_[x[[0, -1]], np.clip([rounded(variable, x), rounded(variable, x, 100)], x[0], x[-1]).flat])
    low, high = tested(model, output, name)
    if not variable.levels:
        low, high = np.where([low > x[0], high < x[-1]], inside(variable, query, np.array([low, high])), x[[0, -1]])
        x = np.unique(np.r_[x, low, high])
    points = along(row, model.column(name), x)
    levels = backing(model.as_measured(output), points)
    # The best backing that two points have. Every category that is near records is worth comparing.
    standard = min(np.sort(levels)[-2:][0], 1 if variable.levels else 2)
    covered, sparse = np.flatnonzero(levels >= standard).tolist(), bool(standard == 0)
    is_thin = False
    if not variable.levels:
        covered = list(range(covered[0], covered[-1] + 1))
        backed = [index for index in covered if low <= x[index] <= high]
        is_thin = len(backed) < 2 <= len(covered)
        covered = covered if len(backed) < 2 else backed
    if is_round:
        is_plain = (x == rounded(variable, x, 100)) | np.isin(x, x[[0, -1]])
        plain = [index for index in covered if is_plain[index]]
        covered = list(range(plain[0], plain[-1] + 1)) if len(plain) > 1 else covered
    held = without(model.point(row), name)
    return Curve(output, name, held, x, model.mean(output, points), covered, sparse, points, is_thin)


def band(model: Model, curve: Curve) -> tuple[Array, Array]:
    return model.interval(curve.output, curve.points)


def overall(model: Model, curve: Curve) -> Move:
    return move(model, curve.output, curve.points[curve.covered[0]], curve.points[curve.covered[-1]])


def swing(model: Model, curve: Curve) -> Move:
    """The move between the curve's lowest and highest points, in the direction of the input."""
    values = curve.mean[curve.covered]
    first, last = sorted(curve.covered[int(index)] for index in (values.argmin(), values.argmax()))
    if first == last:
        return overall(model, curve)
    widest = move(model, curve.output, curve.points[first], curve.points[last])
    if not model.input(curve.input).levels:
        return widest
    margin = widest.stderr * range_z(len(curve.covered))
    return widest if abs(widest.size) > margin or not margin else replace(widest, trend="unclear", margin=margin)


def stretches(model: Model, curve: Curve) -> list[Move]:
    """The curve cut at its turning points. A turn counts only if the moves to both sides of it are clear."""
    first, last = curve.covered[0], curve.covered[-1]
    rising = np.diff(curve.mean[first : last + 1]) > 0
    knots = [first, *(first + 1 + np.flatnonzero(rising[1:] != rising[:-1])).tolist(), last]
    while True:
        parts = moves(model, curve.output, curve.points[knots[:-1]], curve.points[knots[1:]])
        doubtful = [index for index, part in enumerate(parts) if not part.clear]
        if not doubtful:
            return parts
        if len(parts) == 1:
            # The ends can agree although a part of the curve clearly moves.
            widest = swing(model, curve)
            return [widest] if widest.clear else parts
        weakest = min(doubtful, key=lambda index: abs(parts[index].size))
        knots = [knot for index, knot in enumerate(knots) if knot in (first, last) or index - weakest not in (0, 1)]


def idle(model: Model, outputs: tuple[str, ...], names: list[str], row: Array) -> list[str]:
    """The inputs of a table's model that have no clear effect on any of the outputs, through this point."""

    def matters(name: str) -> bool:
        return any(swing(model, trace(model, Query("rank"), output, name, row, size=11)).clear for output in outputs)

    return [name for name in names if model.card.from_table and not matters(name)]


def partner(model: Model, name: str, least: float = ENTANGLED) -> tuple[str, float] | None:
    """Another input that moves so closely with this one in a table that their effects are hard to tell apart."""
    others = [other for other in numeric(model) if other != name]
    if not model.card.from_table or model.input(name).levels or not others:
        return None
    rows = model.records.x[:: 1 + len(model.records.x) // 5000]
    columns = np.column_stack([model.input(n).scaled(rows[:, model.column(n)]) for n in (name, *others)])
    centred = np.nan_to_num(columns - np.nanmean(columns, axis=0))
    lengths = np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    correlations = (centred[:, 0] @ centred / lengths / lengths[0])[1:]
    closest = int(np.abs(correlations).argmax())
    return (others[closest], float(correlations[closest])) if abs(correlations[closest]) >= least else None


def strongest(model: Model, outputs: tuple[str, ...], names: list[str], row: Array) -> list[str]:
    """Inputs in order of their largest swing in any of the outputs, as a share of that output's range."""
    whole_range = Query("rank")

    def share(name: str) -> float:
        curves = (trace(model, whole_range, output, name, row, size=11) for output in outputs)
        backed = [curve for curve in curves if not (curve.sparse or curve.is_thin)]
        return max((float(np.ptp(c.mean[c.covered])) / model.output(c.output).span for c in backed), default=0.0)

    return sorted(names, key=share, reverse=True)
