"""A real OIDC provider on loopback."""

import base64
import hashlib
import threading
from contextlib import contextmanager

import flask
import oidc_provider_mock
import pytest
from werkzeug.serving import make_server


def _require_pkce(app):
    """The package ignores PKCE, so the check of RFC 7636 is added here."""
    challenges = set()

    @app.before_request
    def check():
        request = flask.request
        if request.path == "/oauth2/authorize":
            assert request.args["code_challenge_method"] == "S256"
            challenges.add(request.args["code_challenge"])
        if request.path == "/oauth2/token":
            digest = hashlib.sha256(request.form.get("code_verifier", "").encode()).digest()
            if base64.urlsafe_b64encode(digest).decode().rstrip("=") not in challenges:
                return {"error": "invalid_grant"}, 400
        return None


@contextmanager
def identity_provider():
    """Yields the server, with its `url`, the `tokens` it has issued, and `settings` for the console."""
    app = oidc_provider_mock.app()
    _require_pkce(app)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    server.url, server.tokens, server.broken = f"http://127.0.0.1:{server.server_port}", [], {}
    server.settings = {"CONSOLE_OIDC_ISSUER": f"{server.url}/", "CONSOLE_OIDC_CLIENT_ID": "console"}
    server.settings |= {"CONSOLE_OIDC_CLIENT_SECRET": "made-up", "CONSOLE_OIDC_NAME": "Example ID"}
    app.before_request(lambda: server.broken.get(flask.request.path))

    @app.after_request
    def note_tokens(response):
        if flask.request.path == "/oauth2/token" and response.is_json:
            server.tokens += [value for name, value in response.json.items() if name.endswith("_token")]
        return response

    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    with server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield server
        server.shutdown()
