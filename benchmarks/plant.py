"""Time and causes on planted, synthetic plant logs.

python -m benchmarks.plant shifts [trials]               how often a shift is found, and how well it is dated
python -m benchmarks.plant effects [trials] [estimator] [words of a table's name]
                                                         how often an input that only follows time is called clear
python -m benchmarks.plant courses [trials]              the same on other courses of time, with next month's coverage
python -m benchmarks.plant causes [trials]               what a low heat is put down to
"""

import sys
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import isoline
from isoline.data.ledger import day_number
from isoline.estimators.learner import Sample
from isoline.estimators.timeline_fit import find_timeline
from isoline.explainers.lookups import Lookup, Selection
from isoline.explainers.query import Query

FIRST_DAY = pd.Timestamp("2025-01-01")
INPUTS = ["Si", "Mg", "Speed", "Water"]
SI_SLOPE = 10.0


def _response(si, mg, speed):
    return 400 + SI_SLOPE * si + 6 * mg + 2 * si * mg - 3 * speed**2


@dataclass(frozen=True)
class Plant:
    """Inputs have a standard deviation of 1. Si, Mg and Speed act; Water follows time, and by default does nothing."""

    heats: int = 300
    noise: float = 8.0
    # In MPa, and the share of the year at which each starts.
    step: float = 25.0
    drift: float = 0.0
    when: float = 0.5
    # The correlation of Water with the date or, if it steps, with the step.
    following: float = 0.7
    water_steps: bool = False
    water_slope: float = 0.0
    water_bend: float = 0.0
    tests: int = 1
    # The correlation of each heat's noise with the last one's, and the degrees of freedom of its tails.
    memory: float = 0.0
    tails: float = 1000.0

    def log(self, seed):
        random, share = np.random.default_rng(seed), np.arange(self.heats) / self.heats
        si, mg, speed, own = random.standard_normal((4, self.heats))
        days, after = (365 * share).astype(int), (365 * share).astype(int) >= self.day
        course = after if self.water_steps else share
        water = self.following * (course - course.mean()) / course.std() + np.sqrt(1 - self.following**2) * own
        noise = random.standard_t(self.tails, self.heats) * np.sqrt(1 - 2 / self.tails)
        for heat in range(1, self.heats if self.memory else 0):
            noise[heat] = self.memory * noise[heat - 1] + np.sqrt(1 - self.memory**2) * noise[heat]
        strength = _response(si, mg, speed) + self.noise * noise
        strength += self.water_slope * water + self.water_bend * np.tanh(2 * water)
        strength += self.step * after + self.drift * np.maximum(share - self.when, 0) / (1 - self.when)
        log = pd.DataFrame({"Heat": 1000 + np.arange(self.heats), "Date": FIRST_DAY + pd.to_timedelta(days, "D")})
        log[INPUTS] = 10 + np.column_stack([si, mg, speed, water])
        log = log.assign(**{"Yield (MPa)": strength}).loc[np.repeat(log.index, self.tests)].reset_index(drop=True)
        log["Yield (MPa)"] += random.normal(0, 3 * (self.tests > 1), len(log))
        return log

    @property
    def day(self):
        return int(365 * self.when)


QUIET = Plant(step=0)
NO_SHIFT = {
    "300 heats": QUIET,
    "30 heats": replace(QUIET, heats=30),
    "3,000 heats": replace(QUIET, heats=3000),
    "4 tests a heat": replace(QUIET, tests=4),
    "heavy tails": replace(QUIET, tails=3),
    "noise with memory 0.5": replace(QUIET, memory=0.5),
    "a drifting input with a curved effect": replace(QUIET, following=0.9, water_bend=15),
}
STEPS = {
    "25 MPa at mid-year, noise 8, drift 0.7": Plant(),
    "step at 15% of the year": Plant(when=0.15),
    "step at 90% of the year": Plant(when=0.9),
    "noise 20": Plant(noise=20),
    "noise 40": Plant(noise=40),
    "drift 0.3": Plant(following=0.3),
    "drift 0.98": Plant(following=0.98),
    "input steps that day, 0.95": Plant(water_steps=True, following=0.95),
    "input steps that day, exactly": Plant(water_steps=True, following=1),
    "4 tests a heat": Plant(tests=4),
    "60 heats": Plant(heats=60),
    "a drift of 25 MPa instead": Plant(step=0, drift=25, when=0),
}
OTHERS = {
    "Water acts, 5 MPa a unit, with the step": Plant(water_slope=5),
    "Water acts, 5 MPa a unit, no step": replace(QUIET, water_slope=5),
    "noise with memory 0.7": Plant(memory=0.7),
}


