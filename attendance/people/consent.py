"""The notice that people agree to, and the record of who agreed."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from attendance.errors import AttendanceError
from attendance.people import notice_texts
from attendance.settings import ORGANISATION, Setting, language_for
from attendance.site import Right, Site
from resources.language import LANGUAGES, mark, speaking, tr
from storage.tables import settings
from storage.tables.biometric import consents
from storage.tables.biometric.consents import Agreement as Agreement
from storage.tables.people import Person

# Illinois allows at most three years.
RETENTION_DAYS = Setting("keep-leavers-faces", 30, range(1096), tr("Days that a leaver's face is kept"))
LONGEST = 20_000
_NAME, _WRITTEN_IN = "consent notice", "consent notice language"
TELL_THE_ENROLLED = tr(
    "Faces go to the server, encrypted, and to every station. Rollbook's consent notice says so from then on. "
    "Tell those who have already enrolled, and check any notice of your own."
)
"""For connecting to a server."""


class Notice(NamedTuple):
    text: str
    language: str
    is_own: bool
    """Whether the site wrote it. It is then the same for everyone, since Rollbook's would say something else."""


def template(site: Site) -> str:
    """The notice as it is edited: {organisation}, {retention} and {where} stand for the settings."""
    return _unfilled(site, language_for(site)).text


def notice(site: Site) -> str:
    """The notice's text in the site's language."""
    return notice_in(site, "").text


def notice_in(site: Site, language: str) -> Notice:
    """Returns the notice as it is shown, printed and agreed to, for a reader of a language. "" is the site's."""
    found = _unfilled(site, language if language in LANGUAGES else language_for(site))
    with speaking(found.language):
        text = found.text.replace("{retention}", notice_texts.retention(RETENTION_DAYS.get(site)))
        # A notice that was edited from the finished text, as under the first release, has that sentence written out.
        for written in (notice_texts.ON_ONE_COMPUTER, tr(notice_texts.ON_ONE_COMPUTER)):
            text = text.replace(written, "{where}")
        text = text.replace(
            "{where}", tr(notice_texts.WITH_A_SERVER if site.station else notice_texts.ON_ONE_COMPUTER)
        )
        text = text.replace("{organisation}", ORGANISATION.get(site) or tr(notice_texts.UNNAMED))
    return found._replace(text=text)


def notices(site: Site) -> dict[str, Notice]:
    """Returns ``notice_in`` for each language, and for ""."""
    return {code: notice_in(site, code) for code in ("", *LANGUAGES)}


def for_signing(shown: Notice) -> Notice:
    """Returns the notice with lines to sign on paper."""
    with speaking(shown.language):
        lines = tr(notice_texts.LINES_TO_SIGN)
    return shown._replace(text=f"{shown.text}\n\n\n{lines}")


def _unfilled(site: Site, language: str) -> Notice:
    if own := settings.get(site.store, _NAME, ""):
        return Notice(own, settings.get(site.store, _WRITTEN_IN, "en"), True)
    english = files("resources").joinpath("consent.txt").read_text(encoding="utf-8").strip()
    with speaking(language):
        return Notice(tr(english), language, False)


def set_notice(site: Site, text: str, opened: str | None = None) -> None:
    """Saves the notice, or restores the default if it is empty. Consent already given keeps its own text.

    Nothing is saved if the text is still the one that an editor ``opened`` with.
    """
    site.require(Right.SETTINGS)
    text = "\n".join(text.strip().splitlines())
    if len(text) > LONGEST:
        raise AttendanceError(tr("The notice can have at most {most:,} characters.").format(most=LONGEST))
    # An editor that was filled with the finished notice and saved unchanged must not freeze the settings in it.
    if text in (template(site), notice(site), opened):
        return
    with site.store.write():
        settings.put(site.store, _NAME, text)
        settings.put(site.store, _WRITTEN_IN, language_for(site))
        site.audit(mark("edit consent notice") if text else mark("reset consent notice"))


def history(site: Site, person: Person) -> list[Agreement]:
    """Returns the person's agreements, oldest first."""
    site.require(Right.ATTENDANCE)
    site.require(Right.NAMES, person=person.uuid)
    return consents.AGREEMENTS.find(site.store, person=person.uuid)


def is_withdrawn(site: Site, person: Person) -> bool:
    """Whether they withdrew their consent, and have given none since."""
    given = history(site, person)
    return bool(given) and given[-1].withdrawn_at is not None


def read_notice(path: Path) -> str:
    """Reads a notice from a text file in UTF-8 or UTF-16."""
    from charset_normalizer import from_path

    # A guess at a code page could change the words that people agree to.
    fits = path.stat().st_size <= 4 * LONGEST
    found = from_path(path, cp_isolation=["utf_8", "utf_16"], threshold=10).best() if fits else None
    if not str(found or "").strip():
        cause = tr("{path} must be plain text, saved as UTF-8, of 1 to {most:,} characters.")
        raise AttendanceError(cause.format(path=path, most=LONGEST))
    return str(found)
