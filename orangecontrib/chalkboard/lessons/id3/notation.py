"""Entropy, Gini impurity and variance, written out."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...methods.arrays import Floats
from ...methods.id3 import criteria
from ...methods.id3.tree import VARIANCE, WEIGHT
from ...methods.splits.criteria import n_log_n
from ...working.abridging import with_rest
from ...working.inline import Blank, Fraction, Inline, Number, Slip, joined, sub, sup
from ...working.numbers import asked, number, or_by_pencil, rounded_off, shown_digits

MOST_TERMS = 4
LOG, SQUARED = ("log", sub("2")), sup("2")


def bits(value: float) -> Number:
    """A number to so many decimals, as entropies and gains are subtracted from one another."""
    return (
        number(value, digits=max(2, shown_digits() + 1 + math.floor(math.log10(value))))
        if value > 0
        else number(0)
    )


@dataclass(frozen=True)
class Notation:
    """How an impurity is written, and how students get it wrong."""

    impurity: criteria.Impurity
    noun: str
    letter: str
    rule: Inline
    #: The rule with a summary's numbers put in.
    worked: Callable[[Floats], Inline]
    slips: Callable[[float], list[Slip]]
    shown: Callable[[float], Number] = bits
    gain_noun: str = "gain"
    #: What the rounded numbers in `worked` lead to, if it has any.
    by_pencil: Callable[[Floats], list[float]] = lambda _: []

    def of(self, *given: Inline) -> Inline:
        """The symbol “H(Y)”, or “H(Y | given)”."""
        return f"{self.letter}(Y", *((" | ", *given) if given else ()), ")"

    def blank(self, key: str, name: Inline, summary: Floats) -> Blank:
        """The impurity of a group, as an answer to find."""
        value = float(self.impurity.of(summary))
        blank = asked(key, name, self.shown(value), slips=self.slips(value))
        return or_by_pencil(blank, *self.by_pencil(summary))

    def carried_slips(self, value: float) -> list[Slip]:
        """The slips that carry over to an average of impurities, and to a gain."""
        return [slip for slip in self.slips(value) if slip.name == "ln"]


def _shares(counts: Floats) -> tuple[list[Fraction], Floats]:
    """The largest few classes' shares as fractions, and the others' as numbers."""
    present, total = np.flatnonzero(counts), counts.sum()
    shown = np.sort(present[np.argsort(-counts[present], kind="stable")[:MOST_TERMS]])
    rest = counts[np.setdiff1d(present, shown)] / total
    return [Fraction(number(counts[k]), number(total)) for k in shown], rest


def _worked_entropy(counts: Floats) -> Inline:
    shares, rest = _shares(counts)
    terms = "−", joined("−", ((p, LOG, p) for p in shares))
    return joined("+", with_rest([terms], len(rest), bits(float(-n_log_n(rest).sum()))))


def _worked_gini(counts: Floats) -> Inline:
    shares, rest = _shares(counts)
    terms: list[Inline] = ["1", *(("(", p, ")", SQUARED) for p in shares)]
    return joined("−", with_rest(terms, len(rest), bits(float(rest @ rest))))


def _entropy_slips(h: float) -> list[Slip]:
    natural = "That uses ln. Entropy in bits uses log₂, which is ln divided by ln 2."
    return [
        Slip("ln", h * math.log(2), natural),
        Slip("log10", h * math.log10(2), "That uses log₁₀. Entropy in bits uses log₂."),
        Slip("sign", -h, "The minus sign in front of the sum is missing."),
    ]


ENTROPY = Notation(
    criteria.ENTROPY,
    "entropy",
    "H",
    ("−Σ p ", LOG, " p"),
    _worked_entropy,
    _entropy_slips,
    gain_noun="information gain",
)
GINI = Notation(
    criteria.GINI,
    "Gini impurity",
    "G",
    ("1", "−", "Σ p", SQUARED),
    _worked_gini,
    lambda g: [Slip("not from 1", 1 - g, "That is Σ p². Take it from 1.")],
)
TARGET_VARIANCE = Notation(
    criteria.TARGET_VARIANCE,
    "variance",
    "Var",
    Fraction(("Σ (y − mean)", SQUARED), "n"),
    lambda summary: Fraction(number(summary[WEIGHT] * summary[VARIANCE]), number(summary[WEIGHT])),
    lambda v: [Slip("root", v**0.5, "That is the standard deviation. The variance is its square.")],
    number,
    by_pencil=lambda own: [rounded_off(own[WEIGHT] * own[VARIANCE]) / rounded_off(own[WEIGHT])],
)
NOTATIONS = {notation.impurity: notation for notation in (ENTROPY, GINI, TARGET_VARIANCE)}
