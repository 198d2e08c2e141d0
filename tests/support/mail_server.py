"""A real SMTP server on loopback, which wants TLS and a password."""

import email
import email.policy
import ssl
import subprocess
from contextlib import contextmanager

from support.needs import need

need("aiosmtpd", "openssl")

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from support.project import free_port

PASSWORD = "open sesame"


def parsed(data):
    message = email.message_from_bytes(data.replace(b"\r\n", b"\n"), policy=email.policy.default)
    assert not message.defects
    return message


class Inbox:
    def __init__(self):
        self.envelopes = []

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    def last(self):
        return parsed(self.envelopes[-1].content)


def check_login(server, session, envelope, mechanism, data):
    right = (data.login, data.password) == (b"tester", PASSWORD.encode())
    return AuthResult(success=right, handled=False)


@contextmanager
def mail_server(folder, tls=True):
    """Gives its inbox, whose `settings` are the lines for [daily]."""
    need("SMTP")
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
        + ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
        + ["-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    guards = dict(tls_context=context, require_starttls=True, auth_required=True) if tls else {}
    inbox, port = Inbox(), free_port()
    server = Controller(
        inbox, "127.0.0.1", port, server_hostname="test", authenticator=check_login, **guards
    )
    inbox.settings = (
        'to = ["team@example.org", "lead@example.org"]\nuser = "tester"\n'
        f'smtp = "smtp://127.0.0.1:{port}"\nca-file = "{certificate}"\n'
    )
    server.start()
    try:
        yield inbox
    finally:
        server.stop()
