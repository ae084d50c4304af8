"""What is asked of the records: a figure, a list, the failures, a contrast, or the course in time."""

from dataclasses import replace
from typing import cast

from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.records.draft import Draft
from isoline.agent.questions.records.request import EXTREMES, FAILING, STATISTICS, TIMING
from isoline.agent.questions.records.selecting import opposite, the_rest
from isoline.agent.questions.records.singling import meant_heats, of_heats, ranked
from isoline.explainers.lookups import Lookup, Selection, Statistic
from isoline.explainers.records.validation import is_about_failures

_OF_VALUES = ("mean", "median", "spread", "summary")
# A change in a period of fewer days than this is sought against the time before it.
_SHORT_PERIOD = 92
# So few of the latest heats are listed, and not summed up.
_SHORT_LIST = 20


def lookup_asked(draft: Draft) -> Lookup:
    request, says, earlier = draft.request, draft.says, draft.earlier
    names = meant_heats(draft)
    if names and not (len(names) > 1 and says(*STATISTICS)):
        return of_heats(draft, names)
    is_timed, was_judged = _is_timed(draft), is_about_failures(earlier)
    is_of_them = bool(draft.inputs and draft.sheet.where("them")) and not says("why", "differ")
    is_judged = says(*FAILING, "passed", "ppk") or (was_judged and not (says(*_OF_VALUES) or is_timed or is_of_them))
    draft.place_thresholds(is_judged=is_judged)
    lookup = _selected(draft, names, is_timed=is_timed)
    if is_timed:
        return _in_time(draft, lookup)
    if says("recent") and not request.parts.periods:
        span = draft.sheet.span(request.cues["recent"][0])
        raise Unclear("Over which period, such as the last 30 days?", span, lead="in")
    if not (_is_grouped(lookup) or _suspects_input(draft)):
        request.disallow("moved")
    # "The same for the elongation failures" asks nothing new.
    is_same = was_judged and draft.sheet.has(0, "'same") and not (says(*STATISTICS) or draft.lists)
    is_new = (draft.has_ask and not is_same) or (was_judged and is_of_them)
    if draft.follows and not is_new and earlier.ask not in ("heat", "cause"):
        return _as_before(draft, lookup)
    # "How does yield differ between A and B?" asks for the yields.
    is_of_results = lookup.against and draft.outputs and not (says("why") or draft.sheet.where("factor"))
    is_both = says("passed") and says(*FAILING) and (says(*_OF_VALUES) or draft.sheet.where("compare", "versus"))
    is_contrast = says("why", "differ") or (is_both and not says("count", "rate")) or _suspects_input(draft)
    if is_contrast and not (lookup.by or lookup.per or is_of_results):
        return _contrasted(draft, lookup, is_judged=is_judged)
    return _figures(draft, lookup, is_judged=is_judged)


def _suspects_input(draft: Draft) -> bool:
    """ "Are the failures low in Si?"."""
    is_described = draft.says("moved") or draft.sheet.where("amiss")
    is_asked = draft.sheet.has(0, "be", "aux") and not draft.sheet.where("'with", "'at", "'when", "'any")
    return bool(draft.says(*FAILING) and draft.inputs and is_described and is_asked)


def _is_grouped(lookup: Lookup) -> bool:
    return bool(lookup.by or lookup.per or lookup.against)


def _selected(draft: Draft, names: tuple[str, ...], *, is_timed: bool) -> Lookup:
    request, sheet = draft.request, draft.sheet
    among, *others = draft.selections(afresh=is_timed and not sheet.says("continues"))
    is_reselected = request.parts or request.per or draft.categories or is_timed
    against = others[0] if others else None if is_reselected else draft.earlier.against
    is_judged = draft.says(*FAILING, "passed") or is_about_failures(draft.earlier)
    if draft.says("rest") and not against and (request.parts.conditions or not is_judged):
        against = the_rest(sheet, among, or_before=False)
    if against:
        request.allow("compare", "versus", "or", "between", "amiss")
    if len(draft.categories) > 1:
        raise Declined("The records can be split in one way at a time. Ask for each in its own question.")
    if draft.categories:
        request.allow("by", "per", "'each", "compare", "between", "versus")
        # One category cannot be split by itself, so it is only what prompted the question.
        where = tuple(one for one in among.where if one.name not in draft.categories or len(one.levels) != 1)
        among = replace(among, where=where) if sheet.says("split") and not against else among
    return Lookup("summary", replace(among, heats=names), against, "".join(draft.categories), request.per)


def _as_before(draft: Draft, lookup: Lookup) -> Lookup:
    """The last question with something changed: "and in April?", "by furnace"."""
    earlier, filtered = draft.earlier, {condition.name for condition in lookup.among.where}
    if draft.outputs and filtered.intersection(draft.last.outputs).difference(draft.outputs):
        raise Unclear(f"For the same heats, or with what limit on {draft.outputs[0]}?", lead=" ")
    if (lookup.by or lookup.per) and earlier.ask in ("list", "contrast"):
        return replace(lookup, ask="failures" if is_about_failures(earlier) else "summary")
    if lookup.against and earlier.ask == "list":
        return lookup
    if not _is_grouped(lookup):
        lookup = replace(lookup, by=earlier.by, per=earlier.per)
    if earlier.most:
        ranked_by = (*draft.outputs, *draft.inputs)
        if len(ranked_by) > 1:
            raise Declined("I can rank the heats by one column at a time. Name one.")
        lookup = replace(lookup, by="" if ranked_by else earlier.by)
    return replace(lookup, ask=earlier.ask, statistic=earlier.statistic, most=earlier.most)


