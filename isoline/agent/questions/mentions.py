"""The liberties that a question takes with names: "the coiler", "porous", "peak aged", "how long".

A mention tagged `faint` may well be an ordinary word. It counts only if a number fits it, or nothing else is named.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from isoline.agent.questions.compounds import settle_compounds
from isoline.agent.questions.vocabulary import MEASURED, WEIGHTY, WORDS
from isoline.data.glossary import ELEMENTS, element_named, plain_words
from isoline.data.units import convertible, unit_of
from isoline.data.variables import Variable
from isoline.estimators.model import Model
from isoline.language.tokens import Token

_ENDING = re.compile(
    r"(?<=\w{3})(osity|ivity|ation|ness|ment|ance|ence|ity|ion|ing|ous|ive|est|age|ant|ent|er|ed|al|e|y)?s?$"
)
_SCALE = re.compile(r"^(micro|macro|nano)(?=hard|poros|crack|segreg|rough)")
_DIMENSIONS = ("temperature", "speed", "time", "length")
_ANGLES = ("deg", "degrees", "°")
_SHORTEST_ABBREVIATION, _SHORTEST_HALF, _SHORT_WORD = 3, 4, 7


def is_name(token: Token) -> bool:
    return token.kind in ("input", "output")


def is_firm(token: Token) -> bool:
    return is_name(token) and not token.has("faint")


def name_words(variable: Variable) -> list[str]:
    return [_SCALE.sub("", word) for word in plain_words(variable.name).split()]


def _measured(variable: Variable) -> list[str]:
    """What its unit says that it is: a column in HV is a hardness."""
    return [word for word, units in MEASURED.items() if any(convertible(variable.unit, unit) for unit in units)]


def stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word.casefold().replace("iz", "is"), count=1))


def settle_mentions(tokens: Sequence[Token], model: Model) -> list[Token]:
    tokens = list(_with_levels([_doubted(token) for token in tokens], model))
    tokens = [_guessed(token, model) if token.kind in ("word", "foreign") else token for token in tokens]
    tokens = [_in_own_unit(token, model) if token.kind == "number" else token for token in tokens]
    tokens = [_named_by_unit(tokens, index, model) for index in range(len(tokens))]
    tokens = [_as_process(tokens, index, model) for index in range(len(tokens))]
    tokens = [_as_element(tokens, index) for index in range(len(tokens))]
    tokens = [_weighed(tokens, index) for index in range(len(tokens))]
    return _narrowed(_completed(_merged(settle_compounds(tokens))))


def _doubted(token: Token) -> Token:
    """A near miss of a weighty or an idle word is more likely some other word, as "insert" is no slip for "invert"."""
    if token.has("typo") and token.has("element") and token.text.endswith(("ic", "ous", "ide", "ate")):
        # Sulphuric acid is no sulphur.
        return Token("word", token.text, token.start, token.end)
    if token.kind != "word" or not token.has("typo"):
        return token
    word, classes = token.text.casefold(), token.tags - {"typo", "ordinary"}
    is_unlikely = classes <= WEIGHTY and not word.endswith(("ly", "ed", "ing"))
    cued = [tag.strip("'+") for tag in classes if tag.startswith("'")]
    has_other_letter = any(len(cue) == len(word) <= _SHORT_WORD and sorted(cue) != sorted(word) for cue in cued)
    return replace(token, tags=frozenset()) if is_unlikely or has_other_letter else token


def _naming(token: Token, variables: Iterable[Variable], model: Model, *tags: str) -> Token | None:
    found = tuple(variables)
    inputs = tuple(variable for variable in found if variable in model.inputs)
    if not found:
        return None
    return replace(token, kind="input" if inputs else "output", variables=inputs or found, tags=token.tags | {*tags})


def _guessed(token: Token, model: Model) -> Token:
    """A word that is kin to a column's name, shares its stem, abbreviates it, or speaks of its dimension."""
    if token.has("element", "common", "filler"):
        return token
    word, variables = token.text.casefold(), (*model.inputs, *model.outputs)
    degree = ["quality", "highest"] if word.endswith("est") else ["quality", "up"] if word.endswith("er") else []

    def related(table: str) -> list[Variable]:
        return [v for v in variables if any(token.has(f"{table} {part}") for part in name_words(v))]

    if opposites := [variable for variable in related("opposites") if variable in model.outputs]:
        return replace(token, kind="output", variables=tuple(opposites), tags=frozenset(["quality", *degree]), sign=-1)
    akin = related("kin") or [v for v in variables if len(word) > 3 and stem(word) in map(stem, name_words(v))]
    akin = akin or [v for v in variables if not token.tags and (_abbreviates(word, v) or _is_cognate(word, v))]
    akin = akin or [v for v in variables if any(_speaks_of(token, measure) for measure in _measured(v))]
    is_faint = token.kind == "word" and (token.has("noun", "ordinary") or (token.tags - WEIGHTY and not related("kin")))
    if named := _naming(token, akin, model, "partial", *["faint"] * bool(is_faint)):
        return replace(named, tags=named.tags | {*degree}) if named.kind == "output" else named
    dimensions = {name for name in _DIMENSIONS if token.has(name, f"kin {name}")}
    sized = [
        variable for variable in model.inputs if {unit_of(variable.unit).dimension, *name_words(variable)} & dimensions
    ]
    sized = [variable for variable in sized if dimensions & {*name_words(variable)}] or sized
    if not sized and word != "cool" and token.has("temperature"):
        sized = [variable for variable in model.outputs if unit_of(variable.unit).dimension == "temperature"]
    # A word that is only kin to other models' columns is as strange here as any other.
    is_alien = token.kind == "word" and all(tag.startswith(("kin ", "opposites ")) for tag in token.tags)
    return _naming(token, sized, model, "faint", "adjective") or replace(
        token, tags=frozenset() if is_alien else token.tags
    )


