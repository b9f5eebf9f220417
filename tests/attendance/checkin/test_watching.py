import csv
import time
from dataclasses import replace
from datetime import timedelta

import cv2
import pytest

from attendance.access import accounts, pins
from attendance.checkin import greeting, photo_roll, pin_punching, review
from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.classes import courses, marks, meetings
from attendance.faces import samples as enrolled_people
from attendance.faces.gallery_updater import GalleryUpdater
from attendance.people import roster
from attendance.roles import NotAllowed
from attendance.site import Site
from recognition.sources.cameras import safe_name
from storage.sharing.membership import Address, Membership
from storage.tables import punches
from tests.support import faces
from tests.support.faces import EMPTY, START, photo, recorded, visit, watch

neural = pytest.mark.parametrize("name", ["neural"])


def all_punches(site):
    return punches.between(site.store, START, START + timedelta(days=400))


def test_the_main_job(enrolled, rollbook, tmp_path):
    order = (2, 13, 4, 14, 5, 2, 15, 6)
    film = faces.video(tmp_path / "door.avi", [frame for person in order for frame in visit(person)])
    rollbook("settings", "set", "timezone", "Asia/Tokyo")
    rows = rollbook("watch", film, "--start", "2026-03-02 08:59:50", "--json").rows
    assert [(row["person_id"], order[row["frame"] // 20]) for row in rows] == [
        (str(n), n) for n in (2, 4, 5, 6)
    ]
    assert [row["time"] for row in rows[:2]] == ["2026-03-02T08:59:50+09:00", "2026-03-02T08:59:54+09:00"]
    assert rollbook("watch", film, "--start", "2026-03-02 08:59:50", "--json").rows == []
    rollbook("report", "daily", "--from", "2026-03-02", "--to", "2026-03-02", "-o", tmp_path / "day.csv")
    with (tmp_path / "day.csv").open(encoding="utf-8-sig") as file:
        assert {row["person_id"] for row in csv.DictReader(file) if row["first_in"]} == {"2", "4", "5", "6"}


@neural
def test_a_folder_of_frames_is_timed_by_fps(enrolled, rollbook, tmp_path):
    for number, image in enumerate([EMPTY] * 10 + visit(2)):
        faces.save(tmp_path / f"frames/{number}.jpg", image)
    arguments = "watch", tmp_path / "frames", "--start", "2026-03-02T09:00Z", "--fps", 2, "--direction", "out"
    (tmp_path / "frames/3.jpg").write_text("damaged")
    assert "3.jpg cannot be read" in rollbook(*arguments).err
    (punch,) = all_punches(enrolled[0])
    assert (punch.at, punch.direction, punch.liveness) == (START + timedelta(seconds=5), "out", "recording")


def test_a_source_that_cannot_be_used_gets_one_plain_message(rollbook, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    assert "needs --start" in rollbook("watch", tmp_path / "notes.mp4", code=2).err
    assert (
        "holds no video"
        in rollbook("watch", tmp_path / "notes.mp4", "--start", "2026-03-02 09:00", code=1).err
    )
    assert "does not exist" in rollbook("watch", tmp_path / "gone.mp4", code=1).err
    assert "Camera 63 is not plugged in" in rollbook("watch", "63", code=1).err


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://ana:secret@door/1",
        "rtsp://ana:secret/@x@door/1",
        "http://door/v?password=secret",
        "http://d/?p=@secret",
    ],
)
def test_a_streams_name_holds_no_password(address):
    assert "secret" not in safe_name(address)


def test_a_track_that_jumps_to_someone_else_loses_its_name(enrolled):
    steps = watch(*enrolled, [photo(2, 6)] * 8 + [photo(14, 6)] * 8 + [photo(4, 6)] * 8)
    names = [next(iter(step.names.values()), None) for step in steps]
    assert (names[7], set(names[8:16]), names[23]) == ("2", {None}, "4")
    assert recorded(steps) == ["2", "4"]


def test_one_frame_decides_nothing(enrolled):
    assert recorded(watch(*enrolled, [photo(2, 6), *[EMPTY] * 9])) == []


@neural
def test_standing_in_view_is_one_punch_and_coming_back_is_another(enrolled):
    # A frame every five seconds: ten minutes in view with glances away, then five minutes gone.
    there = ([photo(2, 6)] * 16 + [EMPTY] * 8) * 5
    assert recorded(watch(*enrolled, there + [EMPTY] * 60 + there[:6], fps=0.2)) == ["2", "2"]


@neural
def test_a_distant_face_gets_a_hint_and_not_a_guess(enrolled):
    far = EMPTY.copy()
    far[:72, :96] = cv2.resize(photo(2, 6), (96, 72), interpolation=cv2.INTER_AREA)
    steps = watch(*enrolled, [far] * 10)
    assert [(view.hint, view.label) for view in steps[-2].views] == [("closer", None)]
    assert recorded(steps) == []


def test_a_photo_that_cannot_turn_waits_for_review(enrolled):
    site, _ = enrolled
    assert recorded(watch(*enrolled, visit(2), turn=True)) == []
    watch(*enrolled, visit(2), turn=True)
    ((sighting, person),) = review.waiting(site)
    assert (person.person_id, sighting.cause, all_punches(site)) == ("2", "no turn", [])
    review.accept(site, sighting)
    assert [(punch.at, punch.liveness) for punch in all_punches(site)] == [(START, "reviewed")]
    assert review.waiting(site) == []


@neural
def test_twins_always_give_a_pin(enrolled, rollbook, tmp_path):
    site, gallery = enrolled
    twin = roster.save(site, roster.Person("twin", "Sample twin"))
    rollbook("people", "twins", "2", "twin")
    faces.save(tmp_path / "new/twin/1.jpg", photo(2, 9))
    rollbook("enroll", tmp_path / "new", "--consent", "Form 3")
    pins.set_pin(site, roster.require(site, "2"), "1111")
    pins.set_pin(site, twin, "2222")
    steps = watch(site, gallery, visit(2))
    assert recorded(steps) == [] and not any(step.names for step in steps)
    question = next(question for step in steps for question in step.questions)
    site.now = lambda: START + timedelta(seconds=2)
    receipt = pin_punching.confirm(site, question.sighting, "2222")
    assert (receipt.person, receipt.punch.method, receipt.punch.at) == (twin, "face and PIN", START)


@neural
def test_someone_recognised_while_the_database_takes_no_writes_is_written_later(enrolled):
    site, gallery = enrolled
    watcher = Watcher(site, gallery, Post("Door"), turn=False, start=START)
    site.store.rows("PRAGMA query_only = ON")
    assert recorded(watcher.step(Frame(photo(2, 6), number, number / 10)) for number in range(5)) == ["2"]
    site.store.rows("PRAGMA query_only = OFF")
    assert site.backlog.flush() and site.store.db["punches"].count == 1


@neural
def test_a_running_gallery_follows_other_processes(enrolled, rollbook, tmp_path):
    site, gallery = enrolled
    leaver, errors = roster.require(site, "2"), []
    keeper = GalleryUpdater(gallery, errors.append)
    try:
        roster.save(site, replace(leaver, archived_at=START))
        rollbook("enroll", faces.folder_of(tmp_path / "new", [8], [1, 2]), "--consent", "Form 3")
        newcomer, deadline = roster.require(site, "8"), time.monotonic() + 30
        while newcomer.uuid not in gallery.serving.matcher.labels and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        keeper.close()
    assert (recorded(watch(site, gallery, visit(2) + visit(8))), errors) == (["8"], [])


@neural
def test_sinking_scores_are_flagged(enrolled):
    site, _ = enrolled
    for person_id, fall in (("1", 0), ("2", 0.006)):
        uuid = roster.require(site, person_id).uuid
        days = [(site.now() + timedelta(days=day + 1), 0.8 - fall * day) for day in range(30)]
        made = [punches.Punch(at, uuid, "face", engine="neural", score=score) for at, score in days]
        punches.append(site.store, made, site.now())
    assert [person.person_id for person in enrolled_people.needing_fresh_samples(site)] == ["2"]


@neural
def test_someone_in_view_when_the_computer_sleeps_is_recorded_again_on_waking(enrolled):
    site, gallery = enrolled
    watcher = Watcher(site, gallery, Post("Laptop"), turn=False)
    # The steady clock that times the frames stands still during sleep.
    for day in (0, 1):
        site.now = lambda day=day: START + timedelta(days=day, hours=1)
        for number, image in enumerate(visit(2, gap=0)):
            watcher.step(Frame(image, number, time.monotonic()))
    assert [(punch.at - START).days for punch in all_punches(site)] == [0, 1]


@neural
def test_a_door_records_and_greets_though_it_may_not_read_hours(enrolled, rollbook, tmp_path, monkeypatch):
    site, _ = enrolled
    pins.set_pin(site, roster.require(site, "4"), "1234")
    monkeypatch.setattr(Site, "station", Membership("Gate", "door", Address("", 0, "", "")))
    film = faces.video(tmp_path / "door.avi", visit(2))
    assert len(rollbook("watch", film, "--start", "2026-03-02 09:00", "--json").rows) == 1
    assert greeting.greet(site, pin_punching.punch(site, "4", "1234", Post("Keypad"))).coming_in
    assert "is a door" in rollbook("report", "daily", code=1).err


@neural
def test_a_teacher_takes_the_roll_by_camera_and_photo_only_for_their_class(enrolled, tmp_path):
    site, gallery = enrolled
    accounts.set_password(site, "long enough")
    account, _ = accounts.add(site, accounts.Account("Tess", "teacher"), "long enough")
    maths, art = (courses.save(site, courses.Course(name)) for name in ("Maths", "Art"))
    accounts.set_teachers(site, maths, [account])
    tess = accounts.sign_in(site, "Tess", "long enough")
    own, other = meetings.start(tess, maths), meetings.start(site, art)
    path = faces.save(tmp_path / "class.jpg", photo(4, 6))
    courses.join(site, maths, [roster.require(site, "4")])
    watcher = Watcher(tess, gallery, Post("Laptop", meeting=own.uuid), turn=False, start=START)
    list(watcher.run(Frame(image, number, number / 10) for number, image in enumerate(visit(2))))
    photo_roll.mark_from_photo(tess, own.uuid, path, gallery)
    assert {mark.person.person_id for mark in marks.roll(tess, own).visitors} == {"2"}
    assert enrolled_people.portraits(tess, [roster.require(site, "2").uuid]) == {}
    assert roster.find(tess, "2") is None
    assert [mark.source for mark in marks.roll(tess, own).members] == ["photo"]
    for post in (Post("Door"), Post("Laptop", meeting=other.uuid)):
        with pytest.raises(NotAllowed):
            Watcher(tess, gallery, post)
    with pytest.raises(NotAllowed):
        photo_roll.mark_from_photo(tess, other.uuid, path, gallery)
