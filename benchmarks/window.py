"""How soon each screen shows its data, and the longest that the GUI thread is held up meanwhile."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMenu

from attendance import settings
from attendance.people import roster
from attendance.site import Site
from benchmarks.driver import Driver

DAYS = 35
NOW = datetime(2026, 3, 25, 9, 20, tzinfo=UTC)
LAUNCH = """
import os, sys
from cli.app import main
from gui.lock import LockScreen
LockScreen.paintEvent = lambda *_: os._exit(0)
main(["--data", sys.argv[1]])
"""


def launch_seconds(folder):
    """From starting Python to the password screen's first paint, in a process of its own."""
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", LAUNCH, folder], check=True, timeout=60, cwd=Path(__file__).parents[1]
    )
    return time.perf_counter() - began


class Stopwatch:
    """A timer that should tick every 5 ms. The longest gap between ticks is the longest stall."""

    def __init__(self, driver):
        self.driver, self.ticks = driver, []
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self.ticks.append(time.perf_counter()))
        self._timer.start()

    def time(self, *steps):
        self.ticks = [time.perf_counter()]
        for step in steps:
            step()
            self.driver.settle()
        seconds = time.perf_counter() - self.ticks[0]
        # The last paint comes after the data.
        self.driver.pause(0.05)
        return seconds, max(
            later - earlier for earlier, later in zip(self.ticks, self.ticks[1:], strict=False)
        )


