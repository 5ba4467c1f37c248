"""The sum of logs, the decision, and the words that tell most."""

from collections.abc import Iterator

import numpy as np

from ...methods.arrays import Floats, Ints
from ...methods.decision import leaders
from ...methods.words import WordCounts
from ...working.chart import Chart
from ...working.inline import Fraction, Inline, Link, Spoiler, joined, plain, say, sup
from ...working.numbers import about, counted, equals, from_log, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..bars import Bar, bar_chart
from ..naive_bayes.case import probability
from ..naive_bayes.pictures import roughly, tug_of_war
from ..opening import chosen_class, conclusion
from .counting import shares, tinted
from .message import MessageQuery, log_number

MOST_TELLING, MOST_CLUES, MOST_LISTS = 7, 4, 6


def terms(message: MessageQuery) -> list[tuple[Inline, Floats]]:
    """What adds up to each class's log score."""
    words, case = message.words, message.case
    found: list[tuple[Inline, Floats]] = [("The prior", case.record.log_priors)]
    for i in message.shown:
        uses = message.uses(i)
        name = message.word(i), (" × ", number(uses)) if uses != 1 else ()
        found.append((name, uses * words.log_present[i]))
    if others := message.others:
        uses_of_others = np.array([message.uses(i) for i in others])
        found.append(
            (
                f"The other {counted(len(others), 'word')}",
                uses_of_others @ words.log_present[others],
            )
        )
    if words.bernoulli and message.times:
        absent = words.all_absent - words.log_absent[list(message.times)].sum(axis=0)
        found.append(
            (f"The {counted(len(words.vocabulary) - len(message.times), 'absent word')}", absent)
        )
    if 0 < case.used.sum() <= MOST_CLUES:
        found += [(case.clue(j), case.logs[j]) for j in case.clues]
    elif case.used.any():
        found.append(("The other clues", case.logs[case.used].sum(axis=0)))
    return found


def sum_of_logs(message: MessageQuery) -> Iterator[Block]:
    dataset, classes = message.dataset, message.classes
    yield Text(
        say(
            "A class's score is its prior times the likelihood of every word. That soon gets too "
            "small to write, so we **add logarithms** instead: ln(a × b) = ln a + ln b."
        )
    )
    if message.words.bernoulli and message.times:
        yield Text("Each word that the message lacks counts too, as ln(1 − its likelihood).")

    def cell(place: int, logs: Floats, k: int) -> Inline:
        shown, case = log_number(logs[k]), message.case
        if case.used.sum() <= MOST_CLUES and (own := place - len(found) + len(case.clues)) >= 0:
            source = case.likelihood(j := case.clues[own], k)
            value: Inline = " (ruled out)" if case.zero[j, k] else equals(shown)
            return "ln ", source, Spoiler((source.key,), value)
        if not np.isfinite(message.scores[k]) and place == len(found) - 1:
            return "a zero count"
        if place > len(message.shown) or len(classes) > 2:
            return about(shown)
        source = message.likelihood(message.shown[place - 1], k) if place else message.case.prior(k)
        uses = message.uses(message.shown[place - 1]) if place else 1
        times = (number(uses), " ") if uses != 1 else ()
        return times, "ln ", source, Spoiler((source.key,), equals(shown))

    found = terms(message)
    rows = [
        (name, *(cell(place, logs, k) for k in classes)) for place, (name, logs) in enumerate(found)
    ]
    totals = (
        about(message.score(k)) if np.isfinite(message.scores[k]) else "ruled out" for k in classes
    )
    yield Grid(("", *map(dataset.klass, classes)), (*rows, ("Log score", *totals)), totals=True)
    if message.case.zeros[message.case.present].all():
        yield Text(
            "Every class has a zero count, so each is counted as 1 over the class's rows.", "note"
        )
    yield pulls(message)


