import pytest

from attendance.checkin import greeting
from attendance.checkin.punching import Post
from attendance.checkin.watching import Frame, Watcher
from attendance.people import roster
from storage.tables import uptime
from tests.attendance.school.gate import MONDAY, School
from tests.support import faces

pytestmark = pytest.mark.parametrize("name", ["neural"])


@pytest.fixture
def school(enrolled):
    """Person 1 is in Maths and then Art, 2 only in Maths, and 4 only in Art."""
    made = School(enrolled[0])
    one, two, four = (roster.require(made.site, id_) for id_ in "124")
    made.teach("Maths", 9, [one, two], "B12")
    made.teach("Art", 10, [one, four], "B12")
    return made


def test_a_recording_marks_a_rooms_classes_by_its_frames_times(school, rollbook, tmp_path):
    film = faces.video(tmp_path / "door.avi", [frame for who in (2, 4) for frame in faces.visit(who, (6,))])
    watch = "watch", film, "--start", f"{MONDAY} 09:01", "--json", "--room"
    assert "There are: B12" in rollbook(*watch, "B21", code=1).err
    assert [(row["person_id"], row["class"]) for row in rollbook(*watch, "b12").rows] == [
        ("2", "Maths"),
        ("4", None),
    ]
    assert rollbook(*watch, "B12").rows == []
    school.it_is(f"{MONDAY} 12:00")
    assert school.roll("Maths") == {"1": "absent", "2": "present"}
    assert school.roll("Art") == {"1": "unmarked", "4": "unmarked"}
    assert uptime.between(school.site.store, faces.START, school.site.now()) == []


def test_someone_who_stays_in_view_is_checked_in_for_their_next_class(school, enrolled):
    school.it_is(f"{MONDAY} 09:49:56")
    watcher = Watcher(school.site, enrolled[1], Post("Door", room="B12"), turn=False, start=school.site.now())
    steps = watcher.run(Frame(faces.photo(1, 6, n % 4), n, n / 3) for n in range(24))
    receipts = [receipt for _, step in steps for receipt in step.receipts if receipt.new]
    assert [greeting.greet(school.site, one).course for one in receipts] == ["Maths", "Art"]
