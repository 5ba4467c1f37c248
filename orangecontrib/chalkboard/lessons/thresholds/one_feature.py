"""One feature at a time: a threshold to try, the search, the ranking, and unequal costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...learners.evaluation import Baseline
from ...methods.arrays import Floats, Ints
from ...methods.thresholds import ThresholdRule, ranking
from ...working.abridging import listed
from ...working.commands import Replay
from ...working.inline import Blank, Command, Inline, Link, plain, say
from ...working.numbers import about, counted, number, percent
from ...working.steps import Block, Grid, Text
from ..bars import MOST_LABELS, Bar, bar_chart
from ..dataset import Dataset, value_of
from ..errors import baseline_note
from ..plane import class_legend
from .counting import commonest, error_share, majority, mistakes, priced, unknown_note
from .search import ThresholdSearch
from .state import ThresholdState, choose_feature

MOST_VALUES, MOST_FEATURES = 8, 10


def rule_words(dataset: Dataset, rule: ThresholdRule) -> Inline:
    low, high = (dataset.klass(k) for k in rule.branch_classes.labels[:2])
    shown = dataset.threshold(rule.feature, rule.threshold or 0)
    if rule.branch_classes.labels[0] == rule.branch_classes.labels[1]:
        return say(
            "Both sides of {} {} give the same answer, so every row is called {}.",
            dataset.feature(rule.feature),
            shown,
            low,
        )
    return say(
        "If {} is below {}, say {}. Otherwise say {}.",
        dataset.feature(rule.feature),
        shown,
        low,
        high,
    )


def try_threshold(search: ThresholdSearch, threshold: float) -> Iterator[Block]:
    dataset, rule = search.dataset, search.rule_at(threshold)
    yield Text(
        say(
            "The simplest classifier cuts one clue at a **threshold**, and gives each side its "
            "{}. {}",
            majority(dataset, rule.branch_classes),
            rule_words(dataset, rule),
        )
    )
    yield from mistakes(
        dataset, rule.branch_classes, lambda: rule.branches(dataset.table.X), "tried"
    )
    yield from unknown_note(dataset, rule.branch_classes)
    yield Text(
        "Drag the line in the picture. How low can you get the "
        f"{'cost' if priced(dataset, rule.branch_classes) else 'error'}?",
        "hint",
    )
    yield search.histograms(rule, ("tried mistakes",))


def play_search(search: ThresholdSearch, progress: float) -> Iterator[Block]:
    """`progress` runs from 0 to 1, where the search has settled."""
    dataset, count, done = search.dataset, len(search.thresholds), progress >= 1
    at = (
        search.best
        if done
        else float(search.thresholds[search.drawn[int(progress * len(search.drawn))]])
    )
    rule = search.rule_at(at)
    yield Text(
        say(
            "The mistakes change only when the threshold passes a value. So try each midpoint "
            "between neighbouring values, {} in all, and keep the best. This search is the "
            "**training**.",
            f"{count:,}",
        )
    )
    shown = dataset.threshold(search.j, at)
    secret = ("best threshold",) * (
        done and len(search.tied) == 1 and not dataset.features[search.j].is_time
    )
    if secret:
        shown = Blank(secret[0], "The best threshold", number(at).value, shown, exact=True)
    yield Text(
        say("{} {}.", "The best threshold is" if done else "Trying", shown),
        "result" if done else "note",
    )
    yield from mistakes(
        dataset, rule.branch_classes, lambda: rule.branches(dataset.table.X), "best"
    )
    if done and len(search.tied) > 1:
        tied = listed(
            [
                *(dataset.threshold(search.j, t) for t in search.thresholds[search.tied[:4]]),
                *[f"{len(search.tied) - 4:,} more"] * (len(search.tied) > 4),
            ]
        )
        yield Text(say("**A tie**: {} are equally good. The lowest is kept.", tied), "warning")
    yield Text(Link("Play the search again", Replay(), button=True), "hint")
    chart = search.histograms(rule, ("best mistakes",), draggable=False)
    yield replace(
        chart, marks=tuple(replace(mark, spoils=mark.spoils + secret) for mark in chart.marks)
    )
    curve = search.curve(np.inf if done else at)
    yield replace(curve, marks=tuple(replace(mark, spoils=("best error",)) for mark in curve.marks))


def one_r(dataset: Dataset, rule: ThresholdRule) -> Iterator[Block]:
    """A categorical feature, or a number with nothing to cut."""
    j, weights, labels = rule.feature, rule.branch_classes.weights, rule.branch_classes.labels
    var, classes = dataset.features[j], commonest(dataset, weights.sum(axis=1))
    if var.is_discrete:
        yield Text(
            say(
                "{} has categories, so it needs no threshold. Each of its values gets its own "
                "{}. This is the **one rule**, or 1R.",
                dataset.feature(j),
                majority(dataset, rule.branch_classes),
            )
        )
    else:
        yield Text(
            say("{} has no two different values, so there is nothing to cut.", dataset.feature(j)),
            "warning",
        )
    taken = np.flatnonzero(weights.any(axis=0))
    shown = np.sort(taken[np.argsort(-weights[:, taken].sum(axis=0), kind="stable")[:MOST_VALUES]])

    def name(b: int) -> Inline:
        return (
            "unknown"
            if b == weights.shape[1] - 1
            else value_of(var, b)
            if var.is_discrete
            else "known"
        )

    def cell(b: int, k: int) -> Inline:
        return dataset.link(
            about(number(weights[k, b])),
            (name(b), " and ", dataset.is_class(k)),
            lambda: (rule.branches(dataset.table.X) == b) & (dataset.y == k),
        )

    rest = np.setdiff1d(dataset.classes, classes)
    more = len(rest) > 0
    rows: list[tuple[Inline, ...]] = [
        (
            name(b),
            *(cell(b, k) for k in classes),
            *[about(number(weights[rest, b].sum()))] * more,
            dataset.klass(labels[b]),
        )
        for b in shown
    ]
    if len(taken) > len(shown):
        rows.append((f"{len(taken) - len(shown):,} more", *["…"] * (len(classes) + more + 1)))
    yield Grid(
        (dataset.feature(j), *map(dataset.klass, classes), *["others"] * more, "Say"), tuple(rows)
    )
    yield from mistakes(
        dataset, rule.branch_classes, lambda: rule.branches(dataset.table.X), "tried"
    )
    if len(taken) > max(len(dataset.used) / 2, 5):
        yield Text(
            "Nearly every row has its own value, so this rule only remembers the rows. It will be "
            "useless on new ones.",
            "warning",
        )
    groups = [
        (plain(name(b)), [Bar(weights[k, b], plain(number(weights[k, b])), k) for k in classes])
        for b in shown[: max(2, MOST_LABELS // len(classes))]
    ]
    yield bar_chart(
        (say("Rows by {}\u2003", dataset.feature(j)), class_legend(dataset, classes)), groups
    )


@dataclass(frozen=True)
class FeatureRanking:
    """Each feature's best threshold, and its loss as a share."""

    thresholds: list[float | None]
    losses: Floats

    @property
    def order(self) -> Ints:
        return ranking(self.losses, 1)


