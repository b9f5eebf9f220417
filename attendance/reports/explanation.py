"""One person's day, set out so that they could check it: its stints, a short sum, and its punches."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from attendance.clock import DAY, Clock, hours_and_minutes
from attendance.people.roster import Person
from attendance.reports.evidence import PUNCH_COLUMNS, history, punch_cells
from attendance.reports.output.table import Table
from attendance.reports.selection import Who
from attendance.rules.model import Day, Plan, Span
from attendance.site import Site
from attendance.timekeeping import days, exceptions
from attendance.timekeeping.planner import Planner
from attendance.timekeeping.wording import Wording
from resources.language import mark, tr
from storage.tables import punches


@dataclass(frozen=True, slots=True)
class Explanation:
    day: Day | None
    """None if they were not employed."""
    shifts: list[Span]
    lines: list[tuple[str, str]]
    """The sum: each line's words, and its hours and minutes."""
    notes: list[str]
    punches: Table


def explanation(site: Site, person: Person, on: date) -> Explanation:
    clock = Clock(site)
    day = next(iter(days.of(site, person, on, on)), None)
    [plan] = Planner(site, clock, on, on).plans(person)
    parts = _parts(day, plan) if day else {}
    fates = dict(history(site, clock.midnight(on - DAY), clock.midnight(on + 3 * DAY), person))
    rows = [
        punch_cells(punch, parts.get(punch.uuid, fates[punch]), clock)
        for punch in punches.without_undone([*fates])
        if punch.uuid in parts or (fates[punch] and not punch.meeting and clock.local(punch.at).date() == on)
    ]
    shifts, lines, notes = [], [], [tr("They were not employed on this date.")]
    if day:
        words = Wording(day, clock)
        shifts, lines = _shifts(day, plan), list(_sum(words))
        notes = [*_notes(words, shifts), *exceptions.reasons(site, person, day)]
    width = max((len(text) for text, _ in lines), default=0)
    note = "\n".join([*(f"{text:{width}}  {amount:>6}" for text, amount in lines), *notes])
    # In a closed period, they have the name and ID that they had then.
    person = next(iter(Who(uuids=(person.uuid,)).people(site, on, on)), person)
    title = tr("Punches of {name}").format(name=person.name)
    subtitle = Who(person_ids=(person.person_id,)).subtitle(site, on, on)
    return Explanation(day, shifts, lines, notes, Table(title, subtitle, PUNCH_COLUMNS, rows, note))


def explain(site: Site, person: Person, day: date) -> Table:
    """Returns one day's punches, each with the part that it played. The note gives the sum."""
    return explanation(site, person, day).punches


def ways(day: Day) -> dict[str, str]:
    """Returns "in" or "out" by each punch's UUID, leaving out those that a first-to-last shift pays across."""
    found = {
        stamp.uuid: way
        for stint in day.stints
        for way, stamp in (("in", stint.came), ("out", stint.left))
        if stamp
    }
    whole = {(stint.came.minute, stint.left.minute) for stint in day.stints if stint.came and stint.left}
    for start, end in set(day.spans) - whole:
        first, *between, last = [stamp.uuid for stamp in day.counted if start <= stamp.minute <= end]
        found = {uuid: way for uuid, way in found.items() if uuid not in between} | {first: "in", last: "out"}
    return found


def _parts(day: Day, plan: Plan) -> dict[str, str]:
    words = {"in": mark("counted as in"), "out": mark("counted as out"), None: mark("in between")}
    ends = ways(day)
    parts = {stamp.uuid: words[ends.get(stamp.uuid)] for stamp in day.punches}
    for stamp in day.ignored:
        if any(0 <= stamp.minute - one.minute <= plan.rules.cool_down for one in day.counted):
            parts[stamp.uuid] = mark("within the cool-down")
    return parts | {stamp.uuid: "after closing" for stamp in day.after_closing}


def _shifts(day: Day, plan: Plan) -> list[Span]:
    """Returns the hours of the day's shifts. A closed day may have had others than are planned now."""
    if day.start is None or day.end is None:
        return []
    planned = [(slot.start, slot.end) for slot in plan.slots]
    is_same = planned and (planned[0][0], planned[-1][1]) == (day.start, day.end)
    return planned if is_same else [(day.start, day.end)]


def _signed(minutes: int) -> str:
    return ("-" if minutes < 0 else "+") + hours_and_minutes(abs(minutes))


def _sum(words: Wording) -> Iterator[tuple[str, str]]:
    day = words.day
    stints = [
        (start, words.spans([(start, end)]), hours_and_minutes(end - start)) for start, end in day.spans
    ]
    for stint in day.stints:
        at = stint.stamps[0].minute
        if len(stint.stamps) == 1 and not any(start <= at <= end for start, end in day.spans):
            text = tr("In at {time}, with no out") if stint.came else tr("Out at {time}, with no in")
            text, amount = (tr("In since {time}"), "") if stint.running and day.inside else (text, "?")
            stints.append((at, text.format(time=words.time(at)), amount))
    yield from ((text, amount) for _, text, amount in sorted(stints))
    if not stints:
        return
    if day.worked is None:
        if any(amount == "?" for *_, amount in stints):
            yield tr("Worked"), "?"
        return
    if day.break_taken:
        yield tr("Unpaid break taken off"), _signed(-day.break_taken)
    if day.paid_breaks:
        yield tr("Short breaks, paid"), _signed(day.paid_breaks)
    if day.too_early:
        yield tr("Before the shift, not counted"), _signed(-day.too_early)
    counted = sum(end - start for start, end in day.spans) + day.paid_breaks - day.break_taken - day.too_early
    if rest := day.worked - counted:
        # Days that were closed under schema v1 kept only their total.
        is_itemised = not day.closed or day.break_taken or day.too_early or day.paid_breaks
        yield tr("Rounding") if is_itemised else tr("Break, early time and rounding"), _signed(rest)
    yield tr("Worked"), hours_and_minutes(day.worked)
    if overtime := (day.overtime or 0) - day.double_time:
        yield tr("of which overtime"), hours_and_minutes(overtime)
    if day.double_time:
        yield tr("of which double time"), hours_and_minutes(day.double_time)


def _notes(words: Wording, shifts: list[Span]) -> Iterator[str]:
    day, wall = words.day, words.clock.wall
    facts = [tr("Status: {status}.").format(status=tr(day.status))]
    if shifts:
        text = tr("{shift} is {hours}, with {scheduled} scheduled.")
        scheduled = hours_and_minutes(day.scheduled)
        facts.append(text.format(shift=day.shift, hours=words.spans(shifts), scheduled=scheduled))
    for fact, minutes in ((tr("Late by {time}."), day.late), (tr("Left early by {time}."), day.early)):
        if minutes:
            facts.append(fact.format(time=hours_and_minutes(minutes)))
    if any((wall(end) - wall(start)).total_seconds() != 60 * (end - start) for start, end in day.spans):
        facts.append(tr("The clocks changed, and the hours are those that really passed."))
    yield " ".join(facts + [tr("The period is closed.")] * day.closed)
    yield from map(words.what_is_wrong, day.flags)
