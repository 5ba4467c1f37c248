"""Bayes' Rule."""

from fractions import Fraction
from functools import partial

from AnyQt.QtCore import QSignalBlocker
from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..learners.checks import Refusal
from ..learners.inspection import misread, suspicions
from ..lessons.bayes_rule import working
from ..lessons.bayes_rule.pictures import dragged
from ..lessons.bayes_rule.story import Story, Way
from ..methods.arrays import Ints
from ..methods.events import Events
from ..views.controls import Choice, NumberField, TextField, show_rows
from ..working.inline import Command, Inline, Name, plain, quoting
from .panelled import OWPanel

WAYS: dict[Way, tuple[str, tuple[str, ...]]] = {
    "overlap": ("P(A), P(B), P(A and B)", ("P(A)", "P(B)", "P(A and B)")),
    "likelihoods": ("A prior and likelihoods", ("P(A)", "P(B | A)", "P(B | not A)")),
    "table": ("Two columns of Data", ("", "", "")),
}
PRESETS: dict[str, tuple[tuple[str, str], Way, tuple[float, float, float]]] = {
    "Socks and shoes": (("socks", "shoes"), "overlap", (0.4, 0.5, 0.3)),
    "Cough and flu": (("cough", "flu"), "overlap", (0.25, 0.15, 0.12)),
    "A rare disease": (("disease", "positive test"), "likelihoods", (0.02, 0.95, 0.05)),
}


