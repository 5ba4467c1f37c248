"""Conditional probability, in the order of the activity."""

from collections.abc import Iterator

from ...working.inline import Fraction, Inline, Spoiler, say
from ...working.numbers import about, counted, equals, percent
from ...working.steps import Block, Formula, Text
from ..naive_bayes.case import probability
from .pictures import square
from .story import NamedEvents


def events(story: NamedEvents) -> Iterator[Block]:
    yield Text(
        say(
            "There are two events: **{}** (A) and **{}** (B). This is what we know.",
            story.a,
            story.b,
        )
    )
    given: list[tuple[Inline, Inline]] = [
        (probability(story.a), story.written("a")),
        (probability(story.b), story.written("b")),
        (probability(story.both), story.written("both")),
    ]
    if story.way == "likelihoods":
        given[1:] = [
            (probability(story.b, story.a), story.likelihood(True)),
            (probability(story.b, story.not_a), story.likelihood(False)),
        ]
    yield from (Formula((name, *equals(value))) for name, value in given)
    if story.counted and story.counted.left_out:
        yield Text(
            f"Left out for an unknown value: {counted(story.counted.left_out, 'row')}.", "note"
        )
    yield Text(say("**Given {}, how likely is {}?**", story.said_b, story.said_a))
    yield Text(
        "Click a count, or an area, to see its rows."
        if story.counted
        else "Drag a handle to move an edge.",
        "hint",
    )
    yield square(story)


def in_words(story: NamedEvents) -> Iterator[Block]:
    yield Text(
        say(
            "We write the question as {}, and read the bar as “given”. It is a **conditional "
            "probability**.",
            probability(story.a, story.b),
        )
    )
    yield Text(
        say("**Among the cases of {}, what share are also {}?**", story.said_b, story.said_a),
        "result",
    )
    yield Text(
        say("Every case without {} is now beside the point, so the picture dims it.", story.said_b)
    )
    yield square(story, "b")


def _rule(story: NamedEvents, flipped: bool = False) -> Inline:
    event, given = (story.b, story.a) if flipped else (story.a, story.b)
    return probability(event, given), "=", Fraction(probability(story.both), probability(given))


def formula(story: NamedEvents) -> Iterator[Block]:
    yield Text(
        "A share is a part over a whole. The whole is the condition, and the part is the overlap."
    )
    yield Formula((probability("A", "B"), "=", Fraction(probability("A and B"), probability("B"))))
    yield Text("For our events:")
    yield Formula(_rule(story))
    yield square(story, "b")


def _put_in(story: NamedEvents) -> Inline:
    return Fraction(story.count("both"), story.count("b"))


def substitute(story: NamedEvents) -> Iterator[Block]:
    yield Text(
        "Put in the numbers."
        + " Both are out of the same rows, so the counts will do." * bool(story.counted)
    )
    yield Formula((_rule(story), *equals(_put_in(story))))
    yield square(story, "b")


def meaning(story: NamedEvents) -> Text:
    share = Spoiler(("a given b",), percent(float(story.events.both / story.events.b)), "…")
    return Text(
        say("Of the cases of {}, **{}** are also {}.", story.said_b, share, story.said_a), "result"
    )


def divide(story: NamedEvents) -> Iterator[Block]:
    yield Text("Divide.")
    yield Formula(
        (probability(story.a, story.b), *equals(_put_in(story)), *equals(story.posterior()))
    )
    yield meaning(story)
    yield square(story, "b")


def flip(story: NamedEvents) -> Iterator[Block]:
    events = story.events
    yield Text(
        say(
            "Now **flip the condition**: among the cases of {}, what share are also {}?",
            story.said_a,
            story.said_b,
        )
    )
    if not events.a:
        yield Text(
            say(
                "{} never happens, so there is nothing to look among, and no answer.", story.said_a
            ),
            "warning",
        )
        yield square(story)
        return
    if story.way == "likelihoods":
        yield Formula(
            (probability(story.b, story.a), *equals(story.likelihood(True)), "\u2002(as given)")
        )
    else:
        worked = Fraction(story.count("both"), story.count("a"))
        yield Formula((_rule(story, True), *equals(worked), *equals(story.likelihood(True))))
    verdict = say(
        "**The order matters.** {} is {}, but {} is {}. The overlap is the same, and the whole is "
        "not.",
        probability(story.a, story.b),
        about(story.posterior()),
        probability(story.b, story.a),
        about(story.likelihood(True)),
    )
    if events.a == events.b or not events.both:
        why = "the two events are equally likely" if events.both else "the events never meet"
        verdict = say(
            "Here it comes out the same, but only because {}. In general **the order matters**.",
            why,
        )
    keys = ("a given b", *("b given a",) * (story.way != "likelihoods"))
    yield Text(Spoiler(keys, verdict), "result")
    yield square(story, "a")
