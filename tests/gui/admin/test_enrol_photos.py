"""Enrolling from a ZIP in the window."""

import threading

from PySide6.QtCore import Qt

from attendance.faces import samples
from attendance.faces.bulk.files import File
from attendance.people import roster
from gui.jobs import Job
from tests.attendance.faces.test_bulk import add, jpeg, zipped
from tests.gui.admin_user import Administrator, read_csv


def preview(open_window, path):
    me = Administrator(open_window())
    me.click("People")
    me.menu("More", "Enrol from photos…")
    me.will_choose(path)
    me.click("Choose a ZIP…")
    me.fill(Consent_is_on_record_in="Signed forms")
    me.click("Preview")
    return me


def enrolled(site):
    return {one.person_id for one in roster.everyone(site) if one.uuid in samples.sample_counts(site)}


def test_the_preview_is_corrected_and_the_result_names_everyone(site, open_window, tmp_path):
    add(site, {"1042": "Ana García", "1043": "Ben Lee", "1044": "Kim Cho", "1045": "Dev Rao"})
    files = {"garcia_ana.jpg": jpeg(1), "IMG_1.jpg": jpeg(2), "1044.jpg": jpeg(4), "1045.jpg": b"broken"}
    me = preview(open_window, zipped(tmp_path / "a.zip", files | {"2001/a.jpg": jpeg(5)}))
    assert me.rows("Photos")[0][3:5] == ["IMG_1.jpg", "No person"]
    me.until(lambda: sum(not one.isNull() for one in me.top.thumbnails.pictures.values()) == 4)
    me.select("Photos", "IMG_1.jpg")
    me.click("Choose the person…")
    me.select("People", "Ben Lee")
    me.click("Choose")
    assert me.row("Photos", "IMG_1.jpg")[1:5] == ["Ben Lee", "1043", "IMG_1.jpg", "Ready"]
    me.select("Photos", "1044.jpg")
    me.select("Photos", "garcia_ana.jpg", Qt.KeyboardModifier.ControlModifier)
    me.click("Leave out")
    me.select("Photos", "garcia_ana.jpg")
    me.click("Put back")
    me.click("Enrol")
    me.sees("Add 1 person to the roster?")
    assert enrolled(site) == set()
    me.click("Enrol only the others")
    me.sees("Enrolled: 2. Enrolled already: 0. Not enrolled: 1. Files skipped: 2.")
    assert enrolled(site) == {"1042", "1043"} and roster.find(site, "2001") is None
    assert "1045.jpg cannot be read" in me.row("Enrolled from photos", "Not enrolled")[3]
    me.choose("Show", "Still no face")
    assert [row["Name"] for row in read_csv(me.save("CSV", tmp_path / "out.csv"))] == ["Kim Cho", "Dev Rao"]


def test_only_photos_in_view_are_read_and_not_on_the_gui_thread(site, open_window, tmp_path, monkeypatch):
    threads, thumbnail = [], File.thumbnail
    monkeypatch.setattr(
        File, "thumbnail", lambda *given: threads.append(threading.current_thread()) or thumbnail(*given)
    )
    me = preview(open_window, zipped(tmp_path / "a.zip", {f"{n}.jpg": jpeg(1) for n in range(1000, 1500)}))
    table = me.top.table
    table.scrollToBottom()
    me.until(lambda: table.rows[-1] in me.top.thumbnails.pictures)
    assert len(threads) < 30 and threading.main_thread() not in threads
    me.click("Cancel")
    assert roster.everyone(site) == []


def test_cancelling_still_says_who_was_enrolled(site, open_window, tmp_path, monkeypatch):
    add(site, {"1042": "Ana García", "1043": "Ben Lee"})
    me = preview(open_window, zipped(tmp_path / "a.zip", {"1042.jpg": jpeg(1), "1043.jpg": jpeg(2)}))
    report = Job.progress
    monkeypatch.setattr(Job, "progress", lambda job, *at: (at == (1, 2) and job.cancel(), report(job, *at)))
    me.click("Enrol")
    me.sees("stopped before the end")
    assert enrolled(site) == {"1042"} and me.row("Enrolled from photos", "Ben Lee")[0] == "Still no face"


def test_a_second_preview_tells_enrolled_photos_from_new_ones(site, open_window, rollbook, tmp_path):
    add(site, {"1042": "Ana García", "1043": "Ben Lee"})
    rollbook("enroll", zipped(tmp_path / "a.zip", {"1042.jpg": jpeg(1)}), "--consent", "Forms")
    files = {"1042.jpg": jpeg(1), "1042_2.jpg": jpeg(1, 2), "1043.jpg": jpeg(2), "IMG_1.jpg": jpeg(1)}
    path = zipped(tmp_path / "b.zip", files)
    listed = rollbook("enroll", path, "--consent", "Forms", "--dry-run", "--json").rows
    assert [row["file"] for row in listed if "enrolled already" in row["note"]] == ["1042.jpg"]
    me = preview(open_window, path)
    me.select("Photos", "IMG_1.jpg")
    me.click("Choose the person…")
    me.select("People", "Ana García")
    me.click("Choose")
    assert {row[3]: row[4] for row in me.rows("Photos")} == {
        "1042.jpg": "Enrolled already",
        "1042_2.jpg": "Ready",
        "1043.jpg": "Ready",
        "IMG_1.jpg": "Enrolled already",
    }
    me.sees("Photos to enrol: 2.")
