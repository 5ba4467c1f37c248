"""What trees add up to over a plane of two features, with the others held still.

Every leaf that the plane reaches is a rectangle. Adding rectangles costs nothing per cell and
tree, so the picture of a thousand rounds is as quick as that of one.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .trees import NO, YES, Trees


@dataclass(frozen=True)
class AxisCells:
    """One feature's axis, cut into cells. `values` has a value that lies in each."""

    feature: int
    edges: Floats
    values: Floats


def axis_cells(
    thresholds: Floats, feature: int, low: float, high: float, categories: int | None, most: int
) -> AxisCells:
    """A cell per category, or between every two thresholds; past `most`, that many equal cells."""
    if categories is not None:
        count = max(categories, 1)
        return AxisCells(feature, np.arange(count + 1) - 0.5, np.arange(count, dtype=float))
    cuts = np.unique(thresholds)
    edges = np.concatenate([[low], cuts[(cuts > low) & (cuts < high)], [high]])
    if len(edges) <= most:
        return AxisCells(feature, edges, edges[:-1])
    shares = np.linspace(0, 1, most + 1)
    edges = np.maximum.accumulate(low * (1 - shares) + high * shares)
    return AxisCells(feature, edges, edges[:-1] / 2 + edges[1:] / 2)


#: The axis of a picture of one feature.
NO_AXIS = AxisCells(-2, np.array([0.0, 1.0]), np.zeros(1))


class LeafRegions:
    """The rectangles of the leaves over two axes, with the other features at `values`."""

    def __init__(self, trees: Trees, values: Floats, across: AxisCells, up: AxisCells) -> None:
        self.trees, self.across, self.up = trees, across, up
        nodes = roots = trees.starts[:-1]
        # From and to, across and then up, in cells.
        boxes = np.tile([0, len(across.values), 0, len(up.values)], (len(nodes), 1))
        found = [(nodes[:0], boxes[:0])]
        while len(nodes):
            features = trees.feature[nodes]
            found.append((nodes[features < 0], boxes[features < 0]))
            on_axis = (features == across.feature) | (features == up.feature)
            held = np.flatnonzero((features >= 0) & ~on_axis)
            yes = trees.answer(nodes[held], values[features[held]])
            moves: list[tuple[Ints, Ints, Ints]] = [(held, yes.astype(np.intp), boxes[held])]
            for side, cells_of in ((0, across), (2, up)):
                asking = np.flatnonzero(features == cells_of.feature)
                moves += self._parts(asking, nodes[asking], boxes[asking], side, cells_of)
            which, answers, boxes = (np.concatenate(part) for part in zip(*moves, strict=True))
            roots = roots[which]
            nodes = roots + trees.children[nodes[which], answers]
        self.leaves, self.boxes = (np.concatenate(part) for part in zip(*found, strict=True))

    def _parts(
        self, which: Ints, nodes: Ints, boxes: Ints, side: int, cells_of: AxisCells
    ) -> list[tuple[Ints, Ints, Ints]]:
        """The parts of each box below, within and above the run of cells that say yes."""
        threshold, is_category = self.trees.threshold[nodes], self.trees.is_category[nodes]
        cut = np.searchsorted(cells_of.values, threshold)
        first, last = np.where(is_category, cut, 0), cut + is_category
        parts, cells = [], len(cells_of.values)
        for answer, start, end in ((NO, 0, first), (YES, first, last), (NO, last, cells)):
            part = boxes.copy()
            part[:, side] = np.maximum(boxes[:, side], start)
            part[:, side + 1] = np.minimum(boxes[:, side + 1], end)
            kept = part[:, side] < part[:, side + 1]
            parts.append((which[kept], np.full(kept.sum(), answer), part[kept]))
        return parts

    def scores(self, outputs: int, first: int, last: int) -> Floats:
        """What the trees from `first` up to `last` add: outputs by cells up by cells across."""
        used = (self.leaves >= self.trees.starts[first]) & (self.leaves < self.trees.starts[last])
        leaves, (x0, x1, y0, y1) = self.leaves[used], self.boxes[used].T
        shape = outputs, len(self.up.values) + 1, len(self.across.values) + 1
        output, value = self.trees.output[leaves], self.trees.value[leaves]
        corners = np.zeros(shape)
        for y, x, sign in ((y0, x0, 1), (y0, x1, -1), (y1, x0, -1), (y1, x1, 1)):
            places = np.ravel_multi_index((output, y, x), shape)
            np.add.at(corners.reshape(-1), places, sign * value)
        return corners.cumsum(axis=1).cumsum(axis=2)[:, :-1, :-1]
