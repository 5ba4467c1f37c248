"""Every step of every tutorial at 1280×720, in a window and presented."""

from itertools import pairwise

import pytest
from AnyQt.QtGui import QFont, QFontDatabase
from AnyQt.QtWidgets import QApplication
from Orange.widgets.tests.base import GuiTest

from orangecontrib.chalkboard.render.layout import subject
from orangecontrib.chalkboard.views.body import charts_of
from tests import tutorial_steps

LESSONS = tutorial_steps.lessons()
#: Steps whose table of densities needs more width than the step before left it.
WIDE = ("likelihoods",)


@pytest.fixture(autouse=True)
def wide_font():
    """The widest of the usual fonts."""
    GuiTest.setUpClass()
    if "DejaVu Sans" not in QFontDatabase.families():
        pytest.skip("The layout is checked in DejaVu Sans.")
    before = QApplication.font()
    QApplication.setFont(QFont("DejaVu Sans", 9))
    yield
    QApplication.setFont(before)


@pytest.mark.usefixtures("few_fits")
@pytest.mark.parametrize("name", LESSONS)
def test_no_text_is_clipped_overprinted_or_scrolled_and_a_shared_picture_stays_put(name):
    kind, settings, tables = LESSONS[name]
    widget, faults = tutorial_steps.opened(kind, settings, tables()), []
    for mode in ("window", "presented"):
        places = []
        for key, page in tutorial_steps.walk(widget):
            faults += [f"{key}, {mode}: {fault}" for fault in tutorial_steps.faults(widget)]
            if page == 1 and not widget.panel.rows.isVisible():
                picture = subject(charts_of(widget.panel.step))
                places.append((key, picture, widget.panel.picture.geometry()))
        for (_, shared, before), (key, picture, place) in pairwise(places):
            if picture == shared != () and place != before and key not in WIDE:
                faults.append(f"{key}, {mode}: the picture moves")
        tutorial_steps.present(widget)
    tutorial_steps.close(widget)
    assert faults == [], "\n".join(faults)
