from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from recognition.errors import RecognitionError
from recognition.sources import photos
from tests.support.faces import photo

UPRIGHT = photo(2, 1)


def picture():
    return PIL.Image.fromarray(UPRIGHT[..., ::-1])


def turned_by_exif(path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    picture().transpose(PIL.Image.Transpose.ROTATE_90).save(path, "JPEG", exif=exif)


SAVED = {
    "turned.jpg": turned_by_exif,
    "UPPER.JPG": lambda path: picture().save(path),
    "Zoë 李.png": lambda path: picture().convert("RGBA").save(path),
    "print.jpg": lambda path: picture().convert("CMYK").save(path),
    "web.webp": lambda path: picture().save(path),
    "palette.gif": lambda path: picture().save(path),
    "scan.png": lambda path: PIL.Image.fromarray(UPRIGHT[..., 0].astype(np.uint16) * 257).save(path),
    "misnamed.jpg": lambda path: picture().save(path, "PNG"),
    "two pictures.jpg": lambda path: picture().save(path, "MPO", save_all=True, append_images=[picture()]),
}


@pytest.mark.parametrize("file", SAVED)
def test_any_saved_form_reads_as_the_clean_photo(tmp_path, file):
    SAVED[file](tmp_path / file)
    (path,) = photos.photos_in(tmp_path)
    assert np.abs(photos.read_photo(path).astype(int) - UPRIGHT).mean() < 2


def test_what_is_transparent_is_white(tmp_path):
    PIL.Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(tmp_path / "cut out.png")
    assert photos.read_photo(tmp_path / "cut out.png").min() == 255


def test_48_megapixels_are_reduced_and_say_by_how_much(tmp_path):
    picture().resize((8000, 6000), PIL.Image.Resampling.NEAREST).save(tmp_path / "phone.jpg")
    image, scale = photos.read_scaled(tmp_path / "phone.jpg")
    assert max(image.shape) <= photos.LONGEST_SIDE
    assert image.shape[1] * scale == pytest.approx(8000)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("size", [(12_000, 11_000), (20_000, 20_000)])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, size):
    (tmp_path / "huge.pgm").write_bytes(b"P5 %d %d 255 " % size)
    with pytest.raises(RecognitionError, match="limit of 120 megapixels"):
        photos.read_photo(tmp_path / "huge.pgm")


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(photos.MAX_BYTES + 1)
    with pytest.raises(RecognitionError, match="limit of 100 MB"):
        photos.read_photo(tmp_path / "huge.jpg")


@pytest.mark.parametrize("kept", [0, 10, 3000])
def test_a_damaged_photo_is_named(tmp_path, kept):
    path = tmp_path / "cut short.jpg"
    picture().save(path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(RecognitionError, match=r"cut short\.jpg cannot be read"):
        photos.read_photo(path)


def test_heic_without_its_extra_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "_FORMATS", ["JPEG"])
    (tmp_path / "IMG_1.HEIC").write_bytes(b"\0\0\0\x18ftypheic")
    with pytest.raises(RecognitionError, match="Save it as JPEG"):
        photos.read_photo(tmp_path / "IMG_1.HEIC")


def test_stray_files_are_passed_over_and_numbers_sort_as_numbers(tmp_path):
    for file in ("10.jpg", "9.jpg", "._9.jpg", ".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX/1.jpg"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    assert [path.relative_to(tmp_path) for path in photos.files_in(tmp_path)] == [
        Path("9.jpg"),
        Path("10.jpg"),
    ]
