"""The steps that answer the question: its likelihoods, one product per class, and normalising."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...working.abridging import listed
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Spoiler,
    joined,
    say,
    sup,
)
from ...working.numbers import about, bracketed, counted, equals, from_log, number, relation
from ...working.steps import Block, Formula, Grid, Text
from . import pictures
from .case import NaiveBayesQuery, likelihood_key, probability
from .counting import abridged, drawable, mean_and_sd
from .state import NaiveBayesState

SMOOTH = Link("Smooth it: add 1 to every count", NaiveBayesState.alpha.to(1.0), button=True)
MOST_NAMED_FACTORS = 5


def likelihoods(case: NaiveBayesQuery) -> Iterator[Block]:
    dataset = case.dataset
    yield Text(
        say(
            "Take one class at a time. Among its rows, how usual is each of the question's clues? "
            "That is the clue's **likelihood**. Read the bar | as “given”."
        )
    )
    if tallied := [j for j in case.clues if j in case.counted]:
        yield from _counted_formula(case, case.focus if case.focus in tallied else tallied[0])
    if measured := [j for j in case.clues if j in case.measured]:
        yield from _bell_formula(case, case.focus if case.focus in measured else measured[0])
    if case.clues:
        rows = [
            (drawable(case, j, case.clue(j)), *(_cell(case, j, k) for k in case.classes))
            for j in case.clues
        ]
        yield Grid(
            (
                "Clue",
                *(
                    ("given", "\n" if len(case.classes) > 2 else " ", dataset.klass(k))
                    for k in case.classes
                ),
            ),
            tuple(rows),
        )
    if unused := [j for j in case.switched_on if not case.used[j]]:
        yield Text(
            say(
                "Left out for every class, as unknown or never varying: {}.",
                dataset.feature_list(unused),
            ),
            "note",
        )
    if not case.clues:
        yield Text("No clue is left, so the priors alone will decide.", "note")
    yield from abridged(case, len(case.other_clues))
    yield from _zero_warning(case)
    if (
        case.focus is not None
        and dataset.features[case.focus].is_continuous
        and pictures.has_shape(case, case.focus)
    ):
        yield Text("Drag the line in the picture to ask about another value.", "hint")
        yield pictures.counts(case, case.focus, with_heights=True)
    elif tallied:
        yield pictures.likelihoods(case, tallied)


def _counted_formula(case: NaiveBayesQuery, j: int) -> Iterator[Block]:
    top, bottom = "rows of the class with the clue", "rows of the class"
    if case.record.alpha:
        yield Text(
            say(
                "**Smoothing** adds α = {} to the count of every value, so that none is 0.",
                number(case.record.alpha),
            )
        )
        top, bottom = f"{top} + α", f"{bottom} + α × number of values"
    yield Formula((probability("clue", "class"), "=", Fraction(top, bottom)))
    k = case.classes[-1]
    value = case.likelihood_value(j, k)
    worked = (*_smoothed(case, j, k), case.likelihood_factor(j, k), *equals(value))
    yield Formula(
        (probability(case.clue(j), case.dataset.klass(k)), "=", case.likelihood(j, k, worked))
    )
    never = [
        say("{} in {}", case.dataset.feature(i), case.dataset.class_name(c))
        for i in case.clues
        for c in case.classes
        if i in case.counted and not case.record.totals[case.counted[i], c]
    ]
    if never:
        yield Text(
            say("No value is known for {}, so each value gets an equal share.", listed(never, 3)),
            "note",
        )


def _smoothed(case: NaiveBayesQuery, j: int, k: int) -> tuple[Inline, ...]:
    """“(3 + 1)/(9 + 1 × 3) =”, or nothing with raw counts."""
    record, index, f = case.record, case.value_index(j), case.counted[j]
    if not record.alpha or index is None:
        return ()
    alpha = number(record.alpha)
    count = case.rows_link(number(record.counts[case.slot(j, index), k]), k, j, index)
    total = case.rows_link(number(record.totals[f, k]), k, j)
    worked = Fraction((count, "+", alpha), (total, "+", alpha, "×", number(record.slots.sizes[f])))
    return worked, relation(worked)


def _cell(case: NaiveBayesQuery, j: int, k: int) -> Inline:
    factor = case.likelihood_factor(j, k)
    if j in case.measured or len(case.classes) > 2:
        return case.likelihood(j, k, about(factor))
    if case.record.alpha:
        return case.likelihood(j, k, (*_smoothed(case, j, k), factor))
    return case.likelihood(j, k, (factor, *equals(case.likelihood_value(j, k))))


def _bell_formula(case: NaiveBayesQuery, j: int) -> Iterator[Block]:
    yield Text(
        "For a number, it is the height f of the class's bell there, which can be above 1. "
        "Here exp means “e to the power of”."
    )

    def bell(x: Inline, mean: Inline, sd: Inline) -> tuple[Inline, ...]:
        variance = bracketed(sd), sup("2")
        power = Fraction(("−(", x, " − ", bracketed(mean), ")", sup("2")), ("2 × ", variance))
        return Fraction("1", (sd, " × √(2π)")), "×", "exp", power

    yield Formula(("f(x)", "=", *bell("x", "μ", "σ")))
    for k in case.classes if len(case.classes) <= 2 else case.classes[-1:]:
        mean, sd = mean_and_sd(case, j, k)
        spread = case.record.gaussians.sd[k, case.measured[j]]
        x = number(case.query[j], scale=spread)
        worked = bell(x, mean, sd)
        height = case.likelihood(j, k)
        yield Formula((case.dataset.klass(k), ":\u2002", *worked, "≈", height))


def _zero_warning(case: NaiveBayesQuery) -> Iterator[Block]:
    zeros = [(j, k) for j in case.clues for k in case.classes if case.zero[j, k]]
    if not zeros:
        return
    j, k = zeros[0]
    dataset = case.dataset
    more = f" There are {len(zeros)} such zeros here." * (len(zeros) > 1)
    warning = say(
        "**A zero count.** No row of {} has {}. Multiplying by 0 wipes out {}, whatever the "
        "other clues say.{} {}",
        dataset.klass(k),
        case.clue(j),
        dataset.class_name(k),
        more,
        SMOOTH,
    )
    yield Text(Spoiler(tuple(likelihood_key(*zero) for zero in zeros), warning), "warning")


def _factors(case: NaiveBayesQuery, k: int, as_limit: bool = False) -> tuple[Inline, ...]:
    """prior × likelihood × …, with the weaker clues as one factor. `as_limit` writes zeros as α."""
    factors: list[Inline] = [case.prior(k)]
    for j in case.clues:
        factor = case.likelihood_factor(j, k)
        if as_limit and case.zero[j, k] and isinstance(factor, Fraction):
            factor = replace(factor, top="α")
        factors.append(case.likelihood(j, k, factor))
    if len(others := case.other_clues):
        rest: Inline = case.other_clues_factor(k)
        if as_limit and (zeros := int(case.zero[others, k].sum())):
            rest = _times_alpha(from_log(case.logs[others, k].sum(), rounded=True), zeros)
        factors.append((rest, f" (the other {counted(len(others), 'clue')})"))
    return joined("×", factors)


def _times_alpha(value: Inline, power: int) -> Inline:
    return value, "\u202fα", sup(str(power)) if power > 1 else ()


def products(case: NaiveBayesQuery) -> Iterator[Block]:
    yield Text(
        say(
            "Give each class a **score**: its prior times the likelihood of every clue. "
            "Multiplying "
            "treats the clues as unrelated to each other within a class. That is the “naïve” part."
        )
    )
    named = [probability(case.short_clue(j), "class") for j in case.clues[:MOST_NAMED_FACTORS]]
    more = ["…"] * (len(case.clues) > len(named))
    yield Formula(("score", "=", *joined("×", [probability("class"), *named, *more])))
    for k in case.classes:
        factors = _factors(case, k)
        name = ("score(", case.dataset.klass(k), ")")
        yield Formula((name, relation(factors), *factors, *equals(case.product(k), factors)))
    yield from abridged(case, 0)
    yield from _zero_warning(case)
    if case.all_zero:
        keys = tuple(case.product(k).key for k in case.classes)
        story = say(
            "**Every class scores 0**, so these scores cannot choose. The next step finds a way."
        )
        yield Text(Spoiler(keys, story), "warning")
    yield pictures.scores(case)


def normalise(case: NaiveBayesQuery) -> Iterator[Block]:
    if case.all_zero:
        yield from _normalise_in_the_limit(case)
    else:
        yield from _normalise(case)
    yield pictures.shares(case)


def _normalise(case: NaiveBayesQuery) -> Iterator[Block]:
    yield Text(
        say(
            "The scores are not yet probabilities: they do not add up to 1. Divide each by their "
            "sum, the **evidence**, to get the **posterior**. This is Bayes' theorem. X stands for "
            "all the question's clues."
        )
    )
    yield Formula(
        (
            "posterior",
            "=",
            Fraction("prior × likelihoods", "evidence"),
            "=",
            Fraction("score", "sum of the scores"),
        )
    )
    terms: list[Inline] = [case.product(k) for k in case.classes]
    if others := case.other_classes:
        terms.append((case.product_value(others), f" (the other {len(others):,})"))
    total = case.product_value(case.present)
    evidence = Blank("evidence", "The evidence", total.value, total)
    yield Formula(("evidence", relation(*terms), *joined("+", terms), *equals(evidence, *terms)))
    for k in case.classes:
        share = Fraction(case.product(k), evidence)
        yield Formula(
            (
                probability(case.dataset.klass(k), "X"),
                relation(share),
                share,
                *equals(case.posterior(k), share),
            )
        )
    yield Text(
        say(
            "Every class is divided by the same evidence, so their order cannot change. To pick "
            "the winner, **the evidence can be dropped**. We write posterior\u00a0∝\u00a0score, "
            "where ∝ means “is proportional to”."
        ),
        "note",
    )


def _normalise_in_the_limit(case: NaiveBayesQuery) -> Iterator[Block]:
    keys = tuple(case.product(k).key for k in case.classes)
    story = say(
        "**Every class scores 0**, and 0/0 is no answer. So count each zero as a tiny α, and let α "
        "shrink towards 0. The classes with the fewest α factors are left to share "
        "the probability. {}",
        SMOOTH,
    )
    yield Text(Spoiler(keys, story, "Work out the scores first."), "warning")
    for k in case.classes:
        rest = _times_alpha(
            from_log(case.log_rest[k], rounded=case.has_gaussians), int(case.zeros[k])
        )
        factors = _factors(case, k, as_limit=True)
        line = (("score(", case.dataset.klass(k), ")"), "≈", *factors, *equals(rest, factors))
        yield Formula(
            Spoiler(keys, line, (("score(", case.dataset.klass(k), ")"), "=", case.product(k)))
        )
    total = case.from_logs(case.scores)
    for k in case.classes:
        worked: tuple[Inline, ...] = ()
        if np.isfinite(case.scores[k]):
            share = Fraction(case.from_logs(case.scores[[k]]), total)
            worked = relation(share), share
        posterior = case.posterior(k)
        yield Formula(
            (
                probability(case.dataset.klass(k), "X"),
                Spoiler((*keys, posterior.key), worked),
                *equals(posterior, worked),
            )
        )
