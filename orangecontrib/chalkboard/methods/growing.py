"""Libraries choose the splits, on coded columns. This turns their trees into ours."""

import json
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from .arrays import Bools, Floats, Ints
from .coding import Coded, midpoints
from .trees import NO, PAIRS, YES, Trees, leaf_only

#: Up to this many cells scikit-learn is as quick as xgboost, and it adds up in double precision.
MOST_CELLS_FOR_SKLEARN = 7_000
#: xgboost writes out all of a booster's trees at once, and slicing one off is slower still.
TREES_A_BOOSTER = 8

#: A boosting loop: it yields the numbers to fit, and is sent the tree fitted to them.
Loop: TypeAlias = Generator[Floats, Trees, None]


def from_cuts(
    coded: Coded,
    column: Ints,
    cut: Floats,
    unknown_yes: Bools,
    children: Ints,
    gain: Floats,
    weight: Floats,
) -> Trees:
    """A tree whose nodes answer yes to the codes of `column` up to `cut`; −1 marks a leaf."""
    asks = column >= 0
    c = np.maximum(column, 0)
    last = coded.starts[c + 1] - coded.starts[c] - 1
    code = coded.starts[c] + np.clip(np.floor(cut), 0, last).astype(np.intp)
    threshold = midpoints(coded.high[code], coded.low[np.minimum(code + 1, len(coded.low) - 1)])
    is_category = asks & (coded.category[c] >= 0)
    threshold = np.where(is_category, coded.category[c], threshold)
    # Where training saw no unknown value, one goes the way that most rows went.
    heavier_yes = weight[children[:, YES]] >= weight[children[:, NO]]
    unknown_yes = np.where(coded.has_unknown[c], unknown_yes, heavier_yes)
    if (only_known := asks & ((cut >= last) | (cut < 0))).any():
        children = np.where((only_known & (cut < 0))[:, None], children[:, ::-1], children)
        threshold[only_known], is_category[only_known], unknown_yes[only_known] = (
            np.inf,
            False,
            False,
        )
    feature = np.where(asks, coded.feature[c], -1).astype(np.int32)
    value, output = np.zeros(len(c)), np.zeros(len(c), dtype=np.int16)
    return Trees(
        np.array([0, len(c)]),
        feature,
        threshold,
        is_category,
        unknown_yes,
        children.astype(np.int32),
        gain,
        weight,
        value,
        output,
    )


