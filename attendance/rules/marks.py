"""The rules of a class register."""

from collections import Counter
from typing import Literal


def by_face(seen: int, in_photo: bool, starts: int, opened: int, grace: int) -> Literal["late", "present"]:
    """Returns late or present. Grace runs from the later of start and opening; a photo is never late."""
    return "late" if not in_photo and seen > max(starts, opened) + grace else "present"


def percentage(counts: Counter[str]) -> float | None:
    """Returns the share of meetings attended. Excused meetings count neither for nor against."""
    attended = counts["present"] + counts["late"]
    due = attended + counts["absent"]
    return 100 * attended / due if due else None
