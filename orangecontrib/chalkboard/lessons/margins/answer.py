"""The kernel in use, a new point term by term, and the vote among many classes."""

from collections.abc import Iterator

import numpy as np

from ...methods.decision import leaders
from ...working.abridging import listed
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Slip,
    Spoiler,
    Swatch,
    joined,
    plain,
    say,
    strong,
    sup,
)
from ...working.numbers import about, as_shown, asked, counted, equals, number, relation
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..opening import chosen_class, conclusion
from .context import MarginContext
from .maximum_margin import strongest
from .state import MarginState

KERNEL_NAMES = {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}
MOST_PAIRS, MOST_CLASSES = 6, 6


def kernels(context: MarginContext) -> Iterator[Block]:
    kernel, svm, x = context.machine.kernel, context.svm, context.symbol
    gamma, likeness = number(kernel.gamma), f"K(s, {x})"
    yield Text(
        say(
            "A kernel K says how alike two points are. The score of a point {} adds up its "
            "likeness to each support vector s.",
            x,
        )
    )
    yield Formula(("f", "=", f"sum of ±α × {likeness}", "+", "b"))
    if kernel.name == "linear":
        yield Text(say("The **linear** kernel lifts nothing, so the street stays straight."))
        yield Formula((likeness, "=", f"s · {x}"))
    elif kernel.name == "poly":
        yield Text(
            say(
                "The **polynomial** kernel lifts to all products of up to {}. A higher "
                "degree allows more bends.",
                counted(kernel.degree, "clue"),
            )
        )
        yield Formula(
            (
                likeness,
                "=",
                (f"(γ s · {x} + ", number(kernel.coef0), ")", sup("degree")),
                relation(gamma),
                ("(", gamma, f" s · {x} + ", number(kernel.coef0), ")", sup(str(kernel.degree))),
            )
        )
    else:
        yield Text(
            say(
                "The **RBF** kernel puts a hill on each support vector. A large γ makes the hills "
                "narrow, so that the street can wrap round single points, and overfit."
            )
        )
        yield Formula(
            (
                likeness,
                "=",
                ("exp(−γ × distance", sup("2"), ")"),
                relation(gamma),
                ("exp(−", gamma, " × distance", sup("2"), ")"),
            )
        )
    yield Text(
        say("It has {} support vectors.", context.rows_link(svm.rows, "the support vectors"))
    )
    if kernel.name == "rbf" and kernel.gamma >= 10 and len(svm.rows) > 0.9 * context.drawn.count:
        yield Text(
            "Nearly every row has a hill of its own, perhaps too narrow to see. Between the hills "
            "f is just b, so the machine only remembers these rows.",
            "warning",
        )
    others = (
        Link(
            f"Try {name if key == 'rbf' else name.lower()}", MarginState.kernel.to(key), button=True
        )
        for key, name in KERNEL_NAMES.items()
        if key != kernel.name
    )
    yield Text(joined("\u2003", others), "hint")
    if kernel.name != "linear":
        yield Text("Move γ on the left, and the street follows.", "hint")
    yield context.picture((), context.circled(context.projection, context.drawn.supports))


def _terms(context: MarginContext) -> tuple[Grid, float, Blank]:
    """f for the question, term by term."""
    svm, machine, z = context.svm, context.machine, context.query
    if svm.w is not None:
        weights, values = svm.w, z[0]
        header: tuple[Inline, ...] = ("Column", "w", context.symbol, f"w × {context.symbol}")
    else:
        weights, values = svm.coefficients, machine.kernel(z, machine.vectors_of(svm))[0]
        header = ("Support vector", "±α", "K", "±α × K")
    terms, size = weights * values, float(np.abs(weights).max(initial=0))
    weight_of = context.solved if context.linear else context.precision.alpha
    shown, rest = strongest(terms)
    rows: list[tuple[Inline, ...]] = []
    for i in shown:
        name = (
            context.name(i) if context.linear else ("row ", context.dataset.row_link(svm.rows[i]))
        )
        factors = weight_of(weights[i], size), number(values[i])
        term = (
            weight_of(terms[i], size)
            if relation(factors) == "=" or not context.precision.exact
            else number(terms[i], rounded=bool(terms[i]))
        )
        rows.append((name, about(factors[0]), about(factors[1]), about(term)))
    if rest:
        others = number(terms[rest].sum(), rounded=True)
        others = others if context.precision.exact else context.solved(terms[rest].sum())
        rows.append((f"The other {len(rest):,}", "", "", about(others)))
    f = float(machine.f(svm, z)[0])
    carried = sum(
        as_shown(weight_of(weights[i], size)) * as_shown(number(values[i])) for i in shown
    )
    carried += terms[rest].sum() + as_shown(context.solved(svm.b))
    score = asked(
        "f", "The score f", context.solved(f), carried, [Slip("no b", f - svm.b, "b is left out.")]
    )
    rows += [
        ("b", "", "", about(context.solved(svm.b))),
        ("f", "", "", about(score)),
    ]
    return Grid(header, tuple(rows), totals=True), f, score


