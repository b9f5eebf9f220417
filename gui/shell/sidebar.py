"""The administration screens: a sidebar, and the page that it has chosen."""

import pkgutil
from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QPushButton, QStackedWidget, QWidget

from attendance import settings
from attendance.checkin import review
from gui import theme
from gui.context import Context
from gui.page import Page
from gui.shell import pages
from gui.widgets.basic import Glyph, button, column, label, row, scrolling
from resources.language import tr


class Sidebar(QWidget):
    """Lists no page until ``serve`` gives it an account's context."""

    moved = Signal(str)
    """Emitted with the key of the page that was chosen."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._entries = {entry.key: entry for entry in pages.PAGES}
        self._links: dict[str, QPushButton] = {}
        self._wanted = self._kind = ""
        self.pages: dict[str, Page] = {}
        self.footer = column(spacing=6)
        """The layout under the list of pages."""
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())
        self.body = column(self._stack, spacing=0)
        self.setLayout(row(self._build_bar(), self.body, spacing=0))
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._catch_stray_focus)
        context.page_wanted.connect(self.go)
        context.changed.connect(self._refresh)
        context.recorded.connect(self._refresh)
        for keys, step in (("Ctrl+PgDown", 1), ("Ctrl+PgUp", -1)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self._step, step))
        self._show_links()

    def serve(self, context: Context, *, stay: bool = False) -> None:
        """Deletes every page, and lists those that this context may use. ``stay`` opens the same page again."""
        self._context, before, self._wanted = context, self._wanted, ""
        while self.pages:
            page = self.pages.popitem()[1]
            page.leave()
            self._stack.removeWidget(page)
            page.deleteLater()
        self._stack.setCurrentIndex(0)
        self._count.hide()
        self._show_links()
        self._refresh()
        if keys := [entry.key for entry in self._used()]:
            home = "classes" if context.access.teaches else keys[0]
            self.go(before if stay and before in keys else home)

    def go(self, key: str, argument: object = None) -> None:
        if not self._entries[key].is_for(self._context):
            return
        self._wanted = key
        self.moved.emit(key)
        if self.window().focusWidget() in self._links.values():
            self._links[key].setFocus()
        for other, link in self._links.items():
            link.setChecked(other == key)
            theme.set_icon(link, self._entries[other].icon, "info" if other == key else "muted")

        def show(kind: type) -> None:
            if self._wanted != key:
                return
            if key not in self.pages:
                self.pages[key] = kind(self._context)
                self._stack.addWidget(self.pages[key])
            self._stack.setCurrentWidget(self.pages[key])
            if argument is not None:
                self.pages[key].arrive(argument)

        if key in self.pages:
            show(Page)
        else:
            self._context.jobs.load(
                self, lambda _: pkgutil.resolve_name(self._entries[key].page), show, key="page"
            )

    def _catch_stray_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        """Moves the focus to the open page's link when Qt, having lost its holder, gives it to another page's."""
        is_stray = not (old and old.isVisible() and old.isEnabled())
        if is_stray and self._wanted and new in self._links.values():
            self._links[self._wanted].setFocus()

    def _used(self) -> list[pages.Entry]:
        return [one for one in pages.PAGES if one.only in ("", self._kind) and one.is_for(self._context)]

    def _show_links(self) -> None:
        used = self._used()
        for key, link in self._links.items():
            link.setVisible(self._entries[key] in used)
        for group, heading in self._headings.items():
            heading.setVisible(any(entry.group == group for entry in used))

    def _step(self, step: int) -> None:
        keys = [key for key, link in self._links.items() if link.isVisible() or key == self._wanted]
        self.go(keys[(keys.index(self._wanted) + step) % len(keys)])

    def _build_bar(self) -> QFrame:
        links, group = column(spacing=1), ""
        self._headings: dict[str, QLabel] = {}
        for entry in pages.PAGES:
            if entry.group and entry.group != group:
                self._headings[entry.group] = label(entry.group, "caption")
                self._headings[entry.group].setContentsMargins(12, 9, 0, 2)
                links.addWidget(self._headings[entry.group])
            group = entry.group
            link = button(entry.title, partial(self.go, entry.key), icon=entry.icon, kind="nav")
            link.setText(f" {link.text()}")
            link.setCheckable(True)
            links.addWidget(link)
            self._links[entry.key] = link
        links.addStretch()
        self._count = label(centre=True)
        self._count.setObjectName("count")
        self._count.setFixedHeight(18)
        self._count.hide()
        self._links["review"].setLayout(row(None, self._count, margin=6))
        self._organisation = label("", "caption")
        names = column(label("Rollbook", "heading"), self._organisation, spacing=0)
        brand = row(Glyph("rollbook", 34), names, None, margin=(8, 4, 0, 0))
        area = scrolling(links)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        sidebar = QFrame()
        sidebar.setObjectName("sidebar")
        sidebar.setFixedWidth(224)
        sidebar.setLayout(column(brand, area, self.footer, spacing=10, margin=12))
        return sidebar

    def _refresh(self) -> None:
        site, reviews = self._context.site, self._context.may(self._entries["review"].right)

        def read(_: object) -> tuple[str, str, int]:
            from attendance.timekeeping import exceptions

            waiting = len(review.waiting(site)) + len(exceptions.flagged_pins(site)) if reviews else 0
            return settings.ORGANISATION.get(site), settings.KIND.get(site), waiting

        def show(found: tuple[str, str, int]) -> None:
            organisation, self._kind, waiting = found
            metrics = self._organisation.fontMetrics()
            self._organisation.setText(metrics.elidedText(organisation, Qt.TextElideMode.ElideRight, 140))
            self._show_links()
            self._count.setText(str(waiting))
            self._count.setVisible(waiting > 0)
            self._links["review"].setAccessibleDescription(tr("Waiting: {count}").format(count=waiting))

        self._context.jobs.load(self, read, show, title=None)
