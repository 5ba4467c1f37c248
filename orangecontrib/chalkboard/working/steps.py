"""Blocks, the steps that they make, and the working that the steps make."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from .chart import Chart
from .inline import Inline

Colour: TypeAlias = tuple[int, int, int]

#: In a formula these stand alone between the other parts, and a line may break before them.
RELATIONS = ("=", "≈", "∝")
OPERATORS = ("×", "+", "−")
#: Separates short statements that share a line if they fit.
AND_ALSO = "\u2003\u2003"
#: How a hint starts a shortcut.
COMMAND_KEY = "⌘" if sys.platform == "darwin" else "Ctrl+"


@dataclass(frozen=True)
class Text:
    """A paragraph. A hint tells what to click, so paper leaves it out."""

    content: Inline
    tone: Literal["plain", "heading", "note", "warning", "result", "hint", "quote"] = "plain"
    spoils: tuple[str, ...] = ()


@dataclass(frozen=True)
class Formula:
    """A line of mathematics, with its fractions stacked."""

    parts: Inline
    spoils: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grid:
    """A table. `lit` rows are highlighted, and with `totals` the last row is set apart.

    `paper_only` is for the data itself, which a widget shows in a pane of its own.
    """

    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]
    lit: tuple[int, ...] = ()
    totals: bool = False
    paper_only: bool = False
    spoils: tuple[str, ...] = ()


#: A block is left out while any blank that it `spoils` is hidden.
Block: TypeAlias = Text | Formula | Grid | Chart


@dataclass(frozen=True)
class Step:
    """One idea. Its `key` stays the same when the data or the settings change."""

    key: str
    title: Inline
    blocks: tuple[Block, ...]
    #: Earlier blanks that all of it builds on. Try first keeps it closed while any is hidden.
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class LazyStep:
    """A step that has not been built yet."""

    key: str
    title: Inline
    build: Callable[[], Iterable[Block]]
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class RepeatedSteps:
    """The same few steps, made afresh for each round from 1 to `rounds`."""

    rounds: int
    #: The round that the closing steps speak of.
    used: int
    pages: Callable[[int], Sequence[LazyStep]]
    noun: str = "Round"


#: A working with a loop prints this many of its first rounds, and its last.
PRINTED_ROUNDS = 3


@dataclass(frozen=True)
class Working:
    """A worked solution: opening steps, any rounds, and closing steps. `colours` are the classes'.

    A step of a round has the key "its own key:the round". The last opening step is round 0.
    """

    title: str
    opening: Sequence[LazyStep]
    colours: tuple[Colour, ...] = ()
    loop: RepeatedSteps | None = None
    closing: Sequence[LazyStep] = ()

    @property
    def rounds(self) -> int:
        return self.loop.rounds if self.loop else 0

    @cached_property
    def _round_keys(self) -> list[str]:
        return [page.key for page in self.loop.pages(1)] if self.loop and self.rounds else []

    def __len__(self) -> int:
        return len(self.opening) + self.rounds * len(self._round_keys) + len(self.closing)

    def page(self, index: int) -> LazyStep:
        index = range(len(self))[index]
        if index < len(self.opening):
            return self.opening[index]
        if self.loop is None or index >= len(self) - len(self.closing):
            return self.closing[index - len(self)]
        done, part = divmod(index - len(self.opening), len(self._round_keys))
        page = self.loop.pages(done + 1)[part]
        title = f"{self.loop.noun} {done + 1:,} · ", page.title
        return replace(page, key=f"{page.key}:{done + 1}", title=title)

    def step(self, index: int) -> Step:
        page = self.page(index)
        return Step(page.key, page.title, tuple(page.build()), page.needs)

    def index(self, key: str) -> int:
        """The place of the step with this key, or KeyError. Rounds stop at the last."""
        own, _, number = key.partition(":")
        if own in self._round_keys and number.isdigit():
            return self.steps_of(min(max(int(number), 1), self.rounds))[self._round_keys.index(own)]
        plain = [*range(len(self.opening)), *range(len(self) - len(self.closing), len(self))]
        return {self.page(i).key: i for i in plain}[key]

    def resume(self, key: str) -> int:
        """Where a reader who was at this step goes on. Another table may not have the step."""
        try:
            return self.index(key)
        except KeyError:
            return 0

    def steps_of(self, round_number: int) -> range:
        start = len(self.opening) + (round_number - 1) * len(self._round_keys)
        return range(start, start + len(self._round_keys))

    def round_at(self, index: int) -> int:
        """0 throughout the opening, and the round in use throughout the closing."""
        if index < len(self.opening) or not (self.loop and self.rounds):
            return 0
        number = (index - len(self.opening)) // len(self._round_keys) + 1
        return number if number <= self.rounds else self.loop.used

    def part_at(self, index: int) -> int | None:
        """Which of its round's steps this is, if it is in a round."""
        steps = self.steps_of(self.round_at(index))
        return index - steps.start if index >= len(self.opening) and index in steps else None

    def with_rounds(self, rounds: Iterable[int]) -> list[int]:
        inner = (
            i
            for number in sorted(set(rounds))
            if 0 < number <= self.rounds
            for i in self.steps_of(number)
        )
        return [*range(len(self.opening)), *inner, *range(len(self) - len(self.closing), len(self))]

    def outline(self, index: int) -> list[int]:
        """The steps to offer from here: of the rounds, only the nearest."""
        return self.with_rounds([max(self.round_at(index), 1)])

    @property
    def printed(self) -> list[int]:
        return self.with_rounds([*range(1, PRINTED_ROUNDS + 1), self.rounds])
