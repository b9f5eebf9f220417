"""How each table is shared between stations. A new table needs a line here, and no other code.

- A fact is written at a station first, and sent when the server can be reached.
- A shared record changes only together with the server.
- A station's own table is never sent.
- The server's list of stations is only fetched.
- Bookkeeping is what the triggers and the sharing code keep for themselves.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

OWN_SETTINGS = (
    *("station", "server", "login", "key", "cameras", "theme", "kiosk-sound", "keypad-room"),
    *("backup folder", "backup folders used", "set-up skipped"),
)
DOOR_SECRETS = ("door password", "door recovery code")
RECENT_DAYS = 4
"""How far back a door sees everyone's punches: enough to tell an arrival from a departure."""

# How a station's value and the server's are combined. Each gives the same whichever comes first.
_LOWER = "CASE WHEN {old} IS NULL OR {new} < {old} THEN {new} ELSE {old} END"
_HIGHER = "CASE WHEN {new} > {old} THEN {new} ELSE {old} END"
_DECIDED = "CASE WHEN {old} = 'open' OR {new} = 'accepted' THEN {new} ELSE {old} END"
_ITS_OWN = "station = (SELECT rollbook.station())"


@dataclass(frozen=True, slots=True)
class Sharing:
    kind: Literal["fact", "shared", "own", "server", "bookkeeping"]
    key: tuple[str, ...] = ()
    """The columns that name a row at every station, if they are not its primary key."""
    own_columns: tuple[str, ...] = ()
    """Columns that are never sent. An own "position" numbers the rows in the order in which the server got them."""
    own_names: tuple[str, ...] = ()
    """Rows that are never sent, by their "name" column."""
    merged: Mapping[str, str] = field(default_factory=dict)
    """The columns that two stations may change apart, with the SQL that combines them."""
    is_final: bool = False
    """Whether a row never changes."""
    is_edited: bool = False
    """Whether a fact has columns that are changed as a shared record's are, with the server."""
    door_reads: str = ""
    """The server's condition for the rows that a door may read. Empty for none."""
    door_adds: str = ""
    """The server's condition for the rows that a door may add. Empty for none."""
    door_changes: str = ""
    """The server's condition for the rows whose merged columns a door may change. Empty for none."""
    hidden: Mapping[str, str] = field(default_factory=dict)
    """The columns that a door may not read, with the text that it holds in their place."""


_OFFICES, _EVERYONE = Sharing("shared"), Sharing("shared", door_reads="true")

TABLES = {
    "settings": Sharing("shared", own_names=OWN_SETTINGS, door_reads="true"),
    "stations": Sharing("server"),
    "people": Sharing(
        "shared", door_reads="true", hidden={"department": "", "email": "", "payroll_number": ""}
    ),
    "consents": Sharing(
        "shared",
        merged={"withdrawn_at": _LOWER, "expired_at": _LOWER},
        door_reads="true",
        hidden={"given_by": "on record", "guardian": "", "text": "at the office"},
    ),
    "samples": _EVERYONE,
    "twins": _EVERYONE,
    "credentials": Sharing(
        "shared",
        own_columns=("failures", "failed_at"),
        own_names=DOOR_SECRETS,
        door_reads="person IS NOT NULL",
    ),
    **dict.fromkeys(("accounts", "teams", "teaching"), _OFFICES),
    **dict.fromkeys(("zones", "shifts", "rotations", "holidays"), _EVERYONE),
    "assignments": Sharing("shared", ("uuid",), ("position",), door_reads="true"),
    **dict.fromkeys(("classes", "memberships", "timetable", "terms"), _EVERYONE),
    **dict.fromkeys(("leave", "periods", "frozen_days", "frozen_people", "acknowledgements"), _OFFICES),
    **dict.fromkeys(("policies", "adjustments", "approvals", "leave_types", "leave_allowances"), _OFFICES),
    "policy_assignments": Sharing("shared", ("uuid",), ("position",)),
    "punches": Sharing(
        "fact",
        own_columns=("batch",),
        is_final=True,
        door_reads=f"at > now() - interval '{RECENT_DAYS} days'",
        door_adds=f"""{_ITS_OWN} AND method IN ('face', 'face and PIN', 'PIN')
            AND corrects IS NULL AND void = 0 AND author = '' AND reason = ''""",
        hidden={"author": "", "reason": ""},
    ),
    "sightings": Sharing(
        "fact", merged={"state": _DECIDED}, door_reads=_ITS_OWN, door_adds=_ITS_OWN, door_changes=_ITS_OWN
    ),
    "uptime": Sharing(
        "fact",
        ("uuid",),
        ("id",),
        merged={"until": _HIGHER},
        door_reads=_ITS_OWN,
        door_adds=_ITS_OWN,
        door_changes=_ITS_OWN,
    ),
    "meetings": Sharing(
        "fact",
        merged={"opened_at": _LOWER},
        is_edited=True,
        door_reads="true",
        door_adds="cancelled = 0 AND note = ''",
        door_changes="opened_at IS NULL",
        hidden={"note": ""},
    ),
    "marks": Sharing("fact", is_final=True),
    "finished_rolls": Sharing("fact", merged={"at": _LOWER}),
    "unmatched_punches": Sharing(
        "fact", own_columns=("batch",), merged={"person": _LOWER, "undone": _HIGHER}
    ),
    "past_imports": Sharing("fact", merged={"undone_at": _LOWER}),
    **dict.fromkeys(("roster_changes", "day_marks"), _OFFICES),
    "audit": Sharing("fact", ("uuid",), ("id",), is_final=True, door_adds=_ITS_OWN),
    "erasures": Sharing("fact", own_columns=("wiped",), is_final=True, door_reads="true"),
    "features": Sharing("own", ("sample", "engine"), ("id",)),
    **dict.fromkeys(("fitted", "leavings", "unfinished_imports"), Sharing("own")),
    **dict.fromkeys(
        ("gallery_revision", "outbox", "changed_rows", "write_mode", "sync_state"), Sharing("bookkeeping")
    ),
}


def needs_server(table: str, name: str = "") -> bool:
    """Whether a station changes a row only together with the server. ``name`` is for settings and credentials."""
    sharing = TABLES[table]
    return sharing.kind == "shared" and name not in sharing.own_names
