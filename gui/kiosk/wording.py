"""Times, results and people's own records, in the language that is being spoken just now."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QLocale

from attendance.checkin.greeting import Greeting
from attendance.checkin.own_record import Classes, Hours, OwnRecord, RecentPunches
from attendance.rules.model import Day
from gui.text import isolated
from gui.widgets import words
from resources.language import mark, spoken, tr, trn

HINTS = {
    "closer": mark("Come closer"),
    "centre": mark("Move to the middle"),
    "straight": mark("Look straight at the camera"),
    "light": mark("More light is needed"),
    "still": mark("Hold still"),
}
FAULTS = {
    "early": mark("Let's try again. Wait for the arrow."),
    "wrong way": mark("Let's try again. Turn the way that the arrow points."),
    "late": mark("Let's try again. Turn as soon as the arrow shows."),
}
WHY_PIN = {
    "unsure": mark("The camera is not sure that it is you."),
    "no turn": mark("The head turn was not seen."),
    "twin": mark("This face needs a PIN as well."),
    "not live": mark("The camera could not get a good enough look."),
    "cannot turn": mark("Just your PIN, and you are done."),
}
_MARKS = {
    "present": mark("Present"),
    "late": mark("Late"),
    "excused": mark("Excused"),
    "absent": mark("Absent"),
}
_DAYS_LISTED = 5


class Statement(NamedTuple):
    """Someone's own record, in words."""

    figure: str
    title: str
    rows: list[tuple[str, str]]
    note: str


def _locale() -> QLocale:
    """Returns the spoken language's way of writing dates: this computer's region's, if the language is its own."""
    own, wanted = QLocale(), QLocale(spoken())
    is_unset = own.language() == QLocale.Language.C and spoken() == "en"
    return own if is_unset or own.language() == wanted.language() else wanted


def time_of_day(moment: datetime) -> str:
    return words.time_of_day(moment, _locale())


def long_date(day: date) -> str:
    return _locale().toString(words.qdate(day))


def _short_date(day: date) -> str:
    # Translators: Qt's pattern for a short date. ddd is the weekday, d the day and MMM the month.
    return _locale().toString(words.qdate(day), tr("ddd d MMM"))


def _duration(minutes: int) -> str:
    hours, rest = (_locale().toString(part) for part in divmod(minutes, 60))
    return f"{hours}:{rest.rjust(2, _locale().zeroDigit())}"


def headline(greeting: Greeting) -> str:
    """Returns the result in a word or two."""
    if greeting.has_no_class:
        return tr("No class now")
    if greeting.new:
        return tr("Checked in") if greeting.coming_in else tr("Checked out")
    return tr("Already in") if greeting.coming_in else tr("Already out")


def summary(greeting: Greeting) -> str:
    """Returns the result as a sentence, with its time."""
    if greeting.has_no_class:
        text = tr("You have no class in this room now.")
    elif greeting.course:
        text = tr("In at {time}, for {course}") if greeting.new else tr("Already in at {time}, for {course}")
    elif greeting.new:
        text = tr("In at {time}. Welcome!") if greeting.coming_in else tr("Out at {time}. Goodbye!")
    else:
        text = tr("Already in at {time}") if greeting.coming_in else tr("Already out at {time}")
    return text.format(time=time_of_day(greeting.at), course=isolated(greeting.course))


def statement(record: OwnRecord) -> Statement:
    if isinstance(record, Hours):
        return _of_hours(record)
    if isinstance(record, RecentPunches):
        by_date = groupby(record.times, datetime.date)
        rows = [(_short_date(day), "  |  ".join(map(time_of_day, times))) for day, times in by_date]
        note = tr("This door knows only the last few days. Ask the office for your hours.")
        return Statement("", tr("Your latest punches"), rows, note)
    note = "" if record.has_marks else tr("This door does not know your attendance. Ask your teacher.")
    if not any(one.today for one in record.classes):
        note = f"{tr('You have no class today.')} {note}".strip()
    return Statement("", tr("Your classes"), list(_class_rows(record)), note)


def _of_hours(hours: Hours) -> Statement:
    def worked(day: Day) -> str:
        if day.worked is not None:
            return _duration(day.worked)
        return tr("Still in") if day.inside else tr("Punch missing")

    title = tr("Hours worked, {first} to {last}")
    title = title.format(first=_short_date(hours.first), last=_short_date(hours.last))
    notes = []
    if missing := sum(day.worked is None and not day.inside for day in hours.days):
        notes.append(
            trn(
                "{count} day is not counted, because a punch is missing.",
                "{count} days are not counted, because punches are missing.",
                missing,
            )
        )
    if any(day.worked is None and day.inside for day in hours.days):
        notes.append(tr("Today is added when you check out."))
    rows = [(_short_date(day.day), worked(day)) for day in hours.days[-_DAYS_LISTED:]]
    return Statement(_duration(hours.worked), title, rows, " ".join(notes))


def _class_rows(record: Classes) -> Iterator[tuple[str, str]]:
    for one in record.classes:
        # Rounded down, so that someone just under the school's level is not shown as on it.
        percent = "" if one.percent is None else _locale().toString(int(one.percent)) + _locale().percent()
        for start, status in one.today:
            said = tr(_MARKS[status]) if status in _MARKS else ""
            yield f"{time_of_day(start)}  {isolated(one.name)}", "  |  ".join(filter(None, (said, percent)))
        if not one.today:
            yield one.name, percent
