"""The to-do list of exceptions, where each is fixed or accepted before payroll."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker

from attendance import fixes, reports
from attendance.access.rights import Right
from attendance.clock import hours_and_minutes
from attendance.fixes import Fix
from attendance.pay import adjustments
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.reports.explanation import Explanation, explanation
from attendance.schedules import leave
from attendance.site import Site
from attendance.timekeeping import exceptions
from attendance.timekeeping.exceptions import Item
from attendance.vocabulary.exception_kinds import KINDS, VOID_REASON
from gui.admin.dialogs import EditDialog
from gui.admin.payroll.adjusting import adjust
from gui.admin.payroll.day import open_day
from gui.admin.payroll.fix_panel import FixPanel, Option
from gui.admin.payroll.period_picker import PeriodPicker
from gui.admin.payroll.punch_import import import_punches
from gui.admin.picker import pick_one
from gui.admin.sheets import save_button
from gui.admin.views import AdminPage, View, job
from gui.jobs import Work
from gui.sync import FACES_AND_PINS
from gui.text import isolated
from gui.widgets.basic import EmptyState, button, column, field, label, row
from gui.widgets.fields import Choice, check_box, department_options
from gui.widgets.tables import Column, WrappingTable
from gui.widgets.toasts import announce
from gui.widgets.words import NOT_YOURS_TO_CHANGE, day_text
from resources.language import tr, trn


def _who(item: Item) -> str:
    return item.person.name if item.person else item.person_id


def _detail(item: Item) -> str:
    return f"{item.detail} {exceptions.accepted_by(item.acknowledged)}" if item.acknowledged else item.detail


class _Background(NamedTuple):
    """What is read about the chosen exception, in order to offer what to do about it."""

    explained: Explanation | None
    fixes: list[Fix]
    hours: tuple[int, int | None] | None
    """For a closed day that the account may adjust, the minutes paid and those that its punches show now."""


def _background(site: Site, item: Item, settles: bool) -> _Background:
    explained = explanation(site, item.person, item.day) if item.person else None
    if item.acknowledged or not settles:
        return _Background(explained, [], None)
    if item.person and item.kind == "after closing" and site.may(Right.PAYROLL):
        return _Background(explained, [], adjustments.hours_of(site, item.person, item.day))
    return _Background(explained, fixes.offered(site, item), None)


class ExceptionsView(View):
    unshown = FACES_AND_PINS

    def __init__(self, page: AdminPage, period: PeriodPicker, go_on: Callable[[], object]) -> None:
        """``go_on`` turns to the time cards."""
        super().__init__(page)
        self._period = period
        self._items: list[Item] = []
        self._chosen: list[Item] = []
        self._is_up_to_date = False
        self._corrected: Person | None = None
        """Whose day is open in a dialog. No one else's exceptions can change meanwhile."""
        self._any_date = check_box(tr("Show other dates too"), changed=self._change_dates)
        kinds = {code: kind.title for code, kind in KINDS.items()}
        self._kind = Choice(tr("Kind"), {"": tr("All kinds"), **kinds}, self._filter)
        self._team = Choice(tr("Department"), department_options(page.basics.departments), self._filter)
        self._all = check_box(tr("Show accepted ones too"), changed=self.refresh)
        columns: list[Column[Item]] = [
            Column(tr("Date"), lambda item: day_text(item.day, "d MMM yyyy"), 116, order=lambda i: i.day),
            Column(tr("Who"), _who, 164),
            Column(tr("What is wrong"), _detail),
        ]
        self._empty = empty = EmptyState("success", "", "", button(tr("Go on to the time cards"), go_on))
        self.table = WrappingTable(
            tr("Exceptions"), columns, empty=empty, many=True, identity=lambda i: i.key
        )
        self._by_hand = button(tr("Open the day…"), self._open_day, icon="edit")
        self._panel = FixPanel(row(self._by_hand, None))
        self._panel.setFixedWidth(430)
        self._panel.hide()
        self.table.selection_changed.connect(self._show_chosen)
        self.table.entered_on.connect(lambda _: self._panel.choose_first())
        self.table.chosen.connect(lambda _: self._open_day())
        self._count, self._last_done = label("", "muted"), label("", "muted", wrap=True)
        self._elsewhere = label("", "muted")
        self.offer(
            self.needing(
                Right.PAYROLL, button(tr("Import punches…"), partial(import_punches, self), icon="upload")
            ),
            save_button(self, self._report),
        )
        foot = row(self._all, self._last_done, self._count, spacing=14, grow=self._last_done)
        left = column(self.table, foot, spacing=8, grow=self.table)
        self.body.addLayout(row(self._team, self._kind, self._any_date, self._elsewhere, None))
        self.body.addLayout(row(left, self._panel, spacing=12, grow=left), 1)

    def refresh(self) -> None:
        if not self._is_up_to_date:
            whose = [self._corrected] if self._corrected and not self._is_searching else None
            self.load(self._search(whose), partial(self._take, whose), "some" if whose else "")

    def _change_dates(self) -> None:
        # The open ones of every date have been found already, or are being.
        if self._all.isChecked():
            self.refresh()
        elif not self._is_searching:
            self._filter()

    @property
    def _is_searching(self) -> bool:
        return "" in self._loads

    def _search(self, whose: Sequence[Person] | None) -> Work[list[Item]]:
        """Returns the work of finding these people's exceptions, or with None, all of them."""
        site, accepted = self.site, self._all.isChecked()
        # Open ones of every date are quick to find, and are counted. Accepted ones go back for years.
        first, last = self._period.span if accepted and not self._any_date.isChecked() else (None, None)
        return lambda progress: exceptions.between(
            site, first, last, whose, acknowledged=accepted, progress=progress
        )

    def _take(self, whose: Sequence[Person] | None, found: list[Item]) -> None:
        """Puts what a search found in place of those people's exceptions."""
        # So that Enter works at once. Never while the keys are choosing a period.
        if found and not self._items and not self._period.hasFocus():
            self.table.setFocus()
        searched = {person.uuid for person in whose or ()}
        kept = [i for i in self._items if whose is not None and not (i.person and i.person.uuid in searched)]
        self._items = exceptions.in_order([*kept, *found])
        self._team.offer(department_options(self.page.basics.departments))
        self._filter()

    def _is_in_dates(self, item: Item) -> bool:
        """Punches that came after an earlier period was closed belong to this one, which may pay for them."""
        first, last = self._period.span
        is_owed = item.kind == "after closing" and not item.acknowledged
        return self._any_date.isChecked() or (item.day <= last and (first <= item.day or is_owed))

    def _filter(self) -> None:
        """Lists those that the filters let through. If the chosen one has gone, the next takes its place."""
        kind, team, table = self._kind.value, self._team.value, self.table
        dated = [*filter(self._is_in_dates, self._items)]
        shown = [item for item in dated if kind in ("", item.kind) and item.is_in(team)]
        place = min((index.row() for index in table.selectionModel().selectedRows()), default=0)
        with QSignalBlocker(table):
            table.set_rows(shown)
            if shown and table.current() is None:
                table.selectRow(min(place, len(shown) - 1))
        count = sum(not item.acknowledged for item in shown)
        hidden = sum(not item.acknowledged for item in dated) - count
        others = sum(not item.acknowledged for item in self._items) - count - hidden
        text = trn("{count:,} is open on another date", "{count:,} are open on other dates", others)
        self._elsewhere.setText(text if others else "")
        more = trn("The filters above hide {count:,} more.", "The filters above hide {count:,} more.", hidden)
        self._empty.title.setText(tr("These are clear") if hidden else tr("All clear"))
        self._empty.text.setText(more if hidden else tr("Nothing in this pay period needs a look."))
        self._count.setText(trn("{count:,} to look at", "{count:,} to look at", count))
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen, panel, clock = self.table.selected(), self._panel, self.page.basics.clock
        is_new, self._chosen = chosen != self._chosen, chosen
        panel.setVisible(bool(self.table.rows))
        self._by_hand.setVisible(len(chosen) == 1 and bool(chosen[0].person))
        if len(chosen) != 1:
            panel.start(
                trn("{count:,} exception chosen", "{count:,} exceptions chosen", len(chosen)), "", clock
            )
            if chosen:
                panel.offer([Option(tr("Accept them as they are…"), self._accept_many)], None, clock)
            return
        [item] = chosen
        settles = self.may(Right.CORRECT, item.person)
        if is_new:
            whose = f"{isolated(item.person.name)} ({item.person_id})" if item.person else item.person_id
            heading = f"{whose} · {day_text(item.day, 'ddd d MMM')}"
            panel.start(
                heading, _detail(item) if settles else f"{_detail(item)}\n\n{NOT_YOURS_TO_CHANGE}", clock
            )

        def show(found: _Background) -> None:
            if self._chosen == [item]:
                panel.offer(self._options(item, found) if settles else [], found.explained, clock)

        self.load(job(_background, self.site, item, settles), show, "chosen")

    def _options(self, item: Item, found: _Background) -> list[Option]:
        site, kind, offered = self.site, KINDS[item.kind], found.fixes

        def settling(words: str, work: Callable[[str], object], effect: str = "", reason: str = "") -> Option:
            return Option(words, lambda given: self._settle(item, words, job(work, given)), effect, reason)

        if item.acknowledged:
            return [Option(tr("Open again"), lambda _: self._reopen(item))]
        if offered:
            return [
                settling(f.words, partial(fixes.apply, site, item, f), f.effect, f.reason) for f in offered
            ]
        accept = settling(kind.accept, partial(exceptions.acknowledge, site, [item]), reason=kind.reason)
        if item.sighting:
            return [Option(tr("Look at it under Review"), lambda _: self.context.go("review")), accept]
        if item.kind == "other face":
            return [
                accept,
                settling(tr("Void the punch"), partial(exceptions.void, site, item), reason=VOID_REASON),
            ]
        if item.person is None:
            return [Option(tr("Choose whose punches these are…"), lambda _: self._match(item)), accept]
        if found.hours:
            person, (paid, shown) = item.person, found.hours
            by_hand = Option(tr("Adjust the hours…"), lambda _: adjust(self, person, item.day))
            if shown is None:
                return [by_hand, accept]
            if shown == paid:
                return [accept._replace(effect=tr("They add no hours")), by_hand]
            more, less = (
                tr("Pay the difference in the next period"),
                tr("Take the difference off in the next period"),
            )
            correct = settling(
                more if shown > paid else less,
                partial(adjustments.correct_hours, site, person, item.day, shown),
                tr("{before} → {after}").format(
                    before=hours_and_minutes(paid), after=hours_and_minutes(shown)
                ),
                tr("Punches came after closing"),
            )
            # Enter takes the first, and must not dock anyone's pay.
            return [correct, by_hand, accept] if shown > paid else [by_hand, correct, accept]
        if item.may_be_day_off:
            remove = partial(leave.remove, site, item.person, item.day, item.day)
            return [
                accept,
                settling(tr("It was a day off, so take back this day's leave"), lambda _: remove()),
            ]
        if item.kind == "kiosk down":
            return [Option(tr("Correct their arrival…"), lambda _: self._open_day()), accept]
        return [accept]

    def _settle(self, item: Item, words: str, work: Work[object]) -> None:
        """Does something about an exception, and then looks again at that person only."""
        whose = [item.person] if item.person else None
        search, was_searching = self._search(whose), self._is_searching
        # With no person, the only thing to do here is to accept it, which takes it off the list.
        is_dropped = not whose and not self._all.isChecked()

        def act(progress: Progress) -> list[Item]:
            work(progress)
            return [] if is_dropped else search(silent)

        def done(found: list[Item]) -> None:
            self._items = [one for one in self._items if one != item]
            self._take([] if is_dropped else whose, found)
            self._last_done.setText(f"{isolated(_who(item))}: {words}")
            announce(self, self._last_done.text())
            # A search that began before the change may have missed it.
            self._is_up_to_date = not (was_searching or self._is_searching)
            self.context.changed.emit()
            self._is_up_to_date = False

        def failed(message: str) -> None:
            self.context.toast(message, "error")
            self._show_chosen()
            self.load(search, partial(self._take, whose), "some")

        self.table.setFocus()
        self._panel.setEnabled(False)
        self.jobs.run(self, act, done, failed=failed, ended=partial(self._panel.setEnabled, True))

    def _report(self) -> tuple[str, Work[reports.Table]]:
        items = self.table.rows
        dates = "" if self._any_date.isChecked() else "{} – {}".format(*self._period.span)
        return f"{tr('Exceptions')} {dates or self.today}", lambda _: reports.exceptions(items, dates)

    def _open_day(self) -> None:
        if (item := self.table.current()) and item.person:
            self._corrected = item.person
            open_day(self, item.person, item.day).finished.connect(self._day_closed)

    def _day_closed(self) -> None:
        self._corrected = None

    def _match(self, item: Item) -> None:
        text = tr("Whoever you choose gets every punch that was imported under the ID {id}.")
        pick_one(
            self,
            tr("Whose punches are these?"),
            text.format(id=item.person_id),
            tr("Give them the punches"),
            partial(exceptions.match, self.site, item.person_id),
            tr("The punches are theirs now."),
        )

    def _accept_many(self, _: str) -> None:
        site, items = self.site, self.table.selected()
        title = trn("Accept {count:,} exception", "Accept {count:,} exceptions", len(items))
        text = tr("The figures stay as they are, and no longer hold up closing the period.")
        if any(item.kind == "incomplete" for item in items):
            text += " " + tr("A day with a punch missing has no hours. To pay it, fix it instead.")
        if any(item.sighting for item in items):
            text += " " + tr("An unsure sighting is dismissed, and makes no punch.")
        dialog = EditDialog(self, title, text, action=tr("Accept"))
        reason = dialog.form.add(tr("Reason"), field(""))

        def done(_: object) -> None:
            # Accepting changes no hours, so no one's days need working out again to take these off the list.
            self._is_up_to_date = not (self._all.isChecked() or self._is_searching)
            if self._is_up_to_date:
                keys = {item.key for item in items}
                self._items = [one for one in self._items if keys.isdisjoint((one.key, one.depends_on))]
                self._filter()
            self.saved(tr("Accepted."))
            self._is_up_to_date = False

        dialog.submit(lambda: job(exceptions.acknowledge, site, items, reason.text()), done)

    def _reopen(self, item: Item) -> None:
        self._settle(item, tr("It is open again."), job(exceptions.withdraw, self.site, item))
