"""Finding someone on the roster."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from attendance.access import pins
from attendance.faces import samples
from attendance.people import search
from attendance.people.roster import Person
from gui.context import Context
from gui.widgets.basic import EmptyState, column, field
from gui.widgets.tables import Column, Table
from resources.language import tr


class PersonPicker(QWidget):
    """A searchable list of people, with those who have neither a face nor a PIN first. Archived people are left out."""

    loaded = Signal(int)
    """Emitted with the number of people, once they are listed."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._searchable: list[search.Entry] = []
        self._enrolled: dict[str, int] = {}
        self.search = field(tr("Search"), hint=tr("Search by name, ID or department"))
        columns = [
            Column[Person](tr("ID"), lambda person: person.person_id, 110),
            Column[Person](tr("Name"), lambda person: person.name),
            Column[Person](tr("Department"), lambda person: person.department, 160),
            Column[Person](
                tr("Face"), lambda p: tr("Enrolled") if p.uuid in self._enrolled else tr("Not yet"), 110
            ),
        ]
        empty = EmptyState("search", tr("No one found"), tr("Try fewer letters."))
        self.table = Table(tr("Roster"), columns, empty=empty, identity=lambda person: person.uuid)
        self.setLayout(column(self.search, self.table))
        self.search.textChanged.connect(self._filter)

    @property
    def anyone_waits(self) -> bool:
        """Whether someone on the roster has no face yet."""
        return any(entry.person.uuid not in self._enrolled for entry in self._searchable[:1])

    def load(self) -> None:
        site = self._context.site

        def read(_: object) -> tuple[dict[str, int], list[search.Entry]]:
            counts, with_pin = samples.sample_counts(site), pins.holders(site)

            def rank(entry: search.Entry) -> tuple[bool, bool]:
                return entry.person.uuid in counts, entry.person.uuid in with_pin

            return counts, sorted(search.names(site), key=rank)

        def show(found: tuple[dict[str, int], list[search.Entry]]) -> None:
            self._enrolled, self._searchable = found
            self.table.clearSelection()
            self._filter()
            self.loaded.emit(len(self._searchable))

        self._context.jobs.load(self, read, show)

    def _filter(self) -> None:
        found = search.search(self._searchable, self.search.text(), lambda entry: entry.words)
        self.table.set_rows([entry.person for entry in found])
        if len(found) == 1 and self.search.text():
            self.table.selectRow(0)
