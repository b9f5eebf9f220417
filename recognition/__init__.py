"""Frames in, identities out. Knows no database, no Qt and no names, only opaque labels."""

import os

# Windows takes many seconds to open a camera unless this is set before cv2 is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# OpenCV and FFmpeg would print a stream's address, password included, when it fails.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# "sortdts" makes FFmpeg read an AVI by its index, without which every frame after damage is timed too early.
# Any options here replace OpenCV's own, so its choice of TCP for streams is repeated.
_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
os.environ[_OPTIONS] = f"fflags;+sortdts|{os.environ.get(_OPTIONS, 'rtsp_flags;prefer_tcp')}"
