"""Words that would change the answer if they were understood. They are asked about, and never passed over."""

from isoline.agent.questions.asides import read_asides
from isoline.agent.questions.conditions import is_own_word, may_be_a_treatment, not_covered
from isoline.agent.questions.reading import Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.vocabulary import PROCESS_WORDS, section
from isoline.agent.questions.wording import Wording
from isoline.explainers.query import Kind

_LONGEST_PHRASE = 5
# In other kinds, what "still" leads to is the question itself: "is it still reliable?".
_TESTING = ("predict", "change", "optimise", "window", "inverse")


def require_names_confirmed(wording: Wording) -> None:
    for index, token in enumerate(wording.tokens):
        if token.has("unconfirmed"):
            question = f"By {wording.quote(index)!r}, do you mean {labels(token.variables, 'or')}?"
            names = [variable.name for variable in token.variables]
            raise Unclear(question, wording.span(index), choices=names, agreed=names[0] if len(names) == 1 else None)


def require_conditions_read(wording: Wording, accepted: set[int]) -> None:
    """A known circumstance is declined. Words in no table may be one, so the user is asked."""
    harmless = {index for match in wording.find("flags.harmless") for index in range(match.start, match.stop)}
    for opener in section("conditions"):
        for start in wording.anchors(f"conditions.{opener}"):
            phrase = list(wording.outwards(start, 1, "ends_phrase", reach=_LONGEST_PHRASE))
            if not phrase or start in harmless or not _bears_on_question(wording, start, phrase[-1]):
                continue
            unread = [i for i in phrase if i not in accepted and not is_own_word(wording, i)]
            if any(_is_circumstance(wording, index) for index in unread):
                raise not_covered(wording, wording.quote(start, phrase[-1]))
            if any(_may_be_condition(wording, opener, index) for index in unread):
                question = f"I cannot take {wording.quote(start, phrase[-1])!r} into account. Answer without it?"
                raise Unclear(question, (wording.tokens[start].start, wording.tokens[phrase[-1]].end), agreed="")


def passed_over(wording: Wording, accepted: set[int], kind: Kind) -> tuple[str, ...]:
    """Phrases that may be scenery or a condition, such as "in the flat position". The answer names them."""
    harmless = {index for match in wording.find("flags.harmless") for index in range(match.start, match.stop)}
    phrases, tags = [], read_asides(wording).numbers.intersection(wording.anchors("asides.label"))
    for start in wording.anchors("places.scene"):
        phrase = list(wording.outwards(start, 1, "ends_phrase", reach=_LONGEST_PHRASE))
        unread = [index for index in phrase if _is_scenery(wording, index) and index not in accepted]
        # The number of "on line 2" is a label, which no variable has taken.
        if (after := max([start, *phrase]) + 1) in tags:
            unread += (phrase := [*phrase, after])
        if unread and start not in harmless and not wording.has(phrase[-1] + 1, "input", "output"):
            phrases.append(wording.quote(start, phrase[-1]))
    adjectives = [index for index in wording.anchors("places.adjective") if _is_scenery(wording, index)]
    kept = [i for i in wording.anchors("places.kept") if wording.quote(i).casefold() not in PROCESS_WORDS["verdicts"]]
    adjectives += [index for index in kept if kind in _TESTING and not is_own_word(wording, index)]
    phrases += [wording.quote(index) for index in adjectives if wording.model.card.from_table]
    return tuple(dict.fromkeys(phrases))


def _is_scenery(wording: Wording, index: int) -> bool:
    is_listed = wording.tokens[index].text.casefold() in (*PROCESS_WORDS["scene"], *PROCESS_WORDS["origin"])
    return (is_listed or wording.has(index, "unknown", "foreign")) and not is_own_word(wording, index)


def _bears_on_question(wording: Wording, first: int, last: int) -> bool:
    """Not if it only describes a name ("with excessive Mn"), or belongs to the story before the question."""
    if wording.has(last + 1, "input", "level") or (wording.has(last + 1, "output") and first > 0):
        return False
    sentence = [*wording.outwards(first, -1, reach=40), *wording.outwards(last, 1, reach=40)]
    end = max([last, *sentence]) + 1
    is_final = end >= len(wording.tokens) - 1
    return is_final or wording.tokens[end].text == "?" or any(wording.has(index, "number") for index in sentence)


def _is_circumstance(wording: Wording, index: int) -> bool:
    word = wording.tokens[index].text.casefold()
    is_origin = word in PROCESS_WORDS["origin"] and not wording.where("number")
    is_quantity = wording.has(index, "foreign") and not wording.has(index, "motive", "element", "quality")
    return is_origin or is_quantity or word in PROCESS_WORDS["circumstance"]


def _may_be_condition(wording: Wording, opener: str, index: int) -> bool:
    word = wording.tokens[index].text
    if word.casefold() in PROCESS_WORDS["stage"] and may_be_a_treatment(wording.model):
        return False
    is_process = opener == "after" and word.endswith("ing") and not wording.has(index, "ordinary")
    return opener != "setting" and len(word) > 1 and (wording.has(index, "unknown") or is_process)
