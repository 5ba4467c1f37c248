"""Past each limit the refusal is quick, and needs little memory. Needs Linux, for the cap."""

import resource
import time
from pathlib import Path

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from scipy import sparse

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal

SPARE_MEGABYTES = 300


def table(rows, columns, classes, values=0):
    def categories(name, count):
        return DiscreteVariable(name, [str(k) for k in range(count)])

    features = [
        categories(f"x{j}", values) if values else ContinuousVariable(f"x{j}")
        for j in range(columns)
    ]
    rng = np.random.default_rng(0)
    if rows * columns > 1e7:
        x = sparse.random(rows, columns, 1e-4, "csr", rng=rng)
    else:
        x = rng.integers(0, values or 1000, (rows, columns)).astype(float)
    return Table.from_numpy(
        Domain(features, categories("y", classes)), x, np.arange(rows) % classes
    )


def run():
    many, vast = table(200_000, 2, 1_000), table(200_000, 5_000, 2)
    cases = {
        "5,000 classes": (cb.NaiveBayesLearner(), table(10_000, 2, 5_000)),
        "values × classes": (cb.NaiveBayesLearner(), table(50_000, 2, 1_000, 50_000)),
        "threshold, rows × classes": (cb.ThresholdLearner(), many),
        "tree, rows × classes": (cb.TreeLearner(), many),
        "boosting, rows × classes": (cb.BoostingLearner(), many),
        "margin, classes": (cb.MarginLearner(), many),
        "kernel, rows": (cb.MarginLearner("rbf"), table(200_000, 2, 2)),
        "bagging, rows × rounds": (cb.BaggingLearner(1_000), table(200_000, 2, 2)),
        "neighbours, rows × columns": (cb.NeighborsLearner(), vast),
        "tree, rows × columns": (cb.TreeLearner(), vast),
        "margin, rows × columns": (cb.MarginLearner(), vast),
        "boosting, rows × columns": (cb.BoostingLearner(), vast),
    }
    before = resource.getrlimit(resource.RLIMIT_AS)
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + SPARE_MEGABYTES * 2**20, before[1]))
    try:
        for name, (learner, data) in cases.items():
            start = time.perf_counter()
            try:
                learner(data)
                said = "NOT REFUSED"
            except Refusal as refusal:
                said = str(refusal)
            print(f"{name}: {1000 * (time.perf_counter() - start):.0f} ms. {said}")
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
