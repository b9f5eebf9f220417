"""The head's movements in the best recordings that we can devise against the prompts, in degrees for each frame."""

from recognition.liveness.prompts import QUICK, SLOW

FPS = 15


def one_round(aim):
    """Faces the front, and has turned left ``aim`` seconds later. Then it turns right, and comes back."""
    return [0] * round(aim * FPS - 1) + [-45, -45, -45, -45, -15, 15, 45, 45, 45, 15]


def best_recording(lead):
    """Both tries, with a step out of view (None) between them. ``lead`` is the frames that recognition takes.

    Each round aims at its shortest wait.
    """
    quick, slow = one_round(QUICK.on_time[0] + 0.3), one_round(SLOW.waits[0] + 1.5)
    return [0] * lead + quick + [None] * FPS + [0] * lead + slow * 2 + [0] * 25 * FPS
