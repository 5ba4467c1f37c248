"""The tally and the decision."""

from collections.abc import Iterator

import numpy as np

from ...methods.arrays import Ints
from ...methods.neighbours.vote import leading
from ...working.inline import (
    Fraction,
    Inline,
    Link,
    Select,
    Spoiler,
    Swatch,
    joined,
    listed,
    plain,
    say,
)
from ...working.numbers import about, as_shown, asked, bracketed, equals, number, percent
from ...working.steps import Block, Formula, Text
from ..bars import Bar, bar_chart
from ..opening import chosen_class, conclusion
from .measuring import seat_of, tie_at_the_edge
from .scene import Scene

MOST_CLASSES, MOST_TERMS, MOST_LISTED = 5, 5, 60


def _vote_of(scene: Scene, i: int) -> Inline:
    """A row's vote as it is worked out: its seat, its weight and its pull."""
    ranking, weight = scene.ranking, scene.sheet.weights[scene.ranking.rows[i]]
    factors: list[Inline] = [seat_of(scene, i)] * bool(ranking.seat[i] < 1)
    factors += [number(weight)] * bool(weight != 1)
    if scene.record.by_distance and ranking.distance[i]:
        factors.append(Fraction(number(1), number(ranking.distance[i])))
    return joined("×", factors) or number(1)


def _summed(terms: list[Inline], rest: float, others: int) -> Inline:
    more: list[Inline] = [(bracketed(number(rest)), f" (the other {others:,})")] * (others > 0)
    return joined("+", terms + more)


def _classes(scene: Scene) -> list[int]:
    """All of them if they are few, and else those with the most votes."""
    said, votes = scene.outcome
    if len(scene.sheet.classes) <= 3:
        return scene.sheet.classes
    ranked = sorted(np.flatnonzero(votes).tolist(), key=lambda k: (k != said, -votes[k]))
    return sorted(ranked[:MOST_CLASSES])


def _how_they_count(scene: Scene) -> Iterator[Block]:
    if scene.ranking.voters > scene.record.k:
        tied, left = tie_at_the_edge(scene)
        yield Text(
            f"The {tied:,} that tie for the last place get {left:,}/{tied:,} of a vote each."
        )
        if not scene.record.by_distance:
            return
    if not scene.record.by_distance:
        yield Text("Each neighbour counts once" + ", times its weight" * scene.sheet.weighted + ".")
    elif scene.ranking.distance[0]:
        yield Text(say("Each neighbour counts as **1/distance**, so the nearest have most say."))
    else:
        yield Text(
            "Neighbours count as 1/distance. But some lie at distance 0, where that has no end, so "
            "they alone count. Drag the star to see the usual case."
        )


def _rows(scene: Scene, places: Ints, description: Inline) -> Select:
    return Select(description, lambda: np.sort(scene.ranking.rows[places]))


def tally(scene: Scene) -> Iterator[Block]:
    sheet, ranking, votes = scene.sheet, scene.ranking, scene.outcome[1]
    yield Text(say("Every neighbour **votes** for its own class, nearest first."))
    if ranking.voters <= MOST_LISTED:
        yield Text(
            joined(" ", (Swatch(int(k)) for k in sheet.y[ranking.rows[: ranking.voters]])), "quote"
        )
    yield from _how_they_count(scene)
    keys = tuple(f"votes:{k}" for k in _classes(scene))
    bars = []
    for k, key in zip(_classes(scene), keys, strict=True):
        places = np.flatnonzero((ranking.vote > 0) & (sheet.y[ranking.rows] == k))
        rows = _rows(scene, places, say("neighbours of class {}", sheet.class_name(k)))
        total, first = number(votes[k]), places[:MOST_TERMS]
        blank = asked(key, say("The votes for {}", sheet.class_name(k)), total)
        worked: Inline = ()
        terms = [_vote_of(scene, i) for i in first]
        if (ranking.vote[places] != 1).any():
            rest = ranking.vote[places[MOST_TERMS:]]
            worked = equals(_summed(terms, rest.sum(), len(rest)))
        yield Formula((Link(("votes for ", sheet.klass(k)), rows), worked, *equals(blank, worked)))
        bars.append(
            (plain(sheet.class_name(k)), [Bar(votes[k], plain(about(total)), k, (key,), rows)])
        )
    if hidden := np.count_nonzero(np.delete(votes, _classes(scene))):
        left = about(number(np.delete(votes, _classes(scene)).sum()))
        yield Text(say("The other {} share {} votes.", f"{hidden:,} classes", left))
    yield Text("Drag the star, and the vote follows.", "hint")
    yield scene.picture()
    yield bar_chart("Votes", bars)