class OWBayesRule(OWPanel):
    name = "Bayes' Rule"
    description = (
        "Conditional probability and Bayes' theorem, as areas, as fractions and as counts."
    )
    icon = "icons/BayesRule.svg"
    priority = 10
    keywords = "bayes rule, chalkboard, conditional probability, theorem, prior, independence"

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        selected_data = Output("Selected Data", Table, default=True)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)
        probabilities = Output("Probabilities", Table, explicit=True)

    class Error(OWWidget.Error):
        refused = Msg("{}")

    #: How the three `numbers` are to be read, and whether a connected table is used instead.
    way: Way = Setting("overlap", schema_only=True)
    use_table: bool = Setting(True, schema_only=True)
    numbers: tuple[float, ...] = Setting((0.4, 0.5, 0.3), schema_only=True)
    #: P(A), P(B) and P(A and B) exactly, while the `numbers` are rounded from another way.
    fractions: tuple[str, ...] | None = Setting(None, schema_only=True)
    names: tuple[str, ...] = Setting(("socks", "shoes"), schema_only=True)
    #: For each event, a column's name, one of its values, and the user's own name for that.
    columns: tuple[tuple[str, str, str], ...] = Setting((("", "", ""),) * 2, schema_only=True)

    show_rows: bool = Setting(False, schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.story: Story | None = None
        self.panel.rows.asks = False
        self.panel.selected.connect(self._send_selection)
        box = gui.vBox(self.controlArea, "Start from").layout()
        self.preset_choice = Choice("An example", self._choose_preset)
        self.way_choice = Choice("What is given", self._choose_way)
        box.addWidget(self.preset_choice)
        box.addWidget(self.way_choice)
        self.form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "The events", orientation=self.form)
        self.name_fields = [TextField(f"Name of event {event}") for event in "AB"]
        self.column_choices = [
            Choice(f"Column of {e}", partial(self._choose_column, i)) for i, e in enumerate("AB")
        ]
        self.value_choices = [
            Choice(f"Value of {e}", partial(self._choose_value, i)) for i, e in enumerate("AB")
        ]
        for i, event in enumerate("AB"):
            self.name_fields[i].textEdited.connect(partial(self._rename, i))
            self.form.addRow(event, self.name_fields[i])
            self.form.addRow("column", self.column_choices[i])
            self.form.addRow("value", self.value_choices[i])
        self.number_fields = [
            NumberField("", 0, 1, 0.05, 0, partial(self._set_number, i)) for i in range(3)
        ]
        for field in self.number_fields:
            self.form.addRow(" ", field)
        self.finish_layout()
        self.rebuild()

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.rebuild()

    @property
    def on_table(self) -> bool:
        return self.use_table and self.data is not None

    def _variables(self) -> list[DiscreteVariable]:
        domain = self.data.domain if self.data is not None else Domain([])
        everything = (*domain.class_vars, *domain.attributes, *domain.metas)
        return [var for var in everything if var.is_discrete and var.values]

    def _event(self, i: int) -> tuple[DiscreteVariable, int, str]:
        """The saved column and value if this table has them, and else the target and a feature."""
        variables, (column, value, name) = self._variables(), self.columns[i]
        var = next(
            (v for v in variables if v.name == column), variables[min(i, len(variables) - 1)]
        )
        if var.name == column and value in var.values:
            return var, var.values.index(value), name
        return var, len(var.values) - 1 if var in self.data.domain.class_vars else 0, ""  # type: ignore[union-attr]

    def _set_event(self, i: int, event: tuple[str, str, str]) -> None:
        self.columns = (event, self.columns[1]) if i == 0 else (self.columns[0], event)
        self.rebuild()

    def _choose_column(self, i: int, index: int) -> None:
        var = self._variables()[index]
        self._set_event(i, (var.name, var.values[0], ""))

    def _choose_value(self, i: int, index: int) -> None:
        var = self._event(i)[0]
        self._set_event(i, (var.name, var.values[index], ""))

    def _rename(self, i: int, name: str) -> None:
        if not self.on_table:
            self.names = (*self.names[:i], name, *self.names[i + 1 :])
            self.rebuild(same_answers=True)
        elif self._variables():
            var, value, _ = self._event(i)
            self._set_event(i, (var.name, var.values[value], name))

    def _set_number(self, i: int, value: float) -> None:
        self.numbers, self.fractions = (*self.numbers[:i], value, *self.numbers[i + 1 :]), None
        self.rebuild()

    def _choose_preset(self, index: int) -> None:
        if index:
            self.names, self.way, self.numbers = list(PRESETS.values())[index - 1]
            self.use_table, self.step_key, self.fractions = self.data is None, "", None
            self.rebuild()

    def _choose_way(self, index: int) -> None:
        """The same events, given in another way."""
        way = list(WAYS)[index]
        if way != "table":
            if self.story is not None:
                events, self.names = self.story.events, self.story.names
                values = [events.a, events.b, events.both]
                self.fractions = tuple(map(str, values))
                if way == "likelihoods":
                    values[1:] = (
                        events.b if (p := events.b_given(a)) is None else p for a in (True, False)
                    )
                self.numbers = tuple(map(float, values))
            self.way = way
        self.use_table = way == "table" or self.data is None
        self.rebuild()

    def _tell(self) -> Story:
        if not self.on_table:
            a, b = (name.strip() or event for name, event in zip(self.names, "AB", strict=True))
            if self.fractions:
                return Story(Events(*map(Fraction, self.fractions)), (a, b), self.way)
            return Story.given(self.way, self.numbers, (a, b))
        if cause := misread(self.data):
            raise Refusal(cause)
        if len(self._variables()) < 2:
            raise Refusal(
                "Each event is a value of a categorical column, and this table has fewer than two. "
                "Make more "
                "with Discretize, or type the probabilities instead."
            )
        events = self._event(0), self._event(1)
        a, b = (name.strip() or f"{var.name} = {var.values[value]}" for var, value, name in events)
        return Story.from_table(self.data, events[0][:2], events[1][:2], (a, b))

    def rebuild(self, same_answers: bool = False) -> None:
        self.Error.clear()
        self.suspect(suspicions(self.data) if self.on_table else [])
        problem: Inline | None
        try:
            story = self._tell()
            problem = story.impossible()
        except Refusal as refusal:
            problem = str(refusal)
        self.story = None if problem else story
        self._show_controls()
        self.panel.set_tables(self.data if self.on_table and self.story else None, None)
        if self.story is None:
            self.Error.refused(plain(quoting(plain(problem or ""))))
            self.panel.show_message(problem or "")
        else:
            self.panel.show_working(working(self.story), self.step_key, same_answers)
        self.Outputs.probabilities.send(self.story and _joint_table(self.story))

    def _show_controls(self) -> None:
        ways, counted = list(WAYS), self.on_table and bool(self._variables())
        self.way_choice.offer(
            [title for title, _ in WAYS.values()][: 2 + (self.data is not None)],
            ways.index("table" if self.on_table else self.way),
        )
        own = (tuple(self.names), self.way, tuple(self.numbers))
        presets = list(PRESETS.values())
        self.preset_choice.offer(
            ["(an example)", *PRESETS],
            presets.index(own) + 1 if own in presets and not self.on_table else 0,
        )
        wanted: dict[QWidget, bool] = dict.fromkeys(self.number_fields, not self.on_table)
        show_rows(
            self.form, wanted | dict.fromkeys(self.column_choices + self.value_choices, counted)
        )
        for field, title, value in zip(
            self.number_fields, WAYS[self.way][1], self.numbers, strict=True
        ):
            self.form.labelForField(field).setText(title)
            field.setAccessibleName(title)
            with QSignalBlocker(field):
                field.setValue(value)
        for i, field in enumerate(self.name_fields):
            name = self.names[i]
            if counted:
                var, value, name = self._event(i)
                self.column_choices[i].offer(
                    [Name(v.name).shown for v in self._variables()], self._variables().index(var)
                )
                self.value_choices[i].offer([Name(v).shown for v in var.values], value)
            field.setPlaceholderText("its name")
            if field.text() != name:
                field.setText(name)

    def command(self, command: Command) -> None:
        if command.name == "edge" and self.story is not None:
            numbers = dragged(self.story, *command.value)
            if (
                numbers != self.numbers
                and not Story.given(self.way, numbers, ("", "")).impossible()
            ):
                self.numbers, self.fractions = numbers, None
                self.rebuild()

    def _send_selection(self, rows: Ints | None) -> None:
        self.send_rows(self.data if self.on_table else None, rows)

    def report_settings(self) -> list[tuple[str, str]]:
        return list(zip("AB", self.story.names, strict=True)) if self.story else []


def _joint_table(story: Story) -> Table:
    domain = Domain(
        [
            *(DiscreteVariable(event, ("No", "Yes")) for event in "AB"),
            ContinuousVariable("Probability"),
        ]
    )
    cells = [(a, b, float(story.events.cell(bool(a), bool(b)))) for a in (1, 0) for b in (1, 0)]
    table = Table.from_list(domain, cells)
    table.name = " and ".join(story.names)
    return table
