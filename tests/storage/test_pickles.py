"""A model is pickled as plain data, through one function, whatever its classes are called."""

import ast
import copy
import pickle
import pickletools
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np
import pytest
from Orange.data import Table

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard import storage
from tests.storage.contents import table_named
from tests.storage.make import MODELS


@pytest.mark.parametrize("name", MODELS)
def test_a_pickle_names_nothing_of_ours_but_load(name):
    learner, dataset = MODELS[name]
    model = learner(table_named(dataset))
    for value in (model, learner):
        named = {
            arg
            for _, arg, _ in pickletools.genops(pickle.dumps(value, 2))
            if "chalkboard" in str(arg)
        }
        assert named == {"orangecontrib.chalkboard.storage load"}


def test_the_stored_fields_are_those_of_this_format():
    """If this fails, raise `storage.FORMAT`, upgrade the old fields in `load`, and store anew."""
    records = {kind: storage.class_of(kind) for kind in storage.KINDS}
    now = {kind: [f.name for f in fields(of)] for kind, of in records.items() if is_dataclass(of)}
    path = Path(__file__).with_name(f"format{storage.FORMAT}") / "fields.txt"
    assert now == ast.literal_eval(path.read_text(encoding="utf-8"))


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="newer Chalkboard"):
        storage.load(storage.FORMAT + 1, "tree model", {})


class Stump(cb.TreeLearner):
    def __init__(self):
        super().__init__(max_depth=1)


def test_somebodys_subclass_is_copied_and_pickled_as_itself():
    iris = Table("iris")
    for twin in (copy.deepcopy(Stump()), pickle.loads(pickle.dumps(Stump()))):
        assert (type(twin), twin.keep_ids) == (Stump, False)
        np.testing.assert_array_equal(twin(iris)(iris), Stump()(iris)(iris))
