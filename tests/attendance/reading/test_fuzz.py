"""Damaged files and dates give a result or a plain refusal. ROLLBOOK_FUZZ_ROUNDS makes the run longer."""

import os
import random
import re
from contextlib import suppress
from datetime import date, timedelta

from attendance.errors import AttendanceError
from attendance.imports import dates, punch_file, roster
from attendance.imports.columns import Options
from attendance.schedules import zone
from tests.attendance.reading import books, samples

ROUNDS = int(os.environ.get("ROLLBOOK_FUZZ_ROUNDS", "600"))
TEXTS = [*samples.WITH_DIRECTIONS.values(), *samples.WITHOUT_DIRECTIONS.values()]
TEXTS += ['id,name,start date,Time (UTC+2),AM/PM\n7,"Roe, Sam",2026-03-29,2026-10-25 1:30,AM\n']
DATES = ["2026-03-29T01:30:00.5+01:00", "Fri, Mar 13th, 2026 at 5:06 pm", "46094.7125", "13.03.26 9:00"]
DATES += ["2026年3月13日 下午5:06", "20260313 17:06Z"]
PIECES = [*",;\t|\"'\n\r :-/.+~=#\0\x1a\ufeff\u202e²٣①１½ßİ", "", "0", "00", "24", "60", "99", "-1", "9" * 30]
PIECES += [
    "9" * 5000,
    "0001-01-01",
    "9999-12-31",
    "2026-02-30",
    "23:59:60",
    "+24:00",
    "-99",
    "Z",
    "pm",
    "May",
]
PIECES += ["ID:", "Total", "EnNo", "time", "1e999", "nan", "午前", "69999.99999", " 1:30", "~2026-04-30"]


def damaged(text, dice):
    for _ in range(dice.randint(1, 4)):
        parts = re.findall(dice.choice([r"\w+|\W", r"\w+|\W", r"[\s\S]", r".+\n?|\n"]), text) or [""]
        at = dice.randrange(len(parts))
        parts[at : at + dice.randint(0, 2)] = [dice.choice(dice.choice([PIECES, PIECES, parts, DATES]))]
        text = "".join(parts)
    return text


def damaged_bytes(data, dice):
    data = bytearray(data)
    filled = [at for at, byte in enumerate(data) if 0 < byte < 255] or [0]
    for _ in range(dice.randint(1, 3)):
        at = dice.choice(filled) + dice.randint(0, 3)
        data[at : at + 1] = [dice.choice([0, 1, 127, 255, dice.randrange(256)])]
    return bytes(data[: dice.choice([None] * 9 + [dice.randrange(len(data))])])


def damaged_file(dice):
    text = dice.choice(TEXTS)
    if dice.random() < 0.7:
        data = damaged(text, dice).encode(dice.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace")
        return damaged_bytes(data, dice) if data and dice.random() < 0.1 else data
    cells = books.grid(re.split("[,\t]", line) for line in text.splitlines())
    cells[dice.choice(list(cells))] = dice.choice([0.5, -1, 1e300, 46094.7, 7])
    book = dice.choice([books.xls, books.xls, books.xlsx, books.ods])(cells)
    if not book.startswith(b"PK") or dice.random() < 0.3:
        return damaged_bytes(book, dice)
    parts = books.parts_of(book)
    name = dice.choice([name for name in parts if re.search(r"content\.|sheet1|Strings|workbook", name)])
    return books.zipped(parts | {name: damaged(parts[name].decode(), dice)})


def test_damaged_files(site, file):
    zone.change(site, "Europe/London", None)
    results = 0
    for seed in range(ROUNDS):
        dice = random.Random(seed)
        path = file(damaged_file(dice))
        columns = dice.choice(
            [{}] * 6 + [{"person_id": "1", "time": "2"}, {"direction": dice.choice(PIECES)}]
        )
        options = Options(columns, dice.choice([None, *dates.ORDERS]))
        try:
            with suppress(AttendanceError):
                roster.read(path)
            with suppress(AttendanceError):
                found = punch_file.read(site, path, options, skip_bad=True)
                assert all(found.entries) and all(row.cause for row in found.skipped)
                results += bool(found.entries)
        except BaseException as error:
            error.add_note(f"seed {seed}")
            raise
    assert results > ROUNDS // 6


def test_damaged_dates():
    results = 0
    for seed in range(10 * ROUNDS):
        dice = random.Random(seed)
        day, at = dates.split(damaged(dice.choice(DATES), dice))
        with suppress(ValueError):
            dates.time_of_day(at).utcoffset()
        with suppress(AttendanceError):
            results += isinstance(
                dates.resolve({day: 1}, dice.choice([None, *dates.ORDERS]), stop)[day], date
            )
    assert results > ROUNDS


def stop(_, error):
    raise error


def test_a_date_is_read_as_it_was_meant_or_asked_about():
    forms = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y-%m-%d", "%d %b %Y", "%B %d, %Y"]
    for seed in range(ROUNDS):
        dice = random.Random(seed)
        form, first = dice.choice(forms), date(2020, 1, 1) + timedelta(dice.randrange(4000))
        days = [first + timedelta(dice.randrange(40)) for _ in range(dice.randint(1, 5))]
        meant = {day.strftime(form): day for day in days}
        with suppress(dates.DateOrderNeeded):
            assert dates.resolve(dict.fromkeys(meant, 1), None, stop) == meant
