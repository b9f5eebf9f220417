"""Measures an xlsx or ods file without loading its cells."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from itertools import repeat
from xml.parsers import expat

from attendance.errors import AttendanceError
from attendance.imports.workbooks.budget import MERGE_CELLS, Budget
from resources.language import tr

_SHARED_STRING = re.compile(rb"<(?:[\w.-]+:)?si[\s/>]")
_REFERENCE = re.compile(r"\$?([A-Za-z]*)\$?(\d*)")
# Column, row and shared string of a filled cell as Excel writes it; an empty cell; or any other cell.
_CELL = re.compile(
    rb'<(?:c r="([A-Z]{1,3})(\d{1,7})"(?: s="\d+")?(?: t="s"><v>(0|[1-9]\d*)</v>|(?: t="(?!s")\w+")?>)'
    rb'|c r="\w+"(?: s="\d+")?(?: t="\w+")? ?/>'
    rb"|((?:[\w.-]+:)?c[\s/>]))"
)
_STEP = 1_000_000


def measure(data: bytes, budget: Budget) -> bool:
    """Takes what the workbook needs from ``budget``, and returns whether it is ods."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "xl/workbook.bin" in map(str.lower, archive.namelist()):
        raise AttendanceError(
            tr("{file} is a binary workbook.").format(file=budget.name),
            tr("Save it as CSV UTF-8, xlsx, xls or ods."),
        )
    parts = dict(_unpack(archive, budget))
    strings: dict[bytes, int] = {}
    for name, xml in parts.items():
        if "sharedstrings" in name.lower() and not name.endswith(".rels"):
            strings |= _string_sizes(xml, budget)
    for name, xml in parts.items():
        if name.lower() == "content.xml":
            _Ods(budget).walk(xml)
        elif b"sheetData" in xml:
            budget.take(cells=MERGE_CELLS * xml.count(b"mergeCell "))
            if not _measure_usual_sheet(xml, strings, budget):
                _Xlsx(budget, strings).walk(xml)
    return "content.xml" in parts


def _unpack(archive: zipfile.ZipFile, budget: Budget) -> Iterator[tuple[str, bytes]]:
    for part in archive.infolist():
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(part.filename)
        # The size that the archive states may be false, and reading would stop there.
        part.file_size = sys.maxsize
        with archive.open(part) as file:
            content = file.read(budget.unpacked + 1)
        budget.take(unpacked=len(content))
        yield part.filename, content


def _string_sizes(xml: bytes, budget: Budget) -> dict[bytes, int]:
    """Returns the size of each shared string, by its number. Each cell that uses one gets a copy."""
    budget.take(cells=xml.count(b"si>") // 2 + xml.count(b"si/>"))
    sizes = map(len, _SHARED_STRING.split(xml)[1:])
    return {b"%d" % number: size for number, size in enumerate(sizes)}


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters[:9])))


def _measure_usual_sheet(xml: bytes, strings: dict[bytes, int], budget: Budget) -> bool:
    """Measures a sheet several times faster than parsing it would. Returns False if it has to be parsed."""
    height = width = count = text = start = 0
    while start < len(xml):
        end = cut.start() if (cut := _CELL.search(xml, start + _STEP)) else len(xml)
        if cells := _CELL.findall(xml, start, end):
            letters, rows, shared, others = ([cell[part] for cell in cells] for part in range(4))
            if any(others):
                return False
            height = max([height, *map(int, {*rows} - {b""})])
            width = max([width, *map(_column_number, {*letters})])
            count += len(rows) - rows.count(b"")
            text += sum(map(strings.get, shared, repeat(0)))
        start = end
    budget.take(cells=max(height * width, count), text=text)
    return True


class _Sheets:
    """Follows the position through a sheet's XML, and takes the area up to each filled cell from the budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.parser = budget, expat.ParserCreate()
        self.row = self.column = self.height = self.width = 0

    def walk(self, xml: bytes) -> None:
        self.parser.StartElementHandler = self.start
        self.parser.Parse(xml, True)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def fill(self) -> None:
        if self.row > self.height or self.column > self.width:
            before = self.height * self.width
            self.height, self.width = max(self.row, self.height), max(self.column, self.width)
            self.budget.take(cells=self.height * self.width - before)


class _Xlsx(_Sheets):
    """A row or cell that does not state its position follows the one before."""

    def __init__(self, budget: Budget, strings: dict[bytes, int]) -> None:
        super().__init__(budget)
        self.strings, self.is_shared = strings, False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self.parser.CharacterDataHandler = self.shared if tag == "v" and self.is_shared else None
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "c" and (at := _REFERENCE.match(attributes.get("r", ""))):
            self.column = _column_number(at[1].upper().encode()) or self.column + 1
            self.row, self.is_shared = int(at[2] or self.row), attributes.get("t") == "s"
        elif tag in ("v", "is"):
            self.fill()

    def shared(self, number: str) -> None:
        self.budget.take(text=self.strings.get(number.strip().lstrip("0").encode() or b"0", 0))


class _Ods(_Sheets):
    """One element can stand for many rows, cells or spaces."""

    rows = copies = 1
    since = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "text:s":
            self.budget.take(text=self.copies * abs(int(attributes.get("text:c", 1))))
        if not tag.startswith(("table:table", "table:covered")):
            return
        # What lies between the last cell's start and here is no shorter than its text.
        if self.copies > 1:
            self.budget.take(text=self.copies * (self.parser.CurrentByteIndex - self.since))
        self.copies = 1
        if tag.endswith("-cell"):
            columns = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column += columns
            if any("value" in name or "formula" in name for name in attributes):
                self.copies, self.since = self.rows * columns, self.parser.CurrentByteIndex
                self.fill()
        elif tag == "table:table-row":
            self.rows = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.rows, 0
        elif tag == "table:table":
            self.row = self.height = self.width = 0

    def walk(self, xml: bytes) -> None:
        super().walk(xml)
        self.budget.take(text=(self.copies - 1) * (len(xml) - self.since))
