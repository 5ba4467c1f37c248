"""The tally and the decision."""

from collections.abc import Iterator

import numpy as np

from ...methods.arrays import Ints
from ...methods.neighbours.vote import leading
from ...working.abridging import listed
from ...working.inline import (
    Fraction,
    Inline,
    Link,
    Select,
    Slip,
    Spoiler,
    Swatch,
    joined,
    plain,
    say,
)
from ...working.numbers import about, as_shown, asked, bracketed, equals, number, percent
from ...working.steps import Block, Formula, Text
from ..bars import Bar, bar_chart
from ..opening import chosen_class, conclusion
from .context import NeighbourContext
from .measuring import seat_of, tie_at_the_edge

MOST_CLASSES, MOST_TERMS, MOST_LISTED = 5, 5, 60


def _vote_of(context: NeighbourContext, i: int) -> Inline:
    """A row's vote as it is worked out: its seat, its weight and its pull."""
    ranking, weight = context.ranking, context.dataset.weights[context.ranking.rows[i]]
    factors: list[Inline] = [seat_of(context, i)] * bool(ranking.membership[i] < 1)
    factors += [number(weight)] * bool(weight != 1)
    if context.record.by_distance and ranking.distance[i]:
        factors.append(Fraction(number(1), number(ranking.distance[i])))
    return joined("×", factors) or number(1)


def _summed(terms: list[Inline], rest: float, others: int) -> Inline:
    more: list[Inline] = [(bracketed(number(rest)), f" (the other {others:,})")] * (others > 0)
    return joined("+", terms + more)


def _classes(context: NeighbourContext) -> list[int]:
    """All of them if they are few, and else those with the most votes."""
    said, votes = context.outcome
    if len(context.dataset.classes) <= 3:
        return context.dataset.classes
    ranked = sorted(np.flatnonzero(votes).tolist(), key=lambda k: (k != said, -votes[k]))
    return sorted(ranked[:MOST_CLASSES])


def _how_they_count(context: NeighbourContext) -> Iterator[Block]:
    if context.ranking.voters > context.record.k:
        tied, left = tie_at_the_edge(context)
        yield Text(
            f"The {tied:,} that tie for the last place get {left:,}/{tied:,} of a vote each."
        )
        if not context.record.by_distance:
            return
    if not context.record.by_distance:
        yield Text(
            "Each neighbour counts once" + ", times its weight" * context.dataset.weighted + "."
        )
    elif context.ranking.distance[0]:
        yield Text(say("Each neighbour counts as **1/distance**, so the nearest have most say."))
    else:
        yield Text(
            "Neighbours count as 1/distance. But some lie at distance 0, where that has no end, so "
            "they alone count. Drag the star to see the usual case."
        )


def _rows(context: NeighbourContext, places: Ints, description: Inline) -> Select:
    return Select(description, lambda: np.sort(context.ranking.rows[places]))


def tally(context: NeighbourContext) -> Iterator[Block]:
    dataset, ranking, votes = context.dataset, context.ranking, context.outcome[1]
    yield Text(say("Every neighbour **votes** for its own class, nearest first."))
    if ranking.voters <= MOST_LISTED:
        yield Text(
            joined(" ", (Swatch(int(k)) for k in dataset.y[ranking.rows[: ranking.voters]])),
            "quote",
        )
    yield from _how_they_count(context)
    keys = tuple(f"votes:{k}" for k in _classes(context))
    bars = []
    for k, key in zip(_classes(context), keys, strict=True):
        places = np.flatnonzero((ranking.vote > 0) & (dataset.y[ranking.rows] == k))
        rows = _rows(context, places, say("neighbours of class {}", dataset.class_name(k)))
        total, first = number(votes[k]), places[:MOST_TERMS]
        blank = asked(key, say("The votes for {}", dataset.class_name(k)), total)
        worked: Inline = ()
        terms = [_vote_of(context, i) for i in first]
        if (ranking.vote[places] != 1).any():
            rest = ranking.vote[places[MOST_TERMS:]]
            worked = equals(_summed(terms, rest.sum(), len(rest)))
        yield Formula(
            (Link(("votes for ", dataset.klass(k)), rows), worked, *equals(blank, worked))
        )
        bars.append(
            (plain(dataset.class_name(k)), [Bar(votes[k], plain(about(total)), k, (key,), rows)])
        )
    if hidden := np.count_nonzero(np.delete(votes, _classes(context))):
        left = about(number(np.delete(votes, _classes(context)).sum()))
        yield Text(say("The other {} share {} votes.", f"{hidden:,} classes", left))
    yield Text("Drag the star, and the vote follows.", "hint")
    yield context.picture()
    yield bar_chart("Votes", bars)


