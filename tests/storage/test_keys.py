import keyring
import platformdirs
import pytest

from storage.crypto import keys
from storage.errors import KeyUnavailable
from storage.tables import settings


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Call it to say where the user's configuration folder is."""

    def move_to(name):
        monkeypatch.setattr(platformdirs, "user_config_path", lambda app, **_: tmp_path / name / app)
        return tmp_path / name

    return move_to


def test_a_moved_home_folder_finds_its_key(site, home):
    old = home("old")
    key = keys.load_or_create(site.store)
    new = old.rename(home("new"))
    assert keys.load(site.store) == key
    assert keys.place(site.store).startswith(str(new))


def test_any_failure_of_the_keyring_is_handled(site, home, monkeypatch):
    def fail(*_):
        raise Exception(1312, "CredRead", "A specified logon session does not exist.")

    monkeypatch.setattr(keyring, "set_password", fail)
    monkeypatch.setattr(keyring, "get_password", fail)
    folder = home("home")
    key = keys.load_or_create(site.store)
    assert [path.read_text() for path in folder.rglob("*.key")] == [key.hex()]
    settings.put(site.store, "key", {"id": "another", "place": "keyring"})
    with pytest.raises(KeyUnavailable, match="keyring"):
        keys.load(site.store)
