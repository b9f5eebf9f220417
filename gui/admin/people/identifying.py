"""Shows who is in some photos. Nothing is recorded."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from attendance import reports
from attendance.progress import Progress
from gui.admin.dialogs import table_dialog
from gui.admin.views import View
from gui.widgets.basic import button
from gui.widgets.dialogs import files_to_open
from resources.language import tr


def choose_photos(owner: QWidget, title: str) -> list[Path]:
    return files_to_open(
        owner, title, tr("Photos") + " (*.jpg *.jpeg *.png *.webp *.heic *.avif *.bmp *.tif *.tiff)"
    )


def identify_photos(view: View) -> None:
    paths = choose_photos(view, tr("Who is in a photo"))
    results = {"match": tr("Recognised"), "unsure": tr("Not sure")}

    def work(progress: Progress) -> reports.Table:
        from attendance.faces.identify import identify_files

        rows, gallery = [], view.context.gallery
        gallery.update(progress)
        for done, (path, faces) in enumerate(identify_files(view.site, gallery, paths)):
            progress(done, len(paths))
            if isinstance(faces, Exception) or not faces:
                rows.append((path.name, "", str(faces or tr("No face was found"))))
                continue
            for face in sorted(faces, key=lambda face: face.box.x):
                name = face.person.name if face.person else ""
                rows.append((path.name, name, results.get(face.result, tr("Unknown"))))
        columns = tuple(reports.Column(name, name) for name in (tr("Photo"), tr("Name"), tr("Result")))
        said = tr("Faces are listed from left to right. Nothing was recorded.")
        return reports.Table(tr("Who is in a photo"), said, columns, rows)

    if paths:
        view.jobs.run(view, work, lambda table: _show(view, table), title=tr("Looking at the photos…"))


def _show(view: View, table: reports.Table) -> None:
    dialog = table_dialog(view, table.title, table.subtitle, table, 860)
    dialog.buttons.addWidget(button(tr("Close"), dialog.accept, kind="primary"))
    dialog.open()
