"""The files that the timed commands read, and the environment that they run in."""

import os
import random
from datetime import date, datetime, timedelta

from recognition.sources.photos import photos_in

FIRST, DAYS = date(2025, 1, 1), 365


def write_roster(path, size):
    path.write_text("ID,Name,Department\n" + "".join(f"{n},Person {n},Staff\n" for n in range(size)))


def write_punches(path, size, days=DAYS):
    """Two punches on each weekday, with a few absences and missed punches."""
    chance = random.Random(size)
    with path.open("w") as file:
        file.write("person_id,time\n")
        for day in (FIRST + timedelta(number) for number in range(days)):
            midnight = datetime(day.year, day.month, day.day)
            for person in range(size if day.weekday() < 5 else 0):
                for hour in (8.9, 17.1)[: chance.choices((0, 1, 2), (3, 1, 96))[0]]:
                    file.write(
                        f"{person},{midnight + timedelta(hours=chance.gauss(hour, 0.15)):%Y-%m-%d %H:%M:%S}\n"
                    )


def portraits(faces):
    """Photos of different people."""
    return photos_in(faces / "lfw-strangers")


def link_photos(folder, size, faces):
    """A folder for each person, with one photo."""
    for person, photo in enumerate(portraits(faces)[:size]):
        (folder / str(person)).mkdir(parents=True)
        (folder / f"{person}/1.jpg").symlink_to(photo.resolve())


def environment(folder):
    """Keeps a command's data and key in this folder, away from the user's own."""
    return os.environ | {
        "ROLLBOOK_DATA": f"{folder}/data",
        "ROLLBOOK_PASSPHRASE": "a benchmark",
        "XDG_CONFIG_HOME": f"{folder}/config",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }
