"""The tutorial for teachers."""

from .nodes import naive_bayes, worksheet
from .ows import Link, Tutorial


def homework() -> Tutorial:
    sheets = worksheet("Set homework", (80, 225), topic="naive_bayes", variants=30)
    method = naive_bayes((330, 225), {})
    practice = worksheet("Practise", (80, 335), practising=True)
    return Tutorial(
        "600-homework",
        "Setting homework",
        "Thirty variants with worked keys, and practice for the students.",
        [Link(sheets, "table", method, "data"), Link(sheets, "query", method, "test_data")],
        do="Double-click **Set homework**. Look through some variants, then save the sheets and "
        "the keys. The problem on show is also open in **Step-by-step Naïve Bayes**.",
        look_for="Set the widget to In full and 4 digits, and it agrees with the key to the last "
        "digit. The same seed always gives the same sheets.",
        question="In **Practise**, flip a condition on purpose. What are you told?",
        alone=[practice],
    )


TUTORIALS = [homework()]
