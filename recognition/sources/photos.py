"""Reading photos as phones and scanners make them."""

import importlib.util
import io
import re
import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from recognition.errors import RecognitionError
from recognition.faces import Image
from resources.language import tr

MAX_BYTES = 100_000_000
MAX_PIXELS = 120_000_000
# Enough for the back row of a lecture theatre; more only costs time.
LONGEST_SIDE = 4096

_HEIC = {".heic", ".heif"}
SUFFIXES = frozenset(".jpg .jpeg .jpe .jfif .png .bmp .webp .avif .tif .tiff .gif .pgm .ppm".split()) | _HEIC  # noqa: SIM905
# Only these decoders ever see a user's file; others, such as EPS, would start another program.
_FORMATS = ["JPEG", "PNG", "BMP", "WEBP", "AVIF", "TIFF", "GIF", "PPM"]

if importlib.util.find_spec("pillow_heif"):
    import pillow_heif

    pillow_heif.register_heif_opener()
    _FORMATS.append("HEIF")
# MAX_PIXELS is the limit, with a message of its own.
warnings.filterwarnings("ignore", category=PIL.Image.DecompressionBombWarning)


def name_order(path: Path) -> list[tuple[int, str]]:
    """Sorts as a file manager does: frame 9 before frame 10."""
    return [(int(digits or -1), text) for digits, text in re.findall(r"(\d+)|(\D+)", str(path).casefold())]


def is_stray(path: Path) -> bool:
    """Whether this is a hidden file, or one that an operating system leaves beside people's files."""
    names = {"thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin", "system volume information"}
    return path.name.startswith(".") or path.name.casefold() in names


def files_in(folder: Path) -> list[Path]:
    """Every file in the folder and below it, in name order."""
    entries = sorted((path for path in folder.iterdir() if not is_stray(path)), key=name_order)
    return [file for path in entries for file in (files_in(path) if path.is_dir() else [path])]


def photos_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.suffix.casefold() in SUFFIXES]


def read_photo(path: Path) -> Image:
    return read_scaled(path)[0]


def read_scaled(path: Path) -> tuple[Image, float]:
    """Returns the photo, upright and at most ``LONGEST_SIDE`` long, and the factor by which it was shrunk."""
    return read_named(path, str(path))


def read_named(source: Path | bytes, name: str, side: int = LONGEST_SIDE) -> tuple[Image, float]:
    """Like ``read_scaled``, for a file or its bytes, shrunk to ``side``. Messages call the photo ``name``."""
    try:
        if isinstance(source, Path) and source.stat().st_size > MAX_BYTES:
            cause = tr("{path} is larger than the limit of {most} MB for a photo.")
            raise RecognitionError(cause.format(path=name, most=MAX_BYTES // 10**6))
        with PIL.Image.open(
            source if isinstance(source, Path) else io.BytesIO(source), formats=_FORMATS
        ) as photo:
            if photo.width * photo.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            longest = max(photo.size)
            photo.thumbnail((side, side), PIL.Image.Resampling.BILINEAR, reducing_gap=1)
            PIL.ImageOps.exif_transpose(photo, in_place=True)
            return _bgr(photo), longest / max(photo.size)
    except PIL.Image.DecompressionBombError:
        cause = tr("{path} is past the limit of {most} megapixels.")
        raise RecognitionError(cause.format(path=name, most=MAX_PIXELS // 10**6)) from None
    except (OSError, ValueError, SyntaxError) as error:
        cause, remedy = tr("{path} cannot be read: it is damaged, or not a photo."), ""
        reason = getattr(error, "strerror", None)
        if Path(name).suffix.casefold() in _HEIC and "HEIF" not in _FORMATS:
            cause = tr("{path} cannot be read: it is in HEIC format.")
            remedy = tr("Save it as JPEG, or install Rollbook's heic extra.")
        elif reason:
            cause = tr("{path} cannot be read: {reason}.")
        raise RecognitionError(cause.format(path=name, reason=reason), remedy) from None


def _bgr(photo: PIL.Image.Image) -> Image:
    if photo.mode.startswith("I"):
        # Pillow would clip 16-bit grey instead of scaling it.
        photo = PIL.Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    elif photo.has_transparency_data:
        photo = PIL.Image.alpha_composite(PIL.Image.new("RGBA", photo.size, "white"), photo.convert("RGBA"))
    return cv2.cvtColor(np.asarray(photo if photo.mode == "RGB" else photo.convert("RGB")), cv2.COLOR_RGB2BGR)
