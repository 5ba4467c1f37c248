"""From the table to the widest street: the scaling and the optimum."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...methods.arrays import Bools, Floats
from ...methods.coding import MOST_CATEGORIES
from ...working.chart import Axis, Chart, Line, Mark, Points
from ...working.inline import (
    Blank,
    Command,
    Fraction,
    Inline,
    Link,
    Role,
    Swatch,
    joined,
    listed,
    say,
    sup,
)
from ...working.numbers import about, as_shown, asked, bracketed, equals, number, relation
from ...working.steps import AND_ALSO, Block, Formula, Grid, Text
from ..plane import encoded_factor, marker_size
from ..scaling import BY_N, WHY, z_formula
from .own_line import Attempt
from .scene import Scene

MOST_COLUMNS = 6


def strongest(weights: Floats, most: int = MOST_COLUMNS) -> tuple[list[int], list[int]]:
    """The places of the largest few, in their own order, and of the rest."""
    ranked = np.argsort(-np.abs(weights), kind="stable").tolist()
    kept = len(ranked) if len(ranked) <= most else most - 1
    return sorted(ranked[:kept]), ranked[kept:]


def scaling(scene: Scene) -> Iterator[Block]:
    sheet, encoding, drawn = scene.sheet, scene.machine.encoding, scene.drawn
    numeric = np.flatnonzero(encoding.category < 0)
    used = np.unique(encoding.feature)
    yield Text("This method measures distances, so it must see every row as a point.")
    if len(used) < len(sheet.features):
        yield Text(say("It is trained on {} alone.", sheet.feature_list(used)), "note")
    if len(numeric) and encoding.standardised:
        c = int(numeric[0])
        x, whose = encoding.filled(drawn.x[:1])[0, c], f"row {drawn.rows[0] + 1:,}"
        yield WHY
        yield z_formula(
            scene.name(c), whose, x, encoding.centre[c], encoding.width[c], drawn.z[0, c]
        )
        rows: list[tuple[Inline, ...]] = [
            (
                scene.name(c),
                about(number(encoding.centre[c], scale=encoding.width[c])),
                about(number(encoding.scale.spread[c] * encoding.scale.unit[c])),
            )
            for c in numeric[: MOST_COLUMNS - 1]
        ]
        if not sheet.classes:
            rows.append(
                (
                    sheet.target_name,
                    about(number(scene.machine.target_centre)),
                    about(number(scene.machine.target_width)),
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
        examples = listed((("“", scene.name(c), "”") for c in categories[:2]), last=" and ")
        many = any(len(getattr(sheet.features[j], "values", ())) > MOST_CATEGORIES for j in used)
        yield Text(
            say(
                "Categories become columns of 0 for no and 1 for yes, such as {}.{}",
                examples,
                f" Only the {MOST_CATEGORIES} commonest values of a clue get one." * many,
            )
        )
    if sheet.has_unknown[used].any() or np.isnan(scene.view.question.values[used]).any():
        yield Text("An unknown value is replaced by its column's mean.")
    if scene.columns > 2:
        yield Text(f"So each row is a point in {scene.columns:,} dimensions.")
    yield _as_the_model_sees(scene)


def _as_the_model_sees(scene: Scene) -> Chart:
    board, drawn = scene.two_columns, scene.drawn
    flat, scaled = board.flat(drawn.z), scene.machine.encoding.scaled
    axes = [
        Axis("", board.low[side], board.high[side], ())
        if c is None
        else Axis(("z of " * bool(scaled[c]), scene.name(c)), board.low[side], board.high[side])
        for side, c in enumerate(board.columns)
    ]
    groups: list[tuple[Role, Bools]] = (
        [(k, drawn.y == k) for k in scene.street.pair]
        if scene.sheet.classes
        else [("muted", np.ones(len(flat), dtype=bool))]
    )
    marks = (
        Points(flat[of, 0], flat[of, 1], role, size=marker_size(len(flat)), rows=drawn.rows[of])
        for role, of in groups
    )
    return Chart("The rows as the model sees them", axes[0], axes[1], tuple(marks), square=True)


def line_terms(
    scene: Scene, weights: Floats, b: Inline, name: Callable[[int], Inline]
) -> tuple[Inline, ...]:
    """“0.4 × A + 0.8 × B + (−2.2)”, with the weaker terms left as dots."""
    shown, rest = strongest(scene.street.w if scene.street.w is not None else weights, 4)
    size = float(np.abs(weights).max())
    terms: list[Inline] = [
        (bracketed(scene.solved(weights[c], size)), "\u202f×\u202f", name(c)) for c in shown
    ]
    return joined("+", [*terms, *[f"{len(rest):,} more terms"] * bool(rest), bracketed(b)])


def line_formula(scene: Scene) -> Formula:
    """f with its numbers in."""
    street, encoding = scene.street, scene.machine.encoding
    assert street.w is not None

    def factor(c: int) -> Inline:
        if encoding.scaled[c]:
            return "z(", scene.name(c), ")"
        return encoded_factor(scene.sheet, encoding, c)

    terms = line_terms(scene, street.w, scene.solved(street.b), factor)
    return Formula(("f", relation(terms), *terms))


def in_own_units(scene: Scene) -> Iterator[Block]:
    """The same street with the standardising undone, which changes w and the width."""
    machine, encoding, classes = scene.machine, scene.machine.encoding, scene.sheet.classes
    if encoding.standardised and (encoding.scaled.any() or not classes):
        weights, offset = machine.in_own_units(scene.street)
        factor = partial(encoded_factor, scene.sheet, encoding)
        terms = line_terms(scene, weights, scene.solved(offset), factor)
        yield Text(f"The same {'street' if classes else 'tube'}, in the table's own units:")
        yield Formula(("f" if classes else scene.sheet.target_name, relation(terms), *terms))
        if classes and 0 < (length := math.hypot(*weights)) < math.inf:
            norm, width = (scene.solved(value, value) for value in (length, 2 / length))
            yield Formula(
                ("‖w‖", *equals(norm), AND_ALSO, "width", *equals(width)), ("norm", "width")
            )
    if len(encoding.feature) > 4:
        yield Text("The Coefficients output has every term.", "hint")


def caveats(scene: Scene) -> Iterator[Block]:
    """Whatever was solved for less than was asked."""
    if scene.machine.c < scene.asked_c:
        yield Text(
            say(
                "With these settings, C = {} needs more digits than a computer has. This is the "
                "street for **C = {}**. {}",
                number(scene.asked_c),
                number(scene.machine.c),
                "Lower γ or the degree to use your C."
                if scene.machine.kernel.name == "poly"
                else "Tick Standardise, or lower C.",
            ),
            "warning",
        )
    yield from scene.precision.note()


def widest(scene: Scene) -> Iterator[Block]:
    street, sheet, x = scene.street, scene.sheet, scene.symbol
    low, high = map(sheet.klass, street.pair)
    yield Text(
        say(
            "A **support vector machine** finds the widest street. Its score f is 0 along the "
            "middle, +1 on the edge for {} and −1 on the edge for {}.",
            high,
            low,
        )
    )
    yield from caveats(scene)
    if not street.norm:
        yield Text(
            "Here no direction helps to tell the classes apart, so f is the same everywhere, and "
            "there is no street. Try another kernel"
            + (", or tick Standardise." if not scene.machine.encoding.standardised else "."),
            "warning",
        )
        yield scene.picture()
        return
    norm, width = scene.solved(street.norm, street.norm), scene.solved(street.width, street.width)
    in_z = ", in standardised units" * (x == "z")
    norm_blank, width_blank = (
        asked(
            "norm",
            "The length ‖w‖" + in_z,
            norm,
            slips=[(street.norm**2, "That is ‖w‖². Take its square root.")],
        ),
        asked(
            "width",
            "The width" + in_z,
            width,
            2 / as_shown(norm),
            [
                (
                    street.width / 2,
                    "That is 1/‖w‖, from the middle to one edge. The street is twice as wide.",
                ),
                (street.width / street.norm, "That divides by ‖w‖². Take the square root first."),
            ],
        ),
    )
    if street.w is not None:
        yield Formula(("f", "=", f"w · {x}", "+", "b"))
        yield line_formula(scene)
        shown, rest = strongest(street.w, 3)
        squares = joined(
            " + ",
            [
                *((bracketed(scene.solved(street.w[c], street.norm)), sup("2")) for c in shown),
                *[
                    (
                        scene.solved(float(street.w[rest] @ street.w[rest]), street.norm**2),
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
    shown_norm = norm_blank if scene.linear else norm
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
    if scene.linear:
        yield from in_own_units(scene)
    marks: list[Mark] = []
    if scene.view.best and scene.linear:
        yield Text(say("Your best was {}.", about(number(scene.view.best))), "result")
        if scene.columns <= 2:
            marks.append(Line(*Attempt.of(scene).line(scene.two_columns), "accent", width=0.7))
    if len(inside := street.rows[street.slacks > 0]):
        button = (
            Link("Make it strict: C = 1000", Command("C", 1000.0), button=True)
            if scene.asked_c == scene.machine.c < 1000
            else ()
        )
        yield Text(
            say(
                "To be this wide, the street leaves {} past their own edge. The step on the soft "
                "margin says why. {}",
                (
                    scene.rows_link(inside, "past their edge"),
                    " point" if len(inside) == 1 else " points",
                ),
                button,
            ),
            "note",
        )
    if scene.board.x_axis.column and scene.board.y_axis.column:
        yield Text("Drag a point, and the street follows.", "hint")
    yield scene.picture(
        (Swatch("ink", "line"), "the widest\u2003", Swatch("accent", "line"), "your line")
        if marks
        else (),
        *marks,
    )


def tube(scene: Scene) -> Iterator[Block]:
    machine = scene.machine
    yield Text(
        say(
            "For a number, the street becomes a **tube** around the prediction f. A miss smaller "
            "than ε costs nothing, and the flattest tube that holds the rows is best."
        )
    )
    yield from caveats(scene)
    epsilon, half = (
        number(machine.epsilon or 0),
        number((machine.epsilon or 0) * machine.target_width),
    )
    blank = Blank("half", say("ε in the units of {}", scene.sheet.target_name), half.value, half)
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
    if scene.linear:
        yield Formula(("f", "=", f"w · {scene.symbol}", "+", "b"))
        yield line_formula(scene)
        yield from in_own_units(scene)
    yield scene.picture()
