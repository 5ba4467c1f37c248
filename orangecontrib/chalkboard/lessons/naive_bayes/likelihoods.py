"""The steps that answer the question: its likelihoods, one product per class, and normalising."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...working.abridging import listed, with_rest
from ...working.blocks import Block, Formula, Grid, Text
from ...working.inline import (
    Fraction,
    Inline,
    Link,
    Spoiler,
    Swatch,
    joined,
    plain,
    say,
    sentences,
    sup,
)
from ...working.numbers import (
    about,
    as_shown,
    asked,
    bracketed,
    equals,
    from_log,
    number,
    or_by_pencil,
    relation,
)
from ...working.steps import Detail, Part, in_full
from . import pictures
from .counting import drawable, omissions, parameters
from .notation import probability
from .query import RowInference, likelihood_key
from .sorting import by_clue
from .state import NaiveBayesState

SMOOTH = Link("Smooth it: add 1 to every count", NaiveBayesState.alpha.to(1.0), button=True)
MOST_NAMED_FACTORS = MOST_IN_A_HIGH_LIST = 5
#: In Essentials, a clue that is longer than this with its value takes two lines, and classes
#: whose names are together longer than this go by their markers.
LONGEST_CLUE, LONGEST_HEADINGS = 16, 20


def likelihoods(query: RowInference) -> Iterator[Part]:
    """The step that finds P(x | class) for each of the question's values."""
    dataset, classes, focus = query.dataset, query.classes, query.focus
    yield Text(
        say(
            "Take one class at a time. Among its rows, how usual is each of the question's clues? "
            "That is the clue's **likelihood**. Read the bar | as “given”."
        )
    )
    if tallied := [j for j in query.written if j in query.counted]:
        if alpha := query.record.alpha:
            text = "**Smoothing** adds α = {} to the count of every value, so that none is 0."
            yield Text(say(text, number(alpha)))
        worked = _counted_formula(query, focus if focus in tallied else tallied[0])
        yield from in_full(*worked) if focus in query.measured else worked
    if measured := [j for j in query.written if j in query.measured]:
        first, rule, *rest = _gaussian_formula(query, focus if focus in measured else measured[0])
        brief = Text("For a number, it is the height of the class's bell there.")
        yield Detail(first, brief)
        yield rule
        yield from in_full(*rest)

    def clue(j: int) -> Inline:
        whole, value = query.short_observation(j), dataset.value(j, query.question.values[j])
        return whole if len(plain(whole)) <= LONGEST_CLUE else (dataset.feature(j), "\n= ", value)

    def heading(k: int) -> Inline:
        has_room = sum(len(dataset.class_name(c).shown) for c in classes) <= LONGEST_HEADINGS
        return "given", "\n", dataset.klass(k) if has_room else Swatch(k)

    if query.written:
        rows = tuple(
            (drawable(query, j, query.observation(j)), *(_cell(query, j, k) for k in classes))
            for j in query.written
        )
        gap = "\n" if len(classes) > 2 else " "
        grid = Grid(("Clue", *(("given", gap, dataset.klass(k)) for k in classes)), rows)
        bare = tuple(
            (
                drawable(query, j, clue(j)),
                *(about(query.likelihood(j, k)) for k in classes),
            )
            for j in query.written
        )
        yield Detail(grid)
        # Cut into short lists where they are high, so that they can go on different pages.
        is_high = any("\n" in plain(row[0]) for row in bare) or len(classes) > 3
        length, header = (
            MOST_IN_A_HIGH_LIST if is_high else len(bare),
            ("Clue", *map(heading, classes)),
        )
        for start in range(0, len(bare), length):
            yield Detail(None, Grid(header, bare[start : start + length]))
    if unused := [j for j in query.switched_on if not query.used[j]]:
        note = "Left out for every class, as unknown or never varying: {}."
        yield Text(say(note, dataset.feature_list(unused)), "note")
    if not query.written:
        yield Text("No clue is left, so the priors alone will decide.", "note")
    yield from omissions(query, len(query.unwritten))
    yield from _zero_warning(query)
    if focus is not None and pictures.has_density(query, focus):
        yield Text("Drag the line in the picture to ask about another value.", "hint")
        yield pictures.distribution(query, focus, with_heights=True)
    elif tallied:
        yield by_clue(query, tallied)


