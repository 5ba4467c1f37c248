"""The step on why a test won: its rivals with their gains or, for a stump, with their errors."""

from collections.abc import Iterator

import numpy as np

from ...methods.adaboost import AdaBoost, heaviest
from ...methods.arrays import Bools, Floats, Ints, sum_by
from ...methods.boosting import Boosting
from ...methods.splits.criteria import gini
from ...methods.trees import NO, YES
from ...working.abridging import listed
from ...working.chart import Axis, Chart, Line, Mark, Points
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Select,
    Spoiler,
    Swatch,
    joined,
    plain,
    say,
    sup,
)
from ...working.numbers import about, as_shown, asked, bracketed, counted, equals, number, relation
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..dataset import MOST_POINTS
from ..plane import ScatterPlane, numeric_axis, padded
from . import pictures
from .context import EnsembleContext
from .gradient import class_links
from .rival_search import Place, RivalSplits
from .state import EnsembleState
from .tree_picture import question_at

KEY = "rivals"
#: Up to the first number all are listed, and else the second. On request, up to the third are.
FEW_RIVALS, STRONGEST, MOST_RIVALS = 9, 6, 400
MOST_WRONG_ROWS = 5


def place_of(context: EnsembleContext, k: int) -> Place | None:
    """The node on show in round `k`: as far along the chosen answers as its tree has tests."""
    output = context.record.output_for(context.state.class_shown)
    tree, node = context.record.trees[(k - 1) * context.record.per_round + output], 0
    for yes in context.state.rival_path:
        if tree.feature[child := int(tree.children[node, int(yes)])] < 0:
            break
        node = child
    return (k, output, node) if tree.feature[0] >= 0 else None


def rivals_step(context: EnsembleContext, k: int) -> Iterator[Block]:
    ready = context.request.ready
    if (place := place_of(context, k)) is None:
        yield Text("This tree makes no test: its rows already agree, or no clue tells them apart.")
        yield pictures.fit(context, k - 1)
    elif ready is None or place in ready or context.rival_search.is_quick(place):
        kind = _StumpRivals if isinstance(context.record, AdaBoost) else _TreeRivals
        yield from kind(
            context, place, (ready or {}).get(place) or context.rival_search.at(place)
        ).blocks()
    else:
        yield Text("Trying every test again, on all the rows. This takes a moment…", "note")
        yield pictures.fit(context, k - 1)


