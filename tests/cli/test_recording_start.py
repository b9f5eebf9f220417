"""A recording's start is checked as a punch by hand is."""

import pytest

from tests.support import faces


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("2162-12-05T09:00", "has not come yet"),
        ("1900-12-05T09:00", "Check the year"),
        ("9999-12-31T23:59:59", "Check the year"),
        ("0001-01-01T00:00+14:00", "Check the year"),
    ],
)
def test_an_impossible_start_is_refused_before_anything_is_written(rollbook, site, tmp_path, start, words):
    film = faces.video(tmp_path / "door.avi", [faces.EMPTY])
    rollbook("class", "add", "Maths")
    assert words in rollbook("watch", film, "--start", start, code=1).err
    assert words in rollbook("class", "camera", "Maths", film, "--start", start, code=1).err
    assert not site.store.rows("SELECT 1 FROM meetings")
