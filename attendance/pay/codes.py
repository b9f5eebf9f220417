"""Each person's hours by pay code."""

from collections import Counter
from collections.abc import Iterable, Mapping

from attendance.rules import overtime
from attendance.rules.model import Day
from attendance.rules.overtime import DOUBLE_TIME as DOUBLE_TIME
from attendance.rules.overtime import OVERTIME as OVERTIME
from attendance.rules.overtime import REGULAR as REGULAR
from attendance.rules.overtime import SHARES as SHARES
from attendance.rules.pay_codes import ADJUSTMENT as ADJUSTMENT
from attendance.rules.pay_codes import HOLIDAY_WORKED as HOLIDAY_WORKED
from attendance.rules.pay_codes import LEAVE as LEAVE
from attendance.rules.pay_codes import NIGHT as NIGHT
from attendance.rules.pay_codes import PAID_HOLIDAY as PAID_HOLIDAY
from attendance.rules.pay_codes import UNPAID_LEAVE as UNPAID_LEAVE
from attendance.vocabulary.leave_words import kind_text
from resources.language import mark, tr
from storage.tables.hours.pay import Adjustment

FIXED = {
    REGULAR: mark("Regular"),
    OVERTIME: mark("Overtime"),
    DOUBLE_TIME: mark("Double time"),
    PAID_HOLIDAY: mark("Paid holiday"),
    HOLIDAY_WORKED: mark("Holiday work, included"),
    NIGHT: mark("Night work, included"),
}
"""The codes that every site has, with their headings in English."""
_ORDER = REGULAR, OVERTIME, DOUBLE_TIME, HOLIDAY_WORKED, NIGHT, PAID_HOLIDAY, LEAVE, UNPAID_LEAVE


def label(code: str) -> str:
    """Returns a code in words."""
    if code.startswith(ADJUSTMENT):
        return tr("Adjustment: {code}").format(code=label(adjusted(code)))
    if code.startswith((LEAVE, UNPAID_LEAVE)):
        kind = code.partition(":")[2]
        says_so = code.startswith(LEAVE) or "unpaid" in kind
        text = tr("{kind} leave") if says_so else tr("{kind} leave, unpaid")
        kind = kind_text(kind)
        return text.format(kind=kind[:1].upper() + kind[1:].removesuffix(" leave"))
    return tr(FIXED[code])


def adjusted(code: str) -> str:
    """Returns the code that an adjustment's code adds to, or any other code as it is."""
    return code.removeprefix(ADJUSTMENT)


def is_paid_time(code: str) -> bool:
    """Whether a code adds to the hours to be paid. Night and holiday work are counted under another code too."""
    return not adjusted(code).startswith((NIGHT, HOLIDAY_WORKED, UNPAID_LEAVE))


def worked(minutes: Mapping[str, int]) -> int:
    """Adds up regular time, overtime and double time."""
    return sum(minutes.get(code, 0) for code in SHARES)


def to_pay(minutes: Mapping[str, int]) -> int:
    """Adds up work, paid leave and holidays, and adjustments."""
    return sum(amount for code, amount in minutes.items() if is_paid_time(code))


def in_order(codes: Iterable[str]) -> list[str]:
    def place(code: str) -> tuple[bool, int, str]:
        group = next(index for index, start in enumerate(_ORDER) if adjusted(code).startswith(start))
        return code.startswith(ADJUSTMENT), group, code

    return sorted(codes, key=place)


def totals(days: Iterable[Day], adjustments: Iterable[Adjustment] = ()) -> dict[str, int]:
    """Adds up some of one person's days, and adjustments that are paid on them. Codes that come to 0 are left out."""
    minutes: Counter[str] = Counter()
    for day in days:
        for code, amount in (*(overtime.shares(day) if day.worked else ()), *day.beside):
            minutes[code] += amount
        for code, amount in day.carried:
            minutes[ADJUSTMENT + code] += amount
    for one in adjustments:
        minutes[ADJUSTMENT + one.code] += one.minutes
    return {code: minutes[code] for code in in_order(minutes) if minutes[code]}
