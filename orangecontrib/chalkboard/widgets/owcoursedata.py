"""Course Data."""

from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem
from Orange.data import Table
from Orange.widgets.settings import Setting
from Orange.widgets.widget import Output, OWWidget

from ..datasets import load_dataset
from ..datasets.catalogue import CATALOGUE
from ..views.controls import label


class OWCourseData(OWWidget):
    """The widget that sends one of the bundled tables."""

    name = "Course Data"
    description = "The course's tables, each with what it teaches. They need no network."
    icon = "icons/CourseData.svg"
    priority = 0
    keywords = "course data, chalkboard, datasets, golf, fish, inbox, example, file"
    want_main_area = False
    buttons_area_orientation = None

    class Outputs:
        data = Output("Data", Table, default=True)
        test_data = Output("Test Data", Table)

    dataset: str = Setting("golf", schema_only=True)

    def __init__(self) -> None:
        super().__init__()
        self.list = QTreeWidget(
            accessibleName="The tables", rootIsDecorated=False, alternatingRowColors=True
        )
        self.list.setHeaderLabels(["Table", "What it teaches", "Rows × features", "Kind"])
        for entry in CATALOGUE.values():
            self.list.addTopLevelItem(
                QTreeWidgetItem([entry.name, entry.teaches, entry.size, entry.kind])
            )
        self.list.header().setSectionResizeMode(QHeaderView.ResizeToContents)
        self.credit = label(wrap=True)
        self.credit.setAlignment(Qt.AlignTop)
        self.credit.setTextInteractionFlags(Qt.TextSelectableByMouse)
        self.credit.setMinimumHeight(4 * self.fontMetrics().height())
        self.controlArea.layout().addWidget(self.list, 1)
        self.controlArea.layout().addWidget(self.credit)
        self.list.currentItemChanged.connect(lambda item, _: self._choose(item.text(0)))
        self.list.setCurrentItem(self.list.topLevelItem(list(CATALOGUE).index(self.dataset)))
        line = self.fontMetrics().height()
        self.resize(53 * line, (len(CATALOGUE) + 12) * line)

    def _choose(self, name: str) -> None:
        self.dataset, entry = name, CATALOGUE[name]
        self.credit.setText(
            entry.credit + f" The Test Data output has {entry.test}." * bool(entry.test)
        )
        self.Outputs.data.send(load_dataset(name))
        self.Outputs.test_data.send(load_dataset(entry.test) if entry.test else None)

    def send_report(self) -> None:
        entry = CATALOGUE[self.dataset]
        self.report_items(
            [
                ("Table", entry.name),
                ("Teaches", entry.teaches),
                ("Size", entry.size),
                ("Origin", entry.credit),
            ]
        )
