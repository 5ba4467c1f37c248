"""Standardising, for the methods that measure distances."""

from ..working.inline import Fraction, Inline, Slip, say
from ..working.numbers import as_shown, asked, bracketed, equals, number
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
    carried = (as_shown(number(x, scale=sd)) - as_shown(number(mean, scale=sd))) / as_shown(
        number(sd)
    )
    slip = Slip("sign", -z, "The sign is the wrong way round. Take the mean from the value.")
    blank = asked("z", say("z for {} in {}", name, whose), number(z), carried, [slip])
    rule = "z", "=", Fraction("x − mean", "standard deviation")
    return Formula((rule, AND_ALSO, f"{whose}:\u2002", worked, *equals(blank, worked)))
