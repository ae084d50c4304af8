"""All that one turn says about the records, before it is known what is asked."""

from functools import cached_property
from typing import cast

from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.records.remarks import drop_remarks, is_harmless, is_strange
from isoline.agent.questions.records.selecting import (
    Parts,
    opposite,
    read_latest,
    read_levels,
    read_periods,
    read_present,
    read_then,
)
from isoline.agent.questions.records.sheet import Sheet
from isoline.agent.questions.records.thresholds import Threshold, read_thresholds
from isoline.agent.questions.records.vocabulary import CUES
from isoline.agent.questions.scope import abilities, labels
from isoline.data.units import unit_of
from isoline.data.variables import Variable
from isoline.explainers.lookups import Condition, Lookup, Period, Selection
from isoline.explainers.query import Query
from isoline.explainers.records.validation import is_about_failures

EXTREMES = ("highest", "lowest", "best", "worst")
STATISTICS = ("ppk", "rate", "count", "mean", "median", "spread")
TIMING = ("time", "recheck", "accuracy", "trend")
FAILING = ("fail", "below_spec", "above_spec")
_IDLE = (
    "idle",
    "record",
    "records",
    "what",
    "how",
    "be",
    "aux",
    "we",
    "it",
    "them",
    "pause",
    "link",
    "dash",
    "factor",
    "anytime",
    "errand",
)
_PERIODS = {"dai": "day", "day": "day", "wee": "week", "mon": "month", "qua": "quarter", "yea": "year", "ann": "year"}