def pulls(message: MessageQuery) -> Chart:
    winner, rival = message.winner, message.rival
    found = [(plain(name), float(logs[winner] - logs[rival])) for name, logs in terms(message)]
    together = float(message.scores[winner] - message.scores[rival])
    case = message.case
    if case.used.sum() <= MOST_CLUES:
        for place, j in enumerate(case.clues, len(found) - len(case.clues)):
            found[place] = found[place][0], float(case.pulls[j])
    elif np.isinf(together):
        found[-1] = found[-1][0], together
    return tug_of_war(
        message.dataset, [*found, ("All together", together)], winner, rival, message.conclusion
    )


def decision(message: MessageQuery) -> Iterator[Block]:
    dataset, best = message.dataset, message.scores[message.winner]
    yield from tinted(message)
    yield Text(
        "The highest log score wins. For probabilities, take it from each log score, undo the "
        "logarithm, and divide by the sum."
    )
    powers: dict[int, Inline] = {
        k: ("e", sup(log_number(message.scores[k] - best)))
        if np.isfinite(message.scores[k])
        else "0"
        for k in message.classes
    }
    rest = np.exp(message.scores[message.other_classes] - best).sum()
    below = joined(
        "+", [*powers.values(), *[(number(rest), " (the others)")] * bool(message.other_classes)]
    )
    alive = [k for k in message.classes if np.isfinite(message.scores[k])]
    lines = ((message.dataset.klass(k), ": ", about(message.score(k))) for k in alive)
    yield Text(("Log scores:\u2003", joined("\u2003", lines)))
    keys = tuple(message.score(k).key for k in alive)
    for k in message.classes:
        worked = Spoiler((*keys, "decision"), equals(Fraction(powers[k], below)))
        yield Formula(
            (probability(dataset.klass(k), "X"), worked, *equals(message.posterior(k), worked))
        )
    if leaders(message.scores).sum() > 1:
        tie = say("**A tie.** The commoner class is chosen, and then the one listed first.")
        yield Text(Spoiler(message.conclusion, tie), "warning")
    sure = Spoiler(
        message.conclusion, f", with probability {percent(message.posterior_value(message.winner))}"
    )
    yield conclusion(
        dataset, message.case.question, (" = ", chosen_class(dataset, message.winner), sure)
    )
    yield shares(message)


def most_informative(words: WordCounts, classes: list[int]) -> dict[int, tuple[Ints, Floats]]:
    """For each class, the words that are likeliest in it against the best of the other classes."""
    if len(classes) < 2 or not words.vocabulary:
        return {}
    logs = words.log_present[:, classes]
    second, first = np.partition(logs, -2, axis=1)[:, -2:].T
    leader, lead, found = logs.argmax(axis=1), np.round(first - second, 12), {}
    alphabet = np.argsort(np.argsort(np.array(words.vocabulary, dtype=object)))
    order = np.lexsort((alphabet, -lead))
    for place, k in enumerate(classes):
        own = order[(leader[order] == place) & (lead[order] > 0) & (words.counts[order, k] > 0)]
        found[k] = own[:MOST_TELLING], lead[own[:MOST_TELLING]]
    return found


def telling(message: MessageQuery, found: dict[int, tuple[Ints, Floats]]) -> Iterator[Block]:
    dataset, bars = message.dataset, []
    yield Text(
        say(
            "These are the **most telling words** in the whole vocabulary. Each is so many times "
            "likelier in its class than in {}.",
            "the other" if len(dataset.classes) == 2 else "any other",
        )
    )
    classes = sorted(sorted(found, key=lambda k: k not in message.classes)[:MOST_LISTS])
    for k in classes:
        pairs = list(zip(*(part.tolist() for part in found[k]), strict=True))
        rows = tuple(
            (Link(message.word(i), message.rows(i)), about(from_log(lead, digits=2)))
            for i, lead in pairs
        )
        yield Grid((dataset.klass(k), "Times"), rows)
        bars += [
            (plain(message.word(i)), [Bar(lead, f"×{roughly(lead)}", k, action=message.rows(i))])
            for i, lead in pairs[: 12 // len(classes)]
        ]
    if len(found) > len(classes):
        yield Text(f"These are {len(classes)} of the {len(found):,} classes.", "note")
    yield Text(
        "Click a word to see its messages. One seen in only a few may be here by luck.", "hint"
    )
    yield bar_chart("How hard each word pulls", bars)
