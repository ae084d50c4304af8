"""Derived columns, sums and ratios of inputs, each made into one token of the class `computed`."""

from dataclasses import dataclass, replace

import numpy as np

from isoline.agent.questions.mentions import name_words
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.vocabulary import RATIOS, TOTALS
from isoline.agent.questions.wording import Wording
from isoline.data.formula import MAX_CHARACTERS, Formula
from isoline.data.variables import Variable, find_variable
from isoline.estimators.memo import per_model
from isoline.estimators.model import Model
from isoline.explainers.phrasing import Phrasing
from isoline.explainers.plant import computed, named
from isoline.language.binding import own_value
from isoline.language.phrases import Key, cut, expand, key_of
from isoline.language.tokens import Token

_TOTAL, _TIMES = ("'total", "'sum", "'combined"), ("'times", "'x", "'×")
_WITHIN_A_RANGE = ("and", "to", "dash", "above", "below", "not", "up", "down", "than", "plus_minus", "'but")
_ANOTHER_CLAUSE = ("',", "and", "'with", "'for", "contrast")
# A limit follows its formula within this many tokens.
_REACH = 8


@dataclass(frozen=True)
class _Run:
    """A formula's text, and the token after it. A `weak` one could well be something else: "1.2 Mn + 2 Ni"."""

    text: str
    stop: int
    is_weak: bool = False
    is_compound: bool = False

    @property
    def bracketed(self) -> str:
        return f"({self.text})" if self.is_compound else self.text


def formula_of(token: Token) -> Formula:
    return Formula(token.name) if token.has("computed") else named(token.variable.name)


def one_input(wording: Wording, index: int) -> Variable:
    if len(variables := wording.tokens[index].variables) > 1:
        names = [variable.name for variable in variables]
        raise Unclear(f"Do you mean {labels(variables, 'or')}?", wording.span(index), choices=names)
    return variables[0]


def as_token(wording: Wording, formula: Formula, first: int, last: int) -> Token:
    words, start, end = Phrasing(wording.model, {}), wording.tokens[first].start, wording.tokens[last].end
    variable = words.variables[words.name_of(formula)]
    return Token("input", wording.text[start:end], start, end, frozenset({"computed"}), (variable,), name=formula.text)


def _merge(wording: Wording, formula: Formula, first: int, last: int) -> int:
    """Returns the new token's place."""
    first -= wording.has(first - 1, *_TOTAL)
    last += wording.has(last + 1, "'ratio", "'content", "'total")
    wording.set_tokens([*wording.tokens[:first], as_token(wording, formula, first, last), *wording.tokens[last + 1 :]])
    return first


@per_model
def _names(model: Model) -> dict[Key, Formula]:
    own, names = [derived.variable for derived in model.card.practice.derived], dict[Key, Formula]()
    for pattern, words in TOTALS.items():
        parts = [f"`{v.name}`" for v in model.inputs if not v.levels and set(name_words(v)) & set(words.split())]
        if len(parts) > 1 and not any(key[0] in name_words(v) for key in expand(pattern) for v in model.inputs):
            names |= dict.fromkeys(expand(pattern), Formula(" + ".join(parts)))
    for variable in own:
        for key in map(key_of, (variable.name, *variable.aliases)):
            spellings = (
                tuple(word for piece in key for word in (sep if piece == "/" else [piece])) for sep in ("/", ["to"], [])
            )
            names |= dict.fromkeys(spellings, named(variable.name))
    for pattern, (top, bottom) in RATIOS.items():
        found = (find_variable(model.inputs, word) for word in (top, bottom))
        over, under = (named(v.name) if v else names.get((word,)) for word, v in zip((top, bottom), found, strict=True))
        if over and under and (top, "/", bottom) not in names:
            text = f"{over.text} / {f'({under.text})' if under.names[1:] else under.text}"
            names |= dict.fromkeys([(top, "/", bottom), (top, "to", bottom, "ratio")], Formula(text))
        if ratio := names.get((top, "/", bottom)):
            names = dict.fromkeys(expand(pattern), ratio) | names
    taken = {key_of(v.name) for v in (*model.inputs, *model.outputs)}
    return {key: names[key] for key in sorted(names, key=len, reverse=True) if key and key not in taken}


