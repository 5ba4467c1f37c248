"""Words in a picture: how large they are, how they fit a space, and where nothing else is."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from ..working.blanks import renamed, walk
from ..working.inline import Inline, Name, plain
from .names import LENGTHS, shortened
from .shapes import Box, TextShape
from .widths import guess_ems

#: The height of a line, in ems.
LINE = 1.2
#: The shares of the usual size that words are tried at, before any name in them is shortened.
SIZES = (1, 0.92, 0.84, 0.76, 0.68)
#: Where a label may go, in its own widths and heights from where it belongs.
_SHIFTS = [(0, 0), (0, -0.5), (0, 0.5), (0, -1), (0, 1), (0.5, 0), (-0.5, 0), (1, 0), (-1, 0)]
_SHIFTS += [(x, y) for y in (-1, 1, -2, 2) for x in (0, 0.5, -0.5)]


@dataclass(frozen=True)
class Words:
    """Some lines at one size of font."""

    lines: tuple[str, ...]
    size: float
    width: float

    @property
    def height(self) -> float:
        return len(self.lines) * LINE * self.size

    def shapes(
        self, x: float, top: float, colour: str, side: float = 0.5, key: Hashable = None
    ) -> Iterator[TextShape]:
        for i, line in enumerate(self.lines):
            y = top + (i + 0.5) * LINE * self.size
            yield TextShape(x, y, line, colour, self.size, side, key=key and (key, i))


@dataclass(frozen=True)
class Lettering:
    """A font's size and measure. Paper never `shortens` a name, and sets it smaller instead."""

    size: float
    ems: Callable[[str], float] = lambda text: 0.92 * guess_ems(text)
    shortens: bool = False

    @property
    def line(self) -> float:
        return LINE * self.size

    def width(self, text: str) -> float:
        return self.size * self.ems(text)

    def _wrapped(self, text: str, width: float, size: float) -> Words:
        lines: list[str] = []
        for paragraph in text.split("\n") if text else ():
            if size * self.ems(paragraph) <= width:
                lines.append(paragraph)
                continue
            first, *rest = paragraph.split(" ")
            lines.append(first)
            for word in rest:
                if size * self.ems(longer := f"{lines[-1]} {word}") <= width:
                    lines[-1] = longer
                else:
                    lines.append(word)
        return Words(tuple(lines), size, size * max(map(self.ems, lines), default=0))

    def fit(
        self, text: Inline, width: float, height: float, most: float = 1, among: Inline = ()
    ) -> Words:
        """As large as fits, up to `most` of the usual size. No name becomes one `among` these."""
        names = [node.shown for node in walk((text, among)) if isinstance(node, Name)]
        longest = max(map(len, names), default=0) if self.shortens else 0
        for length in (None, *(length for length in LENGTHS if length < longest - 1)):
            written = plain(text if length is None else renamed(text, shortened(names, length)))
            for share in (most, *(share for share in SIZES if share < most)):
                words = self._wrapped(written, width, share * self.size)
                if words.width <= width + 0.5 and words.height <= height + 0.5:
                    return words
        while (words.width > width or words.height > height) and words.size > 2:
            words = self._wrapped(written, width, 0.9 * words.size)
        return words

    def fit_all(
        self, texts: list[Inline], rooms: list[tuple[float, float]], most: float = 1
    ) -> list[Words]:
        """Texts that belong together, at one size unless a few would make that small."""
        among = tuple(node for node in walk(tuple(texts)) if isinstance(node, Name))
        found = [
            self.fit(text, *room, most, among) for text, room in zip(texts, rooms, strict=True)
        ]
        least = max(min((words.size for words in found), default=0) / self.size, SIZES[2])
        return [
            self.fit(text, *room, least, among) if words.size > least * self.size + 0.01 else words
            for text, room, words in zip(texts, rooms, found, strict=True)
        ]


def free_place(wanted: Box, taken: list[Box], bounds: Box) -> Box | None:
    """The nearest place within `bounds` that meets nothing `taken`, if there is one near."""
    for across, down in _SHIFTS:
        left = min(wanted.left + across * wanted.width, bounds.right - wanted.width)
        top = min(wanted.top + down * wanted.height, bounds.bottom - wanted.height)
        box = wanted._replace(left=max(left, bounds.left), top=max(top, bounds.top))
        if not any(map(box.meets, taken)):
            return box
    return None
