"""Bayes' Rule."""

from functools import partial

from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from Orange.widgets import gui
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..learners.checks import Refusal
from ..learners.inspection import suspicions
from ..lessons.bayes_rule import working
from ..lessons.bayes_rule.givens import GIVENS, GivenAs
from ..lessons.bayes_rule.named_events import NamedEvents
from ..lessons.bayes_rule.state import BayesRuleState, event_columns, give_as, give_numbers
from ..lessons.state import REBUILD, RefreshScope
from ..methods.arrays import Ints
from ..views.controls import Choice, NumberField, TextField, show_rows
from ..working.inline import Inline, Name, plain, quoting
from .panelled import OWPanel

PRESETS: dict[str, tuple[tuple[str, str], GivenAs, tuple[float, float, float]]] = {
    "Socks and shoes": (("socks", "shoes"), "overlap", (0.4, 0.5, 0.3)),
    "Cough and flu": (("cough", "flu"), "overlap", (0.25, 0.15, 0.12)),
    "A rare disease": (("disease", "positive test"), "likelihoods", (0.02, 0.95, 0.05)),
}


class OWBayesRule(OWPanel):
    """The widget of the lesson on conditional probability and Bayes' theorem."""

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

    state: BayesRuleState

    def __init__(self) -> None:
        self.state = BayesRuleState.from_literals(self.stored_state)
        super().__init__()
        self.data: Table | None = None
        self.named: NamedEvents | None = None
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
        self.respond(REBUILD)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        if self.data is not None:
            self.state = self.state.replace(revealed=())
        self.data = data
        self.respond(REBUILD)

    @property
    def on_table(self) -> bool:
        """Whether the events come from the connected table."""
        return self.state.use_table and self.data is not None

    def _choose_column(self, i: int, index: int) -> None:
        self.do(self.state.choose_event(i, event_columns(self.data)[index], 0))

    def _choose_value(self, i: int, index: int) -> None:
        self.do(self.state.choose_event(i, self.state.table_event(i, self.data)[0], index))

    def _rename(self, i: int, name: str) -> None:
        names = self.state.names
        if not self.on_table:
            self.do(BayesRuleState.names.to((*names[:i], name, *names[i + 1 :])))
        elif event_columns(self.data):
            var, value, _ = self.state.table_event(i, self.data)
            self.do(self.state.choose_event(i, var, value, name))

    def _set_number(self, i: int, value: float) -> None:
        self.do(give_numbers((*self.state.numbers[:i], value, *self.state.numbers[i + 1 :])))

    def _choose_preset(self, index: int) -> None:
        if index:
            state, (names, way, numbers) = BayesRuleState, list(PRESETS.values())[index - 1]
            example = state.names.to(names) + state.way.to(way) + give_numbers(numbers)
            self.do(example + state.use_table.to(self.data is None) + state.step.to(""))

    def _choose_way(self, index: int) -> None:
        way, givens = list(GIVENS.items())[index]
        change = BayesRuleState.use_table.to(not givens.labels or self.data is None)
        if givens.labels:
            change += give_as(way, self.named) if self.named else BayesRuleState.way.to(way)
        self.do(change)

    def respond(self, effect: RefreshScope) -> None:
        if not effect:
            return
        self.Error.clear()
        self.suspect(suspicions(self.data) if self.on_table else [])
        problem: Inline | None
        try:
            named = self.state.events(self.data)
            problem = named.impossible()
        except Refusal as refusal:
            problem = str(refusal)
        self.named = None if problem else named
        self._show_controls()
        self.panel.set_tables(self.data if self.on_table and self.named else None, None)
        if self.named is None:
            self.Error.refused(plain(quoting(plain(problem or ""))))
            self.panel.show_message(problem or "")
        else:
            self.show_working(self.state.told(partial(working, self.named)))
        self.Outputs.probabilities.send(self.named and _joint_table(self.named))

    def _show_controls(self) -> None:
        state, variables = self.state, event_columns(self.data)
        counted = self.on_table and bool(variables)
        titles = [way.title for way in GIVENS.values() if way.labels or self.data is not None]
        self.way_choice.offer(titles, list(GIVENS).index("table" if self.on_table else state.way))
        own, presets = (state.names, state.way, state.numbers), list(PRESETS.values())
        preset = presets.index(own) + 1 if own in presets and not self.on_table else 0
        self.preset_choice.offer(["(an example)", *PRESETS], preset)
        wanted: dict[QWidget, bool] = dict.fromkeys(self.number_fields, not self.on_table)
        wanted |= dict.fromkeys(self.column_choices + self.value_choices, counted)
        show_rows(self.form, wanted)
        labels = GIVENS[state.way].labels
        for field, title, value in zip(self.number_fields, labels, state.numbers, strict=True):
            self.form.labelForField(field).setText(title)
            field.setAccessibleName(title)
            field.show_value(value)
        for i, field in enumerate(self.name_fields):
            name = state.names[i]
            if counted:
                var, value, name = state.table_event(i, self.data)
                names = [Name(v.name).shown for v in variables]
                self.column_choices[i].offer(names, variables.index(var))
                self.value_choices[i].offer([Name(v).shown for v in var.values], value)
            field.setPlaceholderText("its name")
            if field.text() != name:
                field.setText(name)

    def _send_selection(self, rows: Ints | None) -> None:
        self.send_rows(self.data if self.on_table else None, rows)

    def report_settings(self) -> list[tuple[str, str]]:
        return list(zip("AB", self.named.names, strict=True)) if self.named else []


def _joint_table(named: NamedEvents) -> Table:
    events = [DiscreteVariable(event, ("No", "Yes")) for event in "AB"]
    domain = Domain([*events, ContinuousVariable("Probability")])
    cells = [(a, b, float(named.events.of(bool(a), bool(b)))) for a in (1, 0) for b in (1, 0)]
    table = Table.from_list(domain, cells)
    table.name = " and ".join(named.names)
    return table
