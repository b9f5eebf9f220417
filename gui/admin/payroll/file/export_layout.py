"""Setting the payroll file's layout, with a preview that follows each change."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QWidget

from attendance.errors import AttendanceError
from attendance.pay import codes, export_layout
from attendance.pay.export_layout import DATES, FIELDS, HOURS, ROWS, Layout
from attendance.reports.payroll import payroll_file
from attendance.reports.payroll.payroll_file import Hours
from gui.admin.sheets import Sheet
from gui.context import Context
from gui.forms import FormDialog
from gui.jobs import Work
from gui.widgets.basic import EmptyState, button, column, field, holder, label, row, scrolling
from gui.widgets.fields import Choice, check_box
from resources.language import tr

_EXAMPLE_DATE = date(2026, 3, 31)


def no_hours() -> EmptyState:
    return EmptyState("payroll", tr("No one has hours to write on these dates"), "")


class _Line(QWidget):
    """One column or pay code: whether it is written, under what name, and buttons to move it."""

    def __init__(
        self, title: str, changed: Callable[[], object], move: Callable[["_Line", int], None]
    ) -> None:
        super().__init__()
        self.tick: QCheckBox = check_box(title)
        self.name: QLineEdit = field(tr("{name} in the file").format(name=title), title)
        self.tick.setMinimumWidth(90)
        self.name.setFixedWidth(150)
        self.name.setEnabled(False)
        self.tick.toggled.connect(self.name.setEnabled)
        self.tick.clicked.connect(lambda: changed())
        self.name.textEdited.connect(lambda: changed())
        arrows = (
            button(text.format(name=title), partial(move, self, step), icon=icon, kind="quiet", bare=True)
            for text, icon, step in ((tr("Move {name} up"), "up", -1), (tr("Move {name} down"), "down", 1))
        )
        self.setLayout(row(self.tick, self.name, *arrows, spacing=2, grow=self.tick))


class _Lines(QWidget):
    """A list of columns or pay codes, to tick, rename and put in order."""

    def __init__(self, title: str, changed: Callable[[], object]) -> None:
        super().__init__()
        self.lines: dict[str, _Line] = {}
        self._changed, self._list = changed, column(spacing=2)
        self._area = scrolling(column(self._list, None, margin=(0, 0, 6, 0)))
        # It gives way to a message, so that the dialog never outgrows a small screen.
        self._area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setLayout(column(label(title, "strong"), self._area, spacing=6, grow=self._area))

    def add(self, names: Mapping[str, str | None], title_of: Callable[[str], str]) -> None:
        """Adds those that it does not have yet. One with no name is not ticked."""
        for key, name in names.items():
            if key not in self.lines:
                self.lines[key] = line = _Line(title_of(key), self._changed, self._move)
                line.tick.setChecked(name is not None)
                line.name.setText(name or title_of(key))
                line.name.setCursorPosition(0)
                self._list.addWidget(line)

    def _move(self, line: _Line, step: int) -> None:
        places = sorted(self._list.indexOf(one) for one in self.lines.values() if not one.isHidden())
        wanted = places.index(self._list.indexOf(line)) + step
        if 0 <= wanted < len(places):
            self._list.removeWidget(line)
            self._list.insertWidget(places[wanted], line)
            self._list.activate()
            self._area.ensureWidgetVisible(line, 0, 0)
            self._changed()

    def names(self) -> dict[str, str | None]:
        in_order = sorted(self.lines.items(), key=lambda pair: self._list.indexOf(pair[1]))
        return {key: line.name.text() if line.tick.isChecked() else None for key, line in in_order}


class LayoutDialog(FormDialog):
    """Opens at once, and saves the layout for every station."""

    def __init__(self, owner: QWidget, context: Context, hours: Hours, saved: Layout) -> None:
        super().__init__(
            owner, context.jobs, tr("Layout of the payroll file"), action=tr("Save the layout"), width=1240
        )
        self._hours, self._site, changed = hours, context.site, self._follow
        dates = {key: Layout(dates=key).date_text(_EXAMPLE_DATE) for key in DATES}
        self._rows = Choice(tr("Rows"), ROWS, changed).choose(saved.rows)
        self._format = Choice(tr("Hours as"), HOURS, changed).choose(saved.hours)
        self._dates = Choice(tr("Dates as"), dates, changed).choose(saved.dates)
        self._company = field(tr("Your company code"), saved.company_code, hint=tr("Your company code"))
        self._company.textEdited.connect(lambda: changed())
        self._headings = check_box(tr("Headings in the first row"), saved.headings, changed)
        self._apart = check_box(tr("Adjustments as separate codes"), saved.adjustments_apart, changed)
        self._columns = _Lines(tr("Columns, and their headings"), changed)
        self._columns.add(
            {**saved.columns, **{k: None for k in FIELDS if k not in saved.columns}}, FIELDS.__getitem__
        )
        self._codes = _Lines(tr("Pay codes, and what payroll calls them"), changed)
        self._codes.add(saved.with_codes(hours.codes).codes, codes.label)
        choices = self._rows, self._format, self._dates, self._company, self._headings, self._apart
        options = holder(column(label(tr("The file"), "strong"), *choices, None, spacing=8))
        options.setFixedWidth(260)
        top = row(options, spacing=20)
        top.addWidget(self._columns, 10)
        top.addWidget(self._codes, 11)
        self._sheet, self._notes = Sheet(tr("Preview"), no_hours()), label("", "muted", wrap=True)
        self._sheet.setFixedHeight(170)
        self.body.removeItem(self.form)
        self.body.addLayout(top, 1)
        self.body.addWidget(self._sheet)
        self.body.addWidget(self._notes)
        self.resize(1240, 680)
        self._follow()
        self.submit(self._work, lambda _: context.changed.emit())

    def _read(self) -> Layout:
        layout = Layout(
            self._rows.value,
            self._format.value,
            self._dates.value,
            self._headings.isChecked(),
            self._apart.isChecked(),
            self._company.text(),
            {key: name for key, name in self._columns.names().items() if name is not None},
            self._codes.names(),
        )
        return layout.with_codes(())

    def _follow(self) -> None:
        """Shows the fields that the choices need, and the file that they give."""
        layout = self._read()
        is_wide = layout.rows == "person"
        self._codes.add(layout.codes, codes.label)
        for code, line in self._codes.lines.items():
            line.setHidden(code not in layout.codes)
        lines = self._columns.lines
        lines["code"].setHidden(is_wide)
        lines["hours"].name.setHidden(is_wide)
        lines["hours"].tick.setText(tr("Hours: a column for each pay code") if is_wide else FIELDS["hours"])
        self._dates.setHidden(not layout.columns.keys() & {"first", "last"})
        self._company.setHidden("fixed" not in layout.columns)
        try:
            table = payroll_file.lay_out(self._hours, layout).table
        except AttendanceError as error:
            self.problem.say(str(error))
            self._notes.hide()
            self._sheet.setEnabled(False)
            return
        self.problem.say("")
        self._sheet.setEnabled(True)
        self._notes.show()
        # Emptied first, so that the columns fit the new text.
        self._sheet.set_rows([])
        self._sheet.put(replace(table, rows=table.rows[:50]))
        self._notes.setText(" ".join(table.note.splitlines()))

    def _work(self) -> Work[None]:
        site, layout = self._site, self._read()
        return lambda _: export_layout.save(site, layout)
