"""The administrator's password, and the code that replaces a forgotten one."""

import secrets
import unicodedata

from attendance.access import credentials
from attendance.errors import AttendanceError
from attendance.settings import Setting
from attendance.site import Site
from resources.language import tr
from storage.backlog import Audited
from storage.tables import credentials as stored

IDLE_MINUTES = Setting("lock-after", 5, range(1, 241), tr("Idle minutes before the window locks"))
SHORTEST, LONGEST = 8, 1000

_PASSWORD, _CODE = "administrator", "recovery code"
# Crockford's base 32, which reads I and L as 1 and O as 0, because the code is copied by hand.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_AS_MEANT = str.maketrans("ILO", "110")


def as_typed_anywhere(secret: str) -> str:
    """Keyboards differ in whether é is one character or two."""
    return unicodedata.normalize("NFKC", secret)


def check_form(secret: str, kind: str = "password") -> None:
    if not SHORTEST <= len(secret) <= LONGEST or not secret.strip():
        raise AttendanceError(f"A {kind} needs {SHORTEST} to {LONGEST} characters.")


def has_password(site: Site) -> bool:
    return stored.get(site.store, _PASSWORD) is not None


def set_password(site: Site, password: str) -> str:
    """Returns a recovery code, which can be seen only this once. Any earlier code stops working."""
    return _replace(site, password, "set password")


def check_password(site: Site, password: str) -> bool:
    """False if none is set. Raises ``credentials.Locked`` after too many wrong tries."""
    right = bool(credentials.check(site, [_PASSWORD], as_typed_anywhere(password)))
    # Through the backlog, so that the window opens on a full or read-only disk.
    site.backlog.add(Audited(site.now(), site.actor, "unlock" if right else "wrong password"))
    return right


def recover(site: Site, code: str, new_password: str) -> str:
    """Sets a new password, lifts any lock, and returns a new recovery code."""
    check_form(new_password)
    if not credentials.check(site, [_CODE], _bare(code)):
        site.audit("wrong recovery code")
        raise AttendanceError("That is not the recovery code. Only the newest one works.")
    return _replace(site, new_password, "recover password")


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, as_typed_anywhere(code).upper().translate(_AS_MEANT)))


def _replace(site: Site, password: str, action: str) -> str:
    check_form(password)
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(5))
    secret_of = {_PASSWORD: as_typed_anywhere(password), _CODE: _bare(code)}
    hashes = {name: credentials.HASHER.hash(secret) for name, secret in secret_of.items()}
    with site.store.write():
        for name, hashed in hashes.items():
            stored.put(site.store, name, hashed, None)
        site.audit(action)
    return code
