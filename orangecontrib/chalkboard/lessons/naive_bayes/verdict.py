"""The decision, and which clues made it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...working.abridging import listed
from ...working.commands import GoToStep
from ...working.inline import Inline, Link, Spoiler, say
from ...working.numbers import about, equals, from_log, percent, relation
from ...working.steps import AND_ALSO, Block, Formula, Grid, Text
from ..opening import chosen_class
from . import pictures
from .case import DECISION, NaiveBayesQuery, probability

#: Pulls weaker than this are rounding in floats.
NO_PULL = 1e-12


def decision(case: NaiveBayesQuery, orange_question: Inline) -> Iterator[Block]:
    dataset, winner = case.dataset, case.winner
    yield Text("Choose the class with the highest posterior.")
    line: list[Inline] = []
    for k in case.classes if len(case.classes) <= 2 else ():
        line += [probability(dataset.klass(k), "X"), *equals(case.posterior(k)), AND_ALSO]
    if line:
        yield Formula(tuple(line[:-1]))
    else:
        yield Grid(
            ("Class", "Posterior"),
            tuple((dataset.klass(k), about(case.posterior(k))) for k in case.classes),
        )

    question = say(
        "Which class is chosen: {}?", listed(map(dataset.class_name, case.classes), 6, " or ")
    )
    answer = replace(chosen_class(dataset, winner), key=DECISION, question=question)
    sure = Spoiler(case.conclusion, f", with probability {percent(case.posterior_value(winner))}")
    yield Text(
        say("We predict {} = {}{}. {}", case.target, answer, sure, _compared_with_truth(case)),
        "result",
    )
    if len(case.tied) > 1:
        yield Text(Spoiler(case.conclusion, _tie(case)), "warning")
    if case.all_zero:
        story = "Every class scored 0, so this is the limit as the smoothing α shrinks to 0."
        yield Text(Spoiler(case.conclusion, story), "warning")
    if len(case.present) > 1:
        yield from _pulls(case)
    yield Text(Link(orange_question, GoToStep("orange"), button=True), "hint")


def _compared_with_truth(case: NaiveBayesQuery) -> Inline:
    if not np.isfinite(truth := case.question.truth):
        return ()
    outcome = "right" if truth == case.winner else "a mistake"
    actual = case.dataset.class_name(int(truth))
    return Spoiler(
        (DECISION,),
        say("In {} it is {}, so that is {}.", case.question.source or "", actual, outcome),
    )


def _tie(case: NaiveBayesQuery) -> Inline:
    counts = case.record.class_counts[case.tied]
    rule = (
        "The commoner class in the table is chosen."
        if np.count_nonzero(counts == counts.max()) == 1
        else "They are equally common in the table too, so the one listed first is chosen."
    )
    return say(
        "**A tie** between {}: the clues cannot decide. {}",
        listed(map(case.dataset.class_name, case.tied)),
        rule,
    )


def _pulls(case: NaiveBayesQuery) -> Iterator[Block]:
    dataset, winner, rival = case.dataset, case.winner, case.rival
    story = say(
        "Each clue pulls towards the class that makes it likelier. To see how hard, divide "
        "the larger likelihood by the smaller. Here it is {} against {}.",
        *(dataset.klass(k) for k in sorted((winner, rival))),
    )
    yield Text(Spoiler(case.conclusion, story))

    def row(
        name: Inline, pull: float, factors: dict[int, Inline], rounded: bool
    ) -> tuple[Inline, ...]:
        if abs(pull) < NO_PULL:
            return name, "neither", "1"
        ahead, behind = (winner, rival) if pull > 0 else (rival, winner)
        if np.isinf(pull):
            return name, dataset.klass(ahead), say("rules out {}", dataset.class_name(behind))
        strength = from_log(abs(pull), rounded=rounded)
        if not factors:
            return name, dataset.klass(ahead), about(strength)
        ratio = (factors[ahead], " ÷ ", factors[behind])
        return name, dataset.klass(ahead), (ratio, relation(ratio, strength), strength)

    pulls = pictures.pull_list(case, case.clues)
    pair = (winner, rival)
    rows = [row("The prior", pulls[0][1], {k: case.prior(k) for k in pair}, False)]
    for j in case.clues:
        both_zero = case.zero[j, winner] and case.zero[j, rival]
        factors: dict[int, Inline] = {} if both_zero else {k: case.likelihood(j, k) for k in pair}
        rows.append(row(case.clue(j), case.pulls[j], factors, j in case.measured))
    rows += [row(name, pull, {}, case.has_gaussians) for name, pull in pulls[len(rows) :]]
    strongest = max(case.clues, key=lambda j: abs(case.pulls[j]), default=None)
    lit = (
        ()
        if strongest is None or abs(case.pulls[strongest]) < NO_PULL
        else (case.clues.index(strongest) + 1,)
    )
    yield Grid(
        ("", "Pulls towards", "How hard"), tuple(rows), lit, totals=True, spoils=case.conclusion
    )
    together = "All together: multiply the pulls of one side, and divide by those of the other."
    if case.all_zero:
        together += (
            " A zero counts as α over its class's rows, so zeros on both sides cancel only in part."
        )
    yield Text(Spoiler(case.conclusion, together))
    yield pictures.pulls(case)
