"""Opens the window on a site, and times each of that site's actions in turn."""

from PySide6.QtWidgets import QApplication

from attendance.maintenance import memory
from attendance.site import Site
from benchmarks.support import sample_sites
from benchmarks.window import firm, office, school
from benchmarks.window.steps import Steps
from benchmarks.window.stopwatch import Stopwatch
from gui import theme
from tests.support.user import User, show_window

ACTIONS = {"office": office.actions, "firm": firm.actions, "school": school.actions}


def work_through(kind, folder):
    """In a process of its own, which like the real window has yet to load OpenCV and the engine."""
    with Site(folder, now=lambda: office.NOW) if kind == "office" else sample_sites.open_site(folder) as site:
        memory.collect_less_often()
        QApplication([])
        theme.CHOICE.set(site, "light")
        user = User(show_window(site), patience=600)
        user.until(lambda: user.window.desk)
        user.settle()
        watch, results = Stopwatch(user), {}
        for name, steps in ACTIONS[kind](Steps(user, folder.parent), site).items():
            seconds, used, stall = watch.time(*steps)
            results[name] = f"{seconds:.2f} s ({used:.2f}), {1000 * stall:.0f} ms"
        user.window.shut_down()
        return results
