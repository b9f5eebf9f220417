"""The demo: sample faces through the real pipeline, in a data folder that is thrown away."""

import threading
import time
from functools import partial
from pathlib import Path
from typing import Any

import shiboken6
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame

from attendance import reports
from attendance.checkin import punching, review
from attendance.progress import Progress
from gui.feeds import overlay
from gui.feeds.preview import Preview, PreviewSource
from gui.jobs import Jobs
from gui.widgets.basic import Banner, EmptyState, PageHeader, button, column, holder, label, row
from gui.widgets.tables import Column, Table
from gui.widgets.words import time_of_day
from resources.language import tr

_SHOWN = ("person_id", "name", "date", "status", "first_in")


class DemoScreen(QFrame):
    left = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("screen")
        self._jobs, self._hurry = jobs, threading.Event()
        self.report: Path | None = None
        self._header = PageHeader(tr("Demo"), tr("Enrolling sample people from five photos each…"))
        self._skip = button(tr("Skip to the report"), self._hurry.set, icon="arrow-right")
        self._header.add(self._skip, button(tr("Use Rollbook"), self._leave, kind="primary"))
        self._source, preview = PreviewSource(jobs, jobs), Preview(mirrored=False)
        self._source.state = "connecting"
        preview.show_source(self._source)
        columns = [
            Column[Any](tr("Recorded"), lambda a: a[0].name),
            Column[Any](tr("Time"), lambda a: time_of_day(a[1]), 96, True),
        ]
        self._arrivals = Table(
            tr("Arrivals"), columns, empty=EmptyState("people", tr("No one yet"), tr("Watch the camera."))
        )
        self._arrivals.setFixedWidth(330)
        self._arrivals.set_rows([])
        self._playing = holder(row(preview, self._arrivals, spacing=16))
        self.table: Table[Any] = Table(tr("Report"), [])
        self.table.hide()
        self._kept = Banner("", "success", button(tr("Open its folder"), self._open_folder, icon="folder"))
        self._problem, self._credit = Banner(tone="error"), label("", "muted", wrap=True)
        layout = column(
            self._header, self._problem, self._kept, self._playing, self.table, self._credit, margin=24
        )
        layout.setAlignment(self._header, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self._job = jobs.run(
            self, self._play, self._show_report, title=None, failed=self._fail, ended=self._skip.hide
        )

    def _play(self, progress: Progress) -> tuple[reports.Table, Path, int]:
        from attendance import demo
        from attendance.checkin.watching import read_recording

        with demo.Demo(progress) as sample:
            site, source = sample.site, self._source
            self._soon(self._begin, demo.CREDIT, len(demo.VISITORS), len(demo.STRANGERS))
            watcher = sample.watcher()
            began = time.monotonic()
            for frame in read_recording(sample.video):
                progress(0, 0)
                self._hurry.wait(began + frame.seconds - time.monotonic())
                step = watcher.step(frame)
                source.overlay = overlay.of_faces(step.views, step.names)
                source.present(frame.image)
                if step.receipts:
                    self._soon(self._arrivals.set_rows, punching.arrivals(site))
            watcher.finish()
            return sample.report(), sample.keep_report(), len(review.waiting(site))

    def _soon(self, call: Any, *arguments: object) -> None:
        self._jobs.soon(lambda: shiboken6.isValid(self) and call(*arguments))

    def _begin(self, credit: str, visitors: int, strangers: int) -> None:
        self._source.state = "running"
        text = tr(
            "{visitors} visitors pass a simulated camera, in photos that were not enrolled. {strangers} are strangers."
        )
        self._header.subtitle.setText(text.format(visitors=visitors, strangers=strangers))
        self._credit.setText(tr("The demo uses the basic engine, which is the weaker one.") + " " + credit)

    def _show_report(self, found: tuple[reports.Table, Path, int]) -> None:
        table, self.report, unsure = found
        text = tr(
            "This is the day's report. Unsure sightings, which count for nothing until reviewed: {count}."
        )
        self._header.subtitle.setText(text.format(count=unsure))
        self._kept.say(tr("The report is kept at {path}").format(path=self.report))
        numbered = ((number, one) for number, one in enumerate(table.columns) if one.name in _SHOWN)
        self.table.set_columns([Column(one.label, partial(_cell, number, one)) for number, one in numbered])
        self.table.set_rows(table.rows)
        self._playing.hide()
        self.table.show()

    def _fail(self, message: str) -> None:
        self._header.subtitle.setText(tr("The demo could not run."))
        self._source.state = "off"
        self._source.changed.emit()
        self._problem.say(message)

    def _open_folder(self) -> None:
        if self.report:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.report.parent))

    def _leave(self) -> None:
        self._job.cancel()
        self.left.emit()


def _cell(number: int, shown: reports.Column, cells: tuple[Any, ...]) -> str:
    return reports.as_text(shown.kind, cells[number])
