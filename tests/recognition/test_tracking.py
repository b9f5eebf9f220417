import cv2
import numpy as np
import pytest

from recognition.tracking import changes
from recognition.tracking.tracker import Tracker
from tests.support.faces import photo
from tests.support.props import noisy, paste

ROOM = np.full((720, 1280, 3), 70, np.uint8)


class Counting:
    def __init__(self, detector):
        self._detector, self.smallest, self.searches = detector, detector.smallest, 0
        self.follow = detector.follow

    def search(self, image, smallest):
        self.searches += 1
        return self._detector.search(image, smallest)

    def glance(self, image):
        self.searches += 1
        return self._detector.glance(image)


def test_an_empty_room_with_sensor_noise_is_searched_only_by_the_whole_sweeps(engines):
    detector, random = Counting(engines("neural").detector), np.random.default_rng(0)
    tracker = Tracker(detector)
    assert not any(tracker.update(noisy(ROOM, random), frame / 25) for frame in range(240))
    assert (detector.searches, tracker.is_idle) == (2, True)


def test_a_small_face_is_found_quickly_followed_and_let_go(engines):
    tracker, head = Tracker(engines("neural").detector), photo(2, 1)[90:390, 170:470]
    seen = []
    for frame in range(60):
        image = ROOM.copy()
        if 5 <= frame < 35:
            paste(image, head, 900 + 2 * frame, 200, 75)
        seen.append([(track.number, track.missed) for track in tracker.update(image, frame / 25)])
    assert seen[8:35] == [[(0, 0)]] * 27
    assert seen[-1] == []


def test_a_small_face_is_found_while_the_whole_picture_moves(engines):
    tracker, head = Tracker(engines("neural").detector), photo(2, 1)[90:390, 170:470]
    for frame in range(13):
        image = ROOM + np.uint8(frame % 3 * 15)
        if frame:
            paste(image, head, 900, 200, 90)
        tracks = tracker.update(image, frame / 10)
    assert [track.face.box.size < 60 for track in tracks] == [True]


def test_a_face_that_comes_into_focus_is_found_though_no_cell_changes(engines):
    sharp = ROOM.copy()
    paste(sharp, photo(2, 1)[90:390, 170:470], 640, 360, 80)
    blocks = cv2.resize(changes.cells_of(sharp), ROOM.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    blurred, tracker = cv2.cvtColor(blocks, cv2.COLOR_GRAY2BGR), Tracker(engines("neural").detector)
    assert not changes.changed(changes.cells_of(sharp), changes.cells_of(blurred)).any()
    assert tracker.update(blurred, 0) == []
    assert [len(tracker.update(sharp, seconds)) for seconds in (1, 3, 5)] == [0, 0, 1]


@pytest.mark.parametrize("brightness", [1, 0.3])
def test_a_face_that_drifts_is_kept_in_its_box_in_any_light(engines, brightness):
    tracker, head = Tracker(engines("neural").detector), photo(2, 1)[90:390, 170:470]
    offsets = []
    for frame in range(40):
        image = ROOM.copy()
        paste(image, head, 400 + 3 * frame, 300, 300)
        (track,) = tracker.update((image * brightness).astype(np.uint8), frame / 15)
        offsets.append(track.face.box.centre[0] - 3 * frame)
    assert np.ptp(offsets) < 0.15 * track.face.box.size


@pytest.mark.parametrize("size", [(1280, 720), (513, 128), (3840, 2160), (961, 962)])
def test_tiles_hold_every_face_as_large_as_their_overlap(size):
    tiles = changes.tiles((8, 16, *size), 512, 64)
    assert all(max(tile[2:]) <= 512 for tile in tiles)
    for axis, start in enumerate((8, 16)):
        for edge in range(start, start + size[axis] - 63):
            assert any(tile[axis] <= edge <= tile[axis] + tile[axis + 2] - 64 for tile in tiles)
