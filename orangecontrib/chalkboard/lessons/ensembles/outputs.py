"""An ensemble's intermediate numbers, in full, as Orange tables and trees."""

from collections.abc import Callable

import numpy as np
from Orange.data import (
    ContinuousVariable,
    Domain,
    StringVariable,
    Table,
    Variable,
)
from Orange.data.util import get_unique_names
from Orange.tree import MappedDiscreteNode, Node, NumericNode, TreeModel

from ...learners.tree_nodes import threshold_words
from ...methods.adaboost import AdaBoost
from ...methods.arrays import Floats, Ints, finite, sum_by
from ...methods.bagging import Bagging, resample
from ...methods.boosting import Boosting
from ...methods.ensemble import Ensemble
from ...methods.trees import NO, YES, Trees, as_columns
from ..dataset import Dataset, same_rows
from ..errors import unseen_name
from .curves import ERROR, LOSS, LossCurves


def prediction_domain(record: Ensemble, dataset: Dataset) -> Domain:
    """The table's columns, and the round's figures as metas."""
    classes = [dataset.target.values[k] for k in dataset.classes]
    names = ["Prediction", *(f"P({name})" for name in classes)]
    if isinstance(record, Boosting):
        of = [f" ({name})" for name in classes[len(classes) == 2 :]] or [""]
        names += [f"{what}{which}" for what in ("Previous residual", "Residual") for which in of]
    elif not classes:
        names.append("Residual")
    if isinstance(record, AdaBoost | Bagging):
        names.append("Weight" if isinstance(record, AdaBoost) else "Times drawn")
    return dataset.domain_with(names, classes_first=bool(classes))


def prediction_table(record: Ensemble, dataset: Dataset, k: int, domain: Domain) -> Table:
    """After round `k`. A row that does not count has no residual, weight or draw."""
    scores = record.at_round(k).all_scores(dataset.table.X)
    estimates, used = record.estimates(scores, k), dataset.used
    y = np.searchsorted(record.classes, dataset.y[used]) if dataset.classes else dataset.y[used]
    own: list[Floats] = []
    if isinstance(record, Boosting):
        before = record.at_round(k - 1).all_scores(dataset.table.X) if k else scores * np.nan
        own += [
            row
            for part in (before, scores)
            for row in record.residuals(part[:, used], y.astype(float))
        ]
    elif not dataset.classes:
        own.append(y - estimates[0, used])
    if isinstance(record, AdaBoost):
        own.append(
            record.weights(
                dataset.weights[used] / dataset.weights.sum(), scores[:, used], y.astype(int), k
            )
        )
    elif isinstance(record, Bagging):
        own.append(resample(record.seed, k, len(used)).astype(float) * (k > 0))
    extra = np.full((len(own), len(dataset)), np.nan)
    extra[:, used] = own
    labels = [record.classes[record.labels(estimates)]] if dataset.classes else []
    return dataset.table_with(domain, [*labels, *estimates, *extra], f"Round {k}")


def loss_table(record: Ensemble, curves: LossCurves) -> Table:
    columns: dict[str, Floats] = {"Round": np.arange(record.rounds + 1, dtype=np.float64)}
    measures = {curves.name: curves.measure} | (
        {"Error": ERROR} if len(record.classes) and curves.measure == LOSS else {}
    )
    for name, measure in measures.items():
        columns[f"{name} (training)"] = curves.training[measure]
        columns[f"{name} ({unseen_name(curves.method)})"] = (
            curves.unseen[measure] if curves.unseen_rows else curves.unseen[measure] * np.nan
        )
    by_round: dict[str, Floats] = {}
    if isinstance(record, AdaBoost):
        by_round = {"Weighted error ε": record.errors, "Say α": record.alphas}
    elif isinstance(record, Bagging):
        by_round = {
            "Out-of-bag error": record.out_of_bag_errors,
            "This tree's out-of-bag error": record.member_errors,
        }
    columns |= {name: np.append(np.nan, values) for name, values in by_round.items()}
    table = Table.from_numpy(
        Domain([ContinuousVariable(name) for name in columns]),
        finite(np.column_stack(list(columns.values()))),
    )
    table.name = "Losses"
    return table


