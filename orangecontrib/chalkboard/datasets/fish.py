"""Fifty fish that give the lecture's figures, and a hundred new ones drawn in the same way.

Lengths follow the lecture's histogram, and lightness is normal for each species. The seeds are the
first for which our own learners reproduce the lecture; `find_seeds` searches for them again.
"""

from itertools import count
from random import Random
from statistics import NormalDist

import numpy as np
from Orange.base import Model
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

from ..learners.complexity import STRICTNESS
from ..learners.margins import MarginLearner
from ..learners.thresholds import LineLearner
from ..methods.thresholds import ThresholdSweep

SEED, NEW_SEED = 1768, 1771
LENGTHS = (2, 4, 8, 10, 12, 14)
#: How many have each length, and the mean and standard deviation of lightness.
SPECIES = {
    "salmon": ((2, 5, 10, 5, 1, 0), NormalDist(2.4, 0.8)),
    "sea bass": ((0, 1, 3, 8, 10, 5), NormalDist(4.4, 0.7)),
}
NEW_FISH = 100

Fish = tuple[int, float, str]
_POPULATION = [
    (length, name)
    for name, (counts, _) in SPECIES.items()
    for length, n in zip(LENGTHS, counts, strict=True)
    for _ in range(n)
]


def _with_lightness(length: int, species: str, random: Random) -> Fish:
    """Only random() gives the same numbers in every Python, so all else is built on it."""
    return length, round(max(SPECIES[species][1].inv_cdf(random.random()), 0.1), 1), species


def school(seed: int = SEED) -> list[Fish]:
    """The fish that are learnt from."""
    random = Random(seed)
    return sorted(
        (_with_lightness(*fish, random) for fish in _POPULATION), key=lambda _: random.random()
    )


def new_school(seed: int = NEW_SEED) -> list[Fish]:
    """The fish that are tested on."""
    random = Random(seed)
    return [
        _with_lightness(*_POPULATION[int(random.random() * len(_POPULATION))], random)
        for _ in range(NEW_FISH)
    ]


def _table(fish: list[Fish]) -> Table:
    features = [ContinuousVariable("length"), ContinuousVariable("lightness")]
    return Table.from_list(Domain(features, DiscreteVariable("species", list(SPECIES))), fish)


def find_seeds() -> tuple[int, int]:
    """Searches for the seeds that give the lecture's figures."""

    def wrong(model: Model, data: Table) -> int:
        return int(np.sum(model(data) != data.Y))

    for seed in count():
        fish = school(seed)
        y = np.array([name == "sea bass" for *_, name in fish], dtype=np.intp)
        sweep = ThresholdSweep(
            np.array([lightness for _, lightness, _ in fish]), y, np.ones(len(y)), 2
        )
        losses = sweep.losses(np.ones(2))
        if losses.min() != 4 or sweep.thresholds[losses == 4].tolist() != [3.5]:
            continue
        data = _table(fish)
        line = LineLearner()(data)
        wiggles = [MarginLearner("rbf", c, 100)(data) for c in (STRICTNESS, 1e6)]
        if wrong(line, data) != 2 or any(wrong(model, data) for model in wiggles):
            continue
        for new_seed in range(seed + 1, seed + 200):
            new = _table(new_school(new_seed))
            if (
                all(wrong(model, new) == NEW_FISH // 4 for model in wiggles)
                and wrong(line, new) <= 8
            ):
                return seed, new_seed
    raise AssertionError("count() never ends")
