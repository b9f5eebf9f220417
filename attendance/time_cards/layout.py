"""Sets a time card out in lines, the same for the window, the terminal and paper."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import Literal

from attendance import settings
from attendance.clock import DAY, Clock, hours_and_minutes, unix_minute
from attendance.pay import codes
from attendance.rules.model import AFTER_END, BEFORE_START, Day, Stamp
from attendance.site import Right, Site
from attendance.time_cards.cards import Card
from attendance.vocabulary import date_words
from attendance.vocabulary.exception_kinds import KINDS
from resources.language import tr
from storage.tables import punches
from storage.tables.punches import Punch

LEGEND = tr("* entered by hand   +1 on the next day   ? a punch is missing")


@dataclass(frozen=True, slots=True)
class Line:
    kind: Literal["day", "week", "adjustment", "total"]
    title: str
    minutes: Mapping[str, int] = field(default_factory=dict)
    """By pay code. An adjustment is under the code that it adds to."""
    day: date | None = None
    """The date that it is about."""
    shift: str = ""
    punches: str = ""
    notes: str = ""

    @property
    def is_sum(self) -> bool:
        return self.kind in ("week", "total")

    @property
    def worked(self) -> int:
        return codes.worked(self.minutes)


@dataclass(frozen=True, slots=True)
class Layout:
    card: Card
    subtitle: str
    """The organisation, the department, the dates, and whether they are closed."""
    approval: str
    """Who approved it and when, or that no one has."""
    codes: list[str]
    """The pay codes that have a column."""
    lines: list[Line]

    @property
    def title(self) -> str:
        return tr("Time card: {name} ({id})").format(
            name=self.card.person.name, id=self.card.person.person_id
        )

    @property
    def headings(self) -> list[str]:
        return [
            tr("Date"),
            tr("Shift"),
            tr("Punches"),
            tr("Worked"),
            *map(codes.label, self.codes),
            tr("Notes"),
        ]

    @property
    def to_pay(self) -> str:
        return tr("Hours to pay: {hours}").format(hours=hours_and_minutes(self.card.paid))

    def is_hours(self, column: int) -> bool:
        return 3 <= column <= 3 + len(self.codes)

    def cells(self, line: Line) -> list[str]:
        """Returns a line's text under each heading."""
        amounts = line.worked, *(line.minutes.get(code, 0) for code in self.codes)
        hours = [hours_and_minutes(amount) if amount or line.kind == "total" else "" for amount in amounts]
        return [line.title, line.shift, line.punches, *hours, line.notes]


def layout(site: Site, card: Card) -> Layout:
    site.require(Right.ATTENDANCE, person=card.person.uuid)
    clock = Clock(site)
    lines = [*_weeks(site, card, clock)]
    lines.append(Line("total", tr("Total"), _added([line for line in lines if line.kind == "day"])))
    if adjustments := [*_adjustments(card)]:
        lines += [*adjustments, Line("total", tr("Adjusted total"), _added([lines[-1], *adjustments]))]
    used = {code for line in lines for code, minutes in line.minutes.items() if minutes}
    parts = (
        settings.ORGANISATION.get(site),
        card.person.department,
        tr("{first} to {last}").format(first=card.first, last=card.last),
        tr("Closed") if card.is_closed else tr("Draft: the period is not closed"),
    )
    subtitle = " · ".join(filter(None, parts))
    return Layout(card, subtitle, _approval(card, clock), codes.in_order({codes.REGULAR, *used}), lines)


def _approval(card: Card, clock: Clock) -> str:
    if card.approval is None:
        return " ".join([tr("Not approved."), *([f"{card.obstacle}."] if card.obstacle else [])])
    approved, changed = tr("Approved by {name} on {time}."), tr("Changed since approved by {name} on {time}.")
    text = (approved if card.is_approved else changed).format(
        name=card.approval.author, time=f"{clock.local(card.approval.at):%Y-%m-%d %H:%M}"
    )
    return f"{text} {card.obstacle}." if card.obstacle else text


def _added(lines: list[Line]) -> dict[str, int]:
    minutes = Counter[str]()
    for line in lines:
        minutes.update(line.minutes)
    return dict(minutes)


