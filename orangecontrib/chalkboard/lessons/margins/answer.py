"""The kernel in use, a new point term by term, and the vote among many classes."""

from collections.abc import Iterator

import numpy as np

from ...methods.decision import leaders
from ...working.inline import (
    Blank,
    Command,
    Fraction,
    Inline,
    Link,
    Spoiler,
    Swatch,
    joined,
    listed,
    plain,
    say,
    strong,
    sup,
)
from ...working.numbers import about, as_shown, asked, counted, equals, number, relation
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..opening import chosen_class, conclusion
from .scene import Scene
from .street import strongest

KERNEL_NAMES = {"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"}
MOST_PAIRS, MOST_CLASSES = 6, 6


def kernels(scene: Scene) -> Iterator[Block]:
    kernel, street, x = scene.machine.kernel, scene.street, scene.symbol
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
        say("It has {} support vectors.", scene.rows_link(street.rows, "the support vectors"))
    )
    if kernel.name == "rbf" and kernel.gamma >= 10 and len(street.rows) > 0.9 * scene.drawn.count:
        yield Text(
            "Nearly every row has a hill of its own, perhaps too narrow to see. Between the hills "
            "f is just b, so the machine only remembers these rows.",
            "warning",
        )
    others = (
        Link(f"Try {name if key == 'rbf' else name.lower()}", Command("kernel", key), button=True)
        for key, name in KERNEL_NAMES.items()
        if key != kernel.name
    )
    yield Text(joined("\u2003", others), "hint")
    if kernel.name != "linear":
        yield Text("Move γ on the left, and the street follows.", "hint")
    yield scene.picture((), scene.circled(scene.board, scene.drawn.supports))


def _terms(scene: Scene) -> tuple[Grid, float, Blank]:
    """f for the question, term by term."""
    street, machine, z = scene.street, scene.machine, scene.query
    if street.w is not None:
        weights, values = street.w, z[0]
        header: tuple[Inline, ...] = ("Column", "w", scene.symbol, f"w × {scene.symbol}")
    else:
        weights, values = street.coefficients, machine.kernel(z, machine.vectors_of(street))[0]
        header = ("Support vector", "±α", "K", "±α × K")
    terms, size = weights * values, float(np.abs(weights).max(initial=0))
    weight_of = scene.solved if scene.linear else scene.precision.alpha
    shown, rest = strongest(terms)
    rows: list[tuple[Inline, ...]] = []
    for i in shown:
        name = scene.name(i) if scene.linear else ("row ", scene.sheet.row_link(street.rows[i]))
        factors = weight_of(weights[i], size), number(values[i])
        term = (
            weight_of(terms[i], size)
            if relation(factors) == "=" or not scene.precision.exact
            else number(terms[i], rounded=bool(terms[i]))
        )
        rows.append((name, about(factors[0]), about(factors[1]), about(term)))
    if rest:
        others = number(terms[rest].sum(), rounded=True)
        others = others if scene.precision.exact else scene.solved(terms[rest].sum())
        rows.append((f"The other {len(rest):,}", "", "", about(others)))
    f = float(machine.f(street, z)[0])
    carried = sum(
        as_shown(weight_of(weights[i], size)) * as_shown(number(values[i])) for i in shown
    )
    carried += terms[rest].sum() + as_shown(scene.solved(street.b))
    score = asked("f", "The score f", scene.solved(f), carried, [(f - street.b, "b is left out.")])
    rows += [
        ("b", "", "", about(scene.solved(street.b))),
        ("f", "", "", about(score)),
    ]
    return Grid(header, tuple(rows), totals=True), f, score


