"""One feature at a time: a threshold to try, the search, the ranking, and unequal costs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...learners.evaluation import Baseline
from ...methods.thresholds import FeatureRanking, ThresholdRule
from ...working.abridging import listed, more, the_other, with_more
from ...working.blocks import Block, Grid, Text
from ...working.chart import Chart, Line
from ...working.commands import Replay
from ...working.inline import Inline, Link, Spoiler, plain, say, sentences
from ...working.numbers import about, counted, number, percent
from ..bars import MOST_LABELS, Bar, bar_chart
from ..dataset import Dataset, value_of
from ..errors import baseline_note
from ..plane import ScatterPlane, class_legend
from .counting import BEST, TRIED, commonest, error_keys, mistakes
from .search import ThresholdSearch, loss_name
from .state import ThresholdState, choose_feature

#: So many of the best features have their rows drawn along them.
MOST_STRIPS = 3
MOST_VALUES, MOST_FEATURES, MOST_TIED = 8, 10, 4


def in_words(dataset: Dataset, rule: ThresholdRule, cut: Inline | None = None) -> Inline:
    """A threshold rule as a sentence. `cut` is how to write its threshold, if not plainly."""
    low, high = map(dataset.klass, rule.branch_classes.labels[:2])
    text = "If {clue} is below {cut}, say {low}. Otherwise say {high}."
    if low == high:
        text = "Both sides of {clue} {cut} give the same answer, so every row is called {low}."
    cut = cut or dataset.threshold(rule.feature, rule.threshold or 0)
    return say(text, clue=dataset.feature(rule.feature), cut=cut, low=low, high=high)


def _mistakes(dataset: Dataset, rule: ThresholdRule, name: str) -> Iterator[Block]:
    return mistakes(dataset, rule.branch_classes, lambda: rule.branches(dataset.table.X), name)


def try_threshold(search: ThresholdSearch, threshold: float) -> Iterator[Block]:
    """The step in which the student drags a threshold."""
    dataset, rule = search.dataset, search.rule_at(threshold)
    branches = rule.branch_classes
    idea = say(
        "The simplest classifier cuts one clue at a **threshold**, and gives each side its "
        "cheapest answer, counting the costs."
        if branches.unequal_costs
        else "The simplest classifier cuts one clue at a **threshold**, and gives each side its "
        "majority class."
    )
    yield Text(sentences(idea, in_words(dataset, rule)))
    yield from _mistakes(dataset, rule, TRIED)
    if (unknown := branches.weights[:, -1].sum()) > 0:
        note = "Rows where it is unknown ({rows}) go their own way, and are called {klass}."
        klass = dataset.klass(branches.labels[-1])
        yield Text(say(note, rows=about(number(unknown)), klass=klass), "note")
    hint = "Drag the line in the picture. How low can you get the {}?"
    yield Text(say(hint, "cost" if branches.unequal_costs else "error"), "hint")
    yield search.histograms(threshold, TRIED)


def play_search(search: ThresholdSearch, played: float) -> Iterator[Block]:
    """The step that tries every threshold. `played` runs from 0 to 1, where it has settled."""
    dataset, drawn, tied, done = search.dataset, search.drawn, search.tied, played >= 1
    at = search.best if done else float(search.thresholds[drawn[int(played * len(drawn))]])
    text = (
        "The mistakes change only when the threshold passes a value. So try each midpoint between "
        "neighbouring values, {} in all, and keep the best. This search is the **training**."
    )
    yield Text(say(text, f"{len(search.thresholds):,}"))
    if done:
        yield Text(say("The best threshold is {}.", search.answer()), "result")
    else:
        yield Text(say("Trying {}.", dataset.threshold(search.j, at)), "note")
    yield from _mistakes(dataset, search.rule_at(at), BEST)
    if done and len(tied) > 1:
        cuts = [dataset.threshold(search.j, t) for t in search.thresholds[tied[:MOST_TIED]]]
        named = listed([*cuts, more(len(tied) - MOST_TIED)] if len(tied) > MOST_TIED else cuts)
        yield Text(say("**A tie**: {} are equally good. The lowest is kept.", named), "warning")
    yield Text(Link("Play the search again", Replay(), button=True), "hint")
    yield search.histograms(at, BEST, search.answer_keys if done else ())
    yield search.curve(np.inf if done else at)


def one_r(dataset: Dataset, rule: ThresholdRule) -> Iterator[Block]:
    """The step for a categorical feature, or for a number with nothing to cut."""
    branches, clue = rule.branch_classes, dataset.feature(rule.feature)
    var, weights = dataset.features[rule.feature], branches.weights
    if var.is_discrete:
        idea = sentences(
            say("{} has categories, so it needs no threshold.", clue),
            "Each of its values gets its own cheapest answer, counting the costs."
            if branches.unequal_costs
            else "Each of its values gets its own majority class.",
            say("This is the **one rule**, or 1R."),
        )
        yield Text(idea)
    else:
        yield Text(
            say("{} has no two different values, so there is nothing to cut.", clue), "warning"
        )
    taken, classes = np.flatnonzero(weights.any(axis=0)), commonest(dataset, branches.totals)
    shown = np.sort(taken[np.argsort(-weights[:, taken].sum(axis=0), kind="stable")[:MOST_VALUES]])
    rest = np.setdiff1d(dataset.classes, classes)
    #: The column of the classes that are not written out, if there are any.
    others = {the_other(len(rest)): weights[rest].sum(axis=0)} if len(rest) else {}

    def name(b: int) -> Inline:
        if b == weights.shape[1] - 1:
            return "unknown"
        return value_of(var, b) if var.is_discrete else "known"

    def cell(b: int, k: int) -> Inline:
        return dataset.link(
            about(number(weights[k, b])),
            (name(b), " and ", dataset.is_class(k)),
            lambda: (rule.branches(dataset.table.X) == b) & (dataset.y == k),
        )

    def row(b: int) -> tuple[Inline, ...]:
        counts = *(cell(b, k) for k in classes), *(about(number(n[b])) for n in others.values())
        return name(b), *counts, dataset.klass(branches.labels[b])

    header = clue, *map(dataset.klass, classes), *others, "Say"
    yield Grid(header, with_more([row(b) for b in shown], len(taken) - len(shown)))
    yield from _mistakes(dataset, rule, TRIED)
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
    yield bar_chart((say("Rows by {}\u2003", clue), class_legend(dataset, classes)), groups)


def rank(
    dataset: Dataset, ranking: FeatureRanking, rule: ThresholdRule, search: ThresholdSearch | None
) -> Iterator[Block]:
    """The step that ranks the features by their best rules."""
    yield Text(
        "Run the same search on every clue, and rank them. A better clue helps more than any care "
        "over the threshold of a poor one."
    )
    chosen, branches, shown = (
        rule.feature,
        rule.branch_classes,
        ranking.order[:MOST_FEATURES].tolist(),
    )
    if chosen not in shown:
        shown[-1] = chosen
    rows, bars = [], []
    for j in shown:
        threshold, loss = ranking.thresholds[j], ranking.losses[j]
        cut: Inline = "one rule" if threshold is None else "none"
        if threshold is not None and np.isfinite(threshold):
            cut = search.answer() if search and j == chosen else dataset.threshold(j, threshold)
        keys = error_keys(BEST if search else TRIED) if j == chosen else ()
        name, pick = dataset.feature(j), choose_feature(dataset.features[j].name)
        rows.append((Link(name, pick), cut, Spoiler(keys, percent(loss), "…")))
        bar = Bar(loss, percent(loss), "accent" if j == chosen else "muted", keys, pick)
        bars.append((plain(name), [bar]))
    yield Grid(("Clue", "Best threshold", loss_name(branches)), tuple(rows), (shown.index(chosen),))
    if not branches.unequal_costs:
        yield baseline_note(dataset, Baseline.on_weights(branches.totals))
    if len(dataset.features) > len(shown):
        yield Text(f"The Ranking output has all {counted(len(dataset.features), 'clue')}.", "hint")
    yield Text("Click a clue to use it in the other steps.", "hint")
    cut_ones = [
        j
        for j in shown[:MOST_STRIPS]
        if np.isfinite(ranking.thresholds[j] or 0) and ranking.thresholds[j] is not None
    ]
    if len(cut_ones) < min(len(shown), MOST_STRIPS) or len(dataset.classes) > MOST_STRIPS:
        yield bar_chart(f"{loss_name(branches)} on the training rows. Shorter is better.", bars)
        return
    for j, (_, _, shown_loss) in zip(cut_ones, rows, strict=False):
        asked = search.answer_keys if search and j == chosen else ()
        yield _strip(
            dataset, j, ranking.thresholds[j] or 0, (f"{loss_name(branches)}: ", shown_loss), asked
        )


def _strip(
    dataset: Dataset, j: int, threshold: float, caption: Inline, spoils: tuple[str, ...]
) -> Chart:
    """The rows along one feature, class by class, with its best threshold."""
    plane = ScatterPlane(dataset, j, None, None)
    y_axis = replace(plane.y_axis, title="", column=None)
    line = Line([threshold] * 2, [y_axis.low, y_axis.high], "accent", spoils=spoils)
    marks = *plane.fences(), *plane.points(), line
    return Chart(caption, replace(plane.x_axis, column=None), y_axis, marks, aspect=2.6)


def unequal_costs(search: ThresholdSearch) -> Iterator[Block]:
    """The step that repeats the search with one class's mistakes made dearer."""
    dataset, costly, klass = search.dataset, search.costly, search.dataset.klass(search.costly)
    text = (
        "Some mistakes hurt more than others. Suppose that each {} called something else **costs** "
        "several times as much as any other mistake. The search then minimises the cost, and "
        "protects that class: the threshold may move, or a side may change its answer."
    )
    yield Text(say(text, klass))
    choice = ThresholdState.feature.to(dataset.features[search.j].name)
    choice += ThresholdState.costly.to(dataset.target.values[costly])
    rows = []
    for cost, rule in search.by_cost.items():
        missed, is_best = rule.branch_classes.missed, rule.threshold == search.best
        wrong = (about(number(value)) for value in (missed[costly], missed.sum() - missed[costly]))
        figures = *wrong, percent(rule.branch_classes.error)
        keys = error_keys(BEST) if is_best else ()
        cut = search.answer() if is_best else dataset.threshold(search.j, rule.threshold or 0)
        link = Link(f"×\u202f{cost:g}", choice + ThresholdState.cost.to(cost))
        rows.append((link, cut, *(Spoiler(keys, figure, "…") for figure in figures)))
    header = "Cost", "Threshold", ("Wrong", "\n", klass), ("Other", "\n", "mistakes"), "Error"
    yield Grid(header, tuple(rows), (list(search.by_cost).index(search.costs[costly]),))
    yield Text("The error may rise while the cost falls.")
    yield Text("Click a cost to train with it. Choose the costly class on the left.", "hint")
    yield search.histograms(search.best, BEST, search.answer_keys)
    yield search.curve()
