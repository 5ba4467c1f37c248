"""Standardising, for the methods that measure distances."""

from ..working.inline import Blank, Fraction, Inline, say
from ..working.numbers import bracketed, equals, number
from ..working.steps import AND_ALSO, Formula, Text

WHY = Text(
    say(
        "A clue in thousands would drown one in tenths. So each number is **standardised**: "
        "counted in standard deviations from its mean."
    )
)
BY_N = Text(
    "This standard deviation divides by n. A column that never varies becomes all 0.", "hint"
)


def z_formula(name: Inline, whose: str, x: float, mean: float, sd: float, z: float) -> Formula:
    worked = Fraction((number(x, scale=sd), " − ", bracketed(number(mean, scale=sd))), number(sd))
    shown = number(z)
    blank = Blank("z", say("z for {} in {}", name, whose), shown.value, shown)
    rule = "z", "=", Fraction("x − mean", "standard deviation")
    return Formula((rule, AND_ALSO, f"{whose}:\u2002", worked, *equals(blank, worked)))
