"""The optimum: the widest margin between two classes, or the flattest tube around a number."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...methods.arrays import Floats
from ...working.abridging import more, strongest, with_rest
from ...working.blocks import AND_ALSO, Block, Formula, Text
from ...working.chart import Line
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Number,
    Slip,
    Swatch,
    joined,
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
    number,
    or_by_pencil,
    relation,
)
from ...working.steps import Detail, Part, aside, in_full
from ..plane import encoded_factor
from .as_points import in_brief
from .context import MarginContext
from .own_line import StudentLine
from .state import MarginState

MOST_TERMS, MOST_SQUARES = 4, 3


def _linear_terms(
    context: MarginContext, w: Floats, b: float, name: Callable[[int], Inline]
) -> Inline:
    """“= 0.4 × A + 0.8 × B + (−2.2)”, with only the terms that weigh most in the model's own w."""
    assert context.svm.w is not None
    (shown, rest), size = strongest(context.svm.w, MOST_TERMS), float(np.abs(w).max())
    terms = [(bracketed(context.solved(w[c], size)), "\u202f×\u202f", name(c)) for c in shown]
    others = [more(len(rest), "term")] if rest else []
    return equals(joined("+", [*terms, *others, bracketed(context.solved(b))]))


def _linear_score(context: MarginContext, w: Floats) -> Iterator[Block]:
    """f in symbols, and with its numbers in."""
    encoding = context.machine.encoding

    def factor(c: int) -> Inline:
        name = encoded_factor(context.dataset, encoding, c)
        return ("z(", name, ")") if encoding.scaled[c] else name

    yield Formula(("f", "=", f"w · {context.symbol}", "+", "b"))
    yield Formula(("f", _linear_terms(context, w, context.svm.b, factor)))


def _in_own_units(context: MarginContext) -> Iterator[Block]:
    """The same f with the standardising undone, which changes w and the width."""
    dataset, encoding = context.dataset, context.machine.encoding
    if encoding.standardised and (encoding.scaled.any() or not dataset.classes):
        w, b = context.machine.in_own_units(context.svm)
        terms = _linear_terms(context, w, b, partial(encoded_factor, dataset, encoding))
        if dataset.classes:
            yield from (Text("The same street, in the table's own units:"), Formula(("f", terms)))
        else:
            yield Text("The same tube, in the table's own units:")
            yield Formula((dataset.target_name, terms))
        if dataset.classes and 0 < (length := math.hypot(*w)) < math.inf:
            norm, width = (equals(context.solved(value, value)) for value in (length, 2 / length))
            yield Formula(("‖w‖", *norm, AND_ALSO, "width", *width), ("norm", "width"))
    if context.columns > MOST_TERMS:
        yield Text("The Coefficients output has every term.", "hint")


def caveats(context: MarginContext) -> Iterator[Block]:
    """Warnings of whatever was solved for less than was asked."""
    if (machine := context.machine).c < context.asked_c:
        lowered = say(
            "With these settings, C = {asked} needs more digits than a computer has. This is the "
            "street for **C = {used}**.",
            asked=number(context.asked_c),
            used=number(machine.c),
        )
        yield Text(sentences(lowered, machine.kernel.family.to_keep_c), "warning")
    yield from context.precision.note()


def shown_norm(context: MarginContext) -> Number | Blank:
    """‖w‖, which is a blank in every step if the student can work it out from w."""
    svm = context.svm
    norm = context.solved(svm.norm, svm.norm)
    if not (context.linear and context.dataset.classes and svm.norm and context.state.in_full):
        return norm
    question = "The length ‖w‖, in standardised units" if context.scaling else "The length ‖w‖"
    slip = Slip("squared", svm.norm**2, "That is ‖w‖². Take its square root.")
    first, rest = _squared_parts(context)
    by_pencil = math.sqrt(sum(as_shown(w) ** 2 for w in first) + as_shown(rest))
    return or_by_pencil(asked("norm", question, norm, slips=[slip]), by_pencil)


def _squared_parts(context: MarginContext) -> tuple[list[Number], Number]:
    """The largest few of w, and the sum of the others' squares."""
    w, norm = np.asarray(context.svm.w), context.svm.norm
    shown, rest = strongest(w, MOST_SQUARES)
    return [context.solved(w[c], norm) for c in shown], context.solved(
        float(w[rest] @ w[rest]), norm**2
    )


