"""The tutorials on naïve Bayes with words."""

from .nodes import CONFUSION_MATRIX, course_data, data_table, naive_bayes, test_and_score
from .ows import Link, Node, Tutorial


def spam() -> Tutorial:
    ours = naive_bayes((270, 280), {"text": "Winner! Free invoice"}, text="text")
    return Tutorial(
        "140-spam",
        "Chalkboard: A spam filter",
        "Twelve constructed messages, few enough to count by hand.",
        [
            Link(course_data("inbox", (80, 280)), "data", ours, "data"),
            Link(ours, "likelihoods", data_table("Every word", (460, 280)), "data"),
        ],
        do="Double-click **Step-by-step Naïve Bayes**, and step through. Then type messages of "
        "your own, and watch each word's tint.",
        look_for="“Winner” and “free” pull towards spam, and “invoice” towards ham. The message is "
        "85% spam.",
        question="Can you add words to this spam until the filter lets it through?",
    )


def sentiment() -> Tutorial:
    data, scores = course_data("reviews", (80, 315)), test_and_score((270, 335))
    review: dict[str, object] = {"text": "Stale and overpriced. I was disappointed."}
    ours = naive_bayes((175, 225), review, text="text")
    return Tutorial(
        "150-sentiment",
        "Chalkboard: Sentiment",
        "Did the writer give five stars? Learn it from real reviews of food.",
        [
            Link(data, "data", ours, "data"),
            Link(data, "data", scores, "train_data"),
            Link(ours, "learner", scores, "learner"),
            Link(
                scores,
                "evaluations_results",
                Node("Confusion Matrix", CONFUSION_MATRIX, (460, 335)),
                "evaluation_results",
            ),
        ],
        do="Double-click **Step-by-step Naïve Bayes**, and write a review. Step to the most "
        "telling words. Then open **Test and Score**.",
        look_for="It is right about 77% of new reviews. Always saying “great” would be right about "
        "70%.",
        question="Type “not bad at all”. Why does it get that wrong?",
    )


TUTORIALS = [spam(), sentiment()]