def decision(scene: Scene) -> Iterator[Block]:
    sheet, (said, votes) = scene.sheet, scene.outcome
    yield Text("The class with the most votes wins. Its share of the votes is its probability.")
    whole, bars = number(votes.sum()), []
    for k in _classes(scene):
        own, share = number(votes[k]), number(votes[k] / votes.sum())
        worked = Fraction(
            asked(f"votes:{k}", say("The votes for {}", sheet.class_name(k)), own), whole
        )
        slip = votes[k] / len(sheet.used), "That divides by all the rows. Only the neighbours vote."
        name = "P(", sheet.class_name(k), ")"
        blank = asked(f"posterior:{k}", name, share, as_shown(own) / as_shown(whole), [slip])
        yield Formula((name, *equals(worked), *equals(blank, worked)))
        bar = Bar(float(share.value), percent(share), k, (blank.key,))
        bars.append((plain(sheet.class_name(k)), [bar]))
    if len(tied := np.flatnonzero(leading(votes))) > 1:
        places = scene.near.nearest_of_class()[tied, 0]
        why = (
            "the class with the nearest neighbour"
            if np.sum(places == places.min()) == 1
            else "the class with the nearest neighbour and, as that is tied too, to the commoner "
            "class, and then to the first"
        )
        tie = say("**A tie** between {}. It goes to {}.", listed(map(sheet.klass, tied)), why)
        yield Text(Spoiler(tuple(f"votes:{k}" for k in _classes(scene)), tie), "note")
    yield conclusion(sheet, scene.view.question, (" = ", chosen_class(sheet, int(said))))
    yield scene.picture()
    yield bar_chart("Share of the votes", bars, 1)


def average(scene: Scene) -> Iterator[Block]:
    sheet, ranking, (said, (weight, total)) = scene.sheet, scene.ranking, scene.outcome
    yield Text(say("For a number, the neighbours' values are **averaged**."))
    yield from _how_they_count(scene)
    places = np.flatnonzero(ranking.vote)
    first, rest, y = places[:MOST_TERMS], places[MOST_TERMS:], sheet.y[ranking.rows]
    terms: list[Inline] = [
        (*((_vote_of(scene, i), "×") if ranking.vote[i] != 1 else ()), bracketed(number(y[i])))
        for i in first
    ]
    top = asked("sum", "The sum over the neighbours", number(total))
    worked = _summed(terms, float(ranking.vote[rest] @ y[rest]), len(rest))
    name = Link("sum", _rows(scene, places, "the neighbours"))
    yield Formula((name, *equals(worked), *equals(top, worked)))
    if (ranking.vote[places] != 1).any():
        counts = _summed([_vote_of(scene, i) for i in first], ranking.vote[rest].sum(), len(rest))
        yield Formula(("votes", *equals(counts), *equals(number(weight), counts)))
    share = Fraction(top, number(weight))
    pencil = as_shown(number(total)) / as_shown(number(weight))
    blank = asked("decision", "The prediction", number(said), pencil)
    yield Formula(("average", *equals(share), *equals(blank, share)))
    yield conclusion(sheet, scene.view.question, equals(blank))
    yield scene.picture()
