"""The steps that measure: the scale, one distance, the sorted list and the k nearest."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...methods.arrays import Floats, Ints
from ...working.chart import Axis, Chart, Label, Line, Mark, Points, no_axis
from ...working.inline import (
    Fraction,
    Inline,
    Link,
    Role,
    Select,
    Slip,
    Spoiler,
    joined,
    plain,
    say,
    sup,
)
from ...working.numbers import about, as_shown, asked, bracketed, counted, equals, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..dataset import value_of
from ..scaling import BY_N, WHY, z_formula
from .context import NeighbourContext
from .state import NeighbourState

MOST_FEATURES, MOST_LISTED, MOST_MEASURED, MOST_STACKED = 5, 9, 6, 6


def scaling(context: NeighbourContext) -> Iterator[Block]:
    dataset, space = context.dataset, context.record.space
    numeric = np.flatnonzero(space.numeric)
    yield Text(
        say(
            "This method keeps the rows, and lets those **nearest** the question vote. So first "
            "we must agree on how to measure."
        )
    )
    if len(numeric) and space.standardised:
        j, sd = int(numeric[0]), space.scale.spread * space.scale.unit
        yield WHY
        yield z_formula(
            dataset.feature(j),
            "the question",
            context.query[j],
            space.fill[j],
            space.width[j],
            context.z[0, j],
        )
        rows: list[tuple[Inline, ...]] = [
            (dataset.feature(j), about(number(space.fill[j], scale=sd[j])), about(number(sd[j])))
            for j in numeric[: MOST_FEATURES - 1]
        ]
        if len(numeric) > len(rows):
            rows.append((f"{len(numeric) - len(rows):,} more", "…", "…"))
        yield Grid(("Clue", "Mean", "Standard deviation"), tuple(rows))
        yield BY_N
    elif len(numeric):
        yield Text(
            "The numbers are used as they are, so a clue with larger numbers has more say in who "
            "is near. That is fair only if they are all in the same units."
        )
    if len(numeric):
        other = "Use the numbers as they are" if space.standardised else "Standardise them"
        yield Text(
            Link(other, NeighbourState.scale.to(not space.standardised), button=True), "hint"
        )
    if len(numeric) < len(dataset.features):
        yield Text("Two categories differ by 0 if they are the same, and by 1 if they are not.")
    gappy = (dataset.has_unknown | np.isnan(context.question.values)) & (space.sizes != 0)
    if len(unknown := np.flatnonzero(gappy)):
        fills = [(dataset.feature(j), " ", _cell(context, j, space.fill[j])) for j in unknown[:3]]
        yield Text(
            say(
                "An unknown value is replaced by its column's mean or commonest value: {}{}.",
                joined(", ", fills),
                " and so on" * (len(unknown) > 3),
            )
        )
    yield from _says(context)


def _cell(context: NeighbourContext, j: int, value: float) -> Inline:
    size = context.record.space.sizes[j]
    if size < 0:
        return about(
            number(value, scale=context.record.space.scale.sd[j] if abs(value) > 1e4 else None)
        )
    return value_of(context.dataset.features[j], value if size else np.nan)


def _says(context: NeighbourContext) -> Iterator[Chart]:
    """Each clue's share of the distance between two rows, averaged over pairs of drawn rows."""
    dataset, space = context.dataset, context.record.space
    z = space.points(dataset.sample_x[: max(2, int((200_000 / len(dataset.features)) ** 0.5))])
    apart = space.differences(z[:, None], z[None]).reshape(-1, z.shape[1])
    sd = np.where(space.numeric, space.scale.sd, 1)
    raw, scaled = (sd, np.ones(len(sd))) if space.standardised else (np.ones(len(sd)), 1 / sd)

    def shares(units: Floats) -> Floats:
        parts = np.mean((apart * (units / units.max())) ** space.power, axis=0)
        return parts / (parts.sum() or 1)

    shown = np.sort(np.argsort(-shares(raw), kind="stable")[:MOST_FEATURES])
    versions = {"Each clue's say in the distance": raw}
    if space.numeric.any():
        versions = {"Each clue's say, with numbers as they are": raw, "Standardised": scaled}
    for caption, units in versions.items():
        found = shares(units)
        bars = [
            (plain(dataset.feature(j)), [Bar(found[j], percent(min(found[j], 1)), "muted")])
            for j in shown
        ]
        yield bar_chart(caption, bars, 1)


