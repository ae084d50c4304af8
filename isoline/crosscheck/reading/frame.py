"""One clause, sorted into slots: which outputs, which inputs move, where, and the words and amounts left to read."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import TypeVar, cast

from isoline.crosscheck.claims import WHOLE, Region, Span, Statistic, Value
from isoline.crosscheck.reading.context import Context, Move, Subject
from isoline.crosscheck.reading.settings import MOVING, clause_settings
from isoline.crosscheck.reading.terms import NOTHING, Setting, Term, Terms
from isoline.crosscheck.reading.vocabulary import ASSERTING, STATISTICS
from isoline.data.variables import Point, Variable
from isoline.estimators.model import Model

Item = TypeVar("Item", Move, Subject)

# "Above about 1.7" holds from this share of the range further in.
_ABOUT_A_BOUND = 0.03


class Frame:
    """A slot that the clause leaves empty is filled from the context. A rule `take`s what it reads.

    | slot                   | holds                                                               |
    |------------------------|---------------------------------------------------------------------|
    | subjects, own_subjects | the outputs spoken of, and those that this clause names             |
    | moves, own_moves       | the inputs that vary, likewise                                      |
    | places, own_places     | two or more places that are listed or compared, likewise            |
    | conditions, own, base  | where it holds, what this clause says of that, and what stood before |
    | stated                 | the inputs that the text itself has fixed                           |
    | amounts                | the numbers that belong to no input                                 |
    | is_muddled             | its numbers are at odds with one another, so no rule may read it    |
    """

    def __init__(self, terms: Terms, model: Model, context: Context, *, is_first: bool) -> None:
        terms.renumber()
        self.terms, self.model, self.context, self.is_first = terms, model, context, is_first
        self.is_measured = terms.say("measured") or (context.is_measured and not terms.say("equation"))
        self.is_muddled = False
        self.settings = clause_settings(terms, model)
        self.amounts = terms.amounts
        self.own_subjects = _subjects(terms)
        self.subjects = self.own_subjects or self._inherited(context.subjects, "output")
        self.own, self.own_places = self._own_conditions()
        is_narrowed = any(setting.name in place for setting in self.settings for place in context.places[:1])
        self.places = self.own_places or (() if is_narrowed else context.places)
        self.base: Region = {**context.at, **context.conditions}
        self.conditions: Region = {**self.base, **self.own}
        self.stated = {*context.conditions, *self.own, *(setting.name for setting in self.of_role("held"))}
        self.own_moves = self._own_moves()
        self.moves = self.own_moves or self._implied_moves()
        self.statistic_words = [term.token for term in terms.saying(*STATISTICS)]
        if not (self.statistic_words or self.own_subjects or terms.say("mean")):
            self.statistic_words = list(context.statistic)
        self.read: set[Term] = set()

    def _inherited(self, latest: tuple[Item, ...], kind: str) -> tuple[Item, ...]:
        """A plural such as "both" reaches back to a pair, though the last clause spoke of one of them only."""
        pair = self.context.pairs.get(kind, ())
        is_meant = kind == "output" or bool(self.own_subjects)
        if self.terms.say("plural") and is_meant and len(latest) == 1 and latest[0] in pair:
            return cast("tuple[Item, ...]", pair)
        return latest

    def _own_conditions(self) -> tuple[Region, tuple[Point, ...]]:
        """An input with one value is a condition. Those with several make places, in the order of the text."""
        values: dict[str, list[float | str]] = defaultdict(list)
        for setting in self.of_role("at"):
            if setting.value not in values[setting.name][-1:]:
                values[setting.name].append(setting.value)
        lists = {name: found for name, found in values.items() if len(found) > 1}
        self.is_muddled |= len({len(found) for found in lists.values()}) > 1
        places = tuple(dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=False))
        if len(places) == 2 and self.follows_than(next(s.term for s in self.settings if s.name in lists)):
            places = places[::-1]
        return {**{name: found[0] for name, found in values.items() if name not in lists}, **self._spans()}, places

    def _spans(self) -> dict[str, Span]:
        spans = {setting.name: WHOLE for setting in self.of_role("any")}
        for bound in self.of_role("above", "below"):
            span, slack = spans.get(bound.name, WHOLE), _ABOUT_A_BOUND * bound.variable.span * bound.term.hedged
            if bound.role == "above":
                spans[bound.name] = replace(span, low=float(bound.value) + slack)
            else:
                spans[bound.name] = replace(span, high=float(bound.value) - slack)
        return spans

    def _own_moves(self) -> tuple[Move, ...]:
        roles: dict[Variable, dict[str, float | str]] = defaultdict(dict)
        for setting in self.of_role(*MOVING):
            first = roles[setting.variable].setdefault(setting.role, setting.value)
            # One clause cannot move an input both ways, so one of the two words was about something else.
            self.is_muddled |= setting.role == "way" and first != setting.value
        placed = {name for place in self.own_places for name in place}
        return tuple(self._move(v, found) for v, found in roles.items() if v.name not in placed or "to" in found)

    def _move(self, variable: Variable, roles: dict[str, float | str]) -> Move:
        held = self.conditions.get(variable.name)
        start, end = roles.get("from", None if isinstance(held, Span) else held), roles.get("to")
        if variable.levels:
            return Move(variable, 1, start, end)
        said = {role: float(value) for role, value in roles.items()}
        way = (1 if said["times"] > 1 else -1) if "times" in said else int(said.get("way", 1))
        if start is None:
            self.is_muddled |= end is None and ("share" in said or ("times" in said and bool(self.amounts)))
            return Move(variable, way, None, end, said.get("per", said.get("by") if end is None else None))
        if end is None and said.keys() & {"times", "share", "by"}:
            end = float(start) * said.get("times", 1 + way * said.get("share", 0)) + way * said.get("by", 0)
        if end is None:
            return Move(variable, way, step=said.get("per"))
        stride = float(end) - float(start)
        self.is_muddled |= ("way" in said and stride * way <= 0) or ("from" in said and stride == 0)
        self.is_muddled |= "by" in said and not math.isclose(abs(stride), abs(said["by"]), rel_tol=0.02)
        return Move(variable, 1 if stride > 0 else -1, start, end, said.get("per"))

    def _implied_moves(self) -> tuple[Move, ...]:
        """As in "strength falls above 1.4 Mn", which is about Mn unless another input is under discussion."""
        is_about_another = bool(self.context.moves) and (not self.is_first or self.terms.say("pronoun"))
        if (bounds := self.of_role("above", "below")) and not is_about_another:
            return (Move(bounds[0].variable),)
        return tuple(map(self._carried_on, self._inherited(self.context.moves, "input")))

    def _carried_on(self, move: Move) -> Move:
        """As in "and then falls to 16% at 940 °C", which goes on from where the last move ended."""
        value = self.own.get(move.name)
        if isinstance(value, float) and isinstance(move.end, float) and self.terms.say("then"):
            return replace(move, start=move.end, end=value)
        return move if value is None else replace(move, start=None, end=None)

    # Looking.

    def find(self, *tags: str) -> list[Term]:
        return self.terms.saying(*tags)

    def of_role(self, *roles: str) -> list[Setting]:
        return [setting for setting in self.settings if setting.role in roles]

    def follows_than(self, term: Term) -> bool:
        """In "compared with A, B is stronger", the first thing named is the rival."""
        return any(than.index < term.index for than in self.find("than"))

    @property
    def statistic(self) -> Statistic:
        tags = {tag for word in self.statistic_words for tag in word.tags}
        if "density" in tags:
            return "density"
        return "std" if tags & {"std", "steadiness"} else "reach" if "interval" in tags else "mean"

    @property
    def steadiness(self) -> int:
        """-1 where the clause speaks of repeatability, which rises as the scatter falls."""
        return -1 if any(word.has("steadiness") for word in self.statistic_words) else 1

    # Taking.

    def take(self, *tags: str) -> list[Term]:
        self.read.update(found := self.find(*tags))
        return found

    def take_amounts(self) -> list[Term]:
        self.read.update(self.amounts)
        return self.amounts

    def take_moves(self) -> tuple[Move, ...]:
        self.read.update(setting.term for setting in self.of_role(*MOVING))
        return self.moves

    def take_places(self) -> tuple[Point, ...]:
        self.read.update(s.term for s in self.settings if self.own_places and s.name in self.own_places[0])
        return self.places

    def take_negation(self) -> bool:
        """Two denials cancel, but "neither ... nor" is one. A denial of part of the clause is left unread."""
        if any(map(self._denies_a_part, self.find("not"))):
            return False
        words = [term for term in self.find("not") if term.word != "nor"]
        if len(words) > 1 and self.terms.between(words[0], words[-1]).say("stop"):
            return False
        self.take("not")
        return len(words) % 2 == 1 or (not words and self.terms.say("not"))

    def _denies_a_part(self, word: Term) -> bool:
        """As in "strength, but not ductility" and "it is not new, but Mn raises strength"."""
        if (
            self.terms.after(word, "place", "filler", "about").settings
            and not word.has("everywhere")
            and word.word == "not"
        ):
            # "When Mn is not at its lowest".
            return True
        later = list(self.terms.walk(word, 1))
        predicate = next((term for term in later if term.is_amount or term.says(*ASSERTING, "effect", "changes")), word)
        if any(term.word in (",", ":", "where") for term in self.terms.between(word, predicate)):
            return not word.has("everywhere")
        mention = next((term for term in later if term.kind in ("input", "output")), NOTHING)
        is_aside = word.word == "not" and self.terms.before(word).has("comma", "join", "stop")
        return (
            is_aside and mention is not NOTHING and any(term.kind == mention.kind for term in self.terms[: word.index])
        )

    def take_values(self) -> list[tuple[Value, Subject]]:
        """What the clause is about, one entry a variable. Scatter with no output named is that of every output."""
        self.take(*STATISTICS)
        if self.statistic == "density":
            return [(Value(statistic="density"), Subject(()))]
        subjects = self.subjects
        if not subjects and (self.statistic != "mean" or len(self.model.outputs) == 1):
            subjects = tuple(Subject((variable,)) for variable in self.model.outputs)
        return [(Value(v.name, self.statistic), subject) for subject in subjects for v in subject.variables]

    def unread(self) -> list[Term]:
        """What could carry a claim, and no rule has taken."""
        placed = self.own_places[0] if self.own_places else {}
        moving = [s for s in self.of_role(*MOVING) if not (s.role == "named" and s.name in self.stated)]
        due = {setting.term for setting in self.settings if setting.name in placed or setting in moving}
        due |= {word for word in self.find("only") if self._restricts(word)}
        due |= {
            t for t in self.terms if t.must_be_read and (t.kind != "output" or t.has("up", "down", "highest", "lowest"))
        }
        loose = self._may_move_the_input()
        return [t for t in self.terms if t in loose or (t in due and (t not in self.read or t.kind == "foreign"))]

    def _may_move_the_input(self) -> list[Term]:
        """As in "starve the weld of Cr", where a verb that no input took comes before any output."""
        named = [setting.term for setting in self.of_role("named")]
        if not named or self.of_role("way", "by", "to", "per"):
            return []
        opening = Terms(self.terms[: named[0].index])
        if opening.of_kind("output") or opening.amounts or opening.say("pronoun", "effect", "slope", *STATISTICS):
            return []
        if not self.is_first:
            return []
        return [word for word in opening.saying("up", "down") if not (word.has("noun", "sign") or word.is_comparative)]

    def _restricts(self, only: Term) -> bool:
        """As in "only at high Mn", which also denies the claim elsewhere."""
        is_placed = bool(self.own) and self.terms.after(only, "filler").has("place", "when", "above", "below", "join")
        return not self.terms.after(only, "about").is_amount and (is_placed or bool(self.of_role("above", "below")))


def _subjects(terms: Terms) -> tuple[Subject, ...]:
    """As in "Stronger in yield" is about the yield strength alone."""
    mentions = [term.token for term in terms.of_kind("output")]
    exact = {variable for token in mentions if not token.has("quality") for variable in token.variables}
    subjects: dict[tuple[Variable, ...], Subject] = {}
    for token in mentions:
        if not (token.has("quality") and exact & set(token.variables)):
            groups = [(v,) for v in token.variables] if token.has("group") else [token.variables]
            for group in groups:
                subjects.setdefault(group, Subject(group, token.sign))
    return tuple(subjects.values())
