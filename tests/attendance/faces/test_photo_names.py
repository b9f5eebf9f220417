"""Whom a photo's name means."""

import unicodedata

import pytest

from attendance.faces.bulk import newcomers
from attendance.faces.bulk.matching import Roster
from attendance.people.roster import Person

PEOPLE = {
    "1042": "Ana García",
    "1043": "Ben O'Neill-Smith",
    "1044": "Sam Lee",
    "1045": "Lee Sam",
    "1046": "Ana María López Ruiz",
    "1047": "Jürgen Søren",
    "1048": "Lê Văn Hùng",
    "1049": "王小明",
    "1050": "Ida Berg",
    "1050-1": "Eva Berg",
    "S1": "Tom Hill",
    "S12": "Una Park",
    "S3": "Vic Stone",
    "7": "Dev Rao",
    "2": "Kim Cho",
    "3": "Kim Cho",
    "08": "Mo Salem",
    "008": "Nia Bell",
    "jsmith": "jsmith",
}
ROSTER = Roster(Person(*pair) for pair in PEOPLE.items())
MEANS = {
    "1042": """1042|1042_2|1042-1|1042 (2)|1042(3)|1042 - Copy|1042 - Copy (2)|1042_photo|01042|Garcia, Ana|ana_garcia
        |GARCIA Ana|AnaGarcia|ana.garcia|Ana García (2)|Ana Garcia2|Ana Garcia 4|Ana_Garcia_0001|1042 Ana Garcia
        |Garcia_Ana_1042|Ana Garcia (1042)|1042_Garcia|1042 - Garcia, Ana (2)|1042_ana_garcia_2|Garcia_Ana_1042_2
        |1042AnaGarcia|AnaGarcia1042|1042 Ana Isabel Garcia|1042 A. Garcia|(1042) Ana Garcia""",
    "1043": "ben oneill smith|O’Neill-Smith, Ben|O_Neill_Smith_Ben",
    "1044": "1044 Sam Lee|Lee Sam 1044",
    "1046": "Lopez Ruiz, Ana Maria|1046 Ana Lopez",
    "1047": "Jurgen Soren|SOEREN Juergen",
    "1048": "le van hung",
    "1049": "王小明|王小明2",
    "1050": "1050|1050 (2)",
    "1050-1": "1050-1|1050-1_2|1050-1 Eva Berg",
    "S1": "S1|s1|S1_2|S1 (2)",
    "S12": "S12|S12-1",
    "7": "7|007|7_2|007 Dev Rao",
    "2": "2 Kim Cho",
    "08": "08",
    "jsmith": "jsmith_4",
    None: """9999|10422|S13|S32|Ana|Garcia|Sam Lee|Sam Lee (2)|Kim Cho|Kim Cho (2)|Kim Cho 2|Kim Cho2|8|0008|1050-2
        |1043 Ana Garcia|Ana Garcia 1043|Ana Garcia (1043)|Ana Garcia1043|Ana Garcia 9999|9999 Ana Garcia|Ana Garcia 7
        |Ana Garcia 007|Ana Garcia 42|1042 Ana Jones|1042 Zed Young (2)|1042_1043|2_1042|Ana Maria Ruiz Lopez
        |Lê Văn Hưng|IMG_1042|IMG_0007|DSC01042|jsmith2|Cho (2)|Kim2|1046 Ana Garcia|(2)|_""",
}


@pytest.mark.parametrize("person_id", MEANS)
def test_a_name_means_one_person_or_says_why_not(person_id):
    for name in map(str.strip, MEANS[person_id].split("|")):
        for form in ("NFC", "NFD"):
            match = ROSTER.match_photo(unicodedata.normalize(form, name))
            assert (match.person and match.person.person_id) == person_id, name
            assert match.person or match.note


def test_doubts_name_the_people():
    assert ROSTER.match_photo("Cho, Kim").note == "It could be Kim Cho (2) or Kim Cho (3)."
    assert "belongs to Ben" in ROSTER.match_photo("1043 Ana Garcia").note
    assert "Taken as the ID 7" in ROSTER.match_photo("007").note


def test_007_is_not_7_when_both_have_a_photo():
    exact, padded, second = ROSTER.match_photos(["7", "007", "007_2"])
    assert (exact.person.person_id, padded.person, second.person) == ("7", None, None)


def test_with_no_roster_ids_and_names_make_people_and_a_cameras_names_do_not():
    expected = {
        "1042": ("1042", "1042"),
        "1042_2": ("1042", "1042"),
        "S1": ("S1", "S1"),
        "S12": ("S12", "S12"),
        "27-1": ("27-1", "27-1"),
        "27-10": ("27-10", "27-10"),
        "Garcia, Ana": ("Ana Garcia", "Ana Garcia"),
        "ana_garcia (2)": ("Ana Garcia", "Ana Garcia"),
        "GARCIA Ana3": ("Ana Garcia", "Ana Garcia"),
        "1050_ben_lee": ("1050", "Ben Lee"),
        "1050": ("1050", "Ben Lee"),
        "Ida Berg (1051)": ("1051", "Ida Berg"),
        "1052": ("1052", "Eva Berg"),
        "1052 Eva Berg": ("1052", "Eva Berg"),
        "Sam": ("Sam", "Sam"),
        "1051 Zed Young": None,
    }
    automatic = (
        "IMG_0001|DSC01234|PXL_20270104_101500|20270104_101500|WhatsApp Image 2027-01-04|photo|image (3)|_"
    )
    expected |= dict.fromkeys(automatic.split("|"))
    matches = newcomers.from_photos(list(expected))
    found = [match.person and (match.person.person_id, match.person.name) for match in matches]
    assert dict(zip(expected, found, strict=True)) == expected
    people = [match.person for match in matches if match.person]
    assert len({one.uuid for one in people}) == len({one.person_id for one in people})
