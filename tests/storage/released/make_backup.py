"""Has a release write a portable backup, through its own commands, and keeps the reports that it then printed:

    python -m tests.storage.released.make_backup CHECKOUT v1

The people are made up, and their faces are drawings.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.storage.released import drawings
from tests.support.systems import user_folders

PASSPHRASE = "an example passphrase"
ENROLLED = (1, 3)
WEEK = "--from 2026-03-02 --to 2026-03-08"
PUNCHES = """person_id,time
1,2026-03-02 09:12
1,2026-03-02 17:40
1,2026-03-03 09:00
1,2026-03-05 09:00
3,2026-03-02 22:00
3,2026-03-03 06:10
3,2026-03-07 10:00
3,2026-03-07 12:00
"""
COMMANDS = f"""settings set timezone Europe/London
people add 1 "Example One" --department Office --from 2026-01-01
people add 3 "Example Three" --from 2026-01-01
enroll photos --consent "Drawings of no one"
shift add Day --start 09:00 --end 17:00 --break 30 --from 2026-01-01
shift add Night --start 22:00 --end 06:00 --from 2026-01-01
shift assign Day 1 --from 2026-03-02
shift assign Night 3 --from 2026-03-02
holiday add 2026-03-06 "Founding day"
leave add 1 2026-03-04
punches import punches.csv
punches add 1 "2026-03-03 16:00" --reason forgot
punches replace 1 "2026-03-03 16:00" "2026-03-03 17:00" --reason mistyped
class add Maths
class join Maths 1 3 --from 2026-03-02
class timetable add Maths --days mon,wed,thu --start 10:00 --end 11:00 --from 2026-03-02
class mark Maths present 1 --date 2026-03-02
class mark Maths present 1 3 --date 2026-03-05
class mark Maths late 3 --date 2026-03-05 --reason bus
exceptions acknowledge --all {WEEK} --reason seen
period close {WEEK}
backup backup"""
REPORTS = (
    *(f"report {name} {WEEK}" for name in ("daily", "timesheet", "punches", "register Maths")),
    *("people list", "people consent 1", "period list"),
)


def main(checkout, version):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        environment = os.environ | user_folders(scratch) | {"LOGNAME": "admin"}
        environment |= {
            "ROLLBOOK_PASSPHRASE": PASSPHRASE,
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        program = [sys.executable, Path(checkout).resolve() / "main.py", "--data", "data"]

        def run(command):
            return subprocess.check_output([*program, *shlex.split(command)], cwd=scratch, env=environment)

        for person in ENROLLED:
            drawings.save(scratch / "photos", person, (0, 1))
        (scratch / "punches.csv").write_text(PUNCHES, encoding="utf-8")
        for command in COMMANDS.splitlines():
            run(command)
        printed = [
            json.dumps({"command": command, "row": json.loads(line)}) + "\n"
            for command in REPORTS
            for line in run(f"{command} --json").splitlines()
        ]
        path = Path(__file__).with_name(f"{version}.rollbook")
        shutil.copyfile(scratch / "backup", path)
    path.with_suffix(".jsonl").write_text("".join(printed), encoding="utf-8")
    print(f"Wrote {path.name} and its reports")


if __name__ == "__main__":
    main(*sys.argv[1:])
