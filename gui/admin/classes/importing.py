"""Importing a timetable, and importing who is in which class."""

from collections.abc import Collection
from functools import partial

from attendance.imports.school import members, timetable
from attendance.progress import Progress
from gui.admin.importing import Answers, ImportDialog, Plan, ask_for_file
from gui.admin.views import View
from gui.jobs import Work
from resources.language import tr

_LESSON_FIELDS = {
    "class": tr("Class"),
    "subject": tr("Subject"),
    "day": tr("Days"),
    "start": tr("Starts"),
    "end": tr("Ends"),
    "time": tr("Start and end"),
    "room": tr("Room"),
    "teacher": tr("Teacher"),
    "group": tr("Group"),
    "term": tr("Term"),
    "first": tr("First date"),
    "last": tr("Last date"),
    "date": tr("Only date"),
    "length": tr("Lasts"),
    "weeks": tr("Weeks"),
}
_MEMBER_FIELDS = {"person_id": tr("ID"), "class": tr("Classes"), "term": tr("Term")}


def import_timetable(view: View) -> None:
    site, path = view.site, ask_for_file(view, tr("Import a timetable"))
    if not path:
        return

    def plan(answers: Answers, progress: Progress) -> Plan:
        what = site, timetable.read(path, answers.options, progress), answers.term, answers.since
        found = timetable.preview(*what, progress, skip_bad=answers.skip_bad)

        def work(progress: Progress) -> str:
            return f"{tr('Imported.')} {timetable.apply(*what, progress, skip_bad=answers.skip_bad).summary}"

        starts = "" if answers.term else tr("Lessons with no dates start on")
        if any(one.known for one in found.classes):
            starts = tr("Changes start on")
        return Plan(found.table(), found.summary, found.notes, {}, lambda _: work, found.skipped, starts)

    ImportDialog(view, path, timetable.FORMAT, _LESSON_FIELDS, plan, for_classes=True)


def import_members(view: View) -> None:
    site, path = view.site, ask_for_file(view, tr("Import class lists"))
    if not path:
        return

    def plan(answers: Answers, progress: Progress) -> Plan:
        what = site, members.read(path, answers.options, progress), answers.term, answers.since
        preview = partial(members.preview, *what, progress, skip_bad=answers.skip_bad)
        found, notes = preview(), []
        if found.proposals and answers.zeros:
            found = preview(match=found.proposals)
        elif found.proposals:
            notes = [tr("IDs that differ by leading zeros are left out, unless you tick the box below.")]

        def apply(match: Collection[str]) -> Work[str]:
            work = partial(members.apply, *what, match=match, skip_bad=answers.skip_bad)
            return lambda progress: f"{tr('Imported.')} {work(progress).summary}"

        starts = tr("Newcomers to a class that has met join on")
        return Plan(found.table(), found.summary, notes, found.proposals, apply, found.skipped, starts)

    ImportDialog(view, path, members.FORMAT, _MEMBER_FIELDS, plan, for_classes=True)
