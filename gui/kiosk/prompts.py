"""Chooses what to tell the face at the front."""

from typing import TYPE_CHECKING

from attendance.checkin.punching import Sighting
from gui.feeds.overlay import NEEDS_PIN
from gui.kiosk.panels.prompt import Prompt
from gui.kiosk.wording import FAULTS, HINTS
from resources.language import tr

if TYPE_CHECKING:
    from recognition.visits.visit import View

# An enrolled face is often unknown for its first few looks.
_STRANGER_SECONDS = 1.5
# A hint that lasts this long may be one that they cannot follow, as in a mask.
_STUCK_SECONDS = 4.0


def for_turn(side: str | None, progress: float = 0, fault: str | None = None) -> Prompt:
    if side:
        return Prompt(tr("Turn left") if side == "left" else tr("Turn right"), side, progress=progress)
    detail = tr(FAULTS[fault]) if fault else tr("Wait for the arrow.")
    return Prompt(tr("Face the camera"), "live", detail, progress)


def for_question(sighting: Sighting) -> Prompt:
    if sighting.cause in ("cannot turn", "twin"):
        return Prompt(tr("Now your PIN"), "keypad")
    return Prompt(tr("Not recorded yet"), "not recorded", tr("Type your PIN to finish."))


def for_face(view: "View", seconds_in_state: float) -> Prompt | None:
    if view.state == "turn":
        return for_turn(view.side, view.progress, view.fault)
    if view.state in NEEDS_PIN:
        return Prompt(tr("Not recorded"), "not recorded", tr("Use your ID and PIN."))
    if view.hint in HINTS:
        is_stuck = seconds_in_state >= _STUCK_SECONDS
        return Prompt(tr(HINTS[view.hint]), detail=tr("Use your ID and PIN.") if is_stuck else "")
    if view.state == "unknown" and seconds_in_state >= _STRANGER_SECONDS:
        return Prompt(tr("Not recorded"), "not recorded", tr("Face not recognised. Use your ID and PIN."))
    return Prompt(tr("One moment, please"), "clock") if view.state == "waiting" else None
