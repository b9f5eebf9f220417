"""The overtime rules that a workplace is offered at first run. Settings has the rest."""

from typing import Any

from PySide6.QtWidgets import QWidget

from attendance import settings
from attendance.settings import Setting
from attendance.site import Site
from gui.widgets.basic import row
from gui.widgets.fields import Choice, check_box, number
from resources.language import tr

_RULES: tuple[Setting[Any], ...] = (settings.OVERTIME_BASIS, settings.MINIMUM_OVERTIME, settings.EARLY_COUNTS)
Typed = list[str]


def read(site: Site) -> Typed:
    return [str(rule.get(site)) for rule in _RULES]


def save(site: Site, typed: Typed) -> None:
    for rule, text, before in zip(_RULES, typed, read(site), strict=True):
        if text != before:
            rule.set(site, text)


class Overtime(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._basis = Choice(
            tr("Overtime is worked out for"), {"daily": tr("Each day"), "weekly": tr("Each week")}
        )
        self._least = number(0, 0, 600, tr("minutes or more"))
        self._least.setAccessibleName(tr("Least overtime"))
        self._early = check_box(tr("Arriving early counts as work"))
        self.setLayout(row(self._basis, self._least, self._early, None))

    def fill(self, typed: Typed) -> None:
        basis, least, early = typed
        self._basis.choose(basis)
        self._least.setValue(int(least))
        self._early.setChecked(early == "yes")

    def typed(self) -> Typed:
        return [self._basis.value, str(self._least.value()), "yes" if self._early.isChecked() else "no"]
