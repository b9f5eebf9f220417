"""Times the window: from its launch, and for each action."""

import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

LAUNCH = """
import os, sys
from cli.app import main
from gui.shell.lock import LockScreen
LockScreen.paintEvent = lambda *_: os._exit(0)
main(["--data", sys.argv[1]])
"""


def launch_seconds(folder, language):
    """From starting Python to the password screen's first paint, in a process of its own."""
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", LAUNCH, folder],
        check=True,
        timeout=60,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"ROLLBOOK_LANGUAGE": language},
    )
    return time.perf_counter() - began


class Stopwatch:
    """A timer that should tick every 5 ms. The longest gap between ticks is the longest stall."""

    def __init__(self, user):
        self.user, self.ticks = user, []
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self.ticks.append(time.perf_counter()))
        self._timer.start()

    def time(self, *steps):
        """Returns the seconds to finish, those of CPU over all threads, and those of the longest stall."""
        self.ticks, used = [time.perf_counter()], time.process_time()
        for step in steps:
            step()
            self.user.pause(0.005)
            self.user.settle()
        seconds, used = time.perf_counter() - self.ticks[0], time.process_time() - used
        # The last paint comes after the data.
        self.user.pause(0.05)
        return seconds, used, max(later - earlier for earlier, later in pairwise(self.ticks))
