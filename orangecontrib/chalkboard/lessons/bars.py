"""Bar charts that are read by their labels, so that they need no scale and no hovering."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..working.chart import Axis, Bars, Chart, Label, Mark, Points, no_axis
from ..working.inline import Action, Inline, Role

#: More bars than this leave no room for a label each.
MOST_LABELS = 14


@dataclass(frozen=True)
class Bar:
    """One labelled bar. It is hidden with the blanks that it `spoils`."""

    length: float
    text: str
    role: Role
    spoils: tuple[str, ...] = ()
    action: Action | None = None


def bar_chart(
    caption: Inline, groups: Sequence[tuple[str, Sequence[Bar]]], longest: float | None = None
) -> Chart:
    """Named groups of bars, from the top down. A class's bars start from its marker."""
    bars = [bar for _, group in groups for bar in group]
    longest = longest or max((bar.length for bar in bars), default=0) or 1
    labelled = len(bars) <= MOST_LABELS
    marks: list[Mark] = []
    markers: dict[int, list[float]] = {}
    ticks, y = [], 0.0
    for name, group in groups:
        ticks.append((y + (len(group) - 1) / 2, name))
        for bar in group:
            end, actions = bar.length / longest, (bar.action,) if bar.action else ()
            marks.append(
                Bars(0, end, y - 0.42, y + 0.42, bar.role, False, actions, spoils=bar.spoils)
            )
            if isinstance(bar.role, int):
                markers.setdefault(bar.role, []).append(y)
            if labelled:
                marks.append(Label(end, y, bar.text, (0, 0.5), spoils=bar.spoils))
            y += 1
        y += 0.5
    marks += [Points(-0.05, ys, k, size=1 if labelled else 0.6) for k, ys in markers.items()]
    spare = max(0.0, 5 - y) / 2  # a few bars stay slim
    room = 0.035 * max((len(bar.text) for bar in bars), default=0) if labelled else 0
    y_axis = Axis("", y - 0.8 + spare, -0.7 - spare, tuple(ticks))
    aspect = min(max(10 / max(y, 1), 1.1), 2.4)
    return Chart(
        caption, no_axis(-0.1, 1.08 + room), y_axis, tuple(marks), aspect=aspect, lines=y + 2
    )
