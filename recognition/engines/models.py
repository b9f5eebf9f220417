"""The model files of the neural engine and the passive check: where they come from, and how they are checked."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from recognition.errors import RecognitionError
from resources.language import tr

Addresses = Mapping[str, Sequence[str]]
"""Where each maker's files are downloaded from, in the order to try."""
SOURCES: Addresses = {
    "OpenCV": (
        "https://huggingface.co/opencv/{repository}/resolve/main/{file}",
        "https://github.com/opencv/opencv_zoo/raw/main/models/{repository}/{file}",
    ),
    "Minivision": (
        "https://raw.githubusercontent.com/minivision-ai/{repository}/b6d5f04ad78778917853b25c778acef6d5626d15"
        "/resources/anti_spoof_models/{file}",
    ),
}


@dataclass(frozen=True)
class Model:
    maker: str
    repository: str
    file: str
    size: int
    sha256: str

    def read(self, folder: Path) -> bytes:
        path = folder / self.file
        data = path.read_bytes() if path.stat().st_size == self.size else b""
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise RecognitionError(
                tr("{path} is damaged or is another version: its checksum is wrong.").format(path=path),
                tr("Install the models again from a fresh download."),
            )
        return data


YUNET = Model(
    "OpenCV",
    "face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = Model(
    "OpenCV",
    "face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MODELS = (YUNET, SFACE)
"""The neural engine's files."""
PASSIVE = (
    Model(
        "Minivision",
        "Silent-Face-Anti-Spoofing",
        "2.7_80x80_MiniFASNetV2.pth",
        1_849_453,
        "a5eb02e1843f19b5386b953cc4c9f011c3f985d0ee2bb9819eea9a142099bec0",
    ),
    Model(
        "Minivision",
        "Silent-Face-Anti-Spoofing",
        "4_0_0_80x80_MiniFASNetV1SE.pth",
        1_856_130,
        "84ee1d37d96894d5e82de5a57df044ef80a58be2b218b5ed7cdfd875ec2f5990",
    ),
)
"""The passive check's files. Either engine works with or without them."""


def every_model() -> tuple[Model, ...]:
    return *MODELS, *PASSIVE


def installed(folder: Path, needed: Sequence[Model] = MODELS) -> bool:
    return all((folder / model.file).is_file() for model in needed)


def is_sound(folder: Path, model: Model) -> bool:
    try:
        return bool(model.read(folder))
    except (OSError, RecognitionError):
        return False


def install(
    folder: Path, source: Path | Addresses, progress: Callable[[int, int], None]
) -> RecognitionError | None:
    """Copies the models from a folder, or downloads those that are missing or damaged. Progress is in bytes.

    The engine's two files must both pass their check, or nothing is written. If only the passive check's cannot be
    had, the engine's are installed and the reason is returned.
    """
    meter, left_out = _Meter(progress), None
    fetched = _fetch(MODELS, folder, source, meter)
    try:
        fetched |= _fetch(PASSIVE, folder, source, meter)
    except RecognitionError as error:
        left_out = error
    if isinstance(source, Path) and not fetched:
        raise left_out or _not_in(source, MODELS[0])
    meter.finish()
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        for model, data in fetched.items():
            with Path(drafts, model.file).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for model in fetched:
            Path(drafts, model.file).replace(folder / model.file)
    return left_out


def _fetch(
    wanted: Sequence[Model], folder: Path, source: Path | Addresses, meter: "_Meter"
) -> dict[Model, bytes]:
    """Returns the checked contents of files. One that is already sound in ``folder`` need not be at the source."""
    fetched = {}
    for model in wanted:
        if isinstance(source, Path) and (path := next(source.rglob(model.file), None)):
            fetched[model] = model.read(path.parent)
        elif not is_sound(folder, model):
            if isinstance(source, Path):
                raise _not_in(source, model)
            fetched[model] = _download(model, source[model.maker], meter)
        meter.finished += model.size
        meter.update(0)
    return fetched


class _Meter:
    """The progress bar that pooch expects, counting over all the files."""

    total = 0

    def __init__(self, progress: Callable[[int, int], None]) -> None:
        self._progress = progress
        self._whole = sum(model.size for model in every_model())
        self.finished = self.partial = 0

    def update(self, count: int) -> None:
        self.partial += count
        self._progress(min(self.finished + self.partial, self._whole), self._whole)

    def finish(self) -> None:
        self._progress(self._whole, self._whole)

    def reset(self) -> None:
        self.partial = 0

    close = reset


def _not_in(folder: Path, model: Model) -> RecognitionError:
    cause = tr("{folder} does not hold {file}.").format(folder=folder, file=model.file)
    return RecognitionError(cause, tr("Choose the folder with the model files."))


def _download(model: Model, sources: Sequence[str], meter: _Meter) -> bytes:
    import pooch
    import truststore
    from requests.exceptions import SSLError

    pooch.get_logger().setLevel(logging.ERROR)
    cause = tr("The model {file} could not be downloaded.")
    remedy = tr("Check the internet connection and try again, or install the models from a folder.")
    for source in sources:
        meter.reset()
        address = source.format(repository=model.repository, file=model.file)
        downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=1 << 16, timeout=20)
        with tempfile.TemporaryDirectory() as scratch, ExitStack() as undo:
            # Trust the system's certificates, since many offices inspect TLS with a root of their own.
            truststore.inject_into_ssl()
            undo.callback(truststore.extract_from_ssl)
            try:
                path = pooch.retrieve(address, model.sha256, path=scratch, downloader=downloader)
            except SSLError:
                cause = tr("The model {file} could not be downloaded securely.")
                remedy = tr(
                    "Check this computer's date, and that it trusts your network's certificate, "
                    "or install the models from a folder."
                )
            except OSError:
                continue
            except ValueError:
                cause = tr("The model {file} arrived with the wrong checksum, so it was thrown away.")
                remedy = tr("Try again later, or install the models from a folder.")
            else:
                return Path(path).read_bytes()
    raise RecognitionError(cause.format(file=model.file), remedy)
