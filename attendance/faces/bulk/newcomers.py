"""Makes people from the names of photos, for a site that has no roster yet."""

import re
from collections.abc import Sequence

from attendance.faces.bulk import spelling
from attendance.faces.bulk.matching import Match
from attendance.names import LONGEST
from attendance.people.roster import Person
from resources.language import tr

# What cameras, phones, scanners and chat programs call their files.
_AUTOMATIC = re.compile(
    r"""_?(img|image|imagen|dsc[fn]?|dcim|pxl|mvimg|cimg|pict?|picture|photo|foto|bild|scan|capture|snapshot|gopr
        |untitled|unnamed|download|frame|portrait|headshot|fb_img|received)([\W_]*[a-z]{0,2}\d.*)?
    | _?(win|dji|mg|sam|signal)[_-]\d{4}.*
    | (screen\ ?shot|whatsapp\ image|photo\ on)(\b|_).*
    | (19|20)\d\d-?\d\d-?\d\d[\ _t-]\d\d[.-]?\d\d.* | \d{3}_\d{4} | p1\d\d0\d{3} | \d{13}
    | [\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}.* | [\da-f]{32,}""",
    re.I | re.X,
)
_ID = r"(?P<id>[^\W\d_]{0,3}-?\d(?:[\d.-]*\d)?[^\W\d_]?)"
_NAME = r"(?P<name>[^\d\s_,(-]\D*[^\d\s_,(-])"
_TOGETHER = re.compile(rf"{_ID}[ _,-]+{_NAME}(?:[ _-]?\d\d?)?"), re.compile(rf"{_NAME}[ _,(-]+{_ID}\)?")
_NO_NAME = Match(note=tr("This is not a person's ID or name. Rename it, or import a roster first."))


def from_photos(names: Sequence[str]) -> list[Match]:
    """Gives each photo's name a new person. Photos with the same ID, or the same name, share one."""
    names = [re.sub(r" ?\(\d\d?\)$| - Copy$", "", name) for name in names]
    # 2027-1 is an ID, and not a photo of 2027, if there is also a 2027-10.
    series = {found[1] for name in names if (found := re.fullmatch(r"(.+)[ _-]\d\d+", name))}
    people: dict[str, Person] = {}
    matches = dict.fromkeys(names, _NO_NAME)
    read = {name: _id_and_name(_without_count(name, series)) for name in names if could_be_a_person(name)}
    # Those with a name come first, so that "1042" and "1042 Ana Garcia" are both Ana.
    for written, (id_, name) in sorted(read.items(), key=lambda pair: not pair[1][1]):
        person = people.get(id_ or spelling.key(name)) or Person(id_ or name, name or id_)
        if id_ and name and spelling.key(name) not in spelling.keys(person.name):
            note = tr("Another photo gives the ID {id} to {name}.")
            matches[written] = Match(note=note.format(id=id_, name=person.name))
        else:
            people |= dict.fromkeys([id_] if id_ else spelling.keys(name), person)
            matches[written] = Match(person)
    return [matches[name] for name in names]


def could_be_a_person(name: str) -> bool:
    """Whether a photo's name could be an ID or a name, and is not one that a camera gave it."""
    return len(name) <= LONGEST and bool(spelling.key(name)) and not _AUTOMATIC.fullmatch(name)


def has_id_and_name(name: str) -> bool:
    return all(_id_and_name(name))


def _without_count(name: str, series: set[str]) -> str:
    """Takes the 2 off "1042_2" and "Ana Garcia2", but not off "S2" or "staff-2"."""
    if found := re.fullmatch(r"(.*\d)[ _-]\d", name):
        return name if found[1] in series else found[1]
    found = re.fullmatch(r"(\D+[ _,]\D*[^\d _-])[ _-]?(?:\d|000\d)", name)
    return found[1] if found else name


def _id_and_name(text: str) -> tuple[str, str]:
    """Returns the ID and the name in a photo's name. Either may be empty."""
    if not re.search(r"\d", text):
        return "", _as_name(text)
    for pattern in _TOGETHER:
        if (found := pattern.fullmatch(text)) and len(spelling.words(found["name"])) > 1:
            return found["id"], _as_name(found["name"])
    return text, ""


def _as_name(text: str) -> str:
    """Turns "Garcia, Ana" and "ana_garcia" into "Ana Garcia". One word stays as it is, since it may be an ID."""
    surname, _, given = text.replace("_", " ").partition(",")
    name = " ".join(f"{given} {surname}".split())
    return name.title() if name.islower() and " " in name else name
