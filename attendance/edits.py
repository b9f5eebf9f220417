"""Saves only what was edited in a copy of a record, so that changes made since it was read are kept."""

from dataclasses import replace

from attendance.errors import AttendanceError
from storage.records import E


class Removed(AttendanceError):
    """The record that was edited no longer exists."""


def merged(edited: E, current: E | None, name: str) -> E:
    """The ``current`` record with the edits made to ``edited``. Read ``current`` in the transaction that saves.

    A record that was not read from the database is taken whole. ``name`` is for the message if it is gone.
    """
    changes = edited.edits()
    if changes is None:
        return edited
    if current is None:
        raise Removed(f"{name} has been removed in the meantime, so nothing was saved.")
    return replace(current, **changes)