def _width(context: MarginContext) -> Iterator[Block]:
    """From w to ‖w‖, and on to the width."""
    svm, norm = context.svm, shown_norm(context)
    if svm.w is None:
        yield Text(
            "With this kernel the street is straight in a space of more dimensions, and its width "
            "is measured there. The steps on kernels say how."
        )
        yield Formula(("‖w‖", *equals(norm)))
    else:
        yield from _linear_score(context, svm.w)
        first, others = _squared_parts(context)
        terms = ((bracketed(w), sup("2")) for w in first)
        squares = joined(" + ", with_rest(terms, len(svm.w) - len(first), others))
        yield Formula(("‖w‖", *equals(("√(", squares, ")")), *equals(norm, squares)))
    half = "That is 1/‖w‖, from the middle to one edge. The street is twice as wide."
    squared = "That divides by ‖w‖². Take the square root first."
    slips = Slip("half", svm.width / 2, half), Slip("squared norm", svm.width / svm.norm, squared)
    question = "The width, in standardised units" if context.scaling else "The width"
    carried = 2 / as_shown(context.solved(svm.norm, svm.norm))
    width = asked("width", question, context.solved(svm.width, svm.width), carried, slips)
    worked = equals(Fraction("2", norm))
    yield Formula(("width", "=", Fraction("2", "‖w‖"), *worked, *equals(width, norm)))
    if context.linear:
        yield from _in_own_units(context)


def widest(context: MarginContext) -> Iterator[Part]:
    """The step on the maximum margin."""
    svm, (low, high) = context.svm, map(context.dataset.klass, context.svm.pair)
    opening = (
        "A **support vector machine** finds the widest street. Its score f is 0 along the middle, "
        "+1 on the edge for {high} and −1 on the edge for {low}."
    )
    brief = (
        "A **support vector machine** finds the widest street between {low} and {high}. Its middle "
        "line is the boundary, and its width is the **margin**."
    )
    yield Detail(*(Text(say(text, high=high, low=low)) for text in (opening, brief)))
    yield from caveats(context)
    yield from in_brief(context)
    if not svm.norm:
        flat = (
            "Here no direction helps to tell the classes apart, so f is the same everywhere, and "
            "there is no street."
        )
        scaled = context.machine.encoding.standardised
        cure = "Try another kernel." if scaled else "Try another kernel, or tick Standardise."
        yield from (Text(sentences(flat, cure), "warning"), context.picture())
        return
    yield from in_full(*_width(context))
    yield Detail(None, Formula(("width", *equals(context.solved(svm.width, svm.width)))))
    if compared := context.best_width and context.linear:
        yield Text(say("Your best was {}.", about(number(context.best_width))), "result")
    if len(inside := svm.rows[svm.slacks > 0]):
        leaves = (
            "To be this wide, the street leaves {} point past its own edge."
            if len(inside) == 1
            else "To be this wide, the street leaves {} points past their own edge."
        )
        count = say(leaves, context.rows_link(inside, "past their edge"))
        strict = Link("Make it strict: C = 1000", MarginState.c.to(1000.0), button=True)
        button = strict if context.asked_c == context.machine.c < 1000 else None
        yield Detail(
            Text(sentences(count, "The step on the soft margin says why.", button), "note")
        )
        yield aside(count, "soft")
    if context.projection.x_axis.column and context.projection.y_axis.column:
        yield Text("Drag a point, and the street follows.", "hint")
    if compared and context.columns <= 2:
        key = Swatch("ink", "line"), "the widest\u2003", Swatch("accent", "line"), "your line"
        own = StudentLine.of(context).line(context.two_columns)
        yield context.picture(key, Line(*own, "accent", width=0.7))
    else:
        yield context.picture()


def tube(context: MarginContext) -> Iterator[Part]:
    """The step on the ε-tube, for a numeric target."""
    machine, epsilon = context.machine, number(context.machine.epsilon or 0)
    yield Text(
        say(
            "For a number, the street becomes a **tube** around the prediction f. A miss smaller "
            "than ε costs nothing, and the flattest tube that holds the rows is best."
        )
    )
    yield from caveats(context)
    if machine.encoding.standardised:
        question = say("ε in the units of {}", context.dataset.target_name)
        half, sd = asked("half", question, number(machine.half_width)), number(machine.target_width)
        half = or_by_pencil(half, as_shown(epsilon) * as_shown(sd))
        worked = relation(sd), epsilon, "×", sd
        yield Formula(("ε", "=", epsilon, " standard deviations", *worked, *equals(half)))
    else:
        yield Formula(("ε", "=", epsilon))
    if context.svm.w is not None:
        yield from in_full(*_linear_score(context, context.svm.w), *_in_own_units(context))
    yield from in_brief(context)
    if context.svm.slacks.any():
        yield aside("Some rows lie outside the tube, at a price.", "soft")
    yield context.picture()
