"""Opening what format 1 stored: pickles that name its classes, and its widgets' flat settings."""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from ..methods.margins.solvers import EXACT, LOOSE, SMALL_ROWS
from . import PACKAGE, class_of, kind_of

#: Where format 1 had each class that has since been renamed or moved.
OLD_PLACES = {
    "bag of words": "learners.bags.Bag",
    "binary svm": "methods.margins.machine.Street",
    "branch classes": "methods.thresholds.Verdicts",
    "encoding": "methods.margins.encoding.Encoding",
    "feature space": "methods.neighbours.space.Space",
    "gaussians": "methods.bells.Bells",
    "line": "methods.lines.Divide",
    "neighbours": "methods.neighbours.vote.Neighbourhood",
    "standardiser": "methods.margins.encoding.Scale",
    "svm": "methods.margins.machine.Machine",
    "threshold": "methods.thresholds.Rule",
    "value slots": "methods.counts.Slots",
    "word counts": "methods.words.Words",
}
NEW_FIELD_NAMES = {"bells": "gaussians", "streets": "svms", "verdicts": "branch_classes"}
#: What a learner did before it had these settings.
LEARNER_SETTINGS: dict[str | None, dict[str, object]] = {
    "svm learner": {"positive": ""},
    "tree learner": {"by_place": True},
}
#: The same for the widgets, and their defaults of that time, each of which takes those that it has.
WIDGET_SETTINGS = {
    "keep_ids": True,
    "first_two": True,
    "positive": "",
    "by_place": True,
    "seed": 1,
    "in_full": True,
    "digits": 4,
    "family": "rbf",
    "level": 4,
}
NEW_SETTING_NAMES = {
    "answers": "rival_path",
    "learner_name": "name",
    "own": "own_split",
    "step_key": "step",
}


def expose_old_names() -> None:
    """Lets pickle find the old classes."""
    for kind, place in OLD_PLACES.items():
        path, _, name = f"{PACKAGE}.{place}".rpartition(".")
        if path not in sys.modules and not find_spec(path):
            sys.modules[path] = ModuleType(path)
        setattr(import_module(path), name, class_of(kind))


def upgrade(value: Any) -> None:
    """Gives an unpickled model, learner or record, and those inside it, today's fields."""
    if isinstance(value, list | tuple):
        for part in value:
            upgrade(part)
    elif type(value).__module__.startswith(PACKAGE) or hasattr(value, "stored_fields"):
        stored, kind = vars(value), kind_of(value)
        for old in NEW_FIELD_NAMES.keys() & stored:
            stored[NEW_FIELD_NAMES[old]] = stored.pop(old)
        if hasattr(value, "train"):
            stored.update({"keep_ids": True} | LEARNER_SETTINGS.get(kind, {}) | stored)
        if kind == "binary svm" and "tolerance" not in stored:
            usual = LOOSE if stored["rows"].max(initial=0) >= SMALL_ROWS else EXACT
            stored["tolerance"] = 0.1 if stored.pop("approximate") else usual
        upgrade(list(stored.values()))


def widget_state(settings: dict[str, Any]) -> dict[str, Any]:
    """A widget's state as literals, from the settings that it had, which are taken out."""
    box, question = settings.pop("picture_box", {}), settings.pop("question", {})
    kept = ("zoom", "show_rows", "savedWidgetGeometry", "controlAreaVisible")
    own = {NEW_SETTING_NAMES.get(name, name): settings.pop(name) for name in {*settings} - {*kept}}
    if own.get("step", "").startswith("fold "):  # the folds had a step each
        own["step"] = "folds"
    own |= {name: box[name] for name in ("across", "up") if name in box}
    own |= {
        f"question_{name}": question[name]
        for name in ("values", "row", "units")
        if name in question
    }
    if "test_data_seen" in question:
        own["test_data_seen"] = question["test_data_seen"]
    if box.get("edits"):
        own["edit_logs"] = [{"table": box["edits_for"], "edits": box["edits"]}]
    return own and WIDGET_SETTINGS | own  # Orange's file of defaults has no state, and gets none
