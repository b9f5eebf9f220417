"""The head's movements in the best recordings that we can devise against the prompts, in degrees for each frame."""

from recognition.liveness import prompts

FPS = 15
_LEFT_THEN_RIGHT = [-30, -45, -45, -45, -15, 15, 45, 45, 45, 15]


def one_try(aim, failed):
    """Makes each round's first move ``aim`` seconds after the earliest moment at which its prompt can come."""

    def after(pause):
        return [0] * round((pause + aim) * FPS - 1) + _LEFT_THEN_RIGHT

    return after(prompts.PAUSE_SECONDS * failed) + after(prompts.PAUSE_SECONDS) * (1 + failed) + [0]


def best_recording(lead):
    """Both tries, with a step out of view between them (None). ``lead`` is the frames that recognition takes.

    The first aims at the likeliest wait. The second, which needs more rounds, is never too early for any wait.
    """
    soonest, latest = prompts.ON_TIME[0]
    first, second = one_try(latest - 0.2, 0), one_try(max(prompts.WAITS) + soonest + 0.3, 1)
    return [0] * lead + first + [None] * FPS + [0] * lead + second + [0] * 15 * FPS
