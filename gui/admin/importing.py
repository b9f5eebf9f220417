"""The dialog that imports a file. It asks how to read the file, and shows a preview."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QWidget

from attendance import reports
from attendance.classes.terms import Term
from attendance.errors import AttendanceError
from attendance.imports import columns
from attendance.imports.bad_rows import BadRow, BadRows
from attendance.imports.columns import ColumnsNeeded, Format, Options, SheetNeeded
from attendance.imports.dates import DateOrder, DateOrderNeeded
from attendance.imports.directions import Direction, DirectionsNeeded
from attendance.people.roster import Person
from attendance.progress import Progress
from gui.admin.past_imports import PastImports, WrappingSheet
from gui.admin.views import View
from gui.forms import FormDialog
from gui.jobs import Work, message_for
from gui.text import escape_shortcuts, isolated
from gui.widgets.basic import Banner, button, column, holder, label, row, scrolling
from gui.widgets.date_fields import DateField
from gui.widgets.dialogs import Form, file_to_open
from gui.widgets.fields import Choice, check_box
from gui.widgets.tables import Column, WrappingTable
from gui.widgets.words import day_text, with_name
from resources.language import tr, trn

_MOST_NOTES = 3
_MOST_NUMBERS = 10
_ENCODINGS = {
    None: tr("Automatic"),
    "utf-8": "UTF-8",
    "cp1252": tr("Western European"),
    "cp1250": tr("Central European"),
    "cp1251": tr("Cyrillic"),
    "cp1253": tr("Greek"),
    "cp1254": tr("Turkish"),
    "cp1255": tr("Hebrew"),
    "cp1256": tr("Arabic"),
    "cp1257": tr("Baltic"),
    "cp1258": tr("Vietnamese"),
    "gb18030": tr("Chinese, simplified"),
    "big5": tr("Chinese, traditional"),
    "cp932": tr("Japanese"),
    "cp949": tr("Korean"),
}
_DIRECTIONS: dict[Direction | None, str] = {
    None: tr("Choose…"),
    "in": tr("In"),
    "out": tr("Out"),
    "unspecified": tr("No direction"),
}


@dataclass(frozen=True)
class Answers:
    """What the user has chosen in the dialog."""

    options: Options
    zeros: bool
    """Whether to ignore leading zeros."""
    skip_bad: bool
    since: date
    term: Term | None


@dataclass(frozen=True)
class Plan:
    """What importing would do."""

    table: reports.Table
    summary: str
    notes: list[str]
    proposals: Mapping[str, Person]
    """IDs in the file that differ from a known person's only by leading zeros."""
    apply: Callable[[Collection[str]], Work[str]]
    """Takes the accepted proposals, on the GUI thread, and returns work that imports and gives a message."""
    skipped: Sequence[BadRow]
    starts: str = ""
    """The label for the date in ``Answers.since``, if the file needs one."""


@dataclass
class _Reading:
    headers: list[str] = field(default_factory=list)
    found: dict[str, int] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    meanings: dict[DateOrder, date] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    """Those in the direction column whose meaning must be asked."""
    code_page: str = ""
    """Set if it was guessed."""
    headless: bool = False
    problem: str = ""
    bad: Sequence[BadRow] = ()
    plan: Plan | None = None


def ask_for_file(owner: QWidget, title: str) -> Path | None:
    kinds = tr("Tables") + " (*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods);;" + tr("All files") + " (*)"
    return file_to_open(owner, title, kinds)


