""" "Compare that with the last plot": the last two answers, set against each other."""

import re
from dataclasses import replace

from isoline.agent.context import Step
from isoline.agent.questions.reader import MAX_CHARACTERS
from isoline.agent.questions.wording import Wording
from isoline.data.glossary import plain_words
from isoline.data.variables import Point
from isoline.estimators.model import Model
from isoline.explainers.query import Query

_COMPARING = re.compile(r"\b(compar\w+|differ\w*|versus|vs|against|side by side|next to)\b")
_LOOKING_BACK = re.compile(
    r"\b(last|previous|earlier|other|two|both)( two)? (plot|map|graph|chart|figure|answer|result)s?\b"
    r"|\b(one|plot|map) before\b|\b(last|previous) (one|two)\b"
)


def asks_for_comparison(model: Model, text: str) -> bool:
    """A comparison with a value or a name of its own is the reader's."""
    words = plain_words(text)
    if len(text) > MAX_CHARACTERS or not (_COMPARING.search(words) and _LOOKING_BACK.search(words)):
        return False
    return not Wording(model, text).where("number", "name", "strange", "record")


def comparison(earlier: Step, later: Step) -> list[Step]:
    """One analysis that compares them, or else the two side by side."""
    query = _joined(earlier, later) if earlier.model == later.model else None
    return [Step(later.model, query)] if query else [earlier, later]


def _joined(earlier: Step, later: Step) -> Query | None:
    first, second = earlier.query, later.query
    outputs = tuple(dict.fromkeys(first.outputs + second.outputs))
    start, end = _point(earlier), _point(later)
    if start and start.keys() == end.keys() and start != end:
        moved = tuple(name for name in end if start[name] != end[name])
        before, after = ({name: point[name] for name in moved} for point in (start, end))
        same = {name: value for name, value in end.items() if name not in moved}
        return Query("change", outputs, moved, same, before, after, units=second.units, extrapolate=second.extrapolate)
    alike = replace(first, outputs=second.outputs, at=second.at, units=second.units) == second
    if not alike or second.kind not in ("map", "effect") or second.end or not first.at.keys() <= second.at.keys():
        return None
    changed = {name: value for name, value in second.at.items() if first.at.get(name) != value}
    if not changed:
        return replace(second, outputs=outputs)
    fits = first.outputs == second.outputs and len(changed) == 1 and changed.keys().isdisjoint(second.inputs)
    return replace(second, at=first.at, end=changed) if fits else None


def _point(step: Step) -> Point:
    return step.found or (step.query.at if step.query.kind in ("predict", "why", "reliability") else {})
