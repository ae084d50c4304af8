"""Wording for rankings and for Shapley contributions."""

from itertools import pairwise

from isoline.agent.narrator import points
from isoline.agent.narrator.effects import change_of, claim_trend, entangled, measured_move, move_clause
from isoline.agent.narrator.writer import Writer
from isoline.crosscheck.claims import At, Exceeds, Measure, Quote, Size, Slope, Trend, Value, Within
from isoline.data.variables import listing
from isoline.explainers.analyses.rank import Influence, RankFacts, Ranking
from isoline.explainers.analyses.why import Breakdown, Contribution, WhyFacts
from isoline.explainers.local import Gradient

MAX_RANKED, MAX_IN_BRIEF = 5, 3
_BACKED_RANGES = "across the part of each input's range that the records back"
_BASES = {"range": "across each input's range", "unit": "per unit", "percent": "for ±5% in each input"}


def rank(w: Writer, facts: RankFacts) -> None:
    for ranking in facts.rankings:
        w.topic = ranking.output
        if facts.query.least_first:
            _least(w, ranking)
        _order(w, ranking, w.at(facts.held) if ranking is facts.rankings[0] else "")
    for ranking in facts.rankings:
        w.topic = ranking.output
        for influence in ranking.influences:
            _qualify(w, influence)
        if not facts.query.least_first and (clause := _without_effect(w, ranking)):
            w.say("evidence", clause)
        if thin := [one.input for one in ranking.influences if one.is_thin]:
            w.say("evidence", f"too few records differ in {w.labels(thin, 12)} to show an effect on {w.label(w.topic)}")
    w.topic = ""
    for name, partner in list(facts.partners.items())[:MAX_RANKED]:
        entangled(w, name, partner, "caveat")
    for ranking in facts.alternatives:
        w.topic = ranking.output
        _order(w, ranking, "")
    for ranking in facts.rankings:
        w.topic = ranking.output
        for one in ranking.influences[: max(1, 3 // len(facts.rankings))]:
            if one.clear and one.move and one.move.clear:
                w.say("evidence", move_clause(w, one.move, one.input))


def in_brief(w: Writer, facts: RankFacts) -> None:
    """The leaders by name alone, for a report's first page."""
    for ranking in facts.rankings:
        if not (leaders := [one for one in ranking.influences if one.clear][:MAX_IN_BRIEF]):
            _order(w, ranking, "")
            continue
        for one in filter(None, (leader.move for leader in leaders)):
            claim_trend(w, one)
        _claim_order(w, leaders)
        first, *rest = (w.label(one.input) for one in leaders)
        followers = f", followed by {listing(rest)}" if rest else ""
        w.say("lead", f"{first} has the largest effect on {w.label(ranking.output)}{followers}")


def _claim_order(w: Writer, influences: list[Influence]) -> None:
    for one, following in pairwise(influences):
        w.claim(Size(_measure(one)), Exceeds((Size(_measure(following)),)), w.facts.held)


def _without_effect(w: Writer, ranking: Ranking) -> str:
    idle = [one for one in ranking.influences if not one.clear and _shows_nothing(one) and ranking.influences[0].clear]
    if not idle:
        return ""
    for one in idle:
        _claim_nothing(w, one)
    names = w.labels([one.input for one in idle], 10)
    return f"{names} {'has' if len(idle) == 1 else 'have'} no clear effect on {w.label(ranking.output)}"


def _least(w: Writer, ranking: Ranking) -> None:
    *others, last = ranking.influences
    if clause := _without_effect(w, ranking):
        w.say("lead", clause)
    elif others and last.clear:
        w.claim(Size(_measure(others[-1])), Exceeds((Size(_measure(last)),)), w.facts.held)
        w.say("lead", f"{w.label(last.input)} has the smallest effect on {w.label(ranking.output)}")


def _order(w: Writer, ranking: Ranking, opening: str) -> None:
    clear, output, held = [one for one in ranking.influences if one.clear], ranking.output, w.facts.held
    if not clear:
        for one in filter(_shows_nothing, ranking.influences):
            _claim_nothing(w, one)
        w.say("lead", f"{opening}no input has a clear effect on {w.label(output)}")
        return
    shown = clear[:MAX_RANKED]
    _claim_order(w, shown)
    unit = w.variables[shown[0].input].spoken_unit
    per = f" per {w.value(shown[0].input, _one_unit(w, shown[0]))}" if ranking.basis == "unit" and unit else ""
    sizes = [f"({w.size(_measure(one, _one_unit(w, one)), output, _size(w, one), held)}{per})" for one in shown]
    rest = [f"{w.label(one.input)} {size}" for one, size in zip(shown[1:], sizes[1:], strict=True)]
    rest += [f"{len(clear) - len(shown)} more with less"] * (len(clear) > len(shown))
    basis = _BACKED_RANGES if any(one.is_cut for one in shown) else _BASES[ranking.basis]
    leader = f"{w.label(shown[0].input)} has the largest effect on {w.label(output)} {sizes[0]}"
    w.say("lead", f"{opening}{basis}, {leader}" + (f", followed by {listing(rest)}" if rest else ""))
    if rest and abs(clear[0].size) - abs(clear[1].size) < clear[0].stderr + clear[1].stderr:
        lead = Quote("the lead", abs(clear[0].size) - abs(clear[1].size))
        w.claim(lead, Within(high=clear[0].stderr + clear[1].stderr), {})
        w.say("caveat", f"{w.labels([one.input for one in clear[:2]])} are too close for the data to rank them firmly")


def _qualify(w: Writer, influence: Influence) -> None:
    if influence.move:
        measured_move(w, influence.move, influence.input, "caveat")
    elif influence.gradient:
        points.measured_slope(w, influence.gradient)


def _claim_nothing(w: Writer, influence: Influence) -> None:
    if influence.move:
        claim_trend(w, influence.move)
    else:
        w.claim(_measure(influence), Trend("none"), w.facts.held)


def _shows_nothing(influence: Influence) -> bool:
    """An input is also left unranked when no records back its move, which is not the same as having no effect."""
    return not (influence.is_thin or (influence.move and influence.move.clear))


def _one_unit(w: Writer, influence: Influence) -> float:
    """One spoken unit of the input, in its own unit: 1% is 0.01 of a fraction."""
    return 0.01 if w.variables[influence.input].unit == "fraction" else 1.0


def _size(w: Writer, influence: Influence) -> float:
    return influence.size * (_one_unit(w, influence) if influence.gradient else 1.0)


def _measure(influence: Influence, step: float = 1.0) -> Measure:
    if influence.move:
        return change_of(influence.move)
    assert isinstance(influence.gradient, Gradient)
    return Slope(Value(influence.gradient.output), influence.input, step)


def why(w: Writer, facts: WhyFacts) -> None:
    for breakdown in facts.breakdowns:
        w.topic, total = breakdown.total.output, breakdown.total
        opening = w.at(facts.held) if breakdown is facts.breakdowns[0] else ""
        here = f"{opening}{w.label(total.output)} is {w.mean(total.output, total.after, total.end)}"
        if not breakdown.contributions:
            w.say("lead", f"{here}, and this is the typical case, so no input sets it apart")
            continue
        w.claim(change_of(total), Within(low=0) if total.size > 0 else Within(high=0), total.start)
        gap = w.size(change_of(total), total.output, total.size, total.start)
        usual = w.level(At(Value(total.output), total.start), total.output, total.before, total.end)
        w.say("lead", f"{here}, {gap} {'above' if total.size > 0 else 'below'} the {usual} of the typical case")
        _shares(w, breakdown)
        measured_move(w, total, None, "caveat", opening="from the typical case to here, ")
    w.topic = ""
    moved = {one.input for breakdown in facts.breakdowns for one in breakdown.contributions}
    if moved:
        usual = w.place({name: value for name, value in facts.baseline.items() if name in moved})
        w.say("evidence", f"these are Shapley contributions against the typical case, which has {usual}")
        w.say("gloss", "Shapley contributions split a difference between the inputs so that the parts add up to it")


def _shares(w: Writer, breakdown: Breakdown) -> None:
    output = breakdown.total.output

    def share(one: Contribution) -> str:
        label = f"the contribution of {w.label(one.input)}"
        w.claim(Quote(label, one.size), Within(low=0) if one.size > 0 else Within(high=0), {})
        error = f" ± {w.quoted_size('its sampling error', output, one.error)}" if one.error else ""
        verb = "adds" if one.size > 0 else "takes off"
        return f"{w.label(one.input)} {verb} {w.quoted_size(label, output, one.size)}{error}"

    shown = [one for one in breakdown.contributions if one.clear][:MAX_RANKED]
    rest = [one for one in breakdown.contributions if one not in shown]
    if shown:
        w.say("lead", f"of that difference in {w.label(output)}, {listing([share(one) for one in shown])}")
    if rest:
        size = w.quoted_size("the rest", output, sum(one.size for one in rest))
        doubt = "" if any(one.clear for one in rest) else ", with no clear effect in the data"
        w.say(
            "caveat",
            f"{'the remaining' if shown else 'that'} {size} falls to {w.labels([one.input for one in rest])}{doubt}",
        )
