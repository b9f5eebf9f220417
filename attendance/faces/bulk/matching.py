"""Finds the person on the roster whom a file's name means. Where there is doubt, it says why and picks no one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from attendance.faces.bulk import spelling
from attendance.names import LONGEST, either
from attendance.people.roster import Person
from resources.language import tr

_GAP = re.compile(r"[\s_,.;+#()\[\]–—-]+")
_LABEL = re.compile(r"[\s_-]+\(?(copy|photo|foto|portrait|headshot|front)\)?(?=( \(?\d+\)?)?$)", re.I)
_NUMBER = re.compile(r"(?P<base>.*?\S)(?P<gap> ?\(|[ _.-]{1,3}|(?<=[^\d ]))(?P<number>\d{1,4})\)?")
_MOST_NAMED = 3


@dataclass(frozen=True)
class Match:
    person: Person | None = None
    note: str = ""
    """Why there is no person, or what to check about the one found."""
    written_id: str = ""
    """The ID as the file's name has it, if it was found by that alone."""


NO_ONE = Match(note=tr("No one on the roster has this ID or name."))


class Roster:
    """The people, indexed by ID and by name."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.by_id = {person.person_id: person for person in people}
        self._by_loose_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        self._numbered: dict[str, list[Person]] = defaultdict(list)
        self._id_shapes = {_shape(id_) for id_ in self.by_id if id_.isdecimal()}
        for id_, person in self.by_id.items():
            self._by_loose_id[_loose(id_)].append(person)
            # Someone who was added from a folder has their ID for a name, and 12-3 is not 3-12.
            if person.name != id_ or not re.search(r"\d", id_):
                for key in spelling.keys(person.name):
                    self._by_name[key].append(person)
            if (numbered := _NUMBER.fullmatch(id_)) and numbered["gap"]:
                self._numbered[_loose(numbered["base"])].append(person)

    def match_photos(self, names: Sequence[str]) -> list[Match]:
        """Matches the names of photos that came together. If both 7 and 007 are there, they are two people."""
        matches = [self.match_photo(name) for name in names]
        spellings = defaultdict(set)
        for match in matches:
            spellings[_loose(match.written_id)].add(match.written_id.casefold())
        note = tr("No one has this ID. It is like {id}, but other photos write that differently.")
        return [
            Match(note=note.format(id=match.person.person_id))
            if match.person
            and match.written_id.casefold() != match.person.person_id.casefold()
            and len(spellings[_loose(match.written_id)]) > 1
            else match
            for match in matches
        ]

    def match_photo(self, name: str) -> Match:
        """Matches a photo's name, without its ending. The whole name is tried before anything is taken off."""
        if len(name) > 2 * LONGEST:
            return NO_ONE
        if name not in self.by_id and not self._named(name):
            name = _LABEL.sub("", name)
        if whole := self._by_id_or_name(name):
            return whole
        together = self._by_id_and_name(name)
        if numbered := _NUMBER.fullmatch(name):
            return self._match_numbered(numbered["base"], numbered["gap"], numbered["number"], together)
        return together or NO_ONE

    def _match_numbered(self, base: str, gap: str, number: str, together: Match | None) -> Match:
        """Matches a name that ends in a number. ``together`` is the whole of it, read as an ID and a name."""
        is_count = self._counts_photos(number)
        if namesakes := self._named(base):
            if is_count and len(namesakes) > 1:
                return _one_of(namesakes)
            # In "Ana Garcia 2" the number may be someone's ID. In "Ana Garcia (2)" and "Ana Garcia2" it is not.
            if together and (together.person or not is_count or (gap and "(" not in gap)):
                return together
            # The username jsmith2 is not a second photo of jsmith.
            if is_count and (gap or base.casefold() != namesakes[0].person_id.casefold() or " " in base):
                return _one_of(namesakes)
            note = tr("The name is that of {person}, but {id} is not their ID.")
            return Match(note=note.format(person=_described(namesakes), id=number))
        if together and together.person:
            # "Garcia (2)" may be a second photo of any Garcia, and not only of the one whose ID is 2.
            return NO_ONE if is_count and together.person in self._with_id(number) else together
        if is_count and gap and (found := self._by_id_or_name(base)):
            if "(" not in gap and _loose(base) in self._numbered:
                return Match(note=tr("Some IDs on the roster end in a number like this, but not this one."))
            return found
        return (is_count and self._by_id_and_name(base)) or together or NO_ONE

    def match_folder(self, name: str) -> Match | None:
        """Matches a folder's name. No number or zero is taken off, since a folder may have a newcomer's ID."""
        if person := self.by_id.get(name):
            return Match(person)
        if same := [one for one in self._with_id(name) if one.person_id.casefold() == name.casefold()]:
            return _one_of(same)
        if named := self._named(name):
            return _one_of(named)
        together = self._by_id_and_name(name)
        # "7 copy" may be an ID, but "7 Ben Okafor" with Ana's ID is a mistake.
        if together and (together.person or any(self._named(rest) for _, rest in _splits(name))):
            return together
        return None

    def _with_id(self, text: str) -> list[Person]:
        """Finds the person with this ID, or else those whose ID differs only in case or leading zeros."""
        return [self.by_id[text]] if text in self.by_id else self._by_loose_id.get(_loose(text), [])

    def _named(self, text: str) -> list[Person]:
        found = self._by_name.get(spelling.key(text), [])
        return [person for person in found if not spelling.accents_differ(text, person.name)]

    def _counts_photos(self, number: str) -> bool:
        """Whether a number at the end of a name can be taken for a count of photos, and not for an ID."""
        could_be_id = _shape(number) in self._id_shapes or bool(self._with_id(number))
        return len(number) == 1 or (int(number) < 100 and not could_be_id)

    def _by_id_or_name(self, text: str) -> Match | None:
        holders, named = self._with_id(text), self._named(text)
        if not holders and not named:
            return None
        match = _one_of([*holders, *(person for person in named if person not in holders)])
        if not match.person or named:
            return match
        note = tr("Taken as the ID {id}, which is written differently.").format(id=match.person.person_id)
        return replace(match, note="" if text in self.by_id else note, written_id=text)

    def _by_id_and_name(self, text: str) -> Match | None:
        agreed, doubt = {}, None
        for id_, name in _splits(text):
            for person in self._with_id(id_):
                named = self._named(name)
                if person in named or (not named and _resembles(name, person.name)):
                    agreed[person.uuid] = person
                elif any(map(str.isalpha, name)):
                    note = tr("The ID {id} belongs to {name}, but the name here is different.")
                    doubt = doubt or Match(note=note.format(id=person.person_id, name=person.name))
        return _one_of([*agreed.values()]) if agreed else doubt


