"""The whole kiosk's share of a core, beside an earlier release's: a table of docs/installer/speed.md. Linux only.

    xvfb-run -s "-screen 0 1280x720x24" python -m benchmarks.kiosk_cpu FACES RELEASED_FOLDER WEBCAM

WEBCAM is a program that plays a video as a USB webcam, and is called as: WEBCAM NAME=VIDEO -- COMMAND...
Both versions open a copy of one site, which the release has made. Needs ffmpeg.
"""

import argparse
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.support import common, inputs

HERE = Path(__file__).parents[1]
SETTLING_SECONDS, MEASURED_SECONDS = 10, 30
# In the first release's own terms, since no command does this.
SET_UP = """
import os, sys
from pathlib import Path
from attendance import admin, camera_list
from attendance.site import Site
with Site(Path(os.environ["ROLLBOOK_DATA"])) as site:
    admin.set_password(site, "a benchmark")
    camera_list.save(site, camera_list.ListedCamera("Door", "0", turn=sys.argv[1] == "True"))
"""
# Tells its process number, which the webcam's wrappers would hide, and then becomes the kiosk.
ANNOUNCED = ["sh", "-c", 'echo $$; exec "$@" >/dev/null', "sh"]


def ffmpeg(*words):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, words)], check=True)


def make_videos(clips, folder):
    """Makes each scene at 1280×720, and a photo from which to enrol each person in them."""
    fit = "scale=-2:720,pad=1280:720:-1:0"
    ffmpeg(
        "-t", 2, "-i", clips / "one-by-one-person-detection.mp4", "-vf", fit, "-q:v", 2, folder / "empty.avi"
    )
    standing = clips / "head-pose-face-detection-male.gif"
    ffmpeg("-i", standing, "-vf", fit, "-q:v", 2, folder / "standing.avi")
    signers = [clips / f"signing/{word}.mkv" for word in ("again", "bird", "book", "eat")]
    sources = [word for clip in signers for word in ("-i", clip)]
    joined = f"concat=n={len(signers)},{fit}"
    ffmpeg(*sources, "-filter_complex", joined, "-q:v", 2, folder / "passing.avi")
    for number, clip in enumerate([standing, *signers]):
        (folder / f"photos/{number}").mkdir(parents=True)
        ffmpeg("-i", clip, "-vf", fit, "-frames:v", 1, folder / f"photos/{number}/0.jpg")


def make_site(released, folder, home, turn):
    def run(*words):
        subprocess.run(
            [sys.executable, *words],
            cwd=released,
            env=inputs.environment(home),
            check=True,
            capture_output=True,
        )

    run("main.py", "models", "install", "--from", common.MODELS)
    for person in sorted((folder / "photos").iterdir()):
        # One at a time, since the first release can hang on two threads.
        shutil.copytree(person, home / "one" / person.name)
        run("main.py", "enroll", home / "one", "--consent", "Research")
        shutil.rmtree(home / "one")
    run("-c", SET_UP, str(turn))


def cpu_seconds(process):
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def share_of_a_core(code, home, webcam, video):
    """Returns the kiosk's share, and how many punches and sightings it stored, which shows that it was working."""
    command = [webcam, f"Door={video}", "--", *ANNOUNCED, sys.executable, code / "main.py", "--kiosk"]
    with subprocess.Popen(command, env=inputs.environment(home), stdout=subprocess.PIPE, text=True) as run:
        process = int(run.stdout.readline())
        try:
            time.sleep(SETTLING_SECONDS)
            before = cpu_seconds(process)
            time.sleep(MEASURED_SECONDS)
            share = (cpu_seconds(process) - before) / MEASURED_SECONDS
        finally:
            os.kill(process, signal.SIGKILL)
    with closing(sqlite3.connect(home / "data/rollbook.db")) as db:
        return share, db.execute(
            "SELECT (SELECT count(*) FROM punches) + count(*) FROM sightings"
        ).fetchone()[0]


SCENES = {
    "No one there": ("empty", True),
    "One person standing, with no head turn": ("standing", False),
    "One person standing, who is asked to turn": ("standing", True),
    "A new person every 2.5 seconds, each asked to turn": ("passing", True),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("faces", "released", "webcam"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    options = parser.parse_args()
    common.header("Share of a core", "Released", "Now", "Ratio", "Punches and sightings: released, now")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make_videos(options.faces / "clips", folder)
        for number, (name, (video, turn)) in enumerate(SCENES.items()):
            home, results = folder / str(number), []
            make_site(options.released, folder, home, turn)
            shutil.move(home / "data", home / "made")
            for code in (options.released, HERE):
                shutil.copytree(home / "made", home / "data")
                for path in (options.faces.parent / "anti-spoof").glob("*.pth"):
                    shutil.copyfile(path, home / "data/models" / path.name)
                results.append(share_of_a_core(code, home, options.webcam, folder / f"{video}.avi"))
                shutil.rmtree(home / "data")
            (old, old_count), (new, new_count) = results
            common.row(name, f"{old:.1%}", f"{new:.1%}", f"{old / new:.1f}×", f"{old_count}, {new_count}")


if __name__ == "__main__":
    main()
