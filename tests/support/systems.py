"""What the tests must do differently on Linux, macOS and Windows."""

import ctypes
import os

UNDER_WINE = os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def user_folders(home):
    """The environment variables that move all of a user's folders into ``home``, on any system."""
    folders = {"HOME": home, "USERPROFILE": home}
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
        folders[name] = home / name
    # platformdirs asks Windows itself, and not the usual variables, unless it finds its own.
    folders["APPDATA"] = folders["WIN_PD_OVERRIDE_APPDATA"] = home / "Roaming"
    folders["LOCALAPPDATA"] = folders["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = home / "Local"
    return {name: str(folder) for name, folder in folders.items()}


def open_to_others(*paths):
    """Those of the paths whose mode lets other users in. Windows has no such modes, so there it finds none."""
    return [path for path in paths if path.stat().st_mode & 0o077 and os.name != "nt"]
