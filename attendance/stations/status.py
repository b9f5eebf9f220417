"""How each station is doing, and what needs someone's attention."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from attendance.clock import Clock
from attendance.site import Right, Site
from resources.language import mark, tr, trn
from resources.problems import Problem
from storage import erasures, values
from storage.sharing import outbox, sync_state
from storage.sharing.membership import Membership as Membership
from storage.tables import people, settings
from storage.tables.biometric import faces
from storage.tables.stations import STATIONS, Station

State = Literal["online", "quiet", "unknown", "invited", "expired", "revoked"]
_STATES = mark("online"), mark("quiet"), mark("unknown"), mark("invited"), mark("expired"), mark("revoked")
_ROLES = mark("door"), mark("office")
QUIET_AFTER = timedelta(minutes=3)
CLOCK_SLIP_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Status:
    station: Station
    state: State
    is_this_one: bool
    last_contact: datetime | None
    """Local."""
    erasures_waiting: int
    """How many erasures it has not confirmed."""

    @property
    def has_wrong_clock(self) -> bool:
        return abs(self.station.clock_ahead) > CLOCK_SLIP_SECONDS


@dataclass(frozen=True, slots=True)
class Own:
    """What a station knows of itself without asking the server."""

    station: Membership
    last_contact: datetime | None
    """Local."""
    waiting: int
    """How many punches it has not sent."""


def own(site: Site) -> Own | None:
    """Returns this station's last contact and unsent punches, or None on a computer with no server."""
    site.require(Right.THIS_STATION)
    if not (station := site.station):
        return None
    contact = sync_state.get(site.store).contact_at
    waiting, _ = outbox.waiting_punches(site.store, site.backlog)
    return Own(station, Clock(site).local(values.instant(contact)) if contact else None, waiting)


def is_out_of_touch(site: Site) -> bool:
    """Whether this station has gone so long without its server that it takes PINs and not faces."""
    return sync_state.is_out_of_touch(site.store, site.now())


def listing(site: Site, *, is_cut_off: bool = False) -> list[Status]:
    """Lists the stations by name, as of the last fetch. Empty on a computer with no server.

    None is called online while this one ``is_cut_off`` from the server, or has been for minutes.
    """
    site.require(Right.STATIONS)
    is_cut_off |= site.now() - values.instant(sync_state.get(site.store).contact_at) > QUIET_AFTER
    return [
        replace(one, state="unknown") if is_cut_off and one.state == "online" else one
        for one in _listing(site)
    ]


def _listing(site: Site) -> list[Status]:
    store, clock, state = site.store, Clock(site), sync_state.get(site.store)
    here, erased = settings.get(store, "station"), len(erasures.known(store))
    # By the server's clock. And no later than this station's own last contact, or all would seem quiet with it.
    now = values.instant(min(values.seconds(site.now()), state.contact_at) - state.clock_ahead)
    return [
        Status(
            one,
            _state(one, now),
            one.uuid == here,
            one.seen_at and clock.local(one.seen_at),
            max(erased - one.erasures, 0) if one.joined_at else 0,
        )
        for one in STATIONS.find(store)
        if one.joined_at or not one.revoked_at
    ]


def _state(station: Station, now: datetime) -> State:
    if station.revoked_at:
        return "revoked"
    if not station.joined_at:
        return "invited" if now < station.expires_at else "expired"
    return "quiet" if now - (station.seen_at or station.joined_at) > QUIET_AFTER else "online"


def warnings(site: Site) -> list[Problem]:
    """Returns what is wrong at the other stations, for Today: quiet doors, wrong clocks and unconfirmed erasures."""
    found = []
    others = [one for one in _listing(site) if not one.is_this_one and one.state in ("online", "quiet")]
    for one in others:
        name = one.station.name
        if one.state == "quiet" and one.station.role == "door":
            since = one.last_contact or Clock(site).local(one.station.joined_at or site.now())
            cause = tr("{name} has not been heard from since {time:%Y-%m-%d %H:%M}.").format(
                name=name, time=since
            )
            found.append(Problem(cause, tr("People who came in there may be missing until it is back.")))
        if one.has_wrong_clock:
            found.append(_wrong_clock(name, one.station.clock_ahead))
    if behind := [one.station.name for one in others if one.erasures_waiting and one.state == "quiet"]:
        found.append(Problem(_unconfirmed(behind)))
    # With no name, since supervisors see Today too.
    if _lost_erasures(site):
        cause = tr("A backup has brought back someone's face or record that had been erased.")
        found.append(Problem(cause, tr("An owner can see whose under Stations.")))
    return found


def lost_erasures(site: Site) -> str:
    """Names those who have to be erased again, a line each. Empty if there are none."""
    site.require(Right.STATIONS)
    return "\n".join(map(str, _lost_erasures(site)))


def _lost_erasures(site: Site) -> list[Problem]:
    """Returns a warning for each person whom a door knows to be erased, but whom a backup has brought back."""
    lost = {one for station in STATIONS.find(site.store, revoked_at=None) for one in station.lost_erasures}
    face = tr("The face of {name} ({id}) was erased after the backup that the server came from, and is back.")
    whole = tr("{name} ({id}) was deleted after the backup that the server came from, and is back.")
    return [
        Problem(face.format(name=who.name, id=who.person_id), tr("Erase it again."))
        if extent == "face"
        else Problem(whole.format(name=who.name, id=who.person_id), tr("Delete them again."))
        for uuid, extent, at in sorted(lost)
        if (who := people.by_uuid(site.store, uuid))
        and (extent != "face" or faces.had_one_at(site.store, uuid, at))
    ]


def unconfirmed_erasures(site: Site) -> str:
    """Names the other stations that have not confirmed every erasure, in a sentence. Empty if there are none."""
    behind = [one for one in _listing(site) if one.erasures_waiting and not one.is_this_one]
    return _unconfirmed([one.station.name for one in behind if one.state != "revoked"])


def _unconfirmed(names: list[str]) -> str:
    text = tr(
        "These stations have not confirmed the latest erasure yet: {names}. One that is running does so within "
        "seconds, and any other when it is next in touch."
    )
    return text.format(names=", ".join(names)) if names else ""


def own_warnings(site: Site, failure: Problem | None) -> list[Problem]:
    """Returns what is wrong at this station. ``failure`` is why it last failed to sync, if it did."""
    if not (station := site.station):
        return []
    state, found = sync_state.get(site.store), []
    if failure:
        text = tr("This station goes on recording, but shared records are read-only and may be out of date.")
        waiting, _ = outbox.waiting_punches(site.store, site.backlog)
        count = trn(
            "{count:,} punch is waiting to be sent.", "{count:,} punches are waiting to be sent.", waiting
        )
        found.append(failure.after(f"{text} {count}" if waiting else text))
    if is_out_of_touch(site):
        cause = tr("This station has been out of touch for {days} days, so it takes PINs and not faces.")
        found.append(Problem(cause.format(days=sync_state.TRUSTED_DAYS), tr("Reconnect it to the server.")))
    if abs(state.clock_ahead) > CLOCK_SLIP_SECONDS:
        found.append(_wrong_clock(station.name, state.clock_ahead))
    return found


def _wrong_clock(name: str, ahead: int) -> Problem:
    fast = tr(
        "The clock of {name} is {minutes:,} minutes ahead of the server's, and its punches take its time."
    )
    slow = tr(
        "The clock of {name} is {minutes:,} minutes behind the server's, and its punches take its time."
    )
    cause = (fast if ahead > 0 else slow).format(name=name, minutes=round(abs(ahead) / 60))
    return Problem(cause, tr("Set whichever clock is wrong."))
