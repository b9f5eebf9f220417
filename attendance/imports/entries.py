"""A file's punches, kept in arrays. As Python objects, a large site's year would take hundreds of megabytes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
from numpy.typing import NDArray

from storage.tables.punches import Direction

Entry = tuple[int, int, Direction, str, str]
"""Unix second, a number for the time as written, direction, device, and why the time is in doubt."""

WAYS: tuple[Direction, ...] = "in", "out", "unspecified"
RECORD = np.dtype([("second", "i8"), ("written", "i8"), ("way", "i1"), ("device", "i4"), ("doubt", "i4")])
"""An ``Entry`` in an array, with its direction as a place in ``WAYS`` and its texts as places in a list."""


@dataclass(frozen=True, slots=True, eq=False)
class Entries(Sequence[Entry]):
    """A sequence of entries. Those of one ID are in order of time."""

    records: NDArray[np.void]
    texts: NDArray[np.object_]
    """The devices and doubts of the whole file, sorted."""

    @property
    def seconds(self) -> NDArray[np.int64]:
        return self.records["second"]

    @property
    def written(self) -> list[int]:
        written: list[int] = self.records["written"].tolist()
        return written

    @property
    def ways(self) -> list[Direction]:
        ways: list[Direction] = np.array(WAYS, object)[self.records["way"]].tolist()
        return ways

    @property
    def notes(self) -> tuple[list[str], list[str]]:
        """Each entry's device, and each one's doubt."""
        return self.texts[self.records["device"]].tolist(), self.texts[self.records["doubt"]].tolist()

    def at(self, places: NDArray[np.intp]) -> "Entries":
        """Returns the entries at these places."""
        return Entries(self.records.take(places), self.texts)

    def in_order(self) -> "Entries":
        """Returns the entries sorted as their tuples would be."""
        return self.at(np.lexsort([self.records[field] for field in reversed(RECORD.names or ())]))

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Entry]:
        return zip(self.seconds.tolist(), self.written, self.ways, *self.notes, strict=True)

    @overload
    def __getitem__(self, place: int) -> Entry: ...

    @overload
    def __getitem__(self, place: slice) -> "Entries": ...

    def __getitem__(self, place: int | slice) -> "Entry | Entries":
        if isinstance(place, slice):
            return Entries(self.records[place], self.texts)
        second, written, way, device, doubt = self.records[place].item()
        return second, written, WAYS[way], self.texts[device], self.texts[doubt]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]
