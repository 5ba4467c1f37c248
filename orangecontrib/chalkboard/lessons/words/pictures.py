"""What several steps show of a message: its words, and its posteriors."""

from collections.abc import Iterator

from ...working.abridging import more
from ...working.blocks import Block, Text
from ...working.chart import Chart
from ...working.inline import Inline, Name, Spoiler, Styled, Swatch, Tint, joined, plain
from ...working.numbers import percent
from ..bars import Bar, bar_chart
from .message import MessageInference

MOST_TOKENS = 60
#: A word that multiplies the odds by e to this power gets the strongest tint.
FULL_TINT = 2.0


def quotation(message: MessageInference, tinted: bool) -> Iterator[Block]:
    """The words in order, with unknown ones struck out. A tint shows a word's likelihood ratio."""

    def word(token: str) -> Inline:
        name, i = Name(token), message.words.index.get(token, -1)
        if i not in message.times:
            return Styled("struck", name)
        if not tinted or abs(log := message.word_ratio(i)) <= 0.05:
            return name
        towards = message.winner if log > 0 else message.runner_up
        marked = Swatch(towards) if abs(log) > 0.4 else (), name
        return Spoiler(
            message.conclusion, Tint(towards, marked, min(abs(log) / FULL_TINT, 1)), name
        )

    if parts := [word(token) for token in message.tokens[:MOST_TOKENS]]:
        if rest := len(message.tokens) - len(parts):
            parts.append(f"… {more(rest)}")
        yield Text(joined("\u2002", parts), "quote")


def posteriors(message: MessageInference) -> Chart:
    """Bars of the classes' probabilities."""
    shares, keys = message.posteriors, message.conclusion
    bars = [
        (plain(message.dataset.class_name(k)), [Bar(shares[k], percent(shares[k]), k, keys)])
        for k in message.classes
    ]
    if others := message.other_classes:
        rest = min(float(shares[others].sum()), 1)
        bars.append((more(len(others)), [Bar(rest, percent(rest), "muted", keys)]))
    return bar_chart("The answer for this message", bars, 1)