def _is_timed(draft: Draft) -> bool:
    request, sheet, says = draft.request, draft.sheet, draft.says
    is_changed = (
        says("moved")
        or (says("since_when") and not draft.extremes)
        or (says("recent") and says("why") and not says(*FAILING))
        or any(sheet.has(index, "'changed") for index in request.cues["differ"])
        or any(sheet.has(index, "up", "down") for index in request.mentions)
    )
    is_bounded = any(t.side and draft.is_output(t.variable.name) for t in request.thresholds)
    is_compared = len(request.parts.periods) > 1 or draft.categories or sheet.where("versus", "compare")
    return says(*TIMING) or (is_changed and not (is_bounded or is_compared or says("count") or _suspects_input(draft)))


def _in_time(draft: Draft, lookup: Lookup) -> Lookup:
    says, among = draft.says, lookup.among
    draft.request.allow("amiss", "or")
    if says(*FAILING, "passed", "ppk"):
        if len(among.where) == 1 and among.where[0].levels and not (says(*TIMING) or draft.request.parts.periods):
            # "Is line 2 failing more?" is than the others.
            against = the_rest(draft.sheet, among, or_before=False)
            return replace(lookup, ask="contrast" if says("why") else "failures", against=against)
        if says("why"):
            return replace(lookup, ask="contrast")
        return replace(lookup, ask="failures", per=lookup.per or "month", statistic="ppk" if says("ppk") else "rate")
    if says("spread", "count"):
        return replace(lookup, per=lookup.per or "month", statistic="spread" if says("spread") else "count")
    is_sought = says(*TIMING, "since_when") or lookup.per or draft.sheet.where("anytime")
    is_event = len(draft.request.parts.periods) == 1 and not is_sought
    if is_event and among.first_day:
        is_short = among.last_day and (among.last_day - among.first_day).days < _SHORT_PERIOD
        before = replace(the_rest(draft.sheet, replace(among, where=()), or_before=True), where=among.where)
        if is_short or says("why", "differ"):
            return replace(lookup, ask="contrast" if says("why", "differ") else "summary", against=before)
    return replace(lookup, ask="time")


def _contrasted(draft: Draft, lookup: Lookup, *, is_judged: bool) -> Lookup:
    among, lookup = lookup.among, replace(lookup, ask="contrast")
    draft.request.allow("amiss", "compare", "versus", "between", *["except"] * draft.sheet.says("sets_apart"))
    if draft.earlier.ask == "time" and not draft.request.parts:
        return draft.earlier
    if lookup.against and draft.says(*FAILING):
        raise Declined("I can set failures against passes, or one selection against another, but not both at once.")
    if lookup.against or is_judged:
        return lookup
    own = [condition for condition in among.where if draft.is_output(condition.name)]
    if len(own) == 1:
        where = tuple(opposite(draft.sheet, one) if one in own else one for one in among.where)
        return replace(lookup, against=replace(among, where=where))
    if among == Selection():
        raise Unclear("For which heat or period, or for the failures?", lead=" for")
    return replace(lookup, against=the_rest(draft.sheet, among, or_before=True))


def _figures(draft: Draft, lookup: Lookup, *, is_judged: bool) -> Lookup:
    request, sheet, says, is_grouped = draft.request, draft.sheet, draft.says, _is_grouped(lookup)
    statistic = next((cast(Statistic, name) for name in STATISTICS if says(name)), None)
    statistic = "rate" if sheet.where("share") else statistic
    is_ranked = bool(draft.extremes) and not (is_grouped or statistic)
    if not is_ranked:
        request.allow(*(EXTREMES if is_grouped else ("floor", "ceiling")), *["'most"] * is_grouped)
        sheet.used -= {match.anchor for match in sheet.find("most", anywhere=True) if request.most}
    if is_grouped and not statistic and draft.earlier.ask != "list":
        statistic = draft.earlier.statistic
    lists_passes = says("passed") and draft.lists and not (says(*FAILING) or statistic or is_grouped)
    if says("passed") and says(*FAILING) and len(draft.outputs) > 1:
        raise Declined("I cannot count passes on one result among failures on another. Ask about each alone.")
    if is_judged and (statistic in ("ppk", "rate") or not (says(*_OF_VALUES) or is_ranked or lists_passes)):
        request.allow("versus", "or")
        return replace(lookup, ask="failures", statistic=statistic)
    if statistic == "count":
        # A count has no place for an input that selects nothing.
        sheet.used -= {
            index
            for index, named in request.mentions.items()
            if named[0].name in draft.inputs and sheet.has(index, "firm")
        }
    if says("rate") and not lookup.among.where:
        request.disallow("rate")
    if says(*FAILING, "passed") or (is_about_failures(draft.earlier) and sheet.where("them")):
        lookup = draft.narrowed_by_specification(lookup)
    if is_ranked:
        return ranked(draft, lookup)
    is_bare = sheet.where("records") and not request.mentions and (lookup.among.where or not sheet.where("how"))
    is_list = draft.lists or says("since_when") or is_bare or 0 < (request.parts.latest or 0) <= _SHORT_LIST
    if is_list and not (statistic or is_grouped or says("summary")):
        request.allow(*["compare"] * bool(request.parts.latest))
        return replace(lookup, ask="list")
    if not statistic and len(draft.extremes) == 1 and sheet.has(draft.extremes[0], "floor", "ceiling"):
        statistic = "highest" if sheet.has(draft.extremes[0], "ceiling") else "lowest"
    return replace(lookup, statistic=statistic)
