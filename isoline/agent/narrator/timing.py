"""Wording for what the dates of the records add to an answer about the model."""

from collections.abc import Iterator, Sequence

from isoline.agent.narrator.writer import Role, Writer
from isoline.crosscheck.claims import Change, Fact, Slope, Trend
from isoline.data.variables import Point, listing
from isoline.explainers.analyses.why import WhyFacts


def latest_error(
    w: Writer, outputs: Sequence[str], role: Role, opening: str = "", *, beside_overall: bool = False
) -> None:
    parts = []
    for name, found in ((name, w.model.card.accuracy[name]) for name in outputs):
        if found.latest_error is not None:
            overall = f" ({w.size(Fact(name, 'error'), name, found.error, {})} overall)" if beside_overall else ""
            parts.append(
                f"{w.size(Fact(name, 'latest error'), name, found.latest_error, {})} for {w.label(name)}{overall}"
            )
    if parts:
        latest = f"the latest {w.model.card.record_noun}, predicted from earlier ones only"
        w.say(role, f"{opening}the model's error on {latest}, is {listing(parts)}")


def tangled(w: Writer, output: str, names: Sequence[str], role: Role = "caveat") -> None:
    if names:
        its = "its effect" if len(names) == 1 else "their effects"
        w.say(
            role,
            f"{w.labels(list(names))} moved over time in the records, so {its} on {w.label(output)} cannot be told "
            "apart from a change over time",
        )


def why_unclear(w: Writer) -> None:
    """Says where time is the reason that an effect was called unclear."""
    if not w.model.card.from_table:
        return
    found: dict[str, list[str]] = {}
    for output, start, end in [*_called_unclear(w)]:
        rows = (w.model.row(point, ignore_others=True) for point in (start, end))
        found.setdefault(output, []).extend(w.model.tangled_with_time(output, *rows))
    for output, names in found.items():
        tangled(w, output, list(dict.fromkeys(names)))


def _called_unclear(w: Writer) -> Iterator[tuple[str, Point, Point]]:
    for claim in (claim for sentence in w.sentences for claim in sentence.claims):
        if isinstance(claim.relation, Trend) and claim.relation.word not in ("unclear", "none"):
            continue
        at = {name: value for name, value in claim.at.items() if isinstance(value, float | int | str)}
        match claim.measure:
            case Change(of, start, end) if of.output:
                yield of.output, {**at, **start}, {**at, **end}
            case Slope(of, name) if of.output and name in at and isinstance(claim.relation, Trend):
                yield of.output, at, {**at, name: float(at[name]) + w.model.nudge * w.variables[name].span}
    if isinstance(facts := w.facts, WhyFacts):
        for breakdown in facts.breakdowns:
            for name in (one.input for one in breakdown.contributions if not one.clear):
                yield breakdown.total.output, facts.baseline, {**facts.baseline, name: facts.held[name]}
