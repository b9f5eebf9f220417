"""The rights and roles, as the window and the commands name them."""

from attendance.roles import Right as Right
from resources.language import mark, tr
from storage.tables.access.accounts import Role as Role

ROLES: dict[Role, str] = {
    "owner": tr("Everything"),
    "manager": tr("People, schedules, payroll, reports and settings"),
    "supervisor": tr("Sees and corrects their own team"),
    "teacher": tr("Sees and marks their own classes"),
    "viewer": tr("Reads reports"),
}
"""What each role may do. Show a role's own name with ``tr(role)``."""
_FOR_TRANSLATORS = mark("owner"), mark("manager"), mark("supervisor"), mark("teacher"), mark("viewer")
