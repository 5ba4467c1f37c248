"""Two named events, how they were given, and their numbers, each written once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction as Exact
from typing import Literal

import numpy as np
from Orange.data import DiscreteVariable, Table

from ...learners.checks import Refusal
from ...methods.arrays import Bools, Floats
from ...methods.events import Events, exact
from ...working.inline import (
    Blank,
    Fraction,
    Inline,
    Link,
    Name,
    Number,
    Select,
    Slip,
    Swatch,
    plain,
    say,
)
from ...working.numbers import asked, number
from ..naive_bayes.case import probability

GivenAs = Literal["overlap", "likelihoods", "table"]
#: The colour roles of the four cells, by (A, B), and of the four terms of the theorem.
CELLS = {(True, False): 0, (False, True): 1, (True, True): 2, (False, False): 3}
POSTERIOR, LIKELIHOOD, PRIOR, EVIDENCE = 4, 5, 6, 7
COLOURS = (
    (70, 190, 250),
    (255, 170, 60),
    (120, 200, 120),
    (190, 196, 204),
    (190, 110, 240),
    (40, 190, 150),
    (70, 140, 250),
    (255, 140, 30),
)
FLIPPED = "That is the condition flipped. Divide by the event that comes after the bar."


def shown(value: Exact | int) -> Number:
    return number(float(value))


@dataclass(frozen=True)
class EventRows:
    """The rows behind the probabilities. Those in which either column is unknown weigh 0."""

    a: Bools
    b: Bools
    weights: Floats
    total: Exact
    left_out: int


@dataclass(frozen=True)
class NamedEvents:
    events: Events
    names: tuple[str, str]
    way: GivenAs
    counted: EventRows | None = None

    @classmethod
    def given(
        cls, way: GivenAs, numbers: tuple[float, ...], names: tuple[str, str]
    ) -> "NamedEvents":
        make = Events if way == "overlap" else Events.from_likelihoods
        return cls(make(*map(exact, numbers)), names, way)

    @classmethod
    def from_table(
        cls,
        table: Table,
        a: tuple[DiscreteVariable, int],
        b: tuple[DiscreteVariable, int],
        names: tuple[str, str],
    ) -> "NamedEvents":
        first, second = (np.asarray(table.get_column(var), dtype=float) for var, _ in (a, b))
        known = np.isfinite(first) & np.isfinite(second)
        weights = known * (table.W.ravel() if table.has_weights() else 1.0)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise Refusal(
                "Some row weights are negative or missing. Give every row a weight of 0 or more."
            )
        in_a, in_b = first == a[1], second == b[1]
        neither, b_alone, a_alone, both = map(exact, np.bincount(2 * in_a + in_b, weights, 4))
        if not (total := neither + b_alone + a_alone + both):
            raise Refusal("No row has a value in both of these columns. Choose others.")
        events = Events((a_alone + both) / total, (b_alone + both) / total, both / total)
        return cls(
            events, names, "table", EventRows(in_a, in_b, weights, total, int(np.sum(~known)))
        )

    @property
    def a(self) -> Name:
        return Name(self.names[0])

    @property
    def b(self) -> Name:
        return Name(self.names[1])

    @property
    def said_a(self) -> Inline:
        """In a sentence, whose grammar the name may not fit."""
        return "“", self.a, "”"

    @property
    def said_b(self) -> Inline:
        return "“", self.b, "”"

    @property
    def not_a(self) -> Inline:
        return "not ", self.a

    @property
    def both(self) -> Inline:
        return self.a, " and ", self.b

    def cell_name(self, a: bool, b: bool) -> Inline:
        names: dict[tuple[bool, bool], Inline] = {
            (True, True): "both",
            (True, False): (self.a, " only"),
            (False, True): (self.b, " only"),
        }
        return Swatch(CELLS[a, b]), names.get((a, b), "neither")

    def impossible(self) -> Inline | None:
        """Why there is nothing to work out, if so."""
        events = self.events
        for name, whole in ((self.a, events.a), (self.b, events.b)):
            if events.both > whole:
                return say(
                    "**The overlap cannot be larger than an event.** Every case of {} is a case of "
                    "{}, so {} = {} cannot be above {} = {}. Lower the first, or raise the second.",
                    self.both,
                    name,
                    probability(self.both),
                    shown(events.both),
                    probability(name),
                    shown(whole),
                )
        if events.cell(False, False) < 0:
            return say(
                "**These events cannot overlap so little.** Together they would cover {} + {} − {} "
                "= {}, which is more than everything. Raise {} to at least {}.",
                *map(shown, (events.a, events.b, events.both, 1 - events.cell(False, False))),
                probability(self.both),
                shown(events.a + events.b - 1),
            )
        if not events.b:
            return say(
                "**{} never happens**, so there are no cases of it to look among, and {} would "
                "divide by 0. Choose a condition whose probability is above 0.",
                self.b,
                probability(self.a, self.b),
            )
        return None

    def _rows(self, description: Inline, test: Callable[[EventRows], Bools]) -> Select | None:
        if (counted := self.counted) is None:
            return None
        return Select(description, lambda: np.flatnonzero(test(counted) & (counted.weights > 0)))

    def cell_rows(self, a: bool, b: bool) -> Select | None:
        return self._rows(plain(self.cell_name(a, b)), lambda c: (c.a == a) & (c.b == b))

    def written(self, what: Literal["a", "b", "both", "not a"]) -> Inline:
        """As a decimal, or from a table as a count over all the rows."""
        events = self.events
        value = {"a": events.a, "b": events.b, "both": events.both, "not a": 1 - events.a}[what]
        if self.counted is None:
            return shown(value)
        return Fraction(self.count(what), shown(self.counted.total))

    def count(self, what: Literal["a", "b", "both", "not a"]) -> Inline:
        """What stands above or below in a conditional probability: a count, if there are rows."""
        events, counted = self.events, self.counted
        value, name, test = {
            "a": (events.a, self.a, lambda c: c.a),
            "b": (events.b, self.b, lambda c: c.b),
            "both": (events.both, self.both, lambda c: c.a & c.b),
            "not a": (1 - events.a, self.not_a, lambda c: ~c.a),
        }[what]
        rows = self._rows(name, test)
        return Link(shown(value * counted.total), rows) if counted and rows else shown(value)

    def posterior(self) -> Blank:
        events = self.events
        slips = [
            Slip("flipped", float(events.b_given(True) or 0), FLIPPED),
            Slip(
                "not divided",
                float(events.both),
                "That is not divided by the probability of the condition.",
            ),
        ]
        if if_a := events.b_given(True):
            slips.append(Slip("no prior", float(if_a / events.b), "The prior is left out."))
        return asked(
            "a given b", probability(self.a, self.b), shown(events.both / events.b), slips=slips
        )

    def likelihood(self, a: bool) -> Inline:
        """P(B | A) or P(B | not A). It is a blank unless it was given."""
        value = self.events.b_given(a) or Exact(0)
        if self.way == "likelihoods":
            return shown(value)
        slips = [
            Slip("flipped", float(self.events.cell(a, True) / self.events.b), FLIPPED),
            Slip(
                "not divided",
                float(self.events.cell(a, True)),
                "That is not divided by the probability of the condition.",
            ),
        ]
        question = probability(self.b, self.a if a else self.not_a)
        return asked(f"b given {'a' if a else 'not a'}", question, shown(value), slips=slips)

    def factor(self, a: bool) -> Inline:
        """The likelihood as it stands in a product: from a table, as a fraction of counts."""
        value = self.likelihood(a)
        if self.counted and isinstance(value, Blank):
            top = shown(self.events.cell(a, True) * self.counted.total)
            return replace(value, content=Fraction(top, self.count("a" if a else "not a")))
        return value

    def evidence(self) -> Inline:
        """P(B). It is a blank unless it was given."""
        if self.way != "likelihoods":
            return shown(self.events.b)
        plain_sum = sum(self.events.b_given(a) or 0 for a in (True, False))
        slips = [
            Slip(
                "unweighted", float(plain_sum), "Weight each likelihood by its prior before adding."
            ),
            Slip(
                "one way only",
                float(self.events.both),
                "That is only one of the two ways in which it can happen.",
            ),
        ]
        return asked("evidence", probability(self.b), shown(self.events.b), slips=slips)
