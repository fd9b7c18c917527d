from pathlib import Path

import pytest
from django.urls import reverse
from django.utils.html import escape

from console import wording
from console.forms.settings import MONEY
from console.views.settings import SECTIONS
from marketplace import budget, funding
from marketplace.models import Campaign, Role, Segment
from tests.console.scenes import Console, console, url
from tests.world import Worker, add_segments, make_admin, validators
from workflow import campaigns, jobs, readiness
from workflow.importing import import_file

pytestmark = [pytest.mark.sqlite, pytest.mark.django_db]


def test_every_setting_is_on_one_page():
    offered = [name for section in SECTIONS.values() for name in section.form.names]
    assert sorted(offered) == sorted(wording.SETTINGS) == sorted(campaigns.SETTINGS - {"countries"})


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/admin/settings.md").read_text()
    for name in campaigns.SETTINGS:
        (row,) = (line for line in manual.splitlines() if line.startswith("|") and f"`{name}`" in line.split("|")[1])
        default = getattr(Campaign(), name)
        if type(default) in (int, float) and name not in MONEY:
            assert row.split("|")[2].strip() == str(default), name


def test_the_checklist_warns_when_the_sentences_are_too_long_for_the_price(client):
    pages = console(client, launch=False, translation_price=100_000, hourly_floor=8_000_000)
    assert "roughly $9.00 an hour." in pages.get("overview").text
    pages.campaign.segments.update(source="word " * 34)
    assert "roughly $2.00 an hour, which is below your floor" in pages.get("overview").text


@pytest.mark.parametrize(
    ("typed", "code", "is_rtl"),
    [
        ("urdu", "ur", True),
        ("UR", "ur", True),
        ("pt_BR", "pt-BR", False),
        ("quy", "quy", False),
        ("Ga", "gaa", False),
        ("ga", "ga", False),
    ],
)
def test_a_language_is_typed_as_a_name_or_a_code(client, typed, code, is_rtl):
    admin = make_admin()
    client.force_login(admin)
    client.post(reverse("console:new"), {"name": "Leaflets", "source_language": "English", "target_language": typed})
    campaign = admin.managed_campaigns.get()
    assert (campaign.source_language, campaign.target_language, campaign.target_rtl) == ("en", code, is_rtl)
    shown = client.get(url("settings", campaign)).context["form"]["target_language"]
    assert shown.field.clean(shown.value()) == code


def test_mistakes_in_a_new_campaign_are_named_and_the_text_is_kept(client):
    taken = console(client).campaign.name
    data = {"name": taken, "source_language": "en", "target_language": "Not a language", "instructions": "Use usted."}
    page = client.post(reverse("console:new"), data).text
    assert "this name exists" in page and "ISO 639" in page and "Use usted." in page
    assert Campaign.objects.count() == 1


@pytest.mark.parametrize("method", ["cycles", "best-of"])
def test_saving_an_untouched_page_changes_nothing(client, method):
    pages = console(
        client, method=method, instructions="One.\nTwo.", countries={"translator": ["BA", "MX"]}, delta=0.57
    )
    events = pages.campaign.events.count()
    for name in SECTIONS:
        assert "Saved." in pages.save(name, **({"instructions": "One.\r\nTwo."} if name == "settings" else {})).text
    assert pages.campaign.events.count() == events


def test_a_page_left_open_undoes_nothing_that_was_changed_meanwhile(client):
    pages = console(client)
    opened = {name: pages.get(name) for name in ("pay", "method", "who")}
    for page in opened.values():
        assert all(f'name="initial-{field.name}"' in page.text for field in page.context["form"])
    funding.set_budget(pages.campaign, 5_000_000)
    campaigns.change(pages.campaign, translation_price=7, votes_wanted=2, countries={"validator": ["ES"]})
    pages.save("pay", opened["pay"], vote_price="0.5")
    pages.save("method", opened["method"], max_cycles=3)
    pages.save("who", opened["who"], translator="Peru")
    now = pages.campaign
    assert (budget.balance(now).total, now.translation_price, now.vote_price) == (5_000_000, 7, 500_000)
    assert (now.votes_wanted, now.max_cycles, now.countries) == (2, 3, {"translator": ["PE"], "validator": ["ES"]})


def test_the_checklist_shows_each_gap_once_and_at_its_step(client):
    pages = console(client, launch=False, method="best-of", quiz_size=10)

    def at_the_references():
        page = pages.get("overview")
        assert [page.text.count(escape(gap.message)) for gap in readiness.gaps(pages.campaign)] == [1, 1]
        return [gap.code for gap in page.context["gaps"]["gold"]]

    assert at_the_references() == ["no_calibration"]
    for _ in range(5):
        Worker(pages.campaign, Role.RANKER)
    assert at_the_references() == ["too_few_controls"]