def other_features(dataset: Dataset, found: FeatureRanking, rule: ThresholdRule) -> Iterator[Block]:
    yield Text(
        "Run the same search on every clue, and rank them. A better clue helps more than any care "
        "over the threshold of a poor one."
    )
    chosen, equal_costs = rule.feature, not priced(dataset, rule.branch_classes)
    baseline = Baseline.on_weights(rule.branch_classes.weights.sum(axis=1))
    shown = found.order[:MOST_FEATURES].tolist()
    if chosen not in shown:
        shown[-1] = chosen

    def pick(j: int) -> Command:
        return choose_feature(dataset.features[j].name)

    def cut(j: int) -> Inline:
        threshold = found.thresholds[j]
        return (
            "one rule"
            if threshold is None
            else "none"
            if np.isinf(threshold)
            else dataset.threshold(j, threshold)
        )

    rows = tuple(
        (Link(dataset.feature(j), pick(j)), cut(j), percent(found.losses[j])) for j in shown
    )
    measure = "Error" if equal_costs else "Share of the cost"
    yield Grid(("Clue", "Best threshold", measure), rows, (shown.index(chosen),))
    if equal_costs:
        yield baseline_note(dataset, baseline)
    if len(dataset.features) > len(shown):
        yield Text(f"The Ranking output has all {counted(len(dataset.features), 'clue')}.", "hint")
    yield Text("Click a clue to use it in the other steps.", "hint")
    groups = [
        (
            plain(dataset.feature(j)),
            [
                Bar(
                    found.losses[j],
                    percent(found.losses[j]),
                    "accent" if j == chosen else "muted",
                    action=pick(j),
                )
            ],
        )
        for j in shown
    ]
    yield bar_chart(f"{measure} on the training rows. Shorter is better.", groups)


def unequal_costs(search: ThresholdSearch) -> Iterator[Block]:
    dataset, costly = search.dataset, search.costly
    yield Text(
        say(
            "Some mistakes hurt more than others. Suppose that each {} called something else "
            "**costs** several times as much as any other mistake. The search then minimises the "
            "cost, and protects that class: the threshold may move, or a side may change its "
            "answer.",
            dataset.klass(costly),
        )
    )
    priced_as = ThresholdState.feature.to(dataset.features[search.j].name)
    priced_as += ThresholdState.costly.to(dataset.target.values[costly])
    rows = []
    for cost, threshold in search.what_if.items():
        branch_classes = search.rule_at(threshold, search.costs_with(cost)).branch_classes
        missed = branch_classes.missed
        figures = (
            about(number(value)) for value in (missed[costly], missed.sum() - missed[costly])
        )
        rows.append(
            (
                Link(f"×\u202f{cost:g}", priced_as + ThresholdState.cost.to(cost)),
                dataset.threshold(search.j, threshold),
                *figures,
                percent(error_share(branch_classes)),
            )
        )
    header = (
        "Cost",
        "Threshold",
        ("Wrong", "\n", dataset.klass(costly)),
        ("Other", "\n", "mistakes"),
        "Error",
    )
    yield Grid(header, tuple(rows), (list(search.what_if).index(search.costs[costly]),))
    yield Text("The error may rise while the cost falls.")
    yield Text("Click a cost to train with it. Choose the costly class on the left.", "hint")
    yield search.histograms(search.rule_at(search.best), draggable=False)
    yield search.curve(np.inf)
