"""From facts to sentences that have passed the check, written by an LLM where there is one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from isoline.agent.llm import LLM, Message
from isoline.agent.narrator import narrate
from isoline.agent.narrator.writer import Sentence
from isoline.crosscheck.claims import Claim, Equals, Measure, Trend
from isoline.crosscheck.judge import judge
from isoline.data.text import one_line, upper_first
from isoline.errors import LLMError
from isoline.explainers.facts import Facts

Audience = Literal["student", "engineer", "researcher"]
MAX_REVISIONS = 2
MAX_LLM_WORDS = 110
MAX_DRAFT_CHARACTERS = 6000
# "Yes" answers a question that the check never saw, and "thus" may follow a sentence that was withheld.
_OPENER = re.compile(
    r"^(?:(?:yes|no|thus|therefore|however|so|hence|consequently|additionally|specifically)\s*[,:.!—–-]\s*)+", re.I
)
_LEFT_OUT: dict[Audience, tuple[str, ...]] = {
    "student": ("detail",),
    "engineer": ("detail", "gloss"),
    "researcher": ("gloss",),
}


@dataclass(frozen=True)
class Narration:
    sentences: tuple[Sentence, ...]
    withheld: int = 0
    drafts: tuple[str, ...] = ()
    # Why the LLM's text is missing, if it failed.
    fault: str = ""
    tokens: int = 0


def built_in(facts: Facts, audience: Audience) -> Narration:
    return judged(facts, [sentence for sentence in narrate(facts) if sentence.role not in _LEFT_OUT[audience]])


def judged(facts: Facts, sentences: Sequence[Sentence]) -> Narration:
    """The sentences, each once, less any with a claim that the judge does not pass."""
    wanted = {sentence.text: sentence for sentence in sentences}.values()
    passed = []
    for sentence in wanted:
        found = [
            judge(facts.model, claim, extrapolate=facts.query.extrapolate, brief=True) for claim in sentence.claims
        ]
        if all(judgement.holds for judgement in found):
            passed.append(replace(sentence, evidence=tuple(dict.fromkeys(judgement.says for judgement in found))))
    return Narration(tuple(passed), withheld=len(wanted) - len(passed))


def prompt(facts: Facts, own: Narration, question: str, audience: Audience, llm: LLM | None) -> list[Message]:
    from isoline.prompts.explainer import explainer_messages

    image = None
    if llm and llm.takes_images:
        from isoline.explainers.plots.figures import plot

        image = plot([facts], with_records=False)
    return explainer_messages(facts, [s.text for s in own.sentences if not s.private], question, audience, image)


def with_llm(facts: Facts, own: Narration, question: str, audience: Audience, llm: LLM) -> Narration:
    """The LLM's sentences that agree with the model, and the built-in ones for whatever those leave out."""
    from isoline.prompts.explainer import revision_messages

    opening = prompt(facts, own, question, audience, llm)
    messages, drafts, fault = opening, list[str](), ""
    attempts, spent = list[tuple[list[Sentence], int]](), llm.tokens
    while len(drafts) <= MAX_REVISIONS:
        try:
            drafts.append(llm.complete(messages)[:MAX_DRAFT_CHARACTERS])
        except LLMError as error:
            fault = str(error)
            break
        kept, withheld, mistakes = _checked(facts, own, drafts[-1])
        attempts.append((kept, withheld))
        if not mistakes:
            break
        messages = opening + revision_messages(drafts[-1], mistakes)
    # A small model's revision is often worse than its first draft. Of equals, the latest is taken.
    kept, withheld = max(reversed(attempts), key=lambda one: sum(len(s.claims) for s in one[0]), default=([], 0))
    sentences = tuple(_merged(kept, own.sentences))
    return Narration(sentences, own.withheld + withheld, tuple(drafts), fault, llm.tokens - spent)


