"""What every part of the benchmark shares: the clock, the tables and the lines that it prints."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.planted import input_names

ISOLINE = str(Path(sys.executable).with_name("isoline"))


def timed(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def usual_time(work, *arguments, repeats=5, **options):
    return median(timed(work, *arguments, **options)[0] for _ in range(repeats))


def run(*command):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, input="")
    # `check` exits with 1 on a contradiction.
    assert done.returncode <= (command[1] == "check"), done.stderr


def heading(title, *columns):
    print(f"\n## {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def duration(seconds):
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def against(figure, is_met):
    return figure if is_met else f"**{figure}** (missed)"


def awkward_table(random, rows, inputs):
    """A wave, a kink and a step, so that `auto` needs both of its surfaces and all of its centres."""
    x = random.standard_normal((rows, inputs))
    y = np.sin(2 * x[:, 0]) + np.abs(x[:, 1]) * x[:, 2] + 0.5 * np.sign(x[:, 3]) + 0.3 * x[:, 4:].sum(axis=1)
    return pd.DataFrame(x, columns=input_names(inputs)).assign(y=y + 0.2 * random.standard_normal(rows))


def plate_mill(random, rows):
    """Heats with dates, repeat tests, a category, two results and a step in time."""
    heats = rows * 4 // 5
    c, mn, si, nb, finish, coiling, gauge = random.standard_normal((7, heats))
    day, furnace = np.sort(random.integers(0, 730, heats)), random.integers(0, 3, heats)
    strength = 420 + 12 * c + 9 * mn + 3 * si + 14 * np.tanh(nb) - 5 * coiling - 3 * finish**2 + 4 * mn * nb
    strength += -6 * gauge + 5 * (furnace == 1) - 12 * (day > 500) + 6 * random.standard_normal(heats)
    table = pd.DataFrame(
        {
            "Heat": 50_000 + np.arange(heats),
            "Date": (np.datetime64("2024-01-01") + day).astype(str),
            "C (wt%)": 0.12 + 0.015 * c,
            "Mn (wt%)": 1.3 + 0.1 * mn,
            "Si (wt%)": 0.3 + 0.04 * si,
            "Nb (wt%)": 0.035 + 0.006 * nb,
            "Finishing temperature (°C)": np.round(860 + 15 * finish),
            "Coiling temperature (°C)": np.round(600 + 20 * coiling),
            "Thickness (mm)": np.round(12 + 2 * gauge, 1),
            "Furnace": np.array(list("ABC"))[furnace],
            "Yield strength (MPa)": strength,
            "Elongation (%)": 26 - 0.04 * (strength - 420) - 0.6 * c,
        }
    ).iloc[np.sort(np.r_[np.arange(heats), random.integers(0, heats, rows - heats)])]
    table["Yield strength (MPa)"] = np.round(table["Yield strength (MPa)"] + 4 * random.standard_normal(rows))
    table["Elongation (%)"] = np.round(table["Elongation (%)"] + 0.7 * random.standard_normal(rows), 1)
    return table.round(3)
