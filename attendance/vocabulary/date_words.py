"""The names of weekdays and months in reports. Python's own are always English."""

from datetime import date

from resources.language import tr


def weekday(day: date) -> str:
    """Returns the short name of a date's weekday."""
    return (tr("Mon"), tr("Tue"), tr("Wed"), tr("Thu"), tr("Fri"), tr("Sat"), tr("Sun"))[day.weekday()]


def month(day: date) -> str:
    """Returns the name of a date's month."""
    names = (
        *(tr("January"), tr("February"), tr("March"), tr("April"), tr("May"), tr("June"), tr("July")),
        *(tr("August"), tr("September"), tr("October"), tr("November"), tr("December")),
    )
    return names[day.month - 1]
