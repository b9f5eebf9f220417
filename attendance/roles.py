"""The rights, and which role has which. ``Site.require`` applies them."""

from enum import Enum

from attendance.errors import AttendanceError
from resources.language import tr
from storage.tables.access.accounts import Account, Role


class NotAllowed(AttendanceError):
    """The account, or this station, lacks the right."""


class Right(Enum):
    """Something that an account may do. Its value is the sentence that refuses it."""

    STATIONS = tr("Only an owner can manage the stations.")
    ACCOUNTS = tr("Only an owner can manage accounts.")
    BACKUP = tr("Only an owner can make backups or choose where they go.")
    """Owners only, because a backup holds every password's hash, and a portable one the key to the faces."""
    RESTORE = tr("Only an owner can restore a backup.")
    DELETE_PERSON = tr("Only an owner can delete a person.")

    PEOPLE = tr("Your account cannot manage people.")
    """Details, faces, consent, PINs, teams, the roster's import and a person's export."""
    SCHEDULES = tr("Your account cannot change schedules.")
    """Shifts, rotations, assignments and holidays."""
    CLASSES = tr("Your account cannot change classes.")
    """Classes, with their members, teachers and timetables."""
    PAYROLL = tr("Your account cannot run payroll.")
    """Pay periods, imported punches, and exceptions that are about no one person."""
    SETTINGS = tr("Your account cannot change the settings.")
    THIS_STATION = tr("Your account cannot set up this computer.")
    """Its cameras, models, theme and kiosk."""
    RECORD = tr("Your account cannot record attendance at a door.")

    ATTENDANCE = tr("Your account can only read reports.")
    """Seeing Today, exceptions, the review list, leave and schedules."""
    CORRECT = tr("Your account cannot correct hours.")
    """Corrections, leave, and settling exceptions and sightings."""
    MARK = tr("Your account cannot take a register.")
    """Meetings, marks and roll call."""
    AUDIT = tr("Your account cannot read the audit log.")

    REPORTS = tr("Your account cannot read reports.")
    NAMES = tr("Your account cannot list people or classes.")


_OWNERS_ONLY = {Right.STATIONS, Right.ACCOUNTS, Right.BACKUP, Right.RESTORE, Right.DELETE_PERSON}
_READING = {Right.REPORTS, Right.NAMES}
_LEADING = {*_READING, Right.ATTENDANCE, Right.CORRECT, Right.MARK, Right.AUDIT}

RIGHTS: dict[Role, set[Right]] = {
    "owner": set(Right),
    "manager": set(Right) - _OWNERS_ONLY,
    "supervisor": _LEADING,
    "teacher": _LEADING,
    "viewer": _READING,
}
LIMITED: tuple[Role, ...] = ("supervisor", "teacher")
"""The roles whose rights reach only their own team and classes."""
OVER_PUPILS = {Right.NAMES}
"""The rights that reach the members of one's classes too. Teaching someone does not show their hours."""
AT_A_DOOR = {Right.THIS_STATION, Right.RECORD}


def refusal(account: Account, right: Right, person: str | None) -> NotAllowed | None:
    """Returns why an account may not use a right, if so. It does not look at teams and classes."""
    if account.disabled:
        return NotAllowed(tr("Your account has been disabled."), tr("Ask an owner."))
    if right not in RIGHTS[account.role]:
        return NotAllowed(right.value)
    if (
        right in (Right.CORRECT, Right.MARK)
        and person
        and person == account.person
        and account.role != "owner"
    ):
        return NotAllowed(tr("You cannot change your own attendance."), tr("Ask a manager or an owner."))
    return None
