"""One station of the stress run: a process that acts at random, and keeps a journal of what it tried and was told."""

import json
import random
import time
import traceback
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from itertools import count

from attendance.access import pins
from attendance.backup import backups
from attendance.checkin import punching
from attendance.errors import AttendanceError, ServerError
from attendance.people import roster
from attendance.people.roster import Person
from attendance.privacy import erasure
from attendance.schedules import leave
from attendance.site import Site
from attendance.stations.syncing import Syncer
from attendance.timekeeping import corrections
from resources.problems import Problem
from storage import erasures, values
from storage.tables import people, punches
from storage.tables.biometric import faces
from storage.tables.hours.schedules import LEAVE, Leave
from storage.tables.punches import Punch

CONSENT = faces.Consent("person", "For the stress run.")
FIELDS = {"Office": "department", "Desk": "email"}
"""Each office edits its own field of the same people, so that an edit that undid the other's would show."""
KINDS = {"punch", "hire", "edit", "PIN", "leave", "correction", "sample", "erasure", "deletion"}
REST = "rest"
"""The file that tells the stations to stop acting, and only sync."""
_FEWEST_PEOPLE = 8


class Worker:
    def __init__(self, site, chance, journal):
        self.site, self.chance, self._journal, self._numbers = site, chance, journal, count()
        self._forms = {}

    def note(self, **entry):
        self._journal.write(json.dumps(entry).encode() + b"\n")

    @contextmanager
    def trying(self, kind, person, key="", value=None):
        """Journals an act before it starts, and its outcome once the product's call has returned."""
        act = next(self._numbers)
        self.note(act=act, kind=kind, person=person, key=key, value=value, began=time.monotonic())
        try:
            yield lambda **more: self.note(act=act, **more)
        except Problem as problem:
            may_yet_be = "is noted" in str(problem) or "could not yet be wiped" in str(problem)
            is_refusal = type(problem) is not ServerError or "Nothing was saved" in str(problem)
            self.note(
                act=act, outcome="refused" if is_refusal and not may_yet_be else "unsure", why=str(problem)
            )
        else:
            self.note(act=act, outcome="acknowledged", ended=time.monotonic())

    def past(self):
        """A time recent enough for doors to fetch."""
        return self.site.now().replace(microsecond=0) - timedelta(seconds=self.chance.randrange(3 * 86_400))

    def punch(self, person):
        made = Punch(self.past(), person.uuid, "face")
        with self.trying("punch", person.uuid, made.uuid, values.seconds(made.at)):
            if not punching.record(self.site, made).new:
                raise AttendanceError("They were already recorded.")

    def back_up(self, _):
        backups.make_daily(self.site.unchecked())

    def hire(self, _):
        new = Person(values.new_uuid(), "Newcomer")
        with self.trying("hire", new.uuid):
            roster.save(self.site, new)

    def edit(self, person):
        """Saves a form that was opened a while ago, and so may lack the other office's edits."""
        field, text = FIELDS[self.site.station.name], values.new_uuid()
        form = replace(self._forms.pop(person.uuid), **{field: text})
        with self.trying("edit", person.uuid, field, text):
            roster.save(self.site, form)

    def set_pin(self, person):
        pin = f"{self.chance.randrange(10**8):08}"
        with self.trying("PIN", person.uuid, value=pin):
            pins.set_pin(self.site, person, pin)

    def change_leave(self, person):
        """Both offices contend for the same three days."""
        day, note = date(2026, 3, 2 + self.chance.randrange(3)), values.new_uuid()
        if LEAVE.find(self.site.store, person=person.uuid, first=day):
            with self.trying("leave", person.uuid, str(day)):
                leave.remove(self.site, person, day, day)
        else:
            with self.trying("leave", person.uuid, str(day), note):
                leave.save(self.site, Leave(person.uuid, "annual", day, day, note=note))

    def correct(self, person):
        now, reason = self.site.now(), values.new_uuid()
        standing = punches.between(self.site.store, now - timedelta(4), now, person.uuid)
        with self.trying("correction", person.uuid, reason):
            if not standing or (luck := self.chance.random()) < 0.3:
                corrections.add(self.site, person, self.past(), reason)
            elif luck < 0.6:
                corrections.void(self.site, standing[-1].uuid, reason)
            else:
                corrections.replace(self.site, standing[-1].uuid, now, reason)

    def add_sample(self, person):
        """Stores it as an enrolment does. Sharing never looks inside a crop, so random bytes serve."""
        store, now = self.site.store, self.site.now()
        with self.trying("sample", person.uuid) as add, store.write():
            roster.up_to_date(self.site, person)
            consent = faces.add_consent(store, person.uuid, CONSENT, now)
            uuid = faces.add_sample(
                store, self.site.vault, person.uuid, consent, self.chance.randbytes(5000), now
            )
            [(sealed,)] = store.rows("SELECT crop FROM samples WHERE uuid = ?", [uuid])
            add(key=uuid, value=[sealed[:32].hex(), sealed[-32:].hex()])

    def erase_face(self, person):
        with self.trying("erasure", person.uuid):
            erasure.erase_face(self.site, person)

    def delete(self, person):
        if len(people.everyone(self.site.store)) > _FEWEST_PEOPLE:
            with self.trying("deletion", person.uuid):
                erasure.delete_person(self.site, person)

    def act(self):
        weights = {self.punch: 30, self.back_up: 1}
        if not self.site.station.is_door:
            weights |= {self.edit: 12, self.change_leave: 8, self.correct: 10, self.set_pin: 4, self.hire: 3}
            weights |= {self.add_sample: 14, self.erase_face: 4, self.delete: 2}
        [act] = self.chance.choices([*weights], [*weights.values()])
        everyone = people.everyone(self.site.store)
        self._forms = {person.uuid: person for person in everyone} | self._forms
        act(self.chance.choice(everyone))


def work(folder, journal_path, seed):
    """Runs until it is killed."""
    with journal_path.open("wb", buffering=0) as journal:
        worker = Worker(None, random.Random(seed), journal)
        try:
            with Site(folder, key_folder=folder.parent / "keys") as worker.site:
                _keep_working(worker, folder.parent / REST)
        except Exception:
            worker.note(crash=traceback.format_exc())


def _keep_working(worker, rest):
    site, problem, is_resting = worker.site, "", False
    with closing(Syncer(site)) as syncer:
        syncer.start()
        while True:
            if syncer.problem and str(syncer.problem) != problem:
                worker.note(problem=(problem := str(syncer.problem)))
            if not rest.exists():
                worker.act()
            elif erasures.missed(site.store, erasures.listed(site.folder)):
                # One that was only noted. This much of the hourly upkeep is run, and all else is left to syncing.
                site.repeat_erasures()
            elif not is_resting:
                worker.note(resting=(is_resting := True))
            time.sleep(worker.chance.uniform(0, 0.1))
