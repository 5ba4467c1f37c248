"""One round of gradient boosting: the residuals, their tree, and the new predictions."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from ...methods.arrays import Floats, Ints
from ...methods.boosting import LEAST_CURVATURE, Boosting, leaf_factor
from ...methods.slices import NO_AXIS, EnsembleSlice
from ...working.chart import Axis, Chart, Line, Mark
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Slip,
    Spoiler,
    Swatch,
    plain,
    say,
)
from ...working.numbers import about, as_shown, asked, bracketed, equals, number, signed_terms
from ...working.steps import Block, Formula, Grid, LazyStep, Text
from ..plane import padded
from ..regions import staircase
from . import pictures, rivals
from .closing import losses
from .context import EnsembleContext
from .curves import error_chart
from .gradient import class_links, output_shown, own_class, so_far
from .tree_picture import LeafLabel, in_order, tree_chart

MOST_LEAVES, MOST_STEMS = 8, 100


class GradientRound:
    """One round's numbers for the drawn rows, and its steps."""

    def __init__(self, context: EnsembleContext[Boosting], k: int) -> None:
        self.context, self.k, self.output = context, k, output_shown(context)
        self.record, self.dataset, self.sample = context.record, context.dataset, context.sample
        self.index = (k - 1) * self.record.per_round + self.output
        self.tree = self.record.trees[self.index]

    def pages(self) -> list[LazyStep]:
        return [
            LazyStep("residuals", "What is still wrong", self.residuals_step),
            LazyStep("tree", "A tree for the residuals", self.tree_step),
            LazyStep(
                rivals.KEY, "Why that test won", partial(rivals.rivals_step, self.context, self.k)
            ),
            LazyStep("update", "New predictions", self.update_step),
            LazyStep("so far", "The question so far", partial(so_far, self.context, self.k)),
        ]

    @cached_property
    def before(self) -> Floats:
        return self.sample.scores(self.k - 1)

    @cached_property
    def residuals(self) -> Floats:
        return self.record.residuals(self.before, self.sample.y)[self.output]

    @cached_property
    def leaf_of(self) -> Ints:
        return self.tree.leaves(self.sample.columns)[0]

    @cached_property
    def leaves(self) -> list[int]:
        """From the top of the picture down. Leaves are numbered in this order."""
        return [node for node, _ in in_order(self.tree) if self.tree.feature[node] < 0]

    def chances(self, scores: Floats) -> Floats:
        return self.record.estimates(scores, self.k)[
            self.context.classes.index(own_class(self.context))
        ]

    def key(self, kind: str, which: int) -> str:
        return f"{kind}:{self.index}:{which}"

    def residual(self, place: int) -> Blank:
        value, guess = self.residuals[place], self.before[0, place]
        return asked(
            self.key("residual", place),
            f"The residual of row {self.sample.rows[place] + 1:,}",
            number(value),
            None
            if self.context.classes
            else as_shown(number(value + guess)) - as_shown(number(guess)),
            [
                Slip(
                    "sign",
                    -value,
                    "The sign is the wrong way round. Take the prediction from the truth.",
                )
            ],
        )

    def sums(self, leaf: int) -> tuple[float, float]:
        node = self.record.trees.starts[self.index] + leaf
        return self.record.residual_sums[node], self.record.curvature_sums[node]

    def leaf_value(self, leaf: int) -> Blank:
        top, bottom = self.sums(leaf)
        value = number(
            leaf_factor(len(self.context.classes)) * top / bottom if bottom > LEAST_CURVATURE else 0
        )
        here = self.residuals[self.leaf_of == leaf]
        whole = not self.context.classes and len(here) == bottom <= MOST_STEMS
        return asked(
            self.key("leaf", leaf),
            f"The value of leaf {self.leaves.index(leaf) + 1}",
            value,
            sum(as_shown(number(residual)) for residual in here) / bottom if whole else None,
            [
                Slip(
                    "sign",
                    -float(value.value),
                    "The sign is the wrong way round. A residual is the truth minus the "
                    "prediction.",
                ),
                Slip("sum", top, "That is the sum of the residuals. It has still to be divided."),
            ],
        )

    def residuals_step(self) -> Iterator[Block]:
        context, followed = self.context, self.context.followed
        if context.classes:
            name = self.dataset.klass(own_class(context))
            yield Text(
                say(
                    "A row's **residual** is what is still wrong. Its truth is 1 if it is {} and 0 "
                    "if not, and p is the probability that we give to {} so far.{}",
                    name,
                    name,
                    context.followed_note,
                )
            )
            yield from class_links(context)
            yield Formula(("residual", "=", "truth", "−", "p"))
            chances = self.chances(self.before)
            header: tuple[Inline, ...] = ("Row", "Class", "Truth", "p", "Residual")
            cells: list[tuple[Inline, ...]] = [
                (
                    context.klass(int(self.sample.y[i])),
                    str(int(context.classes[int(self.sample.y[i])] == own_class(context))),
                    about(number(chances[i])),
                )
                for i in followed
            ]
        else:
            yield Text(
                say(
                    "A row's **residual** is what is still wrong: above 0 we guessed too low, and "
                    "below 0 too high.{}",
                    context.followed_note,
                )
            )
            yield Formula(("residual", "=", context.dataset.target_name, "−", "prediction"))
            header = (
                "Row",
                self.dataset.feature(context.across),
                context.dataset.target_name,
                "Prediction",
                "Residual",
            )
            cells = [
                (
                    self.dataset.value(context.across, self.sample.columns[context.across, i]),
                    about(number(self.sample.y[i])),
                    about(number(self.before[0, i])),
                )
                for i in followed
            ]
        rows = tuple(
            (context.row_link(i), *own, about(self.residual(i)))
            for i, own in zip(followed, cells, strict=True)
        )
        yield Grid(header, rows)
        yield Text("The next tree will learn to predict these residuals, not the target itself.")
        yield pictures.fit(context, self.k - 1)
        yield self.residual_chart(with_tree=False)

    def residual_chart(self, with_tree: bool) -> Chart:
        """On the scale of the first round, so that the residuals are seen to shrink."""
        context, plane = self.context, self.context.plane
        first = self.record.residuals(self.sample.scores(0), self.sample.y)[self.output]
        reach = max(np.abs(first).max(), np.abs(self.residuals).max()) or 1
        spoils = tuple(self.key("residual", i) for i in context.followed)
        marks: list[Mark] = [
            Line([plane.x_axis.low, plane.x_axis.high], [0, 0], "muted", width=0.5)
        ]
        if len(self.residuals) <= MOST_STEMS:
            marks.append(pictures.stems(plane.x[:-1], 0, self.residuals, spoils))
        caption: Inline = "The residuals. Big: still far off."
        if with_tree:
            across = context.slice.across
            added = EnsembleSlice(self.tree, context.query, across, NO_AXIS).scores(
                len(self.before), 0, 1
            )[self.output, 0]
            hidden = tuple(self.key("leaf", leaf) for leaf in self.leaves[:MOST_LEAVES])
            marks.append(
                Line(
                    *staircase(across.edges, added / self.record.learning_rate),
                    "accent",
                    spoils=hidden,
                )
            )
            caption = "The residuals\u2003", Swatch("accent", "line"), "the tree's value"
        sizes = pictures.sizes_for(np.abs(self.residuals), reach / 2).clip(0.5, 1.5)
        marks += plane.points(sizes, heights=self.residuals, all_spoil=spoils)
        x_axis = Axis(
            plane.x_axis.title,
            plane.x_axis.low,
            plane.x_axis.high,
            plane.x_axis.ticks,
            step=plane.x_axis.step,
        )
        return Chart(
            caption, x_axis, Axis("Residual", *padded(-reach, reach, 0.1)), tuple(marks), 0.8
        )

    def tree_step(self) -> Iterator[Block]:
        context, classes, weight = (
            self.context,
            len(self.context.classes),
            "w\u202f×\u202f" * self.dataset.weighted,
        )
        yield Text(
            say(
                "A small tree sorts the rows into **leaves** of similar residuals. Each leaf then "
                "says how far its rows should move."
            )
        )
        yield from class_links(context)
        factor: tuple[Inline, ...] = (
            (Fraction(str(classes - 1), str(classes)), "×") if classes > 2 else ()
        )
        bottom = (
            f"sum of {weight}p\u202f×\u202f(1 − p)"
            if classes
            else "sum of the weights"
            if weight
            else "number of rows"
        )
        yield Formula(("leaf value", "=", *factor, Fraction(f"sum of {weight}residuals", bottom)))
        path = self.tree.path(context.query)
        shown = self.leaves[:MOST_LEAVES]
        if path[-1] not in shown:
            shown[-1] = path[-1]
        rows = [
            (
                str(self.leaves.index(leaf) + 1),
                self._leaf_rows(leaf),
                self._leaf_arithmetic(leaf, factor),
            )
            for leaf in shown
        ]
        if others := [leaf for leaf in self.leaves if leaf not in shown]:
            rows.append(
                (f"{len(others):,} more", about(number(self.tree.weight[others].sum())), "…")
            )
        yield Grid(
            ("Leaf", "Weight" if weight else "Rows", "Value"), tuple(rows), (shown.index(path[-1]),)
        )
        if classes:
            yield Text(
                "Dividing by p × (1 − p) turns a change of probability into a change of score."
            )
        if len(self.leaves) == 1:
            yield Text("No test would improve on a single leaf, so this tree makes none.", "note")

        def label(leaf: int) -> LeafLabel:
            value = self.leaf_value(leaf)
            return LeafLabel(
                f"leaf {self.leaves.index(leaf) + 1}: {plain(about(value))}",
                spoils=(value.key,) * (leaf in shown),
            )

        yield tree_chart(self.dataset, self.tree, path, label, f"Tree {self.k:,}", numbered=True)
        if len(self.leaves) <= 4 and not classes and set(self.tree.feature) <= {-1, context.across}:
            yield self.residual_chart(with_tree=True)

    def _leaf_rows(self, leaf: int) -> Inline:
        description = f"leaf {self.leaves.index(leaf) + 1} of tree {self.k:,}"
        return self.dataset.link(
            about(number(self.tree.weight[leaf])),
            description,
            lambda: self.context.all_leaves(self.tree) == leaf,
        )

    def _leaf_arithmetic(self, leaf: int, factor: tuple[Inline, ...]) -> Inline:
        top, bottom = map(number, self.sums(leaf))
        members = np.flatnonzero(self.leaf_of == leaf)
        by_hand = len(self.dataset.used) <= len(self.context.followed) and not self.dataset.weighted
        terms: Inline = (
            signed_terms(map(self.residual, members)) if by_hand and len(members) <= 4 else top
        )
        value = self.leaf_value(leaf)
        if bottom.value <= LEAST_CURVATURE:
            return "all certain, so ", value
        return *factor, Fraction(terms, bottom), *equals(value, terms, bottom)

    def update_step(self) -> Iterator[Block]:
        context, rate, after = (
            self.context,
            number(self.record.learning_rate),
            self.sample.scores(self.k),
        )
        what = "score" if context.classes else "prediction"
        size = (
            "Small steps take more rounds, but overfit less."
            if rate.value < 1
            else "At 1 we take all of it."
        )
        yield Text(
            say(
                "Each row moves by its leaf's value times the **learning rate**, {}. {}{}",
                rate,
                size,
                context.followed_note,
            )
        )
        yield from class_links(context)
        yield Formula((f"new {what}", "=", f"previous {what}", "+", rate, "×", "tree's value"))
        rows: list[tuple[Inline, ...]] = []
        keys = []
        for i in context.followed:
            previous, step = (
                number(self.before[self.output, i]),
                self.leaf_value(int(self.leaf_of[i])),
            )
            start, move = float(previous.value), float(step.answer)
            new = asked(
                self.key("new", i),
                f"The new {what} of row {self.sample.rows[i] + 1:,}",
                number(after[self.output, i]),
                as_shown(previous) + as_shown(rate) * as_shown(number(move)),
                [
                    Slip(
                        "no rate",
                        start + move,
                        "The learning rate is left out. Multiply the leaf's value by it.",
                    ),
                    Slip(
                        "sign",
                        start - float(rate.value) * move,
                        "The sign is the wrong way round. Add the tree's value.",
                    ),
                ],
            )
            if not rows:
                worked = (previous, "+", rate, "×", bracketed(step))
                yield Formula(
                    (f"row {self.sample.rows[i] + 1:,}:\u2002", *worked, *equals(new, worked))
                )
            chance = (
                [Spoiler((new.key,), about(number(self.chances(after)[i])))]
                if context.classes
                else []
            )
            rows.append(
                (
                    context.row_link(i),
                    about(previous),
                    about(self.residual(i)),
                    about(step),
                    about(new),
                    *chance,
                )
            )
            keys.append(new.key)
        header = (
            "Row",
            ("Previous", "\n", what),
            "Residual",
            ("Tree's", "\n", "value"),
            ("New", "\n", what),
        )
        yield Grid((*header, *[("New", "\n", "p")] * bool(context.classes)), tuple(rows))
        yield from losses(context, self.k, tuple(keys))
        yield pictures.fit(context, self.k, tuple(keys))
        yield error_chart(context.curves, context.previous, self.record.rounds, self.k)
