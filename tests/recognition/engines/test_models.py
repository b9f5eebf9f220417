import functools
import http.server
import shutil
import socket
import threading

import cv2
import numpy as np
import pytest

from attendance.faces import models as site_models
from attendance.faces.gallery import Gallery
from attendance.site import Site
from recognition.engines import models
from recognition.engines.engine import find_faces
from recognition.errors import RecognitionError
from tests.support import faces
from tests.support.passive import only_from, stand_ins


@pytest.fixture
def hub(tmp_path):
    """A loopback server with a good copy of the models, and a copy in which one byte is wrong."""
    for copy in ("good", "bad"):
        shutil.copytree(faces.MODELS, tmp_path / "hub" / copy)
    with (tmp_path / "hub/bad" / models.SFACE.file).open("r+b") as file:
        file.write(b"x")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield lambda copy: f"http://127.0.0.1:{server.server_port}/{copy}/{{file}}"
        server.shutdown()
        thread.join()


def test_a_download_shows_progress_and_falls_back_to_the_second_source(hub, tmp_path):
    shares = []
    models.install(
        tmp_path / "models",
        only_from(hub("gone"), hub("good")),
        lambda done, total: shares.append(done / total),
    )
    assert models.installed(tmp_path / "models")
    assert len(list((tmp_path / "models").iterdir())) == 2
    assert len(set(shares)) > 50 and shares[-1] == 1


@pytest.mark.parametrize(("copy", "message"), [("gone", "internet connection"), ("bad", "wrong checksum")])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(
    hub, rollbook, monkeypatch, tmp_path, copy, message
):
    monkeypatch.setattr(models, "SOURCES", only_from(hub(copy)))
    error = rollbook("models", "install", code=1).err
    assert message in error and "from a folder" in error
    assert not (tmp_path / "data/models").exists()


def test_a_folder_is_checked_too(hub, tmp_path):
    with pytest.raises(RecognitionError, match="checksum is wrong"):
        models.install(tmp_path / "models", tmp_path / "hub/bad", print)
    with pytest.raises(RecognitionError, match="does not hold"):
        models.install(tmp_path / "models", tmp_path / "nowhere", print)
    assert not (tmp_path / "models").exists()


def files_in(site):
    return sorted(path.name for path in (site.folder / "models").iterdir())


@pytest.mark.parametrize("by_download", [True, False])
def test_the_photo_check_installs_with_the_models(hub, site, rollbook, monkeypatch, tmp_path, by_download):
    source = stand_ins(tmp_path / "hub/good", monkeypatch)
    monkeypatch.setattr(models, "SOURCES", only_from(hub("good")))
    told = rollbook("models", "install", *([] if by_download else ["--from", source])).err
    assert "photo check" not in told and len(files_in(site)) == 4
    assert {row["check"]: row["state"] for row in rollbook("doctor", "--json").rows}["photo check"] == "ok"


@pytest.mark.parametrize("by_download", [True, False])
@pytest.mark.parametrize("fault", ["absent", "damaged"])
def test_the_face_models_install_without_the_photo_check_which_can_come_later(
    hub, site, rollbook, monkeypatch, tmp_path, by_download, fault
):
    source, later = (stand_ins(tmp_path / "hub" / copy, monkeypatch) for copy in ("good", "later"))
    spoilt = source / models.PASSIVE[1].file
    spoilt.unlink() if fault == "absent" else spoilt.write_bytes(b"<html>")

    def install(folder):
        monkeypatch.setattr(models, "SOURCES", only_from(hub(folder.name)))
        return rollbook("models", "install", *([] if by_download else ["--from", folder])).err

    told = install(source)
    assert "neural engine" in told and "photo check was not installed" in told and spoilt.name in told
    assert files_in(site) == sorted(model.file for model in models.MODELS)
    assert "The photo check is not installed" in rollbook("doctor").out
    assert "photo check" not in install(later) and len(files_in(site)) == 4


def test_a_folder_with_no_model_is_refused_even_when_all_are_installed(site, rollbook, monkeypatch, tmp_path):
    shutil.copytree(faces.MODELS, stand_ins(site.folder / "models", monkeypatch), dirs_exist_ok=True)
    assert "does not hold" in rollbook("models", "install", "--from", tmp_path / "nowhere", code=1).err


def test_a_damaged_photo_check_is_named_stops_nothing_and_is_mended_by_installing(
    template, rollbook, monkeypatch, tmp_path
):
    faces.copy_site(template("neural"), tmp_path)
    damaged = stand_ins(tmp_path / "data/models", monkeypatch) / models.PASSIVE[0].file
    damaged.write_bytes(damaged.read_bytes()[::-1])
    (found,) = [row for row in rollbook("doctor", "--json").rows if row["check"] == "photo check"]
    assert found["state"] == "warning" and f"{damaged.name} is damaged" in found["message"]
    with Site(tmp_path / "data") as site:
        gallery = Gallery(site)
        assert gallery.serving.passive is None
        assert faces.recorded(faces.watch(site, gallery, faces.visit(2))) == ["2"]
        assert site_models.install(site, stand_ins(tmp_path / "fresh", monkeypatch)) is None
        assert gallery.serving.passive is not None


def test_installing_later_upgrades_everyone(template, rollbook, tmp_path):
    faces.copy_site(template("basic"), tmp_path)
    probes = faces.folder_of(tmp_path / "probes", faces.ENROLLED, [9])
    assert "basic engine" in rollbook("identify", probes).err
    rollbook("models", "install", "--from", faces.MODELS)
    result = rollbook("identify", probes, "--json")
    assert "basic engine" not in result.err
    assert [(row["result"], row["person_id"]) for row in result.rows] == [
        ("match", str(n)) for n in faces.ENROLLED
    ]


def test_an_upgrade_resumes_and_the_old_engine_serves_meanwhile(template, tmp_path):
    faces.copy_site(template("basic"), tmp_path)

    def stop(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with Site(tmp_path / "data") as site:
        site_models.install(site, faces.MODELS)
        with pytest.raises(KeyboardInterrupt):
            Gallery(site).update(stop)
        gallery, totals = Gallery(site), set()
        assert faces.recorded(faces.watch(site, gallery, faces.visit(2))) == ["2"]
        assert gallery.serving.engine.name == "basic"
        assert gallery.update(lambda done, total: totals.add(total)).engine.name == "neural"
        assert totals == {len(faces.ENROLLED) - 2}


def test_our_runtime_agrees_with_opencv(engines):
    engine, image = engines("neural"), faces.photo(2, 1)
    (face,) = find_faces(engine.detector, image)
    theirs = cv2.FaceRecognizerSF.create(str(faces.MODELS / models.SFACE.file), "")
    row = np.array([0, 0, 0, 0, *face.landmarks.ravel(), 1], np.float32)
    features = theirs.feature(theirs.alignCrop(image, row))[0]
    assert engine.describe(image, face) @ features / np.linalg.norm(features) > 0.98


def test_watch_mentions_a_missing_photo_check_only_at_a_live_camera(template, rollbook, tmp_path):
    faces.copy_site(template("neural"), tmp_path)
    film = faces.video(tmp_path / "empty.avi", [faces.EMPTY] * 2)
    assert "photo check" not in rollbook("watch", film, "--start", "2026-03-02T09:00").err
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        told = rollbook("watch", f"http://127.0.0.1:{ours.getsockname()[1]}/", code=1).err
    assert "The photo check is not installed" in told and "rollbook models install" in told
