"""Chalkboard: classifiers that show their arithmetic."""

from .datasets import load_dataset
from .explanation import explain
from .frames import from_pandas
from .learners.ensembles import AdaBoostLearner, BaggingLearner, BoostingLearner
from .learners.id3 import TreeLearner
from .learners.margins import MarginLearner
from .learners.naive_bayes import NaiveBayesLearner
from .learners.neighbours import NeighborsLearner
from .learners.thresholds import LineLearner, ThresholdLearner
from .worksheets import Worksheet

__all__ = [
    "AdaBoostLearner",
    "BaggingLearner",
    "BoostingLearner",
    "LineLearner",
    "MarginLearner",
    "NaiveBayesLearner",
    "NeighborsLearner",
    "ThresholdLearner",
    "TreeLearner",
    "Worksheet",
    "explain",
    "from_pandas",
    "load_dataset",
]
