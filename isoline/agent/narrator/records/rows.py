"""Wording for single heats, and for lists of them."""

import math
from collections.abc import Sequence

import numpy as np

from isoline.agent.narrator.records.figures import cell, counted, plural, there_are
from isoline.agent.narrator.writer import Writer
from isoline.data.variables import listing
from isoline.explainers.analyses.records.rows import MAX_ROWS, ListFacts, Rows, each_heat
from isoline.explainers.query import Limit
from isoline.explainers.records.heats import Entries, Heats, heats_of
from isoline.explainers.records.identifiers import shown
from isoline.explainers.records.phrasing import period_words, selection_words
from isoline.explainers.records.statistics import Subset, present, verdicts
from isoline.explainers.records.validation import columns

USUAL_LINES, MAX_LINES = 10, 50
_MOST_IN_FULL, _MOST_COLUMNS, _MOST_INPUTS, _MOST_TESTS = 3, 4, 30, 6


def heat(w: Writer, facts: ListFacts) -> None:
    book, names = facts.book, columns(facts.query)
    if facts.heats > _MOST_IN_FULL:
        _all(w, facts, names)
        return
    for place, tests in enumerate(each_heat(book, facts.rows.entries, facts.heats)):
        # Sentences with the same words are shown once, so several heats cannot all be "it".
        results, it = _values(w, tests, names), "it" if facts.heats == 1 else book.title(int(tests[0]))
        tested = f"in {len(tests)} tests " * (len(tests) > 1)
        said = f"{tested}had {listing(results)}" if results else f"has no recorded {w.labels(names)}"
        w.say("lead", f"{_headed(book, tests)} {said}", starts_line=place > 0)
        if results and (blank := [name for name in names if not len(present(book, tests, name))]):
            w.say("caveat", f"{it} has no recorded {w.labels(blank)}")
        if facts.query.outputs:
            _verdict(w, facts, tests, it)
        if book.excluded[tests].any():
            which = it if book.excluded[tests].all() else f"row {_row_numbers(book, tests[book.excluded[tests]])}"
            w.say("caveat", f"the recipe excludes {which} from the model and from every statistic")
        others = [name for name in list(book.variables)[len(w.model.outputs) :] if name not in names]
        if not facts.query.inputs and (settings := _values(w, tests, others[:_MOST_INPUTS])):
            more = [f"{len(others) - _MOST_INPUTS} more"] * (len(others) > _MOST_INPUTS)
            w.say(
                "caveat",
                f"{'its inputs' if facts.heats == 1 else f'the inputs of {it}'} were {listing(settings + more)}",
            )


def listed(w: Writer, facts: ListFacts) -> None:
    lookup, book, names = facts.lookup, facts.book, list(facts.rows.values)
    if lookup.statistic not in ("lowest", "highest"):
        _all(w, facts, names)
        return
    name, among = names[0], selection_words(w, lookup.among)
    if not facts.tests:
        w.say("lead", f"no {w.label(name)} is recorded for {among}")
        return
    first = each_heat(book, facts.rows.entries, 1)[0]
    values = book.values(name)[first]
    best = int(np.argmin(values) if lookup.statistic == "lowest" else np.argmax(values))
    value = cell(w, name, int(first[best]), values[best])
    others = f" and {plural(facts.tied, 'other')}" * bool(facts.tied and not lookup.most)
    w.say("lead", f"the {lookup.statistic} {w.label(name)} among {among} is {value}, in {_headed(book, first)}{others}")
    w.say("caveat", f"that is out of {counted(w, facts.heats, facts.tests, Subset(lookup.among), name)}")
    if len(facts.rows.entries) > 1 or len(names) > 1:
        lines(w, facts.rows, book.count(facts.rows.entries), lookup.most, names, f"the {lookup.statistic}")
    if facts.tied and lookup.most:
        w.say(
            "caveat",
            f"not listed: {plural(facts.tied, f'other {book.noun}')} with the same value as the last",
            starts_line=True,
        )
    if facts.unranked:
        w.say("caveat", f"{plural(facts.unranked, 'row')} had no {w.label(name)}", starts_line=True)


