"""Writes the tutorials: python -m orangecontrib.chalkboard.tutorials.build"""

from . import FOLDER
from .ows import Link, Node, Tutorial, file_node, to_xml

OURS = "orangecontrib.chalkboard.widgets"
#: Spelt out, or the student's last settings would be used. Orange's SVM stops early by default.
STOCK_SETTINGS: dict[str, dict[str, object]] = {
    "Logistic Regression": {"penalty_type": 1, "C_index": 61, "class_weight": False},
    "kNN": {"n_neighbors": 5, "metric_index": 0, "weight_index": 0},
    "Tree": {
        "binary_trees": True,
        "limit_depth": True,
        "max_depth": 4,
        "limit_min_leaf": True,
        "min_leaf": 2,
    },
    "SVM": {"svm_type": 0, "C": 1.0, "kernel_type": 2, "gamma": 0.0, "limit_iter": False},
}


def test_and_score(position: tuple[int, int]) -> Node:
    """With five-fold cross-validation, whose folds our widgets use too."""
    settings: dict[str, object] = {
        "resampling": 0,
        "n_folds": 2,
        "cv_stratified": True,
        "__version__": 4,
    }
    return Node(
        "Test and Score",
        "Orange.widgets.evaluate.owtestandscore.OWTestAndScore",
        position,
        settings,
    )


def data_table(title: str, position: tuple[int, int]) -> Node:
    return Node(title, "Orange.widgets.data.owtable.OWTable", position)


def naive_bayes(position: tuple[int, int], query: dict[str, object], **settings: object) -> Node:
    settings = {
        "__version__": 1,
        "alpha": 0.0,
        "numeric": "gaussian",
        "question": {"values": query},
        **settings,
    }
    return Node("Step-by-step Naïve Bayes", f"{OURS}.ownaivebayes.OWNaiveBayes", position, settings)


def golf() -> Tutorial:
    data = file_node("Golf", "golf", (50, 315))
    day: dict[str, object] = {
        "Outlook": "Sunny",
        "Temperature": "Hot",
        "Humidity": "Normal",
        "Windy": "False",
    }
    ours = naive_bayes((260, 215), day)
    stock = Node(
        "Orange's Naive Bayes",
        "Orange.widgets.model.ownaivebayes.OWNaiveBayes",
        (260, 365),
        {"learner_name": "Orange's Naive Bayes", "auto_apply": True},
    )
    scores = test_and_score((460, 315))
    return Tutorial(
        "110-golf",
        "Chalkboard: Naïve Bayes on the golf days",
        "Will they play golf on a sunny, hot day with normal humidity and no wind? Work it out "
        "from fourteen past days, a fraction at a time, and see why Orange's own Naive Bayes "
        "gives another number.",
        [
            Link(data, "data", ours, "data"),
            Link(data, "data", scores, "train_data"),
            Link(ours, "learner", scores, "learner"),
            Link(stock, "learner", scores, "learner"),
        ],
        do="Double-click **Step-by-step Naïve Bayes**. Press Next, or the right arrow key, until "
        "the decision. Click any blue number to see the days that it counts.",
        look_for="The probability of Yes comes to 0.82, and the next step shows why Orange's own "
        "learner says "
        "0.70. **Test and Score** compares the two on days that they have not seen.",
        question="Set Outlook to Overcast. Why does No become impossible, and what does smoothing "
        "do about it?",
    )


def drew() -> Tutorial:
    data = file_node("Eight people", "drew", (60, 260))
    officer: dict[str, object] = {
        "Name": "Drew",
        "Over 170 cm": "Yes",
        "Eye": "Blue",
        "Hair": "Long",
    }
    ours = naive_bayes((250, 260), officer, switched_off=["Eye", "Hair", "Over 170 cm"])
    return Tutorial(
        "120-drew",
        "Chalkboard: Officer Drew",
        "Is Officer Drew male or female? Start with the name as the only clue, then add height, "
        "eyes and hair, and watch the answer move.",
        [
            Link(data, "data", ours, "data"),
            Link(ours, "selected_data", data_table("The rows you clicked", (450, 260)), "data"),
        ],
        do="Double-click **Step-by-step Naïve Bayes** and step to the decision, with the name as "
        "the only clue. Then tick the other three clues and untick Name. Last, tick all four.",
        look_for="The probability of Female is 2/3 from the name alone, 0.6835 from the other "
        "three clues, and "
        "0.7216 from all four. With one clue the evidence is 0.375, which is 3/8: the share of "
        "people called Drew.",
        question="Which one clue pulls hardest towards Male, and which towards Female?",
    )


def insects() -> Tutorial:
    data = file_node("Insects (constructed)", "insects", (50, 315))
    ours = naive_bayes((260, 215), {"Antenna length": 3.0}, numeric="histogram")
    scores = test_and_score((460, 315))
    return Tutorial(
        "130-insects",
        "Chalkboard: Grasshopper or katydid?",
        "A clue that is a number: read its likelihood off a histogram, and then off a bell "
        "curve. The insects are constructed around the lecture's counts.",
        [
            Link(data, "data", ours, "data"),
            Link(data, "data", scores, "train_data"),
            Link(ours, "learner", scores, "learner"),
        ],
        do="Double-click **Step-by-step Naïve Bayes** and step to Likelihoods. Drag the line "
        "in the picture from antenna length 3 to 5 and to 7. Then set Numeric clues to Bell curve.",
        look_for="The bars stand 10 to 2 at length 3, 6 to 6 at 5, and 3 to 9 at 7. So "
        "the probability of a grasshopper is 0.833, then a tie, then 0.25.",
        question="At length 9 the histogram rules out a grasshopper, and the bell curve does not. "
        "Which do you believe?",
    )


