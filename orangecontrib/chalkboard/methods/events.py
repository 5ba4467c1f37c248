"""Two events and their probabilities, in exact fractions."""

from dataclasses import dataclass
from fractions import Fraction


def exact(value: float) -> Fraction:
    """What was typed, so that 0.2 × 0.5 is exactly 0.1, and 3 × 1/3 is 1."""
    simple = Fraction(float(value)).limit_denominator(10**6)
    return simple if float(simple) == value else Fraction(repr(float(value)))


@dataclass(frozen=True)
class Events:
    """P(A), P(B) and P(A and B)."""

    a: Fraction
    b: Fraction
    both: Fraction

    @classmethod
    def from_likelihoods(cls, prior: Fraction, if_a: Fraction, if_not_a: Fraction) -> "Events":
        """From P(A), P(B | A) and P(B | not A)."""
        return cls(prior, if_a * prior + if_not_a * (1 - prior), if_a * prior)

    def cell(self, a: bool, b: bool) -> Fraction:
        if a:
            return self.both if b else self.a - self.both
        return self.b - self.both if b else 1 - self.a - self.b + self.both

    def b_given(self, a: bool) -> Fraction | None:
        condition = self.a if a else 1 - self.a
        return self.cell(a, True) / condition if condition else None

    @property
    def independent(self) -> bool:
        return self.both == self.a * self.b

    def whole_counts(self, total: int) -> dict[tuple[bool, bool], int]:
        """Each cell out of `total`. The largest remainders are rounded up, so that they add up."""
        shares = {(a, b): self.cell(a, b) * total for b in (True, False) for a in (True, False)}
        counts = {cell: int(share) for cell, share in shares.items()}
        for cell in sorted(shares, key=lambda c: counts[c] - shares[c])[
            : total - sum(counts.values())
        ]:
            counts[cell] += 1
        return counts
