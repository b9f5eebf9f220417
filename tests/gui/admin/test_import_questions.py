from datetime import date

from attendance import reports
from attendance.people import roster
from tests.gui.admin_user import Administrator, set_clock


def test_unknown_directions_are_asked_about_and_a_guessed_alphabet_is_named(site, open_window, tmp_path):
    set_clock(site, "2026-03-03 12:00")
    roster.save(site, roster.Person("7", "Sam"))
    me = Administrator(open_window())
    me.click("Payroll")
    text = "ID,Time,State,Device\n7,2026-03-02 09:00,Kommen,Entrée côté rue\n7,2026-03-02 17:00,Gehen,Entrée côté rue\n"
    me.give(tmp_path / "clock.csv", text)
    (tmp_path / "clock.csv").write_bytes(text.encode("cp1252"))
    me.click("Import punches…")
    me.choose("In or out", "Not in the file")
    assert me.top.ok.isEnabled()
    me.choose("In or out", "State")
    me.choose("“Kommen” means", "In")
    assert not me.top.ok.isEnabled()
    me.choose("“Gehen” means", "No direction")
    me.sees("The alphabet was guessed: Western European")
    me.choose("Alphabet", "Cyrillic")
    me.click("Import")
    rows = reports.punches(site, date(2026, 3, 2), date(2026, 3, 2)).records()
    assert [(row["direction"], row["camera"]) for row in rows] == [
        (way, "Entrée côté rue".encode("cp1252").decode("cp1251")) for way in ("in", "")
    ]
