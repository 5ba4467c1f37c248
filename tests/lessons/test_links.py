"""A clicked count lights that many rows, and the right ones."""

import re

import numpy as np
import pytest

from orangecontrib.chalkboard.working.blanks import walk
from orangecontrib.chalkboard.working.chart import Pile
from orangecontrib.chalkboard.working.inline import Link, Select, plain
from tests.lessons.sessions import CASES, CLASSES, steps, steps_of

pytestmark = pytest.mark.usefixtures("few_fits")

COUNT = re.compile(r"(\d+)(?:/\d+| rows?| points?| messages?)?")
TEST = re.compile(r"(clue[A-C]|kind) (=|is|<|≥) ([a-z]+|[\d.]*\d)")
#: Here one row can count twice: a message for a word that it repeats, or a row in a resample.
REPEATS = {
    ("words", "word counts"),
    ("words", "word likelihoods"),
    ("words", "logs"),
    ("bagging", "rivals"),
}
#: These deal the rows out by their places, so another order gives other samples.
BY_PLACE = ("bagging", "overfitting")


def links_in(all_steps):
    for step in all_steps:
        for node in walk(step):
            actions = [node.action] if isinstance(node, Link) else getattr(node, "actions", ())
            actions = [node.action] if isinstance(node, Pile) else actions
            for action in (action for action in actions if isinstance(action, Select)):
                said = " ".join(plain(action.description).split())
                yield step.key, plain(getattr(node, "content", ())), said, action.rows()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("case", CASES)
def test_a_count_selects_so_many_rows_with_the_values_that_it_names(case, seed):
    data, found = CASES[case][1](seed), list(links_in(steps(case, seed)))
    assert found
    for key, shown, said, rows in found:
        assert len(set(rows)) == len(rows)
        if said == f"row {shown}":
            assert list(rows) == [int(shown) - 1]
        elif (count := COUNT.fullmatch(shown)) and (
            case.partition(",")[0],
            key.partition(":")[0],
        ) not in REPEATS:
            assert len(rows) == int(count[1]), (key, shown, said)
        for name, sign, value in TEST.findall("" if "wrong under" in said else said):
            cells = [row[name] for row in data[rows]]
            if sign in "<≥" or value in getattr(data.domain[name], "values", ()):
                holds = [
                    (c < float(value)) == (sign == "<") if sign in "<≥" else c == value
                    for c in cells
                ]
                assert holds == [not said.endswith(": no")] * len(rows), (key, said)
        if named := re.match(rf"({'|'.join(CLASSES)})\b", said):
            assert all(row.get_class() == named[1] for row in data[rows]), (key, said)


@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith(BY_PLACE)])
def test_a_link_selects_the_same_rows_in_any_order_of_the_table(case):
    state, make = CASES[case]
    data = make(0)
    order = np.arange(len(data))[::-1]
    here, there = (
        {
            (key, "" if said == f"row {shown}" else (shown, said), frozenset(places[rows].tolist()))
            for key, shown, said, rows in links_in(
                steps_of(state.replace(question_row=(0, row)), table)
            )
        }
        for table, row, places in ((data, 0, order[::-1]), (data[order], len(data) - 1, order))
    )
    assert here == there
