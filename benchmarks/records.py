"""False alarms and power of a contrast, in synthetic records.

python -m benchmarks.records
"""

from datetime import date

import numpy as np

from isoline.data.ledger import Ledger, day_number
from isoline.data.variables import Variable
from isoline.estimators.model import Model
from isoline.estimators.records import Card, Records
from isoline.explainers.analyses import analyse
from isoline.explainers.lookups import Lookup
from isoline.explainers.query import Limit, Query

YIELD = "Yield strength"
NUMBERS = ("Normal", "Twin", "Skewed", "Mostly zero", "Setting", "Drifting", "Other 1", "Other 2")


class Unfitted(Model):
    """Lookups read the records alone."""

    def mean(self, output, x):
        raise NotImplementedError

    std = mean


def planted(seed, heats, failures, cause="", size=0.0, most_tests=1, per_cast=1):
    """A model and a limit that exactly `failures` heats fail. `size` is the cause's effect, in standard deviations.

    Heats of one cast share their inputs and most of their luck.
    """
    random = np.random.default_rng(seed)
    casts = np.arange(heats) // per_cast
    count = casts[-1] + 1
    days = np.sort(random.uniform(0, 365, count)) + day_number(date(2026, 1, 1))
    normal = random.normal(size=count)
    x = np.column_stack(
        [
            normal,
            0.8 * normal + 0.6 * random.normal(size=count),
            random.lognormal(size=count),
            random.exponential(size=count) * (random.random(count) < 0.04),
            random.choice([30, 45, 60], count),
            (days - days.mean()) / 100 + random.normal(size=count),
            *random.normal(size=(2, count)),
            random.choice(4, count, p=[0.5, 0.3, 0.17, 0.03]),
        ]
    )
    effects = {"": 0, "Other 1": x[:, 6], "Furnace": x[:, 8] == 2, "date": (days - days[0]) // 30 == 5}
    level = (random.normal(size=count) - size * effects[cause])[casts] + 0.3 * random.normal(size=heats)
    rows = np.repeat(np.arange(heats), random.integers(1, most_tests + 1, heats))
    y = 320 + 10 * (level[rows] + 0.3 * random.normal(size=len(rows)))
    lowest = np.sort(np.minimum.reduceat(y, np.searchsorted(rows, np.arange(heats))))
    inputs = [Variable(name, "", column.min(), column.max()) for name, column in zip(NUMBERS, x.T, strict=False)]
    inputs.append(Variable("Furnace", "", 0, 3, levels=tuple("ABCD")))
    names = tuple(f"H{number}" for number in range(heats))
    ledger = Ledger(np.arange(2, len(rows) + 2), "Heat", names, rows, "Date", days[casts][rows])
    card = Card("planted", "no model", {}, synthetic=True, from_table=True)
    records = Records(x[casts][rows], y[:, None], casts[rows], ledger)
    return Unfitted(card, inputs, [Variable(YIELD, "MPa", y.min(), y.max())], records), Limit(YIELD, lowest[failures])


def alarms(runs, cause="", **table):
    """The shares of runs in which the cause is named, and in which any input with no part in it is."""
    found = false = 0
    bystanders = {"date": {"", "Drifting"}}.get(cause, {cause} if cause else set())
    for seed in range(runs):
        model, limit = planted(seed, cause=cause, **table)
        facts = analyse(model, Query("records", limits=(limit,), lookup=Lookup("contrast")))
        named = {one.name for one in facts.compared if one.differs}
        found += bool(cause) and cause.replace("date", "") in named
        false += bool(named - bystanders)
    return found / runs, false / runs


def chance():
    print("heats failures tests per cast | false alarms | found: number (1 sd), furnace (1.5 sd), month (1.5 sd)")
    for heats, failures, tests, per_cast in (
        (300, 30, 1, 1),
        (300, 30, 4, 1),
        (300, 10, 4, 1),
        (300, 3, 4, 1),
        (40, 5, 2, 1),
        (300, 30, 2, 5),
    ):
        table = {"heats": heats, "failures": failures, "most_tests": tests, "per_cast": per_cast}
        causes = ("Other 1", 1), ("Furnace", 1.5), ("date", 1.5)
        powers = ", ".join(f"{alarms(200, cause, size=size, **table)[0]:.0%}" for cause, size in causes)
        print(heats, failures, tests, per_cast, f"| {alarms(1000, **table)[1]:.1%} | {powers}", flush=True)


if __name__ == "__main__":
    chance()
