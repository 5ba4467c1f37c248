"""The kernel trick, seen: points rise into a third dimension, where a flat plane cuts them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ...methods.arrays import Floats
from ...methods.margins.kernels import Kernel
from ...methods.margins.solvers import NotConverged, SvmProblem, solve
from ...methods.threads import no_progress
from ...working.chart import Chart, Line, Mark, Points, no_axis
from ...working.commands import Replay
from ...working.inline import Command, Inline, Link, Swatch, joined, say, sup
from ...working.numbers import bracketed, number
from ...working.steps import Block, Formula, Text
from ..plane import class_legend, marker_size
from .context import MarginContext
from .state import MarginState

MOST_POINTS = 300
#: Lifting is shown on the table's own rows if it leaves at most this share of them wrong.
GOOD_ENOUGH = 0.05
STRICT = 30.0


@dataclass(frozen=True)
class KernelLift:
    """Points within the unit circle, and the plane w · (u, v, u² + v²) + b = 0 that parts them."""

    points: Floats
    sides: Floats
    w: Floats
    b: float
    own: bool

    @classmethod
    def fit(cls, points: Floats, sides: Floats, own: bool) -> "KernelLift":
        points = points - points.mean(axis=0)
        points /= np.hypot(*points.T).max() or 1
        lifted = np.column_stack([points, np.square(points).sum(axis=1)])
        found = solve(SvmProblem(lifted, sides, np.full(len(sides), STRICT), Kernel()), no_progress)
        assert found.w is not None
        return cls(points, sides, found.w, found.b, own)

    @property
    def heights(self) -> Floats:
        return np.square(self.points).sum(axis=1)

    @property
    def wrong(self) -> float:
        return float(
            np.mean(
                self.sides * (self.points @ self.w[:2] + self.w[2] * self.heights + self.b) <= 0
            )
        )

    def plane_height(self, points: Floats) -> Floats:
        return -(points @ self.w[:2] + self.b) / self.w[2]

    @property
    def circle(self) -> tuple[Floats, float]:
        """The centre and radius of the cut, by completing the square; radius 0 if none."""
        if not self.w[2]:
            return np.zeros(2), 0
        centre = -self.w[:2] / (2 * self.w[2])
        return centre, float(np.sqrt(max(centre @ centre - self.b / self.w[2], 0)))


@cache
def _two_rings() -> KernelLift:
    turns = np.arange(70) * 2.39996  # the golden angle spreads them evenly
    outer = np.arange(70) >= 28
    radii = np.where(
        outer, 0.75 + 0.25 * (np.arange(70) * 0.37 % 1), 0.42 * np.sqrt((np.arange(70) + 0.5) / 28)
    )
    return KernelLift.fit(
        np.column_stack([np.cos(turns), np.sin(turns)]) * radii[:, None],
        np.where(outer, 1.0, -1.0),
        False,
    )


def lift_for(z: Floats, sides: Floats) -> KernelLift:
    """Of these two columns if one class encircles the other there, and otherwise of two rings."""
    kept = np.random.RandomState(0).permutation(len(z))[:MOST_POINTS]
    if len(set(sides[kept])) == 2:
        try:
            own = KernelLift.fit(z[kept], sides[kept], True)
        except NotConverged:
            return _two_rings()
        centre, radius = own.circle
        if own.wrong <= GOOD_ENOUGH and radius > 0 and np.hypot(*centre) + radius < 1:
            return own
    return _two_rings()


def kernel_trick(context: MarginContext, lift: KernelLift) -> Iterator[Block]:
    yield Text(
        "When one class surrounds the other, no line can part them. So give each point (u, v) a "
        "height: its squared distance from the middle."
    )
    yield Formula(("height", "=", ("u", sup("2")), "+", ("v", sup("2"))))
    yield Text(
        "The outer ring rises higher, and now a flat plane slides in between. Dropped back to the "
        "floor, its cut is a circle."
    )
    terms: list[Inline] = [
        (bracketed(number(round(weight, 2))), "\u202f", name)
        for weight, name in zip(lift.w, ("u", "v", "height"), strict=True)
    ]
    yield Formula(
        ("the plane:\u2002", *joined("+", [*terms, bracketed(number(round(lift.b, 2)))]), "≈", "0")
    )
    yield Text(
        say(
            "The machine needs only products of pairs of points. A **kernel** gives those products "
            "as they would be after such a lift, without ever making it. That is the **kernel "
            "trick**."
        )
    )
    whose = (
        "These are your rows"
        if lift.own
        else "These rings are constructed, since your two columns do not form any"
    )
    yield Text(f"{whose}. The plane is an illustration, not the model on the output.", "note")
    yield Text(
        (
            "Drag the picture to turn it.\u2003",
            Link("Play the lift again", Replay(), button=True),
        ),
        "hint",
    )
    yield _picture(context, lift)


def _turn_view(start: tuple[float, float], across: float, up: float) -> Command:
    return MarginState.turn.to((start[0] + 4 * across, min(max(start[1] - 2 * up, 0), np.pi / 2)))


def _picture(context: MarginContext, lift: KernelLift) -> Chart:
    """A plain projection, needing no OpenGL. It starts from above, and tilts as points rise."""
    rise, slide, fall = (
        t * t * (3 - 2 * t) for t in np.clip(3 * context.request.played - np.arange(3), 0, 1)
    )
    turn, tilt = context.state.turn[0] * rise, context.state.turn[1] * rise + np.pi / 2 * (1 - rise)

    def seen(points: Floats, heights: Floats | float) -> tuple[Floats, Floats]:
        u, v = points.T
        away = u * np.sin(turn) + v * np.cos(turn)
        return u * np.cos(turn) - v * np.sin(turn), away * np.sin(tilt) + (
            1.5 * heights - 0.7 * rise
        ) * np.cos(tilt)

    ticks = np.linspace(-1, 1, 5)
    mesh = np.array(
        [
            point
            for t in ticks
            for point in ((t, -1), (t, 1), (np.nan,) * 2, (-1, t), (1, t), (np.nan,) * 2)
        ]
    )
    centre, radius = lift.circle
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    roles = context.svm.pair if context.dataset.classes else (0, 1)
    heights, size = rise * lift.heights, marker_size(len(lift.points))

    def points(which: Floats, on_floor: bool = False) -> Iterator[Mark]:
        for role, side in zip(roles, (-1, 1), strict=True):
            of = (lift.sides == side) & (which > 0)
            x, y = seen(lift.points[of], 0 if on_floor else heights[of])
            yield Points(
                x, y, role, "hollow" if on_floor else "class", size * (0.55 if on_floor else 1)
            )

    above = heights - lift.plane_height(lift.points)
    marks: list[Mark] = [Line(*seen(mesh, 0), "faint", width=0.4)]
    if fall:
        marks += points(np.ones(len(heights)), on_floor=True)
        marks.append(Line(*seen(circle, lift.plane_height(circle) * (1 - fall)), "ink", width=1.2))
    marks += points(-above)
    if slide:
        surface = mesh + np.array([3 * (1 - slide), 0])
        marks.append(Line(*seen(surface, lift.plane_height(surface)), "accent", width=0.6))
    if slide == 1:
        marks.append(Line(*seen(circle, lift.plane_height(circle)), "accent", width=1.4))
    marks += points(above + 1e-12)
    keys = (
        Swatch("accent", "line"),
        "the plane\u2003",
        Swatch("ink", "line"),
        "its cut, fallen back\u2003",
    )
    legend = class_legend(context.dataset, roles) if lift.own else ()
    return Chart(
        (keys, legend),
        no_axis(-1.4, 1.4),
        no_axis(-1.45, 1.35),
        tuple(marks),
        square=True,
        turns=partial(_turn_view, context.state.turn),
    )
