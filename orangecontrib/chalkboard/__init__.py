"""Chalkboard: classifiers that show their arithmetic."""

from .datasets import load_dataset
from .explanation import explain
from .learners.naive_bayes import NaiveBayesLearner

__all__ = ["NaiveBayesLearner", "explain", "load_dataset"]
