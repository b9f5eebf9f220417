"""Secrets that people type: hashed with Argon2, and with wrong tries slowed and limited."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import argon2

from attendance.errors import AttendanceError
from attendance.site import Site
from resources.language import tr, trn
from storage.backlog import WrongTries
from storage.tables.access import credentials
from storage.tables.access.credentials import Credential

FREE_TRIES = 5
_LONGEST_WAIT_MINUTES = 60
# OWASP's minimum for Argon2id: quick enough for a queue at a cheap kiosk, and for issuing PINs to everyone.
HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=19_456, parallelism=1)


class Locked(AttendanceError):
    """Too many wrong tries."""


def check(site: Site, names: Sequence[str], secret: str) -> list[str]:
    """Returns the names of the credentials that the secret matches. If none, each gets a wrong try."""
    now = site.now()
    # The try is counted before it is checked, so that neither killing the program nor racing it gives a free one.
    with site.backlog.writing() as entries:
        held = {name: found for name in names if (found := _current(site, name))}
        waits = {name: _minutes_to_wait(found, now) for name, found in held.items()}
        if wait := min(waits.values(), default=0):
            remedy = trn("Try again in {count} minute.", "Try again in {count} minutes.", wait)
            raise Locked(tr("Too many wrong tries."), remedy)
        tried = {name: found for name, found in held.items() if not waits[name]}
        entries += [WrongTries(now, name, found.salt, found.failures + 1) for name, found in tried.items()]
    opened = [name for name, found in tried.items() if _opens(found.hash, secret)]
    if opened:
        with site.backlog.writing() as entries:
            entries += [
                WrongTries(found.failed_at, name, found.salt, 0 if name in opened else found.failures)
                for name, found in tried.items()
            ]
    return opened


def _current(site: Site, name: str) -> Credential | None:
    """Returns the credential, counting the wrong tries that are still in the backlog."""
    waiting, found = site.backlog.waiting(WrongTries), credentials.get(site.store, name)
    for tries in waiting:
        if found and (tries.credential, tries.salt) == (name, found.salt):
            found = replace(found, failures=tries.failures, failed_at=tries.at)
    return found


def _minutes_to_wait(credential: Credential, now: datetime) -> int:
    if credential.failures < FREE_TRIES:
        return 0
    wait = min(2 ** (credential.failures - FREE_TRIES), _LONGEST_WAIT_MINUTES)
    # abs(), so that putting a fast clock right does not lock someone out for days.
    return max(math.ceil(wait - abs(now - credential.failed_at) / timedelta(minutes=1)), 0)


def _opens(hashed: str, secret: str) -> bool:
    try:
        return HASHER.verify(hashed, secret)
    except argon2.exceptions.VerifyMismatchError:
        return False
