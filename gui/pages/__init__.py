"""The sidebar's pages, in order. The first is where the window opens."""

from dataclasses import dataclass

from gui.text import tr


@dataclass(frozen=True)
class Entry:
    key: str
    """What ``Context.go`` takes."""
    title: str
    icon: str
    page: str
    """A ``gui.page.Page`` as "module:Class". It is imported off the GUI thread, and built when first shown."""
    group: str = ""
    """The heading over it and its neighbours."""
    only: str = ""
    """Set to "workplace" or "school" if the other kind of site has no use for it."""


PAGES = (
    Entry("live", tr("Live"), "live", "gui.live.page:LivePage"),
    Entry("review", tr("Review"), "review", "gui.live.review:ReviewPage"),
    Entry("cameras", tr("Cameras"), "camera", "gui.cameras.page:CamerasPage", tr("Set-up")),
)
