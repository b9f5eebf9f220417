from pathlib import Path

from attendance.maintenance import autostart


def test_starting_at_login_imports_from_the_folder_that_holds_the_packages():
    assert repr(str(Path(__file__).parents[2])) in autostart._program()[-1]