def boosting(title: str, position: tuple[int, int], **settings: object) -> Node:
    return Node(title, f"{OURS}.owboosting.OWBoosting", position, {"__version__": 1, **settings})


def rent() -> Tutorial:
    data = file_node("Five flats", "rent", (60, 280))
    ours = boosting("Boosting Rounds", (250, 280), rounds=3, learning_rate=1.0, depth=1)
    table = data_table("This round's residuals", (450, 225))
    tree = Node(
        "This round's tree", "Orange.widgets.visualize.owtreeviewer.OWTreeGraph", (450, 345)
    )
    return Tutorial(
        "510-rent",
        "Chalkboard: Gradient boosting by hand",
        "Predict the rent of five flats from their size. Start from the mean, and watch three tiny "
        "trees each correct what is still wrong.",
        [
            Link(data, "data", ours, "data"),
            Link(ours, "predictions", table, "data"),
            Link(ours, "tree", tree, "tree"),
        ],
        do="Double-click **Boosting Rounds** and step through the three rounds. Then tick Try "
        "first, and work out round 2 with a pencil.",
        look_for="Round 0 says 1418 for every flat. The trees split at 925, 825 and 925 square "
        "feet, and the squared error falls from 94576 to 9895, 4191 and 3240.",
        question="Set the learning rate to 0.5. What is the first flat's prediction after round 1, "
        "and why?",
    )


def bagging() -> Tutorial:
    data = file_node("Noisy wave (constructed)", "noisy", (90, 285))
    bagged = boosting("Bagging", (350, 225), method="bagging", rounds=100, step_key="start")
    boosted = boosting(
        "Boosting",
        (350, 345),
        rounds=300,
        learning_rate=0.1,
        depth=3,
        compare=True,
        step_key="update:20",
    )
    return Tutorial(
        "520-bagging",
        "Chalkboard: Bagging against boosting",
        "Two ways to build a panel of trees, on points of which one in seven has the wrong label. "
        "Bagging levels off, while boosting goes on to learn the noise.",
        [Link(data, "data", bagged, "data"), Link(data, "data", boosted, "data")],
        do="Open **Bagging**, step to a vote and press Play. Then open **Boosting** and drag the "
        "round slider from 20 to 300. Its step list has “Bagging or boosting?”.",
        look_for="The panel errs less than its trees do alone. Boosting's boundary breaks into "
        "islands around the wrong labels, and its loss on unseen rows turns upwards.",
        question="Raise the learning rate; the old curve stays in grey. Does the best round come "
        "sooner or later?",
    )


def attrition() -> Tutorial:
    data = file_node("Attrition", "attrition", (40, 230))
    scores = test_and_score((360, 230))
    stock = {
        "Tree": "owtree.OWTreeLearner",
        "SVM": "owsvm.OWSVM",
        "Logistic Regression": "owlogisticregression.OWLogisticRegression",
        "kNN": "owknn.OWKNNLearner",
    }
    learners = [
        Node(
            title,
            f"Orange.widgets.model.{widget}",
            (200, 600 + 95 * i),
            {"learner_name": title, **STOCK_SETTINGS[title]},
        )
        for i, (title, widget) in enumerate(stock.items())
    ]
    ours = [
        naive_bayes((200, 300), {}, alpha=1.0),
        boosting("Random forest", (200, 410), method="forest", rounds=100),
        boosting("Gradient boosting", (200, 505), rounds=100),
    ]
    # Unscaled, incomes drown the other clues for kNN, and logistic regression takes ten seconds.
    steps = [("orange.preprocess.continuize", {}), ("orange.preprocess.scale", {"method": 2})]
    scaling = Node(
        "Same scale",
        "Orange.widgets.data.owpreprocess.OWPreprocess",
        (40, 840),
        {
            "storedsettings": {"name": "", "preprocessors": steps},
            "autocommit": True,
            "__version__": 2,
        },
    )
    matrix = Node(
        "Confusion Matrix",
        "Orange.widgets.evaluate.owconfusionmatrix.OWConfusionMatrix",
        (480, 230),
    )
    return Tutorial(
        "530-attrition",
        "Chalkboard: Who will leave?",
        "Seven classifiers predict which of 1,470 fictional employees will leave. Compare them "
        "fairly, and weigh accuracy against clarity. Data by IBM, under the Open Database License.",
        [
            Link(data, "data", scores, "train_data"),
            *(Link(learner, "learner", scores, "learner") for learner in (*learners, *ours)),
            *(Link(data, "data", learner, "data") for learner in ours),
            *(Link(scaling, "preprocessor", learner, "preprocessor") for learner in learners[-2:]),
            Link(scores, "evaluations_results", matrix, "evaluation_results"),
        ],
        do="Open **Test and Score** and compare AUC, CA (accuracy) and F1. Then open **Confusion "
        "Matrix** and choose the best learner.",
        look_for="Saying “No” for everyone is already 84% accurate, so see how many of the 237 "
        "leavers each learner finds. **Gradient boosting** shows which clues mattered.",
        question="Is the most accurate model also the one that you could explain to a manager?",
    )


TUTORIALS = [golf(), drew(), insects(), rent(), bagging(), attrition()]

if __name__ == "__main__":
    for tutorial in TUTORIALS:
        (FOLDER / f"{tutorial.file}.ows").write_text(
            to_xml(tutorial), encoding="utf-8", newline="\n"
        )
