"""The tutorials on decision trees."""

from .nodes import data_table, file_node, test_and_score, tree, tree_viewer
from .ows import Link, Tutorial


def golf() -> Tutorial:
    ours = tree((270, 280))
    return Tutorial(
        "320-golf-id3",
        "Golf by ID3",
        "Grow the golf tree by hand, from entropy and information gain.",
        [
            Link(file_node("Golf", "golf", (80, 280)), "data", ours, "data"),
            Link(ours, "model", tree_viewer((460, 225)), "tree"),
            Link(ours, "scores", data_table("Every gain", (460, 335)), "data"),
        ],
        do="Double-click **Step-by-step Tree**. Drag the bars under Entropy, and then step "
        "through the three splits. Tick Try first to work out each gain yourself.",
        look_for="H = 0.940. Outlook gains 0.247, Humidity 0.152, Windy 0.048 and Temperature "
        "0.029. The tree is right on 14 of 14 days.",
        question="Under The children of split 1, click Try your own split. How many leaves does "
        "the tree need if you start with Temperature?",
    )


def fuel() -> Tutorial:
    data = file_node("Cars", "auto-mpg", (80, 315))
    ours, scores = tree((270, 225), max_depth=3, step="follow"), test_and_score((460, 335))
    return Tutorial(
        "330-fuel",
        "A tree for fuel efficiency",
        "Read a tree that predicts a car's miles per gallon, and keep it from overfitting.",
        [
            Link(data, "data", ours, "data"),
            Link(data, "data", scores, "train_data"),
            Link(ours, "learner", scores, "learner"),
            Link(ours, "model", tree_viewer((460, 225)), "tree"),
        ],
        do="Double-click **Step-by-step Tree**, and give the car a smaller displacement or a later "
        "model year. Read the rules. Then step through the three cures.",
        look_for="The first question is whether the displacement is below 190.5. With no limit on "
        "its depth, the tree is exact on these cars and not on others.",
        question="Which cure gives the smallest tree that you would still trust?",
    )


TUTORIALS = [golf(), fuel()]
