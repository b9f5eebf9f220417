"""The tests never touch the data, the keys or the login items of whoever runs them."""

from attendance.maintenance import autostart
from attendance.site import Site, default_folder
from storage.crypto import keys


def test_the_default_folders_are_temporary(tmp_path, tmp_path_factory):
    temporary = tmp_path_factory.getbasetemp()
    assert default_folder().is_relative_to(temporary)
    with Site(tmp_path) as site:
        assert autostart._entry(site)[0].is_relative_to(temporary)
        keys.load_or_create(site.store)
        assert keys.place(site.store).startswith(str(temporary))
