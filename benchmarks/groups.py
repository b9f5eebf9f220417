"""Right matches, unsure strangers and passive refusals by ethnicity, gender and age."""

import csv
from collections import Counter, defaultdict

from benchmarks.accuracy import Faces, Trial
from benchmarks.support import common
from benchmarks.support.common import header, row
from recognition.liveness import passive
from recognition.sources.photos import read_photo


def groups_of(details):
    age = int(details["face_age"]) if details["face_age"].isdigit() else None
    band = (
        "not given" if age is None else "18 to 24" if age < 25 else "25 to 34" if age < 35 else "35 or more"
    )
    ethnicity = details["face_eth"].replace("_", " ")
    return (
        (0, "Everyone"),
        (1, f"Ethnicity: {ethnicity}"),
        (2, f"Gender: {details['face_gender']}"),
        (3, f"Age: {band}"),
    )


def outcomes(faces, everyone, check, person, photos):
    """Tries a person's smiling photo when they are enrolled, and both their photos when only the others are."""
    counts = Counter(people=1)
    others = faces.matcher(Trial([name for name in faces.people if name != person], []))
    for path in photos:
        if not (seen := faces.seen(path)):
            continue
        face, features, hint = seen
        if path not in faces.people[person] and not hint:
            verdict = everyone.match(features)
            counts["right" if verdict.label == person else "wrong"] += verdict.result == "match"
        counts["strangers"] += 1
        counts[others.match(features).result] += 1
        image = read_photo(path)
        if (
            passive.is_well_sized(image, face.box)
            and (liveness := check.liveness(image, face.box)) is not None
        ):
            counts["judged"] += 1
            counts["refused"] += liveness < passive.REFUSED_BELOW
    return counts


if __name__ == "__main__":
    options = common.arguments(__doc__)
    check = passive.load(options.passive)
    assert check, "The photo check's two files must be in anti-spoof/, beside FACES."
    with (options.faces / "london/groups.csv").open(encoding="utf-8") as file:
        listed = {details["face_id"]: details for details in csv.DictReader(file)}
    for engine in options.engines:
        with common.throwaway_site(engine) as (_, gallery):
            faces, totals = Faces(options.faces, "london", gallery), defaultdict(Counter)
            photos = faces.people
            faces.people = {
                person: [path for path in paths if path.stem == "neutral"] for person, paths in photos.items()
            }
            everyone = faces.matcher(Trial(list(photos), []))
            for person, paths in photos.items():
                counts = outcomes(faces, everyone, check, person, paths)
                for group in groups_of(listed[person]):
                    totals[group].update(counts)
        header(
            f"Group ({engine})",
            "Right match",
            "Wrong person",
            "Strangers unsure",
            "Strangers matched",
            "Photo check refused",
        )
        for (_, name), n in sorted(totals.items()):
            unsure, refused = f"{n['unsure']} of {n['strangers']}", f"{n['refused']} of {n['judged']}"
            row(name, f"{n['right']} of {n['people']}", n["wrong"], unsure, n["match"], refused)
