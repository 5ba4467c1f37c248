"""Chalkboard: classifiers that show their arithmetic."""

from .datasets import load_dataset
from .explanation import explain
from .learners.ensembles import AdaBoostLearner, BaggingLearner, BoostingLearner
from .learners.margins import MarginLearner
from .learners.naive_bayes import NaiveBayesLearner
from .learners.thresholds import LineLearner, ThresholdLearner

__all__ = [
    "AdaBoostLearner",
    "BaggingLearner",
    "BoostingLearner",
    "LineLearner",
    "MarginLearner",
    "NaiveBayesLearner",
    "ThresholdLearner",
    "explain",
    "load_dataset",
]
