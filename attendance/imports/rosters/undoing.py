"""Notes what a roster changed about each person, and takes back what has not changed again since."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from attendance.clock import DAY, EARLIEST, LATEST, Clock, refuse_if_closed
from attendance.errors import AttendanceError
from attendance.imports.rosters.reading import DETAILS
from attendance.people import roster
from attendance.site import Right, Site
from attendance.timekeeping.changes import first_open_day
from attendance.timekeeping.planner import grouped, last_day_of
from resources.language import tr
from storage import values
from storage.tables import past_imports, people, punches
from storage.tables.access.accounts import TEAMS, TeamMember
from storage.tables.hours.schedules import ASSIGNMENTS
from storage.tables.past_imports import IMPORTS, ROSTER_CHANGES, Import, RosterChange
from storage.tables.people import Person
from storage.tables.school.classes import MEETINGS, MEMBERSHIPS, Membership

State = dict[str, Any]
"""The parts of one person's record, as plain values. A part is taken back whole or not at all."""

_TEXTS = "person_id", "name", "department", "email", "payroll_number"
_PARTS = {
    "person_id": tr("ID"),
    **{name: DETAILS[name] for name in _TEXTS[1:]},
    "employment": tr("employment dates"),
    "shifts": tr("shift"),
    "supervisor": tr("supervisor"),
    "classes": tr("classes"),
}
# Rows in these tables do not stop an added person from being removed: they are parts of ``State``, or bookkeeping.
_NO_REASON_TO_STAY = (
    *("assignments", "teams", "memberships", "roster_changes"),
    *("audit", "leavings", "frozen_people", "unmatched_punches"),
)
_REASONS_TO_STAY = {
    "frozen_days": tr("in a closed period"),
    "punches": tr("has punches"),
    "samples": tr("has a face"),
    "credentials": tr("has a PIN"),
    "leave": tr("has leave"),
    "accounts": tr("has an account"),
}


class Outcome(NamedTuple):
    """What an undo does about one person."""

    person: Person
    is_removed: bool
    taken_back: list[str]
    left: list[str]
    """What stays, each with the reason."""


class _CannotUndo(Exception):
    """A part cannot be taken back, for the reason given."""