def decision(context: NeighbourContext) -> Iterator[Block]:
    dataset, (said, votes) = context.dataset, context.outcome
    yield Text("The class with the most votes wins. Its share of the votes is its probability.")
    whole, bars = number(votes.sum()), []
    for k in _classes(context):
        own, share = number(votes[k]), number(votes[k] / votes.sum())
        worked = Fraction(
            asked(f"votes:{k}", say("The votes for {}", dataset.class_name(k)), own), whole
        )
        slip = Slip(
            "all rows",
            votes[k] / len(dataset.used),
            "That divides by all the rows. Only the neighbours vote.",
        )
        name = "P(", dataset.class_name(k), ")"
        blank = asked(f"posterior:{k}", name, share, as_shown(own) / as_shown(whole), [slip])
        yield Formula((name, *equals(worked), *equals(blank, worked)))
        bar = Bar(float(share.value), percent(share), k, (blank.key,))
        bars.append((plain(dataset.class_name(k)), [bar]))
    if len(tied := np.flatnonzero(leading(votes))) > 1:
        places = context.near.nearest_of_class()[tied, 0]
        why = (
            "the class with the nearest neighbour"
            if np.sum(places == places.min()) == 1
            else "the class with the nearest neighbour and, as that is tied too, to the commoner "
            "class, and then to the first"
        )
        tie = say("**A tie** between {}. It goes to {}.", listed(map(dataset.klass, tied)), why)
        yield Text(Spoiler(tuple(f"votes:{k}" for k in _classes(context)), tie), "note")
    yield conclusion(dataset, context.question, (" = ", chosen_class(dataset, int(said))))
    yield context.picture()
    yield bar_chart("Share of the votes", bars, 1)


def average(context: NeighbourContext) -> Iterator[Block]:
    dataset, ranking, (said, (weight, total)) = context.dataset, context.ranking, context.outcome
    yield Text(say("For a number, the neighbours' values are **averaged**."))
    yield from _how_they_count(context)
    places = np.flatnonzero(ranking.vote)
    first, rest, y = places[:MOST_TERMS], places[MOST_TERMS:], dataset.y[ranking.rows]
    terms: list[Inline] = [
        (*((_vote_of(context, i), "×") if ranking.vote[i] != 1 else ()), bracketed(number(y[i])))
        for i in first
    ]
    top = asked("sum", "The sum over the neighbours", number(total))
    worked = _summed(terms, float(ranking.vote[rest] @ y[rest]), len(rest))
    name = Link("sum", _rows(context, places, "the neighbours"))
    yield Formula((name, *equals(worked), *equals(top, worked)))
    if (ranking.vote[places] != 1).any():
        counts = _summed([_vote_of(context, i) for i in first], ranking.vote[rest].sum(), len(rest))
        yield Formula(("votes", *equals(counts), *equals(number(weight), counts)))
    share = Fraction(top, number(weight))
    pencil = as_shown(number(total)) / as_shown(number(weight))
    blank = asked("decision", "The prediction", number(said), pencil)
    yield Formula(("average", *equals(share), *equals(blank, share)))
    yield conclusion(dataset, context.question, equals(blank))
    yield context.picture()
