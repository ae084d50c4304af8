"""The body of a report on a model, section by section."""

import re

import numpy as np

from isoline.agent.narrator.writer import Sentence, Writer
from isoline.data.numbers import trimmed
from isoline.data.variables import Variable, listing
from isoline.estimators.model import Model
from isoline.explainers.analyses.window import WindowFacts
from isoline.explainers.plots.charts import MAX_BARS
from isoline.explainers.records.heats import heats_of
from isoline.explainers.records.phrasing import period_words
from isoline.reports import figures
from isoline.reports.document import as_spoken, capitalised
from isoline.reports.draft import Draft
from isoline.reports.findings import window_in_brief
from isoline.reports.study import Passage, Study

_MOST_LEVELS_LISTED, _CURVES_ACROSS = 6, 3
_SETTING = ("Input", "Unit", "Setting")
# Of the sentences that only add detail to an effect.
_MOST_DETAILS = {"student": 2, "engineer": 1, "researcher": 9}


def data(draft: Draft, study: Study) -> None:
    model, words, card = study.model, study.words, study.model.card
    draft.heading("The data and the model's error")
    sentences = [_extent(model)] if card.from_table else []
    sentences += [f"Its source is {card.source}."] * bool(card.source)
    sentences += [
        f"{capitalised(words.label(name))} is {meaning}."
        for name, meaning in card.definitions.items()
        if name in study.outputs
    ]
    if card.base:
        rest = listing([f"{trimmed(amount)} {symbol}" for symbol, amount in card.base.items()])
        sentences.append(f"The rest of the composition is fixed, in wt%, at {rest}.")
    covered = (*study.outputs, *(card.shares if study.phases else ()))
    if others := [variable.label for variable in model.outputs if variable.name not in covered]:
        sentences.append(f"It also predicts {listing(others)}, which this report leaves out.")
    draft.say([f"The model is {card.method}.", *sentences])
    rows = [
        (capitalised(v.label), words.unit(v.name), _range(study, v), study.bare(v.name, study.typical[v.name]))
        for v in model.inputs
    ]
    draft.table("The inputs, and the ranges that the model covers.", ("Input", "Unit", "Range", "Typical value"), rows)
    if study.measured:
        _errors(draft, study)
        caption = "Predictions for records that were held out of the fit, against what was measured."
        draft.figure(figures.parity(model, study.measured, caption))
    if card.checks:
        draft.heading("Data check", 2)
    for check in card.checks:
        draft.say([as_spoken(model, check)], "point")


def _extent(model: Model) -> str:
    rows, groups, period = len(model.records.x), len(np.unique(model.records.groups)), heats_of(model).period()
    together = f", which make {groups:,} {model.card.record_noun}" * (groups < rows)
    return f"It rests on {rows:,} rows{together}" + (f", {period_words(*period)}." if period else ".")


def _range(study: Study, variable: Variable) -> str:
    if levels := variable.levels:
        return ", ".join(levels) if len(levels) <= _MOST_LEVELS_LISTED else f"{len(levels)} kinds"
    return _stretch(study, variable.name, variable.low, variable.high)


def _stretch(study: Study, name: str, low: float, high: float) -> str:
    return f"{study.bare(name, low)} to {study.bare(name, high)}"


def _errors(draft: Draft, study: Study) -> None:
    card, outputs, writer = study.model.card, study.measured, Writer(study.accuracy.facts)
    has_baseline = all(card.accuracy[name].baseline is not None for name in outputs)
    rows = []
    for name in outputs:
        variable, found = study.model.output(name), card.accuracy[name]
        sizes = (found.error, found.baseline)[: 1 + has_baseline]
        errors = [writer.quoted_size("the error", name, size or 0.0) for size in sizes]
        rows.append((capitalised(variable.label), *errors, f"{found.count:,}"))
    counted = "Rows" if card.from_table else capitalised(card.record_noun)
    test = "in cross-validation" if card.from_table else f"against measured {card.record_noun}"
    header = ("Output", "Error", *["Error of guessing the mean"] * has_baseline, counted)
    borrowed = " It is borrowed from sister equations." * any(card.accuracy[name].borrowed for name in outputs)
    draft.table(f"The root mean square error {test}.{borrowed}", header, rows)


def ranking(draft: Draft, study: Study) -> None:
    if not study.ranks or len(study.model.inputs) == 1:
        return
    draft.heading("What matters most")
    ranks = list(study.ranks.values())
    # The order itself is on the first page.
    idle = [one for rank in ranks for one in rank.having("evidence") if re.search("no clear effect|Too few", one.text)]
    doubt = "Each is judged only on the values that enough records cover, and may yet have an effect."
    draft.say([*idle, doubt] if idle and study.model.card.from_table else idle)
    inputs = len(study.model.inputs)
    caption = "The largest change that each input makes, over the part of its range that records back"
    caption += ", with standard errors" * study.model.card.from_table
    caption += f". The first {MAX_BARS} of {inputs} inputs are shown." if inputs > MAX_BARS else "."
    draft.figure(figures.side_by_side([rank.facts for rank in ranks], caption, 1.3))


