"""Conditional probability, in the order of the activity."""

from collections.abc import Iterator

from ...working.blocks import Block, Formula, Text
from ...working.inline import Fraction, Inline, Spoiler, say, sentences
from ...working.numbers import about, counted, equals, percent
from ..naive_bayes.notation import probability
from .named_events import LIKELIHOOD_KEYS, POSTERIOR_KEY, NamedEvents
from .pictures import both_ways


def events(named: NamedEvents) -> Iterator[Block]:
    """The step that states what is known, and what is asked."""
    text = "There are two events: **{a}** (A) and **{b}** (B). This is what we know."
    yield Text(say(text, a=named.a, b=named.b))
    yield Formula((probability(named.a), *equals(named.share(True))))
    if named.givens.has_likelihoods:
        for a in (True, False):
            yield Formula((probability(named.b, named.name(a)), *equals(named.likelihood(a))))
    else:
        for either in (None, True):
            yield Formula(
                (probability(named.name(either, True)), *equals(named.share(either, True)))
            )
    if named.counted and (rows := named.counted.left_out):
        yield Text(f"Left out for an unknown value: {counted(rows, 'row')}.", "note")
    yield Text(named.say("**Given {b}, how likely is {a}?**"))
    click, drag = "Click a count, or an area, to see its rows.", "Drag a handle to move an edge."
    yield Text(click if named.counted else drag, "hint")
    yield from both_ways(named)


def in_words(named: NamedEvents) -> Iterator[Block]:
    """The step that reads P(A | B) aloud."""
    text = (
        "We write the question as {}, and read the bar as “given”. It is a **conditional "
        "probability**."
    )
    yield Text(say(text, probability(named.a, named.b)))
    yield Text(named.say("**Among the cases of {b}, what share are also {a}?**"), "result")
    yield Text(named.say("Every case without {b} is now beside the point, so the picture dims it."))
    yield from both_ways(named, "b")


def _definition(named: NamedEvents, event: Inline, given: Inline) -> Inline:
    both = probability(named.name(True, True))
    return probability(event, given), "=", Fraction(both, probability(given))


def formula(named: NamedEvents) -> Iterator[Block]:
    """The step that defines a conditional probability."""
    yield Text(
        "A share is a part over a whole. The whole is the condition, and the part is the overlap."
    )
    yield Formula((probability("A", "B"), "=", Fraction(probability("A and B"), probability("B"))))
    yield Text("For our events:")
    yield Formula(_definition(named, named.a, named.b))
    yield from both_ways(named, "b")


def _substituted(named: NamedEvents) -> Inline:
    return equals(Fraction(named.count(True, True), named.count(b=True)))


def substitute(named: NamedEvents) -> Iterator[Block]:
    """The step that puts the numbers into the definition."""
    counts = "Both are out of the same rows, so the counts will do." if named.counted else None
    yield Text(sentences("Put in the numbers.", counts))
    yield Formula((_definition(named, named.a, named.b), _substituted(named)))
    yield from both_ways(named, "b")


def meaning(named: NamedEvents) -> Text:
    """P(A | B) as a sentence."""
    share = Spoiler((POSTERIOR_KEY,), percent(float(named.events.a_given_b)), "…")
    return Text(named.say("Of the cases of {b}, **{share}** are also {a}.", share=share), "result")


def divide(named: NamedEvents) -> Iterator[Block]:
    """The step that works out P(A | B)."""
    yield Text("Divide.")
    yield Formula((probability(named.a, named.b), _substituted(named), *equals(named.posterior())))
    yield meaning(named)
    yield from both_ways(named, "b")


def flip(named: NamedEvents) -> Iterator[Block]:
    """The step that sets P(B | A) beside P(A | B)."""
    events, likelihood, keys = named.events, named.likelihood(True), [POSTERIOR_KEY]
    text = "Now **flip the condition**: among the cases of {a}, what share are also {b}?"
    yield Text(named.say(text))
    if not events.a:
        text = "{a} never happens, so there is nothing to look among, and no answer."
        yield Text(named.say(text), "warning")
        yield from both_ways(named)
        return
    if named.givens.has_likelihoods:
        yield Formula((probability(named.b, named.a), *equals(likelihood), "\u2002(as given)"))
    else:
        keys.append(LIKELIHOOD_KEYS[True])
        worked = equals(Fraction(named.count(True, True), named.count(True)))
        yield Formula((_definition(named, named.b, named.a), *worked, *equals(likelihood)))
    if events.both and events.a != events.b:
        outcome = say(
            "**The order matters.** {asked} is {posterior}, but {flipped} is {likelihood}. The "
            "overlap is the same, and the whole is not.",
            asked=probability(named.a, named.b),
            posterior=about(named.posterior()),
            flipped=probability(named.b, named.a),
            likelihood=about(likelihood),
        )
    else:
        outcome = sentences(
            "Here it comes out the same, but only because the two events are equally likely."
            if events.both
            else "Here it comes out the same, but only because the events never meet.",
            say("In general **the order matters**."),
        )
    yield Text(Spoiler(tuple(keys), outcome), "result")
    yield from both_ways(named, "a")
