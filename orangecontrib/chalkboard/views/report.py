"""A working for Orange's report window."""

import base64
from dataclasses import replace
from html import escape

from AnyQt.QtCore import QBuffer, Qt

from ..render.document import fragment
from ..render.figure import WIDTH_PX, height_of
from ..render.theme import Theme
from ..working.chart import Chart
from ..working.inline import plain
from .chart_view import ChartView
from .panel import Panel

#: The window stays blank past 2 MB for all its widgets together. So the step on show has its
#: pictures, and the others have theirs until this many characters are spent.
PICTURE_BUDGET = 200_000


def report(panel: Panel) -> str:
    """The steps of the outline, with whatever Try first is hiding still hidden."""
    if (working := panel.working) is None:
        return ""
    view, spent = ChartView(), 0
    view.setAttribute(Qt.WA_DontShowOnScreen)
    view.show()

    def draw(index: int, chart: Chart, theme: Theme) -> str:
        nonlocal spent
        if spent > PICTURE_BUDGET and index != panel.stepper.index:
            return ""
        view.resize(WIDTH_PX, height_of(chart))
        view.show_charts((replace(chart, caption=""),), theme, None)
        file = QBuffer()
        view.grab().save(file, "PNG")
        source = base64.b64encode(bytes(file.data())).decode()
        spent += len(source)
        alt = escape(plain(chart.caption))
        return f'<img src="data:image/png;base64,{source}" width="{WIDTH_PX}" alt="{alt}"/>'

    revealed = panel.revealed if panel.try_first.isChecked() else None
    html = fragment(working, working.outline(panel.stepper.index), revealed, draw)
    view.deleteLater()
    return html
