"""How an administration page is put together: views, in tabs or one behind another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import ParamSpec, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTabBar, QWidget

from attendance import settings
from attendance.classes import courses
from attendance.clock import Clock
from attendance.people import roster
from attendance.site import Site
from gui.admin.pauses import Collector
from gui.context import Context
from gui.jobs import Job, Work
from gui.page import Page
from gui.text import caption
from gui.widgets.basic import button, column, holder, row
from resources.language import tr

T = TypeVar("T")
P = ParamSpec("P")
_LIVE_MS = 300


def job(call: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> Work[T]:
    """Work that reports no progress. Its arguments are read now, on the GUI thread."""
    return lambda _: call(*arguments, **named)


@dataclass(frozen=True)
class Basics:
    """What forms and filters need at hand, so that opening one reads nothing."""

    clock: Clock
    kind: str
    departments: list[str]
    courses: list[courses.Course]
    """Archived ones too."""

    @classmethod
    def read(cls, site: Site) -> "Basics":
        listed = courses.listing(site, archived=True)
        return cls(Clock(site), settings.KIND.get(site), roster.departments(site), listed)


class AdminPage(Page):
    """Shows its first view, or one that was opened from there, with a way back."""

    basics: Basics

    def __init__(
        self, context: Context, title: str, subtitle: str, first: "Callable[[AdminPage], View]"
    ) -> None:
        super().__init__(context, title, subtitle)
        if not context.findChild(Collector):
            Collector(context)
        self.trail: list[View] = []
        self._first, self._heading = first, (title, subtitle)
        self._waiting: Callable[[AdminPage], View] | None = None
        self._back = button(tr("Back"), self.back, icon="arrow-left", kind="quiet", bare=True)
        self.body.removeWidget(self.header)
        self.body.addLayout(row(self._back, self.header))
        self.body.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._back.hide()
        QShortcut(QKeySequence(QKeySequence.StandardKey.Back), self).activated.connect(self.back)

    def refresh(self) -> None:
        def start(basics: Basics) -> None:
            self.basics = basics
            self.open(self._first(self))
            if self._waiting:
                self.arrive(self._waiting)

        if not self.trail:
            self.jobs.load(self, lambda _: Basics.read(self.site), start)

    def arrive(self, argument: object) -> None:
        """Takes a function that makes a view of this page, and opens that."""
        assert callable(argument)
        self._waiting = None if self.trail else argument
        if self.trail:
            while len(self.trail) > 1:
                self._drop()
            self.open(argument(self))

    def open(self, view: "View") -> None:
        if self.trail:
            self.trail[-1].hide()
        self.trail.append(view)
        self.body.addWidget(view, 1)
        self._show_last()

    def back(self) -> None:
        if len(self.trail) > 1:
            self._drop()
            self._show_last()

    def _drop(self) -> None:
        view = self.trail.pop()
        view.hide()
        view.deleteLater()

    def _show_last(self) -> None:
        self.name(*self._heading)
        self._back.setVisible(len(self.trail) > 1)
        self.trail[-1].show()
        if len(self.trail) > 1:
            self.trail[-1].setFocus()

    def name(self, title: str, subtitle: str) -> None:
        self.header.title.setText(title)
        self.header.subtitle.setText(subtitle)


class View(QWidget):
    """Reads in ``refresh``, with ``load``: when it is shown, and when data changes while it shows."""

    live = False
    """Whether it also follows the cameras."""

    def __init__(self, page: AdminPage) -> None:
        super().__init__()
        self.page, self.context, self.site, self.jobs = page, page.context, page.site, page.jobs
        self.body = column()
        self.setLayout(self.body)
        self._buttons: QWidget | None = None
        self._loads: dict[str, Job] = {}
        self._quiet = False
        self.context.changed.connect(self._refresh_if_shown)
        if self.live:
            self._behind = QTimer(self, singleShot=True, interval=_LIVE_MS)
            self._behind.timeout.connect(self._catch_up)
            self.context.recorded.connect(self.fall_behind)

    @property
    def today(self) -> date:
        return self.page.basics.clock.today()

    @property
    def school(self) -> bool:
        return self.page.basics.kind == "school"

    def offer(self, *buttons: QWidget) -> None:
        """Puts buttons in the page's header for as long as this view shows."""
        self._buttons = holder(row(*buttons))
        self._buttons.hide()
        self.page.header.add(self._buttons)
        self.destroyed.connect(self._buttons.deleteLater)

    def refresh(self) -> None:
        pass

    def load(
        self,
        work: Work[T],
        show: Callable[[T], object],
        key: str = "",
        failed: Callable[[str], object] | None = None,
    ) -> None:
        site = self.site

        def done(found: tuple[Basics, T]) -> None:
            self._loads.pop(key, None)
            self.page.basics = found[0]
            show(found[1])

        def fail(message: str) -> None:
            self._loads.pop(key, None)
            failed(message) if failed else self.context.toast(message, "error")

        title = None if self._quiet else ""
        self._loads[key] = self.jobs.load(
            self,
            lambda progress: (Basics.read(site), work(progress)),
            done,
            key=key,
            title=title,
            failed=fail,
        )

    def act(self, work: Work[object], message: str, title: str = "") -> None:
        self.jobs.run(self.page, work, lambda _: self.saved(message), title=title)

    def saved(self, message: str) -> None:
        self.context.toast(message)
        self.context.changed.emit()

    def fall_behind(self) -> None:
        if not self._behind.isActive():
            self._behind.start()

    def _catch_up(self) -> None:
        # Starting afresh at each punch, a long load would never end during the morning rush.
        if any(not job.cancelled.is_set() for job in self._loads.values()):
            self._behind.start()
        else:
            self._quiet = True
            self._refresh_if_shown()
            self._quiet = False

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._buttons:
            self._buttons.show()
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._buttons:
            self._buttons.hide()
        while self._loads:
            self._loads.popitem()[1].cancel()


@dataclass(frozen=True)
class Tab:
    title: str
    view: Callable[[AdminPage], View]
    only: str = ""
    """The one kind of site that has a use for it."""


class Tabs(View):
    """Each view is built when it is first chosen."""

    def __init__(self, page: AdminPage, tabs: Sequence[Tab]) -> None:
        super().__init__(page)
        self._tabs = tabs
        self._made: dict[int, View] = {}
        self.bar = QTabBar()
        self.bar.setAccessibleName(tr("Sections"))
        self.bar.setExpanding(False)
        for tab in tabs:
            self.bar.addTab(caption(tab.title))
        self.body.addWidget(self.bar)
        self.setFocusProxy(self.bar)
        self._suit_kind()
        self._choose(self.bar.currentIndex())
        self.bar.currentChanged.connect(self._choose)

    @property
    def current(self) -> View:
        return self._made[self.bar.currentIndex()]

    def refresh(self) -> None:
        if any(tab.only for tab in self._tabs):
            self.load(lambda _: None, lambda _: self._suit_kind())

    def _suit_kind(self) -> None:
        used = [tab.only in ("", self.page.basics.kind) for tab in self._tabs]
        for number, shown in enumerate(used):
            if self.bar.isTabVisible(number) != shown:
                self.bar.setTabVisible(number, shown)
        self.bar.setVisible(sum(used) > 1)

    def _choose(self, number: int) -> None:
        for view in self._made.values():
            view.hide()
        if number not in self._made:
            self._made[number] = self._tabs[number].view(self.page)
            self.body.addWidget(self._made[number], 1)
        self._made[number].show()
