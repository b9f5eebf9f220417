"""The enrolled faces, ready to match, kept in step with the database."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from attendance import parallel
from attendance.errors import AttendanceError
from attendance.faces import models
from attendance.progress import Progress, silent
from attendance.site import Right, Site
from recognition.engines.engine import Engine
from recognition.engines.loading import load_engine, usable_engines
from recognition.enrolment.samples import Sample, stored_features
from recognition.liveness import passive
from recognition.liveness.passive import PassiveCheck
from recognition.matching.matcher import Matcher
from recognition.matching.projection import Samples
from resources.language import tr
from storage.errors import StorageError
from storage.sharing import sync_state
from storage.tables.biometric import faces, features
from storage.tables.biometric.features import Contents

_MANY = 100
_OUT_OF_TOUCH = -2
"""The revision at which a station that has long been without its server knows no one."""


@dataclass(frozen=True)
class Serving:
    """An engine with a matcher for its features. The labels are people's UUIDs."""

    engine: Engine
    matcher: Matcher
    contents: Contents
    models_folder: Path
    unfitted: int = 0
    """How many people have come, gone or changed since the matcher was fitted."""
    revision: int = -1
    has_undescribed: bool = False
    """Whether some samples have no features yet, as when they came from another station."""

    @property
    def passive(self) -> PassiveCheck | None:
        """The check for prints and screens, if its files are installed and sound. The first use loads it."""
        return passive.load(self.models_folder)


