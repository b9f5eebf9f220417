from datetime import date, timedelta

import holidays as library
import pytest
from sqlite_utils import Database

from attendance.errors import AttendanceError
from attendance.reports.payroll import pay
from attendance.schedules import holidays
from storage.migrations import migrations
from storage.tables import settings
from tests.attendance.office import on

pytest_plugins = ["tests.attendance.office"]

YEAR = on("2026-01-01"), on("2026-12-31")
SATURDAY, FOR_TUESDAY = "2026-05-09", "2026-05-05"


@pytest.mark.parametrize(
    ("language", "country", "name"),
    [
        (None, "DE", "New Year's Day"),
        ("C.UTF-8", "CN", "New Year's Day"),
        ("de_AT.UTF-8", "DE", "Neujahr"),
        ("fi_FI", "DE", "New Year's Day"),
        ("zh_CN.UTF-8", "CN", "元旦"),
    ],
)
def test_names_are_in_the_users_language(office, monkeypatch, language, country, name):
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(variable, raising=False)
    if language:
        monkeypatch.setenv("LANG", language)
    holidays.set_region(office.site, country)
    assert holidays.between(office.site, *YEAR)[YEAR[0]] == name


@pytest.mark.parametrize("country", ["CN", "HU", "RU"])
def test_a_five_day_week_has_the_librarys_working_days(office, country):
    holidays.set_region(office.site, country)
    ana = office.hire()
    office.assign(ana, office.day, "2024-01-01")
    known = library.country_holidays(country, years=range(2024, 2027))
    found = office.days(ana, "2024-01-01", "2026-12-31")
    assert any(day.scheduled and day.day.weekday() > 4 for day in found)
    assert [day.day for day in found if bool(day.scheduled) != known.is_working_day(day.day)] == []


def test_a_make_up_day_is_the_weekday_that_it_replaces(office):
    site = office.site
    holidays.set_region(site, "CN")
    ana = office.hire("1", office.day)
    mondays = office.hire("2", office.shift("Mondays", 9, 12, (0,)))
    always = office.hire("3", office.shift("Guard", 9, 12, (1,), works_holidays=True))
    office.punch(ana, SATURDAY, "09:00", "17:00")
    assert [office.figures(one, SATURDAY)[0] for one in (mondays, always)] == ["off", "off"]
    assert pay.statements(site, on(FOR_TUESDAY), on(FOR_TUESDAY))[0].minutes == {}
    assert office.figures(ana, SATURDAY) == ("present", 450, 0, 0)
    holidays.remove(site, on(SATURDAY))
    assert office.figures(ana, SATURDAY)[3] > 0


def test_a_site_from_version_1_gains_no_make_up_day_in_its_past(office):
    old = Database(memory=True)
    migrations.apply(old, stop_before=["v2"])
    old.execute("""INSERT INTO settings VALUES ('holiday region', '["CN", ""]')""")
    migrations.apply(old)
    with office.site.store.write() as db:
        db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", old.execute("SELECT * FROM settings"))
    old.close()
    since = on(settings.get(office.site.store, "make-up days from"))
    assert date.today() < since <= date.today() + timedelta(3)

    settings.put(office.site.store, "make-up days from", "2026-06-01")
    ana = office.hire("1", office.day)
    assert [office.figures(ana, day)[0] for day in (SATURDAY, "2026-10-10")] == ["off", "absent"]
    changed = holidays.set_region(office.site, "CN", since=on("2026-05-01")).changed
    assert [str(one.day) for one in changed] == ["2026-05-05", SATURDAY], "Its pay moves with the work."


def test_the_united_kingdom_needs_a_region_but_a_stored_choice_stays(office):
    with pytest.raises(AttendanceError, match="ENG"):
        holidays.set_region(office.site, "UK")
    settings.put(office.site.store, "holiday region", ["GB", ""])
    assert on("2026-08-31") not in holidays.between(office.site, *YEAR)
    assert "missing" in holidays.caution(holidays.region(office.site))
