"""Isoline beside a peer that does the same work."""

import sys
import time
from functools import partial
from statistics import median

import numpy as np
import shap
from statsmodels.nonparametric.kernel_regression import KernelReg

import isoline
from benchmarks.speed.timing import ISOLINE, against, awkward_table, duration, heading, line, run, timed, usual_time
from isoline.estimators.learner import Sample
from isoline.estimators.local_linear_fit import train_local_linear
from isoline.explainers.analyses.why import shapley

PEER_SECONDS = 600
GRID_TARGETS = {("cae-paper", "lc"): 200, ("cae", "ll"): 50}


def times_as_fast(ours, theirs, target):
    ratio = theirs / ours
    return against(f"{ratio:.{int(ratio < 10)}f}×", ratio >= target)


def grids(random, folder):
    heading(
        "101 × 101 maps over 8 inputs", "Estimator", "Rows", "Isoline", "KernelReg", "Ratio", "Target", "Just loaded"
    )
    for (estimator, kind), target in GRID_TARGETS.items():
        for rows in (1000, 10_000, 100_000):
            table = awkward_table(random, rows, 8)
            model, records = isoline.fit(table, "y", estimator=estimator), table.to_numpy()[:, :-1]
            # Each map is over other axes, so that none can be served from an earlier one.
            maps = [timed(model.surface, "y", f"x{n}", f"x{n + 1}")[0] for n in range(1, 7)]
            first = timed(isoline.load(model.save(folder / "model")).surface, "y", "x1", "x2")[0]
            peer = KernelReg(table["y"], records, "c" * 8, reg_type=kind, bw=0.2 * np.ptp(records, axis=0), rng=0)
            points = np.tile(model.typical(), (2_000_000 // rows, 1))
            points[:, :2] = records[np.arange(len(points)) % rows, :2]
            ours, theirs = median(maps), timed(peer.fit, points)[0] * 101**2 / len(points)
            ratios = [times_as_fast(seconds, theirs, target) for seconds in (ours, first)]
            line(f"`{estimator}`", f"{rows:,}", duration(ours), duration(theirs), ratios[0], f"{target}×", ratios[1])


def others(random, folder):
    heading("Other work with a peer", "Work", "Isoline", "Peer", "Ratio", "Target")
    _tuning(random)
    _shapley(random)
    _cold_start(folder)


def _tuning(random):
    table = awkward_table(random, 1000, 8)
    records, y = table.to_numpy()[:, :-1], table["y"].to_numpy()
    features = (records - records.min(axis=0)) / np.ptp(records, axis=0)
    sample = Sample(features, y, np.arange(1000), np.zeros(records.shape, bool), np.arange(8), np.ones(8, bool))
    once = timed(train_local_linear, np.full(8, np.nan), sample)[0]
    whole = timed(isoline.fit, table, "y", estimator="cae")[0]
    deadline = time.perf_counter() + min(50 * whole, PEER_SECONDS)

    class Stopped(KernelReg):
        def cv_loo(self, *arguments):
            if time.perf_counter() > deadline:
                raise TimeoutError
            return super().cv_loo(*arguments)

    def is_stopped():
        try:
            Stopped(y, records, "c" * 8, reg_type="ll", bw="cv_ls", rng=0)
        except TimeoutError:
            return True
        return False

    theirs, stopped = timed(is_stopped)
    for work, ours in (("Tuning the widths, 1,000 × 8", once), ("The whole fit, with cross-validation", whole)):
        peer, ratio = duration(theirs) + ", unfinished" * stopped, "over " * stopped + times_as_fast(ours, theirs, 20)
        line(work, duration(ours), peer, ratio, "20×")


def _shapley(random):
    table = awkward_table(random, 400, 12)
    model, row = isoline.fit(table, "y"), table.to_numpy()[0, :-1]
    peer = partial(shap.explainers.Exact(partial(model.mean, "y"), model.typical()[None]), row[None])
    own = partial(shapley, model, "y", row, model.typical())
    np.testing.assert_allclose(own()[0], peer().values[0], atol=1e-10)
    ours, theirs = usual_time(own, repeats=15), usual_time(peer, repeats=15)
    line("Exact Shapley values, 12 inputs", duration(ours), duration(theirs), times_as_fast(ours, theirs, 1), "1×")


def _cold_start(folder):
    ask = ISOLINE, "ask", "weld-c", "How does C affect toughness at 1.2 Mn?", "--plot", folder / "plot.png"
    imports = sys.executable, "-c", "import langchain_openai, pandas, matplotlib.pyplot"
    ours, theirs = np.median([(timed(run, *ask)[0], timed(run, *imports)[0]) for _ in range(9)], axis=0)
    share = against(f"{ours / theirs:.2f} of the time", ours / theirs <= 0.6)
    line("Cold `isoline ask weld-c` with its plot", duration(ours), duration(theirs), share, "0.6")
