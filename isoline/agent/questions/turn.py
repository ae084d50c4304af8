"""One turn in its conversation: what it says, and what it takes over from the turns before."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

from isoline.agent.questions.mentions import better_way
from isoline.agent.questions.reading import Memory, Unclear
from isoline.agent.questions.scope import labels
from isoline.agent.questions.slots import Slots, Value
from isoline.agent.questions.vocabulary import STRENGTHS, section
from isoline.agent.questions.wording import Wording
from isoline.estimators.model import Model
from isoline.explainers.plant import Plant, recipe_specs
from isoline.explainers.query import Goal, Kind, Limit, Query, Topic

T = TypeVar("T")
SEARCHES = ("optimise", "window")


def without(point: Mapping[str, T], names: Iterable[str]) -> dict[str, T]:
    left_out = set(names)
    return {name: value for name, value in point.items() if name not in left_out}


def sides(pairs: Mapping[str, tuple[Value, Value]]) -> list[dict[str, Value]]:
    """The first values, and the second."""
    return [{name: pair[side] for name, pair in pairs.items()} for side in (0, 1)]


@dataclass(frozen=True)
class Turn:
    wording: Wording
    slots: Slots
    memory: Memory

    @property
    def model(self) -> Model:
        return self.wording.model

    @property
    def last(self) -> Query:
        return self.memory.query or Query("about")

    def cue(self, name: str) -> float:
        return max((worth for grade, worth in STRENGTHS.items() if self.wording.says(f"{name}.{grade}")), default=0.0)

    def clearly(self, kind: Kind) -> bool:
        return self.cue(f"kinds.{kind}") >= STRENGTHS["clear"]

    def decisively(self, kind: Kind) -> bool:
        return self.cue(f"kinds.{kind}") >= STRENGTHS["decisive"]

    @cached_property
    def topic(self) -> Topic | None:
        best = max(section("topics"), key=lambda name: self.cue(f"topics.{name}"))
        return cast(Topic, best) if self.cue(f"topics.{best}") else None

    @cached_property
    def leans_back(self) -> bool:
        """Whether it speaks of what went before, or could not stand alone: "and at 1.6?", "where is the optimum?"."""
        says = self.wording.says
        is_linked = says("links.continues") or says("links.there") or not self.slots.outputs
        is_linked = is_linked and not (self.slots.levers.aims and self.wants_specs and not says("links.continues"))
        return self.memory.query is not None and is_linked and not says("links.everywhere")

    @property
    def compensates(self) -> bool:
        """Whether one input is to undo another's move: "how much Mn makes up for 0.02 less C?"."""
        slots = self.slots
        is_moved = slots.pairs or slots.moved
        return bool(self.wording.says("flags.compensates") and is_moved and slots.free and not slots.aimed)

    @property
    def aims(self) -> dict[str, Goal]:
        """A wish to cut cost is only the motive of a question that says what to vary or to change."""
        slots, levers = self.slots, self.slots.levers
        is_other = slots.pairs or slots.free or levers.swap or (slots.at and not (slots.aimed or self.wants_specs))
        return {} if levers.is_motive and (is_other or (self.clearly("rank") and not self.wants_specs)) else levers.aims

    @property
    def wants_specs(self) -> bool:
        return self.wording.says("flags.own_specification") and bool(self.model.card.practice.specs)

    def repeats(self, kind: Kind) -> bool:
        """Whether it is the last question with something changed, and not a new one of the same kind."""
        is_whole = (self.clearly(kind) or any(self.slots.wishes) or self.aims) and not self.leans_back
        return self.memory.query is not None and kind == self.last.kind and not is_whole

    def outputs(self, kind: Kind) -> tuple[str, ...]:
        wording, slots, named = self.wording, self.slots, tuple(self.slots.outputs)
        everything = tuple(variable.name for variable in self.model.outputs)
        if wording.where("everything") and not (slots.aimed or any(slots.wishes)):
            is_narrowed = any(wording.has(index - 1, "output") for index in wording.where("everything"))
            named = named if named and (is_narrowed or kind == "rank" or not wording.says("links.all")) else everything
        elif named and self.repeats(kind) and wording.says("links.adds"):
            named = tuple(dict.fromkeys(named + self.last.outputs))
        elif not named and wording.says("links.other") and len(everything) == 2 and kind in ("predict", "reliability"):
            named = everything
        for outputs in (named, self.last.outputs, everything):
            if kept := tuple(name for name in outputs if name not in slots.excluded):
                return kept
        raise Unclear(f"Which do you want: {labels(self.model.outputs, 'or')}?")

    def free(self, *, needs_one: bool = False) -> tuple[str, ...]:
        """The inputs named without a value. Where one is needed, a faint name will do, but a doubtful one will not."""
        slots = self.slots
        tokens = slots.free or (slots.faint if needs_one and not (slots.stepped or slots.repeated) else [])
        moderators = [self.wording.tokens[index].start for index in self.wording.anchors("names.moderator")]
        tokens = [t for t in tokens if not (t.variable.levels and t.start in moderators)] or tokens
        sure = [token.variable.name for token in tokens if len(token.variables) == 1] + slots.stepped
        for token in tokens:
            names = [variable.name for variable in token.variables]
            known = [name for name in names if name in self.last.inputs]
            if set(names) & set(sure):
                continue
            if len(known) != 1 and needs_one and not token.text.endswith("s") and (slots.free or not sure):
                raise Unclear(
                    f"Do you mean {labels(token.variables, 'or')}?", (token.start, token.start), choices=names
                )
            sure += known if len(known) == 1 else names if slots.free else []
        return tuple(dict.fromkeys(sure))

    def point(self) -> dict[str, Value]:
        """The values under discussion, with this turn's laid over them."""
        known = self.memory.earlier if self.wording.says("links.first") else self.memory.point
        known = {} if self.wording.says("links.everywhere") else without(known, self.slots.excluded)
        return {**known, **self.slots.at}

    def held(self, kind: Kind, varied: Iterable[str]) -> dict[str, Value]:
        """What stays fixed while other inputs vary: as stated, as in the last question, or as at the point."""
        slots, varied = self.slots, tuple(varied)
        was_open = self.last.kind in ("effect", "map", "inverse", *SEARCHES) and self.leans_back
        if self.wording.says("links.everywhere"):
            known = {}
        elif self.repeats(kind) or (was_open and not varied):
            known = dict(self.last.at)
        elif varied:
            known = self.point()
        else:
            # A search that goes on from a point frees it, but for what could not be chosen anyway.
            fixed = Plant(self.model, Query("about", given=self.last.given)).left_alone if self.leans_back else {}
            known = {name: value for name, value in self.last.at.items() if name in fixed}
        kept = {name: self.memory.point[name] for name in slots.held if name in self.memory.point}
        return {**without(known, [*varied, *slots.bounds, *slots.pairs, *slots.excluded]), **kept, **slots.at}

    def output_limits(self, *, inherit: bool) -> dict[str, Limit]:
        slots = self.slots
        old = {limit.name: limit for limit in self.last.limits if limit.name in self.last.outputs}
        limits = {name: limit for name, limit in old.items() if inherit and name not in slots.excluded}
        limits |= {name: self.as_limit(name, value, old.get(name)) for name, value in slots.targets.items()}
        for name, limit in slots.limits.items():
            # "Also under 700" closes a range that "over 600" opened.
            other = limits.get(name, limit) if self.wording.says("links.adds") else limit
            both = Limit(name, max(limit.low, other.low), min(limit.high, other.high))
            limits[name] = both if both.low < both.high else limit
        return self._specs(limits) | limits if self.wants_specs else limits

    def _specs(self, stated: Mapping[str, Limit]) -> dict[str, Limit]:
        """Those of the outputs that are named with no limit or goal of their own, or all if no limit is stated."""
        slots, specs = self.slots, without(recipe_specs(self.model), self.slots.excluded)
        bare = [name for name in slots.outputs if name not in {*stated, *slots.wishes}]
        is_whole = not (bare or slots.aimed) or (not bare and self.wording.says("flags.beside_specification"))
        return {name: spec for name, spec in specs.items() if name in bare or is_whole}

    def as_limit(self, name: str, value: float, old: Limit | None = None) -> Limit:
        """A bare "500 MPa" in a specification is a limit on the worse side, or on the side that it replaces."""
        way = better_way(self.model.output(name))
        if old and math.isfinite(old.low) != math.isfinite(old.high):
            way = "higher" if math.isfinite(old.low) else "lower"
        if way is None:
            question = f"Is {value:g} the minimum or the maximum {self.model.output(name).label}?"
            raise Unclear(question, lead=f", {name} {value:g}")
        return Limit(name, low=value) if way == "higher" else Limit(name, high=value)

    def input_limits(self, kind: Kind) -> dict[str, Limit]:
        slots, last = self.slots, self.last
        goes_on = self.repeats(kind) or (last.kind in SEARCHES and kind in SEARCHES and self.leans_back)
        replaced = {*(v.name for v in self.model.outputs), *slots.at, *slots.excluded}
        limits = {limit.name: limit for limit in last.limits if goes_on and limit.name not in replaced}
        ranges = {name: Limit(name, *sorted(map(float, slots.pairs[name]))) for name in slots.ranges}
        return limits | ranges | slots.bounds
