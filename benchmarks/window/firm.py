"""The sample firm's month end, and what its manager, a supervisor and its staff do in between."""

from dataclasses import replace
from datetime import date

from attendance.access import pins
from attendance.people import roster

PIN = "482915"


def actions(do, site):
    """Each is a name and the steps that it takes."""
    user = do.user
    pins.set_pin(site, roster.save(site, replace(roster.require(site, "00001"), language="ar")), PIN)

    def add_account():
        user.fill(Name="Morgan", Password=user.password, Password_again=user.password)
        user.choose("Role", "Manager")
        user.click("Save")

    accept_all = [do.select_all(), do.click("Accept them as they are…"), do.type("Reason", "Seen")]
    return {
        "A supervisor signs in, to Today": [do.sign_in("Lead")],
        "Their team's exceptions": [do.go("payroll")],
        "Their team's time cards": [do.tab("2. Time cards")],
        "The owner signs in, to Today": [do.sign_out(), do.sign_in("Owner")],
        "Today, after a punch": [do.punch()],
        "Accounts": [do.go("accounts")],
        "Adding an account": [do.click("Add an account"), add_account],
        "Giving it everyone as its team": [
            do.select(2),
            do.click("Choose the team…"),
            do.click("Choose all shown"),
            do.click("Save"),
        ],
        "Stations": [do.go("stations")],
        "People": [do.go("people")],
        "A person's calendar": [do.open(1)],
        "Their shifts and leave": [do.tab("Shifts"), do.tab("Leave"), do.click("Back")],
        "The rota": [do.go("shifts"), do.tab("Rota")],
        "The rota's next two weeks": [do.choose("Weeks", "Two weeks"), do.click("Next week")],
        "Leave": [do.go("time off")],
        "Changing someone's leave, with its forecast": [do.open(), lambda: user.pause(0.31), do.close()],
        "Leave balances": [do.tab("Balances")],
        "Setting a balance": [do.open(), do.type("Hours left", "50"), do.click("Save")],
        "Leave types": [do.tab("Leave types")],
        "Exceptions": [do.go("payroll")],
        "An exception's fixes": [do.select(1)],
        "Taking the first fix": [lambda: do.table.entered_on.emit(do.table.current())],
        "Accepting the period's exceptions": [*accept_all, do.click("Accept")],
        "Time cards": [do.tab("2. Time cards")],
        "One card, and the next": [do.open(), do.click("Next card")],
        "Back to the cards": [do.click("Back")],
        "Approving every card": [do.click("Approve all that are ready…"), do.click("Approve")],
        "Saving every card as PDF": [do.file("cards.pdf"), do.click("Save all as PDF…")],
        "What stands in the way of closing": [do.tab("3. Close")],
        "Pay policies": [do.tab("Policies")],
        "A policy back-dated for everyone: days affected": [
            do.select(2),
            do.click("Assign…"),
            do.choose("For", "Everyone"),
            do.date("From", date(2026, 11, 1)),
            do.click("Assign"),
            do.close(),
            do.close(),
        ],
        "Closing November": [
            do.tab("Pay periods"),
            do.click("Close a period…"),
            do.click("Close the period"),
        ],
        "The payroll file's totals": [do.tab("4. Payroll file")],
        "Its preview": [do.click("Save the payroll file…")],
        "Its layout": [do.click("Change the layout…"), do.close(), do.close()],
        "A closed period's cards": [do.tab("2. Time cards")],
        "Adjusting a closed day": [
            do.open(),
            do.open(3),
            do.click("Adjust…"),
            do.type("Hours really worked", "11:11"),
            do.type("Reason", "Checked"),
            do.click("Adjust"),
            do.close(),
        ],
        "Hours by pay code": [do.go("reports"), do.choose("Report", "Hours by pay code")],
        "Saving them as PDF": [do.save_as("PDF", "pay.pdf")],
        "The pay calendar": [do.go("settings"), do.tab("Pay calendar")],
        "Audit log": [do.tab("Audit log")],
        "Importing a roster with shifts and supervisors": [
            do.go("people"),
            do.file("roster.csv"),
            do.click("Import…"),
            do.click("Import"),
        ],
        "Undoing that": [do.menu("More", "Undo an import…"), do.open(), do.click("Undo the import")],
        "Back to the exceptions": [do.go("payroll"), do.click("Back"), do.tab("1. Exceptions")],
        "Importing a time clock's week": [
            do.file("attlog.dat"),
            do.click("Import punches…"),
            do.click("Import"),
        ],
        "Undoing that too": [do.go("people"), do.open(), do.click("Undo the import")],
        "Opening the kiosk": [do.click("Open the kiosk")],
        "Someone's own hours, in Arabic": [do.own_record("My hours", "00001", PIN)],
    }
