"""An admin's decisions about segments, gold and workers, through the pages."""

import re

import pytest

from console.paging import PAGE_SIZE
from marketplace import budget
from marketplace.models import Role, Segment
from tests.api.client import Api
from tests.best_of.crowd import Ranker, write
from tests.console.scenes import URDU, Console, add_model, busy_campaign, console
from tests.world import Worker, validators
from workflow import bulk_rulings, gold, jobs, work
from workflow.generated_gold import Material

pytestmark = pytest.mark.django_db


def found(pages, **query):
    return [segment.external_id for segment in pages.get("segments", **query).context["page"].rows]


def test_paging_reaches_every_segment_once_in_both_directions(client):
    pages = console(client, segments=2 * PAGE_SIZE + 1)
    seen = [pages.get("segments").context["page"]]
    while seen[-1].after:
        seen.append(pages.get("segments", after=seen[-1].after).context["page"])
    assert [row for page in seen for row in page.rows] == list(pages.campaign.segments.order_by("pk"))
    assert [pages.get("segments", before=page.before).context["page"] for page in seen[1:]] == seen[:-1]


def test_a_page_whose_rows_have_all_been_decided_gives_way_to_the_first(client):
    pages = console(client, segments=2)
    first, last = pages.campaign.segments.order_by("pk")
    pages.post("rule", ruling="drop", segment=last.pk)
    assert found(pages, status="waiting", after=first.pk) == ["1"]


def test_search_and_filters(client):
    pages = console(client, segments=12)
    translator = Worker(pages.campaign, Role.TRANSLATOR)
    translator.translate("El camión sale de la puerta 1.")
    translator.skip(translator.next(), "Cut off")
    assert found(pages, q="GATE 11") == ["11"]
    assert found(pages, q="camio\u0301n") == found(pages, worker=translator.member.pk) == ["1"]
    assert found(pages, q="CAMIÓN") == ["1"]
    assert found(pages, q="%") == []
    assert found(pages, status="flagged") == ["2"]
    assert found(pages, status="in-progress") == found(pages, status="unreachable") == ["1"]
    assert found(pages, status="stuck") == ["2"]
    assert found(pages, status="waiting", q="gate 1") == ["10", "11", "12"]
    pages.post("rule", query="?status=flagged", ruling="drop", scope="matching")
    assert (found(pages, status="flagged"), found(pages, status="dropped")) == ([], ["2"])


def test_bulk_actions_pass_over_what_they_do_not_apply_to(client):
    pages = Console(client, busy_campaign())
    stuck = list(pages.campaign.segments.filter(status="stuck"))
    waiting = pages.campaign.segments.last()
    assert "Accepted 2 segments." in pages.post("rule", ruling="accept", segment=[s.pk for s in [*stuck, waiting]]).text
    assert [segment.translations.get(chosen=True).text for segment in stuck] == [URDU, URDU]
    assert "nothing was changed" in pages.post("rule", ruling="reopen", segment=waiting.pk).text
    assert "Tick the segments" in pages.post("rule", ruling="drop").text
    pages.post("rule", ruling="close-flags", scope="matching")
    assert found(pages, status="flagged") == []


def test_bulk_actions_respect_gold_and_the_admins_own_rejections(client, monkeypatch):
    monkeypatch.setattr(bulk_rulings, "LIMIT", 1)
    pages = console(client, segments=3)
    translator = Worker(pages.campaign, Role.TRANSLATOR)
    right, other, wrong = (translator.translate() for _ in range(3))
    pages.post("make_gold", right.pk, is_right="yes")
    pages.post("make_gold", wrong.pk, is_right="no")
    assert "Accepted 1 segment." in pages.post("rule", ruling="accept", scope="matching").text
    page = pages.post("rule", ruling="reopen", scope="matching").text
    assert "Reopened 1 segment." in page and "1 segment could not be changed" in page
    assert found(pages, status="in-progress") == [other.segment.external_id, wrong.segment.external_id]
    assert "Retire the gold unit first" in pages.post("rule", ruling="reopen", segment=right.segment_id).text


def test_a_bulk_action_on_all_found_goes_on_where_it_stopped(client, monkeypatch):
    monkeypatch.setattr(bulk_rulings, "LIMIT", 3)
    pages = console(client, segments=12)
    assert "Do it again" in pages.post("rule", query="?q=gate+1", ruling="drop", scope="matching").text
    assert "Do it again" not in pages.post("rule", query="?q=gate+1", ruling="drop", scope="matching").text
    assert found(pages, status="dropped") == ["1", "10", "11", "12"]


