"""Pruning a tree that has learnt noise: by a test of each split, or on held-out rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from ..arrays import Bools, Floats, Ints, sum_by
from .tree import MEAN, VARIANCE, Tree


@dataclass(frozen=True)
class SignificanceTests:
    """For each node: χ², or F for a numeric target, its degrees of freedom, and the p-value."""

    statistic: Floats
    #: One number for χ². For F two: between the branches, and within them.
    freedom: tuple[Floats, ...]
    p: Floats
    #: For χ², the class weights that each node would have if it were like its parent. For F, each
    #: node's variance between its branches, which is the gain, and within them.
    terms: Floats


def significance(tree: Tree) -> SignificanceTests:
    """The test of every split: χ² = Σ (observed − expected)²/expected over branches and classes,
    or F = (variance between the branches / its freedom) / (variance within them / its freedom).
    """
    parent, children, weight = tree.parent[1:], tree.summary[1:], tree.weight
    freedom = np.maximum(np.bincount(parent, minlength=len(tree)) - 1.0, 0)
    share = np.append(1, weight[1:] / weight[parent])
    with np.errstate(divide="ignore", invalid="ignore"):
        if tree.classes:
            expected = tree.summary[np.append(0, parent)] * share[:, None]
            cells = np.nan_to_num(np.square(children - expected[1:]) / expected[1:])
            chi_squared = sum_by(parent, cells.sum(axis=1), len(tree))
            freedom *= np.count_nonzero(tree.summary, axis=1) - 1
            p = np.nan_to_num(chdtrc(freedom, chi_squared), nan=1)
            return SignificanceTests(chi_squared, (freedom,), p, expected)
        parts = np.square(children[:, MEAN] - tree.summary[parent, MEAN]), children[:, VARIANCE]
        between, within = (sum_by(parent, share[1:] * part, len(tree)) for part in parts)
        left = tree.rows - freedom - 1
        f = (between / freedom) / (within / left)
        p = np.nan_to_num(fdtrc(freedom, left, f), nan=1)
        return SignificanceTests(f, (freedom, left), p, np.column_stack([between, within]))


def losses_as_leaves(tree: Tree, reached: Ints, y: Floats, w: Floats) -> tuple[Floats, Floats]:
    """What each node gets wrong: of all the rows that pass it, and of those that end there."""
    as_leaf, nodes = np.zeros(len(tree)), reached

    def loss(nodes: Ints, y: Floats, w: Floats) -> Floats:
        miss = tree.prediction[nodes] - y
        return w * (miss != 0 if tree.classes else miss**2)

    ending = sum_by(reached, loss(reached, y, w), len(tree))
    while len(nodes):
        np.add.at(as_leaf, nodes, loss(nodes, y, w))
        below = nodes > 0
        nodes, y, w = tree.parent[nodes[below]], y[below], w[below]
    return as_leaf, ending


def prunable(tree: Tree, reached: Ints, y: Floats, w: Floats) -> tuple[Bools, Floats, Floats]:
    """Reduced-error pruning, from the leaves up: a node closes if that does no worse on these rows.

    Also gives each node's loss as a leaf, and with what is left of its branches.
    """
    as_leaf, as_branches = losses_as_leaves(tree, reached, y, w)
    for level in tree.levels[:0:-1]:
        np.add.at(as_branches, tree.parent[level], np.minimum(as_leaf[level], as_branches[level]))
    return (as_leaf <= as_branches * (1 + 1e-12)) & (tree.feature >= 0), as_leaf, as_branches
