"""Group photos of real faces, and correcting them."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from attendance.access import accounts
from attendance.checkin import photo_roll, punching, review
from attendance.classes import courses, marks, meetings, school_day, school_hours
from attendance.faces import samples
from attendance.people import roster
from attendance.roles import NotAllowed
from storage.tables import punches
from tests.support import faces

pytestmark = pytest.mark.parametrize("name", ["neural"])


class Room:
    """A meeting of people 1, 2 and 4, who are enrolled, and of 9, who is not."""

    def __init__(self, site, gallery, folder):
        self.site, self.gallery, self.folder, self.faces = site, gallery, folder, []
        site.now = lambda: faces.START
        roster.save(site, roster.Person("9", "No face"))
        self.course = courses.save(site, courses.Course("Maths"))
        courses.join(site, self.course, [self.person(one) for one in "1249"], date(2026, 3, 1))
        self.meeting = meetings.add(site, self.course)

    def person(self, person_id):
        return roster.require(self.site.unchecked(), person_id)

    def photograph(self, *who):
        """Takes a person and a photo number for each face, and returns the faces from the left."""
        path = faces.save(
            self.folder / "class.png", np.hstack([faces.photo(*one)[:, 160:480] for one in who])
        )
        found = photo_roll.mark_from_photo(self.site, self.meeting.uuid, path, self.gallery).faces
        self.faces += found
        return sorted(found, key=lambda face: face.box)

    def name(self, face, person_id):
        person = person_id and self.person(person_id)
        self.faces = photo_roll.name_face(self.site, self.meeting, self.faces, face, person)

    def having(self, status):
        roll = marks.roll(self.site, self.meeting)
        return "".join(sorted(m.person.person_id for m in roll.members + roll.visitors if m.status == status))


@pytest.fixture
def room(enrolled, tmp_path):
    return Room(*enrolled, tmp_path)


def read(found):
    return [(face.state, face.person and face.person.person_id) for face in found]


def test_a_correction_moves_the_mark_and_outlasts_opening_the_photo_again(room):
    who = (1, 6), (2, 6), (14, 6)
    first, second, stranger = room.photograph(*who)
    assert read([first, second, stranger]) == [("recognised", "1"), ("recognised", "2"), ("unknown", None)]
    room.name(first, "9")
    room.name(second, None)
    assert (room.having("present"), room.having("absent")) == ("9", "124")
    room.faces = []
    again = room.photograph(*who)
    assert read(again) == [("named", "9"), ("unknown", None), ("unknown", None)]
    assert len(punches.at_meeting(room.site.store, room.meeting.uuid)) == 1
    room.name(again[0], "1")
    assert room.having("present") == "1"


def test_one_person_is_one_face_in_a_photo_and_keeps_a_mark_that_rests_on_something_else(room):
    camera = punches.Punch(faces.START, room.person("2").uuid, "PIN", meeting=room.meeting.uuid)
    punches.append(room.site.store, [camera], faces.START)
    first, second, stranger = room.photograph((1, 6), (2, 6), (14, 6))
    [elsewhere] = room.photograph((1, 7))
    room.name(stranger, "1")
    now = {face.key: face for face in room.faces}
    assert read(now[face.key] for face in (first, stranger, elsewhere)) == [
        ("unknown", None),
        ("named", "1"),
        ("recognised", "1"),
    ]
    room.name(stranger, None)
    room.name(second, None)
    assert room.having("present") == "12"
    room.name(elsewhere, None)
    assert room.having("present") == "2"


def test_a_check_in_after_a_wrong_name_in_a_photo_outlasts_the_correction(room):
    [face] = room.photograph((1, 6))
    assert punching.arrivals(room.site) == []
    typed = punches.Punch(room.site.now(), room.person("1").uuid, "PIN", meeting=room.meeting.uuid)
    assert punching.record(room.site, typed).new
    room.name(face, "9")
    assert room.having("present") == "19"


def test_an_unsure_face_is_not_absent_until_it_is_settled(room):
    samples.mark_twins(room.site, room.person("1"), room.person("2"))
    first, second, _ = room.photograph((1, 6), (2, 6), (4, 6))
    assert (room.having("unsure"), len(review.waiting(room.site))) == ("12", 2)
    room.name(first, "1")
    room.name(second, "9")
    assert (room.having("present"), room.having("absent"), review.waiting(room.site)) == ("149", "2", [])


def test_a_teacher_learns_no_name_and_sees_no_face_outside_their_classes(room):
    owner = room.site
    samples.mark_twins(owner, room.person("6"), room.person("7"))
    accounts.set_password(owner, "long enough")
    account, _ = accounts.add(owner, accounts.Account("Tess", "teacher"), "long enough")
    accounts.set_teachers(owner, room.course, [account])
    room.site = owner.signed_in_as(account)
    found = room.photograph((1, 6), (5, 6), (6, 6))
    assert read(found) == [("recognised", "1"), ("unknown", None), ("unknown", None)]
    assert (room.having("present"), review.waiting(owner)) == ("1", [])
    with pytest.raises(NotAllowed):
        room.name(found[1], "5")
    room.name(found[0], "2")
    assert room.having("present") == "2"
    asked = [room.person(one).uuid for one in "159"]
    assert list(samples.portraits(room.site, asked)) == asked[:1]


def test_a_mark_by_hand_outlasts_opening_the_photo_again(room):
    samples.mark_twins(room.site, room.person("1"), room.person("2"))
    room.photograph((1, 6), (4, 6))
    marks.mark(room.site, room.meeting, [room.person("1")], "absent")
    room.site.now = lambda: faces.START + timedelta(minutes=5)
    room.photograph((1, 6), (4, 6))
    assert (room.having("absent"), review.waiting(room.site)) == ("129", [])


def test_a_photo_counts_for_the_school_day_of_its_meeting_and_not_for_the_day_it_is_opened(room):
    day, later = room.meeting.day, room.meeting.day + timedelta(1)
    school_hours.change(room.site, school_hours.SchoolHours(weekdays=tuple(range(7))), day)
    whom = [roster.save(room.site, replace(room.person(one), employed_from=day)) for one in "1429"]
    samples.mark_twins(room.site, room.person("1"), room.person("5"))
    room.site.now = lambda: faces.START + timedelta(1)
    *_, wrong = room.photograph((1, 6), (4, 6), (2, 6))
    review.accept(room.site, review.waiting(room.site)[0][0])
    room.name(wrong, "9")
    found = school_day.between(room.site, whom, day, later)
    assert [[mark.day for mark in found[one.uuid] if mark.status == "present"] for one in whom] == [
        [day],
        [day],
        [],
        [day],
    ]
