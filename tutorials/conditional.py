"""The tutorial on conditional probability."""

from .nodes import bayes_rule, course_data, data_table
from .ows import Link, Tutorial


def conditional() -> Tutorial:
    typed, counted = (
        bayes_rule("Socks and shoes", (270, 225)),
        bayes_rule("From a table", (270, 335)),
    )
    return Tutorial(
        "100-conditional",
        "Conditional probability",
        "What does knowing one thing tell you about another? Then Bayes' theorem.",
        [
            Link(typed, "probabilities", data_table("Four cases", (460, 225)), "data"),
            Link(course_data("golf", (80, 335)), "data", counted, "data"),
        ],
        do="Double-click **Socks and shoes**, step through, and drag the square's edges. Then "
        "choose the other two examples. **From a table** counts golf days instead.",
        look_for="P(socks | shoes) = 0.6. P(cough | flu) = 0.80, but P(flu | cough) = 0.48.",
        question="In the medical example the test finds 95% of the ill. Why are most people who "
        "test positive healthy?",
    )


TUTORIALS = [conditional()]