def distance(context: NeighbourContext) -> Iterator[Block]:
    dataset, space, row = context.dataset, context.record.space, context.compared
    z, theirs, squares = context.z[0], context.point(row), space.power == 2
    apart = space.differences(z, theirs)
    shown = np.sort(np.argsort(-apart, kind="stable")[:MOST_FEATURES])
    rule = (
        "**Euclidean distance** is the straight line: square each clue's difference, add them up, "
        "and take the square root."
        if squares
        else "**Manhattan distance** goes along the streets: add up the size of each clue's "
        "difference."
    )
    yield Text(say(rule + " Here is row {}.", f"{row + 1:,}"))

    cell = partial(_cell, context)

    def name(j: int) -> Inline:
        scaled = space.standardised and space.numeric[j]
        return ("z(", dataset.feature(j), ")") if scaled else dataset.feature(j)

    yield Grid(
        ("Clue", "Question", f"Row {row + 1:,}", "Difference"),
        tuple((name(j), cell(j, z[j]), cell(j, theirs[j]), about(number(apart[j]))) for j in shown),
    )
    parts = [number(apart[j]) for j in shown]
    terms: list[Inline] = [(bracketed(part), sup("2")) if squares else part for part in parts]
    pencil = sum(as_shown(part) ** space.power for part in parts)
    if others := len(apart) - len(shown):
        rest = number(np.delete(apart**space.power, shown).sum())
        terms.append((rest, f" (the other {others:,})"))
        pencil += as_shown(rest)
    total, result = float(np.sum(apart**space.power)), number(float(space.distances(z, theirs)))
    slips = [
        Slip(
            "euclidean",
            float(np.sqrt(np.sum(apart**2))),
            "That is the Euclidean distance. Add the differences as they are.",
        )
    ]
    if squares:
        slips = [
            Slip("squared", total, "That is the squared distance. Take its square root."),
            Slip(
                "manhattan",
                float(apart.sum()),
                "That adds the differences as they are. Square each first.",
            ),
        ]
    question = f"The distance to row {row + 1:,}"
    blank = asked("distance", question, result, pencil ** (1 / space.power), slips)
    worked: Inline = joined("+", terms)
    if squares:
        inner = Spoiler(("distance",), equals(("√", bracketed(number(total))), *parts))
        yield Formula(("d", *equals(("√(", worked, ")")), inner, *equals(blank, *parts)))
    else:
        yield Formula(("d", *equals(worked), *equals(blank, *parts)))
    yield from _every_row(context, row)
    plane = context.plane()
    yield plane.chart(
        f"From the question to row {row + 1:,}",
        *context.spokes(plane, np.array([row])),
    )


def _every_row(context: NeighbourContext, compared: int) -> Iterator[Block]:
    rows, space = context.dataset.used[:MOST_MEASURED], context.record.space
    cells: list[Inline] = []
    for row in rows:
        found = about(number(float(space.distances(context.z[0], context.point(row)))))
        cells.append(Spoiler(("distance",), found, "…") if row == compared else found)
    more = ("…",) * (len(context.dataset.used) > len(rows))
    links = (Link(f"{row + 1:,}", NeighbourState.compared.to(int(row))) for row in rows)
    yield Text(f"The same is done for all {counted(len(context.dataset.used), 'row')}.")
    yield Grid(("Row", *links, *more), (("d", *cells, *more),))
    yield Text("Click a row's number to see its distance written out.", "hint")


def _listing(context: NeighbourContext, places: Ints, votes: bool = False) -> Grid:
    """Some of the sorted list, with a line of dots wherever it skips."""
    ranking, lit = context.ranking, []
    header: tuple[Inline, ...] = ("Place", "Row", "Distance", context.dataset.target_name)
    header += ("Votes?",) * votes
    rows: list[tuple[Inline, ...]] = []
    for before, i in zip([-1, *places], places, strict=False):
        if i > before + 1:
            rows.append(("…",) * len(header))
        row = int(ranking.rows[i])
        link = Link(f"{row + 1:,}", Select(f"row {row + 1:,}", partial(np.array, [row])))
        cells = f"{ranking.place[i]:,}", link, context.distance_at(i), context.target_of(row)
        lit += [len(rows)] * bool(votes and ranking.membership[i])
        rows.append(
            (*cells, *[{0: "no", 1: "yes"}.get(ranking.membership[i], seat_of(context, i))] * votes)
        )
    return Grid(header, tuple(rows), tuple(lit))


