"""AdaBoost: equal weights, and then each stump, its α, the new weights and the vote."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from scipy.special import logit

from ...methods.adaboost import LEAST_ERROR, AdaBoost, chance_error, weight_factors
from ...methods.arrays import Bools, Floats
from ...working.abridging import with_rest
from ...working.blocks import Block, Formula, Grid, Text
from ...working.chart import Chart, Heatmap
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Role,
    Spoiler,
    joined,
    say,
    sentences,
    sup,
)
from ...working.numbers import (
    about,
    as_shown,
    asked,
    counted,
    equals,
    number,
    or_by_pencil,
    percent,
    relation,
    rounded_off,
)
from ...working.steps import Detail, LazyStep, Part, aside
from . import candidates, pictures
from .context import MOST_CLASSES, MOST_TERMS, EnsembleContext, Round, leading
from .evaluation import progress_so_far
from .tree_picture import tree_chart
from .tree_row import tree_row

Context = EnsembleContext[AdaBoost]


def _error_keys(context: Context, k: int) -> tuple[str, ...]:
    """ε can be asked for only if every row's weight is in sight."""
    return (f"error:{k}",) if context.follows_all else ()


def training_error_keys(context: Context, k: int) -> tuple[str, ...]:
    """The blanks that the training error after round `k` tells: after one round, it is ε."""
    return _error_keys(context, k) if k == 1 else ()


def _weights(context: Context, k: int) -> Floats:
    """The drawn rows' weights after round `k`."""
    sample, total = context.sample, context.dataset.weights.sum()
    return context.record.weights(sample.w / total, sample.scores(k), sample.y, k)


def _first_weight(context: Context) -> Blank:
    question = f"The weight of row {context.row_number(0)}"
    return asked("start", question, number(_weights(context, 0)[0]))


def _weight_chart(
    context: Context,
    k: int,
    caption: Inline,
    wrong: Bools | None,
    *under: Heatmap,
    spoils: tuple[str, ...] = (),
) -> Chart:
    sizes = pictures.sizes_for(_weights(context, k), 1 / len(context.dataset.used))
    points = context.plane.points(sizes, wrong, spoils, all_spoil=spoils)
    return context.plane.chart(caption, *under, *points)


def start(context: Context) -> Iterator[Block]:
    """Round 0: the weights that the rows begin with."""
    dataset, classes, blank = context.dataset, len(context.classes), _first_weight(context)
    idea = say(
        "AdaBoost uses the simplest trees of all: **stumps**, which make one test. Each row has a "
        "**weight**, and each stump tries hardest on the heavy rows."
    )
    yield Text(idea)
    if dataset.weighted:
        yield Text("At first each has its share of the table's own weights.")
    else:
        yield Text("At first all weigh the same, and the weights add up to 1.")
    everyone = context.all_rows_link(number(dataset.weights.sum()))
    share = Fraction(number(context.sample.w[0]), everyone)
    yield Formula((f"weight of row {context.row_number(0)}", "=", share, *equals(blank)))
    if classes > MOST_CLASSES:
        yield Text(
            f"A stump can name only two classes, and there are {classes:,}. AdaBoost may do badly "
            "here; gradient boosting and bagging cope better.",
            "warning",
        )
    if not context.record.rounds:
        yield from _early_stop(context)
    yield _weight_chart(context, 0, "A marker's area is its row's weight.", None)


def _early_stop(context: Context) -> Iterator[Block]:
    stops = say("**AdaBoost stops here.**")
    if context.record.ending == "chance":
        why = say(
            "The best next stump would get {} of the weight wrong, which is no better than "
            "guessing.",
            percent(chance_error(len(context.classes))),
        )
        yield Text(sentences(stops, why), "warning")
    elif context.record.ending == "perfect":
        perfect = "This stump makes no mistake, so nothing is left to correct."
        yield Text(sentences(stops, perfect), "note")


