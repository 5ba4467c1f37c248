"""Every lesson from start to end, with edits and undo, and with no widget."""

import ast
import copy
import re
import subprocess
import sys

import numpy as np
import pytest
from Orange.data import Table
from Orange.preprocess import Continuize, Normalize

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.lessons.choices import LessonState
from orangecontrib.chalkboard.lessons.neighbours.state import NeighbourState
from orangecontrib.chalkboard.lessons.overfitting.state import OverfittingState
from orangecontrib.chalkboard.lessons.session import Session
from orangecontrib.chalkboard.lessons.state import NONE, REBUILD, REDRAW, REFIT, Change
from orangecontrib.chalkboard.lessons.thresholds.state import ThresholdState, try_threshold_at
from orangecontrib.chalkboard.working.blanks import awaited, blanks, gaps, walk
from orangecontrib.chalkboard.working.chart import Chart, Cursor, Handle
from orangecontrib.chalkboard.working.commands import (
    AddPoint,
    AskRow,
    DeletePoint,
    GoToStep,
    MovePoint,
    Redo,
    RelabelPoint,
    Reveal,
    SetClues,
    Undo,
)
from orangecontrib.chalkboard.working.inline import Link
from tests.awkward_tables import LEARNABLE, TABLES
from tests.lessons.sessions import CASES, STATES, table
from tests.reading import text_of

pytestmark = pytest.mark.usefixtures("few_fits")


@pytest.fixture(params=STATES)
def state(request):
    return STATES[request.param]


def started(state, data, **inputs):
    session = Session(state, data, **inputs)
    session.finish()
    return session


def after(session, *commands):
    for command in commands:
        session.do(command)
        session.finish()
    return session


def whole_text(session):
    working = session.finish()
    return [text_of(working.step(i)) for i in working.printed]


def rows_of(session):
    return session.lesson.model.original_data


def reopened(session):
    """As if its workflow had been saved and loaded."""
    stored = ast.literal_eval(repr(session.state.literals()))
    return type(session.state).from_literals(stored)


@pytest.mark.parametrize("case", CASES)
def test_a_student_answers_every_step_in_turn(case):
    state, make = CASES[case]
    session = started(state.replace(try_first=True, in_full=True), make(0))
    working, asked = session.working(), 0
    for i in working.printed:
        whole = working.step(i)
        assert session.do(GoToStep(whole.key)) == NONE
        session.do(Reveal(whole.needs))  # of the rounds that are not printed
        assert set(gaps(session.step())) == set(blanks(whole)) - set(session.state.revealed)
        asked += len(gaps(session.step()))
        session.do(Reveal(tuple(awaited(whole))))
        assert text_of(session.step()) == text_of(whole)
    assert asked >= 3
    assert text_of(started(reopened(session), make(0)).step()) == text_of(whole)
    assert session.do(AskRow(3)) == REBUILD
    assert session.state.revealed == ()


def commands_in(step):
    """What its links send, and what dragging each of its lines and handles would."""
    for node in walk(step):
        if isinstance(node, Link) and isinstance(node.action, Change | GoToStep):
            yield node.action
        for mark in node.marks if isinstance(node, Chart) else ():
            if isinstance(mark, Cursor):
                yield mark.moved(round(0.7 * node.x.low + 0.3 * node.x.high))
            if isinstance(mark, Handle):
                yield mark.moved(0.4, 0.7)


@pytest.mark.parametrize("case", CASES)
def test_every_link_and_handle_leads_to_a_state_that_can_be_stored_and_shown(case):
    state, make = CASES[case]
    session = started(state, make(1))
    working, tried = session.working(), {}
    for step in map(working.step, working.printed):
        for command in commands_in(step):
            if isinstance(command, Change | GoToStep | SetClues):
                tried[type(command), *getattr(command, "values", ())] = step.key, command
    for key, command in tried.values():
        other = after(copy.copy(session), GoToStep(key), command)
        assert reopened(other) == other.state
        assert text_of(other.step())


def test_edits_are_made_on_a_copy_and_undone_and_redone(state):
    data = table(0)
    before = data.copy()
    session = started(state.replace(across="clueA", up="clueB"), data)
    first = whole_text(session)
    spot = {"clueA": 2.5, "clueB": 7.5}
    after(session, MovePoint(1, spot), AddPoint(spot, klass=1), RelabelPoint(2, 0), DeletePoint(4))
    x = np.delete(np.vstack([data.X[:1], [2.5, 7.5], data.X[2:], [2.5, 7.5]]), 4, axis=0)
    y = np.delete([*data.Y[:2], 0, *data.Y[3:], 1], 4)
    edited = whole_text(session)
    assert edited == whole_text(
        Session(session.state.replace(edit_logs=()), Table.from_numpy(data.domain, x, y))
    )
    assert whole_text(Session(reopened(session), data)) == edited
    assert whole_text(after(session, Undo(), Undo(), Redo(), Redo(), Redo())) == edited
    assert whole_text(after(session, Undo(everything=True))) == first
    np.testing.assert_array_equal(data.X, before.X)


