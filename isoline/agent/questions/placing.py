"""Giving each number its variable, by the names near it, its unit, its size and the conversation.

A number that no variable clearly wins is asked about. None is ever dropped.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isoline.agent.questions.amounts import BOUNDS, DIFFERENCES, Amount, role_of
from isoline.agent.questions.mentions import is_firm, is_name
from isoline.agent.questions.reading import Declined, Unclear
from isoline.agent.questions.runs import Run, join_numbers, pair_with_names
from isoline.agent.questions.scope import abilities, labels, off_topic
from isoline.agent.questions.wording import Wording
from isoline.data.units import unit_of
from isoline.language.binding import own_value, plausible, working_unit

# Evidence that a number belongs to a variable. It needs _ENOUGH in all, and _LEAD more than any other variable has.
_PAIRED, _BESIDE, _SAME_SENTENCE, _NAMED, _UNLIKELY = 7.0, 5.0, 3.0, 1.0, -1.0
_IN_RANGE, _NEAR_RANGE, _OUT_OF_RANGE, _ABSURD, _SAME_UNIT = 2.0, 1.0, -2.5, -6.0, 1.5
_ENOUGH, _LEAD = 1.2, 0.7
# Against a second value for a variable that has one.
_SECOND = -0.75
# For an output under discussion, after a word such as "need" or "reach".
_AIMED = 2.0
# What each token between a name and a number costs, and what a faint name counts for.
_DISTANCE, _FAINT = 0.15, 0.6
# For one of an input's few values, after "at" or "on".
_USUAL = 1.0
# An input with so few values is a setting, such as a test's age.
MOST_SETTINGS = 20
_MOST_OFFERED = 4
_JOINED_ROLES = {"between": ("low", "high"), "to": ("from", "to")}


class _Candidate(NamedTuple):
    amounts: list[Amount]
    fit: float
    # How close each of the variable's names is.
    names: dict[int, float]


class _Choice(NamedTuple):
    score: float
    amounts: list[Amount]
    closeness: float


class Placer:
    """`expected` gives the variables that the conversation makes likely, each with its evidence."""

    def __init__(self, wording: Wording, numbers: Sequence[int], expected: Mapping[str, float]) -> None:
        self._wording, self._tokens, self._model = wording, wording.tokens, wording.model
        self._expected = expected
        self._pairs = pair_with_names(wording, numbers)
        self._runs = join_numbers(wording, numbers, self._pairs)

    def place(self) -> list[Amount]:
        """The surest number first, since a name that has its number seldom takes another."""
        shared = {run: self._for_each(run) for run in self._runs}
        placed = [amount for amounts in shared.values() for amount in amounts]
        waiting = {run: self._candidates(run) for run in self._runs if not shared[run]}
        while waiting:
            ranked = {
                run: sorted((self._weighed(one, placed) for one in candidates), key=lambda choice: -choice.score)
                for run, candidates in waiting.items()
            }
            run = max(ranked, key=lambda run: _certainty(ranked[run]))
            del waiting[run]
            if self._is_told_by_unit(run, ranked[run]) or (
                _certainty(ranked[run]) > 0 and not self._is_stray(run, ranked[run][0])
            ):
                placed += ranked[run][0].amounts
            elif not {self._tokens[number].value for number in run.numbers} <= {a.token.value for a in placed}:
                raise self._doubt(run, ranked[run])
        return sorted(placed, key=lambda amount: amount.index)

    def _candidates(self, run: Run) -> list[_Candidate]:
        candidates = []
        has_unit = any(self._tokens[number].unit for number in run.numbers)
        for variable in (v for v in (*self._model.inputs, *self._model.outputs) if not v.levels):
            tokens = run.tokens(self._wording, variable)
            roles, cues = zip(*(role_of(self._wording, number, variable) for number in run.numbers), strict=True)
            if len(roles) == 2 and (run.join != "other" or self._wording.near(run.numbers[1], -1, "than", reach=2)):
                roles = _JOINED_ROLES.get(run.join) or tuple("value" if role in BOUNDS else role for role in roles)
            parts = zip(run.numbers, tokens, roles, cues, strict=True)
            amounts = [Amount(number, token, variable, role, cue=cue) for number, token, role, cue in parts]
            fit = sum(map(self._fit, amounts)) / len(amounts) + has_unit * (
                _SAME_UNIT if working_unit(variable) else _UNLIKELY
            )
            names = [i for i, token in enumerate(self._tokens) if is_name(token) and variable in token.variables]
            if fit > -math.inf:
                candidates.append(_Candidate(amounts, fit, {name: self._closeness(run, name) for name in names}))
        return candidates

    def _fit(self, amount: Amount) -> float:
        token, variable = amount.token, amount.variable
        if amount.is_relative or amount.role == "factor":
            return _NEAR_RANGE
        if own_value(token, variable) is None:
            return -math.inf
        if (
            amount.role == "delta"
            and not amount.cue
            and any(plausible(token, v, 0) for v in self._model.inputs if v.low < 0)
        ):
            # Where an input can be -40, that is more likely its value than a fall in another.
            return _NEAR_RANGE
        if amount.role in DIFFERENCES:
            return _IN_RANGE if variable.span / 200 <= abs(amount.value) <= variable.span else _OUT_OF_RANGE
        if variable in self._model.inputs:
            is_guessed = token.unit == "ppm" and not self._tokens[amount.index].unit
            if plausible(token, variable, 1e-9) and not is_guessed:
                return _IN_RANGE + _USUAL * self._is_usual(amount)
            return _NEAR_RANGE if plausible(token, variable, 0.1) else _OUT_OF_RANGE
        if self._wording.has(amount.index - 1, "'on", "'with", "'at") and self._wording.has(amount.index + 1, "input"):
            return _ABSURD
        # A specification may well ask for more than was ever measured.
        if plausible(token, variable, 0.5) and (amount.value >= 0 or variable.low < 0):
            return _IN_RANGE + self._against_output(amount)
        is_same_size = variable.low / 4 <= amount.value <= variable.high * 4 or variable.low <= 0
        return _OUT_OF_RANGE if is_same_size or amount.role != "value" else _ABSURD

    def _is_usual(self, amount: Amount) -> bool:
        if not (self._model.card.from_table and self._wording.has(amount.index - 1, "'at", "'on")):
            return False
        own = np.unique(self._model.records.x[:, self._model.inputs.index(amount.variable)])
        return len(own) <= MOST_SETTINGS and amount.value in own

    def _against_output(self, amount: Amount) -> float:
        """A number that could be a setting more likely is one, above all after "at": "the yield at 600"."""
        wording, token = self._wording, amount.token
        if not any(plausible(token, variable, 0) for variable in self._model.inputs):
            return 0.0
        is_aim = amount.role in BOUNDS or wording.near(amount.index, -1, "want", "reach", "'keep+", "'hold+", reach=4)
        is_spoken_of = amount.variable.name in self._expected or any(
            amount.variable in t.variables for t in self._tokens
        )
        if is_aim and is_spoken_of:
            return 0.0
        return (
            _ABSURD
            if wording.has(amount.index - 1, "'at")
            else _UNLIKELY * (not is_aim or not plausible(token, amount.variable, 0))
        )

    def _closeness(self, run: Run, name: int) -> float:
        wording, is_before = self._wording, name < run.numbers[0]
        between = range(name + 1, run.numbers[0]) if is_before else range(run.numbers[-1] + 1, name)
        glue, most = ("glue_before", 5) if is_before else ("glue_after", 2)
        # "Temper" serves both numbers of "temper at 550 for 2 h".
        is_shared = len(self._tokens[name].variables) > 1 and self._tokens[name].kind == "input"
        barriers = ("pause", "and") if is_shared and name in self._pairs.values() else ("stop", "number")
        is_only_input = wording.where("input") == [name]
        if is_only_input and wording.has(name + 1, "'at") and wording.says("kinds.effect.clear"):
            # In "the effect of time at 1150", the number may well be another input's.
            closeness = _SAME_SENTENCE
        elif any(self._pairs.get(number) == name for number in run.numbers):
            closeness = _PAIRED
        elif len(between) <= most and all(wording.has(index, glue) for index in between):
            closeness = _BESIDE - _DISTANCE * len(between)
        elif name in wording.anchors("names.solved") and not wording.has(name - 2, "be"):
            closeness = _UNLIKELY
        elif not is_before and any(wording.has(i, "pause") and wording.has(i + 1, "and") for i in between):
            closeness = _NAMED
        elif (is_shared or name not in self._pairs.values()) and not any(wording.has(i, *barriers) for i in between):
            closeness = max(_SAME_SENTENCE - _DISTANCE * len(between), _SAME_SENTENCE / 2)
        else:
            closeness = _NAMED
        return closeness if is_firm(self._tokens[name]) else _FAINT * closeness

    def _weighed(self, candidate: _Candidate, placed: Sequence[Amount]) -> _Choice:
        amounts, fit, names = candidate
        variable = amounts[0].variable
        own = [amount for amount in placed if amount.variable == variable]
        free = {name: closeness for name, closeness in names.items() if all(a.mention != name for a in own)}
        mention = max(free, key=free.__getitem__, default=None)
        evidence = closeness = 0.0 if mention is None else free[mention]
        # A move, or the other end of a range, does go with a name that has a number already.
        if own and (amounts[0].role != "value" or any(amount.role in ("delta", "to") for amount in own)):
            evidence = max(evidence, *(_FAINT * near for near in names.values()), _NAMED)
        elif own and evidence < _SAME_SENTENCE / 2:
            evidence = _SECOND if variable in self._model.inputs else _UNLIKELY
        elif not names and self._is_unexpected_output(amounts[0]):
            evidence = _UNLIKELY
        elif closeness == _NAMED and self._is_unexpected_output(amounts[0]) and self._against_output(amounts[0]):
            # An output that is named in another clause is what is asked for.
            evidence = 0.0
        score = fit + evidence + self._expected.get(variable.name, 0.0) * (evidence <= _SAME_SENTENCE)
        if variable in self._model.outputs and self._is_aim(amounts[0]):
            is_wanted = fit >= _IN_RANGE and self._wording.has(amounts[0].index - 1, "want", "reach", "to")
            is_rivalled = any(t.kind == "output" and t.variable.unit == variable.unit for t in self._tokens)
            score += _AIMED * (variable.name in self._expected or (is_wanted and not names and not is_rivalled))
        mention = mention if closeness > _NAMED else None
        return _Choice(score, [replace(amount, mention=mention) for amount in amounts], closeness)

    def _is_aim(self, amount: Amount) -> bool:
        return self._wording.near(amount.index, -1, "want", "reach", "meet", reach=3)

    def _is_unexpected_output(self, amount: Amount) -> bool:
        is_aim = amount.token.value < 0 or amount.role in BOUNDS or self._is_aim(amount)
        return amount.variable in self._model.outputs and amount.variable.name not in self._expected and not is_aim

    def _for_each(self, run: Run) -> list[Amount]:
        """One number for several inputs: "1% each of Mn and Mo", "raise both by 0.1"."""
        if run.numbers[0] not in self._wording.anchors("flags.each") or self._wording.has(run.numbers[-1] + 1, "input"):
            return []
        named = {v for token in self._tokens if token.kind == "input" and is_firm(token) for v in token.variables}
        variables = [v for v in self._model.inputs if v in named] if len(named) > 1 else self._model.inputs
        fitting = [c for c in self._candidates(run) if c.amounts[0].variable in variables and c.fit > -math.inf]
        unpaired = [
            c for c in fitting if not set(c.names) & {n for i, n in self._pairs.items() if i not in run.numbers}
        ]
        fitting = unpaired if len(unpaired) > 1 else fitting
        both = [
            replace(a, mention=max(c.names, key=c.names.__getitem__, default=None)) for c in fitting for a in c.amounts
        ]
        return both if len(fitting) == 2 else []

    def _is_told_by_unit(self, run: Run, ranked: Sequence[_Choice]) -> bool:
        """A unit that only one variable has settles it, however far out of range the number is."""
        return len(ranked) == 1 and unit_of(self._tokens[run.numbers[-1]].unit).dimension not in ("", "share")

    def _is_stray(self, run: Run, best: _Choice) -> bool:
        """Whether a bare number fits by size alone, beside some other name ("3 passes") or with none in sight."""
        wording, last = self._wording, run.numbers[-1]
        unit, after = self._tokens[last].unit, self._tokens[min(last + 1, len(self._tokens) - 1)]
        if best.closeness >= _SAME_SENTENCE:
            # The number of "4140 tempered at 540 °C" is what is tempered.
            return (
                not unit and best.amounts[0].mention == last + 1 and after.has("ambiguous") and after.text[-2:] == "ed"
            )
        first = best.amounts[0]
        is_unnamed_input = first.variable in self._model.inputs and first.variable.name not in self._expected
        if first.role in BOUNDS and is_unnamed_input and unit in ("", "%") and self._model.card.from_table:
            # "Total alloy under 0.8" is no limit on the one element that could be 0.8.
            return True
        labelled = {index for match in wording.find("places.valued") for index in range(match.start, match.stop)}
        is_labelled = not labelled.isdisjoint(run.numbers)
        if unit:
            return unit == "%" and is_labelled
        is_count = after.kind == "word" and after.text.endswith("s") and not wording.has(last + 1, "no_plural")
        has_bearings = self._expected or wording.where("name") or any(token.unit for token in self._tokens)
        return is_count or is_labelled or not has_bearings

    def _doubt(self, run: Run, ranked: Sequence[_Choice]) -> Exception:
        last = self._tokens[run.numbers[-1]]
        said, span = self._wording.quote(run.numbers[0], run.numbers[-1]), (last.end, last.end)
        rivals = [c.amounts[0].variable for c in ranked if c.score > 0 and ranked[0].score - c.score < _LEAD]
        inputs = [variable for variable in rivals if variable in self._model.inputs]
        rivals = inputs if len(inputs) > 1 else rivals
        if 1 < len(rivals) <= _MOST_OFFERED:
            return Unclear(f"Which is {said}: {labels(rivals, 'or')}?", span, choices=[v.name for v in rivals])
        owners = [c.amounts[0].variable for c in ranked if c.amounts[0].variable in self._model.inputs]
        if last.unit and owners and all(self._fit(c.amounts[0]) < 0 and c.amounts[0].role == "value" for c in ranked):
            return Declined(f"{said} is outside the range of {labels(owners)}. Ask for the model's ranges to see them.")
        wording, after = self._wording, run.numbers[-1] + 1
        if wording.has(after, "unknown") and not (self._expected or wording.where("name")):
            return off_topic(self._model)
        if wording.has(after, "unknown") and last.unit and not owners:
            return Declined(f"Unknown input {wording.quote(after)!r}. {abilities(self._model)}")
        return Unclear(f"What does {said} refer to?", span)


def _certainty(ranked: Sequence[_Choice]) -> float:
    """The winner's score, or zero if there is no clear winner."""
    is_clear = (
        bool(ranked) and ranked[0].score >= _ENOUGH and all(ranked[0].score - c.score >= _LEAD for c in ranked[1:2])
    )
    return ranked[0].score if is_clear else 0.0
