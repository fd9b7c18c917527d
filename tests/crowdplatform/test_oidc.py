"""Signing in through OpenID Connect, against a small provider on loopback."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.urls import reverse

from crowdplatform import admins
from marketplace import people
from marketplace.models import User
from tests.site import serving, visitor
from tests.world import make_campaign

CLIENT = {"client_id": "crowd", "client_secret": "hush"}
PERSON = {"sub": "42", "preferred_username": "ada", "email": "ada@example.org", "email_verified": True}


class Provider(BaseHTTPRequestHandler):
    """Takes every visitor for PERSON, and checks the client's secret and PKCE proof."""

    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path == "/.well-known/openid-configuration":
            endpoints = {f"{name}_endpoint": f"{issuer}/{name}" for name in ("authorization", "token", "userinfo")}
            self.reply(200, {"issuer": issuer, "jwks_uri": f"{issuer}/keys", **endpoints})
        elif url.path == "/authorization":
            self.server.asked = asked = dict(parse_qsl(url.query))
            self.reply(302, {}, Location=f"{asked['redirect_uri']}?{urlencode({'code': 'c', 'state': asked['state']})}")
        elif url.path == "/userinfo" and self.headers["Authorization"] == "Bearer access":
            self.reply(200, PERSON)
        else:
            self.reply(404, {})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        if not CLIENT.items() <= form.items() or proof.decode() != self.server.asked["code_challenge"]:
            return self.reply(400, {"error": "invalid_grant"})
        claims = {"iss": self.server.issuer, "aud": self.server.audience, "sub": "42", "exp": time.time() + 60}
        token = jwt.encode(claims, rsa.generate_private_key(65537, 2048), "RS256")
        return self.reply(200, {"access_token": "access", "token_type": "Bearer", "id_token": token})

    def reply(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer, server.audience = f"http://127.0.0.1:{server.server_port}", CLIENT["client_id"]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_invited_sign_up_and_in_through_the_provider(provider, site_env, tmp_path):
    env = {
        **site_env,
        "CROWDPLATFORM_OIDC_ISSUER": provider.issuer,
        "CROWDPLATFORM_OIDC_CLIENT_ID": CLIENT["client_id"],
        "CROWDPLATFORM_OIDC_CLIENT_SECRET": CLIENT["client_secret"],
        "CROWDPLATFORM_OIDC_NAME": "Campus account",
        "no_proxy": "127.0.0.1",
    }
    with serving(env, tmp_path, "--only", "web", "--workers", "1") as node:

        def sign_in(next_path):
            browser = visitor()
            browser.get(f"{node.url}/accounts/oidc/sso/login/", params={"next": next_path})
            return browser.get(f"{node.url}/accounts/email/", allow_redirects=False).status_code == 200

        invitation = reverse("workbench:join", args=[people.invite(make_campaign(), ["translator"]).token])
        for page in ("/accounts/login/", invitation):
            assert "Campus account" in visitor().get(node.url + page).text

        assert not sign_in("/")
        assert not sign_in(admins.new_admin_link().replace("/admin/", "/admin/x"))
        provider.audience = "another client"
        assert not sign_in(invitation)
        assert not User.objects.filter(username="ada").exists()

        provider.audience = CLIENT["client_id"]
        assert sign_in(invitation)
        assert sign_in("/")
        assert not User.objects.get(username="ada").has_usable_password()
        assert len(User.objects.get(username="ada").browser) == 32
