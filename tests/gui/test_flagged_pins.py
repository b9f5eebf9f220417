from datetime import timedelta

from attendance import settings
from attendance.people import roster
from attendance.timekeeping import exceptions
from storage.tables import punches
from tests.gui import door


def flag(site, *names):
    for name in names:
        person = roster.save(site, roster.Person(name, name))
        # With no direction, one in the small hours would also put the day before in doubt.
        punch = punches.Punch(
            site.now() - timedelta(seconds=1), person.uuid, "PIN", "in", liveness="other face"
        )
        punches.append(site.store, [punch], site.now())


def test_a_school_keeps_or_voids_them_under_review(open_window, site):
    settings.KIND.set(site, "school")
    flag(site, "Ana", "Ben")
    user = open_window()
    user.go("review")
    for name, action in (("Ana", "Keep the punch"), ("Ben", "Void the punch")):
        user.select("PINs to check", name)
        user.click(action)
        user.click(action)
        user.settle()
    user.until(lambda: "PINs to check" not in user.text())
    assert [punch.person for punch in door.punched(site)] == [roster.require(site, "Ana").uuid]


def test_a_workplace_voids_one_under_exceptions(open_window, site):
    flag(site, "Ana")
    user = open_window()
    user.go("payroll")
    user.click("Show other dates too")
    user.settle()
    user.select("Exceptions", "Ana")
    user.sees("another enrolled person")
    user.click("Void the punch")
    user.until(lambda: not exceptions.flagged_pins(site))
    assert door.punched(site) == []
