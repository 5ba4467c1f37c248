"""What the user has chosen, as one immutable value, and the command that changes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Flag
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np

from ..working.inline import Command
from ..working.numbers import DIGITS, showing
from ..working.steps import Working

Value = TypeVar("Value")
#: The options with which `explain` and worksheets tell a lesson.
FOR_CHECKING = {"in_full": True, "digits": DIGITS}


class RefreshScope(Flag):
    """What has to be made again after a change."""

    NONE = 0
    #: The working, whose answers are the same.
    REDRAW = 1
    #: The answers are others, so Try first hides them again.
    NEW_ANSWERS = 2
    NEW_MODEL = 4
    REBUILD = REDRAW | NEW_ANSWERS
    REFIT = NEW_MODEL | NEW_ANSWERS


NONE, REDRAW, REBUILD, REFIT = (
    RefreshScope.NONE,
    RefreshScope.REDRAW,
    RefreshScope.REBUILD,
    RefreshScope.REFIT,
)


@dataclass(frozen=True)
class Change(Command):
    """New values for some options, by name. `Option.to` makes one, and `+` joins two."""

    values: Mapping[str, object]

    def __hash__(self) -> int:
        return hash(frozenset(self.values))

    def __add__(self, other: "Change") -> "Change":
        return Change({**self.values, **other.values})


class Option(Generic[Value]):
    """A field of a `State`. One that is `per_table` is reset by a table with other columns."""

    def __init__(self, default: Value, effect: RefreshScope, per_table: bool = False) -> None:
        self.default, self.effect, self.per_table = default, effect, per_table

    def __set_name__(self, _owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, state: None, _owner: type) -> Self: ...

    @overload
    def __get__(self, state: "State", _owner: type) -> Value: ...

    def __get__(self, state: "State | None", _owner: type) -> Any:
        return self if state is None else state.chosen.get(self.name, self.default)

    def __set__(self, _state: "State", _value: Value) -> None:
        raise AttributeError("A state never changes. Make another with `replace`.")

    def to(self, value: Value) -> Change:
        """The command that gives this option a new value."""
        return Change({self.name: value})


def _rebuilt(value: Any, sequence: type) -> Any:
    """In fresh containers, and with no numpy numbers. Orange pickles anything else."""
    if isinstance(value, Mapping):
        return {key: _rebuilt(part, sequence) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return sequence(_rebuilt(part, sequence) for part in value)
    return value.item() if isinstance(value, np.generic) else value


class State:
    """The values of some `Option`s. Every one is a literal, so that it can be saved as text."""

    step = Option("", NONE, per_table=True)
    try_first = Option(False, NONE)
    #: The keys of the blanks that Try first no longer hides.
    revealed = Option[tuple[str, ...]]((), NONE)
    #: Whether every step and refinement is told, or only the essentials.
    in_full = Option(False, REDRAW)
    digits = Option(3, REDRAW)

    def __init__(self, **chosen: object) -> None:
        if stray := chosen.keys() - self.options().keys():
            raise TypeError(f"{type(self).__name__} has no option {stray.pop()!r}")
        self.chosen: Mapping[str, Any] = _rebuilt(chosen, tuple)

    @classmethod
    def options(cls) -> dict[str, Option[Any]]:
        """All of its options, by name."""
        members = (item for owner in reversed(cls.__mro__) for item in vars(owner).items())
        return {name: member for name, member in members if isinstance(member, Option)}

    @classmethod
    def from_literals(cls, stored: Mapping[str, object]) -> Self:
        """The state that `literals` wrote. What it has no option for is passed over."""
        return cls(**{name: stored[name] for name in stored.keys() & cls.options()})

    def literals(self) -> dict[str, Any]:
        """Every option, so that a later change of a default leaves stored work as it was."""
        return {name: _rebuilt(getattr(self, name), list) for name in self.options()}

    def replace(self, **values: object) -> Self:
        """A copy with these values."""
        other = type(self)(**values)
        other.chosen = {**self.chosen, **other.chosen}
        return other

    def consistent(self) -> Self:
        """With any value dropped that the others have made meaningless."""
        return self

    def after(self, change: Change) -> tuple[Self, RefreshScope]:
        """The state that `change` leads to, and what must then be made again."""
        new, effect, options = self.replace(**change.values).consistent(), NONE, self.options()
        for name in change.values:
            if getattr(new, name) != getattr(self, name):
                effect |= options[name].effect
        return new.replace(revealed=()) if RefreshScope.NEW_ANSWERS in effect else new, effect

    def told(self, make: Callable[[], Working]) -> Working:
        """The working that `make` gives, in this state's detail and digits."""
        with showing(self.digits):
            return replace(make(), in_full=self.in_full, digits=self.digits)

    def table_defaults(self) -> Change:
        """Resets whatever belonged to a table with other columns."""
        return Change({name: it.default for name, it in self.options().items() if it.per_table})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.literals() == other.literals()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(**{self.chosen!r})"