def _counted_formula(query: RowInference, j: int) -> Iterator[Block]:
    rule = Fraction("rows of the class with the clue", "rows of the class")
    if query.record.alpha:
        rule = Fraction(f"{rule.top} + α", f"{rule.bottom} + α × number of values")
    yield Formula((probability("clue", "class"), "=", rule))
    k = query.classes[-1]
    worked = _smoothed(query, j, k), *equals(query.likelihood_value(j, k))
    name = probability(query.observation(j), query.dataset.klass(k))
    yield Formula((name, "=", query.likelihood(j, k, worked)))
    never = [
        query.feature_in_class(i, c)
        for i in query.written
        for c in query.classes
        if i in query.counted and not query.record.totals[query.counted[i], c]
    ]
    if never:
        note = "No value is known for {}, so each value gets an equal share."
        yield Text(say(note, listed(never, 3)), "note")


def _smoothed(query: RowInference, j: int, k: int) -> Inline:
    """“(3 + 1)/(9 + 1 × 3) = 4/12”, or with raw counts just the fraction."""
    record, index, factor = query.record, query.value_index(j), query.likelihood_factor(j, k)
    if not record.alpha or index is None:
        return factor
    alpha, table = number(record.alpha), query.table(j)
    count = query.link(number(table[index, k]), k, j, index)
    total = query.link(number(record.totals[query.counted[j], k]), k, j)
    worked = Fraction((count, "+", alpha), (total, "+", alpha, "×", number(len(table))))
    return worked, relation(worked), factor


def _cell(query: RowInference, j: int, k: int) -> Inline:
    if j in query.measured or len(query.classes) > 2:
        return about(query.likelihood(j, k))
    decimal = () if query.record.alpha else equals(query.likelihood_value(j, k))
    return query.likelihood(j, k, (_smoothed(query, j, k), *decimal))


def _gaussian_formula(query: RowInference, j: int) -> Iterator[Block]:
    yield Text(
        "For a number, it is the height f of the class's bell there, which can be above 1. "
        "Here exp means “e to the power of”."
    )

    def density(x: Inline, mean: Inline, sd: Inline) -> tuple[Inline, ...]:
        variance = bracketed(sd), sup("2")
        power = Fraction(("−(", x, " − ", bracketed(mean), ")", sup("2")), ("2 × ", variance))
        return Fraction("1", (sd, " × √(2π)")), "×", "exp", power

    yield Formula(("f(x)", "=", *density("x", "μ", "σ")))
    for k in query.classes if len(query.classes) <= 2 else query.classes[-1:]:
        x = number(query.values[j], scale=query.record.gaussians.sd[k, query.measured[j]])
        worked = density(x, *parameters(query, j, k))
        yield Formula((query.dataset.klass(k), ":\u2002", *worked, "≈", query.likelihood(j, k)))


def _zero_warning(query: RowInference, cure: Link = SMOOTH) -> Iterator[Block]:
    if zeros := [(j, k) for j in query.written for k in query.classes if query.zero[j, k]]:
        j, k = zeros[0]
        first = say(
            "**A zero count.** No row of {klass} has {clue}. Multiplying by 0 wipes out {name}, "
            "whatever the other clues say.",
            klass=query.dataset.klass(k),
            clue=query.observation(j),
            name=query.dataset.class_name(k),
        )
        others = f"There are {len(zeros)} such zeros here." if len(zeros) > 1 else None
        keys = tuple(likelihood_key(*zero) for zero in zeros)
        yield Text(Spoiler(keys, sentences(first, others, cure)), "warning")


def _factors(query: RowInference, k: int, as_limit: bool = False) -> tuple[Inline, ...]:
    """prior × likelihood × …, with the weakest as one factor. `as_limit` writes zeros as α."""
    factors: list[Inline] = [query.prior(k)]
    for j in query.written:
        factor = query.likelihood_factor(j, k)
        if as_limit and query.zero[j, k] and isinstance(factor, Fraction):
            factor = replace(factor, top="α")
        factors.append(query.likelihood(j, k, factor))
    rest: Inline = query.unwritten_factor(k)
    if as_limit and (zeros := int(query.zero[query.unwritten, k].sum())):
        rest = _times_alpha(from_log(query.logs[query.unwritten, k].sum(), rounded=True), zeros)
    return joined("×", with_rest(factors, len(query.unwritten), rest, "clue"))


def _times_alpha(value: Inline, power: int) -> Inline:
    return value, "\u202fα", sup(str(power)) if power > 1 else ()


def _score_name(query: RowInference, k: int) -> Inline:
    return "score(", query.dataset.klass(k), ")"


