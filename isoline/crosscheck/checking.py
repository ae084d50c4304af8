"""Checking a text against a model, sentence by sentence."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from isoline.crosscheck.claims import Claim, Equals, Judgement, Trend
from isoline.crosscheck.judge import judge
from isoline.crosscheck.reading.assertions import Assertion
from isoline.crosscheck.reading.background import is_background
from isoline.crosscheck.reading.context import Context, Move, Subject
from isoline.crosscheck.reading.framing import affirms, asks_yes_or_no, ends_their_reach, sets_unread_terms
from isoline.crosscheck.reading.reader import Parse, Reader
from isoline.crosscheck.reading.records import is_about_model, is_about_records, names_a_heat, without_names
from isoline.crosscheck.reading.second import SecondReader, rearranged
from isoline.crosscheck.reading.sentences import Sentence, split
from isoline.crosscheck.report import Checked, Finding, Report, verdict_of
from isoline.data.variables import Point, listing
from isoline.errors import BadValueError, LLMError
from isoline.estimators.memo import per_model
from isoline.estimators.model import Model

MAX_CHARACTERS = 1_000_000
MAX_SENTENCE_CHARACTERS = 1_000
# With more unknown words than this, a clause was understood too poorly to be called wrong.
_MOST_UNKNOWN_WORDS = 3
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_ANY_WORD = re.compile(r"\w")
_UNREAD_TERMS = "It sets a condition or a denial that could not be read."
_OF_RECORDS = "It is about the records, which predictions cannot prove. Look it up with isoline ask."
_CARRIED = ("conditions", "places", "moves", "subjects", "statistic")

_plain_reader = per_model(Reader)


@dataclass(frozen=True)
class Discussion:
    """What a text may take as given.

    `output` and `input` are what it is about until it names others. `known` holds sentences whose claims are
    already typed, and which are judged without being read. `aliases` are further names for the model's variables.
    """

    at: Point | None = None
    output: str | None = None
    input: str | None = None
    ignore_others: bool = False
    extrapolate: bool = False
    known: Mapping[str, Sequence[Claim]] | None = None
    aliases: Mapping[str, str] | None = None


def check_text(model: Model, text: str, discussion: Discussion, second_reader: SecondReader | None = None) -> Report:
    if not isinstance(text, str):
        raise BadValueError(f"The text to check must be a string; got {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise BadValueError(f"The text has over {MAX_CHARACTERS:,} characters. Check it in parts.")
    return _Checker(model, text, discussion, second_reader).run()


def _plain(text: str) -> str:
    return " ".join(text.replace("*", "").replace("`", "").casefold().split())


def _why_unreadable(blank: Checked, sentence: Sentence) -> str:
    if _CONTROL.search(blank.text):
        return "It holds control characters, and is not plain text."
    length = sum(end - start for phrase in sentence.phrases for start, end in phrase)
    return (
        f"It is over {MAX_SENTENCE_CHARACTERS:,} characters long. Split it." if length > MAX_SENTENCE_CHARACTERS else ""
    )


def _reader(model: Model, aliases: Mapping[str, str] | None) -> Reader:
    return Reader(model, aliases) if aliases else _plain_reader(model)


class _Checker:
    def __init__(self, model: Model, text: str, discussion: Discussion, second_reader: SecondReader | None) -> None:
        self._model, self._text, self._second_reader = model, text, second_reader
        self._extrapolate, self._reader = discussion.extrapolate, _reader(model.spoken, discussion.aliases)
        self._known = {_plain(sentence): tuple(claims) for sentence, claims in (discussion.known or {}).items()}
        stated = {model.input(name).name for name in model.expand(discussion.at or {})}
        self._context = self._opening = Context(
            {name: value for name, value in model.point(model.row(discussion.at)).items() if name in stated},
            discussion.ignore_others,
            subjects=(Subject((model.output(discussion.output),)),) if discussion.output else (),
            moves=(Move(model.input(discussion.input)),) if discussion.input else (),
        )
        self._judged: dict[str, Judgement] = {}
        # The sentence that last set each part of the context, and the sentences that did nothing else.
        self._sources: dict[str, int] = {}
        self._scenes: set[int] = set()
        self._governing: tuple[int, Sentence] | None = None
        self._of_records: Sentence | None = None
        self._note = ""

    def run(self) -> Report:
        checked = [self._check(index, sentence) for index, sentence in enumerate(split(self._text))]
        for index in range(len(checked) - 1):
            if asks_yes_or_no(checked[index].text):
                checked[index : index + 2] = self._as_answered(*checked[index : index + 2])
        for index in self._scenes - {earlier for sentence in checked for earlier in sentence.leans_on}:
            # Values that nothing later uses are a claim of their own, which no rule has read.
            if checked[index].verdict == "background":
                reason = "It gives values of inputs, and says nothing about them that could be computed."
                checked[index] = self._unverified(checked[index], reason)
        return Report(self._text, tuple(checked), self._note)

    def _check(self, index: int, sentence: Sentence) -> Checked:
        blank = Checked(self._text[sentence.start : sentence.end], sentence.start, sentence.end, "background")
        if reason := _why_unreadable(blank, sentence):
            self._context = self._opening
            return self._unverified(blank, reason)
        if not _ANY_WORD.search(blank.text):
            return blank
        parse = self._reader.parse(self._reader.tokens(self._text, sentence), self._context)
        if (claims := self._known.get(_plain(blank.text))) is not None:
            result = self._with(blank, [self._judge(Assertion((claim,), blank.start, blank.end)) for claim in claims])
        elif self._is_about_records(blank, sentence, parse):
            is_idle = not parse.assertions and is_background(sentence, parse)
            result = blank if is_idle else self._unverified(blank, _OF_RECORDS)
        else:
            result = self._decide(blank, sentence, parse)
            if result.verdict == "unverified" and (parse.left_over or not parse.assertions) and not parse.unproved:
                result = self._second_opinion(result, sentence, parse)
            result = replace(result, leans_on=tuple(sorted(set(self._sources.values()))))
            if result.leans_on and parse.assertions and not result.by_second_reader:
                result, parse = self._without_its_context(index, result, sentence, parse)
            result = self._as_governed(result, sentence)
        if sets_unread_terms(sentence, parse):
            self._governing = index, sentence
            result = result if result.verdict != "background" else self._unverified(result, _UNREAD_TERMS)
        self._move_on(index, sentence, parse)
        return result if result.verdict != "background" or index in self._scenes else replace(result, leans_on=())

    def _is_about_records(self, blank: Checked, sentence: Sentence, parse: Parse) -> bool:
        """The figures that follow such a sentence are about them too, until the text turns to the model."""
        if not self._model.card.from_table:
            return False
        words = without_names(blank.text, blank.start, parse.tokens)
        claims = [claim for assertion in parse.assertions for claim in assertion.readings]
        if is_about_records(words, claims) or names_a_heat(words, self._model):
            self._of_records = sentence
            return True
        if self._of_records and (is_about_model(words) or ends_their_reach(self._text, self._of_records, sentence)):
            self._of_records = None
        return bool(self._of_records) and not all(isinstance(claim.relation, Trend) for claim in claims)

    def _as_governed(self, result: Checked, sentence: Sentence) -> Checked:
        if self._governing and ends_their_reach(self._text, self._governing[1], sentence):
            self._governing = None
        if not self._governing or result.verdict in ("background", "unverified"):
            return result
        reason = "It stands under a condition or a denial that could not be read."
        return replace(self._unverified(result, reason), leans_on=tuple(sorted({*result.leans_on, self._governing[0]})))

    def _as_answered(self, question: Checked, answer: Checked) -> tuple[Checked, Checked]:
        """A question asserts what it asks only if the answer is yes."""
        if affirms(answer.text) and question.verdict != "background":
            return question, answer
        if question.verdict in ("supported", "contradicted"):
            question = self._unverified(question, "It is a question. State the answer in full.")
        if answer.verdict == "background":
            answer = self._unverified(answer, "It answers a question. State the answer in full.")
        return question, answer

    def _without_its_context(
        self, index: int, result: Checked, sentence: Sentence, parse: Parse
    ) -> tuple[Checked, Parse]:
        """A condition in one sentence need not reach the next, so the next may stand by itself."""
        alone = self._reader.parse(parse.tokens, self._opening)
        if alone.assertions == parse.assertions:
            return replace(result, leans_on=(index - 1,) if parse.refers_back else ()), parse
        if parse.refers_back or self._scenes.intersection(result.leans_on):
            return result, parse
        if not all(self._judge(assertion).holds for assertion in alone.assertions):
            return result, parse
        other = self._decide(replace(result, leans_on=()), sentence, alone)
        if other.verdict != "supported":
            return result, parse
        if result.verdict == "contradicted" and not parse.sets_its_own_scope:
            return self._unverified(
                result, "It holds only without the conditions set before it. Say where it holds."
            ), parse
        return other, parse if result.verdict == "supported" else alone

    def _move_on(self, index: int, sentence: Sentence, parse: Parse) -> None:
        changed = [slot for slot in _CARRIED if getattr(parse.context, slot) != getattr(self._context, slot)]
        self._sources |= dict.fromkeys(changed, index)
        is_new_place = any(self._opening.at.get(name) != value for name, value in parse.context.conditions.items())
        has_values = any(token.kind in ("number", "level") for token in parse.tokens)
        if not parse.assertions and has_values and changed and (is_new_place or "conditions" not in changed):
            self._scenes.add(index)
        self._context = parse.context

    def _decide(self, blank: Checked, sentence: Sentence, parse: Parse) -> Checked:
        if not parse.assertions and is_background(sentence, parse):
            return blank
        findings = list(self._findings(parse))
        words = listing([f'"{word}"' for word in dict.fromkeys(token.text for token in parse.left_over)])
        findings += [self._finding(t.start, t.end, None, f"Could not read {words}.") for t in parse.left_over]
        words = listing([f'"{word}"' for word in dict.fromkeys(token.text for token in parse.unproved)])
        findings += [
            self._finding(t.start, t.end, None, f"The model cannot vouch for {words}.") for t in parse.unproved
        ]
        return self._with(blank, findings) if findings else self._unverified(blank, "No claim in it could be read.")

    def _findings(self, parse: Parse) -> Iterator[Finding]:
        """A clause leans on those before it and may have lost words to the next, so a misread one spoils them."""
        is_sure = True
        for clause, following in itertools.zip_longest(parse.clauses, parse.clauses[1:]):
            found = [(self._judge(one), self._may_be_misread(one)) for one in clause.assertions]
            is_sure &= not clause.unread and len(clause.unknown) <= _MOST_UNKNOWN_WORDS
            is_sure &= not any(is_misread for _, is_misread in found)
            is_cut_short = bool(following and following.unread and not following.stands_apart)
            for finding, is_misread in found:
                is_figure = isinstance(finding.claims[0].relation, Equals)
                if is_misread:
                    yield replace(finding, holds=None)
                elif finding.holds is False and ((is_cut_short and not is_figure) or not is_sure):
                    yield replace(finding, holds=None, is_suspect=True)
                else:
                    yield finding

    def _second_opinion(self, first: Checked, sentence: Sentence, parse: Parse) -> Checked:
        if not self._second_reader or self._note:
            return first
        try:
            extractions = self._second_reader(first.text)
        except LLMError as error:
            self._note = f"The second reader failed: {error}."
            return first
        tokens = rearranged(first, parse.tokens, extractions)
        second = self._decide(first, sentence, self._reader.parse(tokens, self._context)) if tokens else first
        # What the first reader found wrong, no rearrangement may clear.
        is_cleared = second.verdict == "supported" and not any(finding.is_suspect for finding in first.findings)
        return replace(second, by_second_reader=True) if is_cleared or second.verdict == "contradicted" else first

    def _judge(self, assertion: Assertion) -> Finding:
        judgements = []
        for claim in assertion.readings:
            judgements.append(self._judgement(claim))
            if judgements[-1].holds and not assertion.needs_all:
                return self._finding(assertion.start, assertion.end, True, judgements[-1].says, (claim,))
        outcomes = {judgement.holds for judgement in judgements}
        holds = outcomes.pop() if len(outcomes) == 1 else None
        return self._finding(assertion.start, assertion.end, holds, judgements[0].says, assertion.readings)

    def _may_be_misread(self, assertion: Assertion) -> bool:
        """Whether it fails, and yet the text may be right."""
        if any(self._judgement(claim).holds is not False for claim in assertion.readings):
            return False
        if assertion.is_guess or any(self._judgement(claim).holds is not False for claim in assertion.excuses):
            return True
        claim = assertion.readings[0]
        if not (assertion.rivals and isinstance(figure := claim.relation, Equals)):
            return False
        # The right size with the wrong sign was read rightly.
        has_wrong_sign = self._judgement(replace(claim, relation=replace(figure, value=-figure.value))).holds
        return not has_wrong_sign and any(self._judgement(rival).holds for rival in assertion.rivals)

    def _judgement(self, claim: Claim) -> Judgement:
        if (key := repr(claim)) not in self._judged:
            self._judged[key] = judge(self._model, self._superseding(claim), extrapolate=self._extrapolate)
        return self._judged[key]

    def _superseding(self, claim: Claim) -> Claim:
        """A grade that the text names replaces the composition that was under discussion."""
        implied = {
            n for shorthand, names in self._model.shorthands.items() if shorthand.name in claim.at for n in names
        }
        return replace(
            claim, at={n: v for n, v in claim.at.items() if n not in implied or self._opening.at.get(n) != v}
        )

    def _finding(self, start: int, end: int, holds: bool | None, says: str, claims: tuple[Claim, ...] = ()) -> Finding:
        return Finding(start, end, self._text[start:end], holds, says, claims)

    def _unverified(self, sentence: Checked, reason: str) -> Checked:
        return self._with(sentence, [self._finding(sentence.start, sentence.end, None, reason)])

    @staticmethod
    def _with(sentence: Checked, findings: Sequence[Finding]) -> Checked:
        return replace(sentence, verdict=verdict_of(findings), findings=tuple(findings))
