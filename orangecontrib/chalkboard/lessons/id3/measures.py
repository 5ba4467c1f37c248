"""Entropy, Gini and variance, written out."""

import math
from dataclasses import dataclass

import numpy as np

from ...methods.arrays import Floats
from ...methods.id3.tree import VARIANCE, WEIGHT
from ...methods.splits.criteria import entropy, gini, n_log_n
from ...working.inline import Blank, Fraction, Inline, Number, Slip, joined, sub, sup
from ...working.numbers import asked, number

MOST_TERMS = 4
LOG = "log", sub("2")
NATURAL_LOG = "That uses ln. Entropy in bits uses log₂, which is ln divided by ln 2."


def bits(value: float) -> Number:
    """To four decimals, as entropies and gains are subtracted from one another."""
    return (
        number(value, digits=max(2, 5 + math.floor(math.log10(value)))) if value > 0 else number(0)
    )


@dataclass(frozen=True)
class Impurity:
    noun: str
    letter: str

    def of(self, *given: Inline) -> Inline:
        return f"{self.letter}(Y", *((" | ", *given) if given else ()), ")"

    def shown(self, value: float) -> Number:
        return number(value) if self is SPREAD else bits(value)

    def value(self, summary: Floats) -> float:
        if self is SPREAD:
            return float(summary[VARIANCE])
        return float((entropy if self is ENTROPY else gini)(summary))

    @property
    def rule(self) -> Inline:
        if self is SPREAD:
            return Fraction(("Σ (y − mean)", sup("2")), "n")
        return ("−Σ p ", LOG, " p") if self is ENTROPY else ("1", "−", "Σ p", sup("2"))

    def worked(self, summary: Floats) -> Inline:
        """With the numbers put in. Past a few classes, the smallest are added up."""
        if self is SPREAD:
            return Fraction(number(summary[WEIGHT] * summary[VARIANCE]), number(summary[WEIGHT]))
        present, total = np.flatnonzero(summary), summary.sum()
        shown = np.sort(present[np.argsort(-summary[present], kind="stable")[:MOST_TERMS]])
        shares = [Fraction(number(summary[k]), number(total)) for k in shown]
        terms: list[Inline] = [
            (p, LOG, p) if self is ENTROPY else ("(", p, ")", sup("2")) for p in shares
        ]
        written = ("−" if self is ENTROPY else ("1", "−")), joined("−", terms)
        if len(rest := summary[np.setdiff1d(present, shown)] / total):
            sign, part = ("+", -n_log_n(rest).sum()) if self is ENTROPY else ("−", rest @ rest)
            return written, sign, bits(float(part)), f" (the other {len(rest):,})"
        return written

    def blank(self, key: str, name: Inline, summary: Floats) -> Blank:
        value = self.value(summary)
        slips = {
            ENTROPY: [
                Slip("ln", value * math.log(2), NATURAL_LOG),
                Slip("log10", value * math.log10(2), "That uses log₁₀. Entropy in bits uses log₂."),
                Slip("sign", -value, "The minus sign in front of the sum is missing."),
            ],
            GINI: [Slip("not from 1", 1 - value, "That is Σ p². Take it from 1.")],
            SPREAD: [
                Slip(
                    "root",
                    value**0.5,
                    "That is the standard deviation. The variance is its square.",
                )
            ],
        }
        return asked(key, name, self.shown(value), slips=slips[self])


ENTROPY, GINI, SPREAD = (
    Impurity("entropy", "H"),
    Impurity("Gini impurity", "G"),
    Impurity("variance", "Var"),
)
