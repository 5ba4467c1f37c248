"""Several steps of a working as one piece of HTML, with the pictures in it."""

from collections.abc import Callable, Container, Iterable
from functools import partial
from html import escape

from ..working.blanks import hide
from ..working.chart import Chart
from ..working.steps import Working
from .figure import picture
from .html import TEXT_PX, Html, stylesheet
from .theme import Theme

#: Undoes what notebooks and Orange's reports do to every table.
_RESET = """
.chalkboard table { width: auto; table-layout: auto; border: 0; font: inherit; color: inherit }
.chalkboard table[width] { width: 100% }
.chalkboard table table { margin: 0 }
.chalkboard table.line { margin-right: 0 }
.chalkboard tbody tr, .chalkboard tbody tr:nth-child(n), .chalkboard tbody tr:nth-child(n):hover
  { background: none }
.chalkboard td { padding: 0; border: 0; text-align: left; font-size: inherit }
.chalkboard td[align=center] { text-align: center }
.chalkboard td[valign=top] { vertical-align: top }
"""


def fragment(
    working: Working,
    steps: Iterable[int] | None = None,
    revealed: Container[str] | None = None,
    draw: Callable[[int, Chart, Theme], str] | None = None,
) -> str:
    """For a notebook or a report. Given `revealed`, the other answers are hidden.

    `draw` is given each chart with its step's index, in place of matplotlib.
    """
    theme = Theme(classes=working.colours)
    parts = [f"<h2>{escape(working.title)}</h2>"]
    for index in working.printed if steps is None else steps:
        step = working.step(index)
        html = Html(theme, picture=partial(draw, index) if draw else picture)
        if revealed is not None:
            step = hide(step, revealed)
        place = f"Step {index % len(working) + 1:,} of {len(working):,}"
        parts += [f"<h3>{place}: {html.inline(step.title)}</h3>", html.blocks(step.blocks)]
    look = (
        f"font: {TEXT_PX}px/1.35 sans-serif; color: {theme.colour('ink')}; "
        f"background: {theme.colour('paper')}; max-width: 46em; padding: 0.5em 1em"
    )
    body = "\n".join(parts)
    # MathJax would otherwise take a name with dollar signs for a formula.
    return (
        f"<style>{_RESET}{stylesheet(theme)}</style>\n"
        f'<div class="chalkboard tex2jax_ignore mathjax_ignore" style="{look}">\n{body}\n</div>'
    )


def page(working: Working, steps: Iterable[int] | None = None) -> str:
    """A whole file that needs nothing else to show."""
    head = f'<meta charset="utf-8"/><title>{escape(working.title)}</title>'
    body = fragment(working, steps)
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head>\n<body>{body}</body></html>\n'
