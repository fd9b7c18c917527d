import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

pytestmark = pytest.mark.django_db

FORM = "application/x-www-form-urlencoded"


def test_nul_is_refused_wherever_it_is(client):
    responses = [
        client.get("/site/admin/a%00b/"),
        client.get("/accounts/login/?next=%00"),
        client.get("/accounts/login/", HTTP_COOKIE=r'sessionid="abcdefgh\000"'),
        client.post("/accounts/login/", {"login": "a\0"}),
        client.post("/accounts/login/", "login=a%00", content_type=FORM),
        client.post("/api/v1/", json.dumps({"text": ["\\\0"]}), content_type="application/json"),
    ]
    assert [(response.status_code, "NUL" in response.text) for response in responses] == [(400, True)] * 6
    assert responses[-1].json()["code"] == "nul_character"


def test_text_about_nul_and_files_with_it_pass(client):
    sheet = SimpleUploadedFile("sentences.txt", "Hello".encode("utf-16"))
    assert client.post("/accounts/login/", {"login": "%00", "file": sheet}).status_code == 200
    assert client.post("/api/nowhere/", json.dumps("\\u0000"), content_type="application/json").status_code == 404


def test_an_oversized_body_is_refused_with_the_limit(client, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.MAX_UPLOAD_BYTES = 1024, 4096
    refusals = {
        "1.0\xa0KB": [
            client.post("/accounts/login/", "login=" + "a" * 2000, content_type=FORM),
            client.post("/accounts/login/", {"login": "a" * 2000}),
        ],
        "4.0\xa0KB": [client.post("/accounts/login/", {"file": SimpleUploadedFile("a.txt", b"a" * 5000)})],
        "too many fields": [client.get("/accounts/login/", {"a": ["b"] * 1001})],
    }
    for words, responses in refusals.items():
        assert all(response.status_code == 413 and words in response.text for response in responses)
    assert client.post("/accounts/login/", {"file": SimpleUploadedFile("a.txt", b"a" * 2000)}).status_code == 200


def test_a_body_of_unknown_length_is_not_taken_for_an_empty_one(client):
    assert client.generic("POST", "/accounts/login/", HTTP_TRANSFER_ENCODING="chunked").status_code == 411


def test_an_unknown_host_is_told_which_setting_to_change(client):
    response = client.get("/accounts/login/", HTTP_HOST="crowd.example.org")
    assert response.status_code == 400
    assert "CROWDPLATFORM_URL" in response.text


@pytest.mark.parametrize("cookie", ["", "sessionid=read-by-a-middleware"])
def test_a_database_that_is_down_asks_for_a_retry(client, cookie):
    client.raise_request_exception = False

    def refuse(*arguments):
        raise OperationalError("the server closed the connection")

    with connection.execute_wrapper(refuse):
        response = client.get("/healthz", HTTP_COOKIE=cookie)
    assert (response.status_code, response["Retry-After"]) == (503, "2")


def test_pages_carry_a_strict_content_security_policy(client):
    policy = client.get("/accounts/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