def _weeks(site: Site, card: Card, clock: Clock) -> Iterator[Line]:
    """Yields each overtime week's days, and then their subtotal."""
    span = clock.midnight(card.first - DAY), clock.midnight(card.last + 3 * DAY)
    history = punches.without_undone(punches.between(site.store, *span, card.person.uuid, history=True))
    by_uuid = {punch.uuid: punch for punch in history}
    voids = [punch for punch in history if punch.void and not punch.meeting]
    for start, week in groupby(card.days, lambda day: card.weeks[day.day]):
        lines = []
        for day in week:
            notes = [*_remarks(day), *_by_hand(day, by_uuid, clock)]
            notes += [_voided(one, clock) for one in voids if _date_of(one, card, clock) == day.day]
            kinds = [KINDS[item.kind].title for item in card.exceptions if item.day == day.day]
            notes += [tr("Open exception: {kind}").format(kind=kind) for kind in kinds]
            title = f"{date_words.weekday(day.day)} {day.day}"
            minutes = codes.totals([day._replace(carried=())])
            shift, punched = _shift(day, clock), _punches(day, clock)
            lines.append(Line("day", title, minutes, day.day, shift, punched, "; ".join(notes)))
        yield from lines
        is_cut = start < card.first or start + 6 * DAY > card.last
        note = tr("Only this period's part of the week") if is_cut else ""
        yield Line("week", tr("Week total"), _added(lines), notes=note)


def _date_of(void: Punch, card: Card, clock: Clock) -> date:
    """Returns the date whose line names a voided punch. A night's last punch belongs to the date before."""
    minute, on = unix_minute(void.at), clock.local(void.at).date()
    near = [
        day
        for day in card.days
        if day.start and day.end and day.start - BEFORE_START <= minute <= day.end + AFTER_END
    ]
    return near[-1].day if near else on


def _shift(day: Day, clock: Clock) -> str:
    if day.start is None or day.end is None:
        return day.shift
    return f"{day.shift} {clock.wall(day.start):%H:%M}–{clock.wall(day.end):%H:%M}"


def _punches(day: Day, clock: Clock) -> str:
    def time(stamp: Stamp | None) -> str:
        if stamp is None:
            return "?"
        moment = clock.wall(stamp.minute)
        later = (moment.date() - day.day).days
        return f"{moment:%H:%M}" + (f"{later:+}" if later else "") + "*" * (stamp.origin == "correction")

    return ", ".join(f"{time(one.came)}–{'…' if one.running else time(one.left)}" for one in day.stints)


def _remarks(day: Day) -> Iterator[str]:
    if day.holiday:
        yield day.holiday
    if day.status == "absent":
        yield tr("Absent")
    for kind, share in day.leave:
        name = codes.label(codes.LEAVE + kind)
        yield name if share == 1 else tr("{leave}, half a day").format(leave=name)
    for text, minutes in ((tr("Late {time}"), day.late), (tr("Left {time} early"), day.early)):
        if minutes:
            yield text.format(time=hours_and_minutes(minutes))


def _by_hand(day: Day, by_uuid: Mapping[str, Punch], clock: Clock) -> Iterator[str]:
    for stamp in day.counted:
        if stamp.origin == "correction" and (punch := by_uuid.get(stamp.uuid)):
            old = by_uuid.get(punch.corrects or "")
            added, changed = tr("*{time} by {name}: {reason}"), tr("*{time} (was {was}) by {name}: {reason}")
            yield (changed if old else added).format(
                time=f"{clock.local(punch.at):%H:%M}",
                was=old and f"{clock.local(old.at):%H:%M}",
                name=punch.author,
                reason=punch.reason,
            )


def _voided(punch: Punch, clock: Clock) -> str:
    text = tr("{time} voided by {name}: {reason}")
    return text.format(time=f"{clock.local(punch.at):%H:%M}", name=punch.author, reason=punch.reason)


def _adjustments(card: Card) -> Iterator[Line]:
    """Yields a line for each act of adjusting, which may have moved several codes."""
    for (about, _, author, reason), parts in groupby(
        card.adjustments, lambda one: (one.about, one.at, one.author, one.reason)
    ):
        minutes = Counter[str]()
        for one in parts:
            minutes[one.code] += one.minutes
        notes = tr("For {day}, by {name}: {reason}").format(day=about, name=author, reason=reason)
        yield Line("adjustment", tr("Adjustment"), dict(minutes), about, notes=notes)
    if card.carried:
        notes = tr("For a week that is partly in a closed period, now worked out whole")
        yield Line("adjustment", tr("Adjustment"), card.carried, notes=notes)
