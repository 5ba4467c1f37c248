"""Conditional probability and Bayes' theorem, for two events."""

from functools import partial

from ...working.steps import LazyStep, Working
from . import conditioning, theorem
from .named_events import NamedEvents
from .pictures import COLOURS

_STEPS = {
    "events": ("The two events", conditioning.events),
    "words": ("Say it in words", conditioning.in_words),
    "formula": ("The formula", conditioning.formula),
    "substitute": ("Substitute", conditioning.substitute),
    "divide": ("Divide", conditioning.divide),
    "flip": ("Flip the condition", conditioning.flip),
    "theorem": ("Bayes' theorem", theorem.theorem),
    "evidence": ("Adding up the evidence", theorem.evidence),
    "posterior": ("The posterior", theorem.posterior),
    "counts": ("Out of 1,000", theorem.as_counts),
    "independence": ("Are they independent?", theorem.independence),
}
#: A prior and two likelihoods give no overlap to divide, so the theorem comes first.
_FROM_LIKELIHOODS = "events words theorem evidence posterior flip counts independence"


def working(named: NamedEvents) -> Working:
    """The steps for two events, which must not be `impossible`."""
    keys = _FROM_LIKELIHOODS.split() if named.givens.has_likelihoods else list(_STEPS)
    steps = [LazyStep(key, _STEPS[key][0], partial(_STEPS[key][1], named)) for key in keys]
    return Working("Conditional probability and Bayes' theorem", steps, COLOURS)
