import functools

import pytest

from attendance.faces import models
from attendance.faces.bulk.enrol_folder import enrol_folder
from attendance.faces.enrolment import Consent
from attendance.faces.gallery import Gallery
from attendance.site import Site
from recognition.engines import networks, neural, yunet
from recognition.engines.loading import load_engine
from tests.support import faces


@pytest.fixture(scope="session", autouse=True)
def each_network_compiled_once():
    """Shares the real networks between tests, which otherwise spend a fifth of their time compiling them.

    Model files are still read and checked each time, and tests that start a process compile afresh.
    """
    shared = functools.cache(networks.Network)
    with pytest.MonkeyPatch.context() as patch:
        for module in (networks, neural, yunet):
            patch.setattr(module, "Network", shared)
        yield


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A closed data folder for each engine, with six people enrolled."""

    @functools.cache
    def make(name):
        folder = tmp_path_factory.mktemp(name)
        with Site(folder / "data", key_folder=folder / "keys") as site:
            if name == "neural":
                models.install(site, faces.MODELS)
            photos = faces.folder_of(folder / "photos", faces.ENROLLED)
            outcomes = list(enrol_folder(site, Gallery(site), photos, Consent("on record", "Sample faces")))
        assert [outcome.added for outcome in outcomes] == [5] * len(faces.ENROLLED)
        return folder / "data"

    return make


@pytest.fixture(scope="session")
def engines():
    return functools.cache(lambda name: load_engine(name, faces.MODELS))


@pytest.fixture(params=["neural", "basic"])
def name(request):
    return request.param


@pytest.fixture
def engine(engines, name):
    return engines(name)


@pytest.fixture
def enrolled(template, name, tmp_path):
    """A site with its gallery, on the data folder that the ``rollbook`` fixture uses."""
    faces.copy_site(template(name), tmp_path)
    with Site(tmp_path / "data") as site:
        yield site, Gallery(site)
