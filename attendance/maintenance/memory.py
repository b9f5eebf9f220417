"""Tunes Python's garbage collector for programs that hold many small objects."""

import gc


def collect_less_often() -> None:
    """Makes full collections rare, for the whole process. Call it where a program starts.

    A month's days for a large site are half a million small objects, none of them in a cycle. By default Python goes
    through them all again each time that they have grown by a quarter, and no other thread runs meanwhile.
    """
    # The product is how many new objects it takes for a full collection: 5 million, against Python 3.11's 70,000.
    gc.set_threshold(10_000, 5, 100)
