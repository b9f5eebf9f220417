"""Stands in for recognition at the kiosk, so that any state of the screen can be called up at once."""

from attendance.checkin import own_record, punching
from attendance.checkin.greeting import greet
from attendance.checkin.visitors import Question
from attendance.checkin.watching import Step
from gui.feeds.attendance_task import News
from gui.feeds.feed import Task
from recognition.faces import Box
from recognition.visits.visit import View
from storage.tables.punches import Punch

NEAR, BEHIND = Box(230, 150, 180, 220), Box(30, 60, 70, 85)


def face(state, person=None, track=1, box=NEAR, *, hint=None, side=None, **more):
    return View(track, box, state, person and person.uuid, hint, side, **more)


class ScriptedCamera(Task):
    """Takes over the kiosk's camera. Its picture goes on playing, and punches are really stored."""

    def __init__(self, user):
        self.site, self.redirected = user.window.context.site, []
        self.feed = user.until(lambda: user.window.context.cameras.at_kiosk)
        self.feed.change(self.feed.camera, lambda: self)
        user.until(lambda: self.feed.working and self.feed._run.task is self)
        user.settle()

    def redirect(self, person, direction):
        self.redirected.append((person, direction))

    def sees(self, *views, receipts=(), questions=()):
        step = Step(list(views), {}, list(receipts), list(questions))
        known = {view.label for view in views if view.label} | {one.person.uuid for one in receipts}
        languages = {uuid: own_record.language_of(self.site, uuid) for uuid in known}
        self.feed.stepped.emit(News(step, [greet(self.site, one) for one in receipts], {}, languages, 480))

    def records(self, person, *others, track=1):
        punch = Punch(self.site.now(), person.uuid, "face", self.feed.camera.direction, liveness="passed")
        self.sees(face("match", person, track), *others, receipts=[punching.record(self.site, punch)])

    def doubts(self, person, cause, track=1):
        sighting = punching.Sighting(
            self.site.now(), person.uuid, "Door", "unspecified", None, "neural", 0.5, cause
        )
        view = face("unsure", None, track) if cause in ("unsure", "twin") else face("no turn", person, track)
        self.sees(view, questions=[Question(sighting, punching.queue(self.site, sighting), None, track)])
