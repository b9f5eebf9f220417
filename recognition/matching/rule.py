"""What the matcher needs to know about an engine's features."""

from collections.abc import Callable
from dataclasses import dataclass

from recognition.faces import Features


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The scores that a face must reach. A match must pass ``match``, and also ``lead + slope × runner-up``."""

    match: float
    unsure: float
    lead: float
    slope: float
    duplicate: float
    """Samples that average this against someone enrolled are of that person."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    dimensions: int
    alpha: float
    dropped: int
    """At most this many of SODSP's most negative directions are projected away."""
    centred: bool
    """Whether to take away what all poor faces share, before projecting."""
    fitted_samples: int
    """SODSP learns nothing more from samples past this many."""
    thresholds: Callable[[int, Features], Thresholds]
    """Sets the thresholds from the number of people, and their best scores when held out as strangers."""
    same_person: float
    """Two photos with a lower plain cosine are of different people."""
    same_head: float | None
    """The same for successive frames of a turning head; None if the features cannot tell."""
