"""Lookups of particular heats: those that are named, the last one, and the best or the worst."""

from dataclasses import replace

from isoline.agent.questions.mentions import better_way
from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.records.draft import Draft
from isoline.agent.questions.records.request import EXTREMES, STATISTICS, TIMING
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.thresholds import as_limit
from isoline.agent.questions.scope import labels
from isoline.data.variables import Variable
from isoline.estimators.model import Model
from isoline.explainers.analyses.records.rows import listed
from isoline.explainers.lookups import Lookup, Selection, Statistic
from isoline.explainers.query import Query
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.validation import columns

_USUAL_LIST = 5


def listed_heats(model: Model, query: Query) -> tuple[str, ...]:
    """The heats that a lookup names, or that its list holds."""
    lookup, heats = query.lookup, heats_of(model)
    if lookup is None or lookup.ask != "list":
        return lookup.among.heats if lookup else ()
    if not len(entries := heats.select(lookup.among).entries):
        raise Declined("No heat in the records fits that. Widen the period or the filter.")
    return tuple(dict.fromkeys(listed(model, query, entries).rows.heat))


def single_heat(model: Model, query: Query) -> str:
    """It is empty unless the lookup comes down to one."""
    names = listed_heats(model, query)
    return names[0] if len(names) == 1 else ""


def which_heat(sheet: Sheet) -> Unclear:
    """For "that heat", when there is none."""
    match = sheet.find("one_heat", anywhere=True)[0]
    return Unclear("Which heat?", sheet.span(match.start, match.stop - 1), lead="heat")


def meant_heats(draft: Draft) -> tuple[str, ...]:
    request, sheet, names = draft.request, draft.sheet, tuple(draft.request.heats)
    if names:
        if sheet.says("from_heat") or (sheet.says("run_of_heats") and not sheet.says("contrasts")):
            raise Declined("I cannot take a run of heats by their identifiers. Name each, or give their dates.")
        if request.parts:
            raise Declined("Name the heats, or select them by a period or a category, but not both.")
        is_compared = draft.follows and len(names) == 1 and sheet.where("compare", "versus") and not draft.has_ask
        return (*draft.earlier.among.heats, *names) if is_compared else names
    is_ranked = draft.extremes and draft.says("why") and not (request.most or request.per or draft.categories)
    if request.parts.latest == 1 or (is_ranked and not _is_plural(sheet)):
        draft.place_thresholds(is_judged=False)
        request.thresholds = []
        lookup = Lookup("list", draft.selections()[0])
        lookup = ranked(draft, lookup) if is_ranked else lookup
        return (single_heat(draft.model, Query("records", draft.outputs, draft.inputs, lookup=lookup)),)
    if (
        draft.earlier.most
        and not (draft.extremes or request.parts)
        and (sheet.where("them", "it") or draft.says("why"))
    ):
        return listed_heats(draft.model, draft.last)
    is_of_many = request.parts or draft.extremes or request.per or draft.lists or draft.says(*STATISTICS, *TIMING)
    if draft.follows and not is_of_many:
        is_of_one = draft.says("why", "differ") or sheet.where("it")
        names = (one,) if is_of_one and (one := single_heat(draft.model, draft.last)) else draft.earlier.among.heats
    if not names and sheet.says("one_heat"):
        raise which_heat(sheet)
    return names


