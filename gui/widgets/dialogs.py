"""Dialogs. None of ours blocks: they open, and call back. Use them, not QMessageBox, which reads HTML."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLayout, QWidget

from gui.text import caption
from gui.widgets.basic import Banner, button, column, label, row
from resources.language import tr

if TYPE_CHECKING:
    from gui.jobs import Job, Jobs, Work

W = TypeVar("W", bound=QWidget)


class Form(QFormLayout):
    """Labelled fields, in a dialog or on a page."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(16)
        self.setVerticalSpacing(10)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, widget: W, note: str = "") -> W:
        """Adds a labelled field, and names it for screen readers. Give "" for a check box, which names itself."""
        title = label(caption(name))
        title.setBuddy(widget)
        if name:
            widget.setAccessibleName(name)
            title.setMinimumHeight(36)
        self.addRow(title, widget)
        if note:
            widget.setAccessibleDescription(note)
            self.addRow(label(), label(note, "muted", wrap=True))
        return widget


class Dialog(QDialog):
    """A title, ``body``, a ``problem`` banner and a row of ``buttons``. Show it with ``open``; it deletes itself."""

    def __init__(self, owner: QWidget, title: str, text: str = "", *, width: int = 480) -> None:
        super().__init__(owner.window())
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        self.heading = label(title, "heading", wrap=True)
        self.body, self.problem, self.buttons = column(), Banner(tone="error"), row(None)
        if text:
            self.text = label(text, wrap=True)
            self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self.body.addWidget(self.text)
        layout = column(
            self.heading, self.body, self.problem, self.buttons, spacing=16, margin=24, grow=self.body
        )
        layout.addStrut(width - 48)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)


class OneJobAtATime:
    """Mixed into a widget that runs its jobs one at a time, and shows their failures in ``problem``."""

    problem: Banner
    _jobs: "Jobs"
    _job: "Job | None" = None

    def run_job(self, work: "Work[Any] | str", done: Callable[[Any], object], title: str = "") -> None:
        """Starts the work, unless a job is running. A string in its place says what is wrong with the form."""

        def ended() -> None:
            self._job = None

        if not self._job:
            owner, say = cast(QWidget, self), self.problem.say
            say(work if isinstance(work, str) else "")
            if not isinstance(work, str):
                self._job = self._jobs.run(owner, work, done, title=title, failed=say, ended=ended)


class FormDialog(Dialog, OneJobAtATime):
    """Saves in a job, and stays open with the message if that fails.

        dialog = FormDialog(self, jobs, tr("Add a holiday"))
        name = dialog.form.add(tr("Name"), QLineEdit())
        dialog.submit(lambda: partial(save, name.text()), lambda result: context.changed.emit())

    where ``save(name, progress)`` is the work.
    """

    def __init__(
        self, owner: QWidget, jobs: "Jobs", title: str, text: str = "", *, action: str = "", width: int = 480
    ) -> None:
        super().__init__(owner, title, text, width=width)
        self._jobs = jobs
        self.form = Form()
        self.body.addLayout(self.form)
        self.ok = button(action or tr("Save"), kind="primary")
        self.buttons.addWidget(button(tr("Cancel"), self.reject))
        self.buttons.addWidget(self.ok)
        self.ok.setDefault(True)

    def submit(self, read: Callable[[], "Work[Any] | str"], done: Callable[[Any], object]) -> None:
        """Opens it. On Save, ``read`` reads the fields and returns the work, or a message that says what is wrong."""

        def saved(result: object) -> None:
            self.accept()
            done(result)

        self.ok.clicked.connect(lambda: None if self._job else self.run_job(read(), saved))
        self.open()

    def reject(self) -> None:
        # Closing now would hide whether it was saved.
        if self._job:
            self._job.cancel()
        else:
            super().reject()


def tell(owner: QWidget, title: str, text: str) -> Dialog:
    dialog = Dialog(owner, title, text)
    close = button(tr("OK"), dialog.accept, kind="primary")
    dialog.buttons.addWidget(close)
    close.setDefault(True)
    dialog.open()
    return dialog


def confirm(
    owner: QWidget, title: str, text: str, action: str, agreed: Callable[[], object], *, danger: bool = False
) -> Dialog:
    """Asks before acting. ``action`` is the button's verb, such as "Delete". With ``danger``, Enter cancels."""
    dialog = Dialog(owner, title, text)
    no = button(tr("Cancel"), dialog.reject)
    yes = button(action, dialog.accept, kind="danger" if danger else "primary")
    for choice in (no, yes):
        dialog.buttons.addWidget(choice)
    (no if danger else yes).setFocus()
    dialog.accepted.connect(agreed)
    dialog.open()
    return dialog


def _documents() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))


def file_to_save(owner: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Asks where to save. ``kinds`` is like "Excel (*.xlsx);;CSV (*.csv)", and supplies a missing ending."""
    chosen, kind = QFileDialog.getSaveFileName(owner, title, str(_documents() / name), kinds)
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix and f"*{path.suffix.lower()}" in kinds:
        return path
    path = Path(chosen + (kind or kinds).partition("*")[2].partition(")")[0].split()[0])
    # The system's dialog has not asked about replacing this name.
    return file_to_save(owner, title, str(path), kinds) if path.exists() else path


def files_to_open(owner: QWidget, title: str, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(owner, title, str(_documents()), kinds)[0]]


def file_to_open(owner: QWidget, title: str, kinds: str) -> Path | None:
    chosen = QFileDialog.getOpenFileName(owner, title, str(_documents()), kinds)[0]
    return Path(chosen) if chosen else None


def folder_to_open(owner: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(owner, title, str(_documents()))
    return Path(chosen) if chosen else None
