"""What a table's own records show: failures against the specification, and steps or drifts. No LLM sees any of it."""

from datetime import timedelta

from isoline.data.variables import listing
from isoline.explainers.analyses.records.time import TimeFacts
from isoline.explainers.lookups import Lookup, Selection
from isoline.explainers.query import Query
from isoline.explainers.records.heats import heats_of
from isoline.explainers.validation import is_output
from isoline.reports import figures
from isoline.reports.draft import Draft
from isoline.reports.study import Passage, Study


class History:
    def __init__(self, study: Study) -> None:
        self._study, model = study, study.model
        is_dated = model.ledger.days is not None
        self._time = study.run(Query("records", study.outputs, lookup=Lookup("time"))) if is_dated else None
        self._courses = self._time.facts.courses if self._time and isinstance(self._time.facts, TimeFacts) else ()
        # In a table of experiments, the share that misses a specification is no finding.
        self._is_production = is_dated or heats_of(model).noun not in ("row", "record")

    def findings(self, draft: Draft) -> None:
        shifted = [course.name for course in self._courses if course.seen or course.unexplained]
        leads = {one.topic: one for one in reversed(self._time.having("lead"))} if self._time else {}
        draft.say([leads[name] for name in shifted or self._study.outputs[:1] if name in leads], "point", "Over time")
        lookups = [Lookup("failures", statistic="rate"), *self._either_side_of_step()]
        passages = filter(None, map(self._failures, lookups))
        draft.say([one for passage in passages for one in passage.having("lead")], "point", "Out of specification")

    def section(self, draft: Draft) -> None:
        words = self._study.words
        if time := self._time:
            draft.heading("The results over time")
            # The error on the latest heats, which has no topic, is among the findings.
            draft.say([one for one in time.sentences if one.topic or one.role == "caveat"])
            names = listing([words.label(course.name) for course in self._courses])
            caption = f"The records of {names} in time order, as measured and with the inputs allowed for."
            draft.figure(figures.of_results([time.facts], caption, {}, 2.4, across=2))
        if failures := self._failures(Lookup("failures", statistic="ppk")):
            draft.heading("The records against the specification")
            draft.say(failures.sentences)
            caption = f"The measured results against {words.limits(failures.facts.query.limits)}."
            draft.figure(figures.of_results([failures.facts], caption, {}, 2.6))

    def _failures(self, lookup: Lookup) -> Passage | None:
        model, spec = self._study.model, self._study.spec
        if not spec or not self._is_production:
            return None
        limits = tuple(limit for limit in spec.limits if is_output(model, limit.name))
        # A specification for 28 days is not failed by a test at 7.
        held = model.point(model.row(spec.at))
        at = {name: held[name] for name in model.card.practice.test_conditions}
        return self._study.run(Query("records", at=at, limits=limits, lookup=lookup))

    def _either_side_of_step(self) -> list[Lookup]:
        """A rate over the whole period hides the one that holds now."""
        turns = [turn for one in self._courses for turn in (*one.unexplained, *(seen.turn for seen in one.seen))]
        if not (day := max((turn.day for turn in turns if not turn.gradual), default=None)):
            return []
        return [Lookup("failures", Selection(first_day=day), Selection(last_day=day - timedelta(1)), statistic="rate")]
