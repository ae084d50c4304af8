"""A clause's settings, with the roles that the clause as a whole gives them."""

from collections import Counter
from dataclasses import replace

from isoline.crosscheck.reading.terms import Setting, Terms
from isoline.crosscheck.reading.vocabulary import DIMENSIONS, DIRECTIONS
from isoline.crosscheck.reading.words.qualifiers import vague_value
from isoline.estimators.model import Model

MOVING = ("from", "to", "by", "share", "per", "times", "way", "named")
# A word comes about this many tokens before the number that it describes.
_GLOSS_LEAD = 4


def clause_settings(terms: Terms, model: Model) -> list[Setting]:
    settings = _without_glosses(terms.settings())
    settled: list[Setting] = []
    for setting in settings:
        role = _listed_role(terms, setting, settled[-1], settings) if settled else ""
        settled.append(replace(setting, role=role or _own_role(terms, setting, settings)))
    return [_as_place(terms, setting, settled, model) for setting in settled]


def _roles(settings: list[Setting], name: str) -> list[str]:
    return [setting.role for setting in settings if setting.name == name]


def _without_glosses(settings: list[Setting]) -> list[Setting]:
    """In "a low-carbon weld (0.04% C)" the word only describes the number."""
    words = Counter(s.name for s in settings if s.vague)
    figures = Counter(
        s.name for s in settings if s.term.kind == "number" and s.role in ("at", "from", "to", "above", "below")
    )
    glosses = [s for s in settings if s.vague and words[s.name] <= figures[s.name]]

    def fits(gloss: Setting) -> bool:
        numbers = [s for s in settings if s.name == gloss.name and s.term.kind == "number"]
        figure = min(numbers, key=lambda s: abs(s.term.index - gloss.term.index - _GLOSS_LEAD))
        return abs(float(figure.value) - float(gloss.value)) <= gloss.variable.span / 2

    return [s for s in settings if s not in glosses or not fits(s)]


def _listed_role(terms: Terms, setting: Setting, previous: Setting, settings: list[Setting]) -> str:
    """The second input of "from 1 Mn, 2 Ni to 1.4 Mn, 3 Ni" takes the role of the first."""
    links = terms.between(previous.term, setting.term)
    is_listed = all(t.kind == "input" or t.has("comma", "join", "dash", "per") or t.word == "=" for t in links)
    starts, ends = ([s.term.index for s in settings if s.role == role] for role in ("from", "to"))
    if (
        not (is_listed and ends and setting.role == "at" and previous.role in ("from", "to"))
        or previous.name == setting.name
    ):
        return ""
    places = [s.term.index for s in settings if s.name == setting.name and s.role == "at"]
    if starts:
        return previous.role if len(places) == 2 and starts[0] < places[0] < ends[0] < places[1] else ""
    return "to" if _roles(settings, setting.name) == ["at"] and terms.say("moving") else ""


def _own_role(terms: Terms, setting: Setting, settings: list[Setting]) -> str:
    """A lone "from" is a place, and a range beside another input that moves is a pair of bounds."""
    roles = _roles(settings, setting.name)
    if setting.role in ("from", "to") and {"from", "to"} <= set(roles):
        another_moves = any(s.name != setting.name and s.role in ("way", "named", "per", "by") for s in settings)
        if (
            another_moves
            and not setting.variable.levels
            and (setting.term.in_range or "way" not in roles)
            and not terms.say("than", "most")
        ):
            return "above" if setting.role == "from" else "below"
        return setting.role
    anything_moves = terms.say("moving", "changes", *DIRECTIONS) or any(s.role == "from" for s in settings)
    return "at" if setting.role == "from" or (roles == ["to"] and not anything_moves) else setting.role


def _as_place(terms: Terms, setting: Setting, settings: list[Setting], model: Model) -> Setting:
    """As in "at higher Mn", which is a place when another input moves, or when lower Mn is named too."""
    if (
        setting.role != "way"
        or setting.variable.levels
        or not setting.term.has("more", "less", "alloying", *DIMENSIONS)
    ):
        return setting
    rivals = [
        s for s in settings if s.name == setting.name and (s.vague or (s.role == "way" and s.value != setting.value))
    ]
    another_moves = any(s.role == "named" or (s.name != setting.name and s.role in MOVING) for s in settings)
    if rivals or (another_moves and terms.before(setting.term, "filler").word in ("at", "in", "for")):
        level = "high" if float(setting.value) > 0 else "low"
        return Setting(setting.variable, "at", setting.term, vague_value(setting.variable, level, model), level)
    return setting
