"""The sidebar's pages, in order. The first is where the window opens."""

from dataclasses import dataclass

from resources.language import tr


@dataclass(frozen=True)
class Entry:
    key: str
    """What ``Context.go`` takes."""
    title: str
    icon: str
    page: str
    """A ``gui.page.Page`` as "module:Class". It is imported off the GUI thread, and built when first shown."""
    group: str = ""
    """The sidebar heading that it is listed under."""
    only: str = ""
    """Set to "workplace" or "school" if the other kind of site has no use for it."""


PAGES = (
    Entry("today", tr("Today"), "today", "gui.admin.today.page:TodayPage"),
    Entry("live", tr("Live"), "live", "gui.live.page:LivePage"),
    Entry("review", tr("Review"), "review", "gui.live.review:ReviewPage"),
    Entry("people", tr("People"), "people", "gui.admin.people.page:PeoplePage", tr("Records")),
    Entry("classes", tr("Classes"), "class", "gui.admin.classes.page:ClassesPage", tr("Records"), "school"),
    Entry("shifts", tr("Shifts"), "clock", "gui.admin.shifts.page:ShiftsPage", tr("Records"), "workplace"),
    Entry("time off", tr("Time off"), "leave", "gui.admin.time_off:TimeOffPage", tr("Records")),
    Entry(
        "payroll", tr("Payroll"), "payroll", "gui.admin.payroll.page:PayrollPage", tr("Records"), "workplace"
    ),
    Entry("reports", tr("Reports"), "report", "gui.admin.reports:ReportsPage", tr("Records")),
    Entry("cameras", tr("Cameras"), "camera", "gui.cameras.page:CamerasPage", tr("Set-up")),
    Entry("settings", tr("Settings"), "settings", "gui.admin.settings.page:SettingsPage", tr("Set-up")),
)
