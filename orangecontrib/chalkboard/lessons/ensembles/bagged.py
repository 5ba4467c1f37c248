"""Bagging and random forests: the resample, its tree, and the vote."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ...methods.arrays import Bools, Ints
from ...methods.bagging import Bagging, resample
from ...working.chart import Chart, Points
from ...working.inline import Blank, Fraction, Inline, Link, Select, Swatch, joined, plain, say
from ...working.numbers import about, counted, equals, number, percent, relation, signed_terms
from ...working.steps import Block, Formula, Grid, LazyStep, Text
from ..errors import baseline_row
from . import pictures, rivals
from .context import EnsembleContext
from .curves import ERROR, Series, rounds_chart
from .tree_picture import LeafLabel, route, tree_chart

MOST_TERMS, MOST_CLASSES, MOST_ANSWERS = 5, 4, 6


def is_forest(record: Bagging) -> bool:
    return record.columns_per_split < record.columns


def start(context: EnsembleContext[Bagging]) -> Iterator[Block]:
    record = context.record
    verdict = "vote" if context.classes else "are averaged"
    yield Text(
        say(
            "One full tree learns its rows by heart, noise and all, so it changes a lot when the "
            "rows do. **Bagging** grows many, each on its own random resample. Then they {}, and "
            "their quirks cancel.",
            verdict,
        )
    )
    yield Text("No tree looks at any other. They could all be grown at the same time.")
    if is_forest(record):
        yield Text(
            say(
                "This is a **random forest**: each test may choose among only {} of the {} "
                "columns, picked at random. That makes the trees differ more.",
                f"{record.columns_per_split:,}",
                f"{record.columns:,}",
            ),
            "note",
        )
    everyone = context.dataset.link(
        counted(len(context.dataset.used), "row"),
        "all the rows",
        lambda: np.ones(len(context.dataset), dtype=bool),
    )
    estimate = context.estimate(0)
    guess = (
        context.klass(record.labels(estimate[:, None])[0])
        if context.classes
        else about(number(estimate[0]))
    )
    value = number(estimate.max())
    what = "The share of the commonest class" if context.classes else "The mean"
    blank = Blank("start", what, value.value, value)
    yield Text(
        say(
            "Before any tree, the best guess for all {} is {}.",
            everyone,
            (guess, ", whose share is ", about(blank))
            if context.classes
            else ("their mean, ", about(blank)),
        )
    )
    yield pictures.fit(context, 0, ("start",))


def error_of(context: EnsembleContext[Bagging], value: float) -> Inline:
    return percent(value) if context.classes else about(number(value))


def panel_chart(context: EnsembleContext[Bagging], at: int | None) -> Chart:
    """The panel against its members, both on rows that they never saw."""
    record, curves = context.record, context.curves
    rounds = np.arange(1, record.rounds + 1)
    series = [
        Series("each tree alone", record.member_errors, "muted", x=rounds, scattered=True),
        Series("the panel", record.out_of_bag_errors, "good", width=1.3, x=rounds),
    ]
    if curves is not None and curves.unseen_rows:
        series.append(
            Series("training", curves.training[ERROR, 1:], "ink", dashed=True, width=0.7, x=rounds)
        )
    measure = "Error" if context.classes else "Mean squared error"
    return rounds_chart("On rows left out:", measure, series, record.rounds, at)


class BaggingRound:
    def __init__(self, context: EnsembleContext[Bagging], k: int) -> None:
        self.context, self.k, self.record, self.dataset = (
            context,
            k,
            context.record,
            context.dataset,
        )
        self.tree = self.record.trees[k - 1]

    def pages(self) -> list[LazyStep]:
        return [
            LazyStep("resample", "A resample", self.resample_step),
            LazyStep("tree", "Its tree", self.tree_step),
            LazyStep(
                rivals.KEY, "Why that test won", partial(rivals.rivals_step, self.context, self.k)
            ),
            LazyStep("vote", "The vote" if self.context.classes else "The average", self.vote_step),
        ]

    @cached_property
    def drawn(self) -> Ints:
        """How often each row that counts was drawn."""
        return resample(self.record.seed, self.k, len(self.dataset.used))

    def rows_link(self, content: Inline, description: str, which: Bools) -> Inline:
        return Link(
            content, Select(f"{description} in round {self.k:,}", lambda: self.dataset.used[which])
        )

    def resample_step(self) -> Iterator[Block]:
        context, n, drawn = self.context, len(self.dataset.used), self.drawn
        yield Text(
            say(
                "Draw {} at random, putting each back before the next draw. Some come up twice or "
                "more, and about a third never do: those are **out of the bag**.",
                counted(n, "row"),
            )
        )
        rows = []
        for name, which in (
            ("left out", drawn == 0),
            ("drawn once", drawn == 1),
            ("drawn twice", drawn == 2),
            ("drawn more often", drawn > 2),
        ):
            listing = (
                [joined(", ", map(self.dataset.row_link, self.dataset.used[which]))]
                if n <= 30
                else []
            )
            rows.append(
                (name.capitalize(), self.rows_link(number(which.sum()), name, which), *listing)
            )
        yield Grid(("", "Rows", *["Which"] * (n <= 30)), tuple(rows), (0,))
        out = int(self.record.left_out[self.k - 1])
        share = number(out / n)
        blank = Blank(
            f"left out:{self.k}",
            "The share left out",
            share.value,
            (Fraction(number(out), number(n)), *equals(share)),
        )
        yield Formula(("share left out", "=", blank))
        yield Text("This tree never sees those rows, so they can test it for free.")
        times = drawn[np.searchsorted(self.dataset.used, context.sample.rows)]
        marks = list(context.plane.points(np.sqrt(times.clip(min=1))))
        marks = [
            m
            for mark in marks
            if isinstance(mark, Points)
            for m in self._hollow_if_left_out(mark, times)
        ]
        yield context.plane.chart(
            ("Bigger: drawn more often.\u2003", Swatch("muted", "ring"), "hollow: left out"), *marks
        )

    def _hollow_if_left_out(self, mark: Points, times: Ints) -> Iterator[Points]:
        out = times[np.searchsorted(self.context.sample.rows, np.asarray(mark.rows))] == 0
        for which in (out, ~out):
            x, y, size, rows = (
                np.asarray(part)[which] for part in (mark.x, mark.y, mark.size, mark.rows)
            )
            yield replace(
                mark, x=x, y=y, size=size, rows=rows, shape="hollow" if which is out else "class"
            )

    def says(self, leaf: int) -> Inline:
        return (
            self.context.klass(self.tree.output[leaf])
            if self.context.classes
            else about(number(self.tree.value[leaf]))
        )

    def tree_step(self) -> Iterator[Block]:
        context, tree = self.context, self.tree
        size = counted(int(np.sum(tree.feature < 0)), "leaf", "leaves")
        choice = (
            f", choosing each among {counted(self.record.columns_per_split, 'random column')}"
            * is_forest(self.record)
        )
        yield Text(
            f"On the resample, keep adding the test that best separates the rows{choice}, "
            f"until no leaf can be made purer. This tree has {size}."
        )
        path = tree.path(context.query)
        answers = route(self.dataset, tree, path)
        if len(answers) > MOST_ANSWERS:
            answers[MOST_ANSWERS - 1 :] = [f"{len(answers) - MOST_ANSWERS + 1} more answers"]
        if answers:
            yield Grid(("The question's path",), tuple((answer,) for answer in answers))
        leaf = self.dataset.link(
            "its leaf",
            f"the question's leaf of tree {self.k:,}",
            lambda: context.all_leaves(tree) == path[-1],
        )
        yield Text(say("In {} this tree says {}.", leaf, self.says(path[-1])), "result")
        if np.isfinite(error := self.record.member_errors[self.k - 1]):
            out = self.rows_link(
                counted(self.record.left_out[self.k - 1], "row"), "left out", self.drawn == 0
            )
            yield Text(
                say(
                    "On the {} left out, its {} is {}.",
                    out,
                    "error" if context.classes else "mean squared error",
                    error_of(context, error),
                )
            )

        def label(node: int) -> LeafLabel:
            return LeafLabel(
                plain(self.says(node)),
                context.classes[tree.output[node]] if context.classes else "muted",
            )

        yield tree_chart(self.dataset, tree, path, label, f"Tree {self.k:,}")

    def vote_step(self) -> Iterator[Block]:
        context, record, k = self.context, self.record, self.k
        yield Text(
            "Put the question to every tree so far. "
            f"{'Each has one vote.' if context.classes else 'Average what they say.'}"
        )
        keys = yield from votes(context, k)
        yield Text(
            say(
                "For the **out-of-bag error**, each row is judged only by the trees that never saw "
                "it."
            )
        )
        members = record.member_errors[:k][np.isfinite(record.member_errors[:k])]
        if len(members):
            rows = (
                ("A tree alone, on average", error_of(context, members.mean())),
                (f"The panel of {k:,}", error_of(context, record.out_of_bag_errors[k - 1])),
                baseline_row(context.dataset, context.dataset.baseline),
            )
            yield Grid(
                ("On rows left out", "Error" if context.classes else "Mean squared error"),
                rows,
                (1,),
            )
        else:
            yield Text("No row has been left out yet.", "note")
        yield pictures.fit(context, k, keys)
        yield panel_chart(context, k)


def votes(context: EnsembleContext[Bagging], k: int) -> Generator[Block, None, tuple[str, ...]]:
    """The leading classes' shares of the votes, or the average. Returns the keys of the blanks."""
    estimate, totals, keys = context.estimate(k), context.history[:, k], []
    if not k:
        return ()
    if not context.classes:
        trees = context.record.trees_of(0, k)
        said = trees.value[trees.leaves(context.query[:, None])[:, 0]]
        top = signed_terms(map(number, said)) if k <= MOST_TERMS else number(totals[0])
        value = number(estimate[0])
        blank = Blank(f"votes:{k}", "The average of the trees", value.value, value)
        yield Formula(
            (
                "prediction",
                "=",
                Fraction("sum of what the trees say", "number of trees"),
                relation(top),
                Fraction(top, number(k)),
                *equals(blank, top),
            )
        )
        return (blank.key,)
    for output in np.sort(np.argsort(-totals, kind="stable")[:MOST_CLASSES]):
        value = number(estimate[output])
        blank = Blank(
            f"votes:{k}:{output}",
            say("The share of the votes for {}", context.klass(output)),
            value.value,
            value,
        )
        yield Formula(
            (
                ("share of votes for ", context.klass(output)),
                "=",
                Fraction(number(totals[output]), number(k)),
                *equals(blank),
            )
        )
        keys.append(blank.key)
    return tuple(keys)


def total(context: EnsembleContext[Bagging]) -> Iterator[Block]:
    meaning = " A class's probability is its share of the votes." * bool(
        context.classes and context.last
    )
    yield Text(f"The model is the panel of {counted(context.last, 'tree')}.{meaning}")
    yield from votes(context, context.last)
