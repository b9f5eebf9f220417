"""Works out, from the faces in view, who is at the kiosk. Times are seconds on any steady clock."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from attendance.checkin.greeting import Greeting
from attendance.checkin.own_record import OwnRecord
from attendance.people.roster import Person

if TYPE_CHECKING:
    from recognition.visits.visit import View

# A face this large beside the last person's has stepped up, and is not just waiting behind.
_STEPPED_UP = 0.7
# Someone who looked down to type is found again as a new face.
_LOOKING_UP_SECONDS = 2.0
_READING_SECONDS = 2.0
# A face that fills this much of the picture's height is within about a metre of a usual webcam.
_AT_THE_KEYPAD = 0.2
_BEFORE_TYPING_SECONDS = 3.0
_FEWEST_FRAMES, _MOST_FRAMES = 3, 2000


def front(views: Sequence["View"]) -> "View | None":
    """Returns the face that is being served: the one asked to turn, or else the nearest."""
    return next((view for view in views if view.state == "turn"), views[0] if views else None)


class Addressee:
    """The person to whom a result or their own record is being shown."""

    def __init__(self, person: str, views: Sequence["View"], seconds: float, *, typed: bool) -> None:
        """``typed`` means that they gave a PIN, so the camera may not know their face."""
        self._person, self._since, self._typed = person, seconds, typed
        self._already_there = {view.track for view in views}
        own = [view for view in views if view.label == person]
        self._size = max((view.box.size for view in own or views), default=0.0)
        self.tracks = {view.track for view in own or views[:typed] if view.label in (person, None)}
        """The faces that are taken to be theirs."""

    def owns(self, view: "View") -> bool:
        return view.label == self._person or (self._typed and not view.label and view.track in self.tracks)

    def keeps_others_waiting(self, views: Sequence["View"], seconds: float) -> bool:
        """Whether they gave a PIN, and are still in view or have yet to look up."""
        return self._typed and (seconds - self._since < _LOOKING_UP_SECONDS or any(map(self.owns, views)))

    def has_given_way(self, views: Sequence["View"], seconds: float) -> bool:
        """Whether someone else is now the one being served."""
        served = front(views)
        if served is None or self.owns(served):
            return False
        is_present, is_new = any(map(self.owns, views)), served.track not in self._already_there
        if self._typed and seconds - self._since < _LOOKING_UP_SECONDS and not (is_new and served.label):
            if is_new and not is_present:
                self.tracks.add(served.track)
            return False
        if served.state == "turn":
            return True
        # A camera that asks for no turn may record someone beside or behind a person who is still standing there.
        is_reading = seconds - self._since < _READING_SECONDS
        if not is_new and is_present and (is_reading or served.state == "match"):
            return False
        return served.hint != "closer" and served.box.size >= _STEPPED_UP * self._size


@dataclass(frozen=True)
class Shown:
    """A result or their own record, which is being shown to one person."""

    person: Person
    language: str
    addressee: Addressee
    content: Greeting | OwnRecord
    gave_pin: bool
    may_disagree: bool = False


class Witness:
    """Remembers the faces that were in view lately, so that a PIN can be compared with them."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Sequence[View], bool]] = deque(maxlen=_MOST_FRAMES)

    def see(self, views: Sequence["View"], frame_height: int, seconds: float) -> None:
        if views:
            self._frames.append((seconds, views, views[0].box.size >= _AT_THE_KEYPAD * frame_height))

    def recognised_since(self, began_typing: float) -> set[str]:
        """Returns the UUIDs of everyone recognised, or none unless it was clear who stood at the keypad."""
        frames = [frame for frame in self._frames if frame[0] >= began_typing - _BEFORE_TYPING_SECONDS]
        named = {view.track for _, views, _ in frames for view in views if view.label}
        # An unknown face at the front may be the PIN's owner, who need not be enrolled.
        unknown = Counter(views[0].track for _, views, _ in frames if views[0].track not in named)
        clear = sum(bool(at >= began_typing and views[0].label and is_near) for at, views, is_near in frames)
        if clear < _FEWEST_FRAMES or max(unknown.values(), default=0) >= _FEWEST_FRAMES:
            return set()
        return {view.label for _, views, _ in frames for view in views if view.label}
