"""The rows that hold the street: the support vectors, and the slacks of the soft margin."""

from collections.abc import Iterator

import numpy as np

from ...methods.margins.machine import BinarySvm
from ...working.chart import Label, Mark
from ...working.inline import Blank, Inline, Link, Swatch, plain, say, sup
from ...working.numbers import about, counted, equals, number, relation
from ...working.steps import Block, Formula, Grid, Text
from .context import MarginContext
from .maximum_margin import caveats, strongest
from .state import MarginState

MOST_ROWS, MOST_LABELS = 7, 8


def support_vectors(
    context: MarginContext, refit: tuple[BinarySvm, float] | None
) -> Iterator[Block]:
    svm, dataset, drawn, projection = (
        context.svm,
        context.dataset,
        context.drawn,
        context.projection,
    )
    where = (
        "on an edge of the street, or past it,"
        if dataset.classes
        else "on the wall of the tube, or outside it,"
    )
    count = context.rows_link(svm.rows, "the support vectors")
    yield Text(
        say(
            "Only the rows {} hold it in place. They are the **support vectors**: {} of {}. Each "
            "pushes with a strength α, and every other row has α = 0.",
            where,
            count,
            f"{drawn.count:,}",
        )
    )
    alphas = np.abs(svm.coefficients)
    size, alpha_of = alphas.max(initial=0), context.precision.alpha
    yield from caveats(context)
    shown, rest = strongest(alphas, MOST_ROWS)

    def side(i: int) -> Inline:
        return (
            dataset.klass(int(dataset.y[svm.rows[i]]))
            if dataset.classes
            else "above"
            if svm.coefficients[i] > 0
            else "below"
        )

    rows = [
        (dataset.row_link(svm.rows[i]), side(i), about(alpha_of(alphas[i], size))) for i in shown
    ]
    others = [
        (f"{len(rest):,} more", "", ("in all ", about(alpha_of(alphas[rest].sum(), size))))
    ] * bool(rest)
    if rows:
        yield Grid(("Row", "Class" if dataset.classes else "Side", "α"), (*rows, *others))
        balance = context.solved(alphas[svm.coefficients > 0].sum(), size)
        if context.precision.exact:
            total = Blank("balance", "The sum of α on one side", balance.value, balance)
            yield Text(
                say("The two sides push equally hard: each side's α add up to {}.", about(total))
            )
    marks: list[Mark] = [context.circled(projection, drawn.supports)]
    if len(svm.rows) <= MOST_LABELS:
        x, y = (part[drawn.supports] for part in context.spots(projection))
        own = alphas[np.searchsorted(svm.rows, drawn.rows[drawn.supports])]
        across = context.spots(projection)[0]
        for a, b, alpha, goal in zip(x, y, own, drawn.goals[drawn.supports], strict=True):
            left = across[drawn.goals == goal].mean() < across.mean()  # clear of the street
            text = f"\u2003α {plain(about(alpha_of(alpha, size)))}\u2003"
            marks.append(Label(a, b, text, (1, 1.2) if left else (0, 0.5)))
    caption = Swatch("ink", "ring"), "support vector"
    if refit is None:
        if 0 < len(svm.rows) < drawn.count:
            yield Text(
                Link(
                    "Remove the others, and train again",
                    MarginState.only_support.to(True),
                    button=True,
                ),
                "hint",
            )
        yield context.picture(caption, *marks)
        return
    again, own_b = refit
    moved = float(np.abs(context.machine.f(again, drawn.z) - drawn.f).max())
    outcome = (
        "nothing has moved"
        if moved < 1e-5
        else f"f has moved by at most {moved:.1g}, since the solver stops just short of exact"
    )
    yield Text(
        say(
            "Trained again on these {} alone, with the same scaling{}: **{}**.",
            counted(len(svm.rows), "row"),
            "" if context.linear else " and γ",
            outcome,
        ),
        "result",
    )
    if again.b_range[0] < again.b_range[1] and abs(own_b - again.b) > 1e-6:
        yield Text(
            say(
                "No support vector lies exactly on an edge, so any b from {} to {} is equally "
                "good. We keep the earlier b, {}.",
                *(about(context.solved(value)) for value in (*again.b_range, again.b)),
            ),
            "note",
        )
    yield Text(
        Link("Bring the others back", MarginState.only_support.to(False), button=True), "hint"
    )
    yield context.chart(
        projection,
        caption,
        *projection.margin_marks(again),
        *context.points(projection, drawn.supports),
        *marks,
    )


