"""AdaBoost: equal weights, and then the stump, its say and the new weights, and the vote."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ...methods.adaboost import LEAST_ERROR, AdaBoost
from ...methods.arrays import Bools, Floats
from ...working.chart import Chart, Field
from ...working.inline import Blank, Fraction, Inline, Spoiler, Swatch, joined, plain, say, sup
from ...working.numbers import about, counted, equals, number, percent, relation
from ...working.steps import Block, Formula, Grid, LazyStep, Text
from . import pictures, rivals
from .closing import losses
from .context import EnsembleContext
from .curves import error_chart
from .tree_picture import LeafLabel, tree_chart

MOST_TERMS = 5
MOST_CLASSES = 4


def weights(context: EnsembleContext[AdaBoost], k: int) -> Floats:
    """Of the drawn rows, after round `k`."""
    sample = context.sample
    return context.record.weights(
        sample.w / context.dataset.weights.sum(), sample.scores(k), sample.y.astype(int), k
    )


def weight_chart(
    context: EnsembleContext[AdaBoost],
    k: int,
    caption: Inline,
    wrong: Bools | None = None,
    spoils: tuple[str, ...] = (),
    *under: Field,
) -> Chart:
    sizes = pictures.sizes_for(weights(context, k), 1 / len(context.dataset.used))
    return context.plane.chart(
        caption, *under, *context.plane.points(sizes, wrong, spoils, all_spoil=spoils)
    )


def start(context: EnsembleContext[AdaBoost]) -> Iterator[Block]:
    dataset = context.dataset
    yield Text(
        say(
            "AdaBoost uses the simplest trees of all: **stumps**, which make one test. Each row "
            "has a **weight**, and each stump tries hardest on the heavy rows."
        )
    )
    value = number(weights(context, 0)[0])
    blank = Blank("start", f"The weight of row {context.sample.rows[0] + 1:,}", value.value, value)
    everyone = dataset.link(
        number(dataset.weights.sum()), "all the rows", lambda: np.ones(len(dataset), dtype=bool)
    )
    yield Text(
        "At first each has its share of the table's own weights."
        if dataset.weighted
        else "At first all weigh the same, and the weights add up to 1."
    )
    yield Formula(
        (
            f"weight of row {context.sample.rows[0] + 1:,}",
            "=",
            Fraction(number(context.sample.w[0]), everyone),
            *equals(blank),
        )
    )
    if len(context.classes) > MOST_CLASSES:
        yield Text(
            f"A stump can name only two classes, and there are {len(context.classes):,}. AdaBoost "
            "may do badly here; gradient boosting and bagging cope better.",
            "warning",
        )
    if not context.record.rounds:
        yield from ending(context)
    yield weight_chart(context, 0, "A marker's area is its row's weight.")


def ending(context: EnsembleContext[AdaBoost]) -> Iterator[Block]:
    if context.record.ending == "chance":
        chance = percent(1 - 1 / len(context.classes))
        yield Text(
            say(
                "**AdaBoost stops here.** The best next stump would get {} of the weight wrong, "
                "which is no better than guessing.",
                chance,
            ),
            "warning",
        )
    elif context.record.ending == "perfect":
        yield Text(
            say(
                "**AdaBoost stops here.** This stump makes no mistake, so nothing is left to "
                "correct."
            ),
            "note",
        )


class AdaBoostRound:
    def __init__(self, context: EnsembleContext[AdaBoost], k: int) -> None:
        self.context, self.k, self.record, self.sample = context, k, context.record, context.sample
        self.stump = self.record.trees[k - 1]
        error, alpha = (
            number(self.record.errors[k - 1]),
            number(self.record.alphas[k - 1], rounded=True),
        )
        self.error: Inline = error
        self.error_keys = context.error_keys(k)
        if self.error_keys:
            self.error = Blank(self.error_keys[0], "The weighted error ε", error.value, error)
        self.alpha = Blank(f"alpha:{k}", "The stump's say α", alpha.value, alpha)

    def pages(self) -> list[LazyStep]:
        return [
            LazyStep("stump", "The best stump", self.stump_step),
            LazyStep(
                rivals.KEY, "Why that stump won", partial(rivals.rivals_step, self.context, self.k)
            ),
            LazyStep("reweight", "Its say, and new weights", self.reweight_step),
            LazyStep("vote", "The weighted vote", self.vote_step),
        ]

    @cached_property
    def wrong(self) -> Bools:
        return self.stump.output[self.stump.leaves(self.sample.columns)[0]] != self.sample.y

    def stump_step(self) -> Iterator[Block]:
        context, dataset, before = (
            self.context,
            self.context.dataset,
            weights(self.context, self.k - 1),
        )
        yield Text(
            say(
                "Try every test of every clue. Keep the one whose mistakes weigh least. That "
                "weight is its **weighted error**, ε.{}",
                context.followed_note,
            )
        )

        def mistaken() -> Bools:
            return (
                self.record.classes[self.stump.output[context.all_leaves(self.stump)]] != dataset.y
            )

        description = f"the mistakes of stump {self.k:,}"
        yield Formula(
            (
                "ε",
                "=",
                "sum of the weights of ",
                dataset.link("the rows that it gets wrong", description, mistaken),
            )
        )
        whole = len(self.sample.rows) == len(dataset.used)
        terms = (
            joined("+", map(number, before[self.wrong]))
            if whole and 1 < self.wrong.sum() <= MOST_TERMS
            else ()
        )
        worked = (relation(terms), *terms) if terms else ()
        yield Formula(("ε", Spoiler(self.error_keys, worked), *equals(self.error, terms)))
        rows = tuple(
            (
                context.row_link(i),
                context.klass(int(self.sample.y[i])),
                about(number(before[i])),
                "✕ wrong" if self.wrong[i] else "right",
            )
            for i in context.followed
        )
        yield Grid(
            ("Row", "Class", "Weight", "The stump is"),
            rows,
            tuple(np.flatnonzero(self.wrong[context.followed]).tolist()),
        )

        def label(leaf: int) -> LeafLabel:
            klass = context.classes[self.stump.output[leaf]]
            return LeafLabel(plain(dataset.class_name(klass)), klass)

        yield replace(
            tree_chart(
                dataset, self.stump, self.stump.path(context.query), label, f"Stump {self.k:,}"
            ),
            weight=0.55,
        )
        caption = "Area is weight.\u2003", Swatch("ink", "cross"), "wrong"
        yield weight_chart(
            context, self.k - 1, caption, self.wrong, (), *pictures.regions_of(context, self.k)
        )

    def reweight_step(self) -> Iterator[Block]:
        context, classes = self.context, len(self.context.classes)
        yield Text(say("The smaller its error, the greater the stump's **say**, α."))
        extra: tuple[Inline, ...] = ("+", f"½ ln({classes} − 1)") if classes > 2 else ()
        error: Inline = self.error
        if not self.record.errors[self.k - 1]:
            error = number(LEAST_ERROR)
            yield Text(
                Spoiler(
                    self.error_keys,
                    say(
                        "With ε = 0, α would be infinite. We put in {}, so that this stump decides "
                        "alone.",
                        error,
                    ),
                ),
                "note",
            )
        yield Formula(
            (
                "α",
                "=",
                "½ ln",
                Fraction("1 − ε", "ε"),
                *extra,
                relation(error),
                "½ ln",
                Fraction(("1 − ", error), error),
                *extra,
                "≈",
                self.alpha,
            )
        )
        total = number(self.record.sums[self.k - 1])
        yield Text(
            say(
                "Multiply each wrong row's weight by e{} and each right row's by e{}. Then divide "
                "all by their new sum, {}.",
                sup("α"),
                sup("−α"),
                about(total),
            )
        )
        before, after, alpha = (
            weights(context, self.k - 1),
            weights(context, self.k),
            self.record.alphas[self.k - 1],
        )
        rows, keys = [], []
        for i in context.followed:
            value, factor = (
                number(after[i]),
                number(np.exp(alpha if self.wrong[i] else -alpha)),
            )
            new = Blank(
                f"weight:{self.k}:{i}",
                f"The new weight of row {self.sample.rows[i] + 1:,}",
                value.value,
                value,
            )
            power = ("e", sup("α" if self.wrong[i] else "−α"))
            rows.append(
                (
                    context.row_link(i),
                    about(number(before[i])),
                    (power, Spoiler((self.alpha.key,), equals(factor))),
                    about(new),
                )
            )
            keys.append(new.key)
        yield Grid(
            ("Row", "Weight", "Times", "New weight"),
            tuple(rows),
            tuple(np.flatnonzero(self.wrong[context.followed]).tolist()),
        )
        yield weight_chart(
            context, self.k - 1, ("Before\u2003", Swatch("ink", "cross"), "wrong"), self.wrong
        )
        yield weight_chart(
            context,
            self.k,
            "After: the mistakes have grown." if self.wrong.any() else "After",
            self.wrong,
            tuple(keys),
        )

    def vote_step(self) -> Iterator[Block]:
        context = self.context
        yield Text(
            "Each stump so far votes on the question, with its α for a voice. The class with the "
            "largest total leads."
        )
        keys = yield from votes(context, self.k)
        leader = context.klass(self.record.labels(context.estimate(self.k)[:, None])[0])
        yield Text(
            Spoiler(keys, say("After round {} the question goes to {}.", f"{self.k:,}", leader)),
            "result",
        )
        if self.k == self.record.rounds:
            yield from ending(context)
        yield from losses(context, self.k, ())
        yield pictures.fit(context, self.k, keys)
        yield error_chart(context.curves, context.previous, self.record.rounds, self.k)


def votes(context: EnsembleContext[AdaBoost], k: int) -> Generator[Block, None, tuple[str, ...]]:
    """The leading classes' sums of α. Returns the keys of their blanks."""
    trees = context.record.trees_of(0, k)
    voted, totals, keys = (
        trees.output[trees.leaves(context.query[:, None])[:, 0]],
        context.history[:, k],
        [],
    )
    for output in np.sort(np.argsort(-totals, kind="stable")[:MOST_CLASSES]):
        own = context.record.alphas[:k][voted == output]
        terms: list[Inline] = [number(alpha, rounded=True) for alpha in own[:MOST_TERMS]]
        if len(own) > MOST_TERMS:
            terms[-1] = (
                number(own[MOST_TERMS - 1 :].sum(), rounded=True),
                f" ({len(own) - MOST_TERMS + 1:,} more stumps)",
            )
        value = number(totals[output], rounded=bool(len(own)))
        blank = Blank(
            f"votes:{k}:{output}",
            say("The votes for {}", context.klass(output)),
            value.value,
            value,
        )
        worked = Spoiler((blank.key,), ("≈", *joined("+", terms))) if len(own) > 1 else ()
        yield Formula((("votes for ", context.klass(output)), worked, *equals(blank)))
        keys.append(blank.key)
    return tuple(keys)


def total(context: EnsembleContext[AdaBoost]) -> Iterator[Block]:
    if not context.last:
        yield Text("With no stump, each class's probability is its share of the rows.")
        return
    yield Text(f"The model is the weighted vote of {counted(context.last, 'stump')}.")
    yield from votes(context, context.last)
    share = Fraction(
        ("e", sup("2 × its votes")), ("sum of e", sup("2 × votes"), " over the classes")
    )
    yield Formula(("probability", "=", share))
