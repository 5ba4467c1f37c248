"""What a click or a drag can ask for in any lesson. Rows are counted from 0."""

from collections.abc import Mapping
from dataclasses import dataclass

from .inline import Command


@dataclass(frozen=True)
class GoToStep(Command):
    """Show the step with this key."""

    key: str


@dataclass(frozen=True)
class GoToRound(Command):
    """Show this round of the repeated steps."""

    number: int


@dataclass(frozen=True)
class OpenAnswerField(Command):
    """Let the student type the answer to this blank."""

    key: str


@dataclass(frozen=True)
class Reveal(Command):
    """Show the answers to these blanks."""

    keys: tuple[str, ...]


@dataclass(frozen=True)
class ClearSelection(Command):
    """Light no rows."""


@dataclass(frozen=True)
class Replay(Command):
    """Play the step's animation again."""


@dataclass(frozen=True)
class AskRow(Command):
    """Make a row of the Data, or of the Test Data, the question."""

    row: int
    of_test_data: bool = False


@dataclass(frozen=True)
class SetClues(Command):
    """Change some of the question's values, by feature name."""

    values: Mapping[str, float]


@dataclass(frozen=True)
class SetMessage(Command):
    """Change the question's text."""

    text: str


@dataclass(frozen=True)
class MovePoint(Command):
    """Give a row these values. Until it is `dropped`, the move is only previewed."""

    row: int
    values: Mapping[str, float]
    dropped: bool = True


@dataclass(frozen=True)
class AddPoint(Command):
    """Add a row. Unless its values or `klass` give a target, it takes that of row `like`."""

    values: Mapping[str, float]
    like: int | None = None
    klass: int | None = None


@dataclass(frozen=True)
class DeletePoint(Command):
    """Remove a row."""

    row: int


@dataclass(frozen=True)
class RelabelPoint(Command):
    """Give a row another class."""

    row: int
    klass: int


@dataclass(frozen=True)
class Undo(Command):
    """Take back the last edit of a point, or `everything`."""

    everything: bool = False


@dataclass(frozen=True)
class Redo(Command):
    """Make the edit that was last taken back."""
