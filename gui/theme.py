"""Colours, the style sheet and icons, in light and dark.

To add an icon, copy any file in ``resources/icons`` and redraw it: 24 × 24, lines only, in ``currentColor``.
Its name is the file's. Widgets that paint themselves should ask for ``colour`` each time they paint.
"""

from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Literal, cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from attendance.settings import Setting

Tone = Literal["info", "success", "warning", "error"]
"""Each tone names a colour, an icon and, with ``_soft`` after it, a background colour."""

CHOICE = Setting("theme", "system", ("system", "light", "dark"))

_ICONS = Path(str(files("resources") / "icons"))
_COLOURS = {
    "ground": ("#F4F6F9", "#11151C"),
    "surface": ("#FFFFFF", "#1A202A"),
    "field": ("#FFFFFF", "#141922"),
    "hover": ("#EEF1F5", "#252D3A"),
    "line": ("#E1E5EB", "#2A3340"),
    "outline": ("#BEC6D2", "#465265"),
    "text": ("#182130", "#E8ECF2"),
    "muted": ("#586476", "#9FABBC"),
    "faint": ("#929CAB", "#667284"),
    "white": ("#FFFFFF", "#FFFFFF"),
    "accent": ("#3558E6", "#4263EB"),
    "accent_hover": ("#2847C8", "#3554D6"),
    "info": ("#2C4DD4", "#9DB2FF"),
    "info_soft": ("#E7EDFE", "#222E52"),
    "success": ("#13733F", "#62D596"),
    "success_soft": ("#DFF4E7", "#163527"),
    "warning": ("#8A5700", "#F3C05C"),
    "warning_soft": ("#FDF1D6", "#3A2F16"),
    "error": ("#BC2630", "#FF949A"),
    "error_soft": ("#FCE6E7", "#421F25"),
}
_PALETTE = {
    "ground": ("Window",),
    "surface": ("Base", "Button", "ToolTipBase"),
    "hover": ("AlternateBase",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Accent"),
    "white": ("HighlightedText",),
    "info": ("Link",),
}
_choice = ""
_dark = False


def colour(name: str) -> QColor:
    """Returns a colour of ``_COLOURS`` in the present theme."""
    return QColor(_COLOURS[name][_dark])


def apply(choice: str) -> None:
    """Applies a theme to the whole application. ``choice`` is "system", "light" or "dark"."""
    global _choice, _dark
    app = cast(QApplication, QApplication.instance())
    first, _choice = not _choice, choice
    if first:
        app.setStyle("Fusion")
        font = app.font()
        font.setPixelSize(14)
        app.setFont(font)
        app.setWindowIcon(icon("rollbook"))
        app.styleHints().colorSchemeChanged.connect(lambda _: apply(_choice))
    dark = choice == "dark" or (choice == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    if dark == _dark and not first:
        return
    _dark = dark
    palette = QPalette(colour("surface"), colour("ground"))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(name))
    app.setPalette(palette)
    sheet = Template((files("resources") / "style.qss").read_text("utf-8"))
    # Qt takes five times as long to replace a style sheet as to remove it and set another.
    app.setStyleSheet("")
    app.setStyleSheet(
        sheet.substitute({name: colour(name).name() for name in _COLOURS}, icons=_ICONS.as_posix())
    )
    for widget in app.allWidgets():
        if isinstance(widget, QAbstractButton) and (drawn := widget.property("drawn")):
            set_icon(widget, *drawn)


def set_icon(button: QAbstractButton, name: str, ink: str = "muted") -> None:
    """Gives a button an icon that changes colour with the theme."""
    button.setProperty("drawn", [name, ink])
    button.setIcon(icon(name, ink))


def icon(name: str, ink: str = "muted") -> QIcon:
    """Returns an icon in the theme colour ``ink``. It is cached, so a table may ask for every cell."""
    return _icon(name, _COLOURS[ink][_dark])


def draw_icon(painter: QPainter, name: str, ink: QColor, place: QRectF) -> None:
    _drawing(name, ink.name()).render(painter, place)


@cache
def _drawing(name: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer((_ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode()))


@cache
def _icon(name: str, ink: str) -> QIcon:
    made = QIcon()
    for side in (18, 27, 36, 72):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _drawing(name, ink).render(painter)
        made.addPixmap(pixmap)
    return made
