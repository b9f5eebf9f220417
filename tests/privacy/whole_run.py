"""Runs commands in a process that records and blocks each attempt to reach the network or start a program.

Takes a JSON list of commands, and prints the attempts last, on exit.
"""

import atexit
import json
import platform
import sys

_WATCHED = ("socket.connect", "socket.send", "socket.get", "socket.bind", "urllib.", "http.client.")
_WATCHED += ("subprocess.Popen", "os.fork", "os.exec", "os.posix_spawn", "os.system", "webbrowser.")
attempts = []


def guard(event, arguments):
    if event.startswith(_WATCHED) and event != "socket.gethostname":
        attempts.append(f"{event} {arguments!r}")
        raise PermissionError(f"{event} is blocked")


if __name__ == "__main__":
    # On Windows, Python starts `ver` the first time that a library asks which system this is.
    platform.uname()
    sys.addaudithook(guard)
    atexit.register(
        lambda: print(
            json.dumps({"attempts": attempts, "modules": [m for m in sys.modules if sys.modules[m]]})
        )
    )
    from cli.app import main

    for command in json.loads(sys.argv[1]):
        try:
            main(command)
        except SystemExit as stop:
            if stop.code:
                raise