def test_each_table_keeps_its_own_edits(state):
    patients, fish = cb.load_dataset("patients"), cb.load_dataset("fish")
    session = after(started(state, patients), DeletePoint(0), DeletePoint(0), DeletePoint(0))
    session.connect(data=fish)
    session.finish()
    assert len(rows_of(after(session, DeletePoint(5), DeletePoint(5), Undo()))) == 49
    for data, rows in ((patients, 13), (fish, 49)):
        session.connect(data=data)
        session.finish()
        assert len(rows_of(session)) == rows


def test_edits_outlive_a_changed_cell_and_are_said_to_be_idle_on_other_rows():
    fish = cb.load_dataset("fish")
    session = after(started(NeighbourState(), fish), DeletePoint(0))
    mended = fish.copy()
    with mended.unlocked():
        mended.X[20, 0] += 1
    for data, rows, idle in ((mended, 49, False), (fish[::-1], 50, True), (fish, 49, False)):
        session.connect(data=data)
        session.finish()
        assert (len(rows_of(session)), session.has_idle_edits) == (rows, idle)


def test_the_question_stays_the_same_fish_when_another_is_deleted(state):
    fish = cb.load_dataset("fish")
    session = after(started(state, fish), AskRow(9))
    for command, row in ((DeletePoint(2), (0, 8)), (Undo(), (0, 9)), (DeletePoint(9), None)):
        question = after(session, command).request().question
        assert (list(question.values), question.row) == (list(fish.X[9]), row)


def test_a_row_is_not_named_while_a_deletion_waits_for_its_fit():
    session = started(NeighbourState(compared=7), cb.load_dataset("fish"))
    assert [session.do(DeletePoint(2)) for _ in range(2)] == [REFIT, NONE]
    assert (len(rows_of(after(session, AskRow(0)))), session.state.compared) == (49, 6)


def test_a_command_says_whether_to_refit_or_only_to_rebuild():
    session = started(ThresholdState(feature="length"), cb.load_dataset("fish"))
    effects = [
        (LessonState.name.to("Mine"), REDRAW),
        (SetClues({"length": 3.0}), REBUILD),
        (SetClues({"length": 3.0}), REDRAW),
        (try_threshold_at("length", 5), REBUILD),
        (ThresholdState.fixed.to(True), REFIT),
        (try_threshold_at("length", 6), REFIT | REBUILD),
        (Undo(), NONE),
    ]
    for command, effect in effects:
        assert session.do(command) == effect, command
        session.finish()
    assert session.lesson.model.threshold == 6


def test_a_step_that_does_not_exist_is_an_error_unless_it_was_stored(state):
    session = started(state.replace(step="renamed"), table(0))
    assert session.step().key == "question"
    with pytest.raises(KeyError):
        session.do(GoToStep("renamed"))


def test_jobs_change_nothing_that_is_on_show(state):
    session = Session(state, table(0))
    session.adopt(session.fit_job()(lambda _: None))

    def on_show():
        working = session.working(session.request(waits=False))
        return [text_of(working.step(i)) for i in working.printed]

    before = on_show()
    assert "takes a moment" in before[-1]
    session.lesson.evaluated()
    session.preview_job(MovePoint(0, {"clueA": 9.0}))(lambda _: None)
    if found := session.deferred(session.request(waits=False)):
        found[1](lambda _: None)
    assert on_show() == before
    assert "takes a moment" not in "".join(whole_text(session))


def test_a_learner_that_follows_the_picture_finds_a_preprocessors_columns():
    session = started(OverfittingState(), cb.load_dataset("golf"), preprocessor=Continuize())
    assert all("=" in name for name in session.learner.features)
    session.connect(data=Table("iris"), preprocessor=Normalize())
    session.finish()
    assert session.learner.features == ("petal length", "petal width")


@pytest.mark.filterwarnings("ignore::orangecontrib.chalkboard.learners.base.TableWarning")
@pytest.mark.parametrize("name", TABLES)
def test_every_step_is_built_on_an_awkward_table_or_it_is_refused(state, name):
    session = Session(state, data := TABLES[name]())
    try:
        text = "\n".join(whole_text(session))
    except Refusal as refusal:
        assert name not in LEARNABLE
        assert re.search(r"(Choose|Keep|Move|Check|Fill|make it) ", str(refusal))
        return
    assert not re.search(r"\bnan\b|\binf\b", text)
    np.testing.assert_array_equal(session.lesson.model(data), session.learner(data)(data))


def test_a_lesson_needs_no_widget():
    script = (
        "import sys, orangecontrib.chalkboard as cb\n"
        "from orangecontrib.chalkboard.lessons.session import Session\n"
        "from orangecontrib.chalkboard.lessons.id3.state import TreeState\n"
        "Session(TreeState(), cb.load_dataset('golf')).finish().step(3)\n"
        "print([m for m in sys.modules if 'board.views' in m or 'board.widgets' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