def fitted(log, estimator="auto"):
    return isoline.fit(log, "Yield", INPUTS, "Heat", estimator)


def timeline_of(log):
    """The search alone, which is what every fit runs first."""
    x, days = log[INPUTS].to_numpy(), day_number(FIRST_DAY.date()) + (log["Date"] - FIRST_DAY).dt.days.to_numpy(float)
    y, heats = log["Yield (MPa)"].to_numpy(), log["Heat"].to_numpy()
    return find_timeline(Sample(x, y, heats, np.isnan(x), np.arange(4), np.ones(4, bool), days))


def effect(model, name):
    """The slope from one standard deviation below the middle to one above, and whether it is clear."""
    start, end = (model.row({**dict.fromkeys(INPUTS, 10), name: value})[None] for value in (9, 11))
    change = model.change("Yield", start, end)
    return change.size[0] / 2, change.clear[0]


def regression_finds_water(log):
    terms, y = np.column_stack([np.ones(len(log)), log[INPUTS]]), log["Yield (MPa)"]
    weights, (squares,), *_ = np.linalg.lstsq(terms, y)
    return abs(weights[-1]) > 1.96 * np.sqrt(squares / (len(y) - 5) * np.linalg.inv(terms.T @ terms)[-1, -1])


def shifts(trials=100):
    seeds = range(int(trials))
    print("no shift | false alarms")
    for name, plant in NO_SHIFT.items():
        print(f"{name} | {np.mean([bool(timeline_of(plant.log(seed)).shifts) for seed in seeds]):.1%}", flush=True)
    print("\nshift | found | as one of its kind | median days off | range holds the day | mean size")
    for name, plant in STEPS.items():
        found, day = [timeline_of(plant.log(seed)).shifts for seed in seeds], day_number(FIRST_DAY.date()) + plant.day
        right = [one[0] for one in found if len(one) == 1 and one[0].gradual == bool(plant.drift)]
        line = f"{name} | {np.mean([*map(bool, found)]):.0%} | {len(right) / len(found):.0%}"
        if right:
            # No heat need have been made on the day itself.
            held = np.mean([one.earliest - 365 / plant.heats < day <= one.latest for one in right])
            off, size = np.median([abs(one.day - day) for one in right]), np.mean([one.size for one in right])
            line += f" | {off:.0f} | {held:.0%} | {size:.1f}"
        print(line, flush=True)


def effects(trials=20, estimator="auto", only=""):
    print("table | Water: plain regression | Water: clear | Water: slope | Si: clear | Si: slope (true 10)")
    for number, (name, plant) in enumerate({**STEPS, **OTHERS}.items()):
        if only not in name:
            continue
        rows = []
        for log in map(plant.log, range(1000 * number, 1000 * number + int(trials))):
            model = fitted(log, estimator)
            rows.append([regression_finds_water(log), *effect(model, "Water"), *effect(model, "Si")])
        plain, slope, clear, si_slope, si_clear = np.mean(rows, axis=0)
        print(f"{name} | {plain:.0%} | {clear:.0%} | {slope:.1f} | {si_clear:.0%} | {si_slope:.1f}", flush=True)


COURSES = (
    *("steady", "random walks", "seasons", "up and back", "campaigns", "campaigns of Si"),
    *("step in the last 3", "step in the last 6", "dip in the last 6"),
)


