"""What importing a timetable does, and how a preview words it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from attendance.classes import timetable
from attendance.classes.courses import Course, Membership
from attendance.classes.terms import Term
from attendance.classes.timetable import Lesson
from attendance.imports.bad_rows import BadRow
from attendance.imports.school import lessons
from attendance.reports.output.table import Column, Table
from resources.language import tr, trn


@dataclass(slots=True)
class ClassPlan:
    """What a file does to one class."""

    old: Course | None
    new: Course
    known: list[Lesson]
    change: lessons.Change
    joined: list[Membership]

    @property
    def changes_anything(self) -> bool:
        return bool(self.old != self.new or self.change.started or self.change.stopped or self.joined)

    def in_words(self) -> str:
        said = [*_listed(self.change.stopped, tr("Stops from {first}: {lessons}."), None)]
        said += _listed(
            self.change.started, tr("From {first}: {lessons}."), tr("{first} to {last}: {lessons}.")
        )
        if self.new.teachers != (self.old.teachers if self.old else ()):
            said.append(tr("Taught by {names}.").format(names="; ".join(self.new.teachers)))
        if self.joined:
            said.append(trn("{count:,} student joins.", "{count:,} students join.", len(self.joined)))
        return " ".join(said)


def _listed(found: Iterable[Lesson], endless: str, ending: str | None) -> list[str]:
    by_dates = defaultdict(list)
    for one in found:
        by_dates[one.first, ending and one.last].append(f"{timetable.describe(one)} {one.room}".strip())
    return [
        (ending if ending and last else endless).format(first=first, last=last, lessons=", ".join(its))
        for (first, last), its in by_dates.items()
    ]


@dataclass(slots=True)
class Preview:
    classes: list[ClassPlan] = field(default_factory=list)
    new_terms: list[Term] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[BadRow] = field(default_factory=list)

    @property
    def summary(self) -> str:
        new = sum(plan.old is None for plan in self.classes)
        same = sum(not plan.changes_anything for plan in self.classes)
        text = tr("New classes: {new:,}. Changed: {changed:,}. Unchanged: {same:,}.")
        return text.format(new=new, changed=len(self.classes) - new - same, same=same)

    def table(self) -> Table:
        heads = Column("action", tr("Action")), Column("class", tr("Class")), Column("detail", tr("Detail"))
        changed = (plan for plan in self.classes if plan.changes_anything)
        rows = [(tr("change") if plan.old else tr("add"), plan.new.name, plan.in_words()) for plan in changed]
        return Table(tr("Timetable import"), "", heads, rows)
