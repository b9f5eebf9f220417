"""Pay policies: how hours become pay codes. One is named, dated and assigned like a shift."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

from attendance import edits, names
from attendance.clock import Clock, check_dates
from attendance.errors import AttendanceError
from attendance.people.roster import Person
from attendance.schedules import versions
from attendance.site import Right, Site
from attendance.timekeeping import changes
from attendance.timekeeping.planner import policies_on
from resources.language import mark, tr
from storage import values
from storage.tables.hours import pay
from storage.tables.hours.pay import POLICIES, POLICY_ASSIGNMENTS
from storage.tables.hours.pay import Policy as Policy
from storage.tables.hours.pay import PolicyAssignment as PolicyAssignment

_HOUR = 60
_LONGEST_PAID_BREAK = 120


class Preset(NamedTuple):
    policy: Policy
    summary: str


_FEDERAL = Policy(tr("US federal"), weekly=40 * _HOUR, paid_break=20)
PRESETS = {
    "schedule": Preset(
        Policy(tr("Beyond the schedule"), by_schedule=True),
        tr("Overtime is work beyond the scheduled hours, by the day or the week as Settings says."),
    ),
    "us-federal": Preset(
        _FEDERAL, tr("Overtime past 40 hours worked in the week. Breaks of up to 20 minutes are paid.")
    ),
    "california": Preset(
        replace(_FEDERAL, name=tr("California"), daily=8 * _HOUR, double=12 * _HOUR, seventh_day=True),
        tr(
            "As US federal, with overtime past 8 hours in a day, double time past 12, and the seventh-day rule."
        ),
    ),
    "custom": Preset(
        Policy(tr("Own thresholds")), tr("Overtime and double time past hours of your choosing.")
    ),
    "none": Preset(Policy(tr("Salaried")), tr("No overtime.")),
}


def preset_of(policy: Policy) -> str | None:
    """Returns the ready-made preset with the policy's rules. Names cannot tell, as they depend on the language."""
    for key, (preset, _) in PRESETS.items():
        if key != "custom" and replace(policy, name=preset.name, uuid=preset.uuid) == preset:
            return key
    return None


def from_preset(preset: str, name: str = "") -> Policy:
    """Returns a new policy, not yet saved."""
    policy = PRESETS[preset].policy
    return replace(policy, name=name or policy.name, uuid=values.new_uuid())


def proposed_for(country: str, region: str = "") -> str:
    """Returns the preset to start from, by the codes that the holidays use."""
    if country.upper() != "US":
        return "schedule"
    return "california" if region.upper() == "CA" else "us-federal"


def listing(site: Site, day: date | None = None) -> list[Policy]:
    """Returns every policy as it is on a date, today unless given."""
    return versions.current(site, POLICIES, day)


def require(site: Site, name: str, day: date | None = None) -> Policy:
    return names.require(listing(site, day), name, tr("There is no pay policy named {name}."))


def _checked(policy: Policy) -> Policy:
    if policy.by_schedule and (policy.seventh_day or {policy.daily, policy.double, policy.weekly} != {None}):
        raise AttendanceError(tr("Overtime goes either by the schedule or by thresholds, and not by both."))
    for minutes, hours in ((policy.daily, 24), (policy.double, 24), (policy.weekly, 168)):
        if minutes is not None and not 0 < minutes <= hours * _HOUR:
            raise AttendanceError(tr("A day's threshold can be up to 24 hours, and a week's up to 168."))
    if policy.daily and policy.double and policy.double < policy.daily:
        raise AttendanceError(tr("Double time cannot start before overtime does."))
    if not 0 <= policy.paid_break <= _LONGEST_PAID_BREAK:
        raise AttendanceError(
            tr("A paid break can last up to {most} minutes.").format(most=_LONGEST_PAID_BREAK)
        )
    night = {policy.night_start, policy.night_end}
    if night != {None} and (None in night or len(night) == 1):
        raise AttendanceError(
            tr("Give both when the night starts and when it ends, such as 22:00 and 06:00.")
        )
    return policy


