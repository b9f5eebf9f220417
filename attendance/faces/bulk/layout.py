"""Tells a folder of one person's photos from a folder that only gathers many people's.

Names alone cannot always tell: ``X/1.jpg`` and ``X/2.jpg`` may be two photos of X, or the people with the IDs 1 and 2.
Then a few of the faces are compared, or the photos are given to no one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from attendance.faces.bulk.files import File, stem
from attendance.faces.bulk.matching import Roster
from attendance.faces.bulk.newcomers import could_be_a_person, has_id_and_name
from attendance.people.roster import Person
from recognition.engines.engine import Engine
from resources.language import tr

_GATHERING = re.compile(
    r"(?<![^\W\d_])(photos|fotos|pictures|images|bilder|portraits|headshots|export|students|class|year|grade)(?![^\W\d_])",
    re.I,
)
_ID_LIKE = re.compile(r"[^\W\d_]{0,3}[_-]?\d[\w-]*")
_NAME_LIKE = re.compile(r"([^\W\d_a-z][^\W\d_]+[ ,_-]+){1,3}[^\W\d_a-z][^\W\d_]+")
_NUMBER = re.compile(r"(\d{1,9})(?:[ _-]\d+| ?\(\d+\))?")
_ADDED = re.compile(r"([ _-]\d| ?\(\d+\))$")
_COUNTED = tr(
    "These numbered photos seem to be of one person. Put them in a folder that is named by their ID."
)
_DISAGREE = tr("Its folder is not on the roster, but has a photo named for {name} ({id}).")
_IDS_OR_COUNTS = tr(
    "The numbers in this folder may be people's IDs, or may count one person's photos. "
    "Enrol that folder by itself, or first add {name} to the roster."
)
_DEEPEST, _FACES_COMPARED, _MANY, _COUNTS_BELOW = 6, 4, 12, 100


@dataclass(frozen=True)
class Group:
    """The files in one person's folder, or one file that is in no one's."""

    folder: str
    """Empty for a loose file."""
    files: Sequence[File]
    doubt: str = ""
    """Why the files should not be taken for whom their names say."""


@dataclass(frozen=True)
class _Folder:
    name: str
    inside: dict[str, list[File]]
    named: Sequence[Person]
    """The people whom its entries are named for."""
    depth: int
    alone: bool
    """No other folder is beside it."""
    has_own_names: bool
    """Most of its entries' names are in none of the folders beside it."""


