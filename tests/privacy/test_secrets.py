"""The password, the notice and the log."""

import logging
from datetime import timedelta

import click
import numpy as np
import pytest

from attendance import settings
from attendance.access import accounts
from attendance.access.credentials import FREE_TRIES, Locked
from attendance.errors import AttendanceError
from attendance.maintenance import logs
from attendance.people import consent, roster
from tests.privacy.traces import all_bytes, present
from tests.support.systems import open_to_others


def opens(site, password):
    try:
        return bool(accounts.sign_in(site, "", password))
    except accounts.WrongPassword:
        return False


def test_the_password_is_hashed_and_wrong_tries_are_limited(site, data):
    assert not accounts.has_password(site) and not opens(site, "")
    with pytest.raises(AttendanceError):
        accounts.set_password(site, "short")
    code = accounts.set_password(site, "caf\u00e9 terrace")
    assert opens(site, "cafe\u0301 terrace")
    assert not any(opens(site, "guess word") for _ in range(FREE_TRIES))
    with pytest.raises(Locked):
        opens(site, "caf\u00e9 terrace")
    later = site.now() + timedelta(minutes=2)
    site.now = lambda: later
    assert opens(site, "caf\u00e9 terrace")
    assert present([b" terrace", b"guess word", code.encode(), code.replace("-", "").encode()], data) == 0
    assert all(
        hashed.startswith("$argon2id$") for (hashed,) in site.store.rows("SELECT hash FROM credentials")
    )


def test_a_recovery_code_works_once_however_it_is_typed(site):
    code = accounts.set_password(site, "forgotten one")
    assert (
        accounts.recover(site, code.lower().replace("-", " ").replace("0", "o"), "remembered one")[1] != code
    )
    assert opens(site, "remembered one") and not opens(site, "forgotten one")
    with pytest.raises(AttendanceError, match="not the recovery code"):
        accounts.recover(site, code, "a third one")


def test_the_password_command_prints_the_recovery_code(site, rollbook, monkeypatch):
    monkeypatch.setattr(click, "prompt", lambda *_, **__: "typed twice")
    code = rollbook("password").out
    assert opens(site, "typed twice") and accounts.recover(site, code, "another one")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_notice_follows_the_settings_and_can_be_edited(site, rollbook, tmp_path, encoding):
    agreed = consent.history(site, roster.require(site, "1"))
    consent.set_notice(site, consent.notice(site))
    settings.ORGANISATION.set(site, "Café {x}")
    consent.RETENTION_DAYS.set(site, "45")
    assert "Café {x} would like" in consent.notice(site) and "45 days after" in consent.notice(site)
    (tmp_path / "notice.txt").write_bytes("{organisation} garde\r\n{retention} après.\r\n".encode(encoding))
    rollbook("notice", "set", tmp_path / "notice.txt")
    assert rollbook("notice", "show").out == "Café {x} garde\n45 days après.\n"
    assert consent.history(site, roster.require(site, "1")) == agreed
    (tmp_path / "notice.txt").write_bytes("Garde après.".encode("cp1252"))
    assert "UTF-8" in rollbook("notice", "set", tmp_path / "notice.txt", code=1).err
    rollbook("notice", "reset")
    assert "would like" in consent.notice(site)


@pytest.fixture
def log(tmp_path):
    logs.start(tmp_path)
    yield logging.getLogger("test")
    logs.stop()


@pytest.mark.parametrize(
    "text",
    [
        "rtsp://admin:{}@camera.invalid/1",
        "rtsp://admin:a b/@#{}@camera.invalid",
        "http://camera.invalid/video?user=admin&pw={}",
        "rtsp://camera.invalid/user=admin_pw={}_channel=1",
        "{{'password': '{}'}}",
        "$argon2id$v=19$m=1,t=2,p=1${}",
        "could not decode b'\\xff\\xd8{}'",
    ],
)
def test_the_log_holds_no_secret_even_in_a_traceback(log, tmp_path, text):
    text = text.format("hunter" + "2")
    try:
        raise RuntimeError("It failed") from OSError(text)
    except RuntimeError:
        log.exception("Opening %s", text)
    written = logs.path(tmp_path).read_text("utf-8")
    assert "RuntimeError: It failed" in written and "hunter" not in written


def test_the_log_holds_no_features_and_rotates_privately(log, tmp_path):
    for features in (np.full(128, 0.4321), np.full((9, 9), -0.4321, np.float32), [0.4321] * 128):
        log.error("%s %r", features, features)
    assert b"4321" not in all_bytes(tmp_path)
    for _ in range(60):
        log.error(("line of text " * 30 + "\n") * 250)
    files = list(tmp_path.iterdir())
    assert len(files) == 4 and open_to_others(*files) == []


def test_an_unexpected_failure_is_logged_without_its_secret(data, rollbook, monkeypatch):
    def fail(*_):
        raise ZeroDivisionError("rtsp://admin:" + "hunter2@camera.invalid")

    monkeypatch.setattr(consent, "notice_in", fail)
    with pytest.raises(AssertionError, match="did not expect") as caught:
        rollbook("notice", "show", code=1)
    written = logs.path(data).read_text("utf-8")
    assert "Traceback" in written and "hunter" not in written + str(caught.value)
