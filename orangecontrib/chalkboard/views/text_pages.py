"""A step's text dealt into columns and pages, and how much of it has come on show."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

from ..render.heights import spans
from ..working.blocks import Block


@dataclass(frozen=True)
class TextPages:
    """`starts` says where each column starts among the `blocks`. A page has so many `across`."""

    blocks: tuple[Block, ...] = ()
    starts: tuple[int, ...] = (0,)
    across: int = 1
    #: How many of the blocks have come on show.
    upto: int = 0

    @classmethod
    def of(cls, runs: list[tuple[Block, ...]], starts: list[int], across: int) -> Self:
        """From runs of blocks, and the run that each column starts with."""
        before = [0, *accumulate(map(len, runs))]
        return cls(sum(runs, ()), tuple(before[start] for start in starts), across, before[-1])

    @property
    def ends(self) -> list[int]:
        """Where each page ends."""
        return [*self.starts[self.across :: self.across], len(self.blocks)]

    @property
    def page(self) -> int:
        """The one on show, counted from 0."""
        return min(sum(end < self.upto for end in self.ends), len(self.ends) - 1)

    @property
    def columns(self) -> list[tuple[Block, ...]]:
        """What is on show in each column of that page."""
        own = spans(self.starts, len(self.blocks))[self.page * self.across :][: self.across]
        return [self.blocks[span.start : min(span.stop, self.upto)] for span in own]

    def with_next_line(self) -> Self:
        """A heading comes with what follows it, and a footnote with what it is about."""
        tones = [getattr(block, "tone", "") for block in self.blocks[self.upto :][:4]] + [""] * 4
        count = 1 + (tones[0] == "heading")
        while tones[count] == "footnote":
            count += 1
        return replace(self, upto=min(self.upto + count, len(self.blocks)))

    def turned(self, direction: int) -> Self:
        """With this page finished or the next on show (1), or the one before (−1), if any."""
        if direction < 0:
            return replace(self, upto=self.ends[self.page - 1]) if self.page else self
        return replace(self, upto=next((end for end in self.ends if end > self.upto), self.upto))
