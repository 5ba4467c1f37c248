"""Which columns the pictures draw, and the edits made to their points."""

from AnyQt.QtWidgets import QFormLayout, QSizePolicy, QWidget
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.widget import OWWidget

from ..lessons.sheet import Sheet
from ..views.controls import Choice, button
from ..working.inline import Command, Name
from .edits import Edit, fingerprint

POINT_COMMANDS = ("move", "add", "delete", "relabel")
HISTORY_COMMANDS = ("undo", "redo", "undo all")


class PictureBox(gui.OWComponent):
    across: str | None = Setting(None, schema_only=True)
    up: str | None = Setting(None, schema_only=True)
    #: Edits made on another table are kept, unused, in case that table comes back.
    edits: list[Edit] = Setting([], schema_only=True)
    edits_for: int | None = Setting(None, schema_only=True)

    def __init__(self, widget: OWWidget) -> None:
        super().__init__(widget)
        command = widget.command
        self._data: Table | None = None
        self._names: list[str] = []
        self._undone: list[Edit] = []
        self._applies = False
        #: Whether the picture's row numbers hold: from a deletion until the refit they do not.
        self.in_step = True
        self.box: QWidget = gui.vBox(widget.controlArea, "Picture")
        self.across_choice = Choice(
            "Column drawn across", lambda i: command(Command("across", self._names[i]))
        )
        self.up_choice = Choice(
            "Column drawn upwards", lambda i: command(Command("up", self._names[i]))
        )
        form = QFormLayout(verticalSpacing=3)
        form.addRow("Across", self.across_choice)
        form.addRow("Up", self.up_choice)
        self.box.layout().addLayout(form)
        self.history = gui.hBox(self.box)
        self.undo_button = button("Undo", "Undo the last edit", lambda: command(Command("undo")))
        self.redo_button = button("Redo", "Redo the edit", lambda: command(Command("redo")))
        self.reset_button = button(
            "Undo all", "Undo all edits", lambda: command(Command("undo all"))
        )
        for control in (self.undo_button, self.redo_button, self.reset_button):
            control.setSizePolicy(QSizePolicy.Ignored, QSizePolicy.Fixed)  # never widens the area
            self.history.layout().addWidget(control)
        self._show_history()

    @property
    def active_edits(self) -> list[Edit]:
        return self.edits if self._applies else []

    def set_data(self, data: Table | None) -> None:
        self._data, self._undone = data, []
        self._applies = bool(self.edits and data) and fingerprint(data) == self.edits_for
        self._show_history()

    def clear(self) -> None:
        for choice in (self.across_choice, self.up_choice):
            choice.offer([], -1)

    def show_axes(self, sheet: Sheet, across: int, up: int | None) -> None:
        self._names = [var.name for var in (*sheet.features, sheet.target)]
        names = [Name(name).shown for name in self._names]
        self.across_choice.offer(names[:-1], across)
        self.up_choice.offer(names, len(names) - 1 if up is None else up)

    def edit(self, sheet: Sheet, command: Command) -> bool:
        """Records a change to a point, and returns whether there is anything to refit."""
        if not self.in_step or self._data is None:
            return False
        target = sheet.target.name
        edit: Edit
        if command.name == "delete":
            edit, self.in_step = ("delete", command.value, {}), False
        elif command.name == "move":
            row, values = command.value
            if all(sheet.table[row][name] == value for name, value in values.items()):
                return False  # dropped where it was
            edit = ("set", row, values)
        elif target not in sheet.editable:
            return False
        elif command.name == "relabel":
            edit = ("set", command.value[0], {target: float(command.value[1])})
        else:  # a new point takes its neighbour's class, unless its place or the menu gives one
            neighbour, values, *chosen = command.value
            like = sheet.y[sheet.used[0] if neighbour is None else neighbour]
            values = {**values, target: float(chosen[0] if chosen else values.get(target, like))}
            edit = ("add", None, values)
        self.edits, self.edits_for = [*self.active_edits, edit], fingerprint(self._data)
        self._applies, self._undone = True, []
        self.pin()
        self._show_history()
        return True

    def pin(self) -> None:
        """Keeps the picture on these columns, even if the next model favours others."""
        self.across, self.up = (
            self._names[c.currentIndex()] for c in (self.across_choice, self.up_choice)
        )

    def travel(self, name: str) -> bool:
        """Undoes or redoes, and returns whether there was anything to."""
        history = [*self.active_edits, *self._undone]
        done = len(self.active_edits)
        kept = {"undo": max(done - 1, 0), "redo": min(done + 1, len(history)), "undo all": 0}[name]
        if kept == done:
            return False
        self.edits, self._undone, self.in_step = history[:kept], history[kept:], False
        self._show_history()
        return True

    def _show_history(self) -> None:
        self.history.setVisible(bool(self.active_edits or self._undone))
        for control in (self.undo_button, self.reset_button):
            control.setEnabled(bool(self.active_edits))
        self.redo_button.setEnabled(bool(self._undone))