def centred(trees: Trees, columns: Floats, learnt: Bools | None = None) -> Trees:
    """With each threshold moved to halfway between its node's own neighbouring values.

    `learnt` is trees by rows, if each tree saw only some of the rows.
    """
    # Column YES holds the greatest value that said yes; column NO, minus the least that said no.
    nearest = np.full((len(trees.feature), 2), -np.inf)
    step = max(1, PAIRS // columns.shape[1])
    for first in range(0, len(trees), step):
        some, own = trees[first : first + step], nearest[trees.starts[first] :].reshape(-1)
        for places, nodes, values, yes in some.descend(
            columns, np.empty((len(some), columns.shape[1]), np.intp)
        ):
            signed = np.fmax(np.where(yes, values, -values), -np.inf)  # fmax drops the unknown
            if learnt is not None:
                signed[~learnt[first:].reshape(-1)[places]] = -np.inf
            np.maximum.at(own, 2 * nodes + yes, signed)
    below, above = nearest[:, YES], -nearest[:, NO]
    movable = np.flatnonzero(np.isfinite(below) & np.isfinite(above) & ~trees.is_category)
    threshold = trees.threshold.copy()
    threshold[movable] = midpoints(below[movable], above[movable])
    return replace(trees, threshold=threshold)


def from_sklearn(coded: Coded, fitted: Any) -> Trees:
    """`fitted` is a tree's documented `tree_` structure."""
    asks = fitted.children_left >= 0
    children = np.column_stack([fitted.children_right, fitted.children_left]).clip(min=0)
    weight = fitted.weighted_n_node_samples.copy()
    error = fitted.impurity * weight
    gain = np.where(asks, error - error[children].sum(axis=1), 0).clip(min=0)
    column = np.where(asks, fitted.feature, -1)
    return from_cuts(
        coded, column, fitted.threshold, fitted.missing_go_to_left > 0, children, gain, weight
    )


@cache
def load_xgboost() -> Any:
    """The module, or None. A missing native library raises a ValueError, not an ImportError."""
    try:
        import xgboost
    except Exception:
        return None
    return xgboost


def grow_in_turn(coded: Coded, w: Floats, depth: int, loop: Loop) -> None:
    """Answers each set of numbers that `loop` yields with a least-squares tree, until it ends."""
    unit = w.mean()
    w = w / unit
    pending, size = next(loop, None), 1.0

    def target() -> Floats:
        """Scaled to a largest value of 1, since both libraries take small gains for none."""
        nonlocal size
        assert pending is not None
        size = float(max(pending.max(), -pending.min())) or 1.0
        return pending / size

    def deliver(tree: Trees) -> bool:
        nonlocal pending
        try:
            pending = loop.send(
                replace(tree, gain=tree.gain * (size * size), weight=tree.weight * unit)
            )
        except StopIteration:
            return True
        return False

    if pending is None:
        return
    if not len(coded.codes):
        while not deliver(leaf_only(len(w))):
            pass
    elif coded.codes.size > MOST_CELLS_FOR_SKLEARN and load_xgboost():
        _with_xgboost(coded, w, depth, target, deliver)
    else:
        x, unknown = coded.as_float32("F"), bool(coded.has_unknown.any())
        grower = DecisionTreeRegressor(max_depth=depth, random_state=np.random.RandomState(0))
        # Only the input check looks for unknown values.
        while not deliver(
            from_sklearn(coded, grower.fit(x, target(), w, check_input=unknown).tree_)
        ):
            pass


def _with_xgboost(
    coded: Coded,
    w: Floats,
    depth: int,
    target: Callable[[], Floats],
    deliver: Callable[[Trees], bool],
) -> None:
    """With the weights for Hessians and no penalty, xgboost's gain is that of least squares."""
    xgboost = load_xgboost()
    hessians = w.astype(np.float32)
    downhill = -hessians

    finished = False

    class Deliver(xgboost.callback.TrainingCallback):  # type: ignore[name-defined]
        def after_iteration(self, model: Any, epoch: int, evals_log: object) -> bool:
            nonlocal finished
            dump = model.get_dump(with_stats=True, dump_format="json")[-1]
            finished = deliver(_from_dump(coded, json.loads(dump)))
            return finished

    def objective(*_: object) -> tuple[object, object]:
        gradients = target().astype(np.float32)
        gradients *= downhill
        return gradients, hessians

    settings = {
        "tree_method": "hist",
        "max_bin": int(np.diff(coded.starts).max()) + 1,
        "max_depth": depth,
        "reg_lambda": 0,
        "min_child_weight": float(hessians.min()) / 2,
        "base_score": 0,
        "disable_default_eval_metric": True,
        "nthread": 1,  # with more, one busy core makes it many times slower
    }
    x = xgboost.DMatrix(coded.as_float32("C"), nthread=1)
    while not finished:
        xgboost.train(
            settings, x, TREES_A_BOOSTER, obj=objective, callbacks=[Deliver()], verbose_eval=False
        )


def _from_dump(coded: Coded, root: dict[str, Any]) -> Trees:
    nodes, rows = [root], []
    for node in nodes:  # grows as children are found
        if "leaf" in node:
            rows.append((-1, 0, False, 0, 0, 0, node["cover"]))
            continue
        # xgboost says yes below the condition.
        cut, unknown_yes = np.ceil(node["split_condition"]) - 1, node["missing"] == node["yes"]
        rows.append(
            (
                int(node["split"][1:]),
                cut,
                unknown_yes,
                len(nodes) + 1,
                len(nodes),
                node["gain"],
                node["cover"],
            )
        )
        nodes += sorted(node["children"], key=lambda child: child["nodeid"] != node["yes"])
    table = np.array(rows, dtype=float)
    column, children = table[:, 0].astype(np.intp), table[:, 3:5].astype(np.intp)
    return from_cuts(
        coded, column, table[:, 1], table[:, 2] > 0, children, table[:, 5], table[:, 6]
    )
