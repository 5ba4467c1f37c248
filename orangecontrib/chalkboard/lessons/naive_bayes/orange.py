"""The arithmetic of Orange's own Naive Bayes, beside ours."""

from collections.abc import Callable, Iterator

import numpy as np

from ...learners.stock_bayes import StockBayes
from ...methods.arrays import Floats
from ...working.abridging import the_other
from ...working.blocks import Block, Formula, Grid, Text
from ...working.inline import Fraction, Inline, Name, Spoiler, joined, plain, say
from ...working.numbers import about, from_log, number
from ..bars import Bar, bar_chart
from ..plane import class_legend
from .notation import probability
from .query import RowInference


def _values(query: RowInference) -> Floats:
    """Orange gets the same values: those switched off here are unknown to it."""
    values = np.full(len(query.values), np.nan)
    values[query.switched_on] = query.values[query.switched_on]
    return values


def title(query: RowInference, stock: StockBayes | None) -> Inline:
    """The step's title, which quotes Orange's probability if it differs from ours."""
    general, ours = "What does Orange say?", query.posteriors[query.winner]
    share = ours if stock is None else stock.posterior(_values(query))[query.winner]
    if abs(share - ours) < 0.005:
        return general
    return Spoiler(query.conclusion, f"Why does Orange say {share:.2f}?", general)


def compare(query: RowInference, stock: StockBayes | None, evaluated: bool) -> Iterator[Block]:
    """The step that sets the two side by side. `stock` is None until the lesson is `evaluated`."""
    if stock is None:
        waiting = "Training Orange's own Naive Bayes on this table. This takes a moment…"
        failed = "Orange's own Naive Bayes cannot learn from this table."
        yield Text(failed if evaluated else waiting, "note")
        return
    dataset, values, keys = query.dataset, _values(query), query.conclusion
    yield Text(
        say(
            "The Naive Bayes widget that comes with Orange turns each fraction round, from "
            "P(clue\u00a0|\u00a0class) to P(class\u00a0|\u00a0clue). And it **always smooths**, "
            "even the prior: each fraction gets 1 more on top, and {} more below (one for each "
            "class).",
            str(len(query.present)),
        )
    )
    ratios = (Fraction(probability("class", f"clue {i}"), probability("class")) for i in (1, 2))
    yield Formula(("score", "=", *joined("×", [probability("class"), *ratios, "…"])))
    if any(stock.features[j].cut for j in stock.known(values)):
        yield Text(
            "It also cuts each numeric feature into four ranges, each with a quarter of the rows."
        )
    cover = "Its numbers would give the decision away, so they wait for it."
    yield Text(Spoiler(keys, (), cover), "note")
    yield _grid(query, stock, values)
    shares = stock.posterior(values)
    chosen = int(shares.argmax())
    if chosen not in query.tied:
        text = "**Here it changes the answer**: Orange predicts {theirs}, and we predict {ours}."
    elif len(query.tied) == 1:
        text = (
            "Orange predicts {theirs}, as we do. Neither is wrong: they are two ways to estimate."
        )
    else:
        text = (
            "Orange predicts {theirs}, where we have a tie. Neither is wrong: they are two ways to "
            "estimate."
        )
    outcome = say(text, theirs=dataset.klass(chosen), ours=dataset.klass(query.winner))
    yield Text(Spoiler(keys, outcome), "plain" if chosen in query.tied else "warning")
    groups = [
        (name, [Bar(own[k], plain(about(number(own[k]))), k, keys) for k in query.classes])
        for name, own in (("Ours", query.posteriors), ("Orange's", shares))
    ]
    yield bar_chart(("The posteriors\u2003", class_legend(dataset, query.classes)), groups, 1)


def _grid(query: RowInference, stock: StockBayes, values: Floats) -> Grid:
    """A column of ours and a column of Orange's for each of the two leading classes."""
    dataset, shown = query.dataset, sorted({query.winner, query.runner_up} & set(query.present))
    known, logs, shares = stock.known(values), stock.log_products(values), stock.posterior(values)

    def row(
        name: Inline, ours: Callable[[int], Inline], theirs: Callable[[int], Inline]
    ) -> tuple[Inline, ...]:
        return name, *(about(ours(k)) for k in shown), *map(theirs, shown)

    def smoothed(counts: Floats, k: int) -> Fraction:
        return Fraction(number(counts[k] + 1), number(counts.sum() + len(query.present)))

    def prior(k: int) -> Fraction:
        return smoothed(query.record.class_counts, k)

    def feature_row(j: int) -> tuple[Inline, ...]:
        name: Inline = dataset.feature(j)
        if j not in known:
            return row(name, lambda k: query.likelihood(j, k), lambda _: "left out")
        feature = stock.features[j]
        return row(
            (name, " ", Name(feature.variable.values[known[j]])) if feature.cut else name,
            lambda k: query.likelihood(j, k),
            lambda k: (smoothed(feature.counts[:, known[j]], k), "\u00a0÷\u00a0", prior(k)),
        )

    def posterior(k: int) -> Inline:
        extreme = not 1e-9 < shares[k] < 1 - 1e-9
        return about(number(shares[k], rounded=extreme and len(query.present) > 1))

    rows: list[tuple[Inline, ...]] = [("Prior", *map(query.prior, shown), *map(prior, shown))]
    rows += map(feature_row, query.written)
    if others := {j: value for j, value in known.items() if j not in query.written}:
        name, rest = the_other(len(others), "clue", start=True), stock.log_factors(others)
        rows.append(row(name, query.unwritten_factor, lambda k: about(from_log(rest[k]))))
    rows.append(row("Score", query.product, lambda k: about(from_log(logs[k]))))
    rows.append(row("Posterior", query.posterior, posterior))
    header = ((whose, "\n", dataset.klass(k)) for whose in ("Ours", "Orange's") for k in shown)
    return Grid(("", *header), tuple(rows), totals=True, spoils=query.conclusion)
