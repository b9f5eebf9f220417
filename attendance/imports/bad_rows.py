"""The rows of a file that cannot be read. All are found at once, so that they can be mended or skipped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from attendance.errors import AttendanceError
from resources.language import tr

MOST_SHOWN = 20
Refuse = Callable[[int, AttendanceError], None]
"""Is called with a bad row's number and what is wrong with it. Reading then goes on without that row."""


@dataclass(frozen=True, slots=True)
class BadRow:
    number: int
    text: str
    """The start of the row, as it is in the file."""
    cause: str

    def __str__(self) -> str:
        return tr("Row {row}: {cause}").format(row=self.number, cause=self.cause)


class BadRows(AttendanceError):
    """``rows`` cannot be read. Show them all, and read again with ``skip_bad`` if the user can do without them."""

    def __init__(self, rows: Sequence[BadRow]) -> None:
        self.rows = list(rows)
        lines = [*map(str, rows[:MOST_SHOWN])]
        if len(rows) > MOST_SHOWN:
            lines.append(tr("And {count:,} more like these.").format(count=len(rows) - MOST_SHOWN))
        super().__init__("\n".join(lines), tr("Mend these rows, or skip them."))


def pass_over(number: int, error: AttendanceError) -> None:
    """Ignores a bad row, for a look at the file that comes before the real reading."""