def _text(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None


def states(site: Site, whom: Collection[str]) -> dict[str, State]:
    """Returns the record of each stored person among these UUIDs."""
    site.require(Right.PEOPLE)
    store, found = site.store, {}
    assigned, member = grouped(ASSIGNMENTS.find(store), "person"), grouped(MEMBERSHIPS.find(store), "person")
    supervisors = {one.person: one.account for one in TEAMS.find(store)}
    for person in people.everyone(store):
        if (uuid := person.uuid) in whom:
            archived = person.archived_at and values.seconds(person.archived_at)
            found[uuid] = {name: getattr(person, name) for name in _TEXTS} | {
                "employment": (_text(person.employed_from), _text(person.employed_to), archived),
                "shifts": tuple(sorted(one.uuid for one in assigned[uuid])),
                "supervisor": supervisors.get(uuid),
                "classes": tuple(sorted((m.course, str(m.first), _text(m.last) or "") for m in member[uuid])),
            }
    return found


def record_changes(site: Site, made: Import, before: dict[str, State], after: dict[str, State]) -> None:
    """Lists an import, with what it changed about each person, unless it changed nothing."""
    site.require(Right.PEOPLE)
    if before == after:
        return
    imported, noted = past_imports.added_people(site.store), []
    for uuid, now in after.items():
        was = before.get(uuid, {})
        changes = tuple((part, was.get(part), now[part]) for part in now if not was or was[part] != now[part])
        # Someone who is merely listed again is noted too, so that undoing the earlier import keeps them.
        if changes or uuid in imported:
            noted.append(RosterChange(made.key, uuid, not was, changes))
    IMPORTS.save(site.store, [made])
    ROSTER_CHANGES.save(site.store, noted)


def days_affected(site: Site, made: Import) -> tuple[set[str], date]:
    """Returns the UUIDs of those whose days an undo may change, and the earliest date that it may change."""
    site.require(Right.PEOPLE)
    whom, days = set(), [first_open_day(site)]
    starts = {one.uuid: one.first for one in ASSIGNMENTS.find(site.store)}
    for one in ROSTER_CHANGES.find(site.store, import_key=made.key, added=False):
        for part, was, then in one.changes:
            if part == "employment":
                days += map(date.fromisoformat, filter(None, {*was[:2]} ^ {*then[:2]}))
            elif part == "shifts":
                days += (starts[uuid] for uuid in {*then} - {*was} if uuid in starts)
            else:
                continue
            whom.add(one.person)
    return whom, max(min(days), EARLIEST)


def take_back(site: Site, made: Import) -> list[Outcome]:
    """Takes back what it can of a roster, inside the caller's transaction. The caller erases those to be removed."""
    site.require(Right.PEOPLE)
    store, noted = site.store, ROSTER_CHANGES.find(site.store, import_key=made.key)
    now, stored = states(site, {one.person for one in noted}), {p.uuid: p for p in people.everyone(store)}
    tables = past_imports.tables_about(store, [one.person for one in noted if one.added], _NO_REASON_TO_STAY)
    listed_again = {one.person for one in ROSTER_CHANGES.find(store) if one.import_key != made.key}
    registers = {one.course for one in MEETINGS.find(store) if one.opened_at and one.opened_at >= made.at}
    numbers = {uuid: person.payroll_number for uuid, person in stored.items()}
    outcomes = []
    # Those who were added go first, which frees their payroll numbers.
    for one in (one for one in noted if one.added):
        state, has = now[one.person], tables[one.person]
        reasons = [words for table, words in _REASONS_TO_STAY.items() if table in has]
        if edited := [_PARTS[part] for part, _, then in one.changes if not _is_same(part, state[part], then)]:
            reasons.append(tr("changed since: {parts}").format(parts=", ".join(edited)))
        if any(course in registers for course, _, _ in state["classes"]):
            reasons.append(tr("a register has been taken since"))
        if not reasons and (has or one.person in listed_again):
            reasons.append(tr("has other records") if has else tr("in a later import too"))
        outcomes.append(Outcome(stored[one.person], not reasons, [], reasons))
        if not reasons:
            del numbers[one.person]
    changed = [one for one in noted if not one.added]
    blocked = _numbers_in_use(changed, numbers)
    for one in changed:
        person = stored[one.person]
        left = _Reversal(site, person, registers, blocked).run(one, now)
        ROSTER_CHANGES.delete(store, import_key=made.key, person=one.person)
        if left:
            # Kept for another try, as after a period is reopened.
            ROSTER_CHANGES.save(store, [replace(one, changes=tuple(c for c in one.changes if c[0] in left))])
        done = [_described(part, was, then) for part, was, then in one.changes if part not in left]
        if done:
            site.audit("undo roster's changes", person=person.uuid)
        if one.changes:
            outcomes.append(
                Outcome(person, False, done, [f"{_PARTS[part]}: {why}" for part, why in left.items()])
            )
    return outcomes


def _is_same(part: str, one: Any, other: Any) -> bool:
    return bool(
        roster.department_key(one) == roster.department_key(other) if part == "department" else one == other
    )


def _described(part: str, was: Any, then: Any) -> str:
    return f"{_PARTS[part]}: {then} → {was or tr('nothing')}" if part in _TEXTS else _PARTS[part]


def _numbers_in_use(changed: list[RosterChange], numbers: dict[str, str]) -> set[str]:
    """Returns those whose earlier payroll number someone else would still have after the undo."""
    wanted = {
        one.person: was
        for one in changed
        for part, was, then in one.changes
        if part == "payroll_number" and numbers[one.person] == then
    }
    blocked: set[str] = set()
    while True:
        held = {
            number.casefold() for uuid, number in numbers.items() if uuid not in wanted or uuid in blocked
        }
        more = {uuid for uuid, number in wanted.items() if number and number.casefold() in held} - blocked
        if not more:
            return blocked
        blocked |= more


class _Reversal:
    """Takes back the changes to one person who was there before the import."""

    def __init__(self, site: Site, person: Person, registers: set[str], blocked: set[str]) -> None:
        self._site, self._person, self._registers, self._blocked = site, person, registers, blocked
        self._left: dict[str, str] = {}

    def run(self, noted: RosterChange, now: dict[str, State]) -> dict[str, str]:
        """Returns the reason for each part that stays."""
        for part, was, then in noted.changes:
            try:
                if part == "shifts":
                    self._shifts({*then} - {*was})
                elif _is_same(part, current := now[noted.person][part], then):
                    self._restore(part, was, then)
                elif not _is_same(part, current, was):
                    raise _CannotUndo(tr("changed since"))
            except _CannotUndo as reason:
                self._left[part] = str(reason)
            except AttendanceError:
                self._left[part] = tr("in a closed period")
        return self._left

    def _restore(self, part: str, was: Any, then: Any) -> None:
        store, uuid = self._site.store, self._person.uuid
        if part == "employment":
            self._employment(*was)
        elif part == "classes":
            self._classes(was, {course for course, _, _ in {*was} ^ {*then}})
        elif part == "supervisor":
            if was:
                TEAMS.save(store, [TeamMember(uuid, was)])
            else:
                TEAMS.delete(store, person=uuid)
        elif part == "payroll_number" and uuid in self._blocked:
            raise _CannotUndo(tr("someone else now has {number}").format(number=was))
        else:
            self._save(replace(self._person, **{part: was}))

    def _save(self, person: Person) -> None:
        people.save(self._site.store, [person], self._site.now())
        self._person = person

    def _employment(self, first: str | None, last: str | None, archived: int | None) -> None:
        site, clock = self._site, Clock(self._site)
        archived_at = values.instant(archived) if archived else None
        old = replace(
            self._person, employed_from=_day(first), employed_to=_day(last), archived_at=archived_at
        )
        roster.check_employment(site, self._person, old)
        was, now = (min(last_day_of(one, clock) or LATEST, LATEST) for one in (old, self._person))
        after = clock.midnight(max(was, EARLIEST) + DAY), clock.midnight(LATEST)
        if was < now and punches.between(site.store, *after, old.uuid):
            raise _CannotUndo(tr("has punches after {day}").format(day=was))
        self._save(old)

    def _shifts(self, added: set[str]) -> None:
        found = [
            one for one in ASSIGNMENTS.find(self._site.store, person=self._person.uuid) if one.uuid in added
        ]
        if any(not one.schedule for one in found):
            self._follow_employment()
        for one in found:
            if one.schedule:
                refuse_if_closed(self._site, one.first, one.last)
        for one in found:
            ASSIGNMENTS.delete(self._site.store, uuid=one.uuid)

    def _classes(self, was: Any, courses: set[str]) -> None:
        self._follow_employment()
        if courses & self._registers:
            raise _CannotUndo(tr("a register has been taken since"))
        store, uuid = self._site.store, self._person.uuid
        MEMBERSHIPS.delete(store, person=uuid)
        MEMBERSHIPS.save(
            store, [Membership(course, uuid, date.fromisoformat(a), _day(b)) for course, a, b in was]
        )

    def _follow_employment(self) -> None:
        """Raises if a rehire is not undone, since the gap in their shifts and classes must then stay too."""
        if "employment" in self._left:
            raise _CannotUndo(tr("goes with the employment dates"))