def lines(
    w: Writer, rows: Rows, count: int, most: int | None, names: Sequence[str], order: str, limits: Sequence[Limit] = ()
) -> None:
    """A line a heat. With limits, it gives only the results that fail them."""
    book = heats_of(w.model)
    heats = each_heat(book, rows.entries, min(most or USUAL_LINES, MAX_LINES))
    for tests in heats:
        failing = {limit.name: tests[verdicts(book, tests, [limit])[1]] for limit in limits}
        values = [text for name, own in failing.items() for text in _values(w, own, [name])]
        values = values or _values(w, tests, names[:_MOST_COLUMNS])
        w.say("caveat", f"{_headed(book, tests)}: {', '.join(values) or 'no result'}", starts_line=True)
    if len(heats) < count:
        rest = "all of them" if rows.is_whole else f"the first {MAX_ROWS:,} rows"
        w.say("caveat", f"shown: {order} {len(heats)} of {count:,}; isoline ask --json gives {rest}", starts_line=True)


def usual_order(book: Heats) -> str:
    return "the first" if book.ledger.days is None else "the latest"


def _all(w: Writer, facts: ListFacts, names: Sequence[str]) -> None:
    among = facts.lookup.among
    if among.heats:
        w.say("lead", f"these are the records of {selection_words(w, among)}")
    else:
        w.say("lead", there_are(w, facts.heats, facts.tests, among))
    lines(w, facts.rows, facts.heats, facts.lookup.most or len(among.heats), names, usual_order(facts.book))
    if facts.limits:
        failed = listing(
            [shown(name) for name in facts.failed[:MAX_LINES]] + ["more"] * (len(facts.failed) > MAX_LINES)
        )
        w.say("caveat", f"outside the specification: {failed or 'none of them'}", starts_line=True)


def _headed(book: Heats, tests: Entries) -> str:
    period = book.period(tests)
    return book.title(int(tests[0])) + (f" ({period_words(*period).removeprefix('on ')})" if period else "")


def _values(w: Writer, tests: Entries, names: Sequence[str]) -> list[str]:
    """Each column that has a value: a result for every test, and an input once for each value that it took."""
    book, texts = heats_of(w.model), []
    for name in names:
        own = present(book, tests, name)
        values, variable = book.values(name)[own], w.variables[name]
        if variable not in w.model.outputs:
            places = np.sort(np.unique(values, return_index=True)[1])
            own, values = own[places], values[places]
        if variable.levels:
            figures = [w.value(name, shown(variable.levels[int(value)])) for value in values[:_MOST_TESTS]]
        else:
            last = min(len(own), _MOST_TESTS) - 1
            figures = [cell(w, name, int(own[i]), values[i], bare=i < last) for i in range(last + 1)]
        more = f" (the first {_MOST_TESTS} of {len(own):,})" * (len(own) > _MOST_TESTS)
        texts += [f"{w.label(name)} {' / '.join(figures)}{more}"] if figures else []
    return texts


def _verdict(w: Writer, facts: ListFacts, tests: Entries, it: str) -> None:
    book, broken, met = facts.book, [], []
    for limit in facts.limits:
        values = book.values(limit.name)[tests]
        tested, failed = verdicts(book, tests, [limit])
        under, over = (failed & (values < limit.low)).any(), (failed & (values > limit.high)).any()
        ends = [f"under {w.value(limit.name, limit.low)}"] if under else []
        ends += [f"over {w.value(limit.name, limit.high)}"] if over else []
        some = f" in {failed.sum()} of {tested.sum()} tests" * int(failed.sum() < tested.sum())
        broken += [f"{w.label(limit.name)} is {listing(ends)}{some}"] if ends else []
        met += [limit] if tested.any() and not ends else []
    if broken:
        w.say("lead", f"{it} fails the specification: {listing(broken)}")
    elif met:
        is_close = any(math.isclose(v, end) for m in met for v in book.values(m.name)[tests] for end in (m.low, m.high))
        verb = "passes" if len(met) == len(facts.limits) else "passes on what was tested"
        w.say("lead", f"{it} {verb}: {w.limits(tuple(met))}{'; a value on the limit passes' * is_close}")


def _row_numbers(book: Heats, entries: Entries) -> str:
    return listing([str(row) for row in book.ledger.rows[entries[:_MOST_TESTS]]])
