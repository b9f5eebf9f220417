"""Rooms. A room is only a name on lessons and meetings, so it needs no setting up."""

from datetime import date
from functools import lru_cache

from attendance import names
from attendance.clock import Clock
from attendance.site import Right, Site
from resources.language import tr
from storage.tables import uptime
from storage.tables.people import department_key
from storage.tables.school import classes


@lru_cache(maxsize=4096)
def key(room: str) -> str:
    """Returns what all spellings of a room share: "B 12" and "b12" are one room."""
    return department_key(names.tidy(room))


def listing(site: Site) -> list[str]:
    """Returns every room that a lesson or a meeting names, in alphabetical order."""
    site.require(Right.NAMES, at_door=True)
    spellings = {key(room): room for room in classes.rooms(site.store)}
    return [spellings[one] for one in sorted(spellings)]


def spelled(site: Site, room: str) -> str:
    """Returns a typed room as the timetable already spells it, or tidied if it is new. "" is no room."""
    site.require(Right.NAMES, at_door=True)
    if not (wanted := key(room)):
        return ""
    room = names.checked(room, tr("A room's name can have at most {most} characters."))
    return next((known for known in listing(site) if key(known) == wanted), room)


def last_watched(site: Site) -> dict[str, date]:
    """Returns the last date on which each room's door was working, by its ``key``.

    A working door makes unseen members absent, so lessons and members must not be back-dated to before then.
    """
    site.require(Right.CLASSES)
    local = Clock(site).local
    return {key(room): local(until).date() for room, until in uptime.last_in_rooms(site.store)}
