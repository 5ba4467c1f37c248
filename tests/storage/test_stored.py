"""What users stored with any release opens whole: workflows, saved models and homework seeds."""

import ast
import json
import pickle
import zlib
from pathlib import Path

import pytest

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard import widgets
from orangecontrib.chalkboard.learners.complexity import ComplexityModel
from tests.run_workflow import run_workflow
from tests.storage.contents import (
    TITLE,
    predictions,
    problem_contents,
    table_named,
    widget_contents,
)

FORMATS = {
    path.parent: ast.literal_eval(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).parent.glob("format*/expected.txt"))
}


def each(kind):
    cases = [
        pytest.param(folder, name, expected, id=f"{folder.name}-{name}")
        for folder, stored in FORMATS.items()
        for name, expected in stored[kind].items()
    ]
    return pytest.mark.parametrize(("folder", "name", "expected"), cases)


def roughly(value):
    """Compares equal to the same literals, whose numbers may differ by a solver's tolerance."""
    if isinstance(value, dict):
        return {key: roughly(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(roughly, value))
    return pytest.approx(value, rel=1e-5, abs=1e-5) if isinstance(value, float) else value


def as_lists(value):
    return json.loads(json.dumps(value))


@each("workflows")
def test_a_workflow_opens_as_it_was_left(folder, name, expected):
    with run_workflow(folder / f"{name}.ows") as flow:
        assert flow.problems() == []
        found, expected = widget_contents(flow.widget(TITLE)), dict(expected)
    state, stored = found.pop("settings"), as_lists(expected.pop("settings"))
    assert found == roughly(expected)
    box, question = stored.pop("picture_box", {}), stored.pop("question", {})  # of format 1
    if box:
        assert [log["edits"] for log in state["edit_logs"]] == [box["edits"]]
        stored |= {name: box[name] for name in ("across", "up")}
        stored |= {f"question_{name}": question[name] for name in ("values", "row")}
    stored = {name.removesuffix("_key"): value for name, value in stored.items()}
    assert {name: state[name] for name in stored} == roughly(stored)


@each("models")
def test_a_saved_model_predicts_as_it_did_and_shows_its_working(folder, name, expected):
    model, data = pickle.loads((folder / f"{name}.pkcls").read_bytes()), table_named(expected[0])
    assert predictions(model, data) == roughly(expected[1])
    if not isinstance(model, ComplexityModel):
        assert "How good is it?" in cb.explain(model, data).to_html()


@each("seeds")
def test_a_seed_keeps_its_problems_and_answers(folder, name, expected):
    seed, difficulty, dataset = name
    sheet = cb.Worksheet(None, difficulty, seed, 2, dataset and table_named(dataset))
    assert {key: problem_contents(sheet.problem(*key)) for key in expected} == roughly(expected)


def test_what_format_1_stored_is_as_it_was_written():
    files = sorted(Path(__file__).with_name("format1").iterdir())
    contents = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    assert zlib.crc32(contents) == 125434966


def test_every_widget_and_learner_has_been_stored():
    workflows = "".join(p.read_text("utf-8") for folder in FORMATS for p in folder.glob("*.ows"))
    models = b"".join(p.read_bytes() for folder in FORMATS for p in folder.glob("*.pkcls"))
    assert all(path.stem in workflows for path in Path(widgets.__file__).parent.glob("ow*.py"))
    assert all(name.encode() in models for name in cb.__all__ if name.endswith("Learner"))


@pytest.mark.parametrize(("variant", "f"), [(49, 6), (88, -6), (112, 6)])
def test_a_problem_that_format_1_kept_by_its_solvers_rounding_is_still_kept(variant, f):
    answers = cb.Worksheet(["margins"], "easy", 11).problem("margins", variant).answers
    assert answers["The score f"] == pytest.approx(f)
