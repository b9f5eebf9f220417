"""The commands of a firm and a school that have been running for a while, in the order in which they are timed.

FIRST_KEY and LAST_KEY stand for the keys in the first and last row of the latest JSON output.
"""

_TERM = "--from 2026-08-31 --to 2026-12-11"
_MONTH = "--month 2026-11"
FIRM = f"""
accounts add Morgan --role manager
accounts edit Morgan --role supervisor
accounts password Morgan
accounts list
teams assign Morgan --department 'Team 1'
teams list
teams remove --department 'Team 1'
people edit 00001 --language es --cannot-turn
notice show --language ar
settings pay-calendar --json
settings pay-calendar fortnightly --start 2026-12-14 --move-week --preview
policy list
policy add Union --preset custom --daily 9 --weekly 38
policy assign Union --everyone --from 2026-11-01 --preview
policy assign Union --department 'Team 2' --from 2026-11-01
policy edit Union --weekly 37 --from 2026-11-01
leave types
leave set-type study --paid --allowance 16
leave set-type annual --carry-over 30
leave allow --department 'Team 3' --type annual --hours 220
leave set-balance 00002 --type annual --hours 50 --on 2026-06-01
leave add 00003 2027-02-01 --to 2027-02-05 --type annual
leave list
leave balance 00003
leave balance -o balances.csv
leave year
shift rota --weeks 2 -o rota.pdf
shift assign Dinner 00004 --on 2026-12-05 --as-well
shift assignments 00004 --json
shift undo LAST_KEY
shift day-off --department 'Team 4' --on 2026-12-09
shift assign Lunch 00005 --on 2026-12-12
shift usual 00005 --on 2026-12-12
shift assign Lunch 00006 --on 2026-12-12
shift swap 00005 00006 --on 2026-12-12
exceptions list
exceptions list {_MONTH} --department 'Team 5'
exceptions list {_MONTH} --kind incomplete --json
exceptions fixes FIRST_KEY
exceptions fix FIRST_KEY 1 --reason Checked
report explain 00007 2026-11-10
report pay {_MONTH} -o pay.csv
report pay {_MONTH} -o pay.xlsx
report pay {_MONTH} -o pay.pdf
report pay --month 2026-10 -o closed.pdf
report pay --from 2026-01-01 --to 2026-11-30 -o year.csv
report timesheet {_MONTH} -o timesheet.pdf
export frappe {_MONTH} -o frappe.csv
card list {_MONTH}
card show 00008 {_MONTH}
card print {_MONTH} -o cards.pdf
exceptions acknowledge --all {_MONTH} --reason Checked
card approve --all {_MONTH}
card withdraw 00008 {_MONTH}
period close {_MONTH}
export payroll-layout --rows code --hours h:mm --preview
export payroll {_MONTH} --anyway -o payroll.csv
adjust hours 00009 2026-11-11 --worked 11:11 --reason Checked
adjust add 00009 2026-11-12 --code overtime --hours 2 --reason Checked
adjust list --month 2026-12
period reopen 2026-11-01 --reason Checked
people import roster.csv
imports list --json
imports undo FIRST_KEY --yes
punches import attlog.dat
punches import AGL_001.TXT
punches import hikvision.csv
exceptions list --kind 'after closing'
imports list --json
imports undo FIRST_KEY --yes
audit -o audit.csv
"""
SCHOOL = f"""
report at-risk -o risk.csv
report at-risk --class 'Class 1' -o class-risk.pdf
report at-risk --department 'Year 1' -o year-risk.xlsx
report at-risk --person 00001
report register 'Class 1' -o register.pdf
export moodle 'Class 1' -o moodle
report school-days {_MONTH} -o days.csv
report school-days {_MONTH} -o days.xlsx
report school-grid {_MONTH} -o grid.pdf
report school-headcount {_TERM}
report daily {_MONTH} -o daily.csv
school-day list
school-day mark excused 00002 --reason Dentist
school-day set --grace 10
class list
class rooms
class members 'Class 1'
class meetings 'Class 1'
class roll 'Class 1'
class mark 'Class 1' late 00003
class finish 'Class 1'
class move 'Class 1' --room Hall
class timetable list
class timetable move 'Class 1' --days fri --room Hall
class edit 'Class 2' --teacher 'Teacher 9'
accounts add 'Teacher 9' --role teacher
accounts teachers 'Class 2'
accounts list
term add Spring --from 2027-01-04 --to 2027-04-02
class timetable import timetable.csv --term Spring
class import lists.csv --term Spring
term edit Spring --to 2027-04-09
term list
term remove Spring
school-day stop --from 2026-08-31
report at-risk -o no-gate.csv
"""
COMMANDS = {"firm": FIRM.strip().splitlines(), "school": SCHOOL.strip().splitlines()}