def _speaks_of(token: Token, measure: str) -> bool:
    return token.has(f"kin {measure}") or measure in (token.name, token.text.casefold())


def _abbreviates(word: str, variable: Variable) -> bool:
    """By its first letters, its consonants or its initials, or run together: "mang", "yld", "doc", "feedrate"."""
    if not name_words(variable):
        return False
    spelt_out = [*name_words(variable), *ELEMENTS.get(element_named(variable.name) or "", ())]
    skeletons = [part[0] + re.sub("[aeiou]", "", part[1:]) for part in spelt_out]
    is_short = len(word) >= _SHORTEST_ABBREVIATION and any(part.startswith(word) for part in (*spelt_out, *skeletons))
    parts = name_words(variable)
    # "Microhardness" is a surface hardness, but "fatigue strength" is no yield strength.
    has_same_end = len(parts[-1]) > _SHORTEST_HALF and word.endswith(parts[-1]) and (word.isalpha() or len(parts) == 1)
    is_compound = word == "".join(parts) or has_same_end
    return is_short or is_compound or (len(parts) > 1 and word == "".join(part[0] for part in parts))


def _is_cognate(word: str, variable: Variable) -> bool:
    """An element's name in another language: Silizium, molibdeno."""
    return word in WORDS["cognates"].get(element_named(variable.name), "").split()


def _in_own_unit(number: Token, model: Model) -> Token:
    """In speech, degrees may be a column's angle, and kg its kg/m³."""
    variables = (*model.inputs, *model.outputs)
    has_owner = any(convertible(number.unit, variable.unit) for variable in variables)
    is_degrees = re.search(r"(deg(ree)?s?|°)$", number.text)
    for variable in variables:
        is_angle = is_degrees and variable.unit in _ANGLES and (not has_owner or 0 <= number.value <= 2 * variable.high)
        if is_angle or (not has_owner and variable.unit.startswith(f"{number.unit}/")):
            return replace(number, unit=variable.unit)
    return number


def _named_by_unit(tokens: Sequence[Token], index: int, model: Model) -> Token:
    """A unit may stand for the only variables that have it: "what rpm?", "how many hours?"."""
    token, before, after = (
        tokens[index],
        tokens[index - 1] if index else Token("mark"),
        _beside(tokens[index + 1 : index + 3]),
    )
    if (
        token.kind != "unit"
        or before.has("'in", "per", "to", "or")
        or after[0].has("'of")
        or is_name(after[0])
        or is_name(before)
    ):
        return token
    owners = [variable for variable in (*model.inputs, *model.outputs) if convertible(token.unit, variable.unit)]
    inputs = [variable for variable in owners if variable in model.inputs]
    is_telling = inputs == owners and unit_of(token.unit).dimension != "share"
    return _naming(token, inputs * is_telling, model, "partial") or token


def _as_process(tokens: Sequence[Token], index: int, model: Model) -> Token:
    """A property's verb may be a stage of the process: "harden from 860", "the hardening temperature"."""
    token, after = tokens[index], _beside(tokens[index + 1 : index + 3])
    stages = [v for v in model.inputs if token.has("quality") and token.has(*(f"kin {w}" for w in name_words(v)))]
    is_set = after[0].has("'at", "from") and any(v.low <= after[1].value <= v.high for v in stages)
    if stages and (is_set or set(after[0].variables) & set(stages)):
        return Token("input", token.text, token.start, token.end, frozenset({"partial"}), tuple(stages))
    return token