def mark_named(wording: Wording) -> None:
    """Derived columns by name or alias, and the sums and ratios that the field has names for."""
    names = _names(wording.model)
    pieces = cut(wording.text) if names else []
    keys = tuple(piece.key for piece in pieces)
    for key, formula in names.items():
        for place in (place for place in range(len(keys)) if keys[place : place + len(key)] == key):
            start, end = pieces[place].start, pieces[place + len(key) - 1].end
            run = [i for i, token in enumerate(wording.tokens) if token.start < end and token.end > start]
            is_part = bool(run) and wording.tokens[run[0]].start <= start and wording.tokens[run[0]].end >= end
            is_longer_name = is_part and wording.has(run[0], "name") and wording.span(run[0]) != (start, end)
            if run and not is_longer_name:
                _merge(wording, formula, run[0], run[-1])


def mark_formulas(wording: Wording) -> None:
    index = 0
    while index < len(wording.tokens):
        for run, is_explicit in _readings(wording, index):
            if len(run.text) <= MAX_CHARACTERS and (is_explicit or _is_limited(wording, run, index)):
                index = _merge(wording, Formula(run.text), index, run.stop - 1)
                break
        index += 1
    # "Binder (cement and slag together)" is what its brackets say.
    for match in wording.find("levers.glossed")[:1]:
        _merge(wording, formula_of(wording.tokens[match.anchor]), match.start, match.stop - 1)


def own_numbers(wording: Wording, index: int, variable: Variable) -> list[int]:
    """The numbers after a formula that belong to it: one, or the two ends of a range."""
    found: list[int] = []
    for place in wording.outwards(index, 1, "name", "what", reach=_REACH):
        if wording.has(place, "number"):
            token, has_name = wording.tokens[place], wording.has(place + 1, "name")
            is_fit = own_value(token, variable) is not None
            if not is_fit or (has_name and not wording.near(place + 1, 1, "number", reach=3)) or len(found) == 2:
                break
            found.append(place)
        elif not wording.has(place, *_WITHIN_A_RANGE) if found else wording.has(place, *_ANOTHER_CLAUSE):
            break
    return found


def _is_limited(wording: Wording, run: _Run, first: int) -> bool:
    """Names joined by a sign are a formula only where a number belongs to the whole: not in "a map of Mn/Ni"."""
    formula, model = Formula(run.text), wording.model
    variable = as_token(wording, formula, first, run.stop - 1).variable
    if not (numbers := own_numbers(wording, run.stop - 1, variable)):
        is_bound = wording.has(first - 2, "above", "below", "than", "highest", "lowest")
        return not run.is_weak and wording.has(first - 1, "number") and is_bound
    between = range(run.stop, numbers[0])
    is_bound = any(
        wording.has(i, "above", "below", "than", "highest", "lowest", "between", "up", "'cap+") for i in between
    )
    if run.is_weak:
        values = computed(model, {}, formula, np.vstack([model.records.x, model.typical()]))
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        return is_bound and bool(2 * low - high <= wording.tokens[numbers[0]].value <= 2 * high - low)
    has_own_value = wording.has(first - 1, "number") and not wording.tokens[first - 1].unit
    return is_bound or not (has_own_value or len(numbers) > 1 or wording.has(numbers[0] + 1, "per"))


def _readings(wording: Wording, index: int) -> list[tuple[_Run, bool]]:
    """The formulas that could start here, each with whether a word such as "ratio" leaves no doubt of it."""
    has, found = wording.has, list[tuple[_Run, bool]]()
    is_ratio = has(index, "'ratio") and has(index + 1, "'of", "between")
    is_total = has(index, *_TOTAL)
    first = index + 2 * is_ratio + is_total * (1 + has(index + 1, "'of"))
    if listed := _listed(wording, first, is_total=is_total):
        found += [(listed, is_total)] * (not is_ratio)
    if not (top := _sum(wording, first)):
        return found
    is_divided = has(top.stop, "'divided") and has(top.stop + 1, "by")
    is_strong = is_divided or has(top.stop, "per")
    is_joined = is_strong or has(top.stop, "to", "'over", "':") or (is_ratio and has(top.stop, "and"))
    if bottom := _sum(wording, top.stop + is_joined + is_divided):
        is_explicit = is_ratio or is_divided or has(bottom.stop, "'ratio")
        if is_joined or is_explicit:
            is_weak = top.is_weak or bottom.is_weak or not is_strong
            is_subject = is_strong and has(index - 1, "'of") and has(index - 2, "influence")
            ratio = _Run(f"{top.bracketed} / {bottom.bracketed}", bottom.stop, is_weak)
            found.append((ratio, is_explicit or is_subject))
    return found + [(top, is_total)] * top.is_compound


