"""The administrator's password, and the code that replaces a forgotten one."""

import secrets
import unicodedata

from attendance.access import credentials
from attendance.errors import AttendanceError
from attendance.settings import Setting
from attendance.site import Site
from resources.language import mark, tr
from storage.backlog import Audited
from storage.tables import credentials as stored

IDLE_MINUTES = Setting("lock-after", 5, range(1, 241), tr("Idle minutes before the window locks"))
SHORTEST, LONGEST = 8, 1000

_PASSWORD, _CODE = "administrator", "recovery code"
# Crockford's base 32, which reads I and L as 1 and O as 0, because the code is copied by hand.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_AS_MEANT = str.maketrans("ILO", "110")


def as_typed_anywhere(secret: str) -> str:
    """Normalises a secret, since keyboards differ in whether é is one character or two."""
    return unicodedata.normalize("NFKC", secret)


def check_form(secret: str, kind: str = "password") -> None:
    if not SHORTEST <= len(secret) <= LONGEST or not secret.strip():
        password = tr("A password needs {least} to {most} characters.")
        cause = password if kind == "password" else tr("A passphrase needs {least} to {most} characters.")
        raise AttendanceError(cause.format(least=SHORTEST, most=LONGEST))


def has_password(site: Site) -> bool:
    return stored.get(site.store, _PASSWORD) is not None


def set_password(site: Site, password: str) -> str:
    """Sets the password and returns a recovery code, seen only this once. Earlier codes stop working."""
    return _store_password(site, password, mark("set password"))


def check_password(site: Site, password: str) -> bool:
    """Whether it is the password (False if none is set). Raises ``Locked`` after too many wrong tries."""
    right = bool(credentials.check(site, [_PASSWORD], as_typed_anywhere(password)))
    # Through the backlog, so that the window opens on a full or read-only disk.
    site.backlog.add(Audited(site.now(), site.actor, mark("unlock") if right else mark("wrong password")))
    return right


def recover(site: Site, code: str, new_password: str) -> str:
    """Sets a new password, lifts any lock, and returns a new recovery code."""
    check_form(new_password)
    if not credentials.check(site, [_CODE], _plain_code(code)):
        site.audit("wrong recovery code")
        raise AttendanceError(tr("That is not the recovery code. Only the newest one works."))
    return _store_password(site, new_password, mark("recover password"))


def _plain_code(code: str) -> str:
    return "".join(filter(str.isalnum, as_typed_anywhere(code).upper().translate(_AS_MEANT)))


def _store_password(site: Site, password: str, action: str) -> str:
    check_form(password)
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(5))
    secret_of = {_PASSWORD: as_typed_anywhere(password), _CODE: _plain_code(code)}
    hashes = {name: credentials.HASHER.hash(secret) for name, secret in secret_of.items()}
    with site.store.write():
        for name, hashed in hashes.items():
            stored.put(site.store, name, hashed, None)
        site.audit(action)
    return code