def importance_table(record: Ensemble, dataset: Dataset, k: int) -> Table:
    shares = record.trees_of(0, k).importances(len(dataset.features))
    order = np.argsort(-shares, kind="stable")
    domain = Domain([ContinuousVariable("Importance")], None, [StringVariable("Feature")])
    table = Table.from_numpy(
        domain,
        shares[order, None],
        metas=np.array([[dataset.features[j].name] for j in order], dtype=object),
    )
    table.name = "Importances"
    return table


def tree_model(record: Ensemble, dataset: Dataset, k: int, output: int) -> TreeModel:
    """The tree of round `k` for Tree Viewer, with the rows and the target that it learnt from."""
    tree, used = record.trees[(k - 1) * record.per_round + output], dataset.used
    data, w = dataset.table[used], dataset.weights[used]
    y, target = dataset.y[used], dataset.target
    labels = np.searchsorted(record.classes, y)
    if isinstance(record, Bagging):
        rows = np.repeat(np.arange(len(used)), resample(record.seed, k, len(used)))
        data, y, w = data[rows], y[rows], w[rows]
    elif isinstance(record, AdaBoost):
        w = record.weights(
            w / w.sum(), record.at_round(k - 1).all_scores(data.X), labels, k - 1
        ) * len(w)
    elif isinstance(record, Boosting):
        y = record.residuals(
            record.at_round(k - 1).all_scores(data.X),
            labels.astype(float) if dataset.classes else y,
        )[output]
        target = ContinuousVariable(get_unique_names(data.domain, "Residual"))
    data = same_rows(data, Domain(data.domain.attributes, target, data.domain.metas), y, data.metas)

    def value(rows: Ints) -> Floats:
        if target.is_discrete:
            return sum_by(y[rows].astype(np.intp), w[rows], len(target.values))
        mean = np.average(y[rows], weights=w[rows])
        return np.array([mean, np.average(np.square(y[rows] - mean), weights=w[rows])])

    model = TreeModel(
        data, _node(tree, 0, as_columns(data.X), np.arange(len(data)), dataset.features, value)
    )
    _describe(model.root)
    model.name = f"Tree {k}"
    return model


def _node(
    tree: Trees,
    at: int,
    columns: Floats,
    rows: Ints,
    features: tuple[Variable, ...],
    value: Callable[[Ints], Floats],
) -> Node:
    j, threshold = int(tree.feature[at]), float(tree.threshold[at])
    yes = tree.answer(np.full(len(rows), at), columns[j, rows])
    if j < 0 or yes.all() or not yes.any():
        node = Node(None, None, value(rows))
    else:
        if features[j].is_discrete:
            says_no = (np.arange(len(features[j].values)) != threshold) & tree.is_category[at]
            node = MappedDiscreteNode(features[j], j, says_no.astype(np.int16), value(rows))
        else:  # Orange's first branch is "≤", so it gets the last number below ours.
            node = NumericNode(features[j], j, float(np.nextafter(threshold, -np.inf)), value(rows))
            node.our_threshold = threshold
        branches = ((YES, rows[yes]), (NO, rows[~yes]))
        node.children = [
            _node(tree, int(tree.children[at, answer]), columns, own, features, value)
            for answer, own in branches
        ]
    node.subset = rows
    return node


def _describe(node: Node) -> None:
    """Orange would round a threshold to the column's decimals, and knows no branch for unknowns."""
    if isinstance(node, NumericNode):
        text = threshold_words(node.attr, node.our_threshold)
        words = ("known", "unknown") if np.isinf(node.our_threshold) else (f"< {text}", f"≥ {text}")
        node.children[0].description, node.children[1].description = words
    elif isinstance(node, MappedDiscreteNode) and not node.children[1].condition:
        node.children[1].description = "unknown"
    for child in node.children:
        _describe(child)
