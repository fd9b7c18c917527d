"""The API as a script sees it."""

from django.test import Client

from marketplace import tokens


class Api:
    def __init__(self, user):
        self.token, self.secret = tokens.create(user, "Tests")
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"}, enforce_csrf_checks=True)

    def send(self, method, path, body=None):
        send = getattr(self.client, method)
        url = path if path.startswith("http") else f"/api/v1/{path}"
        return send(url) if method == "get" else send(url, body or {}, content_type="application/json")

    def call(self, method, path, body=None):
        response = self.send(method, path, body)
        assert response.status_code < 300, response.content
        return None if response.status_code == 204 else response.json()

    def get(self, path):
        return self.call("get", path)

    def post(self, path, /, **body):
        return self.call("post", path, body)

    def refusal(self, method, path, /, **body):
        response = self.send(method, path, body)
        return response.status_code, response.json()["code"]
