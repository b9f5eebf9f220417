"""The cameras that a site uses. Reading the list loads no vision library and needs no key."""

import base64
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from attendance import edits
from attendance.checkin.punching import Post
from attendance.errors import AttendanceError
from attendance.names import tidy
from attendance.settings import Setting
from attendance.site import Right, Site
from recognition.sources import webcams
from resources.language import mark, tr
from storage import values
from storage.database import Store
from storage.errors import StorageError
from storage.records import Editable
from storage.tables import settings
from storage.tables.punches import Direction

_SETTING = "cameras"
KEYPAD_ROOM = Setting("keypad-room", "")
"""The room of a kiosk that has no camera."""
_LONGEST_NAME, _LONGEST_ADDRESS = 60, 2000


@dataclass(frozen=True)
class ListedCamera(Editable):
    name: str = ""
    place: str = ""
    """A webcam's source, a file's path, or as much of a stream's address as is safe to show."""
    sealed: str = field(default="", repr=False)
    """A stream's whole address, encrypted, since any part of it may hold a password."""
    direction: Direction = "unspecified"
    turn: bool = True
    """Ask for a head turn. Without it, punches say that they were supervised."""
    always: bool = True
    """Record whenever Rollbook is open, and not only in the live view and the kiosk."""
    room: str = ""
    """The room at whose door it is. Empty at a gate or a workplace."""
    uuid: str = field(default_factory=values.new_uuid)

    @property
    def is_webcam(self) -> bool:
        return webcams.is_webcam(self.place)

    @property
    def post(self) -> Post:
        return Post(self.name, self.direction, room=self.room)


def listing(site: Site) -> list[ListedCamera]:
    """Returns the site's cameras. The kiosk shows the first."""
    return stored_in(site.store)


def stored_in(store: Store) -> list[ListedCamera]:
    return [ListedCamera(**row).as_stored() for row in settings.get(store, _SETTING, [])]


def stream_address(address: str, user: str = "", password: str = "") -> str:
    """Returns a stream's address with the user name and password in it."""
    scheme, separator, rest = address.strip().partition("://")
    if not (scheme.isalpha() and separator and rest):
        cause = tr("A network camera's address starts with rtsp:// or http://.")
        raise AttendanceError(cause, tr("Its manual gives it."))
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user or password else ""
    return f"{scheme.lower()}://{login}{rest}"


def pointed_at(site: Site, camera: ListedCamera, source: str) -> ListedCamera:
    """Returns the camera with a new webcam, stream address, video or folder. Does not save it."""
    from recognition.sources.cameras import safe_name

    site.require(Right.THIS_STATION)
    if len(source) > _LONGEST_ADDRESS:
        cause = tr("An address can have at most {most:,} characters.")
        raise AttendanceError(cause.format(most=_LONGEST_ADDRESS))
    if "://" in source:
        sealed = site.vault.seal(source.encode(), camera.uuid)
        return replace(camera, place=safe_name(source), sealed=base64.b64encode(sealed).decode())
    if webcams.is_webcam(source):
        return replace(camera, place=source, sealed="")
    if not source or not Path(source).exists():
        raise AttendanceError(tr("Choose a video file, or a folder of pictures, that exists."))
    return replace(camera, place=str(Path(source).resolve()), sealed="")


def source_of(site: Site, camera: ListedCamera) -> str:
    """Returns the source to open for a camera. Never show or log it, since it may hold a password."""
    site.require(Right.THIS_STATION)
    if webcams.is_number(camera.place):
        known = [other for other in listing(site) if not webcams.is_number(other.place)]
        if other := _listed_as(camera, known, webcams.attached()):
            cause = tr("The number of {name} now belongs to {other}.").format(
                name=camera.name, other=other.name
            )
            raise AttendanceError(cause, tr("Edit it and choose its webcam again."))
    if not camera.sealed:
        return camera.place
    vault = site.vault
    try:
        return vault.open(base64.b64decode(camera.sealed), camera.uuid).decode()
    except StorageError:
        cause = tr("The address of {name} was kept under an earlier key.").format(name=camera.name)
        raise AttendanceError(cause, tr("Edit the camera and type it again.")) from None


