"""Wording that parts set side by side share: their names, which get a line, and whether chance explains them."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from isoline.agent.narrator.records.figures import plural
from isoline.agent.narrator.records.rows import MAX_LINES
from isoline.agent.narrator.writer import Writer
from isoline.crosscheck.claims import Quote
from isoline.data.numbers import trimmed
from isoline.explainers.analyses.records.failures import Tally
from isoline.explainers.analyses.records.summary import Line
from isoline.explainers.lookups import LEVEL, Lookup
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.phrasing import part_words

Part = TypeVar("Part", Line, Tally)
_USUAL_LINES = 13


def named(w: Writer, lookup: Lookup, part: Line | Tally) -> str:
    return part_words(w, part.of.among, part.of.within, lookup.per)


def placed(w: Writer, lookup: Lookup, part: Line | Tally) -> str:
    return f"{'on' if lookup.per == 'day' else 'in' if lookup.per else 'for'} {named(w, lookup, part)}"


def extremes(
    w: Writer, lookup: Lookup, parts: Sequence[Part], key: Callable[[Part], float], figure: Callable[[Part], str]
) -> str:
    """What follows "is": both sides' figures, or the highest and lowest of several. Empty if no part has one."""
    known = [part for part in parts if math.isfinite(key(part))]
    if lookup.against or len(known) < 2:
        return ", against ".join(f"{figure(part)} {placed(w, lookup, part)}" for part in known)
    if len({key(part) for part in known}) == 1:
        return f"{figure(known[0])} in each"
    ends = []
    for word, pick in (("highest", max), ("lowest", min))[:: -1 if lookup.statistic == "lowest" else 1]:
        part = pick(known, key=key)
        ties = sum(key(other) == key(part) for other in known) - 1
        others = f" and {plural(ties, 'other')}" * bool(ties)
        ends.append(f"{word} {placed(w, lookup, part)}{others}, at {figure(part)}")
    return ", and ".join(ends)


def lines(w: Writer, lookup: Lookup, parts: Sequence[Part], text: Callable[[Part], str]) -> None:
    most = min(lookup.most or _USUAL_LINES, MAX_LINES)
    for part in parts[-most:] if lookup.per else parts[:most]:
        w.say("caveat", f"{named(w, lookup, part)}: {text(part)}", starts_line=True)
    if len(parts) > most:
        order = "latest" if lookup.per else "first"
        w.say("caveat", f"shown: the {order} {most} of {len(parts):,}; isoline ask --json gives all", starts_line=True)


def p_value(w: Writer, chance: float) -> str:
    if chance < 0.001:
        return "p < 0.001"
    # Two figures could round across the level.
    return f"p = {w.stated(Quote('the p-value', chance), trimmed(chance, 2 + (0.049 < chance < 0.051)), '', {})}"


def beyond_chance(w: Writer, lookup: Lookup, what: str, chance: float) -> None:
    """`what` is a plural: "the means"."""
    if math.isnan(chance):
        w.say(
            "caveat", f"there are too few {heats_of(w.model).nouns} to tell whether {what} differ by more than chance"
        )
        return
    verdict = "differ by more than chance" if chance < LEVEL else "differ by no more than chance could explain"
    allowing = "" if lookup.against else ", allowing for their number"
    w.say("caveat", f"{what} {verdict} ({p_value(w, chance)}{allowing})")


def overlap(w: Writer, shared: int) -> None:
    if shared:
        w.say("caveat", f"the two have {plural(shared, 'row')} in common, so the test sets one against the rest")
