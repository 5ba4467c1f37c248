"""The steps that read the messages: the question, its words, their counts and likelihoods."""

from collections.abc import Iterator

import numpy as np

from ...learners.naive_bayes import WordsModel
from ...methods.words import UNSPACED
from ...working.abridging import listed
from ...working.chart import Chart
from ...working.inline import (
    Fraction,
    Inline,
    Link,
    Name,
    Spoiler,
    Styled,
    plain,
    say,
)
from ...working.numbers import about, counted, equals, from_log, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..bars import MOST_LABELS, Bar, bar_chart
from ..naive_bayes.case import probability
from ..naive_bayes.state import NaiveBayesState
from ..plane import class_legend
from .message import MessageQuery

RECOGNISED = {
    "marked": "the Text add-on marked them as a bag of words",
    "sparse": "the table is sparse, mostly zeros, and never negative",
    "chosen": "you chose so",
}


def shares(message: MessageQuery) -> Chart:
    bars = [
        (
            plain(message.dataset.class_name(k)),
            [Bar(message.posteriors[k], percent(message.posteriors[k]), k, message.conclusion)],
        )
        for k in message.classes
    ]
    if others := message.other_classes:
        rest = min(float(message.posteriors[others].sum()), 1)
        bars.append(
            (f"{len(others):,} more", [Bar(rest, percent(rest), "muted", message.conclusion)])
        )
    return bar_chart("The answer for this message", bars, 1)


def tinted(message: MessageQuery) -> Iterator[Block]:
    """The message, and why the prior is all there is if it has no known word."""
    if message.tokens:
        yield Text(
            Spoiler(message.conclusion, message.marked(True), message.marked(False)), "quote"
        )
    if not message.times:
        lack = "None of these words is known" if message.tokens else "The message has no words"
        rest = " and the other clues" * bool(message.case.clues)
        yield Text(f"{lack}, so we fall back on the prior{rest}.", "note")


def _typed_into_a_bag(message: MessageQuery, model: WordsModel) -> Iterator[Block]:
    if model.text is None and message.case.question.counts is None:
        yield Text(
            "Typed words are looked up among the columns' names just as they are. If the bag was "
            "made with stems, pairs of words or weights, its own rows are read differently.",
            "warning",
        )


def abridged(message: MessageQuery) -> Iterator[Block]:
    if not message.times:
        yield Text("The message has no known word, so there is nothing to look up.", "note")
    elif message.others or message.other_classes:
        what = ["strongest words"] * bool(message.others) + ["likeliest classes"] * bool(
            message.other_classes
        )
        yield Text(
            f"Only the {' and '.join(what)} are written out. The widget's Likelihoods output has "
            "them all.",
            "note",
        )


def question(message: MessageQuery, model: WordsModel, state: NaiveBayesState) -> Iterator[Block]:
    dataset, source = message.dataset, message.case.question.source
    kinds = listed(map(dataset.klass, dataset.classes), last=" or ")
    yield Text(
        say(
            "We have {}. For each, {} is {}. We will predict that for a new one, with its "
            "**words** as the clues{}.",
            counted(len(dataset.used), "message"),
            Name(dataset.target.name),
            kinds,
            ", beside its other columns" * bool(dataset.features),
        )
    )
    yield dataset.excerpt(model.text)
    yield from dataset.preparation(state)
    if bag := model.bag:
        columns = counted(len(bag.columns), "column")
        if model.text is None:
            note = say("{} are read as **word counts**, because {}. ", columns, RECOGNISED[bag.why])
            yield Text(
                (
                    note,
                    Link("Read them as measurements", NaiveBayesState.word_columns.to(False), True),
                ),
                "note",
            )
        else:
            yield Text(
                f"{columns} of word counts are left out, or the words would count twice.", "note"
            )
    yield Text(f"The message ({source})" if source else "The message", "heading")
    yield from tinted(message)
    if message.times:
        key = (
            "A word is tinted by the class that it pulls towards, more strongly if it pulls harder."
        )
        yield Text(Spoiler(message.conclusion, key))
    yield from _typed_into_a_bag(message, model)
    if dataset.features:
        clues = (dataset.clue(j, message.case.query[j]) for j in message.case.features)
        yield Text(("Its other clues: ", listed(clues, 6) or "none", "."))
    yield Text("Type your own message on the left, or click a row.", "hint")
    yield shares(message)


