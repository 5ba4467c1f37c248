"""The first tutorial and the last."""

from .nodes import (
    boosting,
    course_data,
    data_table,
    margin,
    naive_bayes,
    neighbours,
    test_and_score,
    threshold,
    tree,
)
from .ows import Link, Node, Tutorial


def scene() -> Tutorial:
    data, ours = course_data("fish", (50, 335)), threshold((335, 225), feature="lightness")
    halves: dict[str, object] = {
        "__version__": 2,
        "sampling_type": 0,
        "sampleSizePercentage": 70,
        "use_seed": True,
        "stratify": True,
        "replacement": False,
    }
    split = Node(
        "Keep 30% back", "Orange.widgets.data.owdatasampler.OWDataSampler", (195, 335), halves
    )
    test = Node("Predictions", "Orange.widgets.evaluate.owpredictions.OWPredictions", (475, 335))
    return Tutorial(
        "010-scene",
        "Setting the scene",
        "Supervised learning predicts from labelled examples, and unsupervised learning has no "
        "labels. A class as the target makes it classification, and a number regression.",
        [
            Link(data, "data", data_table("The table", (195, 225)), "data"),
            Link(data, "data", split, "data"),
            Link(split, "data_sample", ours, "data"),
            Link(split, "remaining_data", test, "data"),
            Link(ours, "model", test, "predictors"),
        ],
        do="Double-click **The table**. A row is a sample, a column a feature, and the grey one "
        "the "
        "target: a class, so this is classification.",
        look_for="The rule is **trained** on 35 labelled fish, which makes this supervised. "
        "**Predictions** then **tests** it on 15 that it has not seen.",
        question="Why would it be unfair to test the rule on the fish that it was trained on?",
    )


def which_method() -> Tutorial:
    data, scores = course_data("insects", (45, 225)), test_and_score((485, 225))
    learners = [
        naive_bayes((165, 335), {}, alpha=1.0),
        tree((165, 445)),
        neighbours("Neighbour Vote", (270, 335)),
        margin((270, 445)),
        boosting("Random forest", (375, 335), method="forest"),
        boosting("Gradient boosting", (375, 445)),
    ]
    return Tutorial(
        "900-which-method",
        "Which method for which job",
        "Six methods meet on the same folds, and the data decides. No method wins everywhere.",
        [
            Link(data, "data", scores, "train_data"),
            *(Link(data, "data", learner, "data") for learner in learners),
            *(Link(learner, "learner", scores, "learner") for learner in learners),
        ],
        do="Open **Test and Score** and compare CA (accuracy). Then choose rings in **Course "
        "Data**, and then breast-cancer.",
        look_for="Naïve Bayes wins on the insects, the neighbours on the rings, and the margin on "
        "the tumours.",
        question="Which setting rescues the margin on the rings? And when would you take a tree "
        "that is a little less accurate?",
    )


TUTORIALS = [scene(), which_method()]