def products(query: RowInference) -> Iterator[Part]:
    """The step that multiplies each class's prior by its likelihoods."""
    yield Text(
        say(
            "Give each class a **score**: its prior times the likelihood of every clue. "
            "Multiplying treats the clues as unrelated to each other within a class. That is the "
            "“naïve” part."
        )
    )
    first = query.written[:MOST_NAMED_FACTORS]
    named = [
        probability("class"),
        *(probability(query.short_observation(j), "class") for j in first),
    ]
    rule = joined("×", named if first == query.written else [*named, "…"])
    yield Detail(Formula(("score", "=", *rule)))
    for k in query.classes:
        factors = _factors(query, k)
        result = equals(query.product(k), factors)
        yield Formula((_score_name(query, k), relation(factors), *factors, *result))
    yield from omissions(query, 0)
    yield from _zero_warning(query, replace(SMOOTH, cue=True))
    if query.all_zero:
        text = "**Every class scores 0**, so these scores cannot choose. The next step finds a way."
        yield Text(
            Spoiler(tuple(query.product(k).key for k in query.classes), say(text)), "warning"
        )
    yield pictures.scores(query)


def normalise(query: RowInference) -> Iterator[Part]:
    """The step that divides the scores by their sum."""
    yield from _normalise_in_the_limit(query) if query.all_zero else _normalise(query)
    yield pictures.posteriors(query)


def _normalise(query: RowInference) -> Iterator[Part]:
    yield Text(
        say(
            "The scores are not yet probabilities: they do not add up to 1. Divide each by their "
            "sum, the **evidence**, to get the **posterior**. This is Bayes' theorem. X stands for "
            "all the question's clues."
        )
    )
    theorem = Fraction("prior × likelihoods", "evidence")
    yield Formula(("posterior", "=", theorem, "=", Fraction("score", "sum of the scores")))
    logs, others = query.log_products, query.other_classes
    terms = with_rest(map(query.product, query.classes), len(others), query.sum_of(logs[others]))
    evidence = asked("evidence", "The evidence", query.sum_of(logs[query.present]))
    parts = *([k] for k in query.classes), others
    evidence = or_by_pencil(evidence, sum(as_shown(query.sum_of(logs[of])) for of in parts))
    if (counts := query.joint_counts) is not None:
        evidence = replace(evidence, content=Fraction(number(counts.sum()), query.everyone))
    yield Formula(("evidence", relation(*terms), *joined("+", terms), *equals(evidence, *terms)))
    for k in query.classes:
        name, share = probability(query.dataset.klass(k), "X"), Fraction(query.product(k), evidence)
        if counts is not None:  # the number of rows cancels
            products = tuple(query.product(c).key for c in query.classes)
            below = joined(" + ", (number(counts[c]) for c in query.classes))
            yield Formula(
                (
                    name,
                    Spoiler(products, equals(Fraction(number(counts[k]), below))),
                    *equals(query.posterior(k)),
                )
            )
        else:
            yield Formula((name, *equals(share), *equals(query.posterior(k), share)))
    note = say(
        "Every class is divided by the same evidence, so their order cannot change. To pick the "
        "winner, **the evidence can be dropped**. We write posterior\u00a0∝\u00a0score, where ∝ "
        "means “is proportional to”."
    )
    yield Detail(Text(note, "note"))


def _normalise_in_the_limit(query: RowInference) -> Iterator[Block]:
    keys = tuple(query.product(k).key for k in query.classes)
    text = say(
        "**Every class scores 0**, and 0/0 is no answer. So count each zero as a tiny α, and let α "
        "shrink towards 0. The classes with the fewest α factors are left to share the probability."
    )
    yield Text(Spoiler(keys, sentences(text, SMOOTH), "Work out the scores first."), "warning")
    for k in query.classes:
        coefficient = from_log(query.log_coefficients[k], rounded=query.has_gaussians)
        name, factors = _score_name(query, k), _factors(query, k, as_limit=True)
        line = name, "≈", *factors, *equals(_times_alpha(coefficient, int(query.zeros[k])), factors)
        yield Formula(Spoiler(keys, line, (name, "=", query.product(k))))
    for k in query.classes:
        share = Fraction(query.sum_of(query.scores[[k]]), query.sum_of(query.scores))
        worked = equals(share) if np.isfinite(query.scores[k]) else ()
        name, posterior = probability(query.dataset.klass(k), "X"), query.posterior(k)
        yield Formula((name, Spoiler((*keys, posterior.key), worked), *equals(posterior, worked)))
