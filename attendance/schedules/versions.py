"""What shifts and rotations share: a name, and versions that each hold from a date."""

from dataclasses import fields, replace
from datetime import date
from typing import Any

from attendance import names
from attendance.clock import Clock, check_dates
from attendance.errors import AttendanceError
from attendance.site import Right, Site
from attendance.timekeeping import changes
from attendance.timekeeping.planner import Version, grouped, in_force
from resources.language import mark, tr
from storage.records import Records
from storage.tables.hours.schedules import ASSIGNMENTS, ROTATIONS, SHIFTS, Rotation, Shift


def current(site: Site, records: Records[Version], day: date | None) -> list[Version]:
    site.require(Right.NAMES)
    day = day or Clock(site).today()
    return [in_force(its, day) or its[0] for its in grouped(records.find(site.store), "uuid").values()]


def choices(site: Site, day: date | None = None) -> list[Shift | Rotation]:
    """Returns every shift and rotation, as it is on a date."""
    site.require(Right.NAMES)
    return [*current(site, SHIFTS, day), *current(site, ROTATIONS, day)]


def _rotations_with(site: Site, uuid: str) -> list[Rotation]:
    return [rotation for rotation in ROTATIONS.find(site.store) if uuid in rotation.steps]


def add(site: Site, records: Records[Version], version: Version) -> Version:
    site.require(Right.SCHEDULES)
    check_dates(None if version.since == date.min else version.since)
    with site.store.write():
        version = replace(version, name=names.free_name(version, choices(site)))
        records.save(site.store, [version])
        action = mark("add shift") if isinstance(version, Shift) else mark("add rotation")
        site.audit(action, name=version.name)
    version.as_stored()
    return version


def edited(site: Site, records: Records[Version], wanted: Version, since: date) -> list[Version]:
    """The versions from ``since`` on, each with the fields that were edited in ``wanted``."""
    site.require(Right.SCHEDULES)
    versions = records.find(site.store, uuid=wanted.uuid)
    if not versions:
        raise AttendanceError(tr("{name} has been removed.").format(name=wanted.name))
    base = in_force(versions, since) or versions[0]
    altered = wanted.edits()
    if altered is None:
        altered = _differences(wanted, base)
    elif not altered and since < wanted.since:
        # With nothing edited, an earlier date moves the start of that version back.
        altered = _differences(in_force(versions, wanted.since) or base, base)
    altered.pop("since", None)
    onward: list[Version] = [replace(base, since=since)]
    onward += [version for version in versions if version.since > since]
    return [replace(version, **altered) for version in onward]


def _differences(wanted: Version, base: Version) -> dict[str, Any]:
    values = {f.name: getattr(wanted, f.name) for f in fields(base) if f.compare}
    return {name: value for name, value in values.items() if value != getattr(base, name)}


def store(site: Site, records: Records[Version], versions: list[Version], preview: bool) -> changes.Effect:
    """Saves the result of ``edited``. A new name holds for every date."""
    site.require(Right.SCHEDULES)
    first: Version = versions[0]
    schedules = {first.uuid, *(rotation.uuid for rotation in _rotations_with(site, first.uuid))}
    whom = {a.person for uuid in schedules for a in ASSIGNMENTS.find(site.store, schedule=uuid)}

    def write() -> None:
        name = names.free_name(first, choices(site))
        records.save(site.store, versions)
        records.save(site.store, [replace(v, name=name) for v in records.find(site.store, uuid=first.uuid)])

    action = mark("edit shift") if isinstance(first, Shift) else mark("edit rotation")
    return changes.make(site, action, write, first.since, None, whom, preview, name=first.name)


def remove(site: Site, records: Records[Version], version: Version) -> None:
    site.require(Right.SCHEDULES)
    with site.store.write():
        for rotation in _rotations_with(site, version.uuid):
            cause = tr("{shift} is part of the rotation {rotation}, so it has to stay.")
            raise AttendanceError(cause.format(shift=version.name, rotation=rotation.name))
        if ASSIGNMENTS.one(site.store, schedule=version.uuid):
            cause = tr("People's days depend on {name}.").format(name=version.name)
            raise AttendanceError(cause, tr("Remove their assignments first."))
        records.delete(site.store, uuid=version.uuid)
        action = mark("remove shift") if isinstance(version, Shift) else mark("remove rotation")
        site.audit(action, name=version.name)
