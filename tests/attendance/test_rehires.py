from dataclasses import replace

import pytest

from attendance.classes import courses
from attendance.imports import roster as importing
from attendance.people import roster
from attendance.schedules import assignments
from attendance.timekeeping import periods
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]
START, LEFT, BACK = "2026-03-02", "2026-03-06", "2026-03-16"


@pytest.fixture
def ana(office):
    """Worked a week and left. It is now the morning after she came back."""
    office.it_is("2026-03-17 08:00")
    person = office.hire(schedule=office.day, employed_from=on(START))
    for day in (START, "2026-03-03"):
        office.punch(person, day, "09:00", "18:00")
    roster.archive(office.site, person, on(LEFT))
    return roster.require(office.site, "1")


@pytest.fixture
def new_start(tmp_path):
    (tmp_path / "staff.csv").write_text(f"Employee ID,Name,Start Date\n1,Ana,{BACK}\n")
    return importing.read(tmp_path / "staff.csv")


def by_import(site, found, preview):
    effect = importing.effect(site, importing.preview(site, found))
    if not preview:
        importing.apply(site, found)
    return effect


def by_edit(site, _, preview):
    return roster.edit(site, replace(roster.require(site, "1"), employed_from=on(BACK)), preview=preview)


def by_restore(site, _, preview):
    return roster.restore(site, roster.require(site, "1"), on(BACK), preview=preview)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("again", [by_import, by_edit])
@pytest.mark.parametrize("rehire", [by_import, by_edit, by_restore])
def test_a_rehire_keeps_the_first_spell_and_previews_the_rest(office, ana, new_start, rehire, again, closed):
    site = office.site
    if closed:
        periods.close(site, on("2026-03-01"), on("2026-03-08"))
    first_spell = office.days(ana, START, LEFT)
    assert (sum(day.worked or 0 for day in first_spell), sum(day.overtime or 0 for day in first_spell)) == (
        1020,
        120,
    )
    for preview in (True, False):
        assert roster.require(site, "1") == ana
        changed = rehire(site, new_start, preview).changed
        assert [(change.day, change.after.status) for change in changed] == [(on(BACK), "absent")]
    assert again(site, new_start, False).changed == ()
    back = roster.require(site, "1")
    assert (back.employed_from, back.employed_to, back.archived_at) == (on(START), None, None)
    assert office.days(back, START, LEFT) == first_spell
    assert {day.status for day in office.days(back, "2026-03-09", "2026-03-15")} == {"off"}
    assert len(assignments.listing(site)) == 2


def test_a_roster_never_drops_worked_days_of_someone_who_was_not_archived(office, new_start):
    person = office.hire(schedule=office.day, employed_from=on(START))
    office.punch(person, START, "09:00", "18:00")
    done = importing.apply(office.site, new_start)
    assert done.changed == [] and "first day stays" in done.notes[0]


def test_a_wrong_start_date_can_still_be_corrected_with_a_preview(office, new_start):
    office.hire(schedule=office.day, employed_from=on("2026-03-13"))
    assert by_import(office.site, new_start, False).changed[0].before.status == "absent"
    assert roster.require(office.site, "1").employed_from == on(BACK)


def test_time_away_is_not_time_in_a_class(office, ana):
    site, course = office.site, courses.save(office.site, courses.Course("Maths"))
    courses.join(site, course, [ana], on(START))
    roster.restore(site, ana, on(BACK))
    assert [len(courses.members(site, course, on(day))) for day in (LEFT, "2026-03-10", BACK)] == [1, 0, 1]
