"""The layout of the payroll file. It is set once, and every station shares it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date

from attendance import names
from attendance.errors import AttendanceError
from attendance.pay import adjustments, codes
from attendance.site import Right, Site
from resources.language import mark, speaking, tr
from storage.tables import settings as stored

_SETTING = "payroll file"
ROWS = {"person": tr("A row for each person"), "code": tr("A row for each person and code")}
HOURS = {"decimal": tr("Decimal: 7.50"), "h:mm": tr("Hours and minutes: 7:30"), "minutes": tr("Minutes: 450")}
DATES = {"ymd": "%Y-%m-%d", "dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y"}
_HEADINGS = {
    "number": mark("Payroll number"),
    "id": mark("ID"),
    "name": mark("Name"),
    "department": mark("Department"),
    "first": mark("Period start"),
    "last": mark("Period end"),
    "fixed": mark("Company code"),
    "code": mark("Pay code"),
    "hours": mark("Hours"),
}
"""The usual headings. The file is for another program, so they do not change with the window's language."""
FIELDS = {name: tr(heading) for name, heading in _HEADINGS.items()}
"""What a column can hold, in words. With a row for each person, "hours" is a column for each code."""


@dataclass(frozen=True)
class Layout:
    rows: str = "person"
    hours: str = "decimal"
    dates: str = "ymd"
    headings: bool = True
    adjustments_apart: bool = False
    """Whether adjustments have codes of their own, instead of adding to the code that they adjust."""
    company_code: str = ""
    columns: Mapping[str, str] = field(
        default_factory=lambda: {name: _HEADINGS[name] for name in ("number", "name", "code", "hours")}
    )
    """The heading of each field that is written, in order."""
    codes: Mapping[str, str | None] = field(default_factory=dict)
    """The name of each pay code, in order, or None if it is left out. Codes with one name are added up."""

    def counted_as(self, code: str) -> str:
        """Returns the code that a code's hours are written under."""
        return code if self.adjustments_apart else codes.adjusted(code)

    def name_of(self, code: str) -> str | None:
        """Returns a code's name in the file, or None. Unless chosen otherwise, only hours to be paid are written."""
        code = self.counted_as(code)
        if code in self.codes:
            return self.codes[code]
        own = codes.adjusted(code)
        is_written = self.codes[own] is not None if own in self.codes else codes.is_paid_time(own)
        with speaking("en"):
            return codes.label(code) if is_written else None

    def with_codes(self, known: Iterable[str]) -> "Layout":
        """Returns it with these codes listed too. New ones go last, so that no column moves."""
        wanted = {*map(codes.adjusted, known), *map(codes.adjusted, self.codes)}
        if self.adjustments_apart:
            wanted |= {codes.ADJUSTMENT + code for code in wanted}
        listed = [*(code for code in self.codes if code in wanted), *codes.in_order(wanted)]
        return replace(self, codes={code: self.name_of(code) for code in listed})

    def date_text(self, day: date) -> str:
        return day.strftime(DATES[self.dates])


def checked(layout: Layout) -> Layout:
    """Returns the layout with its text tidied. Raises if a file in it could be misread, or pay hours twice."""
    for value, allowed in (
        (layout.rows, ROWS),
        (layout.hours, HOURS),
        (layout.dates, DATES),
        *((name, FIELDS) for name in layout.columns),
    ):
        if value not in allowed:
            raise AttendanceError(
                tr("The payroll file has no choice {name}.").format(name=value),
                tr("Give one of {choices}.").format(choices=", ".join(allowed)),
            )
    if not layout.columns.keys() & {"number", "id", "name"}:
        raise AttendanceError(tr("The file needs a column for the payroll number, the ID or the name."))
    if "hours" not in layout.columns:
        raise AttendanceError(tr("The file needs a column for the hours."))
    if layout.rows == "code" and "code" not in layout.columns:
        raise AttendanceError(tr("With a row for each code, the file needs a column for the pay code."))
    heading = tr("Give each column a heading, of at most {most} characters.")
    name = tr("Give each pay code a name, of at most {most} characters, or leave it out.")
    company = tr("Type the company code, of at most {most} characters, or leave out its column.")
    layout = replace(
        layout,
        company_code=names.checked(layout.company_code, company) if "fixed" in layout.columns else "",
        columns={key: names.checked(text, heading) for key, text in layout.columns.items()},
        codes={
            code: None if text is None else names.checked(text, name) for code, text in layout.codes.items()
        },
    )
    _refuse_mixed_codes(layout)
    _refuse_repeated_headings(layout)
    return layout


def _kind(code: str) -> str:
    """Returns what a code's hours are. Only codes of one kind may be added up."""
    return "paid" if codes.is_paid_time(code) else codes.adjusted(code).partition(":")[0]


def _refuse_mixed_codes(layout: Layout) -> None:
    first_with: dict[str, str] = {}
    for code, name in layout.codes.items():
        if name and _kind(other := first_with.setdefault(name.casefold(), code)) != _kind(code):
            cause = tr(
                "“{one}” and “{other}” cannot both be named {name}: hours would be paid twice, or unpaid hours paid."
            )
            raise AttendanceError(
                cause.format(one=codes.label(other), other=codes.label(code), name=name),
                tr("Give one of them another name, or leave it out."),
            )


def _refuse_repeated_headings(layout: Layout) -> None:
    headings = dict(layout.columns)
    of_codes = set()
    if layout.rows == "person":
        headings = {key: text for key, text in headings.items() if key not in ("code", "hours")}
        of_codes = set(filter(None, layout.codes.values()))
    seen = set()
    for text in (*headings.values(), *sorted(of_codes)):
        if text.casefold() in seen:
            raise AttendanceError(tr("Two columns have the heading {name}.").format(name=text))
        seen.add(text.casefold())


def current(site: Site) -> Layout:
    """Returns the saved layout. Until there is one, it is the usual layout, which lists no codes."""
    site.require(Right.PAYROLL)
    found = stored.get(site.store, _SETTING)
    if not found:
        return Layout()
    return Layout(**found | {"columns": dict(found["columns"]), "codes": dict(found["codes"])})


def with_names(
    site: Site, layout: Layout, named: Mapping[str, str | None], first: Sequence[str] = ()
) -> Layout:
    """Returns the layout, checked, with every code that the site has. ``first`` are the codes to move to the front."""
    site.require(Right.PAYROLL)
    known = adjustments.choices(site)
    listed = layout.with_codes(known).codes
    for code in (*named, *first):
        if code not in listed:
            cause = tr("There is no pay code {code}.").format(code=code)
            raise AttendanceError(cause, tr("Give one of {choices}.").format(choices=", ".join(listed)))
    layout = replace(layout, codes={**layout.codes, **named})
    in_order = {code: layout.name_of(code) for code in (*first, *listed)}
    return checked(replace(layout, codes=in_order))


def save(site: Site, layout: Layout) -> None:
    site.require(Right.PAYROLL)
    with site.store.write():
        layout = with_names(site, layout, {})
        # As lists, since their order matters and JSON does not promise to keep an object's.
        ordered = {"columns": list(layout.columns.items()), "codes": list(layout.codes.items())}
        stored.put(site.store, _SETTING, asdict(layout) | ordered)
        site.audit("change payroll file layout")


def follow_rename(site: Site, old: str, new: str) -> None:
    """Writes a code's hours, once it is renamed, where the saved layout wrote them before."""
    layout = current(site)
    same = {
        code.replace(old, new): name for code, name in layout.codes.items() if codes.adjusted(code) == old
    }
    if same:
        save(site, replace(layout, codes={**layout.codes, **same}))
