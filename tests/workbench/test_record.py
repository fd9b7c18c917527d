import pytest
from django.urls import reverse

from marketplace.models import GoldAnswer, Role
from tests.best_of.crowd import best_of
from tests.workbench.pages import as_worker, work_url
from tests.world import Worker, make_admin, make_campaign, validators
from workflow import campaigns, gold, rulings, workers
from workflow.quality import filtering
from workflow.trust import audits

pytestmark = pytest.mark.django_db


def page(client, worker, name, **query):
    return client.get(reverse(f"workbench:{name}", args=[worker.campaign.pk]), query).text


def test_a_translator_reads_why_and_never_who(client):
    worker = Worker(make_campaign(votes_wanted=3), Role.TRANSLATOR)
    judges = validators(worker.campaign, 3)
    worker.translate("El tren sale de la puerta 1.")
    judges[0].vote(True)
    as_worker(client, worker)
    assert "1 person has checked it so far" in page(client, worker, "translations")

    judges[1].submit(judges[1].next(), is_yes=False, reason="Es un <autobús>")
    judges[2].submit(judges[2].next(), is_yes=False, reason="The meaning is different")
    shown = page(client, worker, "translations", status="rejected")
    assert "1 of 3" in shown and "Es un &lt;autobús&gt;" in shown and "You were still paid" in shown
    assert not any(judge.user.username in shown or judge.member.pseudonym in shown for judge in judges)
    assert "El tren" not in page(client, worker, "translations", status="accepted")
    client.cookies["django_language"] = "es"
    assert "El sentido es distinto" in page(client, worker, "translations")


def test_a_translation_that_was_passed_over_is_not_listed_as_waiting(client):
    worker = Worker(make_campaign(), Role.TRANSLATOR)
    rulings.correct(worker.translate("La primera, 1.").segment, "Otra.")
    worker.translate("La segunda, 2.")
    waiting = page(as_worker(client, worker), worker, "translations", status="pending")
    assert "La segunda" in waiting and "La primera" not in waiting


def test_no_browser_keeps_a_workers_pages_for_the_next_person(client):
    worker = Worker(make_campaign())
    own = [reverse(f"workbench:{name}", args=[worker.campaign.pk]) for name in ("record", "translations", "terms")]
    as_worker(client, worker)
    assert [url for url in ["/", *own] if "no-store" not in client.get(url).get("Cache-Control", "")] == []


def test_a_reviewers_note_is_kept_when_it_is_refused(client):
    worker = Worker(make_campaign())
    rulings.accept(worker.translate())
    sample = audits.draw(worker.campaign, "Reviewer", 1)
    url, note = reverse("workbench:audit", args=[sample.token, 1]), "x\r\n" * 500
    assert "too long</textarea>" in client.post(url, {"verdict": "no", "note": f"{note}too long"}).text
    client.post(url, {"verdict": "no", "note": note})
    assert sample.items.get().note == "x\n" * 500


def test_the_admins_reasons_reach_the_worker(client):
    worker = Worker(make_campaign(), Role.TRANSLATOR)
    rulings.reject(worker.translate(), reason="Too informal.")
    workers.suspend(worker.standing(), note="Please write to us.")
    as_worker(client, worker)
    assert "Too informal." in page(client, worker, "translations")
    record = page(client, worker, "record")
    assert "The admin suspended you." in record and "Please write to us." in record and "$0.01" in record


def test_a_contest_is_followed_to_its_end(client):
    # Under `best-of` every question is the admin's own, which can be corrected.
    worker = Worker(best_of(gold_units=8, quiz_size=4))
    worker.sit_quiz(misses=1)
    as_worker(client, worker)
    assert page(client, worker, "record").count("You did not pass the quiz, with 0 of 1 right.") == 1

    missed = GoldAnswer.objects.get()
    client.post(reverse("workbench:contest", args=[worker.campaign.pk, missed.lease.token]), {"reason": "Both work"})
    assert GoldAnswer.objects.get().contest_reason == "Both work"
    assert "waiting for the admin" in page(client, worker, "record")

    gold.correct(missed.gold, missed.given, "")
    record = page(client, worker, "record")
    assert "No longer counts against you" in record and "suspension was lifted" in record


def test_the_terms_are_shown_as_they_were_agreed(client):
    worker = Worker(make_campaign(consent_text="Paid weekly."))
    campaigns.change(worker.campaign, consent_text="Paid yearly.")
    assert "Paid weekly." in page(as_worker(client, worker), worker, "terms")


def test_a_filtered_translator_is_told(client):
    worker = Worker(make_campaign(), Role.TRANSLATOR)
    filtering.override(worker.standing(), "filter", make_admin())
    assert "What you have earned stays yours." in as_worker(client, worker).get(work_url(worker)).text
    assert "The admin stopped giving you translations." in page(client, worker, "record")
