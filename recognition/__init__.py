"""Finds and recognises faces in frames. It uses no database and no Qt, and knows people only by labels."""

import ctypes
import os
import sys


def _configure_opencv(name: str, value: str) -> None:
    """Sets one of OpenCV's environment variables, which it reads when it is imported."""
    os.environ[name] = value
    if sys.platform == "win32":
        # OpenCV's FFmpeg uses an older C library than Python does, which has its own copy of the environment.
        ctypes.cdll.msvcrt._wputenv(f"{name}={value}")


# OpenCV and FFmpeg would print a stream's address, password included, when it fails.
for _name, _quiet in (("OPENCV_LOG_LEVEL", "SILENT"), ("OPENCV_FFMPEG_LOGLEVEL", "-8")):
    _configure_opencv(_name, os.environ.get(_name, _quiet))
# "sortdts" makes FFmpeg read an AVI by its index, without which every frame after damage is timed too early.
# Any options here replace OpenCV's own, so its choice of TCP for streams is repeated.
_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_configure_opencv(_OPTIONS, f"fflags;+sortdts|{os.environ.get(_OPTIONS, 'rtsp_flags;prefer_tcp')}")