def effects(draft: Draft, study: Study) -> None:
    shown = {output: passages for output, passages in study.effects.items() if passages}
    if shown:
        draft.heading("The effect of each leading input")
    for output, passages in shown.items():
        label, inputs = study.words.label(output), [study.model.input(one.facts.query.inputs[0]) for one in passages]
        if len(study.outputs) > 1:
            draft.heading(capitalised(label), 2)
        # The names of categories need the width of a figure of their own.
        numeric = [variable for variable in inputs if not variable.levels]
        rows = [numeric[start : start + _CURVES_ACROSS] for start in range(0, len(numeric), _CURVES_ACROSS)]
        for group in (*rows, *([variable] for variable in inputs if variable.levels)):
            own = [passages[inputs.index(variable)] for variable in group]
            for variable, passage in zip(group, own, strict=True):
                draft.say(study.reworded(passage.facts, _trimmed(study, passage)), "point", capitalised(variable.label))
            caption = f"{capitalised(label)} against {listing([variable.label for variable in group])}."
            draft.figure(figures.side_by_side([passage.facts for passage in own], caption, 2.5))


def phases(draft: Draft, study: Study) -> None:
    if passage := study.phases:
        sweep = study.words.label(study.model.card.sweep)
        draft.heading(f"The phases against {sweep}")
        draft.say(study.reworded(passage.facts, passage.having("caution", "lead")))
        draft.figure(
            figures.shares(passage.facts, f"The share of each phase against {sweep}, for the typical steel of Table 1.")
        )


def _trimmed(study: Study, passage: Passage) -> list[Sentence]:
    details = passage.having("evidence", "detail", "gloss")[_MOST_DETAILS[study.audience] :]
    return [one for one in passage.sentences if one not in (*details, *passage.on_basis)]


def maps(draft: Draft, study: Study) -> None:
    if not study.maps:
        return
    draft.heading("The strongest inputs together")
    titles, sentences = [], list[Sentence]()
    for passage in study.maps:
        query, label = passage.facts.query, study.words.label
        pair = listing([label(name) for name in query.inputs])
        titles.append(f"{label(query.outputs[0])} over {pair}")
        sentences += study.reworded(passage.facts, passage.having("caution", "lead", "caveat"))
    draft.say(sentences)
    caption = f"{capitalised('; '.join(titles))}. The darker the shading, the more records lie nearby."
    draft.figure(figures.of_results([passage.facts for passage in study.maps], caption, study.typical))


def window(draft: Draft, study: Study) -> None:
    if not (passage := study.window):
        return
    draft.heading("Meeting the specification")
    facts, words, told = passage.facts, study.words, window_in_brief(passage)
    assert isinstance(facts, WindowFacts)
    ranges = {limit.name: limit for limit in facts.box.ranges} if facts.box else {}
    spans = {name: _stretch(study, name, limit.low, limit.high) for name, limit in ranges.items()}
    rows = [
        [capitalised(words.label(name)), words.unit(name), study.bare(name, value)]
        + [spans.get(name, "held")] * bool(ranges)
        for name, value in facts.found.items()
        if name in (*ranges, *facts.query.at) or value != study.typical[name]
    ]
    caption = "The aim point and its window" if facts.box else "The setting that comes closest"
    rest = " Other inputs are typical." * (len(rows) < len(facts.found))
    if rows:
        draft.table(
            f"{caption}, for {words.limits(facts.limits)}.{rest}", (*_SETTING, *["Window"] * bool(ranges)), rows
        )
    untold = [one for one in passage.sentences if one not in told or facts.bound]
    # The recipe in the appendix shows what has a price.
    draft.say(study.reworded(facts, [one for one in untold if not one.text.endswith(" as free.")]))
    caption = (
        "The chance that a new test meets the specification."
        if not facts.curves
        else "The prediction against the limits."
    )
    caption += " Other inputs are at the setting above." * (len(facts.found) > (1 if facts.curves else 2))
    draft.figure(figures.of_results([facts], caption, facts.found))


def method(draft: Draft, study: Study) -> None:
    card = study.model.card
    draft.heading("Method in brief")
    if card.from_table:
        draft.say(
            [
                "The error comes from cross-validation: records are held out, with any that belong together, and "
                "predicted by a model fitted to the rest.",
                "An effect is called clear only if the records can tell it from zero with 95% confidence.",
            ]
        )
    draft.say(
        [
            "An effect is the change in the prediction as one input moves and the others stay fixed.",
            "A 90% interval is where nine new tests in ten would fall.",
            "The standard deviation is the scatter of the records nearby, and data density is how many lie nearby, as "
            "a percentile of the records' own.",
            "The suggested tests are blends of two records, with the most doubt and the least data around them.",
        ]
    )
    draft.say(
        [
            "Each figure and trend in the text was computed again, from the model or its records, before it was "
            "printed, and a sentence that failed was withheld.",
            "That shows that the text agrees with the model, not that the model is right.",
        ]
    )
