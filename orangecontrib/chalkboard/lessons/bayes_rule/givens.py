"""The ways in which two events can be given."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ...methods.events import Events

GivenAs = Literal["overlap", "likelihoods", "table"]


@dataclass(frozen=True)
class Givens:
    """The inputs of a Bayes' Rule problem: three numbers with `labels` or, with none, a table."""

    title: str
    labels: tuple[str, ...] = ()
    #: From the three numbers to the events, and back.
    events: Callable[..., Events] = Events
    numbers: Callable[[Events], tuple[Fraction, ...]] = lambda it: (it.a, it.b, it.both)
    #: Whether P(B | A) and P(B | not A) are known, and P(B) is to be found.
    has_likelihoods: bool = False


GIVENS: dict[GivenAs, Givens] = {
    "overlap": Givens("P(A), P(B), P(A and B)", ("P(A)", "P(B)", "P(A and B)")),
    "likelihoods": Givens(
        "A prior and likelihoods",
        ("P(A)", "P(B | A)", "P(B | not A)"),
        Events.from_likelihoods,
        Events.likelihoods,
        has_likelihoods=True,
    ),
    "table": Givens("Two columns of Data"),
}
