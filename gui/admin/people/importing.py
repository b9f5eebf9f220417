"""Importing a roster."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from attendance import reports
from attendance.classes.courses import Course
from attendance.imports import roster
from attendance.progress import Progress
from gui.admin.importing import Answers, ImportDialog, Plan, ask_for_file
from gui.admin.views import View
from gui.jobs import Work
from gui.text import isolated
from resources.language import tr, trn

_FIELDS = {
    "person_id": tr("ID"),
    "name": tr("Full name"),
    "first_name": tr("First name"),
    "last_name": tr("Last name"),
    "department": tr("Department"),
    "email": tr("Email"),
    "employed_from": tr("First day"),
    "employed_to": tr("Last day"),
    "payroll_number": tr("Payroll number"),
    "shift": tr("Shift"),
    "rotation": tr("Rotation"),
    "crew": tr("Crew"),
    "supervisor": tr("Supervisor"),
}


def import_roster(view: View, course: Course | None = None) -> None:
    """Asks for a roster file and imports it. With ``course``, its people also join that class."""
    site, path = view.site, ask_for_file(view, tr("Import a roster"))
    if not path:
        return

    def counts(found: roster.Preview) -> str:
        text = tr("New: {new:,}. Changed: {changed:,}. Unchanged: {same:,}.").format(
            new=len(found.added), changed=len(found.changed), same=len(found.unchanged)
        )
        if not course:
            return text
        joining = tr("Members of {name}: {count:,} of these {listed:,}.").format(
            name=isolated(course.name), count=len(found.joining(course)), listed=len(found.listed)
        )
        return f"{joining} {text}"

    def plan(answers: Answers, progress: Progress) -> Plan:
        read = roster.read(path, answers.options, progress)
        preview = partial(
            roster.preview, site, read, progress=progress, since=answers.since, skip_bad=answers.skip_bad
        )
        found = preview(())
        proposals = found.proposals
        if answers.zeros and proposals:
            found = preview(proposals)

        def apply(match: Collection[str]) -> Work[str]:
            work = partial(roster.apply, site, read, match, course, answers.since, shown=found)
            return lambda progress: f"{tr('Imported.')} {counts(work(progress))}"

        notes = [tr("Skipped {row}.").format(row=row) for row in read.left_out]
        starts = tr("Members from") if course else ""
        if any(job.shift or job.rotation for job in read.jobs.values()):
            starts = tr("Members and shifts from") if course else tr("Shifts start on")
        table, summary, past = found.table(), counts(found), reports.effect(roster.effect(site, found))
        if past.rows or past.note:
            warning = trn(
                "{count:,} day in the past would change, and is listed first.",
                "{count:,} days in the past would change, and are listed first.",
                len(past.rows),
            )
            summary = f"{summary}\n{warning} {past.note}".strip()
            days = [
                (tr("past day"), id_, name, f"{day}: {old} → {new}") for day, id_, name, old, new in past.rows
            ]
            table = replace(table, rows=[*days, *table.rows])
        return Plan(table, summary, [*found.notes, *notes], proposals, apply, found.skipped, starts)

    ImportDialog(view, path, roster.FORMAT, _FIELDS, plan)
