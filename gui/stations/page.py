"""The Stations page: all the stations for an owner, and at a door only itself."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QPushButton, QVBoxLayout

from attendance.access.rights import Right
from attendance.site import Site
from attendance.stations import joining, status
from attendance.stations.status import Own, Status
from gui.context import Context
from gui.jobs import Work
from gui.page import Page
from gui.stations import forms
from gui.widgets.basic import Banner, Card, EmptyState, button, column, holder, label, row
from gui.widgets.dialogs import Form, confirm
from gui.widgets.tables import Column, WrappingTable
from gui.widgets.words import day_text, time_of_day, with_name
from resources.language import count_text, tr

_STATES = {
    "online": (tr("Online"), ("success", "success")),
    "quiet": (tr("Quiet"), ("warning", "warning")),
    "unknown": (tr("Not known"), ("minus", "muted")),
    "invited": (tr("Invited"), ("more", "muted")),
    "expired": (tr("Expired"), ("minus", "muted")),
    "revoked": (tr("Revoked"), ("lock", "muted")),
}


@dataclass(frozen=True)
class _Found:
    own: Own
    is_only_local: bool
    stations: list[Status]
    unconfirmed: str


def _read(site: Site, is_cut_off: bool) -> _Found | None:
    if not (own := status.own(site)):
        return None
    if own.station.is_door:
        return _Found(own, False, [], "")
    erasures = f"{status.lost_erasures(site)}\n{status.unconfirmed_erasures(site)}".strip()
    is_local = joining.is_only_local(own.station.address)
    return _Found(own, is_local, status.listing(site, is_cut_off=is_cut_off), erasures)


def _moment(at: datetime | None) -> str:
    return f"{day_text(at.date(), 'd MMM yyyy')}, {time_of_day(at)}" if at else tr("Never")


def _name(one: Status) -> str:
    return with_name(tr("{name} (this computer)"), one.station.name) if one.is_this_one else one.station.name


def _cameras(one: Status) -> str:
    return ", ".join(name if on else with_name(tr("{name} (off)"), name) for name, on in one.station.cameras)


def _clock(one: Status) -> str:
    if not one.has_wrong_clock:
        return tr("Right") if one.last_contact else ""
    text = tr("{minutes:,} min fast") if one.station.clock_ahead > 0 else tr("{minutes:,} min slow")
    return text.format(minutes=round(abs(one.station.clock_ahead) / 60))


_COLUMNS: list[Column[Status]] = [
    Column(tr("Name"), _name),
    Column(tr("Role"), lambda one: tr(one.station.role).capitalize(), 76),
    Column(tr("State"), lambda one: _STATES[one.state][0], 120, icon=lambda one: _STATES[one.state][1]),
    Column(
        tr("Last contact"),
        lambda one: _moment(one.last_contact),
        184,
        order=lambda one: one.last_contact.timestamp() if one.last_contact else 0,
    ),
    Column(
        tr("Waiting punches"),
        lambda one: count_text(one.station.waiting) if one.last_contact else "",
        146,
        order=lambda one: one.station.waiting,
    ),
    Column(tr("Cameras"), _cameras),
    Column(
        tr("Clock"), _clock, 136, icon=lambda one: ("warning", "warning") if one.has_wrong_clock else None
    ),
    Column(tr("Version"), lambda one: one.station.version, 88),
]


class StationsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, tr("Stations"))
        self._found: _Found | None = None
        self._address = ""
        self._invite = button(tr("Invite…"), self._ask_to_invite, icon="add", kind="primary")
        self.header.add(self._invite)
        self._alone = self._build_alone()
        self._joined = holder(self._build_office() if context.may(Right.STATIONS) else self._build_door())
        for part in (self._invite, self._alone, self._joined):
            part.hide()
        self.body.addWidget(holder(column(self._alone, self._joined)), 1)
        context.sync.looked.connect(self._refresh_if_shown)

    def _build_alone(self) -> EmptyState:
        text = tr(
            "A server lets several computers share the same people and punches, such as one at each door and one "
            "at each manager's desk. With only this computer you do not need one."
        )
        connect = partial(forms.connect, self, self.context)
        offer = button(tr("Connect to a server…"), connect, icon="stations", kind="primary")
        return EmptyState("stations", tr("This computer works on its own"), text, offer)

    def _mending_buttons(self) -> list[QPushButton]:
        return [
            button(tr("Join again…"), partial(forms.join_again, self, self.context)),
            button(
                tr("Change the server's address…"),
                lambda: forms.change_address(self, self.context, self._address),
            ),
        ]

    def _build_office(self) -> QVBoxLayout:
        self._unconfirmed = Banner(tone="warning")
        self._confirmed = label("", "muted")
        self.table = WrappingTable(tr("Stations"), _COLUMNS, identity=lambda one: one.station.uuid)
        self._revoke = button(tr("Revoke…"), self._ask_to_revoke, icon="lock")
        self.table.selection_changed.connect(lambda: self._revoke.setEnabled(bool(self._revocable)))
        leave = button(tr("Leave the server…"), self._ask_to_leave)
        own = label(tr("This computer:"), "muted"), *self._mending_buttons()
        return column(
            self._unconfirmed,
            self.table,
            self._confirmed,
            row(self._revoke, None, *own, leave),
            grow=self.table,
        )

    def _build_door(self) -> QVBoxLayout:
        form = Form()
        self._facts = [
            form.add(name, label()) for name in (tr("Name"), tr("Last contact"), tr("Waiting punches"))
        ]
        buttons = row(*self._mending_buttons(), None)
        return column(Card(form, buttons, title=tr("This door")), None)

    def refresh(self) -> None:
        is_cut_off = bool(self.context.sync.failure)
        self.jobs.load(self, lambda _: _read(self.site, is_cut_off), self._show, title=None)

    def _show(self, found: _Found | None) -> None:
        self._found, is_office = found, self.context.may(Right.STATIONS)
        self._alone.setVisible(not found)
        self._joined.setVisible(bool(found))
        self._invite.setVisible(bool(found and is_office))
        if not found:
            self.header.subtitle.setText("")
            return
        own, address = found.own, found.own.station.address
        self._address = (
            f"[{address.host}]:{address.port}" if ":" in address.host else f"{address.host}:{address.port}"
        )
        text = tr("The server is {address}, and the database is {database}.")
        self.header.subtitle.setText(text.format(address=self._address, database=address.database))
        if is_office:
            self._unconfirmed.say(found.unconfirmed)
            is_confirmed = not found.unconfirmed and any(one.station.erasures for one in found.stations)
            self._confirmed.setText(
                tr("Every station in use has confirmed every erasure.") if is_confirmed else ""
            )
            self.table.set_rows(found.stations)
        else:
            facts = own.station.name, _moment(own.last_contact), count_text(own.waiting)
            for place, fact in zip(self._facts, facts, strict=True):
                place.setText(fact)
                place.setAccessibleDescription(fact)

    def _ask_to_invite(self) -> None:
        forms.invite(self, self.context, is_only_local=bool(self._found and self._found.is_only_local))

    @property
    def _revocable(self) -> Status | None:
        chosen = self.table.current()
        return chosen if chosen and not chosen.is_this_one and chosen.state != "revoked" else None

    def _ask_to_revoke(self) -> None:
        if not (chosen := self._revocable):
            return
        name = chosen.station.name
        text = tr(
            "The server refuses it from now on. If it is left running, people can still punch there, but you do "
            "not get those punches, and its kiosk says so. It keeps what it holds, and stops using faces within "
            "30 days. A new invitation lets it join again, with its punches."
        )
        revoke = partial(self._act, lambda _: joining.revoke(self.site, name), tr("Revoked."))
        text = text if chosen.station.joined_at else tr("Its invitation stops working.")
        confirm(self, with_name(tr("Revoke {name}?"), name), text, tr("Revoke"), revoke, danger=True)

    def _ask_to_leave(self) -> None:
        text = tr(
            "This computer keeps all that it holds and works on its own. It no longer gets the other stations' "
            "punches, and cannot join again with this data. The server and the other stations carry on."
        )
        leave = partial(self._act, lambda _: joining.leave(self.site), tr("This computer is now on its own."))
        confirm(self, tr("Leave the server?"), text, tr("Leave the server"), leave, danger=True)

    def _act(self, work: Work[None], message: str) -> None:
        def done(_: None) -> None:
            self.context.toast(message)
            self.context.sync.look()

        self.jobs.run(self, work, done)
