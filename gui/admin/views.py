"""The base classes of the administration screens: a page holds views, in tabs or opened one from another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import ParamSpec, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLayout, QTabBar, QWidget

from attendance import settings
from attendance.access.rights import Right
from attendance.classes import courses, school_hours, terms
from attendance.classes.terms import Term
from attendance.clock import Clock
from attendance.people import roster
from attendance.people.roster import Person
from attendance.site import Site
from gui.context import Context
from gui.jobs import Job, Work
from gui.page import Page
from gui.text import escape_shortcuts
from gui.widgets.basic import button, column, holder, row, timer
from resources.language import tr

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)
P = ParamSpec("P")
_LIVE_MS = 300


def job(call: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> Work[T]:
    """Wraps a call as work that reports no progress. Its arguments are read now, on the GUI thread."""
    return lambda _: call(*arguments, **named)


@dataclass(frozen=True)
class Basics:
    """The site's facts that forms and filters need, read ahead so that opening one never waits."""

    clock: Clock
    kind: str
    departments: list[str]
    courses: list[courses.Course]
    """Every class, including archived ones."""
    team: set[str] | None
    """The UUIDs of the people whose hours the account may see. None if that is everyone."""
    terms: list[Term]
    current_term: Term | None
    planned_term: Term | None
    """The term that is on, or else the next."""
    only_gate: bool
    """Whether it is a school that has a school day and no classes."""

    @classmethod
    def read(cls, site: Site) -> "Basics":
        has_people = site.may(Right.NAMES)
        departments = roster.departments(site) if has_people else []
        listed = courses.listing(site, archived=True) if has_people else []
        team = site.people_in_reach(Right.ATTENDANCE)
        dated = (
            (terms.listing(site), terms.current(site), terms.to_plan(site))
            if has_people
            else ([], None, None)
        )
        only_gate = has_people and not listed and bool(school_hours.history(site))
        return cls(Clock(site), settings.KIND.get(site), departments, listed, team, *dated, only_gate)


class AdminPage(Page):
    """A page that shows one view at a time. ``trail`` lists the open views, and Back closes the last."""

    basics: Basics

    def __init__(
        self, context: Context, title: str, subtitle: str, first: "Callable[[AdminPage], View]"
    ) -> None:
        super().__init__(context, title, subtitle)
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
        """Opens the view that ``argument(page)`` makes, or turns to its tab, as soon as the page has loaded."""
        assert callable(argument)
        self._waiting = None if self.trail else argument
        if self.trail:
            while len(self.trail) > 1:
                self._drop()
            if isinstance(first := self.trail[0], Tabs) and first.turn_to(argument):
                self._show_last()
            else:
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
    """One screen of a page. Its ``refresh`` is called when it is shown, and when data changes while it shows."""

    live = False
    """Whether it also refreshes when a camera or keypad records something."""
    unshown: frozenset[str] = frozenset()
    """Tables that a view which is slow to read need not refresh for, when another station changes them."""

    def __init__(self, page: AdminPage) -> None:
        super().__init__()
        self.page, self.context, self.site, self.jobs = page, page.context, page.site, page.jobs
        self.body = column()
        self.setLayout(self.body)
        self._buttons: QWidget | None = None
        self._loads: dict[str, Job] = {}
        self._quiet = False
        self.context.changed.connect(self._follow_change)
        if self.live:
            self._refresh_timer = timer(self, _LIVE_MS, self._refresh_when_idle, once=True)
            self.context.recorded.connect(self.refresh_soon)

    @property
    def today(self) -> date:
        return self.page.basics.clock.today()

    @property
    def school(self) -> bool:
        return self.page.basics.kind == "school"

    def may(self, right: Right, person: Person | None = None) -> bool:
        """Whether to show what needs this right, over this person's hours if one is given."""
        if person:
            team = self.page.basics.team
            if self.context.access.is_barred_from(right, person.uuid) or not (
                team is None or person.uuid in team
            ):
                return False
        return self.context.may(right)

    @property
    def sees_hours(self) -> bool:
        """Whether the account sees anyone's hours. A teacher with no team sees only marks."""
        return self.page.basics.team != set()

    def needing(self, right: Right, widget: W, person: Person | None = None) -> W:
        """Hides a widget unless the account has the right, and returns it."""
        if not self.may(right, person):
            widget.hide()
        return widget

    def stack(self, *parts: QWidget | QLayout) -> None:
        """Adds widgets and rows to the view, from top to bottom."""
        for part in parts:
            self.body.addLayout(part) if isinstance(part, QLayout) else self.body.addWidget(part)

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
        """Reads in a job and passes the result to ``show``. Also updates the page's ``basics``."""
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

    def refresh_soon(self) -> None:
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _refresh_when_idle(self) -> None:
        # Wait for a running load: if each punch restarted it, it would never end during the morning rush.
        if any(not job.cancelled.is_set() for job in self._loads.values()):
            self._refresh_timer.start()
        else:
            self._quiet = True
            self._refresh_if_shown()
            self._quiet = False

    def _follow_change(self) -> None:
        if not self.context.sync.brings_only(self.unshown):
            self._refresh_if_shown()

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
    """The kind of site that shows this tab. Empty for every kind."""
    right: Right | None = None
    """What an account needs in order to be shown it, beyond the page's own right."""


class Tabs(View):
    """A row of tabs, each with a view that is built when it is first chosen."""

    def __init__(self, page: AdminPage, tabs: Sequence[Tab], person: Person | None = None) -> None:
        """``person`` is whom the tabs are about, if they are about one person."""
        super().__init__(page)
        self._tabs = tabs = [tab for tab in tabs if not tab.right or self.may(tab.right, person)]
        self._made: dict[int, View] = {}
        self.bar = QTabBar()
        self.bar.setAccessibleName(tr("Sections"))
        self.bar.setExpanding(False)
        for tab in tabs:
            self.bar.addTab(escape_shortcuts(tab.title))
        self.body.addWidget(self.bar)
        self.setFocusProxy(self.bar)
        self._show_tabs_for_kind()
        self._choose(self.bar.currentIndex())
        self.bar.currentChanged.connect(self._choose)

    @property
    def current(self) -> View:
        return self._made[self.bar.currentIndex()]

    def turn_to(self, view: object) -> bool:
        """Chooses the tab that has this ``Tab.view``. Returns whether there is one."""
        for number, tab in enumerate(self._tabs):
            if tab.view is view:
                self.bar.setCurrentIndex(number)
                return True
        return False

    def refresh(self) -> None:
        if any(tab.only for tab in self._tabs):
            self.load(lambda _: None, lambda _: self._show_tabs_for_kind())

    def _show_tabs_for_kind(self) -> None:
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
