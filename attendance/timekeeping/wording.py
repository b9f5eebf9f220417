"""Puts a day's times, leave and flags into a manager's words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from attendance.clock import Clock, hours_and_minutes
from attendance.rules.model import Day, Flag, Span, Stamp
from attendance.vocabulary.leave_words import kind_text
from resources.language import tr


def leave_taken(day: Day) -> list[str]:
    """Returns each of a day's types of leave in words."""
    whole, half = tr("{kind} leave"), tr("half a day of {kind} leave")
    return [(whole if share == 1 else half).format(kind=kind_text(kind)) for kind, share in day.leave]


@dataclass(frozen=True, slots=True)
class Wording:
    """Puts one day's times and flags into words."""

    day: Day
    clock: Clock

    def time(self, minute: int) -> str:
        """Returns a time of day, and says so if it is on another date."""
        moment = self.clock.wall(minute)
        forms = {0: "{time}", 1: tr("{time} next day"), -1: tr("{time} the day before")}
        form = forms.get((moment.date() - self.day.day).days, tr("{time} on {day}"))
        return form.format(time=f"{moment:%H:%M}", day=moment.date())

    def times(self, stamps: Iterable[Stamp]) -> str:
        return ", ".join(self.time(stamp.minute) for stamp in stamps)

    def spans(self, spans: Iterable[Span]) -> str:
        return ", ".join(f"{self.time(start)}–{self.time(end)}" for start, end in spans)

    def what_is_wrong(self, flag: Flag) -> str:
        return " ".join(self._sentences(flag))

    def _sentences(self, flag: Flag) -> Iterator[str]:
        day, worked = self.day, self.day.worked or 0
        facts = {
            "times": self.times(flag.stamps),
            "shift": day.shift,
            "worked": hours_and_minutes(worked),
            "scheduled": hours_and_minutes(day.scheduled),
        }
        match flag.fault:
            case "incomplete":
                yield from self._missing_punches(flag)
            case "unpaired":
                yield from self._missing_punches(flag)
                yield tr("First punch to last pays {worked} of the {scheduled} scheduled.").format(**facts)
            case "short":
                yield tr("Worked {worked} of the {scheduled} scheduled.").format(**facts)
            case "brief":
                spans = self.spans([(flag.stamps[0].minute, flag.stamps[-1].minute)])
                yield tr("Punched in only for {spans}, which may not have been work.").format(spans=spans)
            case "long" if day.scheduled:
                text = tr("Worked {worked}, which is {over} more than the {scheduled} scheduled.")
                yield text.format(over=hours_and_minutes(worked - day.scheduled), **facts)
            case "long":
                yield tr("Worked {worked} in one day, with no hours scheduled.").format(**facts)
            case "outside shift":
                yield self._outside_shift(flag)
            case "on leave":
                whole = tr("Worked {spans} while on {kind} leave.")
                half = tr("Worked {spans}, despite half a day of {kind} leave.")
                kinds = ", ".join(dict.fromkeys(kind_text(kind) for kind, _ in day.leave))
                yield (whole if day.leave_days >= 1 else half).format(spans=self.spans(day.spans), kind=kinds)
            case "paid while out":
                gaps = [(a.stamps[-1].minute, b.stamps[0].minute) for a, b in pairwise(day.stints)]
                text = tr("Punched out {spans}, but {shift} pays from the first punch to the last.")
                yield text.format(spans=self.spans(gaps), **facts)
            case "doubtful" if flag.depends_on:
                text = tr("The punch at {times} was taken to end the day before. It may start this one.")
                yield text.format(**facts)
            case "doubtful" if flag.stamps[0] in day.counted and not any(s.doubtful for s in day.stints):
                text = tr(
                    "The hours {spans} are unlike their other days. A punch may be missing, or a stray."
                )
                yield text.format(spans=self.spans(day.spans))
            case "doubtful" if flag.stamps[0] in day.counted:
                text = tr("The punches can be paired in more than one way. They were taken as {spans}.")
                yield text.format(spans=self.spans(day.spans))
            case "doubtful":
                yield tr("Punches at {times} went to another date, and may belong to this one.").format(
                    **facts
                )
            case "after closing":
                yield tr("Punches came after the period was closed, and are not counted: {times}.").format(
                    **facts
                )

    def _missing_punches(self, flag: Flag) -> Iterator[str]:
        day, counted = self.day, self.day.counted
        ins = [stint.came for stint in day.stints]
        for stamp in flag.stamps:
            at, is_in, place = self.time(stamp.minute), stamp in ins, counted.index(stamp)
            earlier, later = counted[:place][-1:], counted[place + 1 :][:1]
            is_after = day.end is not None and stamp.minute > day.end and bool(earlier) and not later
            is_before = day.start is not None and stamp.minute < day.start and bool(later) and not earlier
            if (is_after or is_before) and stamp.direction == "unspecified" and day.spans:
                yield tr("The punch at {time} has no partner.").format(time=at)
            elif is_in and later:
                yield tr("No out between {one} and {other}.").format(one=at, other=self.times(later))
            elif is_in:
                yield tr("No out after {time}.").format(time=at)
            elif earlier:
                yield tr("No in between {one} and {other}.").format(one=self.times(earlier), other=at)
            else:
                yield tr("No in before {time}.").format(time=at)
        if day.start is not None and not day.stints[0].came:
            yield tr("{shift} starts at {time}.").format(shift=day.shift, time=self.time(day.start))
        if day.end is not None and not day.stints[-1].left:
            yield tr("{shift} ends at {time}.").format(shift=day.shift, time=self.time(day.end))

    def _outside_shift(self, flag: Flag) -> str:
        day = self.day
        spans = self.spans(s for s in day.spans if any(s[0] <= one.minute <= s[1] for one in flag.stamps))
        if day.start is not None and day.end is not None:
            only, also = (
                tr("Worked {spans}, but {shift} is {hours}."),
                tr("Worked {spans} as well as {shift}, {hours}."),
            )
            text = only if day.counted[0] in flag.stamps and day.counted[-1] in flag.stamps else also
            return text.format(spans=spans, shift=day.shift, hours=self.spans([(day.start, day.end)]))
        if day.holiday:
            return tr("Worked {spans} on a holiday, {holiday}.").format(spans=spans, holiday=day.holiday)
        return tr("Worked {spans} on a day when they were not due at work.").format(spans=spans)