def save(site: Site, camera: ListedCamera) -> ListedCamera:
    """Adds a camera, or changes the one with the same UUID."""
    site.require(Right.THIS_STATION)
    camera = replace(camera, name=tidy(camera.name))
    if not 0 < len(camera.name) <= _LONGEST_NAME:
        cause = tr("Give the camera a name of at most {most} characters, such as Front door.")
        raise AttendanceError(cause.format(most=_LONGEST_NAME))
    if "://" in camera.name:
        raise AttendanceError(tr("The name appears in reports, so it cannot be an address."))
    present = webcams.attached() if camera.is_webcam else []
    with site.store.write_here():
        cameras = {old.uuid: old for old in listing(site)}
        camera = edits.merged(camera, cameras.get(camera.uuid), camera.name)
        for other in cameras.values():
            if other.uuid != camera.uuid and other.name.casefold() == camera.name.casefold():
                raise AttendanceError(tr("There is already a camera named {name}.").format(name=other.name))
        if same := _listed_as(camera, list(cameras.values()), present):
            raise AttendanceError(tr("This webcam is already listed, as {name}.").format(name=same.name))
        action = mark("edit camera") if camera.uuid in cameras else mark("add camera")
        turn = mark("head turn") if camera.turn else mark("supervised")
        cameras[camera.uuid] = camera
        cameras = {new.uuid: new for new in _pinned(list(cameras.values()), present)}
        _store(site, list(cameras.values()))
        site.audit(action, name=camera.name, direction=camera.direction, code=turn, room=camera.room)
    return cameras[camera.uuid].as_stored()


def free_webcams(site: Site, camera: ListedCamera) -> dict[str, str]:
    """Returns the names, by source, of the attached webcams that no other camera uses."""
    site.require(Right.THIS_STATION)
    present = webcams.attached()
    own = webcams.find(camera.place, present)
    taken = [webcams.find(other.place, present) for other in listing(site) if other.uuid != camera.uuid]
    return {
        camera.place if webcam is own else webcam.source: webcam.name
        for webcam in present
        if webcam is own or webcam not in taken
    }


def pin_webcams(site: Site) -> None:
    """Replaces each listed webcam's number with its lasting source, and stores which socket it is now in."""
    site.require(Right.THIS_STATION)
    present = webcams.attached()
    if _pinned(cameras := listing(site), present) != cameras:
        with site.store.write_here():
            _store(site, _pinned(listing(site), present))


def remove(site: Site, camera: ListedCamera) -> None:
    site.require(Right.THIS_STATION)
    with site.store.write_here():
        _store(site, [other for other in listing(site) if other.uuid != camera.uuid])
        site.audit("remove camera", name=camera.name)


def show_in_kiosk(site: Site, camera: ListedCamera) -> None:
    site.require(Right.THIS_STATION)
    with site.store.write_here():
        _store(site, sorted(listing(site), key=lambda other: other.uuid != camera.uuid))
        site.audit("choose kiosk camera", name=camera.name)


def _listed_as(
    camera: ListedCamera, cameras: list[ListedCamera], present: list[webcams.Webcam]
) -> ListedCamera | None:
    """Returns another of the cameras that uses the same webcam, if there is one."""

    def meant(one: ListedCamera) -> webcams.Webcam | str:
        return webcams.find(one.place, present) or one.place

    same = (other for other in cameras if other.uuid != camera.uuid and meant(other) == meant(camera))
    return next(same, None) if camera.is_webcam else None


def _pinned(cameras: list[ListedCamera], present: list[webcams.Webcam]) -> list[ListedCamera]:
    """Returns the cameras with each webcam's source made as lasting as is safe."""
    found = [webcams.find(camera.place, present) for camera in cameras if camera.is_webcam]
    # While one webcam is missing, another may have its number, and that must not be made to last.
    all_there = None not in found and len(set(found)) == len(found)
    return [
        replace(camera, place=webcams.lasting_source(camera.place, present))
        if all_there or not webcams.is_number(camera.place)
        else camera
        for camera in cameras
    ]


def _store(site: Site, cameras: list[ListedCamera]) -> None:
    settings.put(site.store, _SETTING, [camera.values() for camera in cameras])
