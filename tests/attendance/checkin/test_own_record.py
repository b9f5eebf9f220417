import pytest

from attendance import settings
from attendance.checkin import own_record
from attendance.classes import courses, marks, meetings
from attendance.site import Site
from tests.attendance.office import Office, at, on


@pytest.fixture
def office(site):
    return Office(site)


@pytest.fixture
def ana(office):
    ana, bo = office.hire("1"), office.hire("2")
    for day in ("02-27", "03-02", "03-09"):
        office.punch(ana, f"2026-{day}", "09:00", "17:00")
    office.punch(ana, "2026-03-04", "09:00")
    office.punch(bo, "2026-03-09", "10:00", "12:00")
    office.it_is("2026-03-10 08:00")
    return ana


def test_hours_are_their_own_for_this_pay_period(site, ana):
    hours = own_record.of(site, ana)
    assert (hours.first, hours.last, hours.worked) == (on("2026-03-01"), on("2026-03-31"), 960)
    assert [day.worked for day in hours.days] == [480, None, 480]


def test_a_door_gives_recent_punches_and_no_total(site, ana, monkeypatch):
    monkeypatch.setattr(Site, "is_door", True)
    assert [f"{time:%d %H}" for time in own_record.of(site, ana).times] == ["09 09", "09 17"]


@pytest.mark.parametrize(("is_door", "mark", "percent"), [(False, "late", 50), (True, "unmarked", None)])
def test_a_pupil_sees_their_classes_and_a_door_no_marks(site, ana, monkeypatch, is_door, mark, percent):
    settings.KIND.set(site, "school")
    art, maths, _ = (courses.save(site, courses.Course(name)) for name in ("Art", "Maths", "Latin"))
    for course in (art, maths):
        courses.join(site, course, [ana], on("2026-03-01"))
    for start, status in (("2026-03-09 07:30", "absent"), ("2026-03-10 07:30", "late")):
        marks.mark(site, meetings.add(site, maths, at(start)), [ana], status)
    monkeypatch.setattr(Site, "is_door", is_door)
    found = own_record.of(site, ana).classes
    assert [(one.name, [status for _, status in one.today], one.percent) for one in found] == [
        ("Maths", [mark], percent),
        ("Art", [], None),
    ]


def test_a_pupil_who_is_in_no_class_is_shown_no_hours(site, ana):
    settings.KIND.set(site, "school")
    assert own_record.of(site, ana).classes == []
