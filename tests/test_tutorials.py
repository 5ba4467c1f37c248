"""The tutorials open as the canvas opens them, and show what their notes promise."""

import io
import shutil

import numpy as np
import pytest
from Orange.evaluation import LeaveOneOut

from orangecontrib.chalkboard.datasets import FOLDER
from orangecontrib.chalkboard.tutorials import workflows
from orangecontrib.chalkboard.tutorials.build import TUTORIALS
from orangecontrib.chalkboard.tutorials.ows import to_xml
from tests.reading import text_of
from tests.run_workflow import run_workflow

BAYES = "Step-by-step Naïve Bayes"


def read(widget, key):
    widget.panel.stepper.go(widget.panel.working.index(key))
    return text_of(widget.panel.shown)


def test_the_files_are_what_the_script_writes():
    assert {path.stem: path.read_text(encoding="utf-8") for path in workflows().values()} == {
        tutorial.file: to_xml(tutorial) for tutorial in TUTORIALS
    }


@pytest.mark.parametrize("name", workflows())
def test_it_runs_from_anywhere_with_no_prompt(name, tmp_path):
    with run_workflow(shutil.copy(workflows()[name], tmp_path), timeout=180) as flow:
        assert flow.problems() == []
        ours = [
            node.title
            for node in flow.scheme.nodes
            if "chalkboard" in node.description.qualified_name
        ]
        assert ours
        assert all(flow.output(title, "Model") is not None for title in ours)
        assert [note.text.split(":")[0] for note in flow.scheme.annotations] == [
            "**Do",
            "**Look for",
            "**Question",
        ]


def test_saved_from_one_installation_the_data_is_found_in_another():
    with run_workflow(workflows()["golf"]) as flow:
        widget = flow.widget("Golf")
        saved = widget.recent_paths[0]
        flow.scheme.save_to(io.BytesIO(), pickle_fallback=True)
        saved.abspath = "/another/installation/golf.tab"
        assert saved.resolve(widget.SEARCH_PATHS).abspath == str(FOLDER / "golf.tab")


def test_golf_and_test_and_score_agree():
    with run_workflow(workflows()["golf"]) as flow:
        assert "P(Yes | X) ≈ 0.8224" in read(flow.widget(BAYES), "decision")
        results = flow.output("Test and Score", "Evaluation Results")
        assert results.learner_names == [BAYES, "Orange's Naive Bayes"]
        alone = LeaveOneOut()(flow.output("Golf", "Data"), [flow.output(BAYES, "Learner")])
        np.testing.assert_array_equal(results.probabilities[0], alone.probabilities[0])


@pytest.mark.parametrize(
    ("name", "shown"),
    [("drew", "P(Female | X) ≈ 0.6667"), ("insects", "P(Grasshopper | X) ≈ 0.8333")],
)
def test_the_first_figure_of_the_notes(name, shown):
    with run_workflow(workflows()[name]) as flow:
        assert shown in read(flow.widget(BAYES), "decision")
