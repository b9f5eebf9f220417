"""The callback through which slow work reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total). It may raise to cancel the work, which then leaves nothing half written."""


def silent(done: int, total: int) -> None:
    """For callers that show no progress."""
