"""The rows that hold the street: the support vectors, and the slacks of the soft margin."""

from collections.abc import Iterator

import numpy as np

from ...methods.margins.machine import Street
from ...working.chart import Label, Mark
from ...working.inline import Blank, Command, Inline, Link, Swatch, plain, say, sup
from ...working.numbers import about, counted, equals, number, relation
from ...working.steps import Block, Formula, Grid, Text
from .scene import Scene
from .street import caveats, strongest

MOST_ROWS, MOST_LABELS = 7, 8


def support_vectors(scene: Scene, refit: tuple[Street, float] | None) -> Iterator[Block]:
    street, sheet, drawn, board = scene.street, scene.sheet, scene.drawn, scene.board
    where = (
        "on an edge of the street, or past it,"
        if sheet.classes
        else "on the wall of the tube, or outside it,"
    )
    count = scene.rows_link(street.rows, "the support vectors")
    yield Text(
        say(
            "Only the rows {} hold it in place. They are the **support vectors**: {} of {}. Each "
            "pushes with a strength α, and every other row has α = 0.",
            where,
            count,
            f"{drawn.count:,}",
        )
    )
    alphas = np.abs(street.coefficients)
    size, alpha_of = alphas.max(initial=0), scene.precision.alpha
    yield from caveats(scene)
    shown, rest = strongest(alphas, MOST_ROWS)

    def side(i: int) -> Inline:
        return (
            sheet.klass(int(sheet.y[street.rows[i]]))
            if sheet.classes
            else "above"
            if street.coefficients[i] > 0
            else "below"
        )

    rows = [
        (sheet.row_link(street.rows[i]), side(i), about(alpha_of(alphas[i], size))) for i in shown
    ]
    others = [
        (f"{len(rest):,} more", "", ("in all ", about(alpha_of(alphas[rest].sum(), size))))
    ] * bool(rest)
    if rows:
        yield Grid(("Row", "Class" if sheet.classes else "Side", "α"), (*rows, *others))
        balance = scene.solved(alphas[street.coefficients > 0].sum(), size)
        if scene.precision.exact:
            total = Blank("balance", "The sum of α on one side", balance.value, balance)
            yield Text(
                say("The two sides push equally hard: each side's α add up to {}.", about(total))
            )
    marks: list[Mark] = [scene.circled(board, drawn.supports)]
    if len(street.rows) <= MOST_LABELS:
        x, y = (part[drawn.supports] for part in scene.spots(board))
        own = alphas[np.searchsorted(street.rows, drawn.rows[drawn.supports])]
        across = scene.spots(board)[0]
        for a, b, alpha, goal in zip(x, y, own, drawn.goals[drawn.supports], strict=True):
            left = across[drawn.goals == goal].mean() < across.mean()  # clear of the street
            text = f"\u2003α {plain(about(alpha_of(alpha, size)))}\u2003"
            marks.append(Label(a, b, text, (1, 1.2) if left else (0, 0.5)))
    caption = Swatch("ink", "ring"), "support vector"
    if refit is None:
        if 0 < len(street.rows) < drawn.count:
            yield Text(
                Link(
                    "Remove the others, and train again", Command("only support", True), button=True
                ),
                "hint",
            )
        yield scene.picture(caption, *marks)
        return
    again, own_b = refit
    moved = float(np.abs(scene.machine.f(again, drawn.z) - drawn.f).max())
    outcome = (
        "nothing has moved"
        if moved < 1e-5
        else f"f has moved by at most {moved:.1g}, since the solver stops just short of exact"
    )
    yield Text(
        say(
            "Trained again on these {} alone, with the same scaling{}: **{}**.",
            counted(len(street.rows), "row"),
            "" if scene.linear else " and γ",
            outcome,
        ),
        "result",
    )
    if again.b_range[0] < again.b_range[1] and abs(own_b - again.b) > 1e-6:
        yield Text(
            say(
                "No support vector lies exactly on an edge, so any b from {} to {} is equally "
                "good. We keep the earlier b, {}.",
                *(about(scene.solved(value)) for value in (*again.b_range, again.b)),
            ),
            "note",
        )
    yield Text(Link("Bring the others back", Command("only support", False), button=True), "hint")
    yield scene.chart(
        board, caption, *board.street(again), *scene.points(board, drawn.supports), *marks
    )


def soft_margin(scene: Scene) -> Iterator[Block]:
    street, sheet, drawn, board = scene.street, scene.sheet, scene.drawn, scene.board
    c = number(scene.machine.c)
    if sheet.classes:
        yield Text(
            say(
                "A **soft margin** lets a row past its edge, at a price. How far past is its "
                "**slack**, and each unit of slack costs **C**. A small C buys a wide street; a "
                "large C is strict."
            )
        )
        yield Formula(("slack", "=", "1", "−", "y × f", "\u2003if that is above 0; y is +1 or −1"))
        places = [
            (Swatch("ink", "ring"), "on the edge", street.slacks == 0),
            (Swatch("ink", "box"), "in the street", (street.slacks > 0) & (street.slacks < 1)),
            (Swatch("ink", "cross"), "on the wrong side", street.slacks >= 1),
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
            (Swatch("ink", "ring"), "on the wall", street.slacks == 0),
            (Swatch("ink", "box"), "outside", street.slacks > 0),
        ]
    charged = street.costs / scene.machine.c * street.slacks
    heading = f"Their {'weighted ' * sheet.weighted}slack"
    rows = tuple(
        (
            (swatch, name),
            scene.rows_link(street.rows[which], name),
            about(scene.solved(charged[which].sum())),
        )
        for swatch, name, which in places
    )
    yield Grid(("Support vectors", "Rows", heading), rows)
    norm, slack = scene.solved(street.norm, street.norm), scene.solved(charged.sum())
    cost = street.norm**2 / 2 + street.penalty
    total = scene.solved(cost, cost)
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
    yield from caveats(scene)
    yield Text("Move the slider for C on the left.", "hint")
    if not scene.linear:
        yield Text("With a kernel, the slacks in the picture are not to scale.", "hint")
    loose = drawn.slacks > 0
    x, y = scene.spots(board)
    levels = drawn.goals if sheet.classes else np.sign(drawn.goals - drawn.f)
    inside = loose & ((drawn.slacks < 1) | (not sheet.classes))
    yield scene.picture(
        (Swatch("bad", "line"), "slack"),
        scene.segments(
            (x[loose], y[loose]),
            board.foot(drawn.z[loose], levels[loose]),
            "bad",
            1 if loose.sum() < 60 else 0.4,
        ),
        scene.circled(board, drawn.supports & ~loose),
        scene.circled(board, inside, "box"),
    )
