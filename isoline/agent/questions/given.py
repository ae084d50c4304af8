"""Inputs that cannot be chosen: "I can't change Fe", "Si is fixed by the supplier", "process settings only"."""

from isoline.agent.questions.patterns import Match
from isoline.agent.questions.slots import Levers
from isoline.agent.questions.wording import Wording
from isoline.data.glossary import element_named

_LISTING = ("and", "or", "',", "not")


def read_given(wording: Wording, levers: Levers) -> None:
    """A name that has a value stays in the wording, and so does one that alone is free."""
    has = wording.has
    only = [(match, _listed(wording, match.anchor, 1)) for match in wording.find("levers.only_free")]
    wording.take_out(i for match, names in only for i in range(match.start, match.stop) if i not in names)
    spent: set[int] = set()
    for match in wording.find("levers.given"):
        names = _listed(wording, match.anchor, 1 if match.anchor > match.start else -1)
        stop = _end(wording, match, names)
        has_number = wording.near(stop - 1, 1, "number", reach=4)
        if has_number and has(stop, "above", "below", "between", "to", "from", "by"):
            # "I can't move Si above 1.0" is a bound.
            continue
        levers.given += [variable.name for index in names for variable in wording.tokens[index].variables]
        valued = [index for index in names if has(index - 1, "number")]
        valued += names[-1:] if has_number and has(stop, "link", "number") else []
        spent |= set(range(min(match.start, names[0]), stop)).difference(valued)
    wording.set_tokens([token for index, token in enumerate(wording.tokens) if index not in spent])
    _read_groups(wording, levers)


def _listed(wording: Wording, index: int, step: int) -> list[int]:
    """An input and those listed after it, or before it. In "not Fe, Si is 0.9" the second starts a clause."""
    has, names = wording.has, [index]
    while has(index + step, *_LISTING) and has(index := index + 2 * step, "input"):
        opens = index == 0 or has(index - 1, "pause", "contrast", "'if", "'as", "'since", "'because")
        if has(index + 1, "number", "be", "aux", "above", "below", "link") if step > 0 else not opens:
            break
        names.append(index)
    return sorted(names)


def _end(wording: Wording, match: Match, names: list[int]) -> int:
    """Past whoever fixes it, who is no condition for the model."""
    stop = max(match.stop, names[-1] + 1)
    causes = [cause.anchor + 1 for cause in wording.find("levers.because") if cause.start in (stop - 1, stop)]
    return max([stop, *causes])


def _read_groups(wording: Wording, levers: Levers) -> None:
    if names := group_named(wording, "given"):
        levers.given += names
        matches = (*wording.find("levers.chemistry_given"), *wording.find("levers.process_given"))
        wording.take_out(index for match in matches for index in range(match.start, match.stop))


def group_named(wording: Wording, role: str) -> list[str]:
    """The inputs of the chemistry or the process that is spoken of in this role, if the model has both."""
    inputs = wording.model.inputs
    chemistry = [v.name for v in inputs if element_named(v.name) or v.unit in ("wt%", "ppm")]
    groups = {"chemistry": chemistry, "process": [v.name for v in inputs if v.name not in chemistry]}
    said = (names for cue, names in groups.items() if all(groups.values()) and wording.says(f"levers.{cue}_{role}"))
    return [name for names in said for name in names]