def _as_element(tokens: Sequence[Token], index: int) -> Token:
    """A symbol that the language layer leaves alone, but that a question can only mean as one: "N 0.01", "0.3 cu"."""
    token, symbol = tokens[index], tokens[index].text.capitalize()
    if token.kind != "word" or symbol not in ELEMENTS or token.has("common", "ordinary"):
        return token
    before, after = tokens[index - 1] if index else Token("mark"), [*tokens[index + 1 : index + 3], Token("mark")]
    is_valued = after[after[0].text in ("=", ":")].kind == "number" or before.kind == "number"
    is_label = before.has("record", "material", "recipe") or (symbol in "BC" and any(t.text == "A" for t in tokens[1:]))
    is_varied = before.has("'of", "aux", "up", "down", "'much") and len(after) > 1
    if (token.text == symbol or len(symbol) == 2) and (is_valued or is_varied) and not is_label:
        return Token("foreign", token.text, token.start, token.end, frozenset({"element"}), name=symbol)
    return token


def _weighed(tokens: Sequence[Token], index: int) -> Token:
    """Whether a name stands for its variable here."""
    token = tokens[index]
    if not (is_name(token) or token.has("quality")):
        return token
    before, after = _beside(tokens[max(0, index - 3) : index][::-1]), _beside(tokens[index + 1 : index + 4])
    if token.text.casefold().startswith("impact") and token.has("partial") and _is_effect(tokens, before, after):
        return replace(token, kind="word", variables=(), tags=token.tags - {"partial", "faint"})
    noun = after[after[0].has("be")]
    # The strongest setting is a recipe, whereas the strongest factor is a cause.
    is_cause = noun.has("influence", "factor", "'hold", "'grip") and not noun.has("recipe")
    is_strong_effect = token.text.casefold().startswith("strong") and is_cause
    is_move = token.has("up", "down") and not token.has("quality") and after[0].has("'in") and is_name(after[1])
    # To squeeze harder is not to make something harder.
    is_manner = token.kind == "foreign" and token.text == "harder" and not any(t.has("reach", "be") for t in before)
    # Nor is a stronger acid a strength.
    is_degree = token.kind == "foreign" and token.text.endswith("er") and after[0].kind == "input"
    if is_strong_effect or is_move or is_degree or (is_manner and not before[0].has("'any", "or")):
        return Token("word", token.text, token.start, token.end, token.tags - {"quality", "highest"} | {"strong"})
    # In "melt and die temperature", the first is as much a name as the second.
    if any(side[0].has("and", "or", "versus") and side[1].kind == token.kind for side in (before, after)) and token.has(
        "partial"
    ):
        return replace(token, tags=token.tags - {"faint"})
    if token.kind == "output" and token.has("partial") and token.has("record", "material"):
        # "The parts" need not ask for the part weight.
        return replace(token, tags=token.tags | {"faint"})
    if token.kind != "input" or not token.has("partial") or " " in token.text:
        return token
    is_asked_for = before[0].has("what") or (token.has("weak") and _is_comparative(before[0]))
    if is_asked_for and not token.has("record", "move", "plot", "adjective") and not is_name(after[0]):
        return replace(token, tags=token.tags - {"faint"})
    is_exact = token.text.casefold() in name_words(token.variable)
    # To "chill the mould" is to set the mould's temperature, and not the cooling time.
    has_object = index + 2 < len(tokens) and tokens[index + 1].has("article") and tokens[index + 2].kind == "input"
    if has_object and not is_exact and not set(token.variables) & set(after[0].variables):
        return replace(token, tags=token.tags | {"faint"})
    is_verb = token.has("move", "influence", "plot", "link", "'hold+", "'fine") and not token.text.endswith("ing")
    is_plain = is_verb or (not is_exact and token.has("record", "material", "move", "plot", "'hold+"))
    # "Where should we test next?" asks nothing of the test temperature.
    is_plain = is_plain or token.text.casefold() == "test"
    return replace(token, tags=token.tags | {"faint"}) if is_plain or token.has("weak") else token


