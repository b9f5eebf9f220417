"""The list of a period's time cards, and one card, where each is approved and saved as a PDF."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from textwrap import fill

from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from attendance.access.rights import Right
from attendance.clock import hours_and_minutes
from attendance.pay import codes
from attendance.people.roster import Person
from attendance.progress import Progress
from attendance.site import Site
from attendance.time_cards import approvals, cards
from attendance.time_cards.cards import Card, State
from attendance.time_cards.layout import LEGEND, Layout, Line, layout
from gui.admin.payroll.day import open_day
from gui.admin.payroll.period_picker import PeriodPicker, Span, span_text
from gui.admin.sheets import file_name
from gui.admin.views import AdminPage, View, job
from gui.sync import FACES_AND_PINS
from gui.text import isolated
from gui.theme import Tone
from gui.widgets.basic import Banner, EmptyState, button, label, row
from gui.widgets.dialogs import confirm, file_to_save, tell
from gui.widgets.fields import Choice, department_options, row_button, search_field
from gui.widgets.tables import Column, Index, Table, WrappingTable
from gui.widgets.words import person_columns, with_name
from resources.language import tr, trn

_ICONS: dict[State, tuple[str, str]] = {
    "approved": ("success", "success"),
    "changed": ("warning", "warning"),
    "exceptions": ("question", "warning"),
    "not over": ("clock", "muted"),
    "ready": ("circle", "muted"),
}
_TONES: dict[State, Tone] = {"approved": "success", "changed": "warning", "exceptions": "warning"}
_YOUR_OWN = tr("This is your own time card, so someone else must approve it.")


def _hours_column(title: str, minutes: Callable[[Card], int], width: int = 100) -> Column[Card]:
    return Column(
        title, lambda card: hours_and_minutes(n) if (n := minutes(card)) else "", width, True, minutes
    )


def card_columns() -> list[Column[Card]]:
    def overtime(card: Card) -> int:
        return card.worked - card.minutes.get(codes.REGULAR, 0)

    return [
        *person_columns(lambda card: card.person),
        _hours_column(tr("Worked"), lambda card: card.worked),
        _hours_column(tr("Of which overtime"), overtime, 156),
        _hours_column(tr("To pay"), lambda card: card.paid),
        Column(tr("Status"), lambda card: card.status, 370, icon=lambda card: _ICONS[card.state]),
    ]


def _save(view: View, chosen: Sequence[Card]) -> None:
    """Saves cards as a PDF, exactly as they are listed."""
    whose = chosen[0].person.name if len(chosen) == 1 else ""
    name = file_name(f"{tr('Time card') if whose else tr('Time cards')} {chosen[0].first} {whose}")
    if not (path := file_to_save(view, tr("Save"), f"{name}.pdf", f"{tr('PDF')} (*.pdf)")):
        return
    site = view.site

    def work(progress: Progress) -> str:
        from gui.pdf import time_cards

        return time_cards.save([layout(site, card) for card in chosen], path, progress)

    def done(warning: str) -> None:
        saved = with_name(tr("Saved {name}."), path.name)
        tell(view, saved, warning) if warning else view.context.toast(saved)

    view.jobs.run(view, work, done, title=tr("Saving…"))


def _approve(view: View, chosen: Sequence[Card]) -> None:
    def done(_: object) -> None:
        view.saved(trn("Approved {count:,} time card.", "Approved {count:,} time cards.", len(chosen)))

    def failed(message: str) -> None:
        view.refresh()
        tell(view, tr("Not approved"), message)

    view.jobs.run(view, partial(approvals.approve, view.site, chosen), done, failed=failed)


class CardsView(View):
    unshown = FACES_AND_PINS

    def __init__(self, page: AdminPage, period: PeriodPicker) -> None:
        super().__init__(page)
        self._period = period
        self._cards: list[Card] = []
        self._search = search_field(self._filter)
        self._search.setMinimumWidth(230)
        self._team = Choice(tr("Department"), department_options(page.basics.departments), self._filter)
        shown = {None: tr("All cards"), False: tr("Not approved"), True: tr("Approved")}
        self._approved = Choice(tr("Show"), shown, self._filter)
        empty = EmptyState("payroll", tr("No time cards"), tr("No one matches in this pay period."))
        self.table = Table(
            tr("Time cards"), card_columns(), empty=empty, many=True, identity=lambda card: card.person.uuid
        )
        self.table.chosen.connect(self._open)
        self._count = label("", "muted")
        self._some = button(tr("Approve"), lambda: _approve(self, self._ready(self.table.selected())))
        self._all = button(tr("Approve all that are ready…"), self._approve_all, icon="check", kind="primary")
        self._pdf = button(tr("Save all as PDF…"), lambda: _save(self, self.table.rows), icon="print")
        self.table.selection_changed.connect(self._enable)
        self.offer(self._pdf, self._all)
        opening = row_button(self.table, tr("Open the card"), self._open, icon="file")
        self.stack(row(self._search, self._team, self._approved, None))
        self.stack(self.table, row(opening, self._some, None, self._count))
        self._enable()

    def refresh(self) -> None:
        site, span = self.site, self._period.span
        if self._cards and (self._cards[0].first, self._cards[0].last) != span:
            # Another period's cards must not be there to approve while these load.
            self._show([])
        self.load(lambda progress: cards.between(site, *span, progress=progress), self._show)

    def _show(self, found: list[Card]) -> None:
        self._cards = found
        self._team.offer(department_options(self.page.basics.departments))
        self._filter()

    def _filter(self) -> None:
        words, team = self._search.text().strip().casefold(), self._team.value
        self.table.set_rows(
            [
                card
                for card in self._cards
                if team in (None, card.person.department)
                and self._approved.value in (None, card.is_approved)
                and words in f"{card.person.person_id} {card.person.name}".casefold()
            ]
        )
        approved = sum(card.is_approved for card in self._cards)
        text = tr("{approved:,} of {count:,} approved").format(approved=approved, count=len(self._cards))
        self._count.setText(text if self._cards else "")

    def _ready(self, among: Sequence[Card]) -> list[Card]:
        return [card for card in among if card.is_ready and self.may(Right.CORRECT, card.person)]

    def _enable(self) -> None:
        self._some.setEnabled(bool(self._ready(self.table.selected())))
        self._all.setEnabled(bool(self._ready(self.table.rows)))
        self._pdf.setEnabled(bool(self.table.rows))

    def _approve_all(self) -> None:
        ready = self._ready(self.table.rows)
        title = trn("Approve {count:,} time card?", "Approve {count:,} time cards?", len(ready))
        text = tr("You approve their hours for {dates}. If a card changes later, its approval is withdrawn.")
        text = text.format(dates=span_text(*self._period.span))
        if left := len(approvals.unapproved(self.table.rows)) - len(ready):
            text += " " + trn(
                "That leaves {count:,} that is not ready, or is your own.",
                "That leaves {count:,} that are not ready, or are your own.",
                left,
            )
        confirm(self, title, text, tr("Approve"), partial(_approve, self, ready))

    def _open(self, card: Card) -> None:
        open_card(self.page, card, self.table.rows)


def open_card(page: AdminPage, card: Card, listed: Sequence[Card]) -> None:
    """Shows a card, from which the others that are ``listed`` can be reached."""
    people = [one.person for one in listed]
    page.open(CardView(page, people, people.index(card.person), (card.first, card.last)))


class _BoldSums(QStyledItemDelegate):
    def __init__(self, table: Table[Line]) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.font.setBold(self._table.rows[index.row()].is_sum)


def _laid_out(site: Site, person: Person, span: Span) -> Layout:
    return layout(site, cards.of(site, person, *span))


class CardView(View):
    """One person's card, with buttons that go through the others in the list."""

    live = True

    def __init__(self, page: AdminPage, people: Sequence[Person], place: int, span: Span) -> None:
        super().__init__(page)
        self._people, self._place, self._span = people, place, span
        self._shown: Layout | None = None
        self._earlier = button(tr("Previous card"), partial(self._step, -1), icon="left", bare=True)
        self._later = button(tr("Next card"), partial(self._step, 1), icon="right", bare=True)
        self._pdf = button(tr("Save as PDF…"), lambda: _save(self, self._card()), icon="print")
        self._approve = button(
            tr("Approve"), lambda: _approve(self, self._card()), icon="check", kind="primary"
        )
        self._undo = button(tr("Take back the approval"), self._withdraw, icon="undo")
        self._status, self._totals = Banner("", "info", self._undo), label("", "strong", wrap=True)
        self.table: WrappingTable[Line] = WrappingTable(
            tr("Time card"), [], identity=lambda line: (line.kind, line.day)
        )
        self.table.setItemDelegate(_BoldSums(self.table))
        self.table.verticalHeader().setDefaultSectionSize(28)
        self.table.horizontalHeader().setSectionsClickable(False)
        for signal in (self.table.chosen, self.table.entered_on):
            signal.connect(self._open_day)
        self._day = row_button(self.table, tr("Open the day…"), self._open_day, icon="edit")
        self.table.selection_changed.connect(self._enable)
        self.offer(self._earlier, self._later, self._pdf, self._approve)
        foot = row(self._day, label(LEGEND, "muted"), None, spacing=16)
        self.stack(self._status, self._totals, self.table, foot)
        self.body.setSpacing(8)
        self.setFocusProxy(self.table)
        self._enable()

    def _card(self) -> list[Card]:
        return [self._shown.card] if self._shown else []

    def _step(self, by: int) -> None:
        self._place, self._shown = self._place + by, None
        self._status.say("")
        self._totals.clear()
        self.table.set_columns([])
        self._enable()
        self.refresh()

    def refresh(self) -> None:
        self.load(job(_laid_out, self.site, self._people[self._place], self._span), self._show)

    def _show(self, shown: Layout) -> None:
        before, self._shown, card = self._shown, shown, shown.card
        self.page.name(f"{isolated(card.person.name)} ({card.person.person_id})", shown.subtitle)
        is_own = not (card.is_approved or self.may(Right.CORRECT, card.person))
        self._status.say(f"{shown.approval} {_YOUR_OWN * is_own}".strip(), _TONES.get(card.state, "info"))
        totals = [f"{codes.label(code)} {hours_and_minutes(n)}" for code, n in card.minutes.items()]
        self._totals.setText("  ·  ".join([shown.to_pay, *totals]))
        if before is None or before.lines != shown.lines:
            scrolled = self.table.verticalScrollBar().value()
            self.table.set_columns(self._columns(shown))
            self.table.set_rows(shown.lines)
            self.table.verticalScrollBar().setValue(scrolled)
        self._enable()

    def _columns(self, shown: Layout) -> list[Column[Line]]:
        measure, cells = self.fontMetrics().horizontalAdvance, [*map(shown.cells, shown.lines)]

        def made(at: int, title: str) -> Column[Line]:
            title = fill(title, 8, break_long_words=False)
            widest = max(map(measure, [*title.split("\n"), *(row[at] for row in cells)]))
            return Column(
                title,
                lambda line: shown.cells(line)[at],
                min(widest, 190 if len(shown.codes) < 5 else measure("00:00–00:00+1,")) + 28,
                shown.is_hours(at),
            )

        # Among many codes, those that only repeat hours give way. The line above the table has their totals.
        repeated = {codes.label(code) for code in (codes.NIGHT, codes.HOLIDAY_WORKED) if len(shown.codes) > 5}
        *columns, notes = (
            made(at, title) for at, title in enumerate(shown.headings) if title not in repeated
        )
        # The notes take the rest. Where many pay codes leave too little, the table scrolls sideways.
        spare = self.table.viewport().width() - sum(one.width for one in columns)
        return [*columns, replace(notes, width=0 if spare >= min(notes.width, 110) else 220)]

    def _enable(self) -> None:
        card, line = self._shown and self._shown.card, self.table.current()
        may = self.may(Right.CORRECT, self._people[self._place])
        self._earlier.setEnabled(self._place > 0)
        self._later.setEnabled(self._place < len(self._people) - 1)
        self._pdf.setEnabled(bool(card))
        self._approve.setEnabled(bool(may and card and card.is_ready))
        self._undo.setVisible(bool(may and card and card.is_approved and not card.is_closed))
        self._day.setEnabled(bool(line and line.day))

    def _withdraw(self) -> None:
        for card in self._card():
            self.act(job(approvals.withdraw, self.site, card), tr("The approval is taken back."))

    def _open_day(self, line: Line) -> None:
        if line.day:
            open_day(self, self._people[self._place], line.day)
