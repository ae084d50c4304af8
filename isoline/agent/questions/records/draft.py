"""A lookup in the making: its variables, limits and selections, as stated or as kept from the turn before."""

from dataclasses import replace

from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.records.request import EXTREMES, FAILING, STATISTICS, TIMING, Request
from isoline.agent.questions.records.selecting import opposite, selections
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.thresholds import as_limit
from isoline.agent.questions.scope import labels
from isoline.data.units import convertible
from isoline.explainers.lookups import Condition, Lookup, Selection
from isoline.explainers.query import Limit, Query
from isoline.explainers.records.validation import is_about_failures, specification

_ASKING = (*STATISTICS, *TIMING, *FAILING, "passed", "summary", "differ", "why", "listed", "since_when")


def _is_adjective(sheet: Sheet, index: int) -> bool:
    is_linked = sheet.has(index - 1, "be", "'too") and not sheet.has(index - 2, "what")
    return sheet.has(index, "output") and (is_linked or sheet.has(index, "poorly"))


class Draft:
    """`discussed` are the outputs of the last answer, of whatever kind."""

    def __init__(self, request: Request, discussed: tuple[str, ...]) -> None:
        self._discussed = discussed
        self.request, self.says = request, request.says
        self.sheet = sheet = request.sheet
        self.model = sheet.model
        self.extremes = [i for i in sheet.where(*EXTREMES) if i not in sheet.used or sheet.has(i, "quality")]
        self.lists = self.says("listed") or sheet.says("which")
        self.has_ask = self.says(*_ASKING) or self.lists or bool(self.extremes)
        self.follows = self._follows()
        self.last = request.last if self.follows else Query("records")
        self.earlier = self.last.lookup or Lookup("summary")
        self.outputs = tuple(v.name for v in request.named if v in self.model.outputs) or self._tested()
        # "The mean strength by age" makes a category of a number, but "the top five by Si" does not.
        led = [named[0] for i, named in request.mentions.items() if sheet.has(i - 1, "by", "'per", "'each")]
        others = [variable for variable in request.named if variable not in self.model.outputs]
        self.categories = [
            v.name for v in others if v.levels or (v in led and not (self.extremes or self.says("listed")))
        ]
        self.inputs = tuple(variable.name for variable in others if variable.name not in self.categories)
        self.limits: tuple[Limit, ...] = ()

    def _tested(self) -> tuple[str, ...]:
        """Cubes that fail have failed on strength."""
        is_meant = self.sheet.where("specimen") and self.says(*FAILING, "passed") and not self.request.named
        is_meant = is_meant and not any(self.is_output(t.variable.name) for t in self.request.thresholds)
        return tuple(v.name for v in self.model.outputs if is_meant and "strength" in v.name.casefold())

    def _follows(self) -> bool:
        """Whether it points back, or could not stand alone."""
        request, sheet = self.request, self.sheet
        nouns = [i for i in sheet.where("records") if not sheet.has(i - 1, "them")]
        pointers = sheet.where("them", "it", "'one") if not nouns else [i for i in sheet.where("them") if i < nouns[0]]
        pointers += [i for i in sheet.where("'they") if sheet.has(i - 1, "be")]
        points_back = request.keeps or request.is_rival or bool(pointers) or sheet.says("there")
        has_subject = request.mentions or nouns or request.parts or request.thresholds or request.heats
        return request.has_last and (sheet.says("continues") or points_back or not (self.has_ask and has_subject))

    def is_output(self, name: str) -> bool:
        return self.sheet.heats.variables[name] in self.model.outputs

    def query(self, lookup: Lookup) -> Query:
        """Raises unless every word has been read."""
        is_judged, is_of_columns = is_about_failures(lookup), lookup.ask in ("summary", "list", "time")
        inputs = self.inputs
        if is_of_columns and not (self.outputs or inputs or self.earlier.ask in ("heat", "cause")):
            inputs = self.last.inputs
        filtered = [condition.name for condition in lookup.among.where if self.is_output(condition.name)]
        implied = [limit.name for limit in self.limits] or self.last.outputs or filtered
        # "What was the average in May?" does not say of what.
        if is_of_columns and not (implied or self.says("count") or self.sheet.where("records")):
            implied = [name for name in self._discussed if name in self.sheet.heats.variables]
        is_of_inputs = is_of_columns and inputs and (self.inputs or not self.last.outputs)
        outputs = self.outputs or (() if is_of_inputs else implied or [v.name for v in self.model.outputs])
        outputs = tuple(dict.fromkeys(outputs))
        self.request.allow(*["spec"] * is_judged, *["spec", "modal", "'against"] * bool(self.limits))
        self._free_what_would_select(lookup)
        units = self._units((*outputs, *inputs))
        self.request.require_all_read()
        if is_judged:
            outputs = tuple(limit.name for limit in self.specification())
        limits = self.limits if is_judged or lookup.ask in ("heat", "cause") else ()
        return Query("records", outputs, inputs, limits=limits, units=units, lookup=lookup)

    def _free_what_would_select(self, lookup: Lookup) -> None:
        """Words that were taken for a name or a verdict, but that narrow the heats in a way that has no filter."""
        sheet = self.sheet
        if lookup.ask in ("heat", "cause"):
            return
        if lookup.ask == "failures":
            sheet.used -= {index for index, named in self.request.mentions.items() if named[0].name in self.inputs}
        numbered = {index for t in self.request.thresholds for index in range(t.place[0], t.place[1] + 1)}
        vague = {m.start for m in sheet.find("vague", anywhere=True) if m.start - 1 not in self.extremes}
        if not (lookup.ask == "contrast" and self.says(*FAILING) and sheet.has(0, "be", "aux")):
            sheet.used -= vague - numbered - {*self.request.cues["fail"], *self.request.cues["passed"]}
        if not (lookup.most or lookup.by or lookup.per or lookup.against):
            sheet.used -= {index for index in self.extremes if sheet.has(index, "quality")}
        if (lookup.ask == "list" and not lookup.most) or (lookup.ask, lookup.statistic) == ("summary", "count"):
            # "Which batches were soft?" does not say how soft.
            sheet.used -= {index for index in self.request.mentions if _is_adjective(sheet, index)} - set(
                self.request.cues["below_spec"] + self.request.cues["above_spec"]
            )
        if self.outputs and self.inputs and lookup.ask != "contrast" and not (lookup.most or sheet.where("and", "',")):
            # "The yield of aged samples" does not ask for their age.
            sheet.used -= {
                index
                for index in self.request.mentions
                if sheet.has(index, "input") and not sheet.tokens[index].variable.levels
            }

    def selections(self, *, afresh: bool = False) -> list[Selection]:
        request, sheet = self.request, self.sheet
        kept = tuple(one for one in self.earlier.among.where if one.name not in {*self.categories, *request.lifted})
        is_whole = sheet.says("whole") and not (request.lifted or request.parts or sheet.where("them") or self.has_ask)
        base = Selection() if afresh or is_whole else replace(self.earlier.among, heats=(), where=kept)
        compares = bool(sheet.free("compare", "versus", "between")) or self.says("differ", "moved")
        if len(request.parts.periods) > 1 and self.says("passed") and self.says(*FAILING) and not compares:
            raise Declined("I can judge one period at a time. Ask for each alone.")
        if is_added := self.follows and sheet.says("adds"):
            request.parts.take_in(base)
        sides = selections(request.parts, base, compares=compares)
        if len(sides) == 1 and self.follows and request.parts and (request.is_rival or sheet.free("compare", "versus")):
            return [base, *sides]
        is_listed = is_added or sheet.where("and", "',")
        if len(sides) == 2 and not (compares or self.extremes or request.parts.is_split or is_listed):
            raise Declined("I can take one stretch of a value or of the calendar at a time. Ask for each alone.")
        return sides

    def place_thresholds(self, *, is_judged: bool) -> None:
        """Where heats are judged, a number of an output is its limit, unless another output is the one judged."""
        sheet, limits = self.sheet, dict[str, Limit]()
        for threshold in self.request.thresholds:
            name, first = threshold.variable.name, threshold.place[0]
            is_filter = threshold.strict and self.outputs and name not in self.outputs
            if is_judged and self.is_output(name) and not is_filter:
                new, old = as_limit(sheet, threshold), limits.get(name, Limit(name))
                limits[name] = Limit(name, max(new.low, old.low), min(new.high, old.high))
            elif (
                self.says("ppk")
                and sheet.where("spec", "floor", "ceiling")
                and not sheet.where("output")
                and not any(self.is_output(t.variable.name) for t in self.request.thresholds)
            ):
                raise Declined(f"I work out capability for results only. Ask for the mean and the spread of {name}.")
            elif threshold.side == "outside":
                raise Declined(f"I can take one side of a range of {name} at a time. Ask for each alone.")
            elif not threshold.side and self.is_output(name) and not sheet.has(first - 1, "link"):
                start = sheet.span(first)[0]
                raise Unclear(f"Is that at least or at most {sheet.quote(*threshold.place)}?", (start, start))
            else:
                self.request.parts.add(threshold.condition)
        self.limits = tuple(limits.values()) or (self.kept_limits() if is_judged else ())
        if not limits and self.says("below_spec") != self.says("above_spec"):
            self._keep_one_side()

    def _keep_one_side(self) -> None:
        """Those "below spec" are not all that fail, if it has a maximum too."""
        specs, is_low = self.specification(), self.says("below_spec")
        halves = (Limit(one.name, low=one.low) if is_low else Limit(one.name, high=one.high) for one in specs)
        if not (kept := tuple(half for half in halves if half != Limit(half.name))):
            side = "minimum" if is_low else "maximum"
            raise Declined(f"The specification has no {side}. Ask which heats passed, or which failed.")
        self.limits = self.limits if kept == specs else kept

    def kept_limits(self) -> tuple[Limit, ...]:
        """Those stated earlier, with the recipe's for any other output that is named."""
        kept = [limit for limit in self.request.last.limits if limit.name in self.outputs or not self.outputs]
        others = tuple(name for name in self.outputs if name not in (limit.name for limit in kept))
        return (*kept, *(specification(self.model, Query("records", others)) if kept and others else ()))

    def specification(self) -> tuple[Limit, ...]:
        outputs = self.outputs or (() if self.limits else self.last.outputs)
        specs = specification(self.model, Query("records", outputs, limits=self.limits))
        lacking = [name for name in self.outputs if name not in (limit.name for limit in specs)]
        if specs and not lacking:
            return specs
        asked = [self.model.output(name) for name in lacking or outputs] or self.model.outputs
        lead = f", spec {asked[0].name if len(asked) == 1 else ''}"
        raise Unclear(f"What is the limit on {labels(asked, 'or')}?", lead=lead)

    def narrowed_by_specification(self, lookup: Lookup) -> Lookup:
        """To the passes, or to the failures."""
        self.limits = self.limits or self.kept_limits()
        asked, self.outputs = self.outputs, () if self.limits else self.outputs
        where = [Condition(limit.name, limit.low, limit.high) for limit in self.specification()]
        self.outputs = asked or tuple(condition.name for condition in where if not self.inputs)
        self.request.allow("spec")
        if not self.says("passed"):
            if len(where) > 1:
                judged = [self.model.output(condition.name) for condition in where]
                raise Unclear(f"On which: {labels(judged, 'or')}?", lead=" on", choices=[v.name for v in judged])
            where = [opposite(self.sheet, where[0])]
        among, against = lookup.among, lookup.against
        against = against and replace(against, where=(*against.where, *where))
        return replace(lookup, among=replace(among, where=(*among.where, *where)), against=against)

    def _units(self, names: tuple[str, ...]) -> dict[str, str]:
        sheet = self.sheet
        units = {t.variable.name: t.unit for t in self.request.thresholds if convertible(t.unit, t.variable.unit)}
        for index in sheet.free("unit"):
            unit = sheet.tokens[index].unit
            if fitting := [name for name in names if convertible(unit, sheet.heats.variables[name].unit)]:
                units |= dict.fromkeys(fitting, unit)
                sheet.used.add(index)
        return {**self.last.units, **{name: unit for name, unit in units.items() if unit}}