class AdaBoostRound(Round[AdaBoost]):
    """The steps of one round of AdaBoost."""

    def __init__(self, context: Context, k: int) -> None:
        super().__init__(context, k)
        error, alpha = number(self.record.errors[k - 1]), self.record.alphas[k - 1]
        self.error_keys = keys = _error_keys(context, k)
        self.error: Inline = asked(keys[0], "The weighted error ε", error) if keys else error
        self.alpha = asked(f"alpha:{k}", "The stump's say α", number(alpha, rounded=True))
        if 0 < (shown := as_shown(error)) < 1:
            moved = logit(float(error.value)) - logit(shown)
            self.alpha = or_by_pencil(self.alpha, alpha + moved / 2)

    def steps(self) -> list[LazyStep]:
        weights = self.weight_keys(self.k - 1) if self.k > 1 else ()
        why = partial(candidates.WeightedErrorStep.build, self.context, self.k, self.error_keys)
        return [
            LazyStep("stump", "The best stump", self.stump_step, weights),
            LazyStep(candidates.KEY, "Why that stump won", why, weights, True),
            LazyStep("reweight", "Its say, and new weights", self.reweight_step, weights),
            LazyStep("vote", "The weighted vote", self.vote_step),
        ]

    def weight_keys(self, k: int) -> tuple[str, ...]:
        return tuple(f"weight:{k}:{i}" for i in self.context.followed)

    @cached_property
    def wrong(self) -> Bools:
        return self.tree.output[self.tree.leaves(self.sample.columns)[0]] != self.sample.y

    @cached_property
    def before(self) -> Floats:
        return _weights(self.context, self.k - 1)

    def old_weight(self, i: int) -> Inline:
        """In round 1 it may be the very weight that round 0 asked for."""
        is_first = self.k == 1 and self.sample.w[i] == self.sample.w[0]
        return _first_weight(self.context) if is_first else number(self.before[i])

    def grid(self, header: tuple[str, ...], cells: list[tuple[Inline, ...]]) -> Grid:
        """The followed rows, with the wrong ones lit."""
        followed = self.context.followed
        rows = ((self.context.row_link(i), *own) for i, own in zip(followed, cells, strict=True))
        lit = np.flatnonzero(self.wrong[followed]).tolist()
        return Grid(("Row", *header), tuple(rows), tuple(lit))

    def stump_step(self) -> Iterator[Part]:
        context, dataset, stump, wrong = self.context, self.dataset, self.tree, self.wrong
        rule = say(
            "Try every test of every clue. Keep the one whose mistakes weigh least. That weight is "
            "its **weighted error**, ε."
        )
        yield Text(sentences(rule, context.followed_note))
        mistakes = dataset.link(
            "the rows that it gets wrong",
            f"the mistakes of stump {self.k:,}",
            lambda: self.record.classes[stump.output[context.all_leaves(stump)]] != dataset.y,
        )
        yield Formula(("ε", "=", "sum of the weights of ", mistakes))
        few = len(self.sample.rows) == len(dataset.used) and 1 < wrong.sum() <= MOST_TERMS
        terms = joined("+", map(self.old_weight, np.flatnonzero(wrong))) if few else ()
        worked = (relation(terms), *terms) if few else ()
        if isinstance(self.error, Blank):
            self.error = or_by_pencil(self.error, sum(map(rounded_off, self.before[wrong])))
        yield Formula(("ε", Spoiler(self.error_keys, worked), *equals(self.error, terms)))
        y, verdicts = self.sample.y, ("right", "✕ wrong")
        cells: list[tuple[Inline, ...]] = [
            (context.klass(y[i]), about(self.old_weight(i)), verdicts[int(wrong[i])])
            for i in context.followed
        ]
        yield self.grid(("Class", "Weight", "The stump is"), cells)

        def says(leaf: int) -> tuple[Inline, Role]:
            klass = context.classes[stump.output[leaf]]
            return dataset.class_name(klass), klass

        yield aside(
            "It is the best of all the stumps that were tried.", f"{candidates.KEY}:{self.k}"
        )
        yield replace(tree_chart(self, says, f"Stump {self.k:,}"), weight=0.75)
        caption = "Area is weight.\u2003", pictures.WRONG
        yield _weight_chart(context, self.k - 1, caption, wrong, *self.regions())

    def regions(self) -> Iterator[Heatmap]:
        """The classes that the stump votes for, if the plane shows the feature that it tests."""
        if self.tree.feature[0] in (-1, self.context.across, self.context.up):
            cut = self.context.slice
            votes = cut.scores(len(self.record.classes), self.k - 1, self.k)
            yield Heatmap(cut.across.edges, cut.up.edges, self.record.classes[votes.argmax(axis=0)])

    def reweight_step(self) -> Iterator[Block]:
        context, k, classes, error = self.context, self.k, len(self.context.classes), self.error
        yield Text(say("The smaller its error, the greater the stump's **say**, α."))
        if not self.record.errors[k - 1]:
            error = number(LEAST_ERROR)
            note = (
                "With ε = 0, α would be infinite. We put in {}, so that this stump decides alone."
            )
            yield Text(Spoiler(self.error_keys, say(note, error)), "note")
        extra: tuple[Inline, ...] = ("+", f"½ ln({classes} − 1)") if classes > 2 else ()
        words, worked = (("½ ln", Fraction(("1 − ", e), e), *extra) for e in ("ε", error))
        yield Formula(("α", "=", *words, relation(error), *worked, "≈", self.alpha))
        up, down = ("e", sup("α")), ("e", sup("−α"))
        rule = (
            "Multiply each wrong row's weight by {up} and each right row's by {down}. Then divide "
            "all by their new sum, {total}."
        )
        yield Text(say(rule, up=up, down=down, total=about(number(self.record.sums[k - 1]))))
        after, keys = _weights(context, k), self.weight_keys(k)
        factors = weight_factors(self.record.alphas[k - 1], self.wrong)
        cells: list[tuple[Inline, ...]] = []
        for i, key in zip(context.followed, keys, strict=True):
            new = asked(key, f"The new weight of row {context.row_number(i)}", number(after[i]))
            exact = np.exp(np.sign(np.log(factors[i])) * rounded_off(self.record.alphas[k - 1]))
            old, total = rounded_off(self.before[i]), rounded_off(self.record.sums[k - 1])
            new = or_by_pencil(new, old * rounded_off(factors[i]) / total, old * exact / total)
            factor = Spoiler((self.alpha.key,), equals(number(factors[i])))
            power = up if self.wrong[i] else down
            cells.append((about(self.old_weight(i)), (power, factor), about(new)))
        yield self.grid(("Weight", "Times", "New weight"), cells)
        yield _weight_chart(context, k - 1, ("Before\u2003", pictures.WRONG), self.wrong)
        caption = "After: the mistakes have grown." if self.wrong.any() else "After"
        yield replace(_weight_chart(context, k, caption, self.wrong, spoils=keys), beside=True)

    def vote_step(self) -> Iterator[Part]:
        context, k = self.context, self.k
        yield Text(
            "Each stump so far votes on the question, with its α for a voice. The class with the "
            "largest total leads."
        )
        votes, leader = _votes(context, k), context.klass(context.label(k))
        yield from votes.values()
        result = say("After round {k} the question goes to {leader}.", k=f"{k:,}", leader=leader)
        yield Text(Spoiler(tuple(votes), result), "result")
        if k == self.record.rounds:
            yield from _early_stop(context)
        yield Detail(None, _row(context, k, tuple(votes)))
        yield from progress_so_far(context, k, tuple(votes))


