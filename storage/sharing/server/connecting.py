"""Connects to the server, with verified TLS unless it is on this computer, and puts its failures into words."""

import ipaddress
import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import certifi
import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from resources.language import tr
from storage.errors import Refused, ServerError
from storage.sharing.membership import Address

ANSWER_SECONDS = 20.0
_LONG_JOB_SECONDS = 600.0
_CONNECT_SECONDS = 3
_LONGEST_CERTIFICATE = 1_000_000
# Both ends notice a cut cable within half a minute, so that a station that vanishes does not keep the lock.
_KEEPALIVES: dict[str, Any] = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
_SESSION = """SET search_path = rollbook; SET synchronous_commit = on; SET jit = off; SET lock_timeout = '15s';
    SET idle_in_transaction_session_timeout = '5min';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"""

# It warns on the terminal of its own tidying up after a lost connection, which is already put into words here.
logging.getLogger("psycopg").setLevel(logging.ERROR)


class Server(psycopg.Connection[tuple[Any, ...]]):
    """A connection that gives up on a server that has stopped answering, which TCP alone would wait on for ever."""

    _is_patient = False

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(
                gen, interval, timeout or (_LONG_JOB_SECONDS if self._is_patient else ANSWER_SECONDS)
            )
        except psycopg.errors._WaitTimeout:
            # Or the rollback that follows would wait as long again.
            self.close()
            raise psycopg.OperationalError from None

    @contextmanager
    def patiently(self) -> Iterator[None]:
        """Allows each statement in the block the time that a large organisation needs."""
        self._is_patient = True
        try:
            yield
        finally:
            self._is_patient = False

    def is_alive(self) -> bool:
        """Whether it can still be used. A server that has restarted has closed it, which only reading shows."""
        with suppress(psycopg.Error):
            # The first read may bring only the server's last message.
            self.pgconn.consume_input()
            self.pgconn.consume_input()
            return self.info.transaction_status == TransactionStatus.IDLE
        return False

    def abandon(self) -> None:
        """Rolls back any open transaction, or drops the connection if it is in no state to."""
        if self.info.transaction_status == TransactionStatus.INTRANS:
            self.rollback()
        elif self.info.transaction_status != TransactionStatus.IDLE:
            self.close()

    def one(self, sql: str, *values: object) -> tuple[Any, ...]:
        [row] = self.execute(sql, values or None).fetchall()
        return row


