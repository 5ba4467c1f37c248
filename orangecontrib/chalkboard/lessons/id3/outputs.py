"""A tree's candidates and rules, in full, as Orange tables."""

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

from ...learners.tree_nodes import branch_words, joining_word
from ...methods.arrays import finite
from ...methods.id3.tree import Tree
from ..dataset import Dataset

SCORES = Domain(
    [
        *map(ContinuousVariable, ("Split", "Depth", "Rows", "Score", "Threshold")),
        DiscreteVariable("Chosen", ("No", "Yes")),
    ],
    None,
    [StringVariable("Node"), StringVariable("Feature")],
)
RULES = Domain(
    [ContinuousVariable("Rows"), ContinuousVariable("Depth")],
    None,
    [StringVariable("If"), StringVariable("Then")],
)


def _conditions(tree: Tree, dataset: Dataset) -> list[str]:
    """For every node. A later cut replaces an earlier one on the same side of the same feature."""
    found: list[dict[tuple[int, int], str]] = [{}]
    for above, branch in zip(tree.parent[1:].tolist(), tree.branch[1:].tolist(), strict=True):
        j, threshold = int(tree.feature[above]), tree.threshold[above]
        var = dataset.features[j]
        words = branch_words(var, threshold, branch, tree.unknown)
        text = f"{var.name}{joining_word(threshold, branch, tree.unknown)}{words}"
        found.append({**found[above], (j, branch): text})
    return [" and ".join(parts.values()) or "always" for parts in found]


def score_table(tree: Tree, dataset: Dataset) -> Table:
    split, feature = np.nonzero(np.isfinite(tree.scores))
    node = tree.splits[split]
    columns = (
        split + 1,
        tree.depth[node],
        tree.rows[node],
        tree.scores[split, feature],
        tree.thresholds[split, feature],
        tree.feature[node] == feature,
    )
    places = np.array(_conditions(tree, dataset), dtype=object)
    names = np.array([var.name for var in dataset.features], dtype=object)
    metas = np.column_stack([places[node], names[feature]])
    table = Table.from_numpy(SCORES, finite(np.column_stack(columns)), metas=metas)
    table.name = "Scores"
    return table


def rule_table(tree: Tree, dataset: Dataset) -> Table:
    leaves, places = np.flatnonzero(tree.feature < 0), _conditions(tree, dataset)
    said = (
        dataset.target.values[int(a)] if tree.classes else f"{a:.10g}" for a in tree.answer[leaves]
    )
    metas = [
        (places[leaf], f"{dataset.target.name} = {a}") for leaf, a in zip(leaves, said, strict=True)
    ]
    numbers = np.column_stack([tree.rows[leaves], tree.depth[leaves]]).astype(float)
    table = Table.from_numpy(RULES, numbers, metas=np.array(metas, dtype=object))
    table.name = "Rules"
    return table
