"""The distances on offer. To add one, add its record to `METRICS`."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Metric:
    """A Minkowski distance, (Σ |difference|^power)^(1/power), and what the lesson says of it."""

    title: str
    #: A stored model knows its metric by this alone, so no two may have the same.
    power: int
    rule: str
    cell_edges: str
    #: Said to a student who used this metric in place of another, before that one's `remedy`.
    mistaken: str
    remedy: str
    #: The name and the explanation of the slip of leaving out the root.
    unrooted: tuple[str, str] | None = None

    def terms(self, differences: Floats) -> Floats:
        """What each difference adds to the sum under the root."""
        return differences**self.power

    def norm(self, differences: Floats) -> Floats:
        """The distance, from the absolute differences along the last axis."""
        if self.power == 2:  # quicker, with no array of squares
            return np.sqrt(np.einsum("...j,...j->...", differences, differences))
        if self.power == 1:
            return np.einsum("...j->...", differences)
        return self.terms(differences).sum(axis=-1) ** (1 / self.power)

    def unit_circle(self) -> Floats:
        """The x and the y of points at distance 1 from the origin. A diamond needs only corners."""
        angles = np.linspace(0, 2 * np.pi, 5 if self.power == 1 else 121)
        directions = np.array([np.cos(angles), np.sin(angles)])
        return directions / self.norm(np.abs(directions.T))


METRICS = {
    "euclidean": Metric(
        "Euclidean",
        power=2,
        rule="**Euclidean distance** is the straight line: square each clue's difference, add them "
        "up, and take the square root.",
        cell_edges="Every edge lies halfway between two rows, at right angles to the line that "
        "joins them.",
        mistaken="That is the Euclidean distance.",
        remedy="Square each first.",
        unrooted=("squared", "That is the squared distance. Take its square root."),
    ),
    "manhattan": Metric(
        "Manhattan",
        power=1,
        rule="**Manhattan distance** goes along the streets: add up the size of each clue's "
        "difference.",
        cell_edges="With Manhattan distance the edges run level, upright or diagonally.",
        mistaken="That adds the differences as they are.",
        remedy="Add the differences as they are.",
    ),
}
