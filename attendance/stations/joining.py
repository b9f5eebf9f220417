"""Connecting to a server, and inviting, joining, revoking and leaving."""

import secrets
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from attendance import names
from attendance.access import passwords
from attendance.backup import backups
from attendance.clock import Clock
from attendance.errors import AttendanceError, ServerError
from attendance.faces import models
from attendance.files import replacing
from attendance.site import Right, Site
from recognition.engines.models import every_model
from resources.language import tr
from storage import integrity, locks, values
from storage.backup import copies
from storage.crypto import readability
from storage.sharing import invitations, link, membership
from storage.sharing.invitations import Invitation
from storage.sharing.membership import Address, Membership
from storage.sharing.membership import Role as Role
from storage.tables import settings
from storage.tables.stations import STATIONS, Station

INVITATION_DAYS = 3
_LONGEST_NAME = 60


def create_server(
    site: Site, url: str, name: str, *, password: str = "", certificate: Path | None = None
) -> None:
    """Makes an empty PostgreSQL database the server, with this computer as an office station called ``name``.

    A ``password`` takes the place of any in the URL. Call ``syncing.once`` next, which uploads the data.
    """
    from storage.sharing import joining
    from storage.sharing.server import connecting

    site.require(Right.STATIONS)
    if site.station:
        raise AttendanceError(tr("This computer already has a server."), tr("Leave that one first."))
    if integrity.has_faces(site.store):
        readability.proven_key(site.store)
    address, in_url = connecting.parse(url, certificate)
    joining.create(site.store, address, password or in_url, _checked_name(name), site.key_folder)
    site.audit("connect to server", name=address.host)


def invite(
    site: Site,
    name: str,
    role: Role,
    path: Path,
    passphrase: str,
    *,
    host: str = "",
    certificate: Path | None = None,
) -> Membership:
    """Writes an invitation, which replaces any unused one for the name. Returns what it offers.

    ``host`` and ``certificate`` are for a station that reaches the server by another name than this one does.
    """
    site.require(Right.STATIONS)
    name, address = _checked_name(name), _changed_address(site, host, certificate)
    passwords.check_form(passphrase, "passphrase")
    if path.resolve().is_relative_to(site.folder.resolve()):
        raise AttendanceError(
            tr("An invitation cannot be kept in the data folder."), tr("Choose another place.")
        )
    key, station, secret = readability.proven_key(site.store), values.new_uuid(), secrets.token_hex(32)
    with site.link.talking() as exchange:
        exchange.sync()
        earlier = _named(site, name)
        if any(other.joined_at for other in earlier):
            cause = tr("There is already a station named {name}.").format(name=name)
            raise AttendanceError(cause, tr("Choose another name, or revoke that one first."))
        with replacing(path, private=True) as draft, exchange.server.transaction():
            for other in earlier:
                exchange.revoke(other.uuid)
            login = exchange.invite(station, name, role, secret, INVITATION_DAYS)
            offered = Membership(name, role, replace(address, user=login))
            invitation = Invitation(
                settings.get(site.store, membership.ORGANISATION), station, offered, secret, key
            )
            invitations.write(
                draft, passwords.as_typed_anywhere(passphrase), invitation, backups.sound_models(site)
            )
        site.audit("invite station", name=name, code=role)
        exchange.sync()
    return offered


def join(site: Site, path: Path, passphrase: str) -> Membership:
    """Makes this computer a station. Call ``syncing.once`` next, which fetches the organisation's data.

    The folder must hold no people, unless it is a station of the same organisation, which keeps its punches.
    """
    from storage.sharing import joining

    site.require(Right.STATIONS, at_door=True)
    with tempfile.TemporaryDirectory() as scratch:
        places = {model.file: Path(scratch, model.file) for model in every_model()}
        invitation = invitations.read(path, passwords.as_typed_anywhere(passphrase), places)
        if not joining.is_from(site.store, invitation) and (site.station or integrity.has_people(site.store)):
            cause = tr("This data folder already holds people.")
            cause = cause if integrity.has_people(site.store) else tr("This computer already has a server.")
            raise AttendanceError(cause, tr("Join from a new data folder."))
        login = joining.accept(invitation)
        _set_aside(site)
        joining.join(site.store, invitation, login, site.key_folder)
        if any(place.exists() for place in places.values()):
            models.install(site.unchecked(), Path(scratch))
    site.audit("join as station", name=invitation.membership.name, code=invitation.membership.role)
    return invitation.membership


def _set_aside(site: Site) -> None:
    """Keeps a copy of what the server's records are about to replace. A door has nothing of its own to lose."""
    if integrity.last_written(site.store) and not site.is_door:
        with locks.copying(site.folder):
            site.store.copy_to(copies.set_aside_path(site.folder, Clock(site).today()))


def revoke(site: Site, name: str) -> None:
    """Ends a station's login, or an unused invitation, at once. Punches that it has not sent stay on it."""
    site.require(Right.STATIONS)
    with site.link.talking() as exchange:
        exchange.sync()
        found = _named(site, names.tidy(name))
        if not found:
            raise AttendanceError(tr("There is no station named {name}.").format(name=name))
        if any(station.uuid == settings.station(site.store) for station in found):
            raise AttendanceError(
                tr("That is this computer."), tr("Leave the server, or revoke it from another.")
            )
        for station in found:
            exchange.revoke(station.uuid)
        site.audit("revoke station", name=found[0].name)
        exchange.sync()


def leave(site: Site) -> None:
    """Makes an office station a computer on its own, with all that it holds. It works with the server gone."""
    site.require(Right.STATIONS)
    site.audit("leave server", name=membership.require(site.store).name)
    with suppress(ServerError), site.link.talking() as exchange:
        exchange.sync()
        exchange.revoke(settings.station(site.store))
    site.link.leave()


def change_address(site: Site, host: str, certificate: Path | None = None) -> None:
    """Points this station at its server's new name, port or certificate, if it answers there."""
    from storage.sharing import joining

    site.require(Right.STATIONS, at_door=True)
    address = _changed_address(site, host, certificate)
    joining.move(site.store, address, link.password(site.store))
    site.audit("change server address", name=address.host)


def is_only_local(address: Address) -> bool:
    """Whether an address means "this computer", and so is of no use to any other."""
    from storage.sharing.server import connecting

    return connecting.is_on_this_computer(address.host)


def _changed_address(site: Site, host: str, certificate: Path | None) -> Address:
    from storage.sharing.server import connecting

    return connecting.changed(membership.require(site.store).address, host, certificate)


def _named(site: Site, name: str) -> list[Station]:
    return [
        one for one in STATIONS.find(site.store, revoked_at=None) if one.name.casefold() == name.casefold()
    ]


def _checked_name(name: str) -> str:
    if not 0 < len(name := names.tidy(name)) <= _LONGEST_NAME:
        cause = tr("Give the station a name of at most {most} characters, such as Front door.")
        raise AttendanceError(cause.format(most=_LONGEST_NAME))
    return name