class Request:
    """`last` is the question before, if that was about the records."""

    def __init__(self, sheet: Sheet, last: Query | None) -> None:
        self.remarks = drop_remarks(sheet)
        self.sheet, self.last = sheet, last or Query("records")
        self.earlier = self.last.lookup or Lookup("summary")
        self.has_last = last is not None
        self.parts = Parts()
        self.heats = [sheet.tokens[index].name for index in sheet.where("heat")]
        sheet.used |= set(sheet.where("heat"))
        read_periods(sheet, self.parts, self.earlier.among if sheet.says("continues") else Selection())
        read_then(sheet, self.parts, self.earlier.among)
        read_latest(sheet, self.parts)
        self.per: Period | None = None
        for match in sheet.find("per")[:1]:
            self.per = cast(Period, _PERIODS[sheet.quote(match.anchor)[:3].casefold()])
            sheet.used |= {i for i in range(match.start, match.stop) if not sheet.has(i, *EXTREMES)}
        self.most: int | None = None
        for match in sheet.find("most") if sheet.where(*EXTREMES) else ():
            token = sheet.tokens[match.anchor]
            is_end = sheet.has(match.anchor - 1, "floor", "ceiling") or sheet.has(match.anchor + 1, "floor", "ceiling")
            if token.value.is_integer() and not (token.unit or is_end or self.most):
                self.most = int(token.value)
                sheet.used.add(match.anchor)
        self.cues: dict[str, list[int]] = {}
        self.thresholds: list[Threshold] = []
        self.doubt = self.remarks.doubt
        bars = {index for match in sheet.find("bar") for index in (match.anchor, match.anchor + 1)}
        sheet.used |= bars
        # "The three machines" only counts a column's categories.
        for match in sheet.find("all_levels"):
            counts = {len(variable.levels) for variable in sheet.tokens[match.anchor].variables if variable.levels}
            if sheet.tokens[match.start].value in counts:
                sheet.used.add(match.start)
        if last and len(sheet.where("number")) > 1:
            sheet.take("superseded")
        # A doubt counts only if the question turns out to be about the records.
        try:
            read_levels(sheet, self.parts)
            expected = [*(one.name for one in self.earlier.among.where), *self.last.inputs, *self.last.outputs]
            if is_about_failures(self.earlier) and (sheet.has(0, "versus") or sheet.where("spec", "floor", "ceiling")):
                expected = [*self.last.outputs]
            self.thresholds = read_thresholds(sheet, [*(limit.name for limit in self.last.limits), *expected])
        except Unclear as doubt:
            self.doubt = doubt
        read_present(sheet, self.parts)
        self.is_rival = self.has_last and sheet.says("rival")
        if self.is_rival:
            self.allow("better", "worse", "up", "down", "'different")
        others = self._filters("other")
        for condition in (one for one in self.earlier.among.where if one.name in others):
            self.parts.add(opposite(sheet, condition))
        self.keeps = bool(self._filters("same")) or any(sheet.has(m.start + 1, "'period") for m in sheet.find("same"))
        self.lifted = self._filters("lifted")
        present = [one for one in self.earlier.among.where if one.strict and not one.low]
        if len(present) == 1 and sheet.take("absent"):
            self.parts.add(Condition(present[0].name, 0.0, 0.0))
        # What is said of one category is tested against the rest.
        self.is_claim = len(sheet.where("level")) == 1 and sheet.says("claim") and not sheet.where("number", "versus")
        claimed = [match.start for sign in ("tested", "claim") for match in sheet.take(sign)] if self.is_claim else []
        for cue in CUES:
            self.cues[cue] = [i for match in sheet.take(cue) for i in range(match.start, match.stop)]
        self.cues["rest"] += claimed
        if self.is_claim and sheet.where("'same", "factor"):
            name = sheet.tokens[sheet.where("level")[0]].variable.label
            question = f"The records are not like for like. Shall I give the effect of {name}, with the rest held?"
            self.doubt = Unclear(question, (0, len(sheet.text)), agreed=f"effect of {name}")
        # The figure itself answers a yes or a no.
        sheet.used -= set() if sheet.has(0, "be", "aux") else bars
        self.cues["fail"] += [
            t.place[0] for t in self.thresholds if t.side == "outside" and t.variable in sheet.model.outputs
        ]

    def _filters(self, sign: str) -> set[str]:
        """Those of the last question that are named so: "this supplier", "all ages"."""
        filtered, found = {condition.name for condition in self.earlier.among.where}, set[str]()
        for match in self.sheet.find(sign):
            named = [v.name for v in self.sheet.tokens[match.anchor].variables if v.levels or sign != "other"]
            if names := filtered.intersection(named):
                is_split = sign == "lifted" and self.sheet.heats.variables[min(names)].levels
                self.sheet.used |= set(range(match.start, match.stop - bool(is_split)))
                found |= names
        return found

    @property
    def is_complaint(self) -> bool:
        sheet = self.sheet
        openings = [sheet.clause(match.start).start for match in sheet.find("complaint", anywhere=True)]
        is_told = any(not sheet.has(start, "be", "aux", "what", "how", "'if") for start in openings)
        return (
            len(self.heats) == 1
            and is_told
            and not (sheet.where("what", "how", "modal", "'any") or self.says("listed"))
        )

    def says(self, *cues: str) -> bool:
        return any(self.cues[cue] for cue in cues)

    def allow(self, *symbols: str) -> bool:
        """Ticks off words that the question's reading has made something of."""
        found = self.sheet.free(*symbols)
        self.sheet.used |= set(found)
        return bool(found)

    def disallow(self, *cues: str) -> None:
        """Frees the words of cues that the reading has no place for."""
        self.sheet.used -= {index for cue in cues for index in self.cues[cue]}

    @cached_property
    def mentions(self) -> dict[int, tuple[Variable, ...]]:
        """The names that are no part of a filter."""
        sheet = self.sheet
        names = [i for i in sheet.free("input", "output") if not sheet.has(i, "adjective")]
        # "Is line 1 faster than line 2?" asks for their speeds.
        names += [i for i in sheet.where("adjective") if sheet.has(i, "input") and self._is_between_selections(i)]
        return {index: sheet.tokens[index].variables for index in sorted(names)}

    def _is_between_selections(self, index: int) -> bool:
        return self.sheet.has(index + 1, "'than") and any(self.sheet.has(index + i, "level", "period") for i in (2, 3))

    @cached_property
    def named(self) -> list[Variable]:
        for index, variables in self.mentions.items():
            is_doubtful = (
                len(variables) > 1 and self.sheet.has(index, "input") and not self.sheet.quote(index).endswith("s")
            )
            if is_doubtful or self.sheet.tokens[index].has("unconfirmed"):
                names = [variable.name for variable in variables]
                agreed = names[0] if len(names) == 1 else None
                raise Unclear(
                    f"Do you mean {labels(variables, 'or')}?", self.sheet.span(index), choices=names, agreed=agreed
                )
        self.sheet.used |= set(self.mentions)
        return list(dict.fromkeys(variable for variables in self.mentions.values() for variable in variables))

    def _left(self) -> list[int]:
        sheet = self.sheet
        return [i for i in range(len(sheet.tokens)) if i not in sheet.used and not sheet.has(i, *_IDLE)]

    def passed_over(self) -> tuple[str, ...]:
        """Once the question has been read. Nothing narrows a heat that is named."""
        words = [self.sheet.quote(i) for i in self._left() if is_strange(self.sheet, i) and not self.heats]
        return (*self.remarks.quotes, *words)

    def unread(self) -> list[int]:
        sheet, left = self.sheet, self._left()
        asking = {index for cue, places in self.cues.items() for index in places if cue != "idle"}
        if self.heats and (self.says("why") or self.is_complaint):
            # Whatever else is said of the heat, the answer is its explanation, if it is known of what.
            plain = ("word", "or") if sheet.where("output") else ("ordinary", "or")
            left = [i for i in left if not sheet.has(i, *plain) or sheet.has(i, "not", "narrowing", "records")]
        if any(unit_of(threshold.variable.unit).dimension == "length" for threshold in self.thresholds):
            left = [index for index in left if not sheet.has(index, "sized")]
        return [index for index in left if not is_harmless(sheet, index, left, asking)]

    def _lacks_subject(self, last: int) -> bool:
        """No column is named, so unread words that end here would be the one that is asked for."""
        is_whole = last + 1 == len(self.sheet.tokens) or self.sheet.has(
            last + 1, "'of", "'on", "'for", "'in", "'when", "by", "pause"
        )
        return is_whole and not (self.sheet.where("output") or self.has_last)

    def require_all_read(self) -> None:
        sheet = self.sheet
        if not (left := self.unread()):
            return
        if foreign := [index for index in left if sheet.has(index, "foreign")]:
            raise Declined(f"The records have no {sheet.quote(foreign[0])!r}. {abilities(sheet.model)}")
        first = last = left[0]
        while (
            last + 1 in left
            or sheet.has(last + 1, "'shift+")
            or (last + 2 in left and not sheet.has(last + 1, "pause", "name", "period", "heat"))
        ):
            last += 1
        said = sheet.quote(first, last)
        if sheet.has(first, "or", "not", "except", "versus", "compare") and first == last:
            raise Declined(
                f"I cannot apply {said!r} here. Select the records by one period, and by filters that all hold."
            )
        is_wanted = first - 1 in (*self.cues["mean"], *self.cues["median"]) or (
            sheet.has(first - 2, "what") and sheet.has(first - 1, "be")
        )
        if (is_wanted or (first == 1 and sheet.has(0, "what"))) and self._lacks_subject(last):
            raise Declined(f"The records have no {said!r}. {abilities(sheet.model)}")
        first -= sheet.has(first - 1, "'for", "'on", "'in", "'from", "'with", "'at")
        question = f"I cannot apply {said!r} to the records. Answer without it?"
        raise Unclear(question, sheet.span(first, last), agreed="")
