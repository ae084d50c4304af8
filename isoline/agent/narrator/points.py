"""Wording for what the model says at one point."""

from collections.abc import Sequence

from isoline.agent.narrator import plant
from isoline.agent.narrator.writer import Role, Writer
from isoline.crosscheck.claims import Chance, Size, Slope, Stderr, Trend, Value, Within
from isoline.data.variables import Point, listing
from isoline.explainers.analyses.predict import PredictFacts
from isoline.explainers.local import Gradient, Prediction, Support
from isoline.explainers.query import Limit

TREND_CLAIMS = {"rises": Trend("up"), "falls": Trend("down"), "flat": Trend("flat"), "unclear": Trend("unclear")}
_ORDINALS = {"1": "st", "2": "nd", "3": "rd"}


def predict(w: Writer, facts: PredictFacts) -> None:
    opening = w.at(facts.held) or "for the typical case, "
    plant.asked(w, facts.account)
    w.say("lead", opening + values(w, facts.predictions))
    if facts.chance is not None:
        w.say("lead", _verdict(w, facts, facts.chance))
    plant.consequences(w, facts.account, facts.query.computed)
    measured_nearby(w, facts.predictions)
    intervals(w, facts.predictions)
    density(w, facts.support)
    deviations(w, facts.predictions, "evidence" if len(facts.predictions) == 1 else "detail")
    slopes(w, facts.gradients, "evidence" if len(facts.predictions) == 1 else "detail")


def values(w: Writer, predictions: Sequence[Prediction]) -> str:
    return listing([f"{w.label(p.output)} is {w.mean(p.output, p.mean, p.at)}" for p in predictions])


def chance_of(w: Writer, limits: tuple[Limit, ...], chance: float, at: Point) -> str:
    """A normal curve's tails are not to be trusted, so no chance is given as 0% or 100%."""
    if not 0.01 <= chance <= 0.99:
        w.claim(Chance(limits), Within(high=1) if chance < 0.01 else Within(low=99), at)
        return "under 1%" if chance < 0.01 else "over 99%"
    return w.stated(Chance(limits), f"{100 * chance:.0f}", "%", at) + "%"


def _each(w: Writer, statistic: str, figures: dict[str, str]) -> str:
    """One statistic of one or several outputs, as a clause."""
    if len(figures) == 1:
        return "".join(f"the {statistic} of {w.label(output)} is {text}" for output, text in figures.items())
    return f"the {statistic} is {listing([f'{text} for {w.label(output)}' for output, text in figures.items()])}"


def intervals(w: Writer, predictions: Sequence[Prediction], role: Role = "evidence", opening: str = "") -> None:
    def ends(p: Prediction) -> str:
        low = w.level(Value(p.output, "low"), p.output, p.low, p.at, bare=True)
        return f"{low} to {w.level(Value(p.output, 'high'), p.output, p.high, p.at)}"

    w.say(role, opening + _each(w, "90% interval", {p.output: ends(p) for p in predictions}))
    w.say("gloss", "a 90% interval is where nine new tests in ten would fall")


def deviations(w: Writer, predictions: Sequence[Prediction], role: Role = "evidence") -> None:
    sizes = {p.output: w.size(Value(p.output, "std"), p.output, p.std, p.at) for p in predictions}
    w.say(role, _each(w, "standard deviation", sizes))


def density(w: Writer, support: Support, role: Role = "evidence", where: str = "") -> None:
    if support.density < 1:
        w.claim(Value(statistic="density"), Within(high=1), support.at)
        level = "below the 1st"
    else:
        rank = w.stated(Value(statistic="density"), f"{support.density:.0f}", "", support.at)
        level = f"at the {rank}" + ("th" if rank[-2:-1] == "1" else _ORDINALS.get(rank[-1], "th"))
    digits = f"{support.nearby:.0f}" if support.nearby >= 9.95 else f"{support.nearby:.1f}"
    nearby = f"{w.stated(Value(statistic='nearby'), digits, '', support.at)} {w.model.card.record_noun} nearby"
    w.say(role, f"data density{where} is {level} percentile, with {nearby}")
    w.say("gloss", "data density counts the records nearby, by closeness, and says nothing of the material's density")


def measured_nearby(w: Writer, predictions: Sequence[Prediction], where: str = "nearby") -> None:
    def measured(p: Prediction, value: float) -> str:
        if w.model.measured:
            return f"{w.label(p.output)} is {w.mean(p.output, value, p.at, measured=True)}"
        side = "higher" if value > p.mean else "lower"
        return f"{w.label(p.output)} is {w.quoted_size('the miss nearby', p.output, value - p.mean)} {side}"

    if parts := [measured(p, p.measured) for p in predictions if p.measured is not None]:
        w.say("caveat", f"in the measured {w.model.card.record_noun} {where}, though, {listing(parts)}")


