"""How often Python looks for objects that only refer to each other."""

import gc


def collect_less_often() -> None:
    """Tunes the collector for the whole process. Call it where a program starts.

    A month's days for a large site are half a million small objects, none of them in a cycle. By default Python goes
    through them all again each time that they have grown by a quarter, and no other thread runs meanwhile.
    """
    gc.set_threshold(10_000, 5, 100)
