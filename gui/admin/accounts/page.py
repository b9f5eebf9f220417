"""The Accounts page: who can sign in, and with what role."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.access.rights import ROLES, Role
from attendance.classes import courses
from attendance.classes.courses import Course
from attendance.people import roster
from attendance.people.roster import Person
from attendance.site import Site
from gui.admin import teams
from gui.admin.dialogs import EditDialog
from gui.admin.picker import PeopleButton
from gui.admin.views import AdminPage, View, job
from gui.context import Context
from gui.forms import NewPassword
from gui.jobs import Work
from gui.setup.recovery_code import show_recovery_code
from gui.widgets.basic import button, field, label, row
from gui.widgets.dialogs import confirm
from gui.widgets.fields import Choice, row_button
from gui.widgets.tables import Column, Table
from gui.widgets.words import headcount, with_name
from resources.language import tr


@dataclass(frozen=True)
class _Row:
    account: Account
    person: Person | None
    team: list[Person]
    classes: list[Course]

    @property
    def charge(self) -> str:
        """Says whom the account looks after."""
        parts = [headcount(len(self.team))] if self.team else []
        return ", ".join([*parts, *(course.name for course in self.classes)])

    @property
    def state(self) -> tuple[str, tuple[str, str]]:
        if self.account.disabled:
            return tr("Disabled"), ("minus", "muted")
        if self.account.role in ("supervisor", "teacher") and not self.charge:
            return tr("Sees no one yet"), ("warning", "warning")
        return tr("In use"), ("success", "success")


def _read(site: Site) -> list[_Row]:
    people = {person.uuid: person for person in roster.everyone(site)}
    team: defaultdict[str, list[Person]] = defaultdict(list)
    taught: defaultdict[str, list[Course]] = defaultdict(list)
    for uuid, supervisor in accounts.supervisors(site).items():
        if uuid in people:
            team[supervisor.uuid].append(people[uuid])
    for course in courses.listing(site):
        for teacher in accounts.teachers(site, course):
            taught[teacher.uuid].append(course)
    return [
        _Row(one, people.get(one.person or ""), team[one.uuid], taught[one.uuid])
        for one in accounts.listing(site)
    ]


class AccountsView(View):
    def __init__(self, page: AdminPage) -> None:
        super().__init__(page)
        columns: list[Column[_Row]] = [
            Column(tr("Name"), lambda one: one.account.name),
            Column(tr("Role"), lambda one: tr(one.account.role).capitalize(), 130),
            Column(tr("Own record"), lambda one: one.person.name if one.person else ""),
            Column(tr("Looks after"), lambda one: one.charge),
            Column(tr("State"), lambda one: one.state[0], 180, icon=lambda one: one.state[1]),
        ]
        self.table = table = Table(tr("Accounts"), columns, identity=lambda one: one.account.uuid)
        table.chosen.connect(self._edit)
        self.offer(button(tr("Add an account"), self._edit, icon="add", kind="primary"))
        self._team = row_button(table, tr("Choose the team…"), self._choose_team, icon="people")
        self._classes = row_button(table, tr("Choose the classes…"), self._choose_classes, icon="class")
        self._disable = row_button(table, tr("Disable…"), self._ask_to_disable, icon="lock")
        self._enable = row_button(table, tr("Enable"), self._enable_again, icon="unlock")
        change = row_button(table, tr("Change…"), self._edit, icon="edit")
        reset = row_button(table, tr("Reset the password…"), self._reset, icon="key")
        self.stack(table, row(change, self._team, self._classes, reset, self._disable, self._enable, None))
        table.selection_changed.connect(self._update_buttons)
        self._update_buttons()

    def refresh(self) -> None:
        self.load(job(_read, self.site), self.table.set_rows)

    def _update_buttons(self) -> None:
        account = chosen.account if (chosen := self.table.current()) else None
        is_disabled = bool(account and account.disabled)
        self._disable.setVisible(not is_disabled)
        self._enable.setVisible(is_disabled)
        self._classes.setVisible(self.school)
        for control in (self._team, self._classes):
            control.setEnabled(bool(account and account.role != "viewer" and not is_disabled))

    def _edit(self, known: _Row | None = None) -> None:
        site = self.site
        account = known.account if known else Account("", "teacher" if self.school else "supervisor")
        text = ""
        if not known and len(self.table.rows) == 1:
            text = with_name(tr("From now on you sign in with your name too, which is {name}."), site.actor)
        dialog = EditDialog(
            self, tr("Change the account") if known else tr("Add an account"), text, width=600
        )
        name = dialog.form.add(tr("Name"), field("", account.name), tr("They type it to sign in."))
        about = label(ROLES[account.role], "muted", wrap=True)
        titles: dict[Role, str] = {one: tr(one).capitalize() for one in ROLES}
        role: Choice[Role] = Choice("", titles, lambda: about.setText(ROLES[role.value]))
        dialog.form.add(tr("Role"), role.choose(account.role))
        dialog.form.addRow(label(), about)
        own = PeopleButton(
            self, lambda: None, many=False, words=(tr("Who are they?"), tr("Choose"), tr("No one"))
        )
        own.take([known.person] if known and known.person else [])
        note = tr(
            "If they punch too. Unless they are an owner, they then cannot correct their own attendance."
        )
        dialog.form.add(tr("Own record"), own, note)
        password = None if known else NewPassword(dialog.form, tr("Password"))

        def read() -> Work[str] | str:
            person = own.chosen[0].uuid if own.chosen else None
            typed = replace(account, name=name.text(), role=role.value, person=person)

            def change(_: object) -> str:
                accounts.edit(site, typed)
                return ""

            return (
                password.given_to(lambda secret: accounts.add(site, typed, secret)[1]) if password else change
            )

        dialog.submit(read, lambda code: self._saved(tr("The account is saved."), name.text(), code))

    def _saved(self, message: str, name: str, code: str) -> None:
        self.saved(message)
        if code:
            show_recovery_code(self, self.jobs, code, with_name(tr("The recovery code of {name}"), name))

    def _reset(self, chosen: _Row) -> None:
        account = chosen.account
        text = tr("The old one stops working. They can change the new one once they have signed in.")
        dialog = EditDialog(self, with_name(tr("A new password for {name}"), account.name), text)
        password = NewPassword(dialog.form, tr("New password"))
        dialog.submit(
            lambda: password.given_to(lambda secret: accounts.set_password(self.site, secret, account)),
            partial(self._saved, tr("The password is set."), account.name),
        )

    def _choose_team(self, chosen: _Row) -> None:
        teams.choose_team(self, chosen.account, chosen.team)

    def _choose_classes(self, chosen: _Row) -> None:
        teams.choose_classes(self, chosen.account, chosen.classes)

    def _ask_to_disable(self, chosen: _Row) -> None:
        disable = partial(self.act, job(accounts.disable, self.site, chosen.account), tr("Disabled."))
        text = tr("They are signed out, and cannot sign in. What they did stays on record under their name.")
        title = with_name(tr("Disable {name}?"), chosen.account.name)
        confirm(self, title, text, tr("Disable"), disable, danger=True)

    def _enable_again(self, chosen: _Row) -> None:
        self.act(
            job(accounts.disable, self.site, chosen.account, disabled=False), tr("They can sign in again.")
        )


class AccountsPage(AdminPage):
    def __init__(self, context: Context) -> None:
        subtitle = tr("One for each person who manages. People who only punch need none.")
        super().__init__(context, tr("Accounts"), subtitle, AccountsView)
