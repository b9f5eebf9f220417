import numpy as np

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


def test_an_empty_room_with_sensor_noise_is_searched_only_by_the_slow_sweep(engines):
    detector, random = Counting(engines("neural").detector), np.random.default_rng(0)
    tracker = Tracker(detector)
    assert not any(tracker.update(noisy(ROOM, random), frame / 25) for frame in range(100))
    assert detector.searches == 2


def test_a_small_face_is_found_at_once_followed_and_let_go(engines):
    tracker, head = Tracker(engines("neural").detector), photo(2, 1)[90:390, 170:470]
    seen = []
    for frame in range(60):
        image = ROOM.copy()
        if 5 <= frame < 35:
            paste(image, head, 900 + 2 * frame, 200, 75)
        seen.append([(track.number, track.missed) for track in tracker.update(image, frame / 25)])
    assert seen[6:35] == [[(0, 0)]] * 29
    assert seen[-1] == []
