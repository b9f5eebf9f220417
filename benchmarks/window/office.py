"""Every page of an office with faces, five weeks of punches and no closed period, which then becomes a school."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from PySide6.QtCore import Qt

from attendance import settings
from attendance.people import roster

DAYS = 35
NOW = datetime(2026, 3, 25, 9, 20, tzinfo=UTC)
SIZES = 10, 150, 10_000


@contextmanager
def built(count):
    """Yields its data folder."""
    # Here, so that the window's own process does not load OpenCV ahead of time.
    from benchmarks import scale
    from benchmarks.support import common, sample_office

    with common.throwaway_site("neural") as (site, _):
        site.now = lambda: NOW
        scale.fill(site, count)
        staff = sample_office.staff_an_office(site, roster.everyone(site), DAYS)
        sample_office.add_classes(site, staff, DAYS)
        yield site.folder


def actions(do, site):
    """Each is a name and the steps that it takes."""
    user, context = do.user, do.user.window.context

    def offer(name, header, line):
        (do.scratch / name).write_text("\n".join([header, *map(line.format, staff)]))
        return lambda: user.will_choose(do.scratch / name)

    def back_date():
        user.find("Change it from").put(NOW.date() - timedelta(7))
        user.find("Late after").setValue(0)
        user.click("Save")

    def refit():
        def work(progress):
            from attendance.demo.faces import CREDIT
            from attendance.faces import enrolment
            from benchmarks.support import common
            from tests.support import faces

            gallery, consent = context.gallery, enrolment.Consent("on record", CREDIT)
            photos = [faces.photo(1, number) for number in range(1, 6)]
            ready = common.prepared(gallery, "new", photos)
            enrolment.enrol(context.site, gallery, roster.Person("new", "Newcomer"), ready, consent)
            assert gallery.needs_update()
            gallery.update(progress)

        context.jobs.run(user.window, work)
        while not context.jobs.idle:
            for typed in ("1", "12", ""):
                user.find("Search").setText(typed)
                user.pause(0.1)

    def become_school():
        context.jobs.run(
            user.window, lambda _: settings.KIND.set(site, "school"), lambda _: context.changed.emit()
        )

    staff = roster.everyone(site)
    return {
        "Today": [
            user.unlock,
            lambda: user.until(lambda: user.window.shell.pages),
            lambda: user.until(lambda: user.window.shell.pages["today"].trail and do.table.rows),
        ],
        "Today, after a punch": [do.punch()],
        "People": [do.go("people")],
        "People: search": [
            lambda: user.find("Search").setText("person 1"),
            lambda: user.find("Search").clear(),
        ],
        "People: sort, select all": [
            lambda: do.table.sortByColumn(1, Qt.SortOrder.DescendingOrder),
            do.select_all(),
        ],
        "A person's calendar": [do.open()],
        "A person's face and PIN": [do.tab("Face and PIN")],
        "Importing a roster of everyone": [
            do.click("Back"),
            offer("roster.csv", "ID,Name,Department", "{0.person_id},{0.name},Moved"),
            do.click("Import…"),
            do.click("Import"),
        ],
        "Shifts": [do.go("shifts")],
        "A shift back-dated a week: days affected": [do.open(), back_date, do.close(), do.close()],
        "Choosing everyone for a shift": [
            do.click("Assign people…"),
            do.click("Choose all shown"),
            do.close(),
        ],
        "The rota": [do.tab("Rota")],
        "Rotations": [do.tab("Rotations")],
        "Assignments": [do.tab("Assignments")],
        "Leave": [do.go("time off")],
        "Holidays": [do.tab("Holidays")],
        "The list of countries": [do.click("Public holidays…"), do.close()],
        "Exceptions": [do.go("payroll")],
        "Importing a day's punches": [
            offer("punches.csv", "ID,Time", "{0.person_id},2026-03-24 12:00"),
            do.click("Import punches…"),
            do.click("Import"),
        ],
        "Accepting every exception": [
            do.click("Show other dates too"),
            do.select_all(),
            do.click("Accept them as they are…"),
            lambda: user.find("Reason").setText("Seen"),
            do.click("Accept"),
        ],
        "Time cards": [do.tab("2. Time cards")],
        "Pay periods": [do.tab("Pay periods")],
        "Closing February": [
            do.click("Close a period…"),
            do.click("Close the period"),
            do.click("Close without approval"),
            lambda: do.table.rows[0],
        ],
        "Timesheet": [do.go("reports")],
        "Saving the timesheet as Excel": [do.save_as("Excel", "timesheet.xlsx")],
        "Saving the timesheet as PDF": [do.save_as("PDF", "timesheet.pdf")],
        "Month grid": [do.choose("Report", "Month grid")],
        "Daily detail": [do.choose("Report", "Daily detail")],
        "Saving daily detail as CSV": [do.save_as("CSV", "daily.csv")],
        "Settings": [do.go("settings")],
        "Changing the theme": [lambda: user.find("Appearance").setCurrentText("Dark")],
        "Rules, Privacy and Security": [do.tab("Rules"), do.tab("Privacy"), do.tab("Security")],
        "Backups": [do.tab("Backups")],
        "Backing up": [do.click("Back up now")],
        "Audit log": [do.tab("Audit log")],
        "Checks": [do.tab("Checks")],
        "Live, Review and Cameras": [do.go("live"), do.go("review"), do.go("cameras")],
        "Loading the recognition engine": [
            lambda: context.jobs.run(user.window, lambda _: context.gallery.serving)
        ],
        "Searching during an enrolment and refit": [do.go("people"), refit],
        "Erasing a face": [
            do.open(),
            do.tab("Face and PIN"),
            do.click("Erase the face…"),
            do.click("Erase the face"),
        ],
        "Today, in a school": [become_school, do.go("today"), do.tab("Classes")],
        "Classes": [do.go("classes")],
        "A class's meetings": [do.open()],
        "A meeting's roll": [do.open()],
        "Class register": [do.click("Back"), do.click("Register")],
        "Opening the kiosk": [do.click("Open the kiosk")],
    }