def is_on_this_computer(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost" or (host.startswith("/") and "," not in host)


def parse(url: str, certificate: Path | None = None) -> tuple[Address, str]:
    """Returns the address and the password in a PostgreSQL URL. Of its options, only sslrootcert is used."""
    try:
        parts = {name: str(value) for name, value in conninfo_to_dict(url.strip()).items()}
        address = parts["host"], int(parts.get("port", 5432)), parts["dbname"], parts["user"]
    except (psycopg.Error, KeyError, ValueError):
        # The error may quote the password.
        cause = tr("That is not a database's address.")
        raise ServerError(cause, tr("It looks like postgresql://LOGIN@HOST:5432/DATABASE.")) from None
    if not certificate and parts.get("sslrootcert", "system") != "system":
        certificate = Path(parts["sslrootcert"])
    return Address(*address, read_certificate(certificate) if certificate else ""), parts.get("password", "")


def changed(address: Address, host: str, certificate: Path | None) -> Address:
    """Returns the address with another HOST or HOST:PORT, and another certificate, where they are given."""
    try:
        place = urlsplit(f"//{host.strip()}")
        if host.strip() and not (
            place.hostname and place.netloc == host.strip() and not {*"@ ,"} & {*place.netloc}
        ):
            raise ValueError
        address = replace(address, host=place.hostname or address.host, port=place.port or address.port)
    except ValueError:
        cause = tr("{host} is not a computer's name or address.").format(host=host)
        raise ServerError(cause, tr("Give one like office-pc, 192.168.1.20 or office-pc:5432.")) from None
    return replace(address, certificate=read_certificate(certificate)) if certificate else address


def read_certificate(path: Path) -> str:
    """Returns the certificates in a PEM file, without any private key that is beside them."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding

    with path.open("rb") as file, suppress(ValueError):
        found = x509.load_pem_x509_certificates(file.read(_LONGEST_CERTIFICATE))
        return "".join(certificate.public_bytes(Encoding.PEM).decode() for certificate in found)
    cause = tr("{path} is not a certificate.").format(path=path)
    raise ServerError(cause, tr("Choose the server's .crt or .pem file."))


def connect(address: Address, password: str) -> Server:
    options: dict[str, Any] = {"sslmode": "verify-full", "sslrootcert": certifi.where()}
    with tempfile.TemporaryDirectory() as scratch:
        if address.certificate:
            options["sslrootcert"] = trusted = Path(scratch, "server.crt")
            trusted.write_text(address.certificate)
        elif is_on_this_computer(address.host):
            options = {"sslmode": "prefer"}
        try:
            server = Server.connect(
                host=address.host,
                port=address.port,
                dbname=address.database,
                user=address.user,
                password=password or None,
                autocommit=True,
                connect_timeout=_CONNECT_SECONDS,
                # Kerberos would otherwise take the place of TLS.
                gssencmode="disable",
                client_encoding="UTF8",
                application_name="Rollbook",
                **options | _KEEPALIVES,
            )
        except (psycopg.Error, UnicodeError) as error:
            raise _not_connected(address, str(error)) from None
    with as_server_errors(server):
        server.execute(_SESSION)
    return server


def _not_connected(address: Address, text: str) -> ServerError:
    """Explains a failure to connect. libpq gives no code for one, only its text."""

    def says(*phrases: str) -> bool:
        return any(phrase in text for phrase in phrases)

    if says("does not match host name"):
        cause = tr("The server's certificate is not for {host}.")
        remedy = tr("Use the name that is in the certificate, or make one for this name.")
    elif says("certificate"):
        cause = tr("The certificate of {host} is not trusted, or has expired.")
        remedy = tr("Give the server's own certificate file, or its provider's.")
    elif says("does not support SSL"):
        cause, remedy = tr("{host} does not offer TLS, which is required."), tr("Turn on ssl on the server.")
    elif says("password", "not permitted to log in", 'role "'):
        return Refused(tr("The server refused the login or its password."), tr("Check both."))
    elif says("pg_hba.conf"):
        cause = tr("The server does not allow this login from this computer.")
        remedy = tr("Allow it in the server's pg_hba.conf.")
    elif says('database "'):
        cause, remedy = tr("There is no database {database} for this login at {host}."), tr("Check its name.")
    elif says("too many", "slots are reserved"):
        cause, remedy = tr("The server has no room for another connection."), tr("Raise its max_connections.")
    else:
        cause = tr("The server at {host}, port {port}, cannot be reached.")
        remedy = tr("Check the address and the network, and that the server is running.")
    return ServerError(cause.format(host=address.host, port=address.port, database=address.database), remedy)


@contextmanager
def as_server_errors(server: Server) -> Iterator[None]:
    """Turns the server's failures into ``ServerError``, and closes the connection after one."""
    try:
        yield
    except psycopg.Error as error:
        server.close()
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            raise Refused(
                tr("The server refused: {error}.").format(error=error.diag.message_primary)
            ) from None
        if isinstance(error, psycopg.errors.LockNotAvailable):
            raise busy() from None
        if error.sqlstate is None or error.sqlstate.startswith(("08", "57")):
            raise ServerError(tr("The connection to the server was lost."), tr("Try again.")) from None
        # Only the first line, since the rest may quote a person's details.
        raise ServerError(
            tr("The server failed: {error}.").format(error=error.diag.message_primary)
        ) from None


def busy() -> ServerError:
    return ServerError(tr("Another station is busy with a long change."), tr("Try again in a moment."))