def _row(context: Context, k: int, spoils: tuple[str, ...]) -> Chart:
    """The stumps side by side, each with its vote and its say."""
    voted = context.record.trees.output[context.reached(k)]

    def says(j: int) -> Inline:
        name, alpha = (
            context.dataset.class_name(context.classes[voted[j - 1]]),
            context.record.alphas[j - 1],
        )
        return name, Spoiler(spoils, (", ", number(alpha, rounded=True)))

    return tree_row(context, k, says, noun="Stump")


def _votes(context: Context, k: int) -> dict[str, Formula]:
    """The leading classes' sums of α, by the keys of their blanks."""
    voted, totals = context.record.trees.output[context.reached(k)], context.history[:, k]
    formulas = {}
    for output in leading(totals):
        own, klass = context.record.alphas[:k][voted == output], context.klass(output)
        shown = len(own) if len(own) <= MOST_TERMS else MOST_TERMS - 1
        *first, rest = (number(alpha, rounded=True) for alpha in (*own[:shown], own[shown:].sum()))
        terms = with_rest(first, len(own) - shown, rest, "stump")
        value = number(totals[output], rounded=bool(len(own)))
        blank = asked(f"votes:{k}:{output}", say("The votes for {}", klass), value)
        blank = or_by_pencil(blank, sum(map(as_shown, (*first, rest))))
        worked = Spoiler((blank.key,), ("≈", *joined("+", terms))) if len(own) > 1 else ()
        formulas[blank.key] = Formula((say("votes for {}", klass), worked, *equals(blank)))
    return formulas


def total(context: Context) -> Iterator[Block]:
    """The vote of all the stumps, and how it becomes a probability."""
    if not context.last:
        yield Text("With no stump, each class's probability is its share of the rows.")
        return
    yield Text(f"The model is the weighted vote of {counted(context.last, 'stump')}.")
    yield from (votes := _votes(context, context.last)).values()
    yield _row(context, context.last, tuple(votes))
    bottom = "sum of e", sup("2 × votes"), " over the classes"
    yield Formula(("probability", "=", Fraction(("e", sup("2 × its votes")), bottom)))
