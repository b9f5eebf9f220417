from attendance.faces import models
from tests.support import faces
from tests.support.passive import stand_ins

NOTICE = "The photo check is not installed"


def test_the_notice_completes_the_models_and_says_when_it_cannot(open_window, site, tmp_path, monkeypatch):
    models.install(site, faces.MODELS)
    source, user = stand_ins(tmp_path / "source", monkeypatch), open_window()
    user.sees(NOTICE)
    user.will_choose(faces.MODELS)
    user.click("From a folder…")
    user.sees("does not hold 2.7_80x80_MiniFASNetV2.pth")
    user.top.close()
    user.will_choose(source)
    user.click("From a folder…")
    user.sees("The photo check is installed.")
    user.until(lambda: NOTICE not in user.text())


def test_the_notice_can_be_hidden_and_is_never_at_the_kiosk(open_window, site):
    models.install(site, faces.MODELS)
    user = open_window()
    user.click("Hide this notice")
    user.window.context.changed.emit()
    user.settle()
    assert NOTICE not in user.text()
    assert NOTICE not in open_window(kiosk=True).text()