def _is_effect(tokens: Sequence[Token], before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether "impact" is what an input has, and not the Charpy test."""
    has_object = is_name(after[0]) or (after[0].text in ("of", "on") and not after[1].has("heat", "it", "record"))
    is_had = any(t.text in ("has", "have") for t in tokens) and not any(t.has("record", "heat", "we") for t in tokens)
    return has_object or is_had or before[0].kind == "input" or (before[0].has("what") and after[0].has("it"))


def _is_comparative(token: Token) -> bool:
    return token.kind == "word" and token.has("up", "down") and token.text.endswith(("er", "more", "less"))


def _beside(tokens: Sequence[Token]) -> list[Token]:
    """At least two neighbours, without fillers."""
    return [*(token for token in tokens if not token.has("filler")), Token("mark"), Token("mark")]


def _merged(tokens: Sequence[Token]) -> list[Token]:
    """Neighbours that name one variable between them: "coiler temperature", "Charpy transition"."""
    merged: list[Token] = []
    for token in tokens:
        last = merged[-1] if merged else Token("mark")
        shared = tuple(v for v in last.variables if v in token.variables) if is_name(last) and is_name(token) else ()
        if not shared or token.has("adjective") or last.has("adjective"):
            merged.append(token)
            continue
        kept = last if last.has("quality") else token
        tags = kept.tags if kept.has("quality") else frozenset()
        merged[-1] = replace(
            kept, text=f"{last.text} {token.text}", start=last.start, end=token.end, variables=shared, tags=tags
        )
    return merged


def _completed(tokens: list[Token]) -> list[Token]:
    """The second name of "ageing time and temperature" takes the first one's qualifier."""
    for index in range(2, len(tokens)):
        first, link, second = tokens[index - 2 : index + 1]
        if (
            first.kind == second.kind == "input"
            and link.has("and", "or", "versus", "per")
            and len(first.variables) == 1
        ):
            alike = tuple(
                v for v in second.variables if stem(v.name.split()[0]) == stem(first.variable.name.split()[0])
            )
            tokens[index] = replace(
                second, variables=tuple(v for v in alike if v != first.variable) or second.variables
            )
    return tokens


def _narrowed(tokens: list[Token]) -> list[Token]:
    """An adjective and a name close by settle one another: "temper it longer"."""
    for index in (index for index, token in enumerate(tokens) if token.has("adjective") and token.kind == "input"):
        near = sorted(range(max(0, index - 4), min(len(tokens), index + 5)), key=lambda place: abs(place - index))
        for place in (place for place in near if tokens[place].kind == "input" and not tokens[place].has("adjective")):
            name, adjective = tokens[place], tokens[index]
            after = _beside(tokens[place + 1 : place + 3])
            is_valued = after[after[0].has("link")].kind == "number"
            if shared := tuple(variable for variable in name.variables if variable in adjective.variables):
                tokens[index] = replace(adjective, variables=shared)
                tokens[place] = name if is_valued else replace(name, variables=shared, tags=name.tags - {"faint"})
                break
            if _is_process(name) and not is_valued:
                # To sinter longer is to change the hold time, and not the sintering temperature.
                tokens[place] = replace(name, kind="word", variables=(), tags=frozenset({"ordinary"}))
                tokens[index] = replace(adjective, tags=adjective.tags - {"faint"})
                break
    return tokens


def _is_process(name: Token) -> bool:
    process = name.variable.name.split()[0]
    return name.has("partial") and process.endswith("ing") and stem(process).startswith(stem(name.text))


def _with_levels(tokens: Sequence[Token], model: Model) -> Iterator[Token]:
    """A run of words that all stand in a category's name is that category. `name` is empty if several fit."""
    levels = {
        (v, level): {stem(word) for word in plain_words(level).split()}
        for v in model.inputs
        if v not in model.shorthands
        for level in v.levels
    }
    index = 0
    while index < len(tokens):
        stop, said, fits = index, set[str](), []
        for place in range(index, len(tokens)):
            if place > index and (tokens[place].has("and") or tokens[place].text in ("+", "then")):
                continue
            more = said | {stem(word) for word in plain_words(tokens[place].text).split()}
            if more == said or not (fitting := [key for key, words in levels.items() if more <= words]):
                break
            stop, said, fits = place + 1, more, fitting
        run = tokens[index:stop]
        if not any(map(_could_be_level, run)) or (len(run) == 1 and run[0].kind == "level"):
            yield tokens[index]
            index += 1
            continue
        fits = [key for key in fits if levels[key] == said] or fits
        text, name = " ".join(token.text for token in run), fits[0][1] if len(fits) == 1 else ""
        yield Token("level", text, run[0].start, run[-1].end, variables=(fits[0][0],), name=name)
        index = stop


def _could_be_level(token: Token) -> bool:
    if token.kind == "number":
        return token.text.isdigit() and len(token.text) > 2
    return token.kind == "level" or (token.kind == "word" and (not token.tags or token.text.casefold().endswith("ed")))


def better_way(variable: Variable) -> str | None:
    """`higher` or `lower`, where the glossary or the output's name says which is better."""
    words = [*name_words(variable), *(word for word in _measured(variable) if word == "hardness")]
    return variable.better or next((way for way in ("lower", "higher") if set(words) & set(WORDS["better"][way])), None)
