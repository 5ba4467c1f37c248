"""How much each neighbour's vote counts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints


@dataclass(frozen=True)
class Weighting:
    """A way to weight the neighbours' votes, and what the lesson says of it."""

    title: str
    #: Whether a vote is divided by its distance. A stored model knows its weighting by this.
    by_distance: bool
    #: Weights the votes of some points, given their distances and how many rows each holds.
    apply: Callable[[Floats, Floats, Ints], Floats]
    rule: str
    #: What is said instead if the rows have weights of their own, or if some are at distance 0.
    rule_with_row_weights: str
    rule_at_zero: str = ""


def _inverse_distance(votes: Floats, distance: Floats, count: Ints) -> Floats:
    """Rows at distance 0 leave nothing for the others."""
    here = distance == 0
    taken = (here & (count > 0)).any(axis=1, keepdims=True)
    return votes * np.where(taken, here, 1 / np.where(here, np.inf, distance))


WEIGHTINGS = {
    "uniform": Weighting(
        "equal",
        by_distance=False,
        apply=lambda votes, _distance, _count: votes,
        rule="Each neighbour counts once.",
        rule_with_row_weights="Each neighbour counts once, times its weight.",
    ),
    "distance": Weighting(
        "1/distance",
        by_distance=True,
        apply=_inverse_distance,
        rule="Each neighbour counts as **1/distance**, so the nearest have most say.",
        rule_with_row_weights="Each neighbour counts as **1/distance**, times its weight.",
        rule_at_zero="Neighbours count as 1/distance. But some lie at distance 0, where that has "
        "no end, so they alone count. Drag the star to see the usual case.",
    ),
}
