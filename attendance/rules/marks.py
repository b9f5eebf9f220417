"""The rules of a class register."""

from collections import Counter


def by_face(seen: int, in_photo: bool, starts: int, opened: int, grace: int) -> str:
    """Lateness counts from the later of the start and the opening of roll call. A photo never marks late."""
    return "late" if not in_photo and seen > max(starts, opened) + grace else "present"


def percentage(counts: Counter[str]) -> float | None:
    """Excused meetings count neither for nor against."""
    attended = counts["present"] + counts["late"]
    due = attended + counts["absent"]
    return 100 * attended / due if due else None