def new_point(scene: Scene) -> Iterator[Block]:
    street, sheet, machine, board = scene.street, scene.sheet, scene.machine, scene.board
    yield Text(
        f"To answer the question, {'standardise its clues, and then ' * (scene.symbol == 'z')}add "
        "up its score f, term by term."
    )
    grid, f, score = _terms(scene)
    yield grid
    value = scene.solved(f)
    if not sheet.classes:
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
        yield _conclusion(scene, (f" {relation(guess)} ", blank))
        yield scene.picture(
            (Swatch("accent", "star"), "the question"), scene.star(board, ("f", "decision"))
        )
        return
    if street.norm:
        away, norm = (
            scene.solved(abs(f) / street.norm, street.width),
            scene.solved(street.norm, street.norm),
        )
        carried = abs(score.carried or 0) / as_shown(norm)
        distance = asked("distance", "The distance from the middle", away, carried)
        worked_out = Fraction(("|", score, "|"), norm)
        yield Formula(
            (
                "distance from the middle" if scene.linear else "distance, once lifted",
                "=",
                Fraction("|f|", "‖w‖"),
                relation(worked_out),
                worked_out,
                *equals(distance, worked_out),
            )
        )
    side = "exactly 0: a **tie**" if f == 0 else "above 0" if f > 0 else "below 0"
    if len(sheet.classes) > 2:
        yield Text(
            Spoiler(
                ("f",),
                say(
                    f"f is {side}, so this pair's vote goes to {{}}.",
                    sheet.klass(street.pair[f > 0]) if f else "both",
                ),
            ),
            "result",
        )
    else:
        labels, shares = machine.classify(np.array([[f]]))
        winner = sheet.classes[labels[0]]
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
        slope = number(street.slope, rounded=True)
        yield _conclusion(scene, (" = ", chosen_class(sheet, winner)))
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
    start = board.place(scene.query)
    reach = scene.segments(start, board.foot(scene.query, np.zeros(1)), "accent", 1, ("f",))
    yield scene.picture(
        (Swatch("accent", "star"), "the question"), reach, scene.star(board, ("f",)), spoils=("f",)
    )


def _conclusion(scene: Scene, result: Inline) -> Text:
    return conclusion(scene.sheet, scene.view.question, result)


def vote(scene: Scene) -> Iterator[Block]:
    machine, sheet = scene.machine, scene.sheet
    decisions = machine.decisions(scene.view.question.values[None])
    votes, (labels, shares) = machine.votes(decisions)[:, 0], machine.classify(decisions)
    winner = sheet.classes[labels[0]]
    yield Text(
        "A street parts only two classes. So there is one for each of the "
        f"{len(machine.streets):,} pairs, and each casts a vote."
    )
    listed_pairs = sorted(
        sorted(
            range(len(machine.streets)),
            key=lambda i: (
                machine.streets[i] is not scene.street,
                abs(decisions[0, i]) if winner in machine.streets[i].pair else np.inf,
            ),
        )[:MOST_PAIRS]
    )
    rows: list[tuple[Inline, ...]] = []
    for i in listed_pairs:
        street, f = machine.streets[i], decisions[0, i]
        pair: Inline = say("{} or {}", *map(sheet.class_name, street.pair))
        own = street is scene.street
        value = scene.solved(f)
        score = Blank("f", "The score f", value.value, value) if own else value
        rows.append(
            (
                pair if own else Link(pair, Command("pair", street.pair)),
                about(score),
                Spoiler(("f",) * own, sheet.klass(street.pair[int(f > 0)]) if f else "half each"),
            )
        )
    if len(machine.streets) > len(rows):
        rows.append((f"{len(machine.streets) - len(rows):,} more", "…", "…"))
    yield Grid(
        ("Pair", "f", "Votes for"),
        tuple(rows),
        tuple(n for n, i in enumerate(listed_pairs) if machine.streets[i] is scene.street),
    )
    yield Text("Click a pair to see its street in the other steps.", "hint")
    chance = number(shares.max(), rounded=True)
    posterior = Blank(f"posterior:{winner}", "Its probability", chance.value, chance)
    if (tied := np.flatnonzero(leaders(votes[:, None]))).size > 1:
        tie = say(
            "**A tie** between {}. The more probable of them is chosen.",
            listed(sheet.klass(sheet.classes[k]) for k in tied),
        )
        yield Text(Spoiler(("decision",), tie), "warning")
    yield _conclusion(scene, (" = ", chosen_class(sheet, winner)))
    yield Text(say("From the pairs' odds together, its probability is {}.", about(posterior)))
    leading = np.sort(np.argsort(-votes, kind="stable")[:MOST_CLASSES])
    groups = [
        (
            plain(sheet.class_name(sheet.classes[k])),
            [Bar(votes[k], plain(number(votes[k])), sheet.classes[k], ("decision",))],
        )
        for k in leading
    ]
    yield bar_chart("Votes for the question", groups)
