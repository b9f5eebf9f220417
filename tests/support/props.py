"""Simulated cameras, and photos held up to them."""

import cv2
import numpy as np


def held_up(photo, degrees, *, shift=(0, 0), zoom=1.0, roll=0.0, bend=0.0, crease=None):
    """The photo turned about its vertical axis, seen in perspective from three photo widths away.

    With ``bend``, each half is folded back that many degrees from the column ``crease``, like a mask.
    """
    height, width = photo.shape[:2]
    crease = width / 2 if crease is None else crease
    distance = 3 * width
    spin = cv2.getRotationMatrix2D((0, 0), roll, zoom)[:, :2]
    frame = np.full_like(photo, 128)
    halves = [(0, -bend), (width, bend)]
    # The farther half first, so that the nearer one hides it.
    for edge, fold in halves if degrees < 0 else halves[::-1]:
        corners = np.array([[crease, 0], [edge, 0], [edge, height], [crease, height]], np.float32)
        angle = np.radians(degrees + fold)
        if np.cos(angle) < 0.05:
            continue
        along = corners[:, 0] - crease
        points = np.column_stack([along * np.cos(angle), corners[:, 1] - height / 2])
        points *= (distance / (distance + along * np.sin(angle)))[:, None]
        points = points @ spin.T + np.add((crease, height / 2), shift)
        matrix = cv2.getPerspectiveTransform(corners, points.astype(np.float32))
        mask = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), np.rint(points).astype(np.int32), 1)
        cv2.copyTo(
            cv2.warpPerspective(photo, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE), mask, frame
        )
    return frame


def filmed(photo, random, frames, size=None):
    """A still as a camera would see a person: swaying, nearing, with changing exposure and sensor noise."""
    height, width = photo.shape[:2]
    size = size or (width, height)
    place = random.normal(0, (4, 4, 0.03, 2, 0.06))
    for _ in range(frames):
        place += random.normal(0, (1.5, 1.5, 0.008, 0.7, 0.01))
        x, y, zoom, roll, gain = place
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1 + zoom)
        matrix[:, 2] += (x + (size[0] - width) / 2, y + (size[1] - height) / 2)
        yield noisy(cv2.warpAffine(photo, matrix, size, borderValue=(90, 90, 90)), random, gain=1 + gain)


# Drawing fresh noise for every frame would take longer than recognising it.
_NOISE = (np.random.default_rng(0).standard_normal((800, 1400, 3), np.float32) * 3).round().astype(np.int8)


def noisy(image, random, gain=1.0):
    """With noise of 3 grey levels, as from a webcam indoors."""
    height, width = image.shape[:2]
    top, left = (
        random.integers(have - need + 1) for have, need in zip(_NOISE.shape, (height, width), strict=False)
    )
    return cv2.addWeighted(
        image, gain, _NOISE[top : top + height, left : left + width], 1, 0, dtype=cv2.CV_8U
    )


def dim_and_small(photo, scale, random):
    """Not the recipe used in fitting: the whole photo blurred and shrunk, with a gamma, shot noise and JPEG."""
    small = cv2.resize(cv2.GaussianBlur(photo, (0, 0), 0.35 / scale), None, fx=scale, fy=scale)
    dim = np.clip(random.poisson(255 * (small / 255) ** 1.2 * 0.45 * 4) / 4, 0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", dim, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)


def paste(image, picture, x, y, side):
    """Draws a square picture with soft edges, centred on (x, y)."""
    side = int(side)
    left, top = int(x - side / 2), int(y - side / 2)
    edge = np.minimum(np.minimum(np.arange(side), np.arange(side)[::-1]) / (0.1 * side), 1).astype(np.float32)
    rows = slice(max(-top, 0), max(min(side, len(image) - top), 0))
    columns = slice(max(-left, 0), max(min(side, image.shape[1] - left), 0))
    alpha = np.outer(edge[rows], edge[columns])
    if alpha.size:
        behind = image[top + rows.start : top + rows.stop, left + columns.start : left + columns.stop]
        drawn = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)[rows, columns]
        behind[:] = cv2.blendLinear(drawn, behind, alpha, 1 - alpha)
