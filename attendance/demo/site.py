"""The demo's temporary data folder, and the clock that it runs on. Loads no vision library."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from attendance.clock import Clock
from attendance.roles import NotAllowed
from attendance.site import Right, Site
from resources.language import tr
from storage import locks
from storage.database import FILE_NAME
from storage.errors import InUse

PASSWORD = "only a demo"
_PREFIX = "rollbook-demo-"
_OPENS_AT = time(8, 55)
# These would take made-up people or a visitor's face out of the demo, or bring real data in to be thrown away.
_WITHHELD = Right.STATIONS, Right.BACKUP, Right.RESTORE


class DemoSite(Site):
    """A new site in a temporary folder. Closing it deletes the folder, with the key to its faces.

    Its clock starts just before nine on the latest weekday, so that people are arriving whenever it is opened.
    """

    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix=_PREFIX))
        super().__init__(self.scratch / "data", key_folder=self.scratch / "keys")
        clock = Clock(self)
        today = clock.today()
        weekday = today - timedelta(max(today.weekday() - 4, 0))
        ahead = clock.instant(datetime.combine(weekday, _OPENS_AT)) - datetime.now(UTC)
        self.now = lambda: datetime.now(UTC) + ahead

    @contextmanager
    def at(self, instant: datetime) -> Iterator[None]:
        """Stops the clock at an instant, for a block."""
        running, self.now = self.now, lambda: instant
        try:
            yield
        finally:
            self.now = running

    def may(self, right: Right, *, person: str | None = None, course: str | None = None) -> bool:
        return right not in _WITHHELD and super().may(right, person=person, course=course)

    def require(
        self, right: Right, *, person: str | None = None, course: str | None = None, at_door: bool = False
    ) -> None:
        if right in _WITHHELD and self.account:
            raise NotAllowed(tr("The demo cannot do that."))
        super().require(right, person=person, course=course, at_door=at_door)

    def close(self) -> None:
        super().close()
        shutil.rmtree(self.scratch, ignore_errors=True)


def remove_abandoned() -> None:
    """Deletes the folders of demos that were cut short, as by a power cut, since one may hold a visitor's face."""
    for database in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/data/{FILE_NAME}"):
        with suppress(InUse, OSError):
            with locks.alone(database.parent):
                pass
            shutil.rmtree(database.parents[1])
