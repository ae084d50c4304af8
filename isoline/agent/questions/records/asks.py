"""From what a turn says, and the lookup before it, to a `records` query."""

from dataclasses import replace
from typing import cast

from isoline.agent.questions.mentions import better_way
from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.records.request import EXTREMES, FAILING, Request
from isoline.agent.questions.records.selecting import opposite, selections, the_rest
from isoline.agent.questions.records.singling import single_heat
from isoline.agent.questions.records.thresholds import as_limit
from isoline.agent.questions.scope import labels
from isoline.data.units import convertible
from isoline.explainers.lookups import Ask, Condition, Lookup, Selection, Statistic
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.validation import is_about_failures, specification

_STATISTICS = ("ppk", "rate", "count", "mean", "median", "spread")
_TIME = ("time", "recheck", "accuracy", "trend")
_ASKING = (*_STATISTICS, *_TIME, *FAILING, "passed", "summary", "differ", "why", "listed", "since_when")
# A step is sought by comparing so short a period with the time before it.
_LONGEST_SHORT_PERIOD = 92
_MOST_LISTED = 5


class Composer:
    def __init__(self, request: Request) -> None:
        self.request, self.sheet, self.says = request, request.sheet, request.says
        self.model, self.heats = self.sheet.model, self.sheet.heats
        self.extremes = [
            i for i in self.sheet.where(*EXTREMES) if i not in self.sheet.used or self.sheet.has(i, "quality")
        ]
        self.lists = self.says("listed") or self.sheet.says("which")
        self.has_ask = self.says(*_ASKING) or self.lists or bool(self.extremes)
        self.follows = self._follows()
        self.last = request.last if self.follows else Query("records")
        self.earlier = self.last.lookup or Lookup("summary")
        self.outputs = tuple(v.name for v in request.named if v in self.model.outputs)
        self.inputs = tuple(v.name for v in request.named if v not in self.model.outputs and not v.levels)
        self.categories = [variable.name for variable in request.named if variable.levels]
        self.limits: tuple[Limit, ...] = ()

    def _follows(self) -> bool:
        request, sheet = self.request, self.sheet
        nouns = [i for i in sheet.where("records") if not sheet.has(i - 1, "them")]
        points_back = bool(sheet.where("them", "it", "'one")) and not nouns
        is_whole = self.has_ask and (request.mentions or nouns or request.parts or request.thresholds or request.heats)
        return request.has_last and (sheet.says("continues") or points_back or not is_whole)

    def query(self) -> Query:
        lookup = self._of_heats() or self._of_many()
        if not (self.outputs or self.inputs) and lookup.ask in ("summary", "list", "time"):
            self.inputs = self.last.inputs if self.earlier.ask != "heat" else ()
        filtered = [c.name for c in lookup.among.where if self.heats.variables[c.name] in self.model.outputs]
        outputs = self.outputs or tuple(limit.name for limit in self.limits) or self.last.outputs or tuple(filtered)
        outputs = tuple(dict.fromkeys(outputs)) or tuple(variable.name for variable in self.model.outputs)
        if self.inputs and not self.outputs and lookup.ask in ("summary", "list", "time"):
            outputs = ()
        self.request.allow("spec" if self.limits or is_about_failures(lookup) else "", "modal" if self.limits else "")
        units = self._units(outputs)
        self.request.require_all_read()
        if is_about_failures(lookup):
            judged = [limit.name for limit in self._specification()]
            outputs = tuple(name for name in outputs if name in judged)
        return Query("records", outputs, self.inputs, limits=self.limits, units=units, lookup=lookup)

    def _of_heats(self) -> Lookup | None:
        request, sheet, names = self.request, self.sheet, tuple(self.request.heats)
        asks_why = self.says("why", "differ") or bool(sheet.free("amiss") and sheet.where("how"))
        is_alone = not (names or request.parts or self.extremes or request.per or self.says(*_STATISTICS, *_TIME))
        if is_alone and self.follows and not self.lists:
            one = (
                single_heat(self.model, self.last)
                if asks_why or sheet.where("it", "'its") or sheet.says("one_heat")
                else ""
            )
            names = (one,) if one else self.earlier.among.heats
        if request.parts.latest == 1 and not names:
            names = (single_heat(self.model, Query("records", lookup=Lookup("list", self._selections()[0]))),)
        elif names and request.parts:
            sheet.used -= set(sheet.where("period", "level"))
        if not names:
            if sheet.says("one_heat"):
                raise Unclear("Which heat?", sheet.span(sheet.find("one_heat", anywhere=True)[0].stop - 1), lead="heat")
            return None
        if self.follows and request.heats and sheet.where("compare", "versus") and len(names) == 1:
            names = (*self.earlier.among.heats, *names)
        if len(names) > 1 and any(
            sheet.has(i + 1, "to", "dash")
            and not sheet.has(i - 1, "compare")
            or sheet.has(i - 1, "between")
            and not self.says("differ")
            for i in sheet.where("heat")[:-1]
        ):
            raise Declined("I cannot take a run of heats by their identifiers. Name each, or give their dates.")
        if len(names) > 1 and self.says(*_STATISTICS):
            request.parts.conditions.clear()
            return self._of_many(Selection(names))
        request.disallow(*_STATISTICS, *_TIME, *["rest"] * (not asks_why))
        request.allow("amiss", "spec", *["compare", "versus"] * (len(names) > 1 or asks_why))
        self.inputs += (
            *self.categories,
            *(t.variable.name for t in request.thresholds if t.variable not in self.model.outputs),
        )
        own = [t for t in request.thresholds if t.variable in self.model.outputs]
        self.outputs += tuple(t.variable.name for t in own)
        is_judged = self.says("passed") or bool(sheet.where("spec"))
        self.limits = tuple(as_limit(sheet, t) for t in own if t.side or is_judged) or self._kept_limits()
        if not self.has_ask and self.earlier.ask == "cause":
            asks_why = not (self.inputs or sheet.where("be", "aux", "compare", "versus"))
        if asks_why and len(names) > 1 and self.says("why") and not sheet.where("versus"):
            spans = sheet.where("heat")
            raise Unclear(
                "I explain one heat at a time. Which first?",
                sheet.span(spans[0], spans[-1]) if spans else None,
                " heat",
                names,
            )
        return Lookup("cause" if asks_why and len(names) == 1 else "heat", Selection(names))

    def _of_many(self, named: Selection | None = None) -> Lookup:
        request, earlier = self.request, self.earlier
        is_timed = self._is_timed()
        goes_on = self.follows and not self.has_ask and not is_timed and earlier.ask not in ("heat", "cause")
        was_judged = is_about_failures(earlier)
        is_judged = self.says(*FAILING, "passed", "ppk") or (
            was_judged and not self.says("mean", "median", "spread", "summary") and not is_timed
        )
        self._place_thresholds(is_judged)
        among, *others = [named] if named else self._selections(is_timed)
        against = (
            others[0]
            if others
            else earlier.against
            if self.follows and not (request.parts or request.per or self.categories)
            else None
        )
        if self.says("rest"):
            against = against or the_rest(self.sheet, among, or_before=False)
        if against:
            request.allow("compare", "versus", "or", "between", "amiss")
        by = self.categories[0] if self.categories else ""
        if len(self.categories) > 1:
            raise Declined("The records can be split in one way at a time. Ask for each in its own question.")
        if by:
            request.allow("by", "per", "'each", "compare", "between", "versus")
        lookup = Lookup("summary", among, against, by, request.per)
        if goes_on:
            is_regrouped = by or request.per or against
            lookup = lookup if is_regrouped else replace(lookup, by=earlier.by, per=earlier.per)
            ask = (
                {"list": "summary", "contrast": "failures" if was_judged else "summary"}.get(earlier.ask)
                if by or request.per
                else None
            )
            if (
                self.outputs
                and any(c.name in self.last.outputs and c.name not in self.outputs for c in among.where)
                and earlier.statistic in ("count", "rate")
            ):
                raise Unclear(f"With what limit on {self.outputs[0]}?", lead=" ")
            request.disallow("moved", "recent")
            return replace(
                lookup,
                ask=cast(Ask, ask or earlier.ask),
                statistic=earlier.statistic,
                most=None if ask else earlier.most,
            )
        if is_timed:
            return self._in_time(lookup)
        if self.says("recent"):
            place = request.cues["recent"][0]
            raise Unclear("Over which period, such as the last 30 days?", self.sheet.span(place), lead="in")
        if (
            self.says("why", "differ")
            and not (by or request.per)
            and not (against and self.outputs and not self.says("why") and not self.sheet.where("factor"))
        ):
            return self._contrasted(lookup, is_judged)
        if not (against or by or request.per):
            request.disallow("moved")
        return self._figures(lookup, is_judged, was_judged and bool(self.sheet.where("them")))

    def _is_timed(self) -> bool:
        request, parts = self.request, self.request.parts
        if self.says(*_TIME):
            return True
        is_open = len(parts.periods) < 2 and not (
            self.categories or request.thresholds or self.sheet.where("versus", "compare")
        )
        is_changed = self.says("moved") or any(self.sheet.has(i, "'changed") for i in request.cues["differ"])
        is_changed = is_changed or any(self.sheet.has(i, "up", "down") for i in request.mentions)
        is_changed = is_changed or (self.says("recent") and self.says("why") and not self.says(*FAILING))
        return is_changed and is_open and not self.says("count")

    def _in_time(self, lookup: Lookup) -> Lookup:
        request, among = self.request, lookup.among
        request.allow("amiss", "or")
        if self.says(*FAILING, "passed", "ppk"):
            return replace(
                lookup, ask="failures", per=lookup.per or "month", statistic="ppk" if self.says("ppk") else "rate"
            )
        if self.says("spread", "count"):
            return replace(lookup, per=lookup.per or "month", statistic="spread" if self.says("spread") else "count")
        is_short = (
            among.first_day and among.last_day and (among.last_day - among.first_day).days < _LONGEST_SHORT_PERIOD
        )
        is_event = not self.says(*_TIME, "since_when") and len(request.parts.periods) == 1
        if is_event and among.first_day and (is_short or self.says("why", "differ")) and not lookup.per:
            before = replace(
                among, first_day=None, last_day=the_rest(self.sheet, replace(among, where=()), or_before=True).last_day
            )
            return replace(lookup, ask="contrast" if self.says("why", "differ") else "summary", against=before)
        return replace(lookup, ask="time")

    def _contrasted(self, lookup: Lookup, is_judged: bool) -> Lookup:
        self.request.allow("amiss", "compare", "versus", "between")
        among = lookup.among
        if self.earlier.ask == "time" and not self.request.parts:
            return self.earlier
        if lookup.against or is_judged:
            return replace(lookup, ask="contrast")
        own = [c for c in among.where if self.heats.variables[c.name] in self.model.outputs]
        if len(own) == 1:
            rest = tuple(opposite(self.sheet, c) if c in own else c for c in among.where)
            return replace(lookup, ask="contrast", against=replace(among, where=rest))
        if among == Selection() and not self.extremes:
            raise Unclear("For which heat or period, or for the failures?", lead=" for")
        return replace(lookup, ask="contrast", against=the_rest(self.sheet, among, or_before=True))

    def _figures(self, lookup: Lookup, is_judged: bool, of_failures: bool) -> Lookup:
        request, sheet = self.request, self.sheet
        asked = [cast(Statistic, name) for name in _STATISTICS if self.says(name)]
        statistic = asked[0] if asked else None
        is_grouped = bool(lookup.by or lookup.per or lookup.against)
        if is_grouped:
            request.allow(*EXTREMES, "'most")
            statistic = statistic or (self.earlier.statistic if self.follows else None)
        is_of_values = (
            statistic in ("mean", "median", "spread") or self.says("summary") or (self.extremes and not is_grouped)
        )
        lists_passes = self.says("passed") and not self.says(*FAILING) and not asked and self.lists and not is_grouped
        if self.says("rate") and not is_judged and not lookup.among.where:
            request.disallow("rate")
        if is_judged and not (is_of_values or lists_passes) or statistic == "ppk":
            request.allow("versus", "or")
            return replace(lookup, ask="failures", statistic=statistic or ("rate" if is_grouped else None))
        if self.says("passed") and self.says(*FAILING):
            return self._contrasted(lookup, is_judged)
        if self.says(*FAILING, "passed") or of_failures:
            lookup = self._within_specification(lookup)
        if self.extremes and not is_grouped and not asked:
            return self._ranked(lookup)
        if self.outputs and self.inputs and not sheet.where("and", "pause"):
            sheet.used -= {i for i in request.mentions if sheet.has(i, "input")}
        if self.extremes and not is_grouped:
            request.allow(*["floor", "ceiling"] * (not request.most))
        if request.most:
            sheet.used -= {match.anchor for match in sheet.find("most", anywhere=True)}
        is_list = (
            self.lists
            or self.says("since_when")
            or (sheet.where("records") and not request.mentions and (lookup.among.where or not sheet.where("how")))
        )
        if is_list and not (asked or is_grouped or self.says("summary")):
            return replace(lookup, ask="list")
        if (
            is_grouped
            and not statistic
            and self.extremes
            and all(sheet.has(i, "floor", "ceiling") for i in self.extremes)
        ):
            statistic = "highest" if sheet.has(self.extremes[0], "ceiling") else "lowest"
        return replace(lookup, statistic=statistic)

    def _ranked(self, lookup: Lookup) -> Lookup:
        request, sheet = self.request, self.sheet
        request.allow(*EXTREMES, "by")
        near = [sheet.tokens[j].variables for i in self.extremes for j in (i, i + 1, i + 2) if j in request.mentions]
        names = (
            tuple(variable.name for variable in near[0])
            if near and len(request.mentions) > 1 and not sheet.where("and")
            else ()
        )
        names = (
            names
            or (*self.outputs, *self.inputs)
            or self.last.inputs
            or tuple(limit.name for limit in self.limits)
            or self.last.outputs
        )
        variables = [self.heats.variables[name] for name in names] or list(self.model.outputs)
        ways = set()
        for index in self.extremes:
            way = next(way for way in EXTREMES if sheet.has(index, way))
            if way in ("best", "worst") and not better_way(variables[0]):
                raise Unclear(f"Is that the highest or the lowest {variables[0].label}?", sheet.span(index))
            is_high = (
                way == "highest"
                if way in ("highest", "lowest")
                else (way == "best") == (better_way(variables[0]) == "higher")
            )
            ways.add(is_high == (sheet.tokens[index].sign > 0))
        if len(ways) > 1 and not request.most:
            return lookup
        if len(variables) > 1 or len(ways) > 1:
            raise Unclear(f"By which: {labels(variables, 'or')}?", lead=" by", choices=[v.name for v in variables])
        if not (self.outputs or self.inputs) and variables[0] in self.model.outputs:
            self.outputs = (variables[0].name,)
        if self.inputs and (self.outputs or len(self.inputs) > 1):
            lookup = replace(lookup, by=variables[0].name)
        most = request.most or (_MOST_LISTED if self._is_plural() else 1)
        return replace(lookup, ask="list", statistic="highest" if ways.pop() else "lowest", most=most)

    def _is_plural(self) -> bool:
        sheet = self.sheet
        return any(
            not sheet.has(i - 1, "'of", "'in", "'among", "'all", "'for", "number", "them")
            for i in sheet.where("records", "'ones")
        )

    def _selections(self, is_timed: bool = False) -> list[Selection]:
        request, sheet = self.request, self.sheet
        base = replace(self.earlier.among, heats=()) if not is_timed or sheet.says("continues") else Selection()
        base = replace(base, where=tuple(c for c in base.where if c.name not in self.categories))
        compares = bool(sheet.free("compare", "versus", "between")) or self.says("differ", "moved")
        sides = selections(request.parts, base, compares=compares)
        if len(sides) == 1 and self.follows and request.parts and sheet.free("compare", "versus"):
            return [base, *sides]
        if len(sides) == 2 and sheet.free("or") and not (compares or self.extremes):
            raise Declined("I can take one stretch of a value or of the calendar at a time. Ask for each alone.")
        return sides

    def _place_thresholds(self, is_judged: bool) -> None:
        """Where heats are judged, a number of an output is its limit, unless another output is the one judged."""
        limits: dict[str, Limit] = {}
        for threshold in self.request.thresholds:
            name = threshold.variable.name
            is_filter = threshold.strict and self.outputs and name not in self.outputs
            if is_judged and threshold.variable in self.model.outputs and not is_filter:
                new, old = as_limit(self.sheet, threshold), limits.get(name, Limit(name))
                limits[name] = Limit(name, max(new.low, old.low), min(new.high, old.high))
            elif threshold.side == "outside":
                self.sheet.used.discard(threshold.place[0])
            else:
                self.request.parts.add(threshold.condition)
        self.limits = tuple(limits.values()) or (self._kept_limits() if is_judged else ())
        sides = [cue for cue in ("below_spec", "above_spec") if self.says(cue)]
        if len(sides) == 1 and not limits:
            specs = self._specification()
            halves = (
                Limit(s.name, low=s.low) if sides == ["below_spec"] else Limit(s.name, high=s.high) for s in specs
            )
            halves_kept = tuple(half for half in halves if half != Limit(half.name))
            if not halves_kept:
                self.request.disallow(*sides)
            self.limits = self.limits if halves_kept == specs else halves_kept

    def _kept_limits(self) -> tuple[Limit, ...]:
        """A limit that was stated holds for the rest of the conversation about the records."""
        return tuple(limit for limit in self.request.last.limits if limit.name in self.outputs or not self.outputs)

    def _specification(self) -> tuple[Limit, ...]:
        outputs = self.outputs or (() if self.limits else self.last.outputs)
        specs = specification(self.model, Query("records", outputs, limits=self.limits))
        if lacking := [name for name in self.outputs if name not in (limit.name for limit in specs)] or not specs:
            asked = [
                self.model.output(name) for name in (outputs if lacking is True else lacking)
            ] or self.model.outputs
            raise Unclear(
                f"What is the limit on {labels(asked, 'or')}?",
                lead=f", spec {asked[0].name if len(asked) == 1 else ''}",
            )
        return specs

    def _within_specification(self, lookup: Lookup) -> Lookup:
        """The passes, or the failures, as a filter."""
        asked, self.outputs = self.outputs, tuple(n for n in self.outputs if not self.limits)
        self.limits = self.limits or self._kept_limits()
        passes = [Condition(limit.name, limit.low, limit.high) for limit in self._specification()]
        self.outputs = asked or tuple(condition.name for condition in passes)[: None if not self.inputs else 0]
        self.request.allow("spec")
        if not self.says("passed"):
            if len(passes) > 1:
                judged = [self.model.output(condition.name) for condition in passes]
                raise Unclear(f"Failed on which: {labels(judged, 'or')}?", lead=" on", choices=[v.name for v in judged])
            passes = [opposite(self.sheet, passes[0])]
        sides = [side and replace(side, where=(*side.where, *passes)) for side in (lookup.among, lookup.against)]
        return replace(lookup, among=sides[0] or lookup.among, against=sides[1])

    def _units(self, outputs: tuple[str, ...]) -> dict[str, str]:
        variables = [self.heats.variables[name] for name in (*outputs, *self.inputs)]
        units = {t.variable.name: t.unit for t in self.request.thresholds if convertible(t.unit, t.variable.unit)}
        for index in self.sheet.free("unit"):
            unit = self.sheet.tokens[index].unit
            if fitting := [variable.name for variable in variables if convertible(unit, variable.unit)]:
                units |= dict.fromkeys(fitting, unit)
                self.sheet.used.add(index)
        return {**self.last.units, **{name: unit for name, unit in units.items() if unit}}
