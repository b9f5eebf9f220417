"""The settings that are fields in a form."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit

from attendance import settings
from attendance.access import passwords
from attendance.people import consent
from attendance.progress import Progress
from attendance.schedules import work_rules, zone
from attendance.settings import DatedSetting, Setting
from attendance.timekeeping.changes import Effect
from gui import theme
from gui.admin.dialogs import EditDialog
from gui.admin.views import AdminPage, View, job
from gui.widgets.basic import Card, button, column, field, holder, label, row, scrolling
from gui.widgets.date_fields import OptionalDate
from gui.widgets.dialogs import Form, confirm
from gui.widgets.fields import Choice, number
from gui.widgets.languages import NoticeViewer, WindowLanguage
from gui.widgets.words import weekday
from resources.language import LANGUAGES, tr


class Options(View):
    """A form of settings that are saved together. A refresh leaves alone any field that has been edited."""

    def __init__(self, page: AdminPage, title: str, note: str = "") -> None:
        super().__init__(page)
        self.form = Form()
        self._fields: dict[Setting[Any], tuple[Callable[[], object], Callable[[Any], object]]] = {}
        self._stored: dict[Setting[Any], object] = {}
        self._save = button(tr("Save"), self._store, kind="primary")
        self._save.setEnabled(False)
        notes = [label(note, "muted", wrap=True)] if note else []
        self.card = Card(*notes, self.form, row(self._save, None), title=title)
        self.card.setEnabled(False)
        self.cards = column(self.card)
        inside = holder(self.cards)
        inside.setMaximumWidth(760)
        layout = row(column(inside, None), None)
        layout.setStretch(0, 100)
        self.body.addWidget(scrolling(layout))

    def text(self, setting: Setting[str], name: str, note: str = "") -> None:
        made = self.form.add(name, field(""), note)
        made.textChanged.connect(self._edited)
        made.returnPressed.connect(self._save.click)
        self._fields[setting] = made.text, made.setText

    def count(self, setting: Setting[int], name: str, unit: str, note: str = "") -> None:
        assert isinstance(setting.allowed, range)
        made = number(setting.default, setting.allowed[0], setting.allowed[-1], unit)
        self.form.add(name, made, note).valueChanged.connect(self._edited)
        self._fields[setting] = made.value, made.setValue

    def choice(self, setting: Setting[str], name: str, options: Mapping[str, str], note: str = "") -> None:
        made = self.form.add(name, Choice("", options, self._edited), note)
        self._fields[setting] = lambda: made.value, made.choose

    def refresh(self) -> None:
        def show(found: dict[Setting[Any], object]) -> None:
            edited, self._stored = self._changes(), found
            for setting, value in found.items():
                if setting not in edited:
                    self._fields[setting][1](value)
            self.card.setEnabled(True)
            self._edited()

        self.load(lambda _: {setting: setting.get(self.site) for setting in self._fields}, show, "settings")

    def _changes(self) -> dict[Setting[Any], str]:
        typed = {setting: self._fields[setting][0]() for setting in self._stored}
        return {
            setting: str(value)
            for setting, value in typed.items()
            if str(value).strip() != str(self._stored[setting])
        }

    def _edited(self) -> None:
        self._save.setEnabled(bool(self._changes()))

    def _store(self) -> None:
        changes = self._changes()

        def work(_: Progress) -> None:
            for setting, text in changes.items():
                setting.set(self.site, text)

        self.confirm_changes(changes, partial(self.act, work, tr("Saved.")))

    def confirm_changes(self, changes: Mapping[Setting[Any], str], store: Callable[[], None]) -> None:
        store()


def _look_choice(view: View) -> Choice[str]:
    looks = {"system": tr("As the computer's"), "light": tr("Light"), "dark": tr("Dark")}
    made: Choice[str] = Choice("", looks, lambda: view.context.choose_theme(made.value))
    return made


class Appearance(View):
    """The part of the General tab that a door has."""

    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        form = Form()
        self._look = form.add(tr("Appearance"), _look_choice(self))
        form.add(tr("Window language"), WindowLanguage())
        card = Card(form)
        card.setMaximumWidth(760)
        self.stack(column(card, None))

    def refresh(self) -> None:
        self.load(job(theme.CHOICE.get, self.site), self._look.choose)


class General(Options):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page, tr("Organisation"))
        self.text(
            settings.ORGANISATION, tr("Name"), tr("It is printed on reports and in the consent notice.")
        )
        kinds = {
            "workplace": tr("A workplace, with shifts and payroll"),
            "school": tr("A school, with classes"),
        }
        self.choice(
            settings.KIND,
            tr("This is"),
            kinds,
            tr("This only chooses the pages. Nothing is lost by changing it."),
        )
        note = tr("For the kiosk and the consent notice. A person can have their own, in their details.")
        self.choice(settings.LANGUAGE, tr("Language"), LANGUAGES, note)
        self._zone = label()
        self._look = _look_choice(self)
        form = Form()
        zone_row = row(self._zone, None, button(tr("Change the time zone…"), self._change_zone))
        form.add(tr("Time zone"), holder(zone_row))
        form.add(tr("Appearance"), self._look)
        form.add(tr("Window language"), WindowLanguage())
        self.cards.addWidget(Card(form, title=tr("Time and appearance")))

    def refresh(self) -> None:
        def show(found: tuple[str, str]) -> None:
            self._zone.setText(found[0])
            self._look.choose(found[1])

        super().refresh()
        self.load(lambda _: (zone.current(self.site), theme.CHOICE.get(self.site)), show)

    def _change_zone(self) -> None:
        def ask(names: list[str]) -> None:
            dialog = EditDialog(self, tr("Change the time zone"))
            cities = {name: " – ".join(name.replace("_", " ").split("/")[::-1]) for name in names}
            cities = dict(sorted(cities.items(), key=lambda pair: pair[1]))
            name = dialog.form.add(tr("Time zone"), Choice("", cities).choose(self._zone.text()))
            since = dialog.form.add(tr("From"), OptionalDate(tr("From"), tr("From today"), None, self.today))
            dialog.propose(
                lambda: partial(zone.change, self.site, name.value, since.value), tr("The time zone is set.")
            )

        self.load(job(zone.choices), ask, "zones")


class WorkRules(Options):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(
            page, tr("Hours and overtime"), tr("A change holds from today, and leaves earlier days alone.")
        )
        minutes = tr("minutes")
        self.count(settings.COOL_DOWN_MINUTES, tr("Ignore a second punch within"), minutes)
        self.choice(
            settings.EARLY_COUNTS,
            tr("Arriving early"),
            {"yes": tr("Counts as work"), "no": tr("Does not count")},
        )
        bases = {"daily": tr("Each day"), "weekly": tr("Each week")}
        self.choice(settings.OVERTIME_BASIS, tr("Overtime is worked out for"), bases)
        self.choice(
            settings.WEEK_START,
            tr("A week starts on"),
            {d: weekday(n) for n, d in enumerate(settings.WEEKDAYS)},
        )
        least = tr("Less than this counts as regular time.")
        self.count(settings.MINIMUM_OVERTIME, tr("Least overtime"), minutes, least)
        self.count(settings.ROUNDING, tr("Round each day to"), minutes, tr("0 for no rounding."))
        self.card.body.addLayout(row(button(tr("Use these from another date…"), self._from_a_date), None))

    def _from_a_date(self) -> None:
        site, edited = self.site, self._changes()
        rules = [one for one in self._fields if isinstance(one, DatedSetting)]

        def change(day: date | None, *, preview: bool) -> Effect:
            # With nothing edited, every rule is read again, since this page's values may be out of date.
            typed = {one: edited[one] for one in rules if one in edited}
            typed = typed or {one: str(one.get(site)) for one in rules}
            return work_rules.change(site, typed, day, preview=preview)

        dialog = EditDialog(self, tr("Use these rules from another date"))
        since = dialog.form.add(
            tr("From"), OptionalDate(tr("From"), tr("From today"), self.today, self.today)
        )
        dialog.propose(lambda: partial(change, since.value), tr("Saved."))


class ClassRules(Options):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page, tr("Attendance"))
        self.count(settings.ATTENDANCE_LEVEL, tr("Flag attendance below"), "%")
        self.count(settings.ABSENCES_RUNNING, tr("At risk after missing, in a row"), tr("meetings"))
        self.count(settings.COOL_DOWN_MINUTES, tr("At the door, ignore a second punch within"), tr("minutes"))


class Privacy(Options):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page, tr("Keeping faces"))
        note = tr("Their face data is then erased by itself. Their attendance is kept.")
        self.count(consent.RETENTION_DAYS, tr("After someone leaves"), tr("days"), note)
        self._notice = NoticeViewer(button(tr("Edit the notice…"), self._edit, icon="edit"))
        self._notice.text.setFixedHeight(190)
        self._template = ""
        self.cards.addWidget(Card(self._notice, title=tr("Consent notice")))

    def refresh(self) -> None:
        def show(found: tuple[dict[str, consent.Notice], str]) -> None:
            self._notice.offer(found[0])
            self._template = found[1]

        super().refresh()
        self.load(lambda _: (consent.notices(self.site), consent.template(self.site)), show)

    def confirm_changes(self, changes: Mapping[Setting[Any], str], store: Callable[[], None]) -> None:
        if int(changes[consent.RETENTION_DAYS]) < int(str(self._stored[consent.RETENTION_DAYS])):
            text = tr("The faces of people who left longer ago than this will be erased for good.")
            confirm(self, tr("Keep faces for less time?"), text, tr("Shorten it"), store, danger=True)
        else:
            store()

    def _edit(self) -> None:
        text = tr(
            "Rollbook fills in {organisation}, {retention} and {where}. Leave it empty for Rollbook's own notice. "
            "Consent already given keeps the text that it was given to."
        )
        untranslated = tr("Your own notice is not translated: everyone is shown it, whatever their language.")
        dialog = EditDialog(self, tr("Edit the notice"), f"{text} {untranslated}", width=760)
        editor = QPlainTextEdit(self._template)
        editor.setAccessibleName(tr("Consent notice"))
        editor.setTabChangesFocus(True)
        editor.setMinimumHeight(360)
        dialog.body.addWidget(editor)
        editor.setFocus()
        opened = editor.toPlainText()
        dialog.save(lambda: job(consent.set_notice, self.site, editor.toPlainText(), opened), tr("Saved."))


class Security(Options):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page, tr("Locking"))
        self.count(passwords.IDLE_MINUTES, tr("Lock when idle for"), tr("minutes"))
        text = tr(
            "Passwords guard these screens. They do not stop someone who is logged in to this computer as its user. "
            "To change your own, choose your name in the sidebar."
        )
        self.cards.addWidget(Card(label(text, "muted", wrap=True), title=tr("Passwords")))
