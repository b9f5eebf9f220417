"""The usual OpenCV pipelines, as its own samples write them."""

import cv2
import numpy as np

from benchmarks.support.common import MODELS
from recognition.engines import models

SFACE_THRESHOLD = 0.363


class YuNetSFace:
    """YuNet on the whole frame and SFace on every face."""

    def __init__(self):
        self._detector = cv2.FaceDetectorYN.create(str(MODELS / models.YUNET.file), "", (320, 320))
        self._recogniser = cv2.FaceRecognizerSF.create(str(MODELS / models.SFACE.file), "")

    def detect(self, image):
        self._detector.setInputSize(image.shape[1::-1])
        faces = self._detector.detect(image)[1]
        return [] if faces is None else list(faces)

    def describe(self, image, face):
        features = self._recogniser.feature(self._recogniser.alignCrop(image, face))[0]
        return features / np.linalg.norm(features)

    def __call__(self, image):
        return [(face[:4], self.describe(image, face)) for face in self.detect(image)]


class HaarFaces:
    """Haar on the whole frame, and a cv2.face recogniser on every face. Needs OpenCV's contrib wheel."""

    def __init__(self, kind):
        if not hasattr(cv2, "face"):
            raise SystemExit("This part needs opencv-contrib-python-headless: see docs/accuracy.md.")
        self._cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
        self._recogniser = getattr(cv2.face, f"{kind}FaceRecognizer").create()

    def crops(self, image):
        """The largest first."""
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        boxes = sorted(
            self._cascade.detectMultiScale(grey, 1.1, 5, minSize=(30, 30)), key=lambda box: -box[2]
        )
        return [cv2.equalizeHist(cv2.resize(grey[y : y + h, x : x + w], (100, 100))) for x, y, w, h in boxes]

    def train(self, crops, labels):
        self._recogniser.train(crops, np.array(labels))

    def name(self, crop):
        return self._recogniser.predict(crop)[0]

    def __call__(self, image):
        return [self.name(crop) for crop in self.crops(image)]
