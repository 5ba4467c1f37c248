"""The arithmetic of Orange's own Naive Bayes, beside ours."""

from collections.abc import Iterator

import numpy as np

from ...learners.stock_bayes import StockBayes
from ...methods.arrays import Floats
from ...working.inline import Fraction, Inline, Name, Spoiler, joined, plain, say
from ...working.numbers import about, counted, from_log, number
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..plane import class_legend
from .case import NaiveBayesQuery, probability


def _query(case: NaiveBayesQuery) -> Floats:
    """Orange gets the same clues: those switched off here are unknown to it."""
    query = np.full(len(case.query), np.nan)
    query[case.switched_on] = case.query[case.switched_on]
    return query


def title(case: NaiveBayesQuery, stock: StockBayes | None) -> Inline:
    general = "What does Orange say?"
    if stock is None:
        return general
    share = stock.posterior(_query(case))[case.winner]
    if abs(share - case.posteriors[case.winner]) < 0.005:
        return general
    return Spoiler(case.conclusion, f"Why does Orange say {share:.2f}?", general)


def comparison(case: NaiveBayesQuery, stock: StockBayes | None, reviewed: bool) -> Iterator[Block]:
    if stock is None:
        waiting = "Training Orange's own Naive Bayes on this table. This takes a moment…"
        yield Text(
            "Orange's own Naive Bayes cannot learn from this table." if reviewed else waiting,
            "note",
        )
        return
    dataset, query, classes = case.dataset, _query(case), len(case.present)
    yield Text(
        say(
            "The Naive Bayes widget that comes with Orange turns each fraction round, from "
            "P(clue\u00a0|\u00a0class) to P(class\u00a0|\u00a0clue). And it **always smooths**, "
            "even "
            "the prior: each fraction gets 1 more on top, and {} more below (one for each class).",
            str(classes),
        )
    )
    ratios = (Fraction(probability("class", f"clue {i}"), probability("class")) for i in (1, 2))
    yield Formula(("score", "=", *joined("×", [probability("class"), *ratios, "…"])))
    known = stock.known(query)
    if any(stock.clues[j].cut for j in known):
        yield Text(
            "It also cuts each numeric feature into four ranges, each with a quarter of the rows."
        )
    shown = sorted({case.winner, case.rival} & set(case.present))
    yield Text(
        Spoiler(
            case.conclusion, (), "Its numbers would give the decision away, so they wait for it."
        ),
        "note",
    )
    yield _grid(case, stock, query, shown)
    theirs = stock.posterior(query)
    if (chosen := int(theirs.argmax())) not in case.tied:
        story = say(
            "**Here it changes the answer**: Orange predicts {}, and we predict {}.",
            dataset.klass(chosen),
            dataset.klass(case.winner),
        )
        yield Text(Spoiler(case.conclusion, story), "warning")
    else:
        yield Text(
            Spoiler(
                case.conclusion,
                say(
                    "Orange predicts {}, {}. Neither is wrong: they are two ways to estimate.",
                    dataset.klass(chosen),
                    "as we do" if len(case.tied) == 1 else "where we have a tie",
                ),
            )
        )

    def bars(shares: Floats) -> list[Bar]:
        return [
            Bar(shares[k], plain(about(number(shares[k]))), k, case.conclusion)
            for k in case.classes
        ]

    caption = ("The posteriors\u2003", class_legend(dataset, case.classes))
    yield bar_chart(caption, [("Ours", bars(case.posteriors)), ("Orange's", bars(theirs))], 1)


def _grid(case: NaiveBayesQuery, stock: StockBayes, query: Floats, shown: list[int]) -> Grid:
    """A column of ours and a column of Orange's for each of the two leading classes."""
    dataset, counts, classes = case.dataset, case.record.class_counts, len(case.present)
    known, logs, shares = stock.known(query), stock.log_products(query), stock.posterior(query)

    def smoothed(count: float, total: float) -> Fraction:
        return Fraction(number(count + 1), number(total + classes))

    def row(name: Inline, ours: list[Inline], theirs: list[Inline]) -> tuple[Inline, ...]:
        return name, *ours, *theirs

    priors = {k: smoothed(counts[k], counts.sum()) for k in shown}
    rows = [row("Prior", [case.prior(k) for k in shown], list(priors.values()))]
    for j in case.clues:
        name: Inline = dataset.feature(j)
        theirs: list[Inline] = ["left out"] * len(shown)
        if j in known:
            clue = stock.clues[j]
            column = clue.counts[:, known[j]]
            theirs = [
                (smoothed(column[k], column.sum()), "\u00a0÷\u00a0", priors[k]) for k in shown
            ]
            if clue.cut:
                name = name, " ", Name(clue.variable.values[known[j]])
        rows.append(row(name, [about(case.likelihood(j, k)) for k in shown], theirs))
    if others := [j for j in known if j not in case.clues]:
        rest = sum(stock.clues[j].log_factors[:, known[j]] for j in others) + np.zeros(len(counts))
        rows.append(
            row(
                f"The other {counted(len(others), 'clue')}",
                [about(case.other_clues_factor(k)) for k in shown],
                [about(from_log(rest[k])) for k in shown],
            )
        )
    rows.append(
        row(
            "Score",
            [about(case.product(k)) for k in shown],
            [about(from_log(logs[k])) for k in shown],
        )
    )
    rounded = len(case.present) > 1
    rows.append(
        row(
            "Posterior",
            [about(case.posterior(k)) for k in shown],
            [
                about(number(shares[k], rounded=rounded and not 1e-9 < shares[k] < 1 - 1e-9))
                for k in shown
            ],
        )
    )
    header = row(
        "",
        [("Ours", "\n", dataset.klass(k)) for k in shown],
        [("Orange's", "\n", dataset.klass(k)) for k in shown],
    )
    return Grid(header, tuple(rows), totals=True, spoils=case.conclusion)