def soft_margin(context: MarginContext) -> Iterator[Block]:
    svm, dataset, drawn, projection = (
        context.svm,
        context.dataset,
        context.drawn,
        context.projection,
    )
    c = number(context.machine.c)
    if dataset.classes:
        yield Text(
            say(
                "A **soft margin** lets a row past its edge, at a price. How far past is its "
                "**slack**, and each unit of slack costs **C**. A small C buys a wide street; a "
                "large C is strict."
            )
        )
        yield Formula(("slack", "=", "1", "−", "y × f", "\u2003if that is above 0; y is +1 or −1"))
        places = [
            (Swatch("ink", "ring"), "on the edge", svm.slacks == 0),
            (Swatch("ink", "box"), "in the street", (svm.slacks > 0) & (svm.slacks < 1)),
            (Swatch("ink", "cross"), "on the wrong side", svm.slacks >= 1),
        ]
    else:
        yield Text(
            say(
                "A row may lie outside the tube, at a price. How far outside is its **slack**, and "
                "each unit of slack costs **C**. A small C keeps the tube flat; a large C bends it "
                "to the rows."
            )
        )
        yield Formula(("slack", "=", "|y − f|", "−", "ε", "\u2003if that is above 0"))
        places = [
            (Swatch("ink", "ring"), "on the wall", svm.slacks == 0),
            (Swatch("ink", "box"), "outside", svm.slacks > 0),
        ]
    charged = svm.costs / context.machine.c * svm.slacks
    heading = f"Their {'weighted ' * dataset.weighted}slack"
    rows = tuple(
        (
            (swatch, name),
            context.rows_link(svm.rows[which], name),
            about(context.solved(charged[which].sum())),
        )
        for swatch, name, which in places
    )
    yield Grid(("Support vectors", "Rows", heading), rows)
    norm, slack = context.solved(svm.norm, svm.norm), context.solved(charged.sum())
    cost = svm.norm**2 / 2 + svm.penalty
    total = context.solved(cost, cost)
    blank = Blank("objective", "The total cost", total.value, total)
    yield Text("The machine makes this total as small as it can be:")
    worked = ("½ × ", norm, sup("2")), "+", c, "×", slack
    yield Formula(
        (
            "cost",
            "=",
            ("½ ‖w‖", sup("2")),
            "+",
            "C",
            "×",
            "sum of the slacks",
            relation(worked),
            *worked,
            *equals(blank, worked),
        )
    )
    yield from caveats(context)
    yield Text("Move the slider for C on the left.", "hint")
    if not context.linear:
        yield Text("With a kernel, the slacks in the picture are not to scale.", "hint")
    loose = drawn.slacks > 0
    x, y = context.spots(projection)
    levels = drawn.goals if dataset.classes else np.sign(drawn.goals - drawn.f)
    inside = loose & ((drawn.slacks < 1) | (not dataset.classes))
    yield context.picture(
        (Swatch("bad", "line"), "slack"),
        context.segments(
            (x[loose], y[loose]),
            projection.foot(drawn.z[loose], levels[loose]),
            "bad",
            1 if loose.sum() < 60 else 0.4,
        ),
        context.circled(projection, drawn.supports & ~loose),
        context.circled(projection, inside, "box"),
    )
