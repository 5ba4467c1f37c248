"""Files as people save them end in the clean result, or in a message that names the cause."""

import re

import numpy as np
import pytest
from Orange.data import Domain, Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.datasets.catalogue import CATALOGUE
from orangecontrib.chalkboard.learners.base import TableWarning
from orangecontrib.chalkboard.learners.checks import Refusal
from orangecontrib.chalkboard.learners.inspection import misread, suspicions
from tests import spellings
from tests.awkward_tables import TABLES
from tests.catalogue import CLASSIFIERS
from tests.tables import from_rows

CAUSES = {
    "title": "title",
    "bare title": "title|separator",
    "title and gap": "title",
    "no header": "no header",
    "header again": "repeats the header",
    "empty column": "is empty",
    "upper case": "merge them",
    "n/a": "“n/a”",
    "dash": "“-”",
    "decimal commas": "commas",
    "thousands": "commas",
    "units": "units",
    "percent": "units",
    "currency": "units",
    "units row": "holds “cm”",
    "totals": "adds up",
}
HABITS = spellings.HABITS | spellings.NUMERIC


def load(rows, form, folder):
    """As the File widget reads it, with the last categorical column then made the target."""
    table = Table.from_file(str(spellings.FORMATS[form](rows, folder)))
    target = next((var for var in table.domain.attributes[::-1] if var.is_discrete), None)
    features = [var for var in table.domain.attributes if var is not target]
    return table.transform(Domain(features, target, table.domain.metas))


def outcome(data):
    try:
        return cb.NeighborsLearner()(data)(data, 1), " ".join(suspicions(data))
    except Refusal as refusal:
        return None, str(refusal)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("table", "habit"),
    [*(("golf", habit) for habit in spellings.HABITS), *(("plants", habit) for habit in HABITS)],
)
def test_every_spelling_is_clean_or_named(table, habit, tmp_path):
    rows = getattr(spellings, table)()
    clean, silence = outcome(load(rows, "csv", tmp_path))
    assert not silence
    for form in spellings.FORMATS:
        shares, said = outcome(load(HABITS[habit](rows), form, tmp_path))
        unread = "separator|Only one column|encoding"
        if said or (habit in CAUSES and (habit, form) != ("empty column", "excel")):
            assert re.search(f"{CAUSES.get(habit, unread)}|{unread}", said), (form, said)
            assert form not in ("csv", "excel") or re.search(CAUSES[habit], said), (form, said)
        else:
            np.testing.assert_allclose(shares, clean, err_msg=form)


@pytest.mark.parametrize("name", [*CATALOGUE, "iris", "zoo", "titanic", "heart_disease", "housing"])
def test_a_sound_table_raises_no_suspicion(name):
    data = cb.load_dataset(name) if name in CATALOGUE else Table(name)
    assert (misread(data), suspicions(data)) == (None, [])


@pytest.mark.parametrize(
    ("data", "seen"),
    [
        (TABLES["class_coded_1_2_3"](), "only the values 1, 2, 3"),
        (from_rows(["x", "y"], [[i * i, 2 * (i % 2) - 1] for i in range(6)]), "values -1, 1"),
        (from_rows(["x", "y"], [["1", "a"], ["2", "b"]]), "only 1s and 2s"),
        (from_rows(["x", "y"], [["1,5", "a"], ["2,5", "b"]]), "categories, because of commas"),
        (from_rows(["x", "y"], [[1, "Yes"], [2, "Yes "], [3, "No"]]), "both “Yes” and “Yes ”"),
        (from_rows(["x", "y"], [[1, "Yes"], [2, "Yes."], [3, "No"]]), "both “Yes” and “Yes.”"),
        (TABLES["id_column"](), "looks like an ID"),
    ],
)
def test_a_suspicion_is_a_warning_and_the_fit_goes_ahead_on_the_data_as_it_is(data, seen):
    with pytest.warns(TableWarning, match=seen):
        model = cb.TreeLearner()(data)
    np.testing.assert_array_equal(model(data), data.Y)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_learner_refuses_a_title_above_the_header(name, tmp_path):
    with pytest.raises(Refusal, match="a title stands above"):
        CLASSIFIERS[name]()(load(HABITS["title"](spellings.golf()), "excel", tmp_path))
