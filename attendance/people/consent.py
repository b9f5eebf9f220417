"""The notice that people agree to, and the record of who agreed."""

from importlib.resources import files
from pathlib import Path

from attendance.errors import AttendanceError
from attendance.settings import ORGANISATION, Setting
from attendance.site import Site
from resources.language import tr
from storage.tables import consents, settings
from storage.tables.consents import Agreement as Agreement
from storage.tables.people import Person

# Illinois allows at most three years.
RETENTION_DAYS = Setting("keep-leavers-faces", 30, range(1096), tr("Days that a leaver's face is kept"))
LONGEST = 20_000
_NAME = "consent notice"


def template(site: Site) -> str:
    """The notice as it is edited: {organisation} and {retention} stand for the settings."""
    own: str = settings.get(site.store, _NAME, "")
    return own or files("resources").joinpath("consent.txt").read_text(encoding="utf-8").strip()


def notice(site: Site) -> str:
    """The notice as it is shown, printed and agreed to."""
    days = RETENTION_DAYS.get(site)
    text = template(site).replace("{retention}", f"{days} day{'s' * (days != 1)}")
    return text.replace("{organisation}", ORGANISATION.get(site) or "This organisation")


def set_notice(site: Site, text: str, opened: str | None = None) -> None:
    """An empty text brings back the default. Consent already given keeps the text that it was given to.

    Nothing is saved if the text is still the one that an editor ``opened`` with.
    """
    text = "\n".join(text.strip().splitlines())
    if len(text) > LONGEST:
        raise AttendanceError(f"The notice can have at most {LONGEST:,} characters.")
    # An editor that was filled with the finished notice and saved unchanged must not freeze the settings in it.
    if text in (template(site), notice(site), opened):
        return
    with site.store.write():
        settings.put(site.store, _NAME, text)
        site.audit("edit consent notice" if text else "reset consent notice")


def history(site: Site, person: Person) -> list[Agreement]:
    """The oldest first."""
    return consents.AGREEMENTS.find(site.store, person=person.uuid)


def is_withdrawn(site: Site, person: Person) -> bool:
    """Whether they withdrew their consent, and have given none since."""
    given = history(site, person)
    return bool(given) and given[-1].withdrawn_at is not None


def read_notice(path: Path) -> str:
    """The text of a file as an editor saved it."""
    from charset_normalizer import from_path

    # A guess at a code page could change the words that people agree to.
    fits = path.stat().st_size <= 4 * LONGEST
    found = from_path(path, cp_isolation=["utf_8", "utf_16"], threshold=10).best() if fits else None
    if not str(found or "").strip():
        raise AttendanceError(f"{path} must be plain text, saved as UTF-8, of 1 to {LONGEST:,} characters.")
    return str(found)
