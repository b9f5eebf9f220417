"""Enrols the previewed photos, and shows who was enrolled, who was not, and who still has no face."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from attendance import reports
from attendance.people.roster import Person
from attendance.progress import Progress
from attendance.site import Site
from gui.admin.sheets import save_button
from gui.admin.views import View, job
from gui.jobs import Cancelled, message_for
from gui.text import REMEDIES
from gui.widgets.basic import Banner, button, row
from gui.widgets.dialogs import Dialog
from gui.widgets.fields import Choice
from gui.widgets.tables import Column, WrappingTable
from resources.language import tr

if TYPE_CHECKING:
    from attendance.faces.bulk.enrol_folder import Outcome
    from attendance.faces.bulk.plan import Item
    from attendance.faces.gallery import Gallery

# Each one's words, icon and colour, in the order in which they are listed.
_RESULTS = {
    "refused": (tr("Not enrolled"), "error", "error"),
    "skipped": (tr("File skipped"), "minus", "muted"),
    "no face": (tr("Still no face"), "question", "warning"),
    "new": (tr("Added and enrolled"), "person-add", "success"),
    "enrolled": (tr("Enrolled"), "success", "success"),
    "same": (tr("Enrolled already"), "success", "muted"),
}


class _Line(NamedTuple):
    result: str
    person_id: str
    name: str
    details: str


@dataclass(frozen=True)
class Results:
    summary: str
    warning: str
    lines: list[_Line]


def enrol(
    site: Site, gallery: "Gallery", items: Sequence["Item"], record: str, progress: Progress
) -> Results:
    """Enrols, in a job. If that is cancelled or fails, it still tells who was enrolled before then."""
    from attendance.faces.bulk import enrol_folder
    from attendance.faces.enrolment import Consent

    outcomes: list[Outcome] = []
    warnings = []
    try:
        for outcome in enrol_folder.enrol_items(site, gallery, items, Consent("on record", record), progress):
            outcomes.append(outcome)
    except Exception as error:
        stopped = tr("Enrolling stopped before the end. Those who were enrolled stay enrolled.")
        warnings += [stopped, "" if isinstance(error, Cancelled) else message_for(error)]
    if any(one.is_new for one in outcomes):
        warnings.append(enrol_folder.deletion_warning(site))
    lacking = enrol_folder.without_a_face(site)
    still = tr("On the roster with no face: {count:,}.").format(count=len(lacking))
    lines = [*map(_line, outcomes), *map(_faceless, lacking)]
    lines.sort(key=lambda line: list(_RESULTS).index(line.result))
    return Results(f"{enrol_folder.summary(outcomes)} {still}", " ".join(filter(None, warnings)), lines)


def _line(outcome: "Outcome") -> _Line:
    details = " ".join(one if isinstance(one, str) else one.worded(REMEDIES) for one in outcome.problems)
    if not outcome.person:
        return _Line("skipped", "", "", details)
    result = (
        "refused" if outcome.refused else "new" if outcome.is_new else "enrolled" if outcome.added else "same"
    )
    return _Line(result, outcome.person.person_id, outcome.person.name, details)


def _faceless(person: Person) -> _Line:
    return _Line("no face", person.person_id, person.name, "")


def show(view: View, results: Results) -> None:
    title = tr("Enrolled from photos")
    dialog = Dialog(view, title, results.summary, width=1000)
    columns: list[Column[_Line]] = [
        Column(
            tr("Result"),
            lambda line: _RESULTS[line.result][0],
            190,
            icon=lambda line: _RESULTS[line.result][1:],
        ),
        Column(tr("ID"), lambda line: line.person_id, 100),
        Column(tr("Name"), lambda line: line.name, 190),
        Column(tr("Details"), lambda line: line.details),
    ]
    table = WrappingTable(title, columns)
    table.setMinimumHeight(340)

    def narrow() -> None:
        table.set_rows([line for line in results.lines if only.value in ("", line.result)])

    def report() -> reports.Table:
        headings = tuple(reports.Column(column.title, column.title) for column in columns)
        rows = [tuple(column.text(line) for column in columns) for line in table.rows]
        return reports.Table(title, results.summary, headings, rows)

    found = {line.result: _RESULTS[line.result][0] for line in results.lines}
    only: Choice[str] = Choice(tr("Show"), {"": tr("Everything")} | found, narrow)
    only.setMinimumContentsLength(20)
    narrow()
    if results.warning:
        dialog.body.addWidget(Banner(results.warning, "warning"))
    dialog.body.addLayout(row(only, None))
    dialog.body.addWidget(table, 1)
    dialog.buttons.addWidget(save_button(view, lambda: (title, job(lambda made: made, report())), dialog))
    dialog.buttons.addWidget(button(tr("Close"), dialog.accept, kind="primary"))
    dialog.open()
