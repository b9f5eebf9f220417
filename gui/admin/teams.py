"""Choosing who supervises whom, and who teaches which class. Each form saves only what was changed in it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from attendance.access import accounts
from attendance.access.accounts import Account
from attendance.classes.courses import Course
from attendance.people.roster import Person
from attendance.site import Site
from gui.admin.dialogs import EditDialog
from gui.admin.picker import Picker
from gui.admin.views import View, job
from gui.jobs import Work
from gui.widgets.basic import column, label, scrolling
from gui.widgets.fields import Choice, check_box
from gui.widgets.words import with_name
from resources.language import tr, trn

T = TypeVar("T")


def _named(account: Account) -> str:
    return with_name("{name}", account.name) + f" ({tr(account.role)})"


def choose_supervisor(view: View, whom: Sequence[Person]) -> None:
    site = view.site

    def ask(found: tuple[list[Account], dict[str, Account]]) -> None:
        leaders, supervisors = found
        title = trn("The supervisor of {count:,} person", "The supervisor of {count:,} people", len(whom))
        text = tr("A supervisor sees and corrects their team's attendance. An owner adds one under Accounts.")
        dialog = EditDialog(view, title, text)
        options: dict[Account | None, str] = {None: tr("No one"), **{one: _named(one) for one in leaders}}
        choice = dialog.form.add(tr("Supervisor"), Choice("", options).choose(supervisors.get(whom[0].uuid)))
        dialog.save(lambda: job(accounts.set_supervisors, site, whom, choice.value), tr("Saved."))

    view.load(lambda _: (accounts.leaders(site), accounts.supervisors(site)), ask, "supervisors")


def choose_team(view: View, account: Account, team: Sequence[Person]) -> None:
    site = view.site
    text = tr("A person has one supervisor, so anyone who is in another team moves to this one.")
    dialog = EditDialog(view, with_name(tr("The team of {name}"), account.name), text, width=620)
    dialog.body.addWidget(picker := Picker(view, team))
    picker.setFocus()

    def read() -> Work[None]:
        before, after = ({one.uuid: one for one in group} for group in (team, picker.chosen))

        def work(_: object) -> None:
            accounts.set_supervisors(site, [after[uuid] for uuid in after.keys() - before], account)
            # Anyone who has moved to another team meanwhile stays there.
            held = {uuid for uuid, one in accounts.supervisors(site).items() if one.uuid == account.uuid}
            accounts.set_supervisors(site, [before[uuid] for uuid in (before.keys() - after) & held], None)

        return work

    dialog.save(read, tr("The team is saved."))


def choose_classes(view: View, account: Account, taught: Collection[Course]) -> None:
    _tick(
        view,
        with_name(tr("The classes of {name}"), account.name),
        {course: course.name for course in view.page.basics.courses if not course.archived},
        taught,
        lambda course, on: _set_teaching(view.site, course, account, on),
    )


def choose_teachers(view: View, course: Course) -> None:
    site = view.site

    def ask(found: tuple[list[Account], list[Account]]) -> None:
        leaders, teachers = found
        _tick(
            view,
            with_name(tr("The teachers of {name}"), course.name),
            {account: _named(account) for account in (*teachers, *leaders)},
            teachers,
            lambda account, on: _set_teaching(site, course, account, on),
        )

    view.load(lambda _: (accounts.leaders(site), accounts.teachers(site, course)), ask, "teachers")


def _set_teaching(site: Site, course: Course, account: Account, teaches: bool) -> None:
    others = [one for one in accounts.teachers(site, course) if one.uuid != account.uuid]
    accounts.set_teachers(site, course, [*others, account] if teaches else others)


def _tick(
    view: View, title: str, options: Mapping[T, str], ticked: Collection[T], save: Callable[[T, bool], None]
) -> None:
    """Opens a list of check boxes. On Save, calls ``save`` in a job for each one that was changed."""
    dialog = EditDialog(view, title, tr("A teacher sees and marks only their own classes."))
    boxes = {one: check_box(name, one in ticked) for one, name in options.items()}
    parts = boxes.values() or [label(tr("There are none to choose from yet."), "muted")]
    area = scrolling(column(*parts, None, spacing=0))
    area.setMinimumHeight(260)
    dialog.body.addWidget(area)

    def read() -> Work[None]:
        changed = {one: box.isChecked() for one, box in boxes.items() if box.isChecked() != (one in ticked)}

        def work(_: object) -> None:
            for one, on in changed.items():
                save(one, on)

        return work

    dialog.save(read, tr("Saved."))
