"""The pieces of a sentence or a formula. They describe appearance, and never evaluate."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

#: A colour by its purpose; a whole number is the class with that index.
Role: TypeAlias = int | Literal["ink", "muted", "faint", "accent", "good", "bad", "paper"]
Glyph: TypeAlias = Literal["class", "line", "dash", "bar", "cross", "star", "ring", "box"]

LONGEST_NAME = 40


@dataclass(frozen=True)
class Name:
    """Text that a user wrote: the name of a column, a value or a class."""

    text: str
    longest: int = LONGEST_NAME

    @property
    def shown(self) -> str:
        """On one line; a long name loses its middle, since similar names differ at the ends."""
        text = " ".join(self.text.split()) or "(blank)"
        if len(text) <= self.longest:
            return text
        tail = self.longest // 3
        return f"{text[: self.longest - tail - 1]}…{text[-tail:]}"


@dataclass(frozen=True)
class Number:
    """`digits` × 10^`exponent`, which is `value` either exactly or rounded."""

    value: Decimal
    digits: str
    exact: bool
    exponent: int = 0


@dataclass(frozen=True)
class Fraction:
    top: "Inline"
    bottom: "Inline"


@dataclass(frozen=True)
class Styled:
    style: Literal["strong", "sub", "sup", "struck"]
    content: "Inline"


@dataclass(frozen=True)
class Tint:
    """On a ground of the role's colour, with a `strength` from 0 to 1."""

    role: Role
    content: "Inline"
    strength: float = 0.5


@dataclass(frozen=True)
class Swatch:
    """A small sample of how something is drawn in the pictures."""

    role: Role
    glyph: Glyph = "class"


@dataclass(frozen=True)
class Select:
    """Light up some rows. They are found only when asked for."""

    description: "Inline"
    rows: Callable[[], NDArray[Any]]


@dataclass(frozen=True)
class Command:
    """Ask the widget to change something."""

    name: str
    value: Any = None


Action: TypeAlias = Select | Command


@dataclass(frozen=True)
class Link:
    """Something to click. On paper a link is just its content, and a button is left out."""

    content: "Inline"
    action: Action
    button: bool = False


@dataclass(frozen=True)
class Blank:
    """An answer that Try first hides wherever its key occurs."""

    key: str
    question: "Inline"
    answer: Decimal | str
    content: "Inline"
    #: What a pencil reaches from the rounded numbers shown, which is right too.
    carried: float | None = None
    #: What common mistakes lead to here, each with the sentence that names it.
    slips: tuple[tuple[float, str], ...] = ()
    #: How far off a small difference of rounded numbers may be.
    slack: float = 0
    #: A threshold is not right when rounded: it may then lie on a row's value.
    exact: bool = False


@dataclass(frozen=True)
class Gap:
    """What is left of a hidden blank. On paper it has a number."""

    key: str
    label: str = ""


@dataclass(frozen=True)
class Spoiler:
    """Content that would give blanks away. While any of them is hidden, `cover` stands in."""

    keys: tuple[str, ...]
    content: "Inline"
    cover: "Inline" = ()


Inline: TypeAlias = (
    str
    | Name
    | Number
    | Fraction
    | Styled
    | Tint
    | Swatch
    | Link
    | Blank
    | Gap
    | Spoiler
    | tuple["Inline", ...]
)


def say(template: str, *values: Inline) -> tuple[Inline, ...]:
    """Our own wording, with a value put in for each {} and **stars** for emphasis."""
    remaining = iter(values)
    parts: list[Inline] = []
    for i, stretch in enumerate(template.split("**")):
        pieces = re.split(r"(\{\})", stretch)
        filled = tuple(next(remaining) if piece == "{}" else piece for piece in pieces if piece)
        parts.append(strong(filled) if i % 2 else filled)
    return tuple(parts)


def strong(content: Inline) -> Styled:
    return Styled("strong", content)


def sub(content: Inline) -> Styled:
    return Styled("sub", content)


def sup(content: Inline) -> Styled:
    return Styled("sup", content)


def joined(separator: str, items: Iterable[Inline]) -> tuple[Inline, ...]:
    return tuple(part for item in items for part in (separator, item))[1:]


def listed(items: Iterable[Inline], most: int = 5, last: str = " and ") -> Inline:
    """“a, b and c”, ending in “and 12 more” past `most`."""
    parts = list(items)
    if len(parts) > most:
        parts[most - 1 :] = [f"{len(parts) - most + 1:,} more"]
    return (joined(", ", parts[:-1]), last, parts[-1]) if len(parts) > 1 else tuple(parts)


def flatten(content: Inline) -> Iterator[Inline]:
    """The visible pieces in order, out of their tuples, blanks and spoilers."""
    if isinstance(content, tuple):
        for part in content:
            yield from flatten(part)
    elif isinstance(content, Blank | Spoiler):
        yield from flatten(content.content)
    else:
        yield content


def is_atom(content: Inline) -> bool:
    """Whether it can stand beside a slash without brackets."""
    return len(list(flatten(content))) == 1


_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def plain(content: Inline) -> str:
    """The text alone, for labels in pictures and for controls."""
    return "".join(map(_plain, flatten(content)))


def _isolated(text: str) -> str:
    """Fenced in if it runs right to left, which would turn P(A | B) into P(B | A)."""
    if text.isascii() or not any(
        unicodedata.bidirectional(c).startswith(("R", "AL")) for c in text
    ):
        return text
    return f"\u2068{text}\u2069"


def quoting(sentence: str) -> Name:
    """A sentence of ours with users' names in it. It runs left to right, whatever comes first."""
    return Name("\u200e" * (_isolated(sentence) != sentence) + sentence, 2000)


def _plain(piece: Inline) -> str:
    match piece:
        case str():
            return piece
        case Name():
            return _isolated(piece.shown)
        case Number(exponent=0):
            return piece.digits
        case Number():
            return f"{piece.digits}×10{str(piece.exponent).translate(_RAISED)}"
        case Fraction(top, bottom):
            return "/".join(plain(p) if is_atom(p) else f"({plain(p)})" for p in (top, bottom))
        case Styled(content=content) | Link(content=content) | Tint(content=content):
            return plain(content)
        case Gap():
            return "?"
    return ""
