"""The pay codes beside those that share out the hours worked: nights, holidays and leave."""

from attendance.rules.model import Day, Plan, overlap
from attendance.rules.overtime import Minutes

NIGHT, HOLIDAY_WORKED, PAID_HOLIDAY = "night", "holiday_worked", "paid_holiday"
LEAVE, UNPAID_LEAVE, ADJUSTMENT = "leave:", "unpaid_leave:", "adjustment:"
"""These start a code. The type of leave follows, or the code that is adjusted."""


def with_leave_hours(plan: Plan, code: str, unscheduled: int | None) -> Plan:
    """Gives hours to the leave that has just been added to a plan. ``unscheduled`` is a day's worth with no shift."""
    if len(plan.leave) == len(plan.leave_hours):
        # The date uses no leave. But a holiday in the middle of unpaid leave is not paid either.
        is_unpaid = code.startswith(UNPAID_LEAVE) and plan.booked[-1][1] is None
        return plan._replace(holiday_shifts=()) if is_unpaid else plan
    whole = sum(slot.scheduled for slot in plan.before_leave) or unscheduled or 0
    minutes = whole if plan.leave[-1][1] == 1 else whole // 2 if plan.leave_hours else whole - whole // 2
    return plan._replace(leave_hours=(*plan.leave_hours, (code, minutes)))


def beside(day: Day, plan: Plan) -> Minutes:
    """Returns a day's night, holiday and leave codes. Night and holiday work repeat some of the hours worked."""
    found = []
    if day.worked and plan.nights:
        present = at_night = 0
        for start, end in day.spans:
            present += end - start
            for dusk, dawn in plan.nights:
                at_night += overlap(start, end, dusk, dawn)
        # No one knows when a break that was not punched was taken, so it comes off day and night alike.
        found.append((NIGHT, min(round(at_night * day.worked / present), at_night) if present else 0))
    if day.holiday:
        found.append((HOLIDAY_WORKED, day.worked or 0))
        usual = sum(slot.with_paid_break(plan.terms.paid_break).scheduled for slot in plan.holiday_shifts)
        found.append((PAID_HOLIDAY, usual if plan.terms.pays_holidays else 0))
    return (*((code, minutes) for code, minutes in found if minutes), *plan.leave_hours)
