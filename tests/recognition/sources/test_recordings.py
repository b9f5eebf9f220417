"""Real video files, damaged and whole. Each frame shows its own number, so its true time is known."""

import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import cv2
import numpy as np
import pytest

from recognition.sources.recordings import read_recording
from tests.support import faces

FPS, FRAMES = 25, 200
H264 = "-pix_fmt yuv420p -c:v libx264 -preset veryfast -g 10"
FORMATS = {
    "mp4": f"{H264} -movflags +faststart",
    "mkv": H264,
    "ts": H264,
    "flv": H264,
    "avi": "-c:v mpeg4 -q:v 4 -g 10",
    "mpg": "-c:v mpeg2video -q:v 4 -g 10 -bf 2",
}
PAUSE = "-vf setpts=PTS+gte(N\\,103)*7200/TB -vsync passthrough"
every_format = pytest.mark.parametrize("kind", FORMATS)


@pytest.fixture
def film(tmp_path):
    if not shutil.which("ffmpeg") and not os.environ.get("CI"):
        pytest.skip("ffmpeg, which makes the files, is not installed")
    pixels = np.random.default_rng(0).integers(90, 130, (FRAMES, 120, 160), np.uint8)
    for number, image in enumerate(pixels):
        image[:32] = np.repeat([230 if number >> bit & 1 else 20 for bit in range(10)], 16)

    def make(kind, more=""):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.{kind}"
        command = f"ffmpeg -v error -f rawvideo -pix_fmt gray -s 160x120 -r {FPS} -i - {more} {FORMATS[kind]}"
        subprocess.run([*command.split(), path], input=pixels.tobytes(), check=True, capture_output=True)
        return path

    return make


def read(path, fps=None):
    """The times that the frames were given, the times that they show, and the warnings."""
    warnings = []
    frames = list(read_recording(path, fps, warnings.append))
    shown = [sum(int(f.image[16, bit * 16 + 8, 0] > 128) << bit for bit in range(10)) / FPS for f in frames]
    return [frame.seconds for frame in frames], shown, warnings


def spoil(path, first, last, filler=bytes):
    data = bytearray(path.read_bytes())
    first, last = int(len(data) * first), int(len(data) * last)
    data[first:last] = filler(last - first)
    path.write_bytes(data)
    return path


def cut(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2 | 1])
    return path


@every_format
@pytest.mark.parametrize("filler", [bytes, lambda size: np.random.default_rng(1).bytes(size)])
def test_a_hole_is_named_and_read_past_with_the_right_times(film, kind, filler):
    given, shown, warnings = read(spoil(film(kind), 0.3, 0.55, filler))
    assert shown[-1] == (FRAMES - 1) / FPS
    assert given == pytest.approx(shown, abs=0.3)
    assert ["no picture from 0:00:02 to 0:00:0" in warning for warning in warnings] == [True]


def test_frames_lost_in_a_hole_count_when_the_rate_is_given(film):
    given, shown, _ = read(spoil(film("mp4"), 0.3, 0.55), fps=FPS / 2)
    assert given[-1] == pytest.approx(2 * shown[-1], abs=0.3)


@every_format
@pytest.mark.parametrize("damage", [cut, lambda path: spoil(path, 0.5, 1)])
def test_a_file_that_ends_early_says_where(film, kind, damage):
    _, _, warnings = read(damage(film(kind)))
    assert ["last readable picture is at 0:00:04" in warning for warning in warnings] == [True]


@every_format
@pytest.mark.parametrize(
    "more", ["", "-f lavfi -t 14 -i sine", "-vf select=lt(n\\,50)+gt(n\\,120) -vsync vfr"]
)
def test_whole_files_with_long_sound_or_a_varying_rate_give_no_warning(film, kind, more):
    given, shown, warnings = read(film(kind, more))
    assert (warnings, shown[-1]) == ([], (FRAMES - 1) / FPS)
    assert given == pytest.approx(shown, abs=0.15)


@pytest.mark.parametrize("kind", ["mp4", "mkv", "ts"])
def test_a_pause_of_hours_is_followed(film, kind):
    given, shown, warnings = read(film(kind, PAUSE))
    assert (len(given), warnings) == (FRAMES, [])
    assert given == pytest.approx([at + 7200 * (at > 4.1) for at in shown], abs=0.05)


def test_a_pause_in_a_file_that_is_cut_short_loses_no_frame(film):
    path = film("mkv", PAUSE)
    path.write_bytes(path.read_bytes()[:-20_000])
    _, shown, _ = read(path)
    assert shown[:120] == [number / FPS for number in range(120)]


@pytest.mark.parametrize(
    ("stamps", "starts", "warned"),
    [((0, 7200, 3600), (0, 7200, 3600), 0), ((0, 0), (0, 8), 1), ((7200, 0), (0, 8), 1)],
)
def test_a_clock_that_goes_back_is_followed_only_into_a_pause(film, tmp_path, stamps, starts, warned):
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(film("ts", f"-output_ts_offset {stamp}").read_bytes() for stamp in stamps))
    given, _, warnings = read(path)
    assert given[::FRAMES] == pytest.approx(starts, abs=0.2)
    assert given[-FRAMES] < given[-FRAMES - 1]
    assert len(warnings) == warned


@pytest.mark.parametrize("name", ["neural"])
def test_people_after_a_hole_are_recorded_when_they_came(enrolled, rollbook, tmp_path):
    images = faces.visit(2) + [cv2.flip(faces.photo(14, 6), 0)] * 60 + faces.visit(4)
    path = spoil(faces.video(tmp_path / "door.avi", images), 0.3, 0.7)
    result = rollbook("watch", path, "--start", "2026-03-02T09:00Z", "--json")
    assert [(row["person_id"], row["time"][17:19]) for row in result.rows] == [("2", "00"), ("4", "08")]
    assert "is damaged" in result.err


@pytest.mark.parametrize("name", ["neural"])
def test_no_one_is_recorded_at_a_time_that_has_not_come(enrolled, rollbook, tmp_path):
    if not shutil.which("ffmpeg") and not os.environ.get("CI"):
        pytest.skip("ffmpeg, which makes the file, is not installed")
    first, path = faces.visit(2), tmp_path / "paused.mkv"
    whole = faces.video(tmp_path / "door.avi", first + faces.visit(4))
    pause = PAUSE.replace("103", str(len(first)))
    subprocess.run(["ffmpeg", "-i", whole, *f"{pause} {H264}".split(), path], check=True, capture_output=True)
    for hours, recorded in ((1, ["2"]), (3, ["2", "4"])):
        start = datetime.now(UTC) - timedelta(hours=hours)
        result = rollbook("watch", path, "--start", f"{start:%Y-%m-%dT%H:%MZ}", "--json")
        assert [row["person_id"] for row in result.rows] == recorded
        assert ("later than now" in result.err) == (hours == 1)
