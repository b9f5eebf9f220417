"""Works out who a tracked face is from its last few looks. No single frame decides anything."""

from collections import Counter, deque
from dataclasses import dataclass
from typing import Literal

from recognition.enrolment.samples import cut
from recognition.faces import Box, Image
from recognition.matching.matcher import Verdict

Outcome = Literal["match", "unsure", "no turn", "not live"]

# Of this many recent looks, so many must resemble a person to make them the candidate, and so many must match.
WINDOW, _AGREEING, _MATCHING = 5, 3, 2


@dataclass(eq=False)
class Candidate:
    """The person whom the track seems to show. A track may show several, one after another."""

    label: str
    since: float
    crop: Image
    score: float = 0
    latest: float = 0
    """When a look last resembled them."""
    matched: bool = False
    outcome: Outcome | None = None


class Identity:
    def __init__(self, since: float) -> None:
        self.candidate: Candidate | None = None
        self._looks: deque[tuple[Verdict, float]] = deque(maxlen=WINDOW)
        self._since = since

    @property
    def matched(self) -> Candidate | None:
        """The candidate, if they are a match."""
        return self.candidate if self.candidate and self.candidate.matched else None

    @property
    def has_enough_looks(self) -> bool:
        return len(self._looks) == WINDOW

    @property
    def is_unknown(self) -> bool:
        """Whether there have been looks enough to say that the face is no one's who is enrolled."""
        like_no_one = sum(look.label is None for look, _ in self._looks)
        return self.candidate is None and (self.has_enough_looks or like_no_one >= _AGREEING)

    @property
    def resembles_someone(self) -> bool:
        return any(look.label is not None for look, _ in self._looks)

    @property
    def last_look_matched(self) -> bool:
        return bool(self._looks) and self._looks[-1][0].result == "match"

    def add(self, verdict: Verdict, seconds: float, image: Image, box: Box, *, jumped: bool) -> None:
        """Adds a look, which may bring a new candidate. ``jumped`` means that the face changed suddenly."""
        self._looks.append((verdict, seconds))
        votes = Counter(look.label for look, _ in self._looks if look.label is not None)
        label = next((label for label, count in votes.items() if count >= _AGREEING), None)
        if label is None and jumped:
            self._since = seconds
        if label is None or label != verdict.label:
            return
        agreeing = [(look.score, at) for look, at in self._looks if look.label == label]
        if self.candidate is None or self.candidate.label != label:
            # The first candidate has been there since the face appeared, and a later one since their first look.
            since = agreeing[0][1] if self.candidate else self._since
            self.candidate = Candidate(label, since, cut(image, box))
        matches = [look.label for look, _ in self._looks if look.result == "match"]
        self.candidate.latest = seconds
        self.candidate.score = max(self.candidate.score, sum(score for score, _ in agreeing) / len(agreeing))
        self.candidate.matched = (
            self.last_look_matched and len(matches) >= _MATCHING and {*matches} == {label}
        )
