"""Worksheet."""

from functools import partial
from typing import ClassVar

from AnyQt.QtWidgets import QFormLayout, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..learners.checks import Refusal
from ..learners.inspection import suspicions
from ..methods.threads import Progress
from ..saving import FORMATS
from ..views.controls import Choice, NumberField, TextField, button, check_box, choice_of, show_rows
from ..views.handout_dialog import ask_for_file
from ..working.inline import Command
from ..working.steps import Page
from ..worksheets import DIFFICULTIES, MAX_VARIANTS, Worksheet, new_seed
from ..worksheets.practice import check_at, next_topic, practice_problem, progress, working_of
from ..worksheets.problem import Problem
from ..worksheets.topics import TOPICS
from .panelled import OWPanel
from .preview import Previewer

MODES = {False: "Set homework", True: "Practise"}


class OWWorksheet(OWPanel):
    name = "Worksheet"
    description = "Homework variants with worked keys, and practice with feedback."
    icon = "icons/Worksheet.svg"
    priority = 100
    keywords = "worksheet, chalkboard, homework, exam, practice, quiz, moodle, exercises"

    class Inputs:
        data = Input("Data", Table)

    class Outputs:
        table = Output("Problem Data", Table, default=True)
        query = Output("Problem's Question", Table, explicit=True)

    class Error(OWWidget.Error):
        refused = Msg("{}")

    class Information(OWWidget.Information):
        seedless = Msg("A workflow saved in Practise does not hold the homework's seed.")
        new_seed = Msg(
            "This seed is new. For sheets that you have set, type the seed on their key."
        )

    class Warning(OWPanel.Warning):
        made_up = Msg(
            "Data has no rows and columns that suit this problem, so its table is made up."
        )

    practising: bool = Setting(False, schema_only=True)
    topics: list[str] = Setting(list(TOPICS), schema_only=True)
    difficulty: str = Setting("medium", schema_only=True)
    #: The homework's seed is None in Practise, so that a workflow for students does not hold it.
    seed: int | None = Setting(None, schema_only=True)
    practice_seed: int | None = Setting(None, schema_only=True)
    variants: int = Setting(1, schema_only=True)
    heading: str = Setting("Homework", schema_only=True)
    #: The problem on show while setting homework.
    topic: str = Setting("conditional", schema_only=True)
    variant: int = Setting(1, schema_only=True)
    #: In practice: the problems so far, this one's topic, and its blanks that have counted.
    turn: int = Setting(0, schema_only=True)
    practised: str = Setting("", schema_only=True)
    counted: list[str] = Setting([], schema_only=True)
    scores: dict[str, tuple[int, int]] = Setting({}, schema_only=True)

    FORMAT_1: ClassVar[dict[str, object]] = {"seed": 1}

    def __init__(self) -> None:
        super().__init__()
        #: Format 1 practised on the homework's seed, which still makes the problem on show.
        self._opening_seed = self.seed if self.practising else None
        self._seed_is_new = self.practising and self.seed is None
        if self.practice_seed is None:
            self.practice_seed = new_seed()
        self.data: Table | None = None
        self.problem: Problem | None = None
        self._counts_for = ""
        self.panel.rows.asks = False
        self.panel.answers.judged.connect(self._judged)
        self.panel.answers.gave_up.connect(self._gave_up)
        self.maker = Previewer(self)
        self.maker.ready.connect(self._show)
        self.mode_choice = choice_of("What to do", MODES, self.practising, self._set_mode)
        self.controlArea.layout().addWidget(self.mode_choice)
        box = gui.vBox(self.controlArea, "Topics").layout()
        self.topic_boxes = {
            key: check_box(title, title, partial(self._tick, key), key in self.topics)
            for key, (title, _) in TOPICS.items()
        }
        for control in self.topic_boxes.values():
            box.addWidget(control)
        self._add_form()
        self.next_button = button(
            "Next problem", "Next problem", lambda: self.command(Command("next"))
        )
        self.reset_button = button("Start afresh", "Forget my scores", self._forget)
        self.save_buttons = {
            what: button(f"Save {what}…", f"Save {what}", partial(self.save, what))
            for what in ("sheets", "keys", "for Moodle")
        }
        for control in (self.next_button, self.reset_button, *self.save_buttons.values()):
            self.controlArea.layout().addWidget(control)
        self.finish_layout()
        self.handout_button.hide()
        self.remake()

    def _add_form(self) -> None:
        self.form = QFormLayout(verticalSpacing=3)
        gui.widgetBox(self.controlArea, "Problems", orientation=self.form)
        setter = partial(partial, self._set)
        titles = {name: name for name in DIFFICULTIES}
        self.difficulty_choice = choice_of(
            "Difficulty", titles, self.difficulty, setter("difficulty")
        )
        seed = new_seed() if self.seed is None else self.seed
        self.seed_field = NumberField("Seed", 0, 10**9, 1, seed, setter("seed"))
        self.variants_field = NumberField(
            "Number of variants", 1, MAX_VARIANTS, 1, self.variants, setter("variants")
        )
        self.title_field = TextField("Title of the sheets")
        self.title_field.setText(self.heading)
        self.title_field.textEdited.connect(partial(setattr, self, "heading"))
        self.topic_choice = Choice("Topic on show", lambda i: self._set("topic", self.topics[i]))
        self.variant_field = NumberField(
            "Variant on show", 1, self.variants, 1, self.variant, setter("variant")
        )
        self.variant_field.setPrefix("variant ")
        self.teachers = (
            self.seed_field,
            self.title_field,
            self.variants_field,
            self.topic_choice,
            self.variant_field,
        )
        fields = self.difficulty_choice, *self.teachers
        for title, field in zip(
            ("Difficulty", "Seed", "Title", "Variants", "Show", "of"), fields, strict=True
        ):
            self.form.addRow(title, field)

    @Inputs.data
    def set_data(self, data: Table | None) -> None:
        self.data = data
        self.remake()

    def _set(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self.counted = []
        self.remake()

    def _set_mode(self, practising: bool) -> None:
        self.practising, self.step_key = practising, ""
        self.panel.try_first.setChecked(practising)
        self.remake()
        self.Information.seedless(shown=practising)
        self.Information.new_seed(shown=self._seed_is_new and not practising)

    def _tick(self, topic: str, on: bool) -> None:
        self.topics = [key for key in TOPICS if (on if key == topic else key in self.topics)]
        self.remake()

    def _forget(self) -> None:
        self.scores = {}
        self.command(Command("next"))

    def worksheet(self) -> Worksheet:
        return Worksheet(
            self.topics,
            self.difficulty,
            (self._opening_seed or self.practice_seed) if self.practising else self.seed,
            self.variants,
            self.data,
            self.heading or "Homework",
        )

    def remake(self) -> None:
        self.maker.stop()
        self.clear_messages()
        self.seed = None if self.practising else round(self.seed_field.value())
        wanted: dict[QWidget, bool] = dict.fromkeys(self.teachers, not self.practising)
        show_rows(self.form, wanted)
        self.variant_field.setMaximum(self.variants)
        for control in (self.next_button, self.reset_button):
            control.setVisible(self.practising)
        for control in self.save_buttons.values():
            control.setVisible(not self.practising)
        if self.practising:
            self.panel.try_first.setChecked(True)
        self.panel.try_first.setEnabled(not self.practising)
        try:
            sheets = self.worksheet()
        except Refusal as refusal:
            self.Error.refused(str(refusal))
            self.panel.show_message(str(refusal))
            self._send(None)
            return
        self.suspect([] if self.data is None else suspicions(self.data))
        self.topic = self.topic if self.topic in self.topics else self.topics[0]
        if self.practised not in self.topics:
            self.practised, self.counted = next_topic(self.topics, self.scores, ""), []
        self.topic_choice.offer(
            [TOPICS[key][0] for key in self.topics], self.topics.index(self.topic)
        )
        topic, variant, practised, turn = self.topic, self.variant, self.practised, self.turn

        def make(_progress: Progress, practising: bool = self.practising) -> tuple[str, Problem]:
            return (
                practice_problem(sheets, practised, turn)
                if practising
                else (topic, sheets.problem(topic, variant))
            )

        self.setInvalidated(True)
        self.maker.ask(make)

    def _show(self, made: tuple[str, Problem]) -> None:
        self._counts_for, problem = made
        self._send(problem)
        self.Warning.made_up(
            shown=self.data is not None
            and not problem.sampled
            and problem.title != "Knowledge check"
        )
        scores = Page("progress", "How am I doing?", lambda: progress(self.topics, self.scores))
        self.panel.show_working(
            working_of(problem, scores if self.practising else None), self.step_key
        )

    def _send(self, problem: Problem | None) -> None:
        self.problem = problem
        self.panel.set_tables(problem and problem.table, None)
        for control in (*self.save_buttons.values(), self.next_button):
            control.setEnabled(problem is not None)
        self.Outputs.table.send(problem and problem.table)
        self.Outputs.query.send(problem and problem.query)
        self.setInvalidated(False)

    def _judged(self, key: str, right: bool) -> None:
        asked = [ask.key for ask in self.problem.asks] if self.problem else []
        if self.practising and key in asked and key not in self.counted:
            self.counted = [*self.counted, key]
            before = self.scores.get(self._counts_for, (0, 0))
            self.scores = {**self.scores, self._counts_for: (before[0] + right, before[1] + 1)}

    def _gave_up(self) -> None:
        for key in self.panel.revealed:
            self._judged(key, False)

    def command(self, command: Command) -> None:
        """The solution's own links, such as those that change a setting, do nothing here."""
        if command.name == "next" and self.topics:
            if check_at(self.topics, self.turn) is None:  # or else the topic is still to come
                skipped = not self.counted
                self.practised = next_topic(self.topics, self.scores, self.practised, skipped)
            self._opening_seed = None
            self.turn, self.counted, self.step_key = self.turn + 1, [], ""
            self.remake()

    def save(self, what: str) -> None:
        if self.panel.keys.was_refused:
            return
        sheets, formats = (
            self.worksheet(),
            {".xml": "Moodle XML"} if what == "for Moodle" else FORMATS,
        )
        name = {"sheets": "homework", "keys": "homework-key", "for Moodle": "homework-moodle"}[what]
        if path := ask_for_file(self, self.saver.folder / name, formats):
            self.saver.start(path, partial(sheets.save, path, what == "keys"))

    def report_settings(self) -> list[tuple[str, str]]:
        return [
            ("Difficulty", self.difficulty),
            ("Seed", "" if self.practising else str(self.seed)),
        ]

    def onDeleteWidget(self) -> None:
        self.maker.shutdown()
        super().onDeleteWidget()
