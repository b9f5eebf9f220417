"""The usual OpenCV pipelines, as its own samples write them, and the same on OpenVINO."""

import cv2
import numpy as np

from benchmarks.support.common import MODELS
from recognition.engines import models
from recognition.engines.openvino_runtime import openvino

# OpenCV's own defaults.
SURE, SFACE_THRESHOLD = 0.9, 0.363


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


class OpenVinoYuNetSFace:
    """The same work on OpenVINO: one thread, compiled for the frame's size, at the precision that it chooses."""

    def __init__(self):
        self._aligner = cv2.FaceRecognizerSF.create(str(MODELS / models.SFACE.file), "")
        self._sface, self._detectors = self._compiled(models.SFACE, 112, 112), {}

    @staticmethod
    def _compiled(file, height, width):
        core = openvino.Core()
        model = core.read_model(MODELS / file.file)
        for unused in model.get_parameters()[1:]:
            model.remove_parameter(unused)
        model.reshape([1, 3, height, width])
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        options = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
        return core.compile_model(steps.build(), "CPU", options).create_infer_request()

    def detect(self, image):
        below, beside = (-side % 32 for side in image.shape[:2])
        padded = cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_CONSTANT)
        if padded.shape not in self._detectors:
            self._detectors[padded.shape] = self._compiled(models.YUNET, *padded.shape[:2])
        outputs = self._detectors[padded.shape].infer(padded[None], share_outputs=True).to_tuple()
        found = []
        for level, stride in enumerate((8, 16, 32)):
            is_face, is_object, boxes, marks = (output[0] for output in outputs[level::3])
            score = np.sqrt(is_face[:, 0] * is_object[:, 0])
            cells = np.flatnonzero(score >= SURE)
            corner = np.column_stack(np.divmod(cells, padded.shape[1] // stride)[::-1])
            sides = np.exp(boxes[cells, 2:])
            places = [corner + boxes[cells, :2] - sides / 2, sides, marks[cells] + np.tile(corner, 5)]
            found.append(np.column_stack([np.hstack(places) * stride, score[cells]]))
        faces = np.vstack(found).astype(np.float32)
        return [
            faces[row] for row in cv2.dnn.NMSBoxes(faces[:, :4].tolist(), faces[:, 14].tolist(), SURE, 0.3)
        ]

    def describe(self, image, face):
        crop = cv2.cvtColor(self._aligner.alignCrop(image, face), cv2.COLOR_BGR2RGB)
        features = self._sface.infer(crop[None])[0][0]
        return features / np.linalg.norm(features)

    __call__ = YuNetSFace.__call__


class HaarFaces:
    """Haar on the whole frame, and a cv2.face recogniser on every face. Needs OpenCV's contrib wheel."""

    def __init__(self, kind):
        if not hasattr(cv2, "face"):
            raise SystemExit(
                "This part needs opencv-contrib-python-headless: see docs/programmer/accuracy.md."
            )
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
