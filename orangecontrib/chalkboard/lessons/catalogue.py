"""Which lesson teaches which model."""

from typing import Any

from ..learners.base import ChalkboardModel
from ..learners.complexity import ComplexityModel
from ..learners.ensembles import EnsembleModel
from ..learners.id3 import Id3Model
from ..learners.margins import MarginModel
from ..learners.naive_bayes import NaiveBayesModel, WordsModel
from ..learners.neighbours import NeighborsModel
from ..learners.thresholds import BranchModel
from .base import Lesson
from .ensembles import EnsembleLesson
from .id3 import TreeLesson
from .margins import MarginLesson
from .naive_bayes import NaiveBayesLesson
from .neighbours import NeighbourLesson
from .overfitting import OverfittingLesson
from .thresholds import ThresholdLesson
from .words import WordsLesson

LESSONS: dict[type, type[Lesson[Any]]] = {
    BranchModel: ThresholdLesson,
    ComplexityModel: OverfittingLesson,
    EnsembleModel: EnsembleLesson,
    Id3Model: TreeLesson,
    MarginModel: MarginLesson,
    NaiveBayesModel: NaiveBayesLesson,
    NeighborsModel: NeighbourLesson,
    WordsModel: WordsLesson,
}


def lesson_for(model: ChalkboardModel, *arguments: Any) -> Lesson[Any]:
    """The lesson on `model`. The other arguments are those of `Lesson`."""
    kind = next(lesson for taught, lesson in LESSONS.items() if isinstance(model, taught))
    return kind(model, *arguments)
