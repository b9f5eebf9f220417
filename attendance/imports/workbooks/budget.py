"""How much a workbook may hold. The library that reads one aborts the program if memory runs out."""

from dataclasses import dataclass

from attendance.errors import AttendanceError
from resources.language import tr

LEAST_CELLS, MOST_CELLS = 5_000_000, 20_000_000
LEAST_BYTES, MOST_BYTES = 50_000_000, 300_000_000
BYTES_PER_BYTE = 100
MERGE_CELLS = 10
"""A merged range takes as much memory as this many cells."""


@dataclass(slots=True)
class Budget:
    """Counts down what is left for all of a workbook's sheets together, and raises when it runs out."""

    name: str
    cells: int
    text: int
    unpacked: int

    @classmethod
    def for_file(cls, name: str, size: int, most_unpacked: int) -> "Budget":
        """Returns the budget for a file of ``size`` bytes. A small file gets less, since it cannot need more."""
        most = min(max(LEAST_BYTES, BYTES_PER_BYTE * size), MOST_BYTES, most_unpacked)
        return cls(name, min(max(LEAST_CELLS, size), MOST_CELLS), most, most)

    def take(self, *, cells: int = 0, text: int = 0, unpacked: int = 0) -> None:
        self.cells -= cells
        self.text -= text
        self.unpacked -= unpacked
        if self.cells < 0:
            cause = tr("{file} holds too many cells, counting the empty ones before each sheet's last.")
        elif self.text < 0:
            cause = tr("{file} holds too much text.")
        elif self.unpacked < 0:
            cause = tr("{file} is too large once it is unpacked.")
        else:
            return
        remedy = tr("Copy the table to a new file, or save it as CSV.")
        raise AttendanceError(cause.format(file=self.name), remedy)