class _Rivals:
    """What the two kinds share: which rivals to list, the tie, and the curve of all thresholds."""

    measure: str
    #: The blanks that the winner's figure would give away.
    keys: tuple[str, ...]

    def __init__(self, context: EnsembleContext, place: Place, contest: RivalSplits) -> None:
        self.context, self.dataset, self.contest, self.rivals = (
            context,
            context.dataset,
            contest,
            contest.rivals,
        )
        self.k, self.output, self.node = place
        self.tree = context.record.trees[(self.k - 1) * context.record.per_round + self.output]
        self.best = int(contest.tied.argmax()) if contest.winner is None else contest.winner
        count = len(self.rivals)
        self.shown: Ints = np.arange(count)
        if count > (MOST_RIVALS if context.state.every_rival else FEW_RIVALS):
            most = MOST_RIVALS if context.state.every_rival else STRONGEST
            self.shown = self.rivals.strongest(self.best, most)
        self.tests = self.rivals.tests(self.shown)
        self.lit = self.shown.tolist().index(self.best)

    def blocks(self) -> Iterator[Block]:
        raise NotImplementedError

    def figures(self, which: Ints) -> Floats:
        raise NotImplementedError

    def test(self, i: int) -> Inline:
        """The i-th test listed."""
        if i == self.lit and self.contest.winner is not None:
            words = question_at(self.dataset, self.tree, self.node)
        else:
            words = question_at(self.dataset, self.tests, i)
        return words, " or unknown" * bool(self.tests.unknown_yes[i])

    def rows_link(self, content: Inline, description: Inline, which: Bools) -> Link:
        rows = self.contest.rows[which]
        return Link(content, Select(description, lambda: rows))

    def guarded(self, i: int, figure: Inline, cover: str) -> Inline:
        """A listed test's figure, which would tell the winner's if it is tied with that."""
        tells = self.keys and self.contest.tied[self.shown[i]]
        return Spoiler(self.keys, figure, cover) if tells else figure

    def notes(self) -> Iterator[Block]:
        count, tied = len(self.rivals), int(self.contest.tied.sum())
        if self.contest.winner is None:
            yield Text(
                say(
                    "This model was saved by another version of Chalkboard, whose search chose {}.",
                    question_at(self.dataset, self.tree, self.node),
                ),
                "warning",
            )
        elif tied > 1:
            by_rule = self.contest.winner == self.contest.tied.argmax()
            rule = " The first column wins, and then the lowest threshold." * bool(by_rule)
            yield Text(say("**A tie** between {} tests.{}", f"{tied:,}", rule), "note")
        if count > FEW_RIVALS:
            every = self.context.state.every_rival
            more = f"List all {count:,}" if count <= MOST_RIVALS else f"List {MOST_RIVALS} of them"
            label = "List only the strongest" if every else more
            yield Text(Link(label, EnsembleState.every_rival.to(not every), button=True), "hint")

    @property
    def listing(self) -> str:
        return " These were its chief rivals." if len(self.shown) < len(self.rivals) else ""

    def chart(self) -> Chart:
        """The figure at every threshold of the winner's feature or, if it has none, the list."""
        j = int(self.rivals.feature[self.best])
        own = self.rivals.thresholds_on(j)
        if self.best not in own or len(own) < 3:
            listed_at = {int(rival): i for i, rival in enumerate(self.shown)}
            strongest = self.rivals.strongest(self.best, STRONGEST)
            bars = [
                (
                    plain(self.test(i)),
                    [
                        Bar(
                            figure,
                            plain(number(figure)),
                            "accent" if i == self.lit else "muted",
                            self.keys * bool(self.contest.tied[self.shown[i]]),
                        )
                    ],
                )
                for rival, figure in zip(strongest, self.figures(strongest), strict=True)
                for i in [listed_at[int(rival)]]
            ]
            return bar_chart(f"{self.measure} of each test", bars)
        drawn = np.union1d(own[:: len(own) // MOST_POINTS + 1], [self.best])
        x, y, at = self.rivals.tests(drawn).threshold, self.figures(drawn), drawn == self.best
        marks: list[Mark] = [Line(x, y, "ink", width=0.7, spoils=self.keys)]
        if len(drawn) <= 40:
            marks.append(Points(x, y, "ink", size=0.6, spoils=self.keys))
        marks.append(Points(x[at], y[at], "accent", "ring", spoils=self.keys))
        top = float(y.max()) * 1.25 or 1
        caption = f"{self.measure} at each threshold\u2003", Swatch("accent", "ring"), "the winner"
        return Chart(caption, self.axis(j), Axis(self.measure, -0.06 * top, top), tuple(marks))

    def axis(self, j: int) -> Axis:
        values = self.contest.columns[j]
        ends = padded(np.fmin.reduce(values), np.fmax.reduce(values))
        return numeric_axis(self.dataset.features[j], *ends)

    def rows_chart(
        self, title: Inline | None, sizes: Floats | None, means: tuple[float, float] | None = None
    ) -> Chart:
        """The node's rows along the winner's feature: at their `y` under a `title`, or by class.

        `means` are those of the sides that say yes and no.
        """
        j, rows = int(self.rivals.feature[self.best]), self.contest.rows
        some = slice(None, None, len(rows) // MOST_POINTS + 1)
        plane = ScatterPlane(self.dataset.including(rows[some], alone=True), j, None, None)
        heights = None if title is None else self.contest.y[some]
        y_axis = Axis(plane.y_axis.title, plane.y_axis.low, plane.y_axis.high, plane.y_axis.ticks)
        if title is not None:
            y_axis = Axis(title, *padded(self.contest.y.min(), self.contest.y.max(), 0.12))
        x_axis = plane.x_axis
        x_axis = self.axis(j) if self.dataset.features[j].is_continuous else x_axis
        x_axis = Axis(x_axis.title, x_axis.low, x_axis.high, x_axis.ticks)
        t, is_category = self.tests.threshold[self.lit], self.tests.is_category[self.lit]
        edges = [t - 0.5, t + 0.5] if is_category else [t] if np.isfinite(t) else []
        span = np.tile([y_axis.low, y_axis.high, np.nan], len(edges))
        marks: list[Mark] = [Line(np.repeat(edges, 3), span, "accent")]
        caption: Inline = Swatch("accent", "line"), self.test(self.lit), "\u2003"
        if means is not None and edges:
            ends = np.array([x_axis.low, *edges, x_axis.high])
            levels = np.array(means).take([1, 0, 1] if is_category else [0, 1])
            x = np.column_stack([ends[:-1], ends[1:], ends[1:] * np.nan]).ravel()
            marks.append(Line(x, levels.repeat(3), "ink", dashed=True, width=0.8))
            caption = caption, Swatch("ink", "dash"), "mean\u2003"
        points = plane.points(None if sizes is None else sizes[some], heights=heights)
        return Chart((caption, plane.legend()), x_axis, y_axis, (*points, *marks))


class _StumpRivals(_Rivals):
    measure = "Weighted error"

    def figures(self, which: Ints) -> Floats:
        y, w = self.contest.y.astype(np.intp), self.contest.w
        errors = w.sum() - sum_by(y, w).max() - self.rivals.gain[which]
        return np.where(errors > 1e-14, errors, 0)

    def blocks(self) -> Iterator[Block]:
        context, contest, y = self.context, self.contest, self.contest.y.astype(np.intp)
        self.keys = context.error_keys(self.k)
        yield Text(
            say(
                "AdaBoost tried {}. Each makes a stump, whose two sides say their heaviest class, "
                "and the one with the least **weighted error** ε won.{}",
                counted(len(self.rivals), "test"),
                self.listing,
            )
        )
        rows = []
        for i in range(len(self.shown)):
            yes, classes = contest.says_yes(self.tests, i), len(context.classes)
            says = heaviest(sum_by(yes * classes + y, contest.w, 2 * classes).reshape(2, classes))
            wrong = says[yes.astype(np.intp)] != y
            count, description = int(wrong.sum()), say("wrong under {}", self.test(i))
            listing: Inline = self.rows_link(counted(count, "row"), description, wrong)
            if 0 < count <= MOST_WRONG_ROWS:
                listing = joined(", ", map(self.dataset.row_link, contest.rows[wrong]))
            error = about(number(float(contest.w[wrong].sum())))
            rows.append(
                (
                    self.test(i),
                    *(self.dataset.klass(context.classes[says[side]]) for side in (YES, NO)),
                    listing,
                    self.guarded(i, error, "the least"),
                )
            )
        yield Grid(
            ("Test", "If yes", "If no", ("Wrong", "\n", "rows"), "ε"), tuple(rows), (self.lit,)
        )
        yield from self.notes()
        yield self.rows_chart(None, pictures.sizes_for(contest.w, 1 / len(contest.w)))
        yield self.chart()


class _TreeRivals(_Rivals):
    measure = "Gain"

    @property
    def by_gini(self) -> bool:
        return bool(self.context.classes) and not isinstance(self.context.record, Boosting)

    @property
    def size(self) -> str:
        """What the size of a side counts."""
        if self.dataset.weighted:
            return "Weight"
        return "Rows" if isinstance(self.context.record, Boosting) else "Draws"

    def figures(self, which: Ints) -> Floats:
        return self.rivals.gain[which] / (self.contest.w.sum() if self.by_gini else 1)

    def side(self, which: Bools) -> tuple[float, float]:
        """Its weight, and its Gini impurity or its mean."""
        y, w = self.contest.y[which], self.contest.w[which]
        if self.by_gini:
            return float(w.sum()), float(gini(sum_by(y.astype(np.intp), w)))
        mean = float(np.average(y, weights=w))
        return float(w.sum()), mean * (abs(mean) > 1e-13 * np.abs(y).max())

    def blocks(self) -> Iterator[Block]:
        boosting, contest = isinstance(self.context.record, Boosting), self.contest
        self.keys = (f"gain:{self.k}:{self.output}:{self.node}",)
        aim: Inline = "parts the classes"
        if not self.by_gini:
            aim = ("parts high ", "residuals" if boosting else "values", " from low ones")
        where = listed(
            question_at(self.dataset, self.tree, above, yes)
            for above, yes in self.tree.answers_to(self.node)
        )
        yield Text(
            say(
                "{} tried {}{}. The one with the highest **gain** won, which is the one that best "
                "{}.{}",
                say("Where {}, the tree", where) if self.node else "The tree",
                counted(len(self.rivals), "test"),
                ()
                if contest.drawn is None
                else say(
                    " of the clues that it drew at random ({})",
                    self.dataset.feature_list(contest.drawn),
                ),
                aim,
                self.listing,
            )
        )
        if boosting:
            yield from class_links(self.context)
        formula, blank = self.winners_gain()
        rows = []
        for i, gain in enumerate(self.figures(self.shown)):
            yes = contest.says_yes(self.tests, i)
            sides = [(which, *self.side(which)) for which in (yes, ~yes)]
            counts = (
                self.rows_link(number(weight), (self.test(i), f": {word}"), which)
                for word, (which, weight, _) in zip(("yes", "no"), sides, strict=True)
            )
            figures = (about(number(figure)) for _, _, figure in sides)
            own = (
                about(blank) if i == self.lit else self.guarded(i, about(number(gain)), "the same")
            )
            rows.append((self.test(i), joined("\u00a0:\u00a0", counts), *figures, own))
        figure = "Gini" if self.by_gini else "Mean"
        header = (
            (self.size, "\n", "yes\u00a0:\u00a0no"),
            (figure, "\n", "if yes"),
            (figure, "\n", "if no"),
        )
        yield Grid(("Test", *header, "Gain"), tuple(rows), (self.lit,))
        yield from formula
        yield from self.notes()
        yield from self.other_nodes()
        sizes = None if boosting else pictures.sizes_for(contest.w, float(contest.w.mean()))
        if self.by_gini:
            yield self.rows_chart(None, sizes)
        else:
            yes = contest.says_yes(self.tests, self.lit)
            means = self.side(yes)[1], self.side(~yes)[1]
            yield self.rows_chart(
                "Residual" if boosting else self.dataset.target_name, sizes, means
            )
        yield self.chart()

    def winners_gain(self) -> tuple[list[Block], Blank]:
        yes, gain = self.contest.says_yes(self.tests, self.lit), self.figures(self.shown)[self.lit]
        (m, a), (n, b), (total, whole) = (
            map(number, self.side(which)) for which in (yes, ~yes, yes | ~yes)
        )
        share, apart = as_shown(m) / as_shown(total), as_shown(a) - as_shown(b)
        words: tuple[Inline, ...]
        worked: tuple[Inline, ...]
        if self.by_gini:
            words = "Gini before", "−", "the sides' Gini, by their shares"
            worked = whole, "−", Fraction(m, total), "×", a, "−", Fraction(n, total), "×", b
            carried = as_shown(whole) - as_shown(b) - share * apart
        else:
            size = self.size.lower()
            words = (
                Fraction(f"{size} if yes × {size} if no", f"{size} in all"),
                "×",
                ("(gap in means)", sup("2")),
            )
            gap = "(", a, " − ", bracketed(b), ")", sup("2")
            worked = Fraction((m, " × ", n), total), "×", gap
            carried = share * as_shown(n) * apart**2
        blank = asked(self.keys[0], "The winner's gain", number(gain), carried)
        return [
            Formula(("gain", "=", *words)),
            Formula(("gain", relation(worked), *worked, *equals(blank, worked))),
        ], blank

    def other_nodes(self) -> Iterator[Block]:
        answers = tuple(yes for _, yes in self.tree.answers_to(self.node))
        moves = [("Test above", answers[:-1])] * bool(answers) + [
            (f"Next test, if {word}", (*answers, yes))
            for word, yes in (("yes", True), ("no", False))
            if self.tree.feature[self.tree.children[self.node, int(yes)]] >= 0
        ]
        if moves:
            links = (
                Link(label, EnsembleState.rival_path.to(to), button=True) for label, to in moves
            )
            yield Text(joined("\u2003", links), "hint")
