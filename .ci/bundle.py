"""Builds Rollbook as a program that needs no Python, for the system that this runs on.

Run it with Python 3.11 or later and nothing else: it makes its own environment in build/, and leaves the
program in dist/, with an archive of it where the licences allow.
"""

import os
import platform
import shutil
import socket
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST = ROOT / "build/bundle", ROOT / "dist"


def run(*command, **options):
    subprocess.run([str(part) for part in command], check=True, cwd=ROOT, **options)


def gpl_libraries(folder):
    """Names the FFmpeg libraries in the folder that say that they are under the GPL, and not the LGPL."""
    libraries = {path for name in ("libav*", "*ffmpeg*") for path in folder.rglob(name) if path.is_file()}
    return sorted({path.name for path in libraries if b"license: GPL" in path.read_bytes()})


def pack(program):
    """Makes the archive to give to others, unless that would put Rollbook under the GPL."""
    if gpl := gpl_libraries(program):
        print(f"No archive is made, since {', '.join(gpl)} are under the GPL. See docs/installer/install.md.")
        return
    archive = program.with_name(f"Rollbook-{platform.system()}-{platform.machine()}")
    if sys.platform == "darwin":
        # Unlike zipfile, ditto keeps the links inside an application.
        run("ditto", "-c", "-k", "--keepParent", program.with_suffix(".app"), f"{archive}.zip")
    else:
        shutil.make_archive(str(archive), "zip" if os.name == "nt" else "gztar", program.parent, program.name)


def try_out(program, scratch):
    """Runs the demo, and a command for each library or data file that is loaded only when it is needed.

    PyInstaller cannot see all of those, and builds without them. ``program`` is the start of a command line.
    """
    start = [*program, "--data", scratch / "data"]
    # The first two keep this system's time zones and libpq from standing in for the program's own.
    environment = os.environ | {"PYTHONTZPATH": "", "PSYCOPG_IMPL": "binary", "ROLLBOOK_LANGUAGE": "en"}
    options = {"cwd": scratch, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}

    def expect(command, wanted="", language="en"):
        spoken = environment | {"ROLLBOOK_LANGUAGE": language}
        ended = subprocess.run([*start, *command.split()], env=spoken, **options)
        if ended.returncode or wanted not in ended.stdout:
            raise SystemExit(f"The built program failed at: rollbook {command}\n{ended.stdout}")

    expect("demo --no-window -o demo.csv")
    expect("settings set timezone Europe/Madrid")
    expect("holiday public DE BY")
    expect("holiday list --year 2030 --json", "Christmas Day")
    expect("settings list", "nombre", language="es")
    expect("people add 1 Ana --from 2020-01-01")
    expect("report timesheet -o hours.pdf")
    expect("report timesheet -o hours.xlsx")
    expect("people import hours.xlsx --preview --skip-bad")

    # Only PostgreSQL's driver can make this connection, which is then dropped.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        command = [*start, "server", "create", f"postgresql://a:b@127.0.0.1:{listener.getsockname()[1]}/c"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.STDOUT, **options) as asking:
            try:
                listener.accept()[0].close()
            except TimeoutError:
                asking.kill()
                raise SystemExit(f"The built program called no server.\n{asking.stdout.read()}") from None
            asking.kill()


def main():
    venv.create(BUILD / "venv", with_pip=True, clear=True)
    python = BUILD / "venv" / ("Scripts/python" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", "install", "--quiet", "--editable", ".[demo]", "pyinstaller==6.22.3")
    run(
        python,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--workpath",
        BUILD,
        "--distpath",
        DIST,
        ".ci/rollbook.spec",
    )
    program = DIST / "Rollbook"
    if sys.platform == "linux":
        shutil.copy(BUILD / "rollbook/rollbook.png", program)
        for name in ("rollbook.desktop", "add-to-menu"):
            shutil.copy(ROOT / ".ci" / name, program)
    with tempfile.TemporaryDirectory() as scratch:
        try_out([program / "rollbook-cli"], Path(scratch))
    pack(program)
    print(f"Rollbook is built, in {DIST}")


if __name__ == "__main__":
    main()
