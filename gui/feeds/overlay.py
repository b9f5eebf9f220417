"""What is drawn over a camera's picture, and the words for each state of a face."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from resources.language import tr

if TYPE_CHECKING:
    from recognition.faces import Box
    from recognition.visits.visit import View

HINTS = {
    "closer": tr("Come closer"),
    "centre": tr("Move to the middle"),
    "straight": tr("Look straight at the camera"),
    "light": tr("More light is needed"),
    "still": tr("Hold still"),
    "no face": tr("Look at the camera"),
    "alone": tr("One person at a time"),
}
NEEDS_PIN = ("unsure", "no turn", "not live")
"""The states of a face that only a PIN or a review can settle."""
_TURNS = {"left": tr("Turn your head to the left"), "right": tr("Turn your head to the right")}


@dataclass(frozen=True, slots=True)
class FaceBox:
    box: "Box"
    text: str = ""
    icon: str = ""
    """Also chooses the colour: "check" is green and "question" amber."""


@dataclass(frozen=True, slots=True)
class Overlay:
    marks: Sequence[FaceBox] = ()
    prompt: str = ""
    side: str = ""
    """The person's own "left" or "right", for an arrow beside the prompt."""
    outline: bool = False
    """An oval that shows where to put one's face."""


def of_faces(views: Sequence["View"], names: Mapping[str, str], answered: Collection[int] = ()) -> Overlay:
    """Labels each face, and prompts the nearest that needs it. ``answered`` are the tracks that gave a PIN."""
    marks = [_mark(view, names.get(view.label or "", ""), view.track in answered) for view in views]
    if side := next((view.side for view in views if view.side), None):
        return Overlay(marks, _TURNS[side], side)
    if any(view.state == "turn" for view in views):
        return Overlay(marks, tr("Face the camera"))
    hint = views[0].hint if views and views[0].track not in answered else None
    return Overlay(marks, HINTS[hint] if hint else "")


def _mark(view: "View", name: str, answered: bool) -> FaceBox:
    if view.state == "match":
        return FaceBox(view.box, name, "check")
    if view.state in NEEDS_PIN:
        if answered:
            return FaceBox(view.box, tr("PIN accepted"), "check")
        return FaceBox(
            view.box, tr("No head turn") if view.state == "no turn" else tr("Not sure"), "question"
        )
    if view.state == "unknown" and not view.hint:
        return FaceBox(view.box, tr("Not recognised"))
    return FaceBox(view.box, HINTS[view.hint] if view.hint else "")