def test_every_country_survives_being_shown_and_saved(client):
    pages = console(client, countries={"validator": sorted(campaigns.COUNTRIES)})
    pages.save("who", translator=pages.get("who").context["form"]["validator"].value())
    assert pages.campaign.countries == dict.fromkeys(["translator", "validator"], sorted(campaigns.COUNTRIES))


def test_countries_are_typed_as_names_or_codes(client):
    pages = console(client)
    pages.save("who", validator="spain, MX; Spain")
    assert pages.campaign.countries == {"validator": ["ES", "MX"]}
    assert "Not known: Atlantis" in pages.save("who", validator="Peru, Atlantis").text


def test_a_new_language_brings_its_name_and_direction(client):
    pages = console(client, launch=False)
    pages.save("settings", target_language="Urdu")
    assert (pages.campaign.target_name, pages.campaign.target_rtl) == ("Urdu", True)


def test_what_is_fixed_at_launch_stays(client):
    pages = console(client)
    pages.save("pay", currency="EUR", vote_price="0.000125")
    assert (pages.campaign.currency, pages.campaign.vote_price) == ("USD", 125)


@pytest.mark.parametrize("amount", ["-1", "0.0000001", "1e30", "NaN", "ten", ""])
def test_a_bad_amount_is_refused(client, amount):
    pages = console(client)
    assert "Nothing was saved" in pages.save("pay", budget=amount).text
    assert budget.balance(pages.campaign).total == 100_000_000


def test_a_budget_below_what_is_spent_saves_no_price_either(client):
    pages = console(client)
    Worker(pages.campaign).translate()
    assert "cannot go below the $0.01" in pages.save("pay", budget="0.005", vote_price="9").text
    assert pages.campaign.vote_price == 2_000


def test_open_segments_are_decided_again_after_a_change(client):
    pages = console(client)
    segment = Worker(pages.campaign).translate().segment
    for validator in validators(pages.campaign, 2):
        validator.vote()
    pages.save("method", votes_wanted=2)
    jobs.run_waiting()
    assert Segment.objects.get(pk=segment.pk).status == "accepted"
    assert "Votes on each translation: 2" in pages.get("log").text


def test_threshold_is_refused_for_cycles(client):
    assert "best-of method only" in console(client).save("method", policy="threshold").text


def test_a_new_campaign_is_for_a_team_until_the_admin_says_strangers(client):
    client.force_login(admin := make_admin())
    client.post(reverse("console:new"), {"name": "Leaflets", "source_language": "en", "target_language": "es"})
    pages = Console(client, admin.managed_campaigns.get())
    assert 'value="team" checked' in pages.get("setup", "countries").text
    pages.post("setup", "countries", translator="Peru")
    assert (pages.campaign.invites_team, pages.campaign.countries) == (True, {"translator": ["PE"]})
    assert "Choose your team or strangers" in pages.save("who", invites_team="friends").text
    pages.post("setup", "countries", **{"invites_team": "strangers", "initial-invites_team": "team"})
    assert not pages.campaign.invites_team and "Who will do the work: strangers" in pages.get("log").text


def test_launching_waits_for_sentences_but_not_for_gold_and_pausing_stops_new_tasks(client):
    pages = console(client, segments=0, launch=False, quiz_size=10)
    assert "Import the sentences" in pages.post("launch").text and not pages.campaign.launched_at
    add_segments(pages.campaign, 3)
    checklist = pages.get("overview")
    assert not checklist.context["is_blocked"] and "Start a pilot" in checklist.text
    pages.post("launch")
    pages.post("pause")
    assert Worker(pages.campaign, Role.TRANSLATOR).next().reason == "paused"


def test_managers_come_and_go_but_one_stays(client):
    pages, other = console(client), make_admin()
    assert "No admin is called" in pages.post("managers", username=Worker(pages.campaign).user.username).text
    assert "needs a manager" in pages.post("remove_manager", pages.admin.pk).text
    pages.post("managers", username=other.username.upper())
    pages.post("remove_manager", pages.admin.pk)
    assert list(pages.campaign.managers.all()) == [other]


def test_a_draft_is_deleted_with_all_that_it_holds(client, tmp_path):
    pages = console(client, launch=False, gold_units=4)
    Worker(pages.campaign)
    (tmp_path / "s.csv").write_text("id,source\na,Room 0 is free.\nb,Room 0 is free.\nc,Hello.\n")
    (tmp_path / "t.csv").write_text("id,source,translation,worker\nc,Hello.,Hola.,ana\n")
    import_file(pages.campaign, tmp_path / "s.csv")
    import_file(pages.campaign, tmp_path / "t.csv", "candidates")
    kept = console(type(client)()).campaign
    client.post(url("delete", pages.campaign))
    assert list(Campaign.objects.all()) == [kept] and Segment.objects.count() == 3


def test_a_launched_campaign_is_kept(client):
    assert "this campaign is kept" in console(client).post("delete").text
