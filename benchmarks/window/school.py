"""What the sample school's office, a teacher and a student do."""

from datetime import date

from attendance.access import pins
from attendance.people import roster
from benchmarks.window.firm import PIN


def actions(do, site):
    """Each is a name and the steps that it takes."""
    pins.set_pin(site, roster.require(site, "00001"), PIN)
    return {
        "A teacher signs in, to their classes": [do.sign_in("Teacher 0")],
        "Their students at risk": [do.go("classes"), do.tab("At risk")],
        "The owner signs in, to Today": [do.sign_out(), do.sign_in("Owner"), do.go("today")],
        "Today's classes, after a punch": [do.punch()],
        "Today at the gate": [do.tab("At the gate")],
        "The gate, after a punch": [do.punch()],
        "Marking someone's day": [do.select(), do.click("Mark the day…"), do.click("Save")],
        "All classes": [do.go("classes")],
        "A class's meetings": [do.open(1)],
        "A meeting's roll": [do.open()],
        "Its members and timetable": [do.click("Back"), do.tab("Members"), do.tab("Timetable")],
        "Its register for the term": [do.click("Register")],
        "Today's meetings": [do.click("Back"), do.click("Back"), do.tab("Today")],
        "Students at risk": [do.tab("At risk")],
        "Saving them as Excel": [do.save_as("Excel", "risk.xlsx")],
        "Adding a term": [
            do.tab("Terms"),
            do.click("Add a term"),
            do.type("Name", "Spring"),
            do.date("From", date(2027, 1, 4)),
            do.date("To", date(2027, 4, 2)),
            do.click("Save"),
        ],
        "Importing its timetable": [
            do.tab("All classes"),
            do.file("timetable.csv"),
            do.menu("Import", "A timetable…"),
            do.choose("For the term", "Spring"),
            do.click("Import"),
        ],
        "Importing its class lists": [
            do.file("lists.csv"),
            do.menu("Import", "Class lists…"),
            do.choose("For the term", "Spring"),
            do.click("Import"),
        ],
        "People": [do.go("people")],
        "A student's marks": [do.open(1)],
        "Their calendar": [do.tab("Calendar")],
        "Reports": [do.go("reports")],
        "Daily attendance": [do.choose("Report", "Daily attendance")],
        "Month grid": [do.choose("Report", "Month grid")],
        "Headcount by day": [do.choose("Report", "Headcount by day")],
        "Review": [do.go("review")],
        "Accounts": [do.go("accounts")],
        "The school day's settings": [do.go("settings"), do.tab("School day")],
        "Opening the kiosk": [do.click("Open the kiosk")],
        "A student's own classes": [do.own_record("My classes", "00001", PIN)],
    }