class Layout:
    def __init__(self, roster: Roster, with_face: Container[str], engine: Callable[[], Engine]) -> None:
        """``with_face`` has the UUIDs of the enrolled. ``engine`` is called only if faces have to be compared."""
        self._roster, self._with_face, self._engine = roster, with_face, engine

    def groups(self, files: Sequence[File], within: str, depth: int = 0) -> Iterator[Group]:
        """Groups the files that are in ``within``, which is ``depth`` folders down and is no one's own folder."""
        entries = _entries(files, depth)
        folders = {name: _content(held, depth + 1) for name, held in entries.items() if name.endswith("/")}
        uses = Counter(name for inside in folders.values() for name in inside)
        counted = self._counted(within, {name: held for name, held in entries.items() if name not in folders})
        for name, held in entries.items():
            if name not in folders:
                yield from (Group("", [file], _COUNTED if name in counted else "") for file in held)
                continue
            # A name such as 1.jpg, which other folders have too, says nothing about who is in it.
            has_own_names = 2 * sum(uses[inner] == 1 for inner in folders[name]) > len(folders[name])
            named = self._named_by(_stems(folders[name])) if has_own_names else []
            folder = _Folder(name[:-1], folders[name], named, depth, len(folders) == 1, has_own_names)
            if depth < _DEEPEST and self._holds_several_people(folder):
                yield from self.groups(held, folder.name, depth + 1)
            elif named and not self._roster.match_folder(folder.name):
                yield Group(folder.name, held, _DISAGREE.format(name=named[0].name, id=named[0].person_id))
            elif self._may_hold_ids(folder) and self._people_in(folder.inside) != 1:
                yield Group(folder.name, held, _IDS_OR_COUNTS.format(name=folder.name))
            else:
                yield Group(folder.name, held)

    def _may_hold_ids(self, folder: _Folder) -> bool:
        """Whether a folder that is not on the roster, such as 7A, has photos numbered like people who lack a face."""
        if not folder.has_own_names or folder.name.isdecimal() or self._roster.match_folder(folder.name):
            return False
        stems = _stems(folder.inside)
        people = {one.uuid for name in stems if (one := self._roster.match_photo(name).person)}
        lacking = sum(uuid not in self._with_face for uuid in people)
        return lacking > 1 and 2 * lacking > len(stems)

    def _counted(self, within: str, loose: dict[str, list[File]]) -> Collection[str]:
        """Finds loose photos such as 1.jpg and 2.jpg that are one person's, whose own folder was chosen."""
        numbered = {name: held for name, held in loose.items() if _NUMBER.fullmatch(stem(name))}
        if not _are_counts(_stems(numbered)):
            return ()
        people = self._people_in(numbered)
        owner = self._roster.match_folder(within)
        is_anothers = owner and owner.person != self._roster.match_photo(_stems(numbered)[0]).person
        return numbered if people == 1 or (not people and is_anothers) else ()

    def _named_by(self, names: Sequence[str]) -> list[Person]:
        """Lists the people whom these names mean, unless it is one name among many. Counts mean no one."""
        if _are_counts(names):
            names = [name for name in names if not _NUMBER.fullmatch(name)]
        found = [person for name in names if (person := self._roster.match_photo(name).person)]
        people = [*{person.uuid: person for person in found}.values()]
        return people if len(people) > 1 or 2 * len(found) >= len(names) else []

    def _holds_several_people(self, folder: _Folder) -> bool:
        """Whether a folder holds several people's photos, and so is to be looked into."""
        inside, stems, named = folder.inside, _stems(folder.inside), folder.named
        only_folders = all(inner.endswith("/") for inner in inside)
        counted = _are_counts(stems) and not only_folders
        is_large = len(inside) > _MANY and folder.has_own_names
        if self._roster.match_folder(folder.name):
            return (len(named) > 1 or (folder.alone and is_large)) and self._people_in(inside) > 2
        is_id = bool(_ID_LIKE.fullmatch(folder.name))
        seems_list = (only_folders or (len(inside) > 1 and not counted)) and all(map(_is_id_or_name, stems))
        if not is_id and _GATHERING.search(folder.name) and (folder.alone or named or seems_list):
            return True
        # Such as "registry": it reads as neither an ID nor a person's name.
        is_label = not is_id and not _NAME_LIKE.fullmatch(folder.name)
        if is_label and named and (folder.alone or len(named) > 1):
            return True
        if not is_id and ((folder.alone and seems_list) or len(named) > 1):
            return self._people_in(inside) != 1
        if folder.alone and only_folders and len(inside) == 1:
            [(inner, files)] = inside.items()
            groups = list(self.groups(files, folder.name, folder.depth + 1))
            if is_id:
                return len(groups) > 2 and self._people_in(_content(files, folder.depth + 2)) > 2
            return groups[0].folder != inner[:-1]
        # Two unlike faces among numbered photos are more likely one misfiled photo.
        enough = 3 if counted else 2
        is_in_doubt = folder.alone or is_large or len(named) > 1 or self._may_hold_ids(folder)
        return is_in_doubt and self._people_in(inside) >= enough

    def _people_in(self, inside: dict[str, list[File]]) -> int:
        """Counts the people in a few entries' photos: 1 if many of the faces are alike, and 0 if it cannot tell."""
        firsts = (next((file for file in files if file.is_photo), None) for files in inside.values())
        # 1042_1 and 1042_2 are alike in either kind of folder.
        by_name = {
            _ADDED.sub("", name): file for name, file in zip(_stems(inside), firsts, strict=True) if file
        }
        photos = list(by_name.values())
        # To the basic engine's plain features, all faces are alike.
        if len(photos) < 2 or (engine := self._engine()).rule.same_head is None:
            return 0
        spread = photos[:: max(len(photos) // _FACES_COMPARED, 1)]
        faces = [sample.features for file in spread for sample in file.examine(engine).samples[:1]]
        alike = [one @ other >= engine.rule.same_person for one, other in combinations(faces, 2)]
        if not alike:
            return 0
        return 1 if 3 * sum(alike) >= len(alike) else len(faces)


def _entries(files: Sequence[File], depth: int) -> dict[str, list[File]]:
    """Sorts files by their name or folder at this depth. A folder's name ends in a slash."""
    entries = defaultdict(list)
    for file in files:
        entries[file.parts[depth] + "/" * (len(file.parts) > depth + 1)].append(file)
    return entries


def _content(files: Sequence[File], depth: int) -> dict[str, list[File]]:
    """Like ``_entries``, without a list or a note that came with the photos."""
    return _entries([file for file in files if file.is_photo] or files, depth)


def _is_id_or_name(text: str) -> bool:
    return could_be_a_person(text) and bool(
        _ID_LIKE.fullmatch(text) or _NAME_LIKE.fullmatch(text) or has_id_and_name(text)
    )


def _stems(entries: Iterable[str]) -> list[str]:
    return [stem(name.rstrip("/")) for name in entries]


def _are_counts(names: Sequence[str]) -> bool:
    """Whether the numbers among these names may only count photos, since they start low."""
    return any(int(found[1]) < _COUNTS_BELOW for name in names if (found := _NUMBER.fullmatch(name)))