def of_heats(draft: Draft, names: tuple[str, ...]) -> Lookup:
    request, sheet, says, places = draft.request, draft.sheet, draft.says, draft.sheet.where("heat")
    is_one = len(names) == 1
    is_beside_rest = (
        is_one
        and bool(sheet.where("versus", "compare"))
        and (says("mean", "summary", "rest") or bool(sheet.where("'good")))
    )
    asks_why = says("why", "differ", "accuracy") or is_beside_rest or request.is_complaint
    if not (draft.has_ask or asks_why) and draft.earlier.ask == "cause":
        asks_why = not (draft.inputs or sheet.where("be", "aux", "compare", "versus") or sheet.says("shown"))
    if says("why") and not is_one and not sheet.where("versus"):
        span = sheet.span(places[0], places[-1]) if places else None
        raise Unclear("I explain one heat at a time. Which first?", span, " heat", names)
    if not is_beside_rest:
        request.disallow(*STATISTICS, *(cue for cue in TIMING if cue != "accuracy"), *["rest"] * (not asks_why))
    request.allow("amiss", "spec", *["versus", "between"] * (asks_why or not is_one))
    request.allow(*["compare"] * (asks_why or not is_one or bool(sheet.where("'both"))))
    request.allow(*["modal", "by", "above", "below"] * asks_why)
    own = [threshold for threshold in request.thresholds if draft.is_output(threshold.variable.name)]
    draft.inputs += (*draft.categories, *(t.variable.name for t in request.thresholds if t not in own))
    draft.outputs += tuple(threshold.variable.name for threshold in own)
    # A plain value only restates the heat's result.
    is_judged = says("passed") or bool(sheet.where("spec"))
    draft.limits = tuple(as_limit(sheet, t) for t in own if t.side or is_judged) or draft.kept_limits()
    if not (asks_why and is_one):
        return Lookup("heat", Selection(names))
    return Lookup("cause", Selection(names), statistic=_said_to_be(draft))


def _said_to_be(draft: Draft) -> Statistic | None:
    """Low or high, so that the answer can say if it was not."""
    ways: list[Statistic] = [way for way in ("lowest", "highest") if draft.sheet.says(f"was_{way}")]
    return ways[0] if len(ways) == 1 else None if draft.has_ask else draft.earlier.statistic


def ranked(draft: Draft, lookup: Lookup) -> Lookup:
    """Asked for both ends, it is a summary."""
    request, sheet = draft.request, draft.sheet
    request.allow(*EXTREMES, "by")
    variables = _ranked_by(draft)
    ways = {_is_highest(sheet, index, variables[0]) for index in draft.extremes}
    if len(ways) > 1:
        if request.most:
            raise Declined("I can rank from one end at a time. Ask for the highest, and then the lowest.")
        return lookup
    if len(variables) > 1:
        raise Unclear(f"By which: {labels(variables, 'or')}?", lead=" by", choices=[v.name for v in variables])
    if variables[0].name not in draft.outputs and draft.is_output(variables[0].name):
        draft.outputs = (variables[0].name, *draft.outputs)
    by = variables[0].name if len(draft.outputs + draft.inputs) > 1 else ""
    kept = None if sheet.where("record", "'one") else draft.earlier.most
    most = request.most or kept or (_USUAL_LIST if _is_plural(sheet) else 1)
    return replace(lookup, ask="list", statistic="highest" if ways.pop() else "lowest", most=most, by=by)


def _ranked_by(draft: Draft) -> list[Variable]:
    """In "the Si of the heat with the lowest yield", the name beside the superlative."""
    mentions, last = draft.request.mentions, draft.last
    near = [mentions[j] for i in draft.extremes for j in (i, i + 1, i + 2) if j in mentions]
    if near and not draft.sheet.where("and"):
        return list(near[0])
    # What is only to be shown, as in "the top 3 and their Mg", ranks nothing.
    shown = min((match.start for match in draft.sheet.find("beside", anywhere=True)), default=len(draft.sheet.tokens))
    shown = shown if shown > draft.extremes[0] else len(draft.sheet.tokens)
    extra = {v.name for i in mentions if i > shown for v in mentions[i]}
    extra -= {v.name for i in mentions if i < shown for v in mentions[i]}
    names = [name for name in (*draft.outputs, *draft.inputs) if name not in extra]
    names = names or [limit.name for limit in draft.limits] or list(columns(last))
    return [draft.sheet.heats.variables[name] for name in names] or list(draft.model.outputs)


def _is_highest(sheet: Sheet, index: int, variable: Variable) -> bool:
    if sheet.has(index, "highest", "lowest"):
        return sheet.has(index, "highest") == (sheet.tokens[index].sign > 0)
    if not (way := better_way(variable)):
        raise Unclear(f"Is that the highest or the lowest {variable.label}?", sheet.span(index))
    return sheet.has(index, "best") == (way == "higher")


def _is_plural(sheet: Sheet) -> bool:
    """As "the worst heats" is, and "the worst of the heats" is not."""
    within = ("'of", "'in", "'among", "'all", "'for", "number", "them")
    return any(not sheet.has(index - 1, *within) for index in sheet.where("records", "'ones"))