def test_a_segments_page_tells_its_story_and_logs_the_admins_part(client):
    pages = console(client, segments=1, votes_wanted=1)
    first = Worker(pages.campaign, Role.TRANSLATOR).translate("El autobús sale de la puerta 9.")
    (validator,) = validators(pages.campaign, 1)
    validator.submit(validator.next(), is_yes=False, reason="<i>Wrong gate</i>")
    pages.post("suspend", validator.member.pk, "validator")
    story = pages.get("segment", first.segment_id).text
    for told in ("puerta 9", "&lt;i&gt;Wrong gate", "A number in the original", "$0.012", "does not count"):
        assert told in story
    assert "Write a translation first" in pages.post("segment", first.segment_id, text="\u200b").text
    pages.post("segment", first.segment_id, text="El autobús sale de la puerta 1.")
    assert first.segment.translations.get(chosen=True).origin == "admin"
    pages.post("accept", first.pk)
    assert first.segment.translations.get(chosen=True) == first
    pages.post("reject", first.pk)
    titles = [entry.title for entry in pages.get("segment", first.segment_id).context["entries"]]
    assert titles == ["Translation rejected", "Segment accepted", "Segment corrected"]


def test_the_pilots_translations_become_gold(client):
    pages = console(client, launch=False, segments=2, quiz_size=2, pilot_size=2)
    pages.post("start_pilot")
    translator = Worker(pages.campaign, Role.TRANSLATOR)
    right, wrong = translator.translate(), translator.translate()
    assert "Resume the pilot" in pages.post("pause").text
    assert "Label 2 translations" in pages.post("start_pilot").text and pages.campaign.status == "pilot"
    pages.post("make_gold", right.pk, is_right="yes")
    pages.post("make_gold", wrong.pk, is_right="no", reason="Wrong gate")
    assert "Nothing to label" in pages.get("label").text
    assert list(pages.campaign.gold_units.order_by("pk").values_list("answer", "reason")) == [
        ("yes", ""),
        ("no", "Wrong gate"),
    ]
    assert Segment.objects.get(pk=right.segment_id).status == "accepted"
    assert "The campaign is running" in pages.post("launch").text


def test_gold_is_written_corrected_and_retired(client):
    pages = console(client)
    pair = {"source": "A cat.", "translation": "Un ganso.", "is_right": "yes"}
    pages.post("add_gold", **pair)
    assert "already in the gold" in pages.post("add_gold", **pair).text
    unit = pages.campaign.gold_units.get()
    pages.post("gold_unit", unit.pk, answer="no", reason="That is a goose.")
    assert "0 right and 1 wrong" in pages.get("gold").text
    pages.post("retire", unit.pk)
    assert "Un ganso." not in pages.get("gold").text and "Un ganso." in pages.get("gold", show="retired").text


def test_a_flag_on_hidden_gold_reaches_the_admin(client, monkeypatch):
    monkeypatch.setattr(Material, "unit", lambda *_: None)
    pages = console(client, gold_units=4, quiz_size=0, vote_gold_percent=100, translation_gold_percent=0)
    Worker(pages.campaign, Role.TRANSLATOR).translate()
    (validator,) = validators(pages.campaign, 1)
    validator.skip(validator.next(), "Makes no sense")
    assert "1 gold unit flagged" in pages.get("overview").text
    (unit,) = pages.get("gold", show="flagged").context["page"].rows
    assert "Makes no sense" in pages.get("gold_unit", unit.pk).text
    assert "gold unit flagged" not in pages.post("retire", unit.pk).text

    task = validator.next()
    other = validator.member.leases.get(token=task.lease).gold
    pages.post("retire", other.pk)
    validator.skip(task, "Nor does this")
    assert "Keep it retired" in pages.get("gold_unit", other.pk).text
    assert "gold unit flagged" not in pages.post("retire", other.pk).text


