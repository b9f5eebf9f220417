"""The commands that take a new site from an empty folder to a closed month, in the order in which they are timed."""

import cv2

from benchmarks.support import common, inputs
from recognition.sources.photos import photos_in, read_photo

SIZES = (15, 150, 1500)
MONTH = "--from 2025-11-01 --to 2025-11-30"
COMMANDS = f"""
--help
models install --from models
people import roster.csv
shift add Day --start 09:00 --end 17:00 --days mon-fri --grace 5 --break 30
shift assign Day --department Staff --from 2025-01-01
holiday public GB ENG
leave add 1 2025-11-10 --to 2025-11-14
punches import year.csv
punches add 2 2025-11-03T17:45 --reason Forgot
enroll photos --consent Research
identify probes
watch minute.avi --start 2026-01-05T09:00
people list
pins issue
review list
exceptions list {MONTH}
report daily {MONTH} -o daily.csv
report daily {MONTH} -o daily.xlsx
report daily {MONTH} -o daily.pdf
report timesheet {MONTH} -o timesheet.xlsx
report grid {MONTH} -o grid.xlsx
report punches {MONTH} -o punches.csv
report in
export odoo {MONTH} -o odoo.csv
class add Maths
class join Maths --department Staff --from 2025-09-01
class timetable add Maths --days mon-fri --start 10:00 --end 11:00 --from 2025-09-01
class photo Maths probes/0.jpg --date 2025-11-03
report register Maths {MONTH} -o register.xlsx
exceptions acknowledge --all {MONTH} --reason Checked
period close {MONTH}
audit
people export 3 -o person.zip
people erase-face 3 --yes
people delete 4 --yes
doctor
backup portable.bak
restore portable.bak
""".strip().splitlines()


def lay_out(folder, size, faces):
    """A year of punches, one photo of each person, 100 photos to identify and a minute of video."""
    (folder / "models").symlink_to(common.MODELS)
    inputs.write_roster(folder / "roster.csv", size)
    inputs.write_punches(folder / "year.csv", size)
    inputs.link_photos(folder / "photos", size, faces)
    (folder / "probes").mkdir()
    for number, path in enumerate(photos_in(faces / "gt")[:100]):
        (folder / f"probes/{number}.jpg").symlink_to(path.resolve())
    video = cv2.VideoWriter(str(folder / "minute.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, (640, 480))
    for path in inputs.portraits(faces)[:30]:
        for step in range(30):
            video.write(
                cv2.copyMakeBorder(read_photo(path), 115, 115, 150 + step, 240 - step, cv2.BORDER_CONSTANT)
            )
    video.release()
