"""Works out whose photo each file in a folder or ZIP is, without storing anything."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from attendance import parallel
from attendance.errors import AttendanceError
from attendance.faces import enrolment, samples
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

ENROLLED = tr("This photo is enrolled already.")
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
    is_enrolled: bool = False
    """The photo is one of the person's samples already. Only ``find_enrolled`` sets it."""

    @property
    def is_ready(self) -> bool:
        return bool(self.person) and not (self.left_out or self.withdrawn or self.is_enrolled)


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
    known, with_face = Roster(roster.everyone(site)), samples.sample_counts(site)
    with ExitStack() as opened:
        files = listing(path, opened, lambda name: known.match_photo(name).person is not None)
        if not any(file.is_photo or len(file.parts) > 1 for file in files if file.suffix not in _ARCHIVES):
            if any(file.suffix in _ARCHIVES for file in files):
                cause = tr("{path} holds no photos, only another archive.")
                raise AttendanceError(cause.format(path=path), tr("Unpack it, and choose what is inside."))
            raise AttendanceError(tr("{path} holds no photos.").format(path=path))

        def match_with(people: Roster) -> list[tuple[File, Match]]:
            layout = Layout(people, with_face, lambda: gallery.update(progress).engine)
            return list(_matches(people, list(layout.groups(files, path.resolve().stem))))

        resumed = _resumed(known, match_with(Roster([]))) if settings.get(site.store, MAKING_ROSTER) else None
        items: list[Item] = []
        for file, match in resumed or match_with(known):
            progress(len(items), len(files))
            is_new = bool(match.person and match.person.person_id not in known.by_id)
            withdrawn = bool(match.person and not is_new and is_withdrawn(site, match.person))
            items.append(Item(file, match.person, match.note, is_new, withdrawn))
        return Plan(items, opened.pop_all())


def preview(site: Site, gallery: Gallery, path: Path, progress: Progress = silent) -> Plan:
    """Like ``read``, and also finds the photos that are enrolled already."""
    found = read(site, gallery, path, progress)
    with ExitStack() as on_failure:
        on_failure.callback(found.close)
        find_enrolled(site, gallery, found.items, progress)
        on_failure.pop_all()
    return found


def find_enrolled(site: Site, gallery: Gallery, items: Sequence[Item], progress: Progress = silent) -> None:
    """Sets each item's ``is_enrolled``. It opens only the photos of people who have a face."""
    site.require(Right.PEOPLE)
    with_face = samples.sample_counts(site)
    wanted = {item: item.person.uuid for item in items if item.person and item.person.uuid in with_face}

    def is_enrolled(item: Item) -> bool:
        crops = gallery.crops_of(wanted[item])
        return any(
            enrolment.is_among(one, crops) for one in item.file.examine(gallery.serving.engine).samples
        )

    for done, (item, found) in enumerate(zip(wanted, parallel.in_order(is_enrolled, wanted), strict=True), 1):
        item.is_enrolled = found
        progress(done, len(wanted))


def _resumed(known: Roster, afresh: list[tuple[File, Match]]) -> list[tuple[File, Match]] | None:
    """Returns the matches with which to finish a first enrolment that was cut short.

    ``afresh`` is how the photos match with no roster. Returns None if the roster has anyone who is not among those.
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
