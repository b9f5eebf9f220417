"""Things that float over the bottom of a window: short messages, and the progress of jobs."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from gui.theme import Tone
from gui.widgets.basic import Banner, button, column
from resources.language import tr

_WIDTH, _MOST = 520, 3


class _Tray(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.stack = column(spacing=8)
        self.setLayout(self.stack)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.place()
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.place()
        return super().event(event)

    def place(self) -> None:
        window = self.window()
        width = min(_WIDTH, window.width() - 32)
        height = max(self.stack.totalHeightForWidth(width), self.stack.minimumSize().height())
        self.setGeometry((window.width() - width) // 2, window.height() - height - 20, width, height)
        self.raise_()


def float_over(owner: QWidget, widget: QWidget) -> None:
    """Shows a widget over the owner's window until it is deleted."""
    window = owner.window()
    tray = next((child for child in window.children() if isinstance(child, _Tray)), None) or _Tray(window)
    tray.stack.addWidget(widget)
    widget.show()
    tray.show()
    tray.place()


def announce(owner: QWidget, text: str) -> None:
    """Has a screen reader say something that does not take the focus."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(owner, text))


class Toast(Banner):
    def __init__(self, text: str, tone: Tone) -> None:
        super().__init__(
            text, tone, button(tr("Close the message"), self.dismiss, icon="close", kind="quiet", bare=True)
        )
        self.setProperty("floating", True)
        QTimer.singleShot(20_000 if tone in ("warning", "error") else 5000, self, self.dismiss)

    def dismiss(self) -> None:
        self.hide()
        self.deleteLater()


def showing(owner: QWidget) -> list[Toast]:
    return [shown for shown in owner.window().findChildren(Toast) if not shown.isHidden()]


def toast(owner: QWidget, text: str, tone: Tone = "success") -> None:
    """Shows a message that goes away by itself."""
    for age, old in enumerate(reversed(showing(owner)), 1):
        if age >= _MOST or old.text() == text:
            old.dismiss()
    float_over(owner, Toast(text, tone))
    announce(owner, text)
