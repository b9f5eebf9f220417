"""Works out whose photo each file in a folder or ZIP is, without storing anything."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from attendance.errors import AttendanceError
from attendance.faces.bulk import newcomers
from attendance.faces.bulk.files import File, listing, stem
from attendance.faces.bulk.layout import Group, Layout
from attendance.faces.bulk.matching import NO_ONE, Match, Roster
from attendance.faces.gallery import Gallery
from attendance.names import LONGEST
from attendance.people import roster
from attendance.people.consent import is_withdrawn
from attendance.people.roster import Person
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from resources.language import tr
from storage.tables import settings

WITHDRAWN = tr("They withdrew their consent, so this photo is not used.")
MAKING_ROSTER = "photos are making the roster"
"""A setting that is true from the start of an enrolment that has no roster until one runs to its end."""
_ARCHIVES = ".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"


@dataclass(eq=False)
class Item:
    """A file and its person. The user may change ``person`` and ``left_out`` before enrolling."""

    file: File
    person: Person | None
    note: str = ""
    """Why there is no person, or what to check about the one found."""
    is_new: bool = False
    """The person is not on the roster, and would be added."""
    withdrawn: bool = False
    """The person has withdrawn their consent, so the photo is neither shown nor enrolled."""
    left_out: bool = False

    @property
    def is_ready(self) -> bool:
        return bool(self.person) and not self.left_out and not self.withdrawn


@dataclass(frozen=True)
class Plan:
    items: Sequence[Item]
    _opened: ExitStack

    def close(self) -> None:
        """Closes the ZIP, if there is one. No photo can be read afterwards."""
        self._opened.close()


def read(site: Site, gallery: Gallery, path: Path, progress: Progress = silent) -> Plan:
    """Matches every file in a folder or ZIP to a person. Close the plan when done with it."""
    site.require(Right.PEOPLE)
    known = Roster(roster.everyone(site))
    with ExitStack() as opened:
        files = listing(path, opened, lambda name: known.match_photo(name).person is not None)
        if not any(file.is_photo or len(file.parts) > 1 for file in files if file.suffix not in _ARCHIVES):
            if any(file.suffix in _ARCHIVES for file in files):
                cause = tr("{path} holds no photos, only another archive.")
                raise AttendanceError(cause.format(path=path), tr("Unpack it, and choose what is inside."))
            raise AttendanceError(tr("{path} holds no photos.").format(path=path))

        def match_with(people: Roster) -> list[tuple[File, Match]]:
            layout = Layout(people, lambda: gallery.update(progress).engine)
            return list(_matches(people, list(layout.groups(files, path.resolve().stem))))

        resumed = _resumed(known, match_with(Roster([]))) if settings.get(site.store, MAKING_ROSTER) else None
        items: list[Item] = []
        for file, match in resumed or match_with(known):
            progress(len(items), len(files))
            is_new = bool(match.person and match.person.person_id not in known.by_id)
            withdrawn = bool(match.person and not is_new and is_withdrawn(site, match.person))
            items.append(Item(file, match.person, match.note, is_new, withdrawn))
        return Plan(items, opened.pop_all())


def _resumed(known: Roster, afresh: list[tuple[File, Match]]) -> list[tuple[File, Match]] | None:
    """Goes on with a first enrolment that was cut short. None if the roster has anyone whom these photos do not make.

    ``afresh`` is how the photos match with no roster.
    """
    made = {(match.person.person_id, match.person.name) for _, match in afresh if match.person}
    if any((one.person_id, one.name) not in made for one in known.by_id.values()):
        return None
    return [
        (file, replace(match, person=match.person and known.by_id.get(match.person.person_id, match.person)))
        for file, match in afresh
    ]


def _matches(known: Roster, groups: Sequence[Group]) -> Iterator[tuple[File, Match]]:
    loose = [file for group in groups if not group.folder for file in group.files if file.is_photo]
    names = [stem(file.parts[-1]) for file in loose]
    if known.by_id:
        matches = known.match_photos(names)
    elif any(group.folder for group in groups):
        matches = [Match(note=tr("It is not in a person's folder."))] * len(loose)
    else:
        matches = newcomers.from_photos(names)
    by_file = dict(zip(loose, matches, strict=True))
    added: dict[str, Person] = {}
    for group in groups:
        owner = _owner(known, group, added) if group.folder or group.doubt else None
        for file in group.files:
            if file.suffix in _ARCHIVES:
                yield file, Match(note=tr("It is an archive. Unpack it, or choose it by itself."))
            else:
                yield file, owner or by_file.get(file) or Match(note=tr("It is not a photo."))


def _owner(known: Roster, group: Group, added: dict[str, Person]) -> Match:
    """Finds whose folder this is. A name that is not on the roster is a newcomer's ID."""
    if group.doubt:
        return Match(note=group.doubt)
    if match := known.match_folder(group.folder):
        return match
    if len(group.folder) > LONGEST:
        return NO_ONE
    return Match(added.setdefault(group.folder, Person(group.folder, group.folder)))