def tie_at_the_edge(context: NeighbourContext) -> tuple[int, int]:
    """How many rows are as far away as the k-th, and how many places are left for them."""
    ranking = context.ranking
    first = int(ranking.place[ranking.voters - 1]) - 1
    return ranking.voters - first, context.record.k - first


def seat_of(context: NeighbourContext, i: int) -> Inline:
    membership, (tied, left) = context.ranking.membership[i], tie_at_the_edge(context)
    return number(membership) if membership in (0, 1) else Fraction(number(left), number(tied))


def strip(context: NeighbourContext, count: int, edge: bool = False) -> Chart:
    """The nearest rows at their true distances, stacked where they tie."""
    ranking, dataset = context.ranking, context.dataset
    rows, far = ranking.rows[:count], ranking.distance[:count]
    top = max(float(far[-1]), context.radius) * 1.12 or 1
    height = np.zeros(len(rows))
    for i in range(len(rows)):
        taken = height[:i][far[:i] > far[i] - top / 30]
        height[i] = np.setdiff1d(np.arange(i + 1), taken)[0]
    drawn = height < MOST_STACKED
    height += 0.5
    roles = dataset.y[rows].astype(int) if dataset.classes else np.zeros(len(rows), dtype=int)
    marks: list[Mark] = [Points(0, -0.6, "accent", "star")]
    for k in np.unique(roles).tolist():
        of = drawn & (roles == k)
        role: Role = k if dataset.classes else "muted"
        marks.append(Points(far[of], height[of], role, rows=rows[of]))
    roof = max(4.0, height[drawn].max() + 1.5)
    if edge:
        marks.append(Line([context.radius] * 2, [-1, roof], "accent"))
        marks.append(Label(context.radius, roof, f"k = {context.record.k:,}", (1, 1), "accent"))
    x_axis = Axis("Distance from the question, in all clues", -0.05 * top, top)
    return Chart(
        "Some of the nearest rows"
        if not drawn.all()
        else f"The nearest {counted(len(rows), 'row')}",
        x_axis,
        no_axis(-1.3, roof),
        tuple(marks),
    )


def in_order(context: NeighbourContext) -> Iterator[Block]:
    ranking = context.ranking
    places = np.arange(min(len(ranking.rows), MOST_LISTED))
    yield Text(say("**Sort** the rows by their distance, nearest first."))
    yield _listing(context, places)
    if len(set(ranking.place[places])) < len(places):
        yield Text("Rows that are equally far away have the same place.")
    if not ranking.distance[0]:
        yield Text(
            f"Row {ranking.rows[0] + 1:,} has the very same clues as the question, so its distance "
            "is 0. That is why this method looks so good on the rows that it has kept.",
            "note",
        )
    yield Text("Drag the star, and the list follows.", "hint")
    plane = context.plane(close_up=True)
    yield plane.chart("Each marker is a row.", *plane.points(), weight=2.4)
    yield strip(context, 15)


def nearest(context: NeighbourContext) -> Iterator[Block]:
    ranking, k = context.ranking, context.record.k
    voters = Select("the neighbours", lambda: np.sort(ranking.rows[: ranking.voters]))
    yield Text(
        say(
            "With **k = {}**, the question's **neighbours** are {}. They lie within a distance of "
            "{}.",
            f"{k:,}",
            Link(counted(ranking.voters, "row"), voters),
            about(number(context.radius)),
        )
    )
    places = np.arange(min(len(ranking.rows), ranking.voters + 2))
    if len(places) > MOST_LISTED - 1:
        places = np.append(places[:3], places[-4:])
    yield _listing(context, places, votes=True)
    if ranking.voters > k:
        tied, left = tie_at_the_edge(context)
        shared = say(
            "**A tie:** {} are equally far away, with {} left for them. They share equally, so the "
            "order of the rows plays no part.",
            counted(tied, "row"),
            counted(left, "place"),
        )
        yield Text(shared, "note")
    if not context.all_drawn:
        yield Text(
            f"The distances use all {len(context.dataset.features):,} clues, and the picture shows "
            f"{'one' if context.up is None else 'two'}. So a row can look near there "
            "and yet be far "
            "off in the others.",
            "note",
        )
    yield context.picture()
    if not context.all_drawn:
        yield strip(context, min(ranking.voters, 30) + 8, edge=True)
