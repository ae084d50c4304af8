"""Cutting a question that holds several requests into its parts."""

import re

from isoline.agent.questions.reader import MAX_CHARACTERS, read_question
from isoline.agent.questions.wording import Wording
from isoline.data.glossary import plain_words
from isoline.estimators.model import Model

# After these the next words are a new request, or a variation of the last: "then at 1.6".
_SEQUELS = ("and then", "then also", "then", "after that", "and after that", "afterwards", "and finally", "and lastly")
# These may just as well go on with a list, so what follows must open like a request.
_LINKS = ("and also", "also", "and", "plus")
_REQUEST = re.compile(
    r"((first|please|now) )*(whats?|which|where|why|how|give|show|tell|find|rank|map|plot|draw|compare|predict|estimate"
    r"|explain|list|(opt|max|min)imi[sz]e)\b"
)
_INVERTED = re.compile(r"(is|are|was|were|has|have|did|does)\b")
# A saving is of a change, and a test is of its end, so no one query gives both.
_SAVING = re.compile(r"\b(what|how much) (\w+ ){1,3}(save|saving)$")
_STILL = re.compile(r"(do|does|will|would|is|are|am) (\w+ ){1,2}still\b")
# "If Mn is 1.2, then ..." is one request.
_CONDITION = re.compile(r"(what )?(if|when|suppos(e|ing)|assum(e|ing)|given|once)\b")
_JOINT = re.compile(
    rf"[\s,;.?!]+(?:(?P<sequel>{'|'.join(_SEQUELS)})|{'|'.join(_LINKS)})[\s,]+(?=\w)|[;?]\s+(?=\w)", re.IGNORECASE
)


def split(model: Model, question: str) -> list[str]:
    if len(question) > MAX_CHARACTERS:
        return [question]
    parts, start = [], 0
    for joint in _JOINT.finditer(question):
        before, after = question[start : joint.start()], question[joint.end() :]
        is_sequel = bool(joint["sequel"])
        is_inverted = "?" in joint[0] and _INVERTED.match(plain_words(after))
        opens = is_sequel or opens_request(after) or (is_inverted and _is_lookup(model, after))
        is_two = _SAVING.search(plain_words(before)) and _STILL.match(plain_words(after))
        if is_two or (opens and (_is_request(model, before, is_sequel) or _is_lookup(model, before))):
            parts.append(before)
            start = joint.end()
    return [*parts, question[start:]]


def opens_request(text: str) -> bool:
    return bool(_REQUEST.match(plain_words(text)))


def _is_lookup(model: Model, text: str) -> bool:
    """A whole question about the records, which need name no column. "Heat 17 failed" is only a story."""
    if not model.card.from_table:
        return False
    reading = read_question(model, text)
    if not (reading.query and reading.query.lookup):
        return reading.of_records and opens_request(text)
    return bool(opens_request(text) or _INVERTED.match(plain_words(text)) or reading.query.lookup.statistic)


def _is_request(model: Model, text: str, has_sequel: bool) -> bool:
    """Settings alone are none, and nor is a story: "we ran 1.2 Mn, then 1.6"."""
    if _CONDITION.match(plain_words(text)):
        return False
    wording = Wording(model, text)
    asks = opens_request(text) or wording.has(0, "aux")
    is_terse = wording.has(0, "output", "best", "highest", "lowest", "influence") and bool(wording.where("name"))
    return (asks and (has_sequel or bool(wording.where("name")))) or is_terse
