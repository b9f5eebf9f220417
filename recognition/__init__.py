"""Frames in, identities out. Knows no database, no Qt and no names, only opaque labels."""

import os

# Windows takes many seconds to open a camera unless this is set before cv2 is imported.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
# OpenCV and FFmpeg would print a stream's address, password included, when it fails.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
