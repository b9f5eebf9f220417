"""The report of students at risk, laid out for a mail merge."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from attendance.classes import standings
from attendance.classes.standings import Limits, Standing
from attendance.names import some_of
from attendance.progress import Progress, silent
from attendance.reports.output.table import Column, Table
from attendance.reports.selection import EVERYONE, PERSON_COLUMNS, Who
from attendance.site import Right, Site
from resources.language import tr, trn

_MOST_NAMED = 10


def students(
    site: Site,
    first: date,
    last: date,
    who: Who = EVERYONE,
    progress: Progress = silent,
    *,
    level: int | None = None,
    running: int | None = None,
) -> Table:
    """A row for each student who is at risk, with their email and why."""
    site.require(Right.REPORTS)
    limits = Limits.of(site, level, running)
    chosen = None
    if replace(who, course=None) != EVERYONE:
        # Everyone found is in one of the actor's classes, whoever's team they are in.
        chosen = {person.uuid for person in who.people(site.unchecked(), first, last)}
        for uuid in chosen if who.person_ids or who.uuids else ():
            site.require(Right.NAMES, person=uuid)
    found = standings.at_risk(site, first, last, limits, who.course, progress, chosen)
    rows = [
        (
            its[0].person.person_id,
            its[0].person.name,
            its[0].person.email,
            ", ".join(one.name for one in its),
            int(its[0].percentage or 0),
            max(one.run for one in its),
            " ".join(why(one, limits) for one in its),
        )
        for its in found
    ]
    columns = (
        *PERSON_COLUMNS[:2],
        Column("email", tr("Email")),
        Column("classes", tr("Classes"), printed=False),
        Column("percentage", tr("Percentage"), "count"),
        Column("absences_running", tr("Absences running"), "count", printed=False),
        Column("why", tr("Why")),
    )
    note = " ".join(filter(None, (rule(limits), lacking_email(found))))
    return Table(tr("Students at risk"), who.subtitle(site, first, last), columns, rows, note)


def why(standing: Standing, limits: Limits) -> str:
    """Says in a sentence why a student is at risk in a class."""
    attended = standing.counts["present"] + standing.counts["late"]
    due = attended + standing.counts["absent"]
    # Rounded down, so that someone just under the level is not said to have reached it.
    facts = {"name": standing.name, "attended": attended, "due": due, "percent": 100 * attended // due}
    if not standing.stays_away(limits):
        return tr("{name}: attended {attended} of {due} ({percent}%).").format(**facts)
    return trn(
        "{name}: attended {attended} of {due} ({percent}%), absent the last time.",
        "{name}: attended {attended} of {due} ({percent}%), absent the last {count} times.",
        standing.run,
        **facts,
    )


def rule(limits: Limits) -> str:
    """Says what puts a student at risk."""
    if not limits.run:
        return tr("At risk means under {level}% in a class.").format(level=limits.level)
    return trn(
        "At risk means under {level}% in a class, or absent from it the last time.",
        "At risk means under {level}% in a class, or absent from it the last {count} times.",
        limits.run,
        level=limits.level,
    )


def lacking_email(found: Sequence[Sequence[Standing]]) -> str:
    """Says whom a mail merge would miss. Empty if everyone has an email."""
    lacking = [its[0].person.name for its in found if not its[0].person.email]
    said = trn(
        "{count:,} student has no email: {names}.",
        "{count:,} students have no email: {names}.",
        len(lacking),
        names=some_of(lacking, _MOST_NAMED),
    )
    return said if lacking else ""
