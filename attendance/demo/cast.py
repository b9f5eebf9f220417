"""The demo's made-up people, and who of them comes to the door in its film."""

from collections.abc import Sequence
from datetime import date
from itertools import cycle

from attendance.people.roster import Person

# The names were made up without regard to the faces. The first has the first sample face, and so on.
_NAMES = (
    *("Alex Moreno", "Chris Lindqvist", "Jamie Okafor", "Robin Hale", "Sam Whitlock", "Casey Brandt"),
    *("Dani Ferrer", "Morgan Achterberg", "Noor Haddad", "Jordan Pike", "Ari Castellan", "Quinn Marlow"),
    *("Pat Novak", "Kim Sorensen", "Lee Tanaka", "Sasha Petrenko", "Remy Dufour", "Taylor Quigley"),
    *("Jules Abara", "Kai Villanueva", "Rowan Ellery", "Tobi Adeyemi", "Nico Santori", "Frankie Doyle"),
)
COUNT = len(_NAMES)
ARRIVING = (8, 5, 11, 10, 6, 21, 7, 17)
"""The numbers, from 1, of the people who have not come in yet and are in the film."""
STRANGERS = (28, 30)
FILM = (*ARRIVING[:3], STRANGERS[0], *ARRIVING[3:], STRANGERS[1])
WITH_PIN = 24
"""The number of someone who has not come in yet, and whom the visitor can check in at the keypad."""
PIN = "1234"


def person_id(number: int) -> str:
    return f"S{number:02}"


def everyone(departments: Sequence[str], since: date) -> list[Person]:
    return [
        Person(
            person_id(number),
            name,
            department,
            f"{person_id(number).lower()}@example.org",
            since,
            # So that the payroll file, too, says what it is.
            payroll_number=f"MADE-UP-{number:02}",
        )
        for number, (name, department) in enumerate(zip(_NAMES, cycle(departments)), 1)
    ]


def is_awaited(person: Person) -> bool:
    """Whether their arrival today is left to the film or the keypad."""
    return person.person_id in map(person_id, (*ARRIVING, WITH_PIN))
