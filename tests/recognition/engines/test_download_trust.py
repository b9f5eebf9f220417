"""Downloading the models in an office that inspects TLS with a root certificate of its own."""

import functools
import http.server
import ipaddress
import ssl
import sys
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from recognition.engines import models
from recognition.errors import RecognitionError
from tests.support import faces
from tests.support.passive import only_from
from tests.support.systems import UNDER_WINE


def certificate(name, key, root_key, *extensions):
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer_name=x509.Name.from_rfc4514_string("CN=Office root"),
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=1),
    )
    for extension in extensions:
        builder = builder.add_extension(extension, critical=True)
    builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
    builder = builder.add_extension(
        x509.AuthorityKeyIdentifier.from_issuer_public_key(root_key.public_key()), False
    )
    return builder.sign(root_key, hashes.SHA256()).public_bytes(Encoding.PEM)


@pytest.fixture
def address(tmp_path, monkeypatch):
    """Where a loopback TLS server has the models. Its root is in root.pem, which nothing trusts yet."""
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    root_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs = x509.KeyUsage(
        *[False] * 5, key_cert_sign=True, crl_sign=True, encipher_only=False, decipher_only=False
    )
    (tmp_path / "root.pem").write_bytes(
        certificate("Office root", root_key, root_key, x509.BasicConstraints(True, None), signs)
    )
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    (tmp_path / "server.pem").write_bytes(
        certificate("127.0.0.1", key, root_key, loopback)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=faces.MODELS)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield f"https://127.0.0.1:{server.server_port}/{{file}}"
        server.shutdown()
        thread.join()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a root cannot be added for one process only")
def test_a_root_that_the_system_trusts_is_trusted(address, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    models.install(tmp_path / "models", only_from(address), lambda done, total: None)
    assert models.installed(tmp_path / "models")


def test_any_other_root_is_refused_and_the_message_says_why(address, tmp_path):
    # Wine 8 refuses it too, but through a call that it does not support, which hides the reason.
    with pytest.raises(RecognitionError, match="not be downloaded" if UNDER_WINE else "certificate"):
        models.install(tmp_path / "models", only_from(address), lambda done, total: None)
    assert not (tmp_path / "models").exists()
