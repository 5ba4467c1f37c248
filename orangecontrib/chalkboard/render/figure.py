"""Charts drawn by matplotlib, for notebooks and reports."""

import base64
import io
import warnings
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from ..working.chart import Bars, Chart, Cursor, Field, Handle, Label, Line, Mark, Points
from ..working.inline import plain
from .raster import raster
from .scale import LABEL_PX, LINE_PX, POINT_PX, SHAPE_SIZES, bar_corners, ticks, to_unit
from .theme import Theme, shape

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH_PX, HEIGHT_PX = 560, 300
#: More points than this are stored as pixels, which keeps a notebook small.
MOST_VECTOR_POINTS = 100
PT = 0.75  # points per pixel
_MARKERS = {"cross": "x", "star": "*", "ring": "o", "box": "s"}
#: Users' names are never mathematics.
_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False, "fontsize": LABEL_PX * PT}


def height_of(chart: Chart) -> int:
    return round(HEIGHT_PX * min(max(chart.weight, 1.4 if chart.square else 1), 1.5))


def figure(chart: Chart, theme: Theme) -> "Figure":
    from matplotlib.figure import Figure  # a third of a second that the canvas need not spend

    drawing = Figure((WIDTH_PX / 96, height_of(chart) / 96), dpi=96, layout="constrained")
    drawing.set_facecolor(theme.colour("paper"))
    axes = drawing.add_subplot(xlim=(0, 1), ylim=(0, 1), facecolor=theme.colour("paper"))
    ink = theme.colour("ink")
    for axis, side, drawn in ((chart.x, "bottom", axes.xaxis), (chart.y, "left", axes.yaxis)):
        chosen = ticks(axis, 6)
        drawn.set_ticks([at for at, _ in chosen], [text for _, text in chosen], color=ink, **_TEXT)
        drawn.set_label_text(plain(axis.title), color=ink, **_TEXT)
        axes.spines[side].set(visible=bool(chosen), color=theme.colour("muted"))
    axes.set_box_aspect(1 if chart.square else None)
    axes.spines[["top", "right"]].set_visible(False)
    for order, mark in enumerate(chart.marks):
        _draw(axes, mark, chart, theme, 3 + order)
    return drawing


def picture(chart: Chart, theme: Theme) -> str:
    """The chart as a self-contained <img>. Its text stays text, for the reader's fonts to draw."""
    from matplotlib import rc_context

    stream = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "chalkboard"}):
        drawing = figure(chart, theme)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            drawing.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    source = base64.b64encode(stream.getvalue()).decode()
    alt = escape(plain(chart.caption))
    return f'<img src="data:image/svg+xml;base64,{source}" alt="{alt}" style="max-width: 100%"/>'


def _draw(axes: "Axes", mark: Mark, chart: Chart, theme: Theme, order: int) -> None:
    if isinstance(mark, Handle):  # there is nothing to grip on paper
        return
    if isinstance(mark, Field):
        pixels = raster(mark, chart, theme, WIDTH_PX, HEIGHT_PX)
        axes.imshow(
            pixels,
            origin="lower",
            extent=(0, 1, 0, 1),
            aspect="auto",
            interpolation="none",
            zorder=order,
        )
        return
    if isinstance(mark, Bars):
        x0, x1, y0, y1 = bar_corners(mark, chart)
        fill = theme.colour(mark.role) + ("2d" if mark.faint else "")
        edge = "none" if mark.faint else theme.stroke(mark.role)
        axes.bar(x0, y1 - y0, x1 - x0, y0, align="edge", color=fill, edgecolor=edge, zorder=order)
        return
    x = to_unit(chart.x, mark.x)
    if isinstance(mark, Cursor):
        colour = theme.colour("accent")
        axes.axvline(x[0], color=colour, linewidth=LINE_PX * PT, zorder=order)
        side = "left" if x[0] < 0.7 else "right"
        axes.text(x[0], 1, f" {mark.text} ", color=colour, ha=side, va="top", **_TEXT)
        return
    y = to_unit(chart.y, mark.y)
    stroke = theme.stroke(mark.role)
    if isinstance(mark, Line):
        width, style = LINE_PX * mark.width * PT, "--" if mark.dashed else "-"
        axes.plot(x, y, color=stroke, linewidth=width, linestyle=style, zorder=order)
    elif isinstance(mark, Points):
        size = (POINT_PX * PT * SHAPE_SIZES[mark.shape] * np.asarray(mark.size)) ** 2
        colours: dict[str, Any] = {"color": stroke}
        if mark.shape != "cross":
            fill = "none" if mark.shape in ("ring", "hollow", "box") else theme.colour(mark.role)
            colours = {"facecolor": fill, "edgecolor": stroke}
        marker = _MARKERS.get(mark.shape) or shape(mark.role)[2]
        x, y = np.broadcast_arrays(x, y)
        axes.scatter(
            x,
            y,
            size * 0.7,
            marker=marker,
            zorder=order,
            rasterized=len(x) > MOST_VECTOR_POINTS,
            **colours,
        )
    elif isinstance(mark, Label):
        box = {"boxstyle": "square,pad=0.2", "fc": theme.colour("paper"), "ec": stroke}
        axes.text(
            x[0],
            y[0],
            f" {mark.text} " if "\n" not in mark.text else mark.text,
            color=theme.colour("ink") if mark.boxed else stroke,
            ha=("left", "center", "right")[round(2 * mark.anchor[0])],
            va=("bottom", "center", "top")[round(2 * mark.anchor[1])],
            bbox=box if mark.boxed else None,
            zorder=order,
            **_TEXT,
        )
