"""Every report that the window and the commands offer. To add one, write its function and list it here.

This is outside ``attendance.reports`` so that the command line's help can read it without loading that code.
"""

from typing import Literal, NamedTuple

from resources.language import tr


class Report(NamedTuple):
    """Describes one report. ``reports.catalogue.make`` calls its function."""

    name: str
    title: str
    summary: str
    function: str
    """As "module:function" within ``attendance.reports``."""
    covers: Literal["dates", "now", "class", "term"] = "dates"
    options: tuple[str, ...] = ()
    """The fields of ``catalogue.Request`` that its function takes as keywords."""
    only_for: str = ""
    """The kind of site that has a use for it, if not both."""
    export: bool = False
    """Whether it is laid out for another program to import."""
    per_person: bool = True
    """Whether each row is about one person, so that a preview can leave people out."""
    at_school: str = ""
    """The report that a school gets when it asks for this one, since students have no hours."""


_ALL = (
    Report(
        "register",
        tr("Class register"),
        tr("A class's marks at each meeting, with percentages."),
        "school.registers:register",
        covers="class",
        options=("level", "only_below"),
        only_for="school",
    ),
    Report(
        "at-risk",
        tr("Students at risk"),
        tr("Students below the level or absent several times running, with emails for a mail merge."),
        "school.at_risk:students",
        covers="term",
        options=("level", "running"),
        only_for="school",
    ),
    Report(
        "timesheet",
        tr("Timesheet"),
        tr("Each person's totals: regular, overtime, late, leave, absent and unresolved."),
        "hours:timesheet",
        only_for="workplace",
    ),
    Report(
        "pay",
        tr("Hours by pay code"),
        tr("Each person's regular hours, overtime, double time, holidays, leave and adjustments."),
        "payroll.pay:by_code",
        only_for="workplace",
    ),
    Report(
        "school-days",
        tr("Daily attendance"),
        tr("A row for each student and school date, with its mark."),
        "school.school_days:daily",
        only_for="school",
    ),
    Report(
        "school-grid",
        tr("Month grid"),
        tr("A row for each student and a column for each school date."),
        "school.school_days:grid",
        only_for="school",
    ),
    Report(
        "school-headcount",
        tr("Headcount by day"),
        tr("How many students had each mark on each school date."),
        "school.school_days:headcount",
        only_for="school",
        per_person=False,
    ),
    Report(
        "daily",
        tr("Daily detail"),
        tr("A row for each person and date, with its punches."),
        "hours:daily",
        only_for="workplace",
        at_school="school-days",
    ),
    Report(
        "grid",
        tr("Month grid"),
        tr("A row for each person and a column for each date."),
        "hours:grid",
        only_for="workplace",
        at_school="school-grid",
    ),
    Report(
        "in", tr("Who is in now"), tr("Who is in now."), "hours:who_is_in", covers="now", only_for="workplace"
    ),
    Report(
        "headcount",
        tr("Headcount by day"),
        tr("How many people had each status on each date."),
        "hours:headcount",
        only_for="workplace",
        per_person=False,
        at_school="school-headcount",
    ),
    Report(
        "punches", tr("Every punch"), tr("Every punch as recorded, with corrections."), "evidence:punches"
    ),
    Report(
        "frappe",
        tr("Export for Frappe HRMS"),
        tr("Employee Checkin rows for Frappe HRMS."),
        "exports:frappe",
        only_for="workplace",
        export=True,
    ),
    Report(
        "odoo",
        tr("Export for Odoo"),
        tr("Attendances for Odoo, a row for each in and out."),
        "exports:odoo",
        options=("by_id",),
        only_for="workplace",
        export=True,
    ),
    # ``reports.save_moodle`` writes the files. As a table, this is the register that they come from.
    Report(
        "moodle",
        tr("Export for Moodle"),
        tr("A file for each meeting, for Moodle's attendance activity."),
        "school.registers:register",
        covers="class",
        only_for="school",
        export=True,
    ),
)
REPORTS = {report.name: report for report in _ALL}