def actions(d, site, scratch):
    """Each is a name and the steps that it takes."""

    def go(key):
        return lambda: d.context.go(key)

    def tab(title):
        return lambda: d.tab(title)

    def click(name):
        return lambda: d.click(name)

    def report(name):
        return lambda: d.choose("Report", name)

    def first_row():
        d.open_row(d.view.table)

    def save_as(kind, name):
        def save():
            QFileDialog.getSaveFileName = lambda *_: (str(scratch / name), "")
            d.click("Save as…")
            menu = next(menu for menu in d.window.findChildren(QMenu) if menu.isVisible())
            menu.close()
            next(action for action in menu.actions() if action.text() == kind).trigger()

        return save

    def offer(name, header, line):
        (scratch / name).write_text("\n".join([header, *map(line.format, staff)]))
        return lambda: setattr(QFileDialog, "getOpenFileName", lambda *_: (str(scratch / name), ""))

    def back_date():
        d.find("Change it from").put(NOW.date() - timedelta(7))
        d.find("Not late for").setValue(0)
        d.click("Save")

    def refit():
        def work(progress):
            from attendance import demo
            from attendance.faces import enrolment
            from benchmarks import common
            from recognition.sources.photos import read_photo

            gallery, consent = d.context.gallery, enrolment.Consent("on record", demo.CREDIT)
            photos = [demo.staged(read_photo(demo.sample_photo(1, number))) for number in range(1, 6)]
            ready = common.prepared(gallery, "new", photos)
            enrolment.enrol(d.context.site, gallery, roster.Person("new", "Newcomer"), ready, consent)
            assert gallery.needs_update()
            gallery.update(progress)

        d.context.jobs.run(d.window, work)
        while not d.context.jobs.idle:
            for typed in ("1", "12", ""):
                d.find("Search").setText(typed)
                d.pause(0.1)

    def become_school():
        d.context.jobs.run(
            d.window, lambda _: settings.KIND.set(site, "school"), lambda _: d.context.changed.emit()
        )

    def close():
        d.top.reject()

    staff = roster.everyone(site)
    return {
        "Today": [
            d.window.desk.unlock,
            lambda: d.wait(lambda: d.window.shell.pages),
            lambda: d.wait(lambda: d.window.shell.pages["today"].trail and d.view.table.rows),
        ],
        "Today, after a punch": [d.context.recorded.emit, lambda: d.pause(0.31)],
        "People": [go("people")],
        "People: search": [lambda: d.find("Search").setText("person 1"), lambda: d.find("Search").clear()],
        "People: sort, select all": [
            lambda: d.view.table.sortByColumn(1, Qt.SortOrder.DescendingOrder),
            lambda: d.view.table.selectAll(),
        ],
        "A person's calendar": [first_row],
        "A person's face and PIN": [tab("Face and PIN")],
        "Importing a roster of everyone": [
            click("Back"),
            offer("roster.csv", "ID,Name,Department", "{0.person_id},{0.name},Moved"),
            click("Import…"),
            click("Import"),
        ],
        "Shifts": [go("shifts")],
        "A shift back-dated a week: days affected": [first_row, back_date, close, close],
        "Choosing everyone for a shift": [click("Assign people…"), click("Choose all shown"), close],
        "Rotations": [tab("Rotations")],
        "Assignments": [tab("Assignments")],
        "Leave": [go("time off")],
        "Holidays": [tab("Holidays")],
        "The list of countries": [click("Public holidays…"), close],
        "Exceptions": [go("payroll")],
        "Importing a day's punches": [
            offer("punches.csv", "ID,Time", "{0.person_id},2026-03-24 12:00"),
            click("Import punches…"),
            click("Import"),
        ],
        "Accepting every exception": [
            lambda: d.view.table.selectAll(),
            click("Accept as it is…"),
            lambda: d.find("Reason").setText("Seen"),
            click("Accept"),
        ],
        "Pay periods": [tab("Pay periods")],
        "Closing February": [
            click("Close a period…"),
            click("Close the period"),
            lambda: d.view.table.rows[0],
        ],
        "Timesheet": [go("reports")],
        "Saving the timesheet as Excel": [save_as("Excel", "timesheet.xlsx")],
        "Saving the timesheet as PDF": [save_as("PDF", "timesheet.pdf")],
        "Month grid": [report("Month grid")],
        "Daily detail": [report("Daily detail")],
        "Saving daily detail as CSV": [save_as("CSV", "daily.csv")],
        "Settings": [go("settings")],
        "Changing the theme": [lambda: d.choose("Appearance", "Dark")],
        "Rules, Privacy and Security": [tab("Rules"), tab("Privacy"), tab("Security")],
        "Backups": [tab("Backups")],
        "Backing up": [click("Back up now")],
        "Audit log": [tab("Audit log")],
        "Checks": [tab("Checks")],
        "Live, Review and Cameras": [go("live"), go("review"), go("cameras")],
        "Loading the recognition engine": [
            lambda: d.context.jobs.run(d.window, lambda _: d.context.gallery.serving)
        ],
        "Searching during an enrolment and refit": [go("people"), refit],
        "Erasing a face": [first_row, tab("Face and PIN"), click("Erase the face…"), click("Erase the face")],
        "Today, in a school": [become_school, go("today"), tab("Classes")],
        "Classes": [go("classes")],
        "A class's meetings": [first_row],
        "A meeting's roll": [first_row],
        "Class register": [click("Back"), click("Register")],
        "Opening the kiosk": [click("Open the kiosk")],
    }


def work_through(folder):
    """In a process of its own, which like the real window has yet to load OpenCV and the engine."""
    with Site(folder, now=lambda: NOW) as site:
        driver = Driver(site)
        driver.settle()
        watch, results = Stopwatch(driver), {}
        for name, steps in actions(driver, site, folder.parent).items():
            seconds, stall = watch.time(*steps)
            results[name] = f"{seconds:.2f} s, {1000 * stall:.0f} ms"
        driver.close()
        return results


def fill(site, count):

    site.now = lambda: NOW
    scale.fill(site, count)
    sample_office.add_classes(site, sample_office.staff_an_office(site, roster.everyone(site), DAYS), DAYS)


def measure(count):
    with common.throwaway_site("neural") as (site, _):
        fill(site, count)
        launched = {"From launch to the password screen": f"{launch_seconds(site.folder):.2f} s"}
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return launched | process.submit(work_through, site.folder).result()


if __name__ == "__main__":
    # Here, so that the window's own process does not load OpenCV ahead of time.
    from benchmarks import common, sample_office, scale

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[10, 150, 10_000])
    sizes = parser.parse_args().people
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    columns = [measure(size) for size in sizes]
    common.header("Time to finish, longest stall", *(f"{size:,} people" for size in sizes))
    for name in columns[0]:
        common.row(name, *(column[name] for column in columns))
