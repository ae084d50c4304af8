"""Which panels each kind of facts gets, and the figure that holds them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from matplotlib.figure import Figure

from isoline.data.variables import Point, listing
from isoline.explainers.analyses.change import ChangeFacts
from isoline.explainers.analyses.effect import EffectFacts
from isoline.explainers.analyses.inverse import InverseFacts
from isoline.explainers.analyses.maps import MapFacts
from isoline.explainers.analyses.optimise import OptimiseFacts
from isoline.explainers.analyses.predict import PredictFacts
from isoline.explainers.analyses.rank import RankFacts
from isoline.explainers.analyses.records.facts import RecordsFacts
from isoline.explainers.analyses.reliability import ReliabilityFacts
from isoline.explainers.analyses.why import WhyFacts
from isoline.explainers.analyses.window import WindowFacts
from isoline.explainers.curves import Curve, trace
from isoline.explainers.facts import Facts
from isoline.explainers.phrasing import Phrasing, describe
from isoline.explainers.plots import charts, records
from isoline.explainers.plots.canvas import Canvas, Panel
from isoline.explainers.plots.isolines import draw_map, draw_window, window_marks
from isoline.explainers.plots.shares import draw_shares
from isoline.explainers.plots.style import render
from isoline.explainers.query import Limit, Query
from isoline.explainers.views import View

Marks = Sequence[tuple[str, Point]]
MAX_PANELS = 9


def plot(results: Sequence[Facts], form: str = "png", *, with_records: bool = True) -> bytes | None:
    """All the panels of one result, or the first panel of each of several. None if there is nothing to draw."""
    several = len(results) > 1
    models = list(dict.fromkeys(facts.model.name for facts in results))
    if not (panels := panels_of(results, with_records=with_records)):
        return None

    def draw(figure: Figure) -> None:
        columns = 2 if len(panels) == 4 else min(len(panels), 3)
        rows = math.ceil(len(panels) / columns)
        figure.set_size_inches((7.2, 5.6) if len(panels) == 1 else (4.9 * columns, 3.7 * rows + 0.9))
        arrange(figure, panels, columns, legend_columns=2 + 2 * columns - (len(panels) == 1))

    card = replace(results[0].model.card, name=listing(models) if len(models) < 4 else f"{len(models)} models")
    title = "compared" if several else describe(results[0].model, results[0].query)
    errors = {} if results[0].query.kind == "records" else results[0].model.card.accuracy
    if unlearnt := [name for name in results[0].query.outputs if name in errors and not errors[name].learnt]:
        title += f". NOT TO BE TRUSTED: the model predicts {listing(unlearnt)} no better than guessing the mean"
    return render(draw, card, title, form)


def panels_of(results: Sequence[Facts], *, with_records: bool = True) -> list[tuple[Canvas, Panel]]:
    is_mixed = len({facts.model.name for facts in results}) > 1

    def canvas(facts: Facts) -> Canvas:
        words = Phrasing(facts.model, facts.query.units)
        return Canvas(words, with_records, facts.model.name * is_mixed, query=facts.query)

    return [
        (canvas(facts), panel)
        for facts in results
        if with_records or facts.query.kind != "records"
        for panel in _panels(facts)[: 1 if len(results) > 1 else None]
    ][:MAX_PANELS]


def arrange(figure: Figure, panels: Sequence[tuple[Canvas, Panel]], columns: int, legend_columns: int) -> None:
    """Draws the panels row by row, over one legend."""
    for index, (canvas, panel) in enumerate(panels):
        panel(canvas, figure.add_subplot(math.ceil(len(panels) / columns), columns, index + 1))
    entries = {str(artist.get_label()): artist for canvas, _ in reversed(panels) for artist in canvas.legend}
    if entries:
        # A letter is about a fifteenth of an inch wide, and an entry's mark takes eight.
        room = 15 * figure.get_figwidth()
        widths = accumulate(sorted((len(label) + 8 for label in entries), reverse=True))
        fitting = min(max(sum(width <= room for width in widths), 1), legend_columns)
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=fitting)


def _sweep(facts: Facts) -> list[Panel]:
    """Where a model's outputs are shares of a whole, an answer at a point or along the sweep is drawn with them all."""
    model, query, name = facts.model, facts.query, facts.model.card.sweep
    is_along = {variable.name for variable in model.inputs} - {*facts.held} <= {name} and {*query.inputs} <= {name}
    if not name or not is_along or query.kind not in ("predict", "effect", "inverse", "window", "optimise"):
        return []
    row, point = model.row(facts.held), facts.found or facts.held
    others = [variable.name for variable in model.outputs if variable.name not in model.card.shares]
    asked = list(query.outputs) if len(query.outputs) == 1 else []
    curves = [trace(model, Query("effect"), output, name, row, 241) for output in dict.fromkeys([*asked, *others])]
    marks = [("Solution" if facts.found else "Point asked about", point)]
    marks = window_marks(facts) if isinstance(facts, WindowFacts) else marks
    target = () if query.target is None else (Limit(query.outputs[0], query.target),)
    return [*_curves(curves, marks, (*query.limits, *target)), partial(draw_shares, curve=curves[0], marks=marks)]