class ImportDialog(FormDialog):
    """Previews and imports a file. ``plan`` runs in a job.

    An import ``for_classes`` asks for its term, and is not among those that can be undone.
    """

    def __init__(
        self,
        view: View,
        path: Path,
        kind: Format,
        fields: Mapping[str, str],
        plan: Callable[[Answers, Progress], Plan],
        *,
        for_classes: bool = False,
    ) -> None:
        super().__init__(
            view, view.jobs, with_name(tr("Import {name}"), path.name), action=tr("Import"), width=1160
        )
        self._path, self._kind, self._make_plan = path, kind, plan
        self._plan: Plan | None = None
        self._headers: list[str] = []
        self._headless = False
        self._chosen: dict[str, int | None] = {}
        self._words: dict[str, Choice[Direction | None]] = {}
        self._shown_bad: Sequence[BadRow] = ()
        self._skipped: Sequence[BadRow] = ()
        """The bad rows that the user has seen and chosen to skip."""
        self.side = side = Form()
        self._sheet: Choice[str | None] = side.add(tr("Sheet"), Choice("", {None: ""}, self._sheet_chosen))
        self._order: Choice[DateOrder | None] = side.add(
            tr("The date means"), Choice("", {None: ""}, self._read)
        )
        terms: dict[Term | None, str] = {term: term.name for term in view.page.basics.terms}
        terms = terms if view.page.basics.planned_term else {None: tr("No term"), **terms}
        self._term = side.add(
            tr("For the term"), Choice("", terms, self._read).choose(view.page.basics.planned_term)
        )
        side.setRowVisible(self._term, for_classes and any(terms))
        self._fields: dict[str, Choice[int | None]] = {
            name: side.add(title, Choice("", {None: ""}, lambda name=name: self._column_chosen(name)))  # type: ignore[misc]
            for name, title in fields.items()
        }
        self._encoding = side.add(tr("Alphabet"), Choice("", _ENCODINGS, self._read))
        side.setRowVisible(self._encoding, path.suffix.lower() not in (".xlsx", ".xls", ".ods"))
        for rare in (self._sheet, self._order):
            side.setRowVisible(rare, False)
        area = scrolling(column(label(tr("Which column is which"), "strong"), side, None))
        area.setFixedWidth(340)
        self._said, self._preview = Banner(), WrappingSheet(tr("Preview"))
        self._zeros = check_box("", changed=self._read)
        self._zeros.hide()
        self._since, self._since_label = DateField(view.today), label("")
        self._previewed_since = view.today
        self._since.dateChanged.connect(self._read)
        self._starts = holder(row(self._since_label, self._since, None))
        bad_columns: list[Column[BadRow]] = [
            Column(tr("Row"), lambda bad: str(bad.number), 70, right=True, order=lambda bad: bad.number),
            Column(tr("What is wrong"), lambda bad: bad.cause[:1].upper() + bad.cause[1:], 440),
            Column(tr("In the file"), lambda bad: bad.text, 190),
        ]
        self._bad = WrappingTable(tr("Bad rows"), bad_columns)
        self._skip = button(tr("Skip these rows"), self._skip_bad_rows, kind="primary")
        self.buttons.addWidget(self._skip)
        for part in (self._starts, self._bad, self._skip):
            part.hide()
        past = button(tr("Undo an earlier import…"), lambda: self._open_past_imports(view))
        self.buttons.insertWidget(0, past)
        past.setVisible(not for_classes)
        area.setMinimumHeight(440)
        right = column(self._said, self._zeros, self._starts, self._preview, self._bad, spacing=8)
        self.body.insertLayout(0, row(area, right, spacing=20), 1)
        next(iter(self._fields.values())).setFocus()
        self._read()
        self.submit(self._work, view.saved)

    def _work(self) -> Work[str] | str:
        assert self._plan
        # Reading the field takes in a date that was still being typed, and starts a new preview.
        if self._previewed_since != self._since.value:
            return tr("The date has changed. Look at the preview, and then import.")
        work = self._plan.apply(list(self._plan.proposals) if self._zeros.isChecked() else [])
        count = len(self._plan.skipped)
        skipped = " " + tr("Bad rows skipped: {count:,}.").format(count=count) if count else ""
        return lambda progress: work(progress) + skipped

    def _skip_bad_rows(self) -> None:
        self._skipped = self._shown_bad
        self._read()

    def _open_past_imports(self, view: View) -> None:
        if not self._job:
            self.reject()
            view.page.open(PastImports(view.page))

    def _sheet_chosen(self) -> None:
        self._chosen.clear()
        self._forget_words()
        self._read()

    def _column_chosen(self, name: str) -> None:
        # With a header, the other columns are left for the importer to guess, since it checks only its own guesses.
        for said in self._fields if self._headless else [name]:
            self._chosen[said] = self._fields[said].value
        if name == "direction":
            self._forget_words()
        self._read()

    def _forget_words(self) -> None:
        while self._words:
            self.side.removeRow(self._words.popitem()[1])

    def _ask_about(self, words: list[str]) -> None:
        for word in words:
            if word not in self._words:
                title = tr("“{word}” means").format(word=word[:16])
                self._words[word] = self.side.add(title, Choice("", _DIRECTIONS, self._read))

    def _options(self) -> Options:
        named = {name: self._headers[at].strip() for name, at in self._chosen.items() if at is not None}
        # A first row that looks like data must not be taken for a header, and so lost.
        by_number = any(
            not h or any(map(str.isdigit, h)) or self._headers.count(h) > 1 for h in named.values()
        )
        wanted = {
            name: "" if at is None else str(at + 1) if by_number else named[name]
            for name, at in self._chosen.items()
        }
        ways = {word: way for word, choice in self._words.items() if (way := choice.value)}
        return Options(wanted, self._order.value, self._sheet.value, self._encoding.value, ways)

    def _read(self) -> None:
        options, agreed = self._options(), {*self._skipped}
        answers = Answers(options, self._zeros.isChecked(), bool(agreed), self._since.value, self._term.value)
        self._previewed_since = answers.since

        def work(progress: Progress) -> _Reading:
            read = _Reading()
            try:
                layout = columns.find(self._path, self._kind, options)
                read.headers, read.found = layout.headers, layout.columns
                read.headless, read.code_page = not layout.header_row, layout.reading.code_page
                plan = self._make_plan(answers, progress)
                # Another choice of columns may have spoilt rows that the user has not seen.
                if not agreed.issuperset(plan.skipped):
                    raise BadRows(plan.skipped)
                read.plan = plan
            except BadRows as found:
                read.bad = found.rows
                read.problem = trn(
                    "{count:,} row cannot be imported. Mend the file and import it again, or skip that row.",
                    "{count:,} rows cannot be imported. Mend the file and import it again, or skip them.",
                    len(found.rows),
                )
            except ColumnsNeeded as doubt:
                read.headers, read.found = doubt.headers, {}
                read.problem = tr("Rollbook cannot tell which column is which. Choose them on the left.")
            except SheetNeeded as doubt:
                read.sheets = doubt.sheets
                read.problem = tr("This file has several sheets. Choose one on the left.")
            except DateOrderNeeded as doubt:
                question = tr(
                    "The date {example} can be read in more than one way. Say on the left what it means."
                )
                read.meanings, read.problem = doubt.meanings, question.format(example=doubt.example)
            except DirectionsNeeded as doubt:
                read.words = doubt.words
                read.problem = doubt.cause + " " + tr("Say on the left what each means.")
            except AttendanceError as error:
                read.problem = message_for(error)
            return read

        self.ok.setEnabled(False)
        self._jobs.load(self, work, self._show, title=tr("Reading the file…"), failed=self.problem.say)

    def _show(self, read: _Reading) -> None:
        self._plan, self._headers = read.plan, read.headers or self._headers
        self._headless |= read.headless
        headers = {at: text.strip() or str(at + 1) for at, text in enumerate(self._headers)}
        for name, choice in self._fields.items():
            choice.offer({None: tr("Not in the file"), **headers})  # type: ignore[dict-item]
            choice.choose(read.found.get(name, self._chosen.get(name)))
        if read.sheets:
            self._sheet.offer({None: tr("Choose…"), **{name: name for name in read.sheets}})
        if read.meanings:
            meanings = {order: day_text(day, "d MMMM yyyy") for order, day in read.meanings.items()}
            self._order.offer({None: tr("Choose…"), **meanings})  # type: ignore[dict-item]
        for rare, needed in ((self._sheet, read.sheets), (self._order, read.meanings)):
            if needed:
                self.side.setRowVisible(rare, True)
        self._ask_about(read.words)
        self._preview.put(read.plan.table if read.plan else reports.Table("", "", (), []))
        self.ok.setEnabled(read.plan is not None)
        self._shown_bad = read.bad
        self._bad.set_rows(read.bad)
        for part in (self._bad, self._skip, self._preview, self.ok):
            part.setVisible(bool(read.bad) == (part in (self._bad, self._skip)))
        if read.plan:
            self._describe(read.plan, read.code_page)
        else:
            self._said.say(read.problem, "warning")

    def _describe(self, plan: Plan, code_page: str) -> None:
        notes = plan.notes[:_MOST_NOTES]
        if more := len(plan.notes) - len(notes):
            notes.append(
                trn("And {count:,} more note like these.", "And {count:,} more notes like these.", more)
            )
        if code_page:
            text = tr(
                "The alphabet was guessed: {name}. If the text looks wrong, choose another on the left."
            )
            notes.insert(0, text.format(name=_ENCODINGS.get(code_page, code_page)))
        if plan.skipped:
            numbers = ", ".join(str(bad.number) for bad in plan.skipped[:_MOST_NUMBERS])
            text = tr("Bad rows to be skipped: {count:,} ({numbers}).")
            notes.insert(
                0,
                text.format(
                    count=len(plan.skipped), numbers=numbers + "…" * (len(plan.skipped) > _MOST_NUMBERS)
                ),
            )
        self._starts.setVisible(bool(plan.starts))
        self._since_label.setText(plan.starts)
        self._since.setAccessibleName(plan.starts)
        self._said.say("\n".join([plan.summary, *notes]), "info")
        self._zeros.setVisible(bool(plan.proposals))
        for typed, person in list(plan.proposals.items())[:1]:
            text = tr("Ignore leading zeros, so that {typed} is {known}, {name} ({count:,} in all)").format(
                typed=typed,
                known=person.person_id,
                name=isolated(person.name[:24]),
                count=len(plan.proposals),
            )
            self._zeros.setText(escape_shortcuts(text))
            self._zeros.setAccessibleName(text)