def _listed(wording: Wording, first: int, *, is_total: bool) -> _Run | None:
    """As in "the sum of Mn and Cr", "Mn, Cr and Mo together" or "total aggregate"."""
    has, last = wording.has, first
    while has(last, "input") and has(last + 1, "and", "',") and has(last + 2, "input"):
        last += 2
    tokens = wording.tokens[first : last + 1 : 2] if has(first, "input") else []
    parts = [v for token in tokens for v in (token.variables if is_total else token.variables[:1])]
    if len(parts) < 2 or any(v.levels for v in parts) or any(token.has("computed") for token in tokens):
        return None
    is_summed = has(last + 1, "'together", "summing", *_TOTAL)
    # "Cement and slag under 400" can only be their sum, if 400 is beyond the reach of slag.
    numbers = own_numbers(wording, last, parts[-1])
    is_beyond = bool(numbers) and wording.tokens[numbers[0]].value > parts[-1].high and has(last - 1, "and")
    is_beyond = is_beyond and not wording.where("'each", "'both") and not has(first - 1, "number")
    if len({v.unit for v in parts}) > 1 or not (is_total or is_summed or is_beyond):
        return None
    text = " + ".join(f"`{variable.name}`" for variable in parts)
    return _Run(text, last + 1 + is_summed, is_weak=not (is_total or is_summed), is_compound=True)


def _sum(wording: Wording, index: int) -> _Run | None:
    opens = index == 0 or wording.has(index - 1, "pause", "and", "'with", "'keep+")
    run = _term(wording, index) if opens or not wording.has(index, "number") else None
    while run and wording.has(run.stop, "'+", "'plus", "'minus", "dash") and (term := _term(wording, run.stop + 1)):
        is_weak = run.is_weak or term.is_weak or wording.has(run.stop, "dash")
        is_added = wording.has(run.stop, "'+", "'plus")
        text = f"{run.text} + {term.text}" if is_added else f"{run.text} - {term.bracketed}"
        run = _Run(text, term.stop, is_weak, is_compound=True)
    return run


def _term(wording: Wording, index: int) -> _Run | None:
    def is_plain(place: int) -> bool:
        return wording.has(place, "number") and not wording.tokens[place].unit

    if is_plain(index):
        is_times = wording.has(index + 1, *_TIMES)
        if not (run := _factor(wording, index + 1 + is_times)):
            return None
        is_starred = "*" in wording.text[wording.tokens[index].end : wording.tokens[index + 1].start]
        return _Run(f"{wording.tokens[index].value:g} * {run.bracketed}", run.stop, not (is_times or is_starred))
    run = _factor(wording, index)
    if run and wording.has(run.stop, "'/", *_TIMES) and is_plain(run.stop + 1):
        sign = "/" if wording.has(run.stop, "'/") else "*"
        return _Run(f"{run.bracketed} {sign} {wording.tokens[run.stop + 1].value:g}", run.stop + 2)
    if run and wording.has(run.stop, *_TIMES) and (other := _factor(wording, run.stop + 1)):
        return _Run(f"{run.bracketed} * {other.bracketed}", other.stop, is_compound=True)
    return run


def _factor(wording: Wording, index: int) -> _Run | None:
    if wording.has(index, "'(") and (run := _sum(wording, index + 1)) and wording.has(run.stop, "')"):
        return replace(run, stop=run.stop + 1) if run.is_compound else None
    if not wording.has(index, "input") or len((token := wording.tokens[index]).variables) > 1 or token.variable.levels:
        return None
    formula = formula_of(token)
    return _Run(formula.text, index + 1, is_compound=len(formula.names) > 1)
