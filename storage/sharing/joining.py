"""Making a server, and becoming a station or ceasing to be one."""

import secrets
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from psycopg.sql import Identifier

from resources.language import tr
from storage import erasures, locks, values
from storage.crypto import keys, readability
from storage.crypto.vault import Vault
from storage.database import Store
from storage.errors import Refused, ServerError
from storage.sharing import membership, outbox, shapes, sync_state, tracking
from storage.sharing.invitations import Invitation
from storage.sharing.membership import ORGANISATION, Address, Membership
from storage.sharing.server import connecting, schema
from storage.sharing.server.connecting import Server
from storage.sharing.sync_state import State
from storage.tables import settings

_OLDEST_POSTGRESQL = 15


def create(store: Store, address: Address, password: str, name: str, key_folder: Path | None) -> None:
    """Makes an empty database the server, with this folder as its first office. The next sync uploads the data.

    The owner's password is not kept: the folder gets a login of its own, like any station.
    """
    prefix, secret, station = (
        f"rollbook_{secrets.token_hex(6)}",
        secrets.token_hex(32),
        settings.station(store),
    )
    with closing(connecting.connect(address, password)) as owner, connecting.as_server_errors(owner):
        _require_fit(owner, address)
        with owner.transaction():
            for sql in schema.statements(prefix):
                owner.execute(sql)
            [login] = owner.one("SELECT add_station(%s, %s, 'office', %s, 1)", station, name, secret)
        try:
            member = Membership(name, "office", replace(address, user=login))
            kept = _accept(member.address, secret)
            with locks.syncing(store.folder), store.write_here():
                keys.load_or_create(store, key_folder)
                # A former station keeps its edition, so that an office with a later copy can still mend the server.
                old = sync_state.get(store)
                state = State(edition=old.edition or time.time_ns() // 1000, edited=old.edited)
                settings.put_if_missing(store, ORGANISATION, values.new_uuid())
                _become(store, member, kept, state, key_folder)
        except BaseException:
            owner.execute(f"DROP SCHEMA rollbook CASCADE; DROP ROLE {login}")
            database = Identifier(owner.info.dbname).as_string(owner)
            owner.execute(f"REVOKE ALL ON DATABASE {database} FROM {prefix}_door, {prefix}_office")
            owner.execute(f"DROP ROLE {prefix}_door, {prefix}_office")
            raise


def _require_fit(owner: Server, address: Address) -> None:
    """Raises unless the database is empty and suitable, and the login may set it up."""
    if owner.info.server_version < _OLDEST_POSTGRESQL * 10_000:
        raise ServerError(
            tr("Rollbook needs PostgreSQL {version} or later.").format(version=_OLDEST_POSTGRESQL)
        )
    is_taken, is_used, is_allowed, is_utf8 = owner.one(
        """SELECT to_regnamespace('rollbook') IS NOT NULL,
        EXISTS (SELECT FROM pg_class c WHERE relkind IN ('r', 'p', 'v', 'm')
            AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
            AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')),
        (rolcreaterole OR rolsuper) AND has_database_privilege(current_database(), 'CREATE'),
        current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII') FROM pg_roles WHERE rolname = current_user"""
    )
    if is_taken:
        cause = tr("The database {database} is not empty: it is already a Rollbook server.")
        remedy = tr("To add this computer, invite it from one of its office stations.")
    elif is_used:
        cause, remedy = tr("The database {database} is not empty."), tr("Make a new one for Rollbook alone.")
    elif not is_allowed:
        cause = tr("The login {user} cannot set up {database}.")
        remedy = tr("It must own the database, and be allowed to create roles.")
    elif not is_utf8:
        cause, remedy = (
            tr("The database {database} cannot hold every name."),
            tr("Make one with UTF8 encoding."),
        )
    else:
        return
    raise ServerError(cause.format(database=address.database, user=address.user), remedy)


def _accept(address: Address, secret: str) -> bytes:
    """Uses up an invitation's password, and returns the station's own."""
    kept = secrets.token_bytes(32)
    with closing(connecting.connect(address, secret)) as server, connecting.as_server_errors(server):
        server.one("SELECT accept_invitation(%s)", kept.hex())
    return kept


def accept(invitation: Invitation) -> bytes:
    """Uses up an invitation, and returns the password to give to ``join``."""
    try:
        return _accept(invitation.membership.address, invitation.password)
    except Refused:
        cause = tr("This invitation has been used, has expired or was revoked.")
        raise ServerError(cause, tr("Make a new one at an office station.")) from None


def join(store: Store, invitation: Invitation, login: bytes, key_folder: Path | None) -> None:
    """Makes the folder a station. One of the same organisation keeps its data; any other is emptied."""
    member = invitation.membership
    with locks.syncing(store.folder), store.write_here() as db:
        is_back = is_from(store, invitation)
        tracking.remove(store)
        edition = sync_state.get(store).edition if is_back else 0
        if readability.unreadable(store, Vault(invitation.key)):
            # They are under another key, or damaged. A copy without them is not one to mend a server from.
            erasures.drop_faces(store)
            edition = 0
        if is_back and member.is_door:
            outbox.add_all(store, is_door=True)
        if not is_back:
            db.execute("DELETE FROM outbox")
            # The first fetch replaces the settings, and a site cannot do without its time zone until then.
            for shape in reversed(shapes.on_server()):
                if shape.name != "settings":
                    db.execute(f"DELETE FROM {shape.name} WHERE {shape.is_sent()}")
            settings.put(store, ORGANISATION, invitation.organisation)
        keys.adopt(store, invitation.key, key_folder)
        settings.put(store, "station", invitation.station)
        _become(store, member, login, State(edition=edition), key_folder)


def is_from(store: Store, invitation: Invitation) -> bool:
    """Whether the folder is already a station of the inviting organisation, in the same role."""
    member = membership.get(store)
    is_same = settings.get(store, ORGANISATION) == invitation.organisation
    return bool(member and is_same and member.role == invitation.membership.role)


def _become(store: Store, member: Membership, login: bytes, state: State, key_folder: Path | None) -> None:
    keys.adopt(store, login, key_folder, "login")
    membership.put(store, member)
    sync_state.start_again(store, state)
    tracking.install(store)


def move(store: Store, address: Address, password: str) -> None:
    """Saves a new address for the same server, if this station's login works there."""
    with closing(connecting.connect(address, password)) as server, connecting.as_server_errors(server):
        server.one("SELECT * FROM server_state()")
    with locks.syncing(store.folder):
        membership.put(store, replace(membership.require(store), address=address))