def add(site: Site, policy: Policy) -> Policy:
    """Adds a policy. It applies to no one until it is assigned."""
    site.require(Right.PAYROLL)
    check_dates(None if policy.since == date.min else policy.since)
    with site.store.write():
        policy = replace(_checked(policy), name=names.free_name(policy, listing(site)))
        POLICIES.save(site.store, [policy])
        site.audit("add pay policy", name=policy.name)
    return policy.as_stored()


def edit(site: Site, policy: Policy, since: date | None = None, *, preview: bool = False) -> changes.Effect:
    """Saves the fields that were edited, from ``since`` (today unless given). A new name holds for every date."""
    site.require(Right.PAYROLL)
    store, since = site.store, since or Clock(site).today()
    with store.write():
        onward = [*map(_checked, versions.edited(site, POLICIES, policy, since))]
        name = names.free_name(onward[0], listing(site))

        def write() -> None:
            POLICIES.save(store, onward)
            POLICIES.save(store, [replace(one, name=name) for one in POLICIES.find(store, uuid=policy.uuid)])

        holders = [one.person for one in POLICY_ASSIGNMENTS.find(store, policy=policy.uuid)]
        whom = None if None in holders else {*filter(None, holders)}
        return changes.make(site, mark("edit pay policy"), write, since, None, whom, preview, name=name)


def remove(site: Site, policy: Policy) -> None:
    site.require(Right.PAYROLL)
    with site.store.write():
        if POLICY_ASSIGNMENTS.one(site.store, policy=policy.uuid):
            cause = tr("People's pay depends on {name}, so it has to stay.").format(name=policy.name)
            raise AttendanceError(cause, tr("Assign them another from a date."))
        POLICIES.delete(site.store, uuid=policy.uuid)
        site.audit("remove pay policy", name=policy.name)


def assign(
    site: Site,
    policy: Policy | None,
    people: Sequence[Person] | None,
    first: date | None = None,
    last: date | None = None,
    *,
    preview: bool = False,
) -> changes.Effect:
    """Gives people a policy, from today unless given. None takes their own away, so that they have the usual one.

    With None for ``people`` it becomes the usual one, for everyone who has none of their own, newcomers too.
    """
    site.require(Right.PAYROLL)
    if people is not None and not people:
        raise AttendanceError(tr("Choose at least one person."))
    first, whom = first or Clock(site).today(), None if people is None else [person.uuid for person in people]
    with site.store.write():
        if policy:
            known = POLICIES.find(site.store, uuid=policy.uuid)
            if not known:
                raise edits.Removed(tr("It has been removed in the meantime, so nothing was saved."))
            if first < known[0].since:
                cause = tr("{name} starts on {since}.").format(name=policy.name, since=known[0].since)
                raise AttendanceError(cause, tr("Assign it from that date or later."))
        holders: Sequence[str | None] = whom or (None,)
        new = [PolicyAssignment(person, policy.uuid if policy else None, first, last) for person in holders]
        write = partial(POLICY_ASSIGNMENTS.save, site.store, new)
        action, name = mark("assign pay policy"), policy.name if policy else ""
        return changes.make(site, action, write, first, last, whom, preview, personal=True, name=name)


def held(site: Site, people: Sequence[Person], day: date | None = None) -> dict[str | None, Policy | None]:
    """Returns each person's policy on a date by their UUID, and under None the usual one.

    With no policy, overtime is what is beyond the schedule.
    """
    site.require(Right.PAYROLL)
    day = day or Clock(site).today()
    named, assigned = (
        {one.uuid: one for one in listing(site, day)},
        pay.assignments_between(site.store, day, day),
    )
    whom = [None, *(person.uuid for person in people)]
    by_person = policies_on(assigned)
    return {person: named.get(by_person(person, day) or "") for person in whom}