def slope_clause(w: Writer, gradient: Gradient) -> str:
    """What follows the output's name: "rises by 14 MPa per 0.1 wt% Mn"."""
    slope, variable = Slope(Value(gradient.output), gradient.input, gradient.step), w.variables[gradient.input]
    w.claim(slope, TREND_CLAIMS[gradient.trend], gradient.at)
    if gradient.trend == "flat":
        return f"is flat with {variable.label}"
    if gradient.trend == "unclear":
        return f"shows no clear effect of {variable.label}"
    size = w.size(slope, gradient.output, gradient.mean, gradient.at)
    return f"{gradient.trend} by {size} {w.per(variable, gradient.step)}"


def slopes(w: Writer, gradients: Sequence[Gradient], role: Role = "evidence") -> None:
    """One sentence an output, followed by the measured slopes that disagree with it."""
    for output in dict.fromkeys(gradient.output for gradient in gradients):
        own = [gradient for gradient in gradients if gradient.output == output]
        w.topic = f"slopes of {output}"
        clauses = listing([slope_clause(w, gradient) for gradient in own])
        if all(gradient.trend == "unclear" for gradient in own):
            clauses = f"shows no clear effect of {listing([w.label(gradient.input) for gradient in own], 'or')}"
        w.say(role, f"here, {w.label(output)} {clauses}")
        for gradient in own:
            measured_slope(w, gradient, role)
        for gradient in own:
            slope_error(w, gradient)
    w.topic = ""


def measured_slope(w: Writer, gradient: Gradient, role: Role = "caveat") -> None:
    if gradient.measured is None:
        return
    slope, (size, _) = Slope(Value(gradient.output), gradient.input, gradient.step), gradient.measured
    w.claim(slope, Within(low=0) if size > 0 else Within(high=0), gradient.at, measured=True)
    amount = w.size(slope, gradient.output, size, gradient.at, measured=True)
    w.say(
        role,
        f"in the measured {w.model.card.record_noun}, though, {w.label(gradient.output)} "
        f"{'rises' if size > 0 else 'falls'} by {amount} {w.per(w.variables[gradient.input], gradient.step)}",
    )


def slope_error(w: Writer, gradient: Gradient) -> None:
    if gradient.stderr:
        slope = Slope(Value(gradient.output), gradient.input, gradient.step)
        error = w.size(Stderr(slope), gradient.output, gradient.stderr, gradient.at)
        per = w.per(w.variables[gradient.input], gradient.step)
        w.say("detail", f"the standard error of the slope of {w.label(gradient.output)} is {error} {per}")


def other_gradients(w: Writer, gradients: Sequence[Gradient]) -> None:
    """How the standard deviation and the density change near the point, where they do."""

    def clause(gradient: Gradient, value: Value, size: float) -> str:
        slope = Slope(value, gradient.input, gradient.step)
        w.claim(slope, Within(low=0) if size > 0 else Within(high=0), gradient.at)
        if value.output:
            amount = w.size(slope, gradient.output, size, gradient.at)
        else:
            amount = w.stated(Size(slope), f"{abs(size):.0f}", "", gradient.at) + " percentile points"
        return f"{'rises' if size > 0 else 'falls'} by {amount} {w.per(w.variables[gradient.input], gradient.step)}"

    first = [gradient for gradient in gradients if gradient.output == gradients[0].output]
    noticeable = w.model.flat_swing(first[0].output) / 20
    if parts := [clause(g, Value(g.output, "std"), g.std) for g in first if abs(g.std) > noticeable]:
        w.say("evidence", f"the standard deviation of {w.label(first[0].output)} {listing(parts)}")
    if parts := [clause(g, Value(statistic="density"), g.density) for g in first if abs(g.density) >= 2]:
        w.say("evidence", f"data density {listing(parts)}")


def _verdict(w: Writer, facts: PredictFacts, chance: float) -> str:
    means = {p.output: p.mean for p in facts.predictions}
    parts = []
    for limit in facts.limits:
        mean = means[limit.name]
        meets = limit.low <= mean <= limit.high
        missed = Within(high=limit.low) if mean < limit.low else Within(low=limit.high)
        w.claim(Value(limit.name), Within(limit.low, limit.high) if meets else missed, facts.held)
        parts.append(f"{'meets' if meets else 'misses'} the limit ({w.limit(limit)})")
    odds = chance_of(w, facts.limits, chance, facts.held)
    return f"the prediction {listing(parts)}, and the chance that a new test passes is {odds}"