def _loose(id_: str) -> str:
    return id_.casefold().lstrip("0") or id_[:1]


def _shape(number: str) -> tuple[int, bool]:
    """Returns a number's length, with 1 counting as 2, and whether it is padded with zeros."""
    return max(len(number), 2), number.startswith("0")


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Yields each way to read text as an ID and a name, with the ID first or last."""
    text = text.strip("()[]#")
    for gap in (*_GAP.finditer(text), *re.finditer(r"(?<=\d)(?=[^\W\d_]{3})|(?<=[^\W\d_]{3})(?=\d)", text)):
        before, after = text[: gap.start()], text[gap.end() :]
        if before and after:
            yield before, after
            yield after, before


def _resembles(written: str, name: str) -> bool:
    """Whether a name beside an ID is that person's, with words left out or a middle name put in."""
    if re.search(r"\d", written) or len(spelling.key(written)) < 2:
        return False
    return spelling.is_part_of(written, name) or (" " in name and spelling.is_part_of(name, written))


def _described(people: Sequence[Person]) -> str:
    return either(f"{person.name} ({person.person_id})" for person in people[:_MOST_NAMED])


def _one_of(people: Sequence[Person]) -> Match:
    if len(people) == 1:
        return Match(people[0])
    return Match(note=tr("It could be {people}.").format(people=_described(people)))