def tokens(message: MessageQuery, model: WordsModel) -> Iterator[Block]:
    words = message.words
    yield Text(
        say(
            "Cut the message into **words**, in lower case and without punctuation. Their order "
            "is then forgotten, which is why this is called a **bag of words**."
            if model.text or message.case.question.counts is None
            else "This row is a **bag of words** already: a number for each word, in no order."
        )
    )
    if message.tokens:
        yield Text(message.marked(False), "quote")
    skipped = [token for token in message.tokens if token not in words.index]
    yield Text(
        say(
            "The **vocabulary** is {}: {}.{}",
            "every word in the training messages" if model.text else "the table's word columns",
            counted(len(words.vocabulary), "word"),
            say(
                " A word outside it tells us nothing, and is {}. Here that is {}.",
                Styled("struck", "skipped"),
                counted(len(skipped), "word"),
            )
            if skipped
            else "",
        )
    )
    if UNSPACED.search(message.text):
        yield Text(
            "This script puts no spaces between words, so a whole phrase is taken as one word, and "
            "will seldom come again. Put spaces between the words, in the table too.",
            "warning",
        )
    if not message.times:
        yield from list(tinted(message))[-1:]
    bars = [
        (
            plain(message.word(i)),
            [Bar(message.times[i], plain(about(number(message.times[i]))), "muted")],
        )
        for i in message.shown
    ]
    yield bar_chart("How often each word is in the message" + _the_rest(message), bars)


def _the_rest(message: MessageQuery) -> str:
    return f" (without the {len(message.others):,} weakest)" * bool(message.others)


def _drawn(message: MessageQuery) -> list[int]:
    return message.shown[: MOST_LABELS // len(message.classes)]


def word_counts(message: MessageQuery) -> Iterator[Block]:
    dataset, words, classes = message.dataset, message.words, message.classes
    yield Text(
        say(
            "Training is counting. For each word and class, count **the messages that have it**. "
            "This is the Bernoulli model."
            if words.bernoulli
            else "Training is counting. For each word and class, count **every time it is used**. "
            "This is the multinomial model."
        )
    )
    rows: list[tuple[Inline, ...]] = [
        (message.word(i), *(about(message.count(i, k)) for k in classes)) for i in message.shown
    ]
    totals = (message.case.rows_link(about(number(words.totals[k])), k) for k in classes)
    rows.append(("All messages" if words.bernoulli else "All words", *totals))
    yield Grid(("Word", *map(dataset.klass, classes)), tuple(rows), totals=True)
    yield from abridged(message)
    yield Text("Click a count to see its messages.", "hint")

    def bar(i: int, k: int) -> Bar:
        count = message.count(i, k)
        return Bar(words.counts[i, k], plain(about(count)), k, (count.key,), message.rows(i, k))

    groups = [(plain(message.word(i)), [bar(i, k) for k in classes]) for i in _drawn(message)]
    yield bar_chart(("Counts\u2003", class_legend(dataset, classes)), groups)


def word_likelihoods(message: MessageQuery) -> Iterator[Block]:
    dataset, words, classes = message.dataset, message.words, message.classes
    alpha = number(words.alpha)
    yield Text(
        say(
            "A word's **likelihood** is how usual it is within a class. Most words are missing "
            "from some class, and one zero would wipe it out. So add α = {} to every count.",
            alpha,
        )
    )
    top, bottom = "count + α", "all words in the class + α × vocabulary"
    if words.bernoulli:
        top, bottom = "messages with it + α", "messages in the class + 2α"
    yield Formula((probability("word", "class"), "=", Fraction(top, bottom)))
    for i in message.shown[:1]:
        k = classes[-1]
        below = number(words.totals[k]), "+", alpha, "×", number(words.outcomes)
        worked = Fraction((number(words.counts[i, k]), "+", alpha), below)
        line = worked, *equals(message.fraction(i, k)), *equals(from_log(words.log_present[i, k]))
        yield Formula(
            (probability(message.word(i), dataset.klass(k)), "=", message.likelihood(i, k, line))
        )
    if message.shown:
        rows: tuple[tuple[Inline, ...], ...] = tuple(
            (message.word(i), *(message.likelihood(i, k) for k in classes)) for i in message.shown
        )
        yield Grid(("Word", *(("given ", dataset.klass(k)) for k in classes)), rows)
    yield from abridged(message)

    def bar(i: int, k: int) -> Bar:
        blank = message.likelihood(i, k)
        return Bar(
            float(np.exp(words.log_present[i, k])),
            plain(blank),
            k,
            (blank.key,),
            message.rows(i, k),
        )

    groups = [(plain(message.word(i)), [bar(i, k) for k in classes]) for i in _drawn(message)]
    yield bar_chart(("How usual each word is\u2003", class_legend(dataset, classes)), groups)
