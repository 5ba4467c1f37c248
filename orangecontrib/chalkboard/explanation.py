"""`explain`: a model's working for notebooks and scripts."""

import math
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
from Orange.data import Instance, Table, Variable

from .learners.base import ChalkboardModel
from .learners.checks import Refusal
from .learners.ensembles import EnsembleModel
from .learners.id3 import Id3Model
from .learners.margins import MarginModel
from .learners.naive_bayes import NaiveBayesModel, WordsModel
from .learners.neighbours import NeighborsModel
from .learners.thresholds import BranchModel
from .lessons.base import Lesson, Question, View
from .lessons.ensembles import EnsembleLesson
from .lessons.id3 import TreeLesson
from .lessons.margins import MarginLesson
from .lessons.naive_bayes import NaiveBayesLesson
from .lessons.neighbours import NeighbourLesson
from .lessons.thresholds import ThresholdLesson
from .lessons.words import WordsLesson
from .methods.threads import no_progress
from .render import document
from .working.steps import Step, Working

Query: TypeAlias = Mapping[str, object] | Instance | None

_LESSONS: dict[type, type[Lesson]] = {
    NaiveBayesModel: NaiveBayesLesson,
    WordsModel: WordsLesson,
    EnsembleModel: EnsembleLesson,
    MarginModel: MarginLesson,
    BranchModel: ThresholdLesson,
    NeighborsModel: NeighbourLesson,
    Id3Model: TreeLesson,
}


class Explanation:
    """A worked solution. It shows itself in a notebook."""

    def __init__(self, working: Working) -> None:
        self.working = working

    def __len__(self) -> int:
        return len(self.working)

    def step(self, index: int) -> Step:
        return self.working.step(index)

    def to_html(self, steps: Iterable[int] | None = None) -> str:
        """A self-contained page, pictures included. `steps` counts from 0."""
        return document.page(self.working, steps)

    def _repr_html_(self) -> str:
        return document.fragment(self.working)

    def __repr__(self) -> str:
        return f"<{self.working.title}: {len(self):,} steps>"


def explain(
    model: ChalkboardModel, data: Table, query: Query = None, *, test_data: Table | None = None
) -> Explanation:
    """The working of `model`, which learnt from `data`, for one query.

    `query` maps feature names to values, and a feature left out is unknown. It may also be a
    row of a table; by default it is the first row of `data`. The error is measured on
    `test_data` if given, and otherwise on rows held out from further fits.
    """
    kind = next((lesson for taught, lesson in _LESSONS.items() if isinstance(model, taught)), None)
    if kind is None:
        raise Refusal(
            "explain needs a model from a Chalkboard learner, such as NaiveBayesLearner()(data)."
        )
    if not isinstance(data, Table):
        raise Refusal(
            "explain needs the Orange table that the model learnt from as its second argument."
        )
    lesson = kind(model, data, test_data)
    view = View(_question(lesson, query))
    lesson.review(no_progress)
    if sketch := lesson.sketch(view):
        sketch(no_progress)
    return Explanation(lesson.working(view))


def _question(lesson: Lesson, query: Query) -> Question:
    model, sheet = lesson.model, lesson.sheet
    if query is None:
        return lesson.ask_row(int(sheet.used[0]))
    if isinstance(query, Instance):
        table = Table.from_list(query.domain, [query])
    elif isinstance(query, Mapping):
        domain = model.original_domain
        features = {var.name: var for var in model.inputs}
        if unknown := [name for name in query if name not in features]:
            raise Refusal(f"There is no feature named {unknown[0]!r}. {_choices(features)}")
        x = [[_number(var, query.get(var.name)) for var in domain.attributes]]
        metas = [
            str(query.get(var.name) or "") if var.is_string else np.nan for var in domain.metas
        ]
        table = Table.from_numpy(
            domain, np.array(x, dtype=float), np.full(1, np.nan), np.array([metas], dtype=object)
        )
    else:
        raise Refusal(
            'The query must be a row of a table, or a dictionary such as {"Outlook": "Sunny"}.'
        )
    return lesson.ask(model.data_to_model_domain(table))


def _number(var: Variable, value: object) -> float:
    """A value as Orange stores it. A category is always given by its name, never by its index."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return math.nan
    if var.is_discrete:
        spellings = [str(value), f"{value:g}"] if isinstance(value, float) else [str(value)]
        for text in spellings:
            if text in var.values:
                return var.values.index(text)
        if value in ("", "?"):
            return math.nan
        raise Refusal(f"{var.name} has no value {value!r}. {_choices(var.values)}")
    try:
        return float(var.to_val(value))
    except (TypeError, ValueError):
        kind = "a date such as '2024-03-31'" if var.is_time else "a number"
        raise Refusal(f"{var.name} needs {kind}, not {value!r}.") from None


def _choices(names: Iterable[str]) -> str:
    quoted = [repr(name) for name in names]
    return f"Choose from {', '.join(quoted[:12])}{', …' if len(quoted) > 12 else '.'}"
