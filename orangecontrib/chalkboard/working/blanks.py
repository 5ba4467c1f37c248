"""Hiding a step's answers, and checking what a student types for one."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any, TypeVar

from .chart import Axis, Chart
from .inline import Blank, Fraction, Gap, Inline, Link, Spoiler, Styled, Tint, flatten
from .numbers import WIDE
from .steps import RELATIONS, Formula, Grid, Step, Text

Node = TypeVar("Node")

#: The fields in which each kind of node holds others.
_INNER: dict[type, tuple[str, ...]] = {
    Step: ("title", "blocks"),
    Text: ("content",),
    Formula: ("parts",),
    Grid: ("header", "rows"),
    Chart: ("caption", "x", "y", "marks"),
    Axis: ("title",),
    Fraction: ("top", "bottom"),
    Styled: ("content",),
    Tint: ("content",),
    Link: ("content",),
    Blank: ("content",),
    Spoiler: ("content",),
}

#: How far off a student may be for having carried the rounded numbers shown.
CARRIED = Decimal("0.001")
#: An answer this near has probably been rounded too early, and is not called wrong.
NEAR = Decimal("0.015")


def hide(node: Node, revealed: Container[str] = ()) -> Node:
    """`node` without the answers that are not `revealed`, or anything that would give them away."""
    return _hide(node, revealed)


def _hide(node: Any, revealed: Container[str]) -> Any:
    def allowed(part: object) -> bool:
        return all(key in revealed for key in getattr(part, "spoils", ()))

    if isinstance(node, tuple):
        return tuple(_hide(part, revealed) for part in node if allowed(part))
    if isinstance(node, Blank) and node.key not in revealed:
        return Gap(node.key)
    if isinstance(node, Spoiler) and not all(key in revealed for key in node.keys):
        return _hide(node.cover, revealed)
    inner = {name: _hide(getattr(node, name), revealed) for name in _INNER.get(type(node), ())}
    if isinstance(node, Formula):
        inner["parts"] = _loosened(tuple(flatten(inner["parts"])))
    if isinstance(node, Chart) and len(inner["marks"]) < len(node.marks):
        inner["caption"] = inner["caption"], " (It fills in as you answer.)"
    return replace(node, **inner) if inner else node


def _loosened(parts: tuple[Inline, ...]) -> tuple[Inline, ...]:
    """An exact sign before a gap could tell that it hides a 0 or a 1, so it becomes “≈”."""
    loosened, gap_ahead = [], False
    for part in reversed(parts):
        if part in RELATIONS:
            part, gap_ahead = "≈" if gap_ahead else part, False
        gap_ahead |= any(isinstance(inner, Gap) for inner in walk(part))
        loosened.append(part)
    return tuple(reversed(loosened))


def walk(node: object) -> Iterator[object]:
    """`node` and everything in it, in reading order."""
    yield node
    inner = [getattr(node, name) for name in _INNER.get(type(node), ())]
    for part in node if isinstance(node, tuple) else inner:
        yield from walk(part)


def blanks(step: Step) -> dict[str, Blank]:
    return {node.key: node for node in walk(step) if isinstance(node, Blank)}


def gaps(step: Step) -> list[str]:
    """The keys of a hidden step's gaps, in reading order."""
    return list(dict.fromkeys(node.key for node in walk(step) if isinstance(node, Gap)))


def awaited(step: Step) -> set[str]:
    """Every key that has to be revealed for the whole step to show."""
    keys = set(blanks(step))
    for node in walk(step):
        keys.update(node.keys if isinstance(node, Spoiler) else getattr(node, "spoils", ()))
    return keys


class Verdict(Enum):
    RIGHT = auto()
    TOO_ROUGH = auto()  # only one digit, or rounded too early on the way
    PERCENT = auto()  # right if it had a % sign
    WRONG = auto()
    UNREADABLE = auto()


_DECIMAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,6})?"
_TYPED = re.compile(rf"[=≈~]?({_DECIMAL})(?:/({_DECIMAL})|(%))?", re.ASCII)


def check(blank: Blank, typed: str) -> Verdict:
    """Judge 3/9, 0.33, 0,33, 33% or 3.3e-1, or the name of a class. Nothing is evaluated."""
    if isinstance(blank.answer, str):
        given, wanted = (" ".join(text.split()).casefold() for text in (typed, blank.answer))
        if not given:
            return Verdict.UNREADABLE
        return (
            Verdict.RIGHT
            if given == wanted or given.rpartition("=")[2].strip() == wanted
            else Verdict.WRONG
        )
    compact = re.sub(r"[×x*]10\^", "e", "".join(typed.lower().split()).replace("−", "-"))
    if not (match := _TYPED.fullmatch(compact)):
        return Verdict.UNREADABLE
    top, bottom, in_percent = match.groups()
    value = Decimal(top.replace(",", "."))
    if bottom:
        value = WIDE.divide(value, Decimal(bottom.replace(",", ".")))
        if not value.is_finite():
            return Verdict.UNREADABLE
    elif in_percent:
        value = value.scaleb(-2, WIDE)
    miss = WIDE.subtract(value, blank.answer).copy_abs()
    whole = blank.answer == blank.answer.to_integral_value(context=WIDE)
    if miss <= WIDE.multiply(blank.answer.copy_abs(), Decimal("1e-9") if whole else CARRIED):
        return Verdict.RIGHT
    _, digits, place = value.as_tuple()
    if not bottom and value and miss <= Decimal((0, (5,), int(place) - 1)):
        return Verdict.RIGHT if len(digits) > 1 else Verdict.TOO_ROUGH
    if not whole and miss <= WIDE.multiply(blank.answer.copy_abs(), NEAR):
        return Verdict.TOO_ROUGH
    could_be_percent = not (bottom or in_percent) and value > 1 >= blank.answer > 0
    return (
        Verdict.PERCENT
        if could_be_percent and check(blank, f"{typed}%") is Verdict.RIGHT
        else Verdict.WRONG
    )
