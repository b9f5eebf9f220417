"""IDs and other text as spreadsheets leave them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Set

from attendance.errors import AttendanceError
from attendance.names import LONGEST, tidy
from attendance.people.roster import Person
from resources.language import tr


def cell_text(cell: str) -> str:
    """Returns a cell without the marks that spreadsheets and Rollbook's exports add to keep it as text."""
    text = tidy(cell)
    if match := re.fullmatch(r"=\"([^\"]*)\"|'([-=+@].*|\d+)", text):
        return match[match.lastindex or 0]
    return text


def person_id(cell: str) -> str:
    """Returns the ID in a cell. Raises if a spreadsheet has spoilt it."""
    text = cell_text(cell)
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.I):
        cause = tr("a spreadsheet has shortened the ID to {text}.").format(text=text)
        raise AttendanceError(cause, tr("Format that column as text and save it again."))
    if re.fullmatch(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|#+)|\d{4}-\d\d-\d\d 00:00:00", text):
        raise AttendanceError(tr("a spreadsheet has turned the ID into {text}.").format(text=text))
    if len(text) > LONGEST:
        raise AttendanceError(tr("the ID is longer than {most} characters.").format(most=LONGEST))
    # Three zeros may be thousands, and are left alone.
    return number[1] if (number := re.fullmatch(r"(\d+)[.,]00?", text)) else text


def lookalikes(in_file: Set[str], known: Mapping[str, Person]) -> dict[str, Person]:
    """Pairs unknown IDs with the one person, not in the file, whose ID differs only by leading zeros."""
    spellings = Counter(id_.lstrip("0") for id_ in in_file)
    candidates = defaultdict(list)
    for id_, person in known.items():
        candidates[id_.lstrip("0")].append(person)
    return {
        id_: found[0]
        for id_ in sorted(in_file - known.keys())
        if spellings[id_.lstrip("0")] == 1 and len(found := candidates[id_.lstrip("0")]) == 1
    }
