"""Bayes' theorem, the same as counts, and independence."""

from collections.abc import Iterator

from ...working.inline import Fraction, Inline, Spoiler, Tint, say, strong
from ...working.numbers import about, asked, equals
from ...working.steps import Block, Formula, Grid, Text
from ..errors import advice
from ..naive_bayes.case import probability
from .conditioning import meaning
from .pictures import CASES, square, thousand
from .story import EVIDENCE, LIKELIHOOD, POSTERIOR, PRIOR, NamedEvents, shown


def _theorem(
    posterior: Inline, likelihood: Inline, prior: Inline, evidence: Inline
) -> tuple[Inline, Fraction]:
    top = Tint(LIKELIHOOD, likelihood), "×", Tint(PRIOR, prior)
    return Tint(POSTERIOR, posterior), Fraction(top, Tint(EVIDENCE, evidence))


def theorem(story: NamedEvents) -> Iterator[Block]:
    yield Text(say("**Bayes' theorem** turns one condition into the other."))
    left, right = _theorem("posterior", "likelihood", "prior", "evidence")
    yield Formula((left, "=", right))
    terms = (
        probability(story.a, story.b),
        probability(story.b, story.a),
        probability(story.a),
        probability(story.b),
    )
    left, right = _theorem(*terms)
    yield Formula((left, "=", right))
    for role, name, sense in (
        (PRIOR, "prior", say("how likely {} was before we knew anything", story.said_a)),
        (LIKELIHOOD, "likelihood", say("how usual {} is, given {}", story.said_b, story.said_a)),
        (EVIDENCE, "evidence", say("how usual {} is overall", story.said_b)),
        (
            POSTERIOR,
            "posterior",
            say("how likely {} is once we know of {}", story.said_a, story.said_b),
        ),
    ):
        yield Text(("The ", Tint(role, strong(name)), " is ", sense, "."))
    yield square(story, "b")


def evidence(story: NamedEvents) -> Iterator[Block]:
    events = story.events
    yield Text(
        say(
            "{} can happen in two ways: with {}, or without. The **evidence** adds them up.",
            story.said_b,
            story.said_a,
        )
    )
    ways = [a for a in (True, False) if events.b_given(a) is not None]
    parts: list[Inline] = []
    for a in ways:
        event = story.a if a else story.not_a
        name = Tint(LIKELIHOOD, probability(story.b, event)), "×", Tint(PRIOR, probability(event))
        if not a and story.way != "likelihoods":
            rest = Fraction((story.count("b"), " − ", story.count("both")), story.count("not a"))
            yield Formula(
                (probability(story.b, event), *equals(rest), *equals(story.likelihood(a)))
            )
        factors = story.factor(a), "×", story.written("a" if a else "not a")
        part: Inline = shown(events.cell(a, True))
        if story.counted:
            part = Fraction(
                shown(events.cell(a, True) * story.counted.total), shown(story.counted.total)
            )
        if story.way == "likelihoods":
            part = asked(
                f"way {'with' if a else 'without'}",
                probability((event, " and ", story.b)),
                shown(events.cell(a, True)),
            )
        yield Formula((name, *equals(factors), *equals(part, factors)))
        parts += ["+", part]
    total = Tint(EVIDENCE, story.written("b") if story.counted else story.evidence())
    yield Formula(
        (Tint(EVIDENCE, probability(story.b)), *equals(tuple(parts[1:])), *equals(total, *parts))
    )
    yield square(story, "b")


def posterior(story: NamedEvents) -> Iterator[Block]:
    events = story.events
    yield Text("Now put the numbers into the theorem.")
    if events.a:
        left, right = _theorem(
            probability(story.a, story.b),
            story.factor(True),
            story.written("a"),
            story.written("b") if story.counted else story.evidence(),
        )
        yield Formula((left, *equals(right), *equals(Tint(POSTERIOR, story.posterior()), right)))
    else:
        yield Formula(
            (probability(story.a, story.b), *equals(story.posterior()), "\u2002(the prior is 0)")
        )
    if story.way == "likelihoods":
        yield meaning(story)
    else:
        yield Text(
            "That is what dividing gave. The theorem is the same sum, started from the other "
            "condition.",
            "result",
        )
    if 2 * events.a < events.both / events.b < 0.5 < (events.b_given(True) or 0):
        surprise = say(
            "Most cases of {} have {}, and yet most cases of {} are not {}. The reason is the low "
            "prior.",
            story.said_a,
            story.said_b,
            story.said_b,
            story.said_a,
        )
        yield Text(Spoiler(("a given b",), surprise))
    yield square(story, "b")


def as_counts(story: NamedEvents) -> Iterator[Block]:
    events, keys = story.events, ("evidence",) * (story.way == "likelihoods")
    yield Text(say("It is easier to feel as **counts**. Imagine {} cases.", f"{CASES:,}"))

    def cell(a: bool | None, b: bool | None) -> Inline:
        sides = ((True, False) if side is None else (side,) for side in (a, b))
        first, second = sides
        return shown(CASES * sum(events.cell(x, y) for x in first for y in second))

    rows = tuple(
        (name, *(about(cell(a, b)) for a in (True, False, None)))
        for name, b in ((story.b, True), (("not ", story.b), False), ("All", None))
    )
    yield Grid(("", story.a, story.not_a, "All"), rows, (0,), totals=True, spoils=keys)
    share = Fraction(cell(True, True), cell(None, True))
    yield Formula(
        (probability(story.a, story.b), Spoiler(keys, equals(share)), *equals(story.posterior()))
    )
    if any(
        (events.cell(a, b) * CASES).denominator > 1 for a in (True, False) for b in (True, False)
    ):
        yield Text("The picture rounds these to whole cases.", "note")
    yield thousand(story, keys)


def independence(story: NamedEvents) -> Iterator[Block]:
    events = story.events
    yield Text(
        say("Two events are **independent** if knowing of one tells nothing about the other.")
    )
    yield Formula((probability(story.a), *equals(shown(events.a))))
    yield Formula((probability(story.a, story.b), *equals(story.posterior())))
    if events.independent:
        verdict = say(
            "They are equal, so {} and {} **are independent**.", story.said_a, story.said_b
        )
    else:
        change = "more" if events.both > events.a * events.b else "less"
        verdict = say(
            "{} makes {} {} likely, so they are **not independent**.",
            story.said_b,
            story.said_a,
            change,
        )
    yield Text(Spoiler(("a given b",), verdict))
    yield from advice(
        "when you know how a cause shows itself, and want to reason back from what you see to the "
        "cause.",
        "when the prior is a guess, or comes from other people than yours. With a rare cause it "
        "decides the answer.",
    )
    yield square(story)
