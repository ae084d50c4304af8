"""From a CSV file to a fitted model and its first map, each size in a process of its own."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import isoline
from benchmarks.speed.timing import against, awkward_table, duration, heading, line, timed

# Rows, inputs, and the most seconds for the fit. With a heat, a date and the output, 17 inputs make 20 columns.
SIZES = ((1000, 15, 10), (10_000, 17, 120), (100_000, 17, 120), (1_000_000, 17, 120))


def scale(random, folder):
    heading("`auto` on a CSV file", "Rows × inputs", "Fit", "Peak memory", "Load and first map", "Saved model")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for rows, inputs, most in SIZES:
            table, saved = folder / "large.csv", folder / "large.isoline"
            fresh.submit(_write, table, random.spawn(1)[0], rows, inputs).result()
            (fitting, peak), mapping = fresh.submit(_fit, table, saved).result(), fresh.submit(_map, saved).result()
            line(
                f"{rows:,} × {inputs}",
                against(duration(fitting), fitting < most),
                against(f"{peak / 1e9:.1f} GB", peak < 2e9),
                against(duration(mapping), mapping < 3),
                f"{saved.stat().st_size / 1e6:.0f} MB",
            )


def _write(path, random, rows, inputs):
    days = np.datetime64("2020-01-01") + np.arange(rows) * 2000 // rows
    table = awkward_table(random, rows, inputs).round(3).assign(Heat=100_000 + np.arange(rows), Date=days.astype(str))
    pyarrow.csv.write_csv(pa.Table.from_pandas(table), path)


def _fit(table, saved):
    seconds = timed(lambda: isoline.fit(table, "y").save(saved))[0]
    # Linux only. getrusage would give the parent's peak where that is higher.
    return seconds, 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _map(saved):
    return timed(lambda: isoline.load(saved).surface("y", "x1", "x2"))[0]