def _panels(facts: Facts) -> list[Panel]:
    if swept := _sweep(facts):
        return swept
    match facts:
        case RecordsFacts():
            return records.panels(facts)
        case PredictFacts() | ReliabilityFacts():
            marks = [("Suggested test", facts.found) if facts.found else ("Point asked about", facts.held)]
            points = [partial(charts.draw_predictions, predictions={"": one}) for one in facts.predictions]
            return _maps(facts.views, marks) or [*points]
        case MapFacts():
            return _maps(facts.views, [("Point asked about", facts.support.at)] if facts.support else [])
        case EffectFacts():
            marks = [("Point asked about", facts.query.at)]
            curves = _curves([effect.curve for effect in facts.effects], marks)
            shows_input = len(curves) == 1 and facts.views and facts.effects[0].curve.input == facts.views[0].x
            slice_of = [("Point asked about" if facts.effects[0].local else "Line of the curve", facts.held)]
            return curves + (_maps(facts.views, slice_of) if shows_input else [])
        case ChangeFacts():
            return _change(facts)
        case RankFacts():
            return [partial(charts.draw_ranking, ranking=ranking) for ranking in facts.rankings]
        case WhyFacts():
            return [partial(charts.draw_breakdown, breakdown=one) for one in facts.breakdowns if one.contributions]
        case OptimiseFacts():
            if len(facts.goals) > 1:
                return [partial(charts.draw_trade_off, facts=facts)]
            marks = [("Best point", facts.found)]
            return _curves(facts.curves, marks, facts.limits) or _maps(facts.views, marks)
        case WindowFacts():
            window: list[Panel] = [partial(draw_window, facts=facts)] if facts.views else []
            return _curves(facts.curves, window_marks(facts), facts.limits) or window
        case InverseFacts():
            marks = [("Solution", solution.prediction.at) for solution in facts.solutions]
            return _curves([facts.curve], marks, (Limit(facts.curve.output, facts.target),))
    return []


def _change(facts: ChangeFacts) -> list[Panel]:
    start, end = facts.moves[0].start, facts.moves[0].end
    if facts.curves and not facts.swept and not facts.model.input(facts.moved[0]).levels:
        return _curves(facts.curves, [("Before", start), ("After", end)])
    words = Phrasing(facts.model, facts.query.units)
    names = [words.place({name: point[name] for name in facts.moved}) for point in (start, end)]
    if facts.swept:
        stated = facts.query.start, facts.query.end
        names = (
            [words.place(point) for point in stated] if all(facts.model.abbreviated(p)[0] for p in stated) else names
        )
        rows = dict(zip(names, map(facts.model.row, (start, end)), strict=True))
        return [
            partial(
                charts.draw_pair,
                curves={
                    name: trace(facts.model, Query("effect"), output, facts.swept, row, 241)
                    for name, row in rows.items()
                },
            )
            for output in facts.query.outputs
        ]
    pairs = zip(facts.before, facts.after, strict=True)
    return [partial(charts.draw_predictions, predictions=dict(zip(names, pair, strict=True))) for pair in pairs]


def _maps(views: Sequence[View], marks: Marks) -> list[Panel]:
    return [partial(draw_map, view=view, marks=marks) for view in views]


def _curves(curves: Sequence[Curve], marks: Marks, limits: Sequence[Limit] = ()) -> list[Panel]:
    def levels(curve: Curve) -> list[float]:
        return [end for limit in limits if limit.name == curve.output for end in (limit.low, limit.high)]

    return [partial(charts.draw_curve, curve=curve, marks=marks, levels=levels(curve)) for curve in curves]
