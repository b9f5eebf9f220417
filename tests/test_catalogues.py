"""The translations that come with Rollbook are whole, and fit the English. ``python .ci/messages.py`` updates them."""

import runpy
import shutil

import pytest
from babel.messages.pofile import read_po

from resources import catalogues
from tests.support import ROOT

MESSAGES = runpy.run_path(str(ROOT / ".ci/messages.py"))
FOLDER = ROOT / "resources/locale"
FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/*.po"))


@pytest.fixture(scope="module")
def messages():
    return MESSAGES["catalogue"]()


@pytest.mark.parametrize("name", FILES)
def test_every_text_is_translated(name, messages):
    path = FOLDER / name
    done = {tuple(english) for english, found in catalogues.entries(path) if all(found)}
    wanted = [one for one in messages if one.id and MESSAGES["part_of"](one) == path.stem]
    # Another version of click may word its own messages differently.
    ours = [one for one in wanted if not all(place.startswith("click/") for place, _ in one.locations)]
    assert len(ours) > 50
    assert [one.id for one in ours if tuple(MESSAGES["english_of"](one)) not in done] == []


@pytest.mark.parametrize("name", FILES)
def test_every_translation_has_its_fields_and_plural_forms_and_reads_as_babel_reads_it(name):
    with (FOLDER / name).open("rb") as file:
        theirs = read_po(file, abort_invalid=True)
    plural_form = catalogues.load(name.partition("/")[0]).plural_form
    assert set(map(plural_form, range(200))) == set(range(theirs.num_plurals))
    _header, *entries = catalogues.entries(FOLDER / name)
    assert len(entries) == len(theirs)
    for english, found in entries:
        assert len(found) == (theirs.num_plurals if english[1:] else 1), english
        assert theirs[english[0]].string == (tuple(found) if english[1:] else found[0])
        if all(found):
            catalogues.check_fields(english, found)


def test_updating_keeps_translations_drops_old_texts_and_lists_new_ones(messages, tmp_path):
    path = shutil.copytree(FOLDER / "ar", tmp_path / "ar") / "kiosk.po"
    MESSAGES["update"](path.parent, messages)
    before = path.read_text(encoding="utf-8")
    path.write_text(before.replace('msgid "Type your PIN"', 'msgid "Enter your PIN"'), encoding="utf-8")
    assert "Type your PIN" in [one.id for _, one in MESSAGES["update"](path.parent, messages)]
    assert path.read_text(encoding="utf-8") == before.replace('msgstr "أدخل رمزك السري"', 'msgstr ""')
