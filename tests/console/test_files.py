import io
import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.workbench.pages import PHONE
from tests.world import make_admin, make_campaign
from workflow import importing, jobs
from workflow.importing import checking, previews, running


@pytest.fixture
def admin(db):
    return make_admin()


def upload(page, campaign, name, text, query=""):
    page.goto(reverse("console:files", args=[campaign.pk]) + query)
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "", "buffer": text.encode()})
    page.get_by_role("button", name="Upload and preview").click()


def test_upload_map_import_and_download(new_page):
    admin = make_admin()
    campaign = make_campaign(segments=0, launch=False, manager=admin)
    page = new_page(admin, **PHONE)
    upload(page, campaign, "phrases.csv", "Our phrases\n\nNr;Phrase;Topic\n007;<b>Stop</b>, please.;road\n8;Go.;rail\n")
    expect(page.get_by_role("alert")).to_contain_text("No column is known to hold the source")
    page.get_by_label("Source", exact=True).select_option("Nr")
    expect(page.get_by_role("button", name="Import 2 rows")).to_be_visible()
    page.get_by_label("Id", exact=True).select_option("Nr")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Source", exact=True).select_option("Phrase")
    expect(page.get_by_role("row").nth(1)).to_have_text("4 <b>Stop</b>, please. 007")
    assert page.get_by_role("region", name="The first rows").evaluate("e => getComputedStyle(e).overflowX") == "auto"
    assert_accessible(page)
    assert not campaign.segments.exists()
    page.get_by_role("button", name="Import 2 rows").click()
    expect(page.get_by_text("Added 2 segments from 2 rows.")).to_be_visible()

    upload(page, campaign, "gold.csv", "source,translation,answer\nHi.,Hola.,sí\n", "?kind=gold")
    page.get_by_role("button", name="Import 1 row").click()
    expect(page.get_by_text("Added 1 gold unit")).to_be_visible()

    page.goto(reverse("console:files", args=[campaign.pk]))
    assert_accessible(page)
    page.get_by_label("Include rows that are not accepted").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSONL").click()
    rows = [json.loads(line) for line in download.value.path().read_bytes().splitlines()]
    assert [(row["id"], row["Topic"]) for row in rows] == [("007", "road"), ("8", "rail")]


def test_a_large_import_shows_its_progress(new_page, monkeypatch):
    monkeypatch.setattr(running, "AT_ONCE_BYTES", 0)
    admin = make_admin()
    campaign = make_campaign(manager=admin)
    page = new_page(admin)
    upload(page, campaign, "more.txt", "One.\nTwo.\n")
    page.get_by_role("button", name="Import 2 rows").click()
    expect(page.get_by_text("The job runner is down")).to_be_visible()
    running._step(campaign.pk)
    expect(page.get_by_text("0 of 2 are stored")).to_be_visible()
    assert_accessible(page)
    cookies = page.context.cookies()
    page.context.clear_cookies()
    expect(page.get_by_role("heading", name="Welcome back")).to_be_visible()
    page.context.add_cookies(cookies)
    page.reload()
    jobs.run_waiting()
    expect(page.get_by_text("Added 2 segments from 2 rows.")).to_be_visible()


def test_an_error_past_the_preview_leads_back_to_it(client, admin, monkeypatch):
    monkeypatch.setattr(previews, "ROWS_CHECKED", 1)
    monkeypatch.setattr(checking, "BATCH_ROWS", 5)
    campaign = make_campaign(segments=0, launch=False, manager=admin)
    text = "id,source\n" + "".join(f"{number % 20},Text {number}.\n" for number in range(21))
    record = importing.upload(campaign, io.BytesIO(text.encode()), "file.csv")
    client.force_login(admin)
    address = reverse("console:import", args=[campaign.pk, record.pk])
    assert "Check and import" in client.get(address).text
    unchanged = {"kind": "segments", "initial-kind": "segments"}
    assert "Row 22: The id “0” is also in row 2" in client.post(address, unchanged | {"start": ""}, follow=True).text
    assert not campaign.segments.exists()
    client.post(address, {"retry": ""})
    client.post(address, unchanged | {"id": "", "initial-id": "id"})
    client.post(address, unchanged | {"start": ""})
    assert campaign.segments.count() == 21


@pytest.mark.parametrize("content", [b'{"\\ud800": "\\u0000"}', b"PK\x03\x04", b'{"source": "\\ud800"}', b"\n"])
def test_a_broken_upload_is_explained(client, admin, content):
    campaign = make_campaign(manager=admin)
    client.force_login(admin)
    file = io.BytesIO(content)
    file.name = "file.jsonl"
    page = client.post(reverse("console:files", args=[campaign.pk]), {"file": file, "kind": "segments"}, follow=True)
    assert page.context["preview"].error
