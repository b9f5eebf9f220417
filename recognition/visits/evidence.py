"""Weighs the last few looks at one face. No single frame decides anything."""

from collections import Counter, deque
from dataclasses import dataclass

from recognition.matching.matcher import Verdict

WINDOW, _AGREEING, _MATCHING = 5, 3, 2


@dataclass(frozen=True, slots=True)
class Look:
    verdict: Verdict
    seconds: float


class Evidence:
    def __init__(self) -> None:
        self._looks: deque[Look] = deque(maxlen=WINDOW)
        self.count = 0

    def add(self, verdict: Verdict, seconds: float) -> None:
        self._looks.append(Look(verdict, seconds))
        self.count += 1

    @property
    def promising(self) -> bool:
        """The last look was a match, so more should follow at once."""
        return bool(self._looks) and self._looks[-1].verdict.result == "match"

    def candidate(self) -> str | None:
        """The person whom most looks resemble."""
        votes = Counter(look.verdict.label for look in self._looks if look.verdict.label is not None)
        return next((label for label, count in votes.items() if count >= _AGREEING), None)

    def is_match(self) -> bool:
        """Enough looks match the candidate, the newest among them, and none matches anyone else."""
        matched = [look.verdict.label for look in self._looks if look.verdict.result == "match"]
        return self.promising and len(matched) >= _MATCHING and set(matched) == {self.candidate()}

    def of(self, label: str) -> list[Look]:
        return [look for look in self._looks if look.verdict.label == label]