def _checked(facts: Facts, own: Narration, draft: str) -> tuple[list[Sentence], int, list[tuple[str, str]]]:
    """The sentences to keep, the number withheld, and each wrong one with what the model says instead."""
    from isoline.agent.checking import check

    query = facts.query
    report = check(
        facts.model,
        draft,
        # In a draft about an optimum or a window, "here" is the point that was found.
        at={**facts.held, **facts.found} if query.kind in ("optimise", "window") else facts.held,
        output=query.outputs[0] if len(query.outputs) == 1 else None,
        input=query.inputs[0] if len(query.inputs) == 1 else None,
        ignore_others=facts.ignores_inputs,
        extrapolate=query.extrapolate,
        known={sentence.text: sentence.claims for sentence in own.sentences if sentence.claims},
    )
    quotable = {sentence.text for sentence in own.sentences}
    kept: dict[int, Sentence] = {}
    withheld = words = 0
    for index, sentence in enumerate(report.sentences):
        # A sentence that leans on a withheld one would change its meaning without it.
        if sentence.verdict != "supported" or not all(earlier in kept for earlier in sentence.leans_on):
            withheld += sentence.text not in quotable
            continue
        claims = tuple(claim for finding in sentence.findings for claim in finding.claims)
        # "Si affects elongation" is true, and adds nothing to an answer that says how.
        is_vague = all(claim.relation == Trend("some") and not claim.negated for claim in claims)
        words += len(sentence.text.split())
        if words <= MAX_LLM_WORDS and not is_vague:
            evidence = tuple(dict.fromkeys(finding.says for finding in sentence.findings if finding.claims))
            kept[index] = Sentence(_plain(sentence.text), claims, "lead", by_llm=True, evidence=evidence)
    mistakes = [(s.text, s.says) for s in report.sentences if s.verdict == "contradicted"]
    return list({sentence.text: sentence for sentence in kept.values()}.values()), withheld, mistakes


def _plain(text: str) -> str:
    plain = upper_first(_OPENER.sub("", one_line(text.replace("**", "")).lstrip("#*•> ")))
    return plain if plain.endswith((".", "!")) else plain.rstrip(":;,") + "."


def _merged(kept: list[Sentence], own: Sequence[Sentence]) -> list[Sentence]:
    """Cautions and the answer itself come first, whoever wrote them.

    From the LLM's first figure that is not among the facts, its text goes last. It may have turned to another point,
    and the sentences that say "here" or "there" would seem to be about that one.
    """
    facts, own_texts = _figures(own), {sentence.text for sentence in own}
    head = list(takewhile(lambda sentence: _figures([sentence]) <= facts, kept))
    tail = [replace(sentence, role="evidence") for sentence in kept[len(head) :] if sentence.text not in own_texts]
    said, texts = _figures(head), {sentence.text for sentence in head}

    def missing(sentence: Sentence) -> bool:
        figures = _figures([sentence])
        repeats = sentence.role not in ("caution", "caveat") and bool(figures) and figures <= said
        return not repeats and sentence.text not in texts

    first = next((index for index, sentence in enumerate(own) if sentence.role == "lead"), len(own) - 1)
    opening, rest = (list(filter(missing, part)) for part in (own[: first + 1], own[first + 1 :]))
    if head and own[first] not in opening and not _figures([own[first]]) & _figures(head[:1]):
        # The LLM gives the answer, but not first.
        opening.append(own[first])
        head = [sentence for sentence in head if sentence.text != own[first].text]
    # No cut for length may take the caveat of something that the LLM said.
    rest = [replace(s, topic="") if head and s.role == "caveat" else s for s in rest]
    return [*opening, *head, *rest, *tail]


def _figures(sentences: Iterable[Sentence]) -> set[tuple[str, str, float]]:
    def figure(claim: Claim, stated: Equals) -> tuple[str, str, float]:
        measure: Measure = claim.measure
        while inner := getattr(measure, "of", None):
            measure = inner
        return getattr(measure, "output", ""), getattr(measure, "statistic", ""), abs(stated.value)

    claims = (claim for sentence in sentences for claim in sentence.claims)
    return {figure(claim, claim.relation) for claim in claims if isinstance(claim.relation, Equals)}
