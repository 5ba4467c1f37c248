"""From the table to the widest street: the scaling and the optimum."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...methods.arrays import Bools, Floats
from ...methods.coding import MOST_CATEGORIES
from ...working.abridging import listed
from ...working.chart import Axis, Chart, Line, Mark, Points
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Role,
    Slip,
    Swatch,
    joined,
    say,
    sup,
)
from ...working.numbers import about, as_shown, asked, bracketed, equals, number, relation
from ...working.steps import AND_ALSO, Block, Formula, Grid, Text
from ..plane import encoded_factor, marker_size
from ..scaling import BY_N, WHY, z_formula
from .context import MarginContext
from .own_line import StudentLine
from .state import MarginState

MOST_COLUMNS = 6


def strongest(weights: Floats, most: int = MOST_COLUMNS) -> tuple[list[int], list[int]]:
    """The places of the largest few, in their own order, and of the rest."""
    ranked = np.argsort(-np.abs(weights), kind="stable").tolist()
    kept = len(ranked) if len(ranked) <= most else most - 1
    return sorted(ranked[:kept]), ranked[kept:]


def scaling(context: MarginContext) -> Iterator[Block]:
    dataset, encoding, drawn = context.dataset, context.machine.encoding, context.drawn
    numeric = np.flatnonzero(encoding.category < 0)
    used = np.unique(encoding.feature)
    yield Text("This method measures distances, so it must see every row as a point.")
    if len(used) < len(dataset.features):
        yield Text(say("It is trained on {} alone.", dataset.feature_list(used)), "note")
    if len(numeric) and encoding.standardised:
        c = int(numeric[0])
        x, whose = encoding.filled(drawn.x[:1])[0, c], f"row {drawn.rows[0] + 1:,}"
        yield WHY
        yield z_formula(
            context.name(c), whose, x, encoding.centre[c], encoding.width[c], drawn.z[0, c]
        )
        rows: list[tuple[Inline, ...]] = [
            (
                context.name(c),
                about(number(encoding.centre[c], scale=encoding.width[c])),
                about(number(encoding.scale.spread[c] * encoding.scale.unit[c])),
            )
            for c in numeric[: MOST_COLUMNS - 1]
        ]
        if not dataset.classes:
            rows.append(
                (
                    dataset.target_name,
                    about(number(context.machine.target_centre)),
                    about(number(context.machine.target_width)),
                )
            )
        if len(numeric) >= MOST_COLUMNS:
            rows.append((f"{len(numeric) - MOST_COLUMNS + 1:,} more", "…", "…"))
        yield Grid(("Column", "Mean", "Standard deviation"), tuple(rows))
        yield BY_N
    elif len(numeric):
        yield Text(
            "The numbers are used as they are, so a clue with larger numbers counts for more. Tick "
            "Standardise to put them on one scale."
        )
    if len(categories := np.flatnonzero(encoding.category >= 0)):
        examples = listed((("“", context.name(c), "”") for c in categories[:2]), last=" and ")
        many = any(len(getattr(dataset.features[j], "values", ())) > MOST_CATEGORIES for j in used)
        yield Text(
            say(
                "Categories become columns of 0 for no and 1 for yes, such as {}.{}",
                examples,
                f" Only the {MOST_CATEGORIES} commonest values of a clue get one." * many,
            )
        )
    if dataset.has_unknown[used].any() or np.isnan(context.question.values[used]).any():
        yield Text("An unknown value is replaced by its column's mean.")
    if context.columns > 2:
        yield Text(f"So each row is a point in {context.columns:,} dimensions.")
    yield _as_the_model_sees(context)


def _as_the_model_sees(context: MarginContext) -> Chart:
    projection, drawn = context.two_columns, context.drawn
    flat, scaled = projection.flat(drawn.z), context.machine.encoding.scaled
    axes = [
        Axis("", projection.low[side], projection.high[side], ())
        if c is None
        else Axis(
            ("z of " * bool(scaled[c]), context.name(c)),
            projection.low[side],
            projection.high[side],
        )
        for side, c in enumerate(projection.columns)
    ]
    groups: list[tuple[Role, Bools]] = (
        [(k, drawn.y == k) for k in context.svm.pair]
        if context.dataset.classes
        else [("muted", np.ones(len(flat), dtype=bool))]
    )
    marks = (
        Points(flat[of, 0], flat[of, 1], role, size=marker_size(len(flat)), rows=drawn.rows[of])
        for role, of in groups
    )
    return Chart("The rows as the model sees them", axes[0], axes[1], tuple(marks), square=True)


def line_terms(
    context: MarginContext, weights: Floats, b: Inline, name: Callable[[int], Inline]
) -> tuple[Inline, ...]:
    """“0.4 × A + 0.8 × B + (−2.2)”, with the weaker terms left as dots."""
    shown, rest = strongest(context.svm.w if context.svm.w is not None else weights, 4)
    size = float(np.abs(weights).max())
    terms: list[Inline] = [
        (bracketed(context.solved(weights[c], size)), "\u202f×\u202f", name(c)) for c in shown
    ]
    return joined("+", [*terms, *[f"{len(rest):,} more terms"] * bool(rest), bracketed(b)])


def line_formula(context: MarginContext) -> Formula:
    """f with its numbers in."""
    svm, encoding = context.svm, context.machine.encoding
    assert svm.w is not None

    def factor(c: int) -> Inline:
        if encoding.scaled[c]:
            return "z(", context.name(c), ")"
        return encoded_factor(context.dataset, encoding, c)

    terms = line_terms(context, svm.w, context.solved(svm.b), factor)
    return Formula(("f", relation(terms), *terms))


def in_own_units(context: MarginContext) -> Iterator[Block]:
    """The same street with the standardising undone, which changes w and the width."""
    machine, encoding, classes = context.machine, context.machine.encoding, context.dataset.classes
    if encoding.standardised and (encoding.scaled.any() or not classes):
        weights, offset = machine.in_own_units(context.svm)
        factor = partial(encoded_factor, context.dataset, encoding)
        terms = line_terms(context, weights, context.solved(offset), factor)
        yield Text(f"The same {'street' if classes else 'tube'}, in the table's own units:")
        yield Formula(("f" if classes else context.dataset.target_name, relation(terms), *terms))
        if classes and 0 < (length := math.hypot(*weights)) < math.inf:
            norm, width = (context.solved(value, value) for value in (length, 2 / length))
            yield Formula(
                ("‖w‖", *equals(norm), AND_ALSO, "width", *equals(width)), ("norm", "width")
            )
    if len(encoding.feature) > 4:
        yield Text("The Coefficients output has every term.", "hint")


def caveats(context: MarginContext) -> Iterator[Block]:
    """Whatever was solved for less than was asked."""
    if context.machine.c < context.asked_c:
        yield Text(
            say(
                "With these settings, C = {} needs more digits than a computer has. This is the "
                "street for **C = {}**. {}",
                number(context.asked_c),
                number(context.machine.c),
                "Lower γ or the degree to use your C."
                if context.machine.kernel.name == "poly"
                else "Tick Standardise, or lower C.",
            ),
            "warning",
        )
    yield from context.precision.note()


def widest(context: MarginContext) -> Iterator[Block]:
    svm, dataset, x = context.svm, context.dataset, context.symbol
    low, high = map(dataset.klass, svm.pair)
    yield Text(
        say(
            "A **support vector machine** finds the widest street. Its score f is 0 along the "
            "middle, +1 on the edge for {} and −1 on the edge for {}.",
            high,
            low,
        )
    )
    yield from caveats(context)
    if not svm.norm:
        yield Text(
            "Here no direction helps to tell the classes apart, so f is the same everywhere, and "
            "there is no street. Try another kernel"
            + (", or tick Standardise." if not context.machine.encoding.standardised else "."),
            "warning",
        )
        yield context.picture()
        return
    norm, width = context.solved(svm.norm, svm.norm), context.solved(svm.width, svm.width)
    in_z = ", in standardised units" * (x == "z")
    norm_blank, width_blank = (
        asked(
            "norm",
            "The length ‖w‖" + in_z,
            norm,
            slips=[Slip("squared", svm.norm**2, "That is ‖w‖². Take its square root.")],
        ),
        asked(
            "width",
            "The width" + in_z,
            width,
            2 / as_shown(norm),
            [
                Slip(
                    "half",
                    svm.width / 2,
                    "That is 1/‖w‖, from the middle to one edge. The street is twice as wide.",
                ),
                Slip(
                    "squared norm",
                    svm.width / svm.norm,
                    "That divides by ‖w‖². Take the square root first.",
                ),
            ],
        ),
    )
    if svm.w is not None:
        yield Formula(("f", "=", f"w · {x}", "+", "b"))
        yield line_formula(context)
        shown, rest = strongest(svm.w, 3)
        squares = joined(
            " + ",
            [
                *((bracketed(context.solved(svm.w[c], svm.norm)), sup("2")) for c in shown),
                *[
                    (
                        context.solved(float(svm.w[rest] @ svm.w[rest]), svm.norm**2),
                        f" for the other {len(rest):,}",
                    )
                ]
                * bool(rest),
            ],
        )
        yield Formula(
            ("‖w‖", relation(squares), ("√(", squares, ")"), *equals(norm_blank, squares))
        )
    else:
        yield Text(
            "With this kernel the street is straight in a space of more dimensions, and its width "
            "is measured there. The steps on kernels say how."
        )
        yield Formula(("‖w‖", *equals(norm)))
    shown_norm = norm_blank if context.linear else norm
    yield Formula(
        (
            "width",
            "=",
            Fraction("2", "‖w‖"),
            relation(norm),
            Fraction("2", shown_norm),
            *equals(width_blank, norm),
        )
    )
    if context.linear:
        yield from in_own_units(context)
    marks: list[Mark] = []
    if context.best_width and context.linear:
        yield Text(say("Your best was {}.", about(number(context.best_width))), "result")
        if context.columns <= 2:
            marks.append(
                Line(*StudentLine.of(context).line(context.two_columns), "accent", width=0.7)
            )
    if len(inside := svm.rows[svm.slacks > 0]):
        button = (
            Link("Make it strict: C = 1000", MarginState.c.to(1000.0), button=True)
            if context.asked_c == context.machine.c < 1000
            else ()
        )
        yield Text(
            say(
                "To be this wide, the street leaves {} past their own edge. The step on the soft "
                "margin says why. {}",
                (
                    context.rows_link(inside, "past their edge"),
                    " point" if len(inside) == 1 else " points",
                ),
                button,
            ),
            "note",
        )
    if context.projection.x_axis.column and context.projection.y_axis.column:
        yield Text("Drag a point, and the street follows.", "hint")
    yield context.picture(
        (Swatch("ink", "line"), "the widest\u2003", Swatch("accent", "line"), "your line")
        if marks
        else (),
        *marks,
    )


def tube(context: MarginContext) -> Iterator[Block]:
    machine = context.machine
    yield Text(
        say(
            "For a number, the street becomes a **tube** around the prediction f. A miss smaller "
            "than ε costs nothing, and the flattest tube that holds the rows is best."
        )
    )
    yield from caveats(context)
    epsilon, half = (
        number(machine.epsilon or 0),
        number((machine.epsilon or 0) * machine.target_width),
    )
    blank = Blank(
        "half", say("ε in the units of {}", context.dataset.target_name), half.value, half
    )
    if machine.encoding.standardised:
        sd = number(machine.target_width)
        yield Formula(
            (
                "ε",
                "=",
                epsilon,
                " standard deviations",
                relation(sd),
                epsilon,
                "×",
                sd,
                *equals(blank),
            )
        )
    else:
        yield Formula(("ε", "=", epsilon))
    if context.linear:
        yield Formula(("f", "=", f"w · {context.symbol}", "+", "b"))
        yield line_formula(context)
        yield from in_own_units(context)
    yield context.picture()
