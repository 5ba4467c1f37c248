"""How probabilities and histogram bins are written."""

import numpy as np
from Orange.data import Variable

from ...methods.arrays import Floats
from ...working.inline import Inline, say
from ...working.numbers import number
from ..dataset import value_of

#: Without the joiner, a line could break after the bar.
GIVEN = "\u00a0|\u2060\u00a0"


def probability(event: Inline, given: Inline = ()) -> Inline:
    """“P(event)”, or “P(event | given)”."""
    return ("P(", event, GIVEN, given, ")") if given else ("P(", event, ")")


def value_name(var: Variable, edges: Floats | None, index: int) -> Inline:
    """The name of a categorical feature's value, or the range of a histogram's bin."""
    if edges is None:
        return value_of(var, index)
    if len(edges) == 2:
        return "any value"
    last = index == len(edges) - 2
    if (np.diff(edges) == 1).all() and edges[0] % 1 == 0.5:  # a bin for each whole number
        whole = number(edges[index] + 0.5)
        if index == 0:
            return say("{} or less", whole)
        return say("{} or more", whole) if last else whole
    width, ends = edges[1] / 2 - edges[0] / 2 or edges[2] / 2 - edges[1] / 2, edges[index:][:2]
    low, high = (value_of(var, end) if var.is_time else number(end, scale=width) for end in ends)
    if index == 0:
        return say("under {}", high)
    return say("{} or more", low) if last else say("{low} to {high}", low=low, high=high)
