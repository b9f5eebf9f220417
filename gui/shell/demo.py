"""The demo: the everyday screens on a made-up organisation, under a bar that says so and leads to the main ones."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from attendance import settings
from attendance.access import accounts
from attendance.checkin import cameras
from attendance.classes import courses
from attendance.demo import cast, faces, organisation
from attendance.demo.site import PASSWORD, DemoSite
from attendance.faces import samples
from attendance.people.roster import Person
from attendance.time_cards import cards, pay_periods
from gui.access import Access
from gui.admin.classes.at_risk import AtRiskView
from gui.admin.classes.register import RegisterView
from gui.admin.payroll.cards import CardView
from gui.admin.views import AdminPage, View
from gui.context import Context
from gui.enrol.wizard import Wizard
from gui.kiosk.screen import Kiosk
from gui.shell.screen_switcher import ScreenSwitcher
from gui.widgets.basic import button, column, label, row, timer
from resources.language import tr

T = TypeVar("T")
_TYPING_MS, _READING_MS = 15_000, 6000


_Opener = Callable[[AdminPage], View]


class _Stop(NamedTuple):
    """A page that the bar leads to, and what the bar says there."""

    title: str
    hint: str
    page: str
    find_view: Callable[[DemoSite], _Opener | None] = lambda _: None
    """Called in a job at each visit, since the visitor may have changed anything."""


def _first_card(site: DemoSite) -> _Opener | None:
    due = pay_periods.due(pay_periods.recent(site))
    people = [card.person for card in cards.between(site, due.first, due.last)]
    return (lambda page: CardView(page, people, 0, (due.first, due.last))) if people else None


def _largest_register(site: DemoSite) -> _Opener | None:
    course = max(courses.listing(site), key=lambda one: len(courses.members(site, one)), default=None)
    return (lambda page: RegisterView(page, course)) if course else None


_TODAY = _Stop(
    tr("Today"),
    tr("The names and hours are made up, and nothing is kept. Choose Kiosk to see people arrive."),
    "today",
)
_AT_WORK = (
    _Stop(
        tr("Exceptions"), tr("Fix or accept each one. Then the period can be approved and closed."), "payroll"
    ),
    _Stop(
        tr("A time card"),
        tr("A fortnight with overtime and sick leave. Open a day to see how it was worked out."),
        "payroll",
        _first_card,
    ),
)
_AT_SCHOOL = (
    _Stop(
        tr("A register"),
        tr("The door of the room took these marks. Click one to change it."),
        "classes",
        _largest_register,
    ),
    _Stop(
        tr("At risk"),
        tr("These students miss too much, or have stopped coming."),
        "classes",
        lambda _: AtRiskView,
    ),
)


class _KeypadTurn(QObject):
    """Stops recognising the film while the visitor uses the keypad, since its people would not wait their turn."""

    def __init__(self, context: Context, kiosk: Kiosk) -> None:
        super().__init__(kiosk)
        self._cameras = context.cameras
        self._over = timer(self, 0, self._end, once=True)
        for signal in (kiosk.pin_wanted, kiosk.record_wanted, kiosk.keypad.entry.textEdited):
            signal.connect(self._begin)
        kiosk.keypad.identified.connect(lambda _: self._over.start(_READING_MS))

    def _begin(self) -> None:
        if (feed := self._cameras.at_kiosk) and not feed.camera.is_webcam:
            feed.borrow(self)
            self._over.start(_TYPING_MS)

    def _end(self) -> None:
        for feed in self._cameras.feeds:
            feed.release(self)


class DemoScreen(QWidget):
    left = Signal()
    other_wanted = Signal(str)
    """Emitted with the other kind of organisation."""

    def __init__(self, context: Context, site: DemoSite, desk: ScreenSwitcher) -> None:
        super().__init__()
        self._context, self._site, self._desk = context, site, desk
        self._hint, self._stops, self._ends = label("", "muted", wrap=True), row(spacing=4), row(spacing=4)
        self._kiosk_hint, self._is_moving = "", False
        self._keypad_turn: _KeypadTurn | None = None
        self._title, bar = label("", "strong", wrap=True), QFrame()
        bar.setObjectName("demo")
        bar.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        top = row(self._title, self._stops, self._ends, spacing=16, grow=self._title)
        bar.setLayout(column(top, self._hint, spacing=0, margin=(18, 4, 12, 6)))
        self.setLayout(column(bar, desk, spacing=0, grow=desk))
        desk.currentChanged.connect(self._follow_screen)
        desk.shell.moved.connect(self._follow_screen)
        context.jobs.load(
            self,
            lambda _: (self._owner(), settings.KIND.get(site) == "school"),
            lambda found: self._begin(*found),
        )

    def _owner(self) -> Access:
        owner = next(one for one in accounts.listing(self._site) if one.role == "owner" and not one.disabled)
        return Access.read(self._site.signed_in_as(owner))

    def _begin(self, owner: Access, is_school: bool) -> None:
        links: dict[str, Callable[[], object]] = {
            _TODAY.title: partial(self._go, _TODAY),
            tr("Kiosk"): self._open_kiosk,
            **{stop.title: partial(self._go, stop) for stop in (_AT_SCHOOL if is_school else _AT_WORK)},
            tr("Try your own face"): self._enrol_visitor,
        }
        for title, action in links.items():
            self._stops.addWidget(button(title, action))
        other, title = ("workplace", tr("See a workplace")) if is_school else ("school", tr("See a school"))
        self._ends.addWidget(button(title, partial(self.other_wanted.emit, other), kind="quiet"))
        self._ends.addWidget(button(tr("Leave the demo"), self.left.emit, kind="primary"))
        self._title.setText(tr("Demo: a made-up school") if is_school else tr("Demo: a made-up workplace"))
        self._desk.unlock(owner)
        self._hint.setText(_TODAY.hint)

    def _follow_screen(self) -> None:
        desk = self._desk
        if desk.kiosk and not self._keypad_turn:
            self._keypad_turn = _KeypadTurn(self._context, desk.kiosk)
        if desk.currentWidget() is desk.kiosk:
            keypad = tr(
                "People and strangers come to the door. To try the keypad, type the ID {id} and the PIN {pin}."
            )
            by_film = keypad.format(id=cast.person_id(cast.WITH_PIN), pin=cast.PIN)
            self._hint.setText(self._kiosk_hint or f"{by_film} {faces.CREDIT}")
        elif desk.locked:
            self._hint.setText(tr("The demo's password is: {password}").format(password=PASSWORD))
        else:
            self._hint.setText(tr("Change whatever you like. Nothing is kept but a report that you save."))

    def _as_owner(self, prepare: Callable[[DemoSite], T], then: Callable[[T], object]) -> None:
        """Does ``prepare`` in a job, opens the owner's pages with no password, and hands ``then`` the result."""

        def work(_: object) -> tuple[T, Access, list[cameras.ListedCamera]]:
            return prepare(self._site), self._owner(), cameras.listing(self._site)

        def unlock(found: tuple[T, Access, list[cameras.ListedCamera]]) -> None:
            prepared, owner, listed = found
            # At once, or the wizard would borrow the film in place of the webcam.
            self._context.cameras.use(listed)
            self._desk.unlock(owner)
            then(prepared)

        def ended() -> None:
            self._is_moving = False

        # The second half of a double click does nothing.
        if not self._is_moving:
            self._is_moving = True
            self._context.jobs.run(self, work, unlock, ended=ended)

    def _go(self, stop: _Stop) -> None:
        def prepare(site: DemoSite) -> _Opener | None:
            organisation.show_film(site)
            return stop.find_view(site)

        def go(view: _Opener | None) -> None:
            self._kiosk_hint = ""
            # Afresh, since the page may have been left on another tab.
            self._desk.shell.serve(self._desk.signed_in or self._context)
            self._context.go(stop.page, view)
            self._hint.setText(stop.hint)

        self._as_owner(prepare, go)

    def _open_kiosk(self) -> None:
        self._kiosk_hint = ""
        self._as_owner(organisation.show_film, lambda _: self._desk.open_kiosk())

    def _enrol_visitor(self) -> None:
        def admit(site: DemoSite) -> tuple[Person, bool]:
            visitor = organisation.admit_visitor(site)
            return visitor, visitor.uuid in samples.sample_counts(site)

        def enrol(found: tuple[Person, bool]) -> None:
            if found[1]:
                self._greet_visitor()
            elif self._desk.signed_in:
                wizard = Wizard(self._desk.signed_in, [found[0]])
                wizard.accepted.connect(self._greet_visitor)
                wizard.rejected.connect(self._put_webcam_away)
                wizard.open()

        self._as_owner(admit, enrol)

    def _greet_visitor(self) -> None:
        self._kiosk_hint = tr("Look at your webcam, and turn your head as the arrows show.")
        self._desk.open_kiosk()

    def _put_webcam_away(self) -> None:
        self._as_owner(organisation.show_film, lambda _: None)