class Gallery:
    """Holds the current engine and matcher. Safe to share between threads. They are loaded at first use."""

    def __init__(self, site: Site) -> None:
        site.require(Right.NAMES, at_door=True)
        self._site, self._folder = site, models.folder(site)
        self._serving: Serving | None = None
        self._swap_lock = threading.RLock()
        self._update_lock = threading.RLock()

    @property
    def serving(self) -> Serving:
        """The engine and matcher as they were last brought up to date. The first use loads them."""
        return self._serving or self.catch_up()

    def catch_up(self) -> Serving:
        """Adds and removes the people who changed in the database. It does not refit, and so is quick."""
        with self._swap_lock:
            serving = self._serving or self._load_first()
            store, name = self._site.store, serving.engine.name
            is_trusted = not sync_state.is_out_of_touch(store, self._site.now())
            revision = features.revision(store) if is_trusted else _OUT_OF_TOUCH
            if revision != serving.revision:
                contents = features.contents(store, name) if is_trusted else {}
                changed = [uuid for uuid, mark in contents.items() if serving.contents.get(uuid) != mark]
                gone = {*changed, *(serving.contents.keys() - contents.keys())}
                matcher = serving.matcher.changed(dict(self._read(serving.engine, changed)), gone)
                unfitted = serving.unfitted + len(gone) if is_trusted else 0
                undescribed = is_trusted and bool(features.people_without_features(store, name))
                serving = Serving(
                    serving.engine, matcher, contents, self._folder, unfitted, revision, undescribed
                )
            self._serving = serving
            return serving

    def take_in(self, person: str) -> Serving:
        """Adds one person who was just enrolled, without reading through everyone else as ``catch_up`` does."""
        with self._swap_lock:
            serving = self.serving
            matcher = serving.matcher.changed(dict(self._read(serving.engine, [person])))
            # Listed with no mark, so that the next catch-up reads them again, or drops them if they have gone.
            contents = {**serving.contents, person: ""}
            self._serving = Serving(serving.engine, matcher, contents, self._folder, serving.unfitted + 1)
            return self._serving

    def needs_update(self) -> bool:
        serving = self.catch_up()
        is_stale = serving.unfitted > 0 or serving.has_undescribed
        return is_stale or serving.engine.name != models.best_engine(self._site)

    def update(self, progress: Progress = silent) -> Serving:
        """Moves to the best engine and refits, while the old ones go on serving. Can be stopped and resumed."""
        store = self._site.store
        with self._update_lock:
            if self.needs_update():
                best, *weaker = usable_engines(self._folder)
                engine = self.serving.engine if self.serving.engine.name == best else self._load(best)
                self._describe_missing(engine, progress)
                fitted = self._fit(engine)
                with self._swap_lock:
                    self._serving = fitted
                    self.catch_up()
                    for name in weaker:
                        store.write_if_possible(partial(features.drop, store, name))
            return self.catch_up()

    def samples_of(self, engine: Engine, person: str) -> Samples:
        data = features.of_person(self._site.store, self._site.vault, engine.name, person)
        return stored_features(data, engine.rule.dimensions)

    def crops_of(self, person: str) -> list[bytes]:
        """Returns the person's stored crops, or none if they are damaged, so that fresh ones can be added."""
        vault = self._site.vault
        try:
            return [jpeg for _, jpeg in faces.crops(self._site.store, vault, person)]
        except StorageError:
            return []

    def _load_first(self) -> Serving:
        store, usable = self._site.store, usable_engines(self._folder)
        # An upgrade that was cut short leaves the old engine whole, and it serves until the upgrade ends.
        name = next((name for name in usable if not features.people_without_features(store, name)), usable[0])
        engine = self._load(name)
        if len(missing := features.people_without_features(store, name)) > _MANY:
            # As at a new door. One sample each is enough to start on, and ``update`` describes the rest.
            self._describe(
                engine, sorted({*missing} - features.contents(store, name).keys()), silent, newest_only=True
            )
        else:
            self._describe_missing(engine, silent)
        if stored := features.load_fitted(store, self._site.vault, name):
            return Serving(engine, Matcher.from_bytes(stored[1]), stored[0], self._folder)
        return self._fit(engine)

    def _load(self, name: str) -> Engine:
        engine = load_engine(name, self._folder)
        require_room(self._site, engine)
        return engine

    def _read(self, engine: Engine, people: Iterable[str]) -> Iterator[tuple[str, Samples]]:
        return ((person, samples) for person in people if len(samples := self.samples_of(engine, person)))

    def _fit(self, engine: Engine) -> Serving:
        store, vault = self._site.store, self._site.vault
        contents = features.contents(store, engine.name)
        matcher = Matcher.fit(engine.rule, self._read(engine, contents))
        fitted = matcher.to_bytes()
        store.write_if_possible(lambda: features.save_fitted(store, vault, engine.name, contents, fitted))
        return Serving(engine, matcher, contents, self._folder)

    def _describe_missing(self, engine: Engine, progress: Progress) -> None:
        # People may be enrolled with the old engine meanwhile.
        while people := features.people_without_features(self._site.store, engine.name):
            self._describe(engine, people, progress)

    def _describe(
        self, engine: Engine, people: list[str], progress: Progress, *, newest_only: bool = False
    ) -> None:
        store, vault = self._site.store, self._site.vault

        def describe(person: str) -> list[tuple[str, bytes]]:
            crops = [*faces.crops(store, vault, person)]
            read = (
                (uuid, Sample.read(engine, jpeg)) for uuid, jpeg in (crops[-1:] if newest_only else crops)
            )
            return [(uuid, sample.with_copies(engine) if sample else b"") for uuid, sample in read]

        # One core is left for the live view, once there is one.
        workers = max(parallel.WORKERS - 1, 1) if self._serving else parallel.WORKERS
        for done, (person, samples) in enumerate(
            zip(people, parallel.in_order(describe, people, workers), strict=True), 1
        ):
            with store.write_here():
                for uuid, data in samples:
                    features.add(store, vault, uuid, person, engine.name, data)
            progress(done, len(people))


def require_room(site: Site, engine: Engine, *newcomers: str) -> None:
    """Raises if the enrolled people, with these UUIDs added, are more than the engine can tell apart."""
    if engine.most_people and len({*faces.sample_counts(site.store), *newcomers}) > engine.most_people:
        cause = tr("The basic engine can tell at most {count} people apart.")
        raise AttendanceError(cause.format(count=engine.most_people), tr("Install the models to have more."))