def new_point(context: MarginContext) -> Iterator[Block]:
    svm, dataset, machine, projection = (
        context.svm,
        context.dataset,
        context.machine,
        context.projection,
    )
    yield Text(
        f"To answer the question, {'standardise its clues, and then ' * (context.symbol == 'z')}"
        "add up its score f, term by term."
    )
    grid, f, score = _terms(context)
    yield grid
    value = context.solved(f)
    if not dataset.classes:
        guess = number(float(machine.numbers(np.array(f))), rounded=not value.exact)
        blank = Blank("decision", "The prediction", guess.value, strong(guess))
        if machine.encoding.standardised:
            worked = (
                number(machine.target_centre),
                "+",
                number(machine.target_width),
                "×",
                ("(", score, ")"),
            )
            yield Formula(("back in its own units:\u2002", *worked, *equals(blank, worked)))
        yield _conclusion(context, (f" {relation(guess)} ", blank))
        yield context.picture(
            (Swatch("accent", "star"), "the question"), context.star(projection, ("f", "decision"))
        )
        return
    if svm.norm:
        away, norm = (
            context.solved(abs(f) / svm.norm, svm.width),
            context.solved(svm.norm, svm.norm),
        )
        carried = abs(score.carried or 0) / as_shown(norm)
        distance = asked("distance", "The distance from the middle", away, carried)
        worked_out = Fraction(("|", score, "|"), norm)
        yield Formula(
            (
                "distance from the middle" if context.linear else "distance, once lifted",
                "=",
                Fraction("|f|", "‖w‖"),
                relation(worked_out),
                worked_out,
                *equals(distance, worked_out),
            )
        )
    side = "exactly 0: a **tie**" if f == 0 else "above 0" if f > 0 else "below 0"
    if len(dataset.classes) > 2:
        yield Text(
            Spoiler(
                ("f",),
                say(
                    f"f is {side}, so this pair's vote goes to {{}}.",
                    dataset.klass(svm.pair[f > 0]) if f else "both",
                ),
            ),
            "result",
        )
    else:
        labels, shares = machine.classify(np.array([[f]]))
        winner = dataset.classes[labels[0]]
        yield Text(
            Spoiler(
                ("f",),
                say(
                    f"f is {side}."
                    + " The commoner class is chosen, and then the first." * (f == 0)
                ),
            )
        )
        chance = number(shares.max(), rounded=bool(f))
        posterior = Blank(f"posterior:{winner}", "Its probability", chance.value, chance)
        slope = number(svm.slope, rounded=True)
        yield _conclusion(context, (" = ", chosen_class(dataset, winner)))
        yield Formula(
            (
                "its probability",
                "≈",
                Fraction("1", ("1 + e", sup(("−", slope, " × |f|")))),
                *equals(posterior),
            )
        )
        yield Text(
            "The number that multiplies |f| is fitted to how the rows would score had each been "
            "left out.",
            "hint",
        )
    start = projection.place(context.query)
    reach = context.segments(
        start, projection.foot(context.query, np.zeros(1)), "accent", 1, ("f",)
    )
    yield context.picture(
        (Swatch("accent", "star"), "the question"),
        reach,
        context.star(projection, ("f",)),
        spoils=("f",),
    )


def _conclusion(context: MarginContext, result: Inline) -> Text:
    return conclusion(context.dataset, context.question, result)


def vote(context: MarginContext) -> Iterator[Block]:
    machine, dataset = context.machine, context.dataset
    decisions = machine.decisions(context.question.values[None])
    votes, (labels, shares) = machine.votes(decisions)[:, 0], machine.classify(decisions)
    winner = dataset.classes[labels[0]]
    yield Text(
        "A street parts only two classes. So there is one for each of the "
        f"{len(machine.svms):,} pairs, and each casts a vote."
    )
    listed_pairs = sorted(
        sorted(
            range(len(machine.svms)),
            key=lambda i: (
                machine.svms[i] is not context.svm,
                abs(decisions[0, i]) if winner in machine.svms[i].pair else np.inf,
            ),
        )[:MOST_PAIRS]
    )
    rows: list[tuple[Inline, ...]] = []
    for i in listed_pairs:
        svm, f = machine.svms[i], decisions[0, i]
        pair: Inline = say("{} or {}", *map(dataset.class_name, svm.pair))
        own = svm is context.svm
        value = context.solved(f)
        score = Blank("f", "The score f", value.value, value) if own else value
        rows.append(
            (
                pair if own else Link(pair, MarginState.pair.to(svm.pair)),
                about(score),
                Spoiler(("f",) * own, dataset.klass(svm.pair[int(f > 0)]) if f else "half each"),
            )
        )
    if len(machine.svms) > len(rows):
        rows.append((f"{len(machine.svms) - len(rows):,} more", "…", "…"))
    yield Grid(
        ("Pair", "f", "Votes for"),
        tuple(rows),
        tuple(n for n, i in enumerate(listed_pairs) if machine.svms[i] is context.svm),
    )
    yield Text("Click a pair to see its street in the other steps.", "hint")
    chance = number(shares.max(), rounded=True)
    posterior = Blank(f"posterior:{winner}", "Its probability", chance.value, chance)
    if (tied := np.flatnonzero(leaders(votes[:, None]))).size > 1:
        tie = say(
            "**A tie** between {}. The more probable of them is chosen.",
            listed(dataset.klass(dataset.classes[k]) for k in tied),
        )
        yield Text(Spoiler(("decision",), tie), "warning")
    yield _conclusion(context, (" = ", chosen_class(dataset, winner)))
    yield Text(say("From the pairs' odds together, its probability is {}.", about(posterior)))
    leading = np.sort(np.argsort(-votes, kind="stable")[:MOST_CLASSES])
    groups = [
        (
            plain(dataset.class_name(dataset.classes[k])),
            [Bar(votes[k], plain(number(votes[k])), dataset.classes[k], ("decision",))],
        )
        for k in leading
    ]
    yield bar_chart("Votes for the question", groups)
