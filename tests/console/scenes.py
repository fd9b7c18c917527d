"""Campaigns with something on every console page, and a signed-in admin's client."""

from django.urls import reverse

from marketplace import people
from marketplace.models import Role
from ranking.models import QualityModel
from tests.world import Worker, add_gold, add_segments, make_admin, make_campaign
from workflow import campaigns, jobs, workers

TAMIL = "கைகளை சோப்பு மற்றும் தண்ணீரால் குறைந்தது இருபது வினாடிகள் கழுவுங்கள்."
URDU = "COVID-19 سے بچنے کے لیے اپنے ہاتھ کم از کم بیس سیکنڈ تک صابن اور پانی سے دھوئیں۔"
PLAIN_PAGES = (
    *("overview", "segments", "workers", "invitations", "gold", "add_gold", "label", "model", "log"),
    *("settings", "method", "pay", "testing", "who", "managers"),
)
# The browser tests of files, pay and trust open these with something on them.
OTHER_PAGES = ("files", "payouts", "studies", "trust", "gold_health", "gold_proposals")


def url(name, campaign, *args):
    return reverse(f"console:{name}", args=[campaign.pk, *args])


class Console:
    """The pages of one campaign, as its manager."""

    def __init__(self, client, campaign):
        self.client, self.campaign, self.admin = client, campaign, campaign.managers.first()
        client.force_login(self.admin)

    def get(self, name, *args, **query):
        response = self.client.get(url(name, self.campaign, *args), query)
        assert response.status_code == 200
        return response

    def post(self, name, /, *args, query="", **data):
        response = self.client.post(url(name, self.campaign, *args) + query, data, follow=True)
        assert response.status_code == 200
        self.campaign.refresh_from_db()
        return response

    def save(self, name, /, opened=None, **changes):
        """Send a settings page as a browser would: every field and what it showed, with some changed."""
        form = (opened or self.get(name)).context["form"]
        fields = {key: field.value() for field in form for key in (field.name, field.html_initial_name)} | changes
        return self.post(
            name, **{name: value for name, value in fields.items() if value is not None and value is not False}
        )


def console(client, **settings):
    jobs.beat()
    return Console(client, make_campaign(manager=make_admin(), **settings))


def busy_campaign():
    campaign = make_campaign(
        segments=0,
        launch=False,
        manager=make_admin(),
        source="ta",
        target="ur",
        votes_wanted=1,
        max_cycles=1,
        countries={"validator": ["PK"]},
    )
    add_segments(campaign, 1)
    campaign = campaigns.launch(campaign)
    add_activity(campaign)
    return campaign


def add_activity(campaign):
    """More of everything: accepted, stuck and flagged segments, gold, and trusted, suspended and refused workers."""
    add_segments(campaign, 12)
    add_gold(campaign, 2)
    campaign.segments.update(source=TAMIL, context=TAMIL, document="leaflet", extra={"topic": "health"})
    validator = Worker(campaign, Role.VALIDATOR, country="PK")
    people.admit(validator.member)
    for translator in (Worker(campaign, Role.TRANSLATOR), Worker(campaign, Role.TRANSLATOR)):
        for is_right in (True, False, True):
            translator.translate(URDU)
            while campaign.tasks.filter(role=Role.VALIDATOR, state="open").exists():
                validator.vote(is_right)
    translator.skip(translator.next(), "The sentence is cut off")
    Worker(campaign, Role.TRANSLATOR).translate(URDU)
    Worker(campaign, Role.VALIDATOR, country="DE")
    workers.suspend(Worker(campaign, Role.TRANSLATOR).standing(), campaign.managers.first(), "Pasted everything")
    jobs.run_waiting()


def add_model(campaign):
    leaf = {"value": -0.1, "share": 0.5}
    return QualityModel.objects.create(
        campaign=campaign,
        version=1,
        estimator="tree",
        labels="references",
        labelled_segments=20,
        weights=[{"title": "Word alignment", "weight": 0.04}, {"title": "Repeated words", "weight": -0.01}],
        tree={"value": 0, "title": "Length", "threshold": 0.25, "at_most": leaf, "above": leaf | {"value": 0.1}},
        curve=[
            {"delta": (80 + step) / 100, "quality": 0.32 + step / 250, "translations": 1 + 3 * (step / 20) ** 3}
            for step in range(21)
        ],
    )


def main_pages(campaign, rows_of_each=1):
    found = [reverse("console:campaigns"), reverse("console:new"), *(url(name, campaign) for name in PLAIN_PAGES)]
    for name, rows in (
        ("segment", campaign.segments),
        ("worker", campaign.members),
        ("gold_unit", campaign.gold_units),
    ):
        found += [url(name, campaign, row.pk) for row in rows.order_by("pk")[:rows_of_each]]
    return found


def every_page(campaign):
    steps = [url("setup", campaign, step) for step in ("languages", "method", "pay", "countries")]
    return [*main_pages(campaign, 2), *steps, *(url(name, campaign) for name in OTHER_PAGES)]
