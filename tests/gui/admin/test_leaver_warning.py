from attendance.people import consent, roster
from gui.shell.notices import Notices
from tests.gui.admin_user import Administrator
from tests.support import sample_site


def test_the_window_announces_a_purge_until_the_person_is_brought_back(site, open_window, qtbot, tmp_path):
    person = roster.save(site, roster.Person("1", "Quillon Example"))
    sample_site.enrol(site, sample_site.write_photos(tmp_path / "photos", [1]))
    consent.RETENTION_DAYS.set(site, "0")
    me = Administrator(open_window())
    roster.archive(site, person)
    me.window.context.changed.emit()
    me.sees("will be erased: Quillon Example (1) on")
    roster.restore(site, roster.require(site, "1"))
    me.window.context.changed.emit()
    qtbot.waitUntil(me.window.findChild(Notices).isHidden)