def test_a_contested_control_says_which_translation_the_ranker_chose(client):
    pages = console(client, method="best-of", max_translations=2, rank_every_segment=True, quiz_size=1, segments=1)
    gold.add(pages.campaign, [gold.control("Good.", "bien", ["mal", "peor"])])
    ranker = Ranker(pages.campaign)
    write(pages.campaign, "uno", "dos")
    jobs.run_waiting()
    task = ranker.next()
    ranker.pick("peor")
    work.contest(ranker.user, pages.campaign.pk, task.lease, "Mine is better")
    page = pages.get("gold_health").text
    assert "chose number 3" in page and re.search("<ol><li>.*bien.*mal.*peor.*</ol>", page)


def test_a_study_is_offered_only_the_roles_that_get_work(client):
    roles = console(client, method="best-of").get("studies").context["form"].fields["role"].choices
    assert list(dict(roles)) == ["translator", "ranker"]


def test_a_bonus_sent_twice_is_paid_once(client):
    pages = console(client)
    member = Worker(pages.campaign).member
    key = pages.get("worker", member.pk).context["form"]["key"].value()
    for _ in range(2):
        pages.post("worker", member.pk, amount="1.50", reason="Thanks", key=key)
    assert "too little left" in pages.post("worker", member.pk, amount="99", reason="More", key="other").text
    assert budget.balance(pages.campaign).spent == 1_500_000


def test_admitting_suspending_restoring_and_filtering(client):
    pages = console(client, countries={"translator": ["ES"]})
    worker = Worker(pages.campaign, Role.TRANSLATOR, country="ES")
    assert "unknown country" in pages.get("worker", worker.member.pk).text
    pages.post("admit", worker.member.pk)
    pages.post("suspend", worker.member.pk, "translator", note="Pasting")
    assert worker.next().reason == "suspended"
    pages.post("restore", worker.member.pk, "translator")
    worker.translate()
    pages.post("override_filter", worker.member.pk, override="filter")
    assert worker.next().reason == "filtered"


def test_a_revoked_link_stops_working(client):
    pages = console(client)
    pages.post("invitations", roles=["translator"])
    ((invitation, link),) = pages.get("invitations").context["rows"]
    assert client.get(link).status_code == 200
    pages.post("revoke", invitation.pk)
    assert client.get(link).status_code == 404


def test_picking_delta_chooses_the_threshold_policy(client):
    pages = console(client, method="best-of")
    add_model(pages.campaign)
    pages.post("model", delta="101")
    assert pages.campaign.policy == "fixed"
    pages.post("model", delta="88")
    assert (pages.campaign.policy, pages.campaign.delta) == ("threshold", 0.88)


def asked_a_decoy(client):
    pages = console(client, segments=8, vote_gold_percent=100)
    translator, validator = Worker(pages.campaign, Role.TRANSLATOR), Worker(pages.campaign, Role.VALIDATOR)
    for _ in range(8):
        translator.translate()
    task = validator.next()
    unit = validator.member.leases.get(token=task.lease).gold
    assert (unit.kind, unit.answer) == ("generated", "no")
    return pages, validator, task, unit


def test_a_decoy_is_in_no_list_of_gold_until_it_is_flagged_and_can_only_be_retired(client):
    pages, validator, task, unit = asked_a_decoy(client)
    listing = pages.get("gold")
    assert not listing.context["page"].rows and listing.context["tally"] == {"right": 0, "wrong": 0, "controls": 0}
    assert Api(pages.admin).get(f"campaigns/{pages.campaign.pk}/gold/")["results"] == []
    validator.skip(task, "Makes no sense")
    assert ">Decoy<" in pages.get("gold", show="flagged").text
    page = pages.get("gold_unit", unit.pk).text
    assert "Makes no sense" in page and "Retire" in page and 'name="answer"' not in page
    assert "can be retired, but not changed" in pages.post("gold_unit", unit.pk, answer="yes").text
    assert "flagged" not in pages.post("retire", unit.pk).text
    assert not pages.get("gold", show="retired").context["page"].rows


def test_a_contested_decoy_is_retired_if_the_worker_is_right(client):
    pages, validator, task, unit = asked_a_decoy(client)
    validator.submit(task, is_yes=True)
    work.contest(validator.user, pages.campaign.pk, task.lease, "It is fine.")
    assert ">Decoy<" in pages.get("gold_health").text
    pages.post("decide_contest", unit.answers.get().pk, verdict="correct")
    unit.refresh_from_db()
    assert (unit.state, unit.answer, validator.standing().gold_answered) == ("retired", "no", 0)