def course(kind, seed, heats=300, further=25):
    """A year's log, and the next month's. Water has no effect, and takes a course like that of the level."""
    random, heat = np.random.default_rng(seed), np.arange(heats + further)
    x, level = random.standard_normal((len(heat), 4)), np.zeros(len(heat))
    match kind.split():
        case ["random", "walks"]:
            walks = np.cumsum(random.standard_normal((2, len(heat))), axis=1)
            level, x[:, 3] = (
                8 * walks[0] / walks[0].std(),
                0.9 * (walks[1] - walks[1].mean()) / walks[1].std() + 0.44 * x[:, 3],
            )
        case ["seasons"]:
            season = np.sin(2 * np.pi * (heat / heats + random.random()))
            level, x[:, 3] = 12 * season, 1.2 * season + 0.5 * x[:, 3]
        case ["up", *_]:
            spell = (heat > heats / 3) & (heat < 0.6 * heats)
            level, x[:, 3] = 20 * spell, 2 * spell + 0.4 * x[:, 3]
        case ["campaigns", *of]:
            x[:, 0 if of else 3], level = random.standard_normal((2, len(heat)))[:, heat // 20] * [[1], [6]]
        case [shape, *_, last]:
            level = -25 * (heat >= heats - int(last)) * ((heat < heats) | (shape == "step"))
    log = pd.DataFrame(10 + x, columns=INPUTS)
    log["Heat"], log["Date"] = 1000 + heat, FIRST_DAY + pd.to_timedelta(heat * 365 // heats, "D")
    log["Yield (MPa)"] = _response(*x[:, :3].T) + level + 8 * random.standard_normal(len(heat))
    return log[:heats], log[heats:]


def coverage(model, log):
    predicted = model.predict(log[INPUTS])
    return log["Yield (MPa)"].between(predicted["Yield_low"], predicted["Yield_high"]).mean()


def courses(trials=40):
    print("course | Water: plain regression | Water: clear | Si: clear | next month inside the 90% interval")
    for kind in COURSES:
        rows = []
        for log, later in (course(kind, seed) for seed in range(100, 100 + int(trials))):
            model = fitted(log)
            clear = (effect(model, name)[1] for name in ("Water", "Si"))
            rows.append([regression_finds_water(log), *clear, coverage(model, later)])
        print(kind, *(f"{share:.0%}" for share in np.mean(rows, axis=0)), sep=" | ", flush=True)


def with_low_heats(log, seed, count=5, miss=30.0):
    """Makes some heats low by Si alone, and as many low by nothing recorded. Gives the log and both sets of heats."""
    # They are drawn from the heats whose inputs promise a middling result, and keep their own noise.
    promised = _response(*(log[INPUTS[:3]] - 10).to_numpy().T)
    middling = log["Heat"][np.abs(promised - promised.mean()) < 5].unique()
    by_si, unrecorded = np.random.default_rng(seed).choice(middling, (2, count), replace=False)
    log = log.assign(Si=log["Si"] - miss / SI_SLOPE * log["Heat"].isin(by_si))
    log["Yield (MPa)"] += (
        _response(*(log[INPUTS[:3]] - 10).to_numpy().T) - promised - miss * log["Heat"].isin(unrecorded)
    )
    return log, by_si, unrecorded


def ask(model, kind, **selection):
    return isoline.Chat(model).run(Query("records", lookup=Lookup(kind, Selection(**selection))))


def put_down_to(model, heat):
    """The verdict or, where that is the inputs, the chief of them."""
    split = ask(model, "cause", heats=(str(heat),)).facts[0].splits[0]
    return (
        max(split.contributions, key=lambda one: one.size * split.miss).input
        if split.verdict == "inputs"
        else split.verdict
    )


def causes(trials=10):
    plants = {"no shift": QUIET, "a 10 MPa step": Plant(step=10), "2 tests a heat": replace(QUIET, tests=2)}
    for name, plant in (plants | {"60 heats": replace(QUIET, heats=60), "noise 12": replace(QUIET, noise=12)}).items():
        tallies = {kind: Counter() for kind in ("low by Si", "low by nothing recorded", "left alone")}
        for seed in range(int(trials)):
            log, *low = with_low_heats(plant.log(seed), seed, count=min(5, plant.heats // 30))
            model = fitted(log)
            for tally, heats in zip(tallies.values(), (*low, np.setdiff1d(log["Heat"], low)[::6]), strict=True):
                tally.update(put_down_to(model, heat) for heat in heats)
        for kind, tally in tallies.items():
            shares = ", ".join(f"{verdict} {count / tally.total():.0%}" for verdict, count in tally.most_common())
            print(f"{name} | {kind} | {tally.total()} heats | {shares}", flush=True)


if __name__ == "__main__":
    {"shifts": shifts, "effects": effects, "courses": courses, "causes": causes}[sys.argv[1]](*sys.argv[2:])
