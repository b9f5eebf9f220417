"""Keeps Python's full garbage collections away from someone who is working.

One stops every thread, for up to 200 ms with 10,000 people in memory, and a large report sets off several. Young
objects are still collected as usual, and nearly everything else is freed by its reference count.
"""

import gc

from PySide6.QtCore import QTimer

from gui.context import Context
from gui.page import Page

_USUAL = gc.get_threshold()
_NEVER = 1_000_000_000
_EVERY_MS = 600_000


class Collector(QTimer):
    """Collects every ten minutes instead, unless a page is showing. The idle lock sees to it that none is."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, interval=_EVERY_MS)
        self._context = context
        gc.set_threshold(*_USUAL[:2], _NEVER)
        self.destroyed.connect(lambda: gc.set_threshold(*_USUAL))
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        if not any(page.isVisible() for page in self._context.window.findChildren(Page)):
            gc.collect()
