"""Every route of the site, by every method, as five kinds of visitor."""

import re
from http.cookies import SimpleCookie

import pytest
from django.apps import apps
from django.db import connection, models, transaction
from django.db.models.functions import Concat
from django.test import Client
from django.urls import URLResolver, get_resolver

from crowdplatform import admins
from marketplace import people, tokens
from marketplace.models import LedgerEntry, Participation, Role, Standing, User
from tests.api.busy import busy_campaign
from tests.crowdplatform.access import (
    ANONYMOUS,
    MANAGERS,
    OTHER_ADMIN,
    OWNER,
    RULES,
    SUSPENDED,
    WITH_THE_LINK,
    WORKER,
    rule_for,
)
from tests.world import make_admin, make_campaign
from workflow import workers
from workflow.pay import studies

pytestmark = pytest.mark.django_db

PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]+\)|<\w+:(\w+)>")
BOOKKEEPING = re.compile("django_session|crowdplatform_cache|marketplace_token")
MARKUP = "\"'><x-markup>"
NAMES = {"name", "label", "username", "source_name", "target_name", "licence", "document", "reviewer"}


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


class Site:
    """A campaign with one of everything, its visitors, and real values for every route's parameters."""

    def __init__(self):
        busy = busy_campaign()
        self.campaign, ids = busy.campaign, busy.ids
        participation = Participation.objects.get()
        people.join(people.invite(busy.campaign, [Role.VALIDATOR]), participation.member.user, people.Survey())
        for standing in Standing.objects.filter(member=participation.member):
            workers.suspend(standing)
        self.own_campaign = make_campaign(manager=(other_admin := make_admin()))
        users = {WORKER: busy.validator.user, SUSPENDED: participation.member.user, OTHER_ADMIN: other_admin}
        self.credentials = {who: self._sign_in(user) for who, user in (users | {OWNER: busy.admin}).items()}
        self.client = Client(raise_request_exception=False)
        self.values = {
            **ids,
            **{f"{name}_id": value for name, value in ids.items()},
            "member_id": ids["worker"],
            "user_id": ids["manager"],
            "answer_id": ids["contest"],
            "participation_id": participation.pk,
            "token_id": busy.validator.user.tokens.get().pk,
            "lease": busy.validator.member.gold_answers.get(pk=ids["contest"]).lease.token,
            "step": "pay",
            "part": 1,
            "position": 1,
            "provider_id": "sso",
            "uidb36": "1",
            "key": "a",
        }
        self.by_prefix = {
            "campaigns/": {"role": Role.VALIDATOR.value},
            "api/v1/work/": {"role": Role.VALIDATOR.value},
            "site/admin/": {"token": admins.new_admin_link().split("/")[-2]},
            "audit/": {"token": busy.campaign.audit_samples.get().token},
            "prolific/": {"key": participation.study.key},
            "prolific/resume/": {"key": studies.resume_link(participation).split("/")[-2]},
        }

    def _sign_in(self, user):
        user.set_password("a long enough phrase")
        user.save()
        (client := Client()).force_login(user)
        return client.cookies["sessionid"].value, tokens.create(user, "Tests")[1]

    def address(self, route, **changes):
        values = dict(self.values)
        for prefix, special in self.by_prefix.items():
            values |= special if route.startswith(prefix) else {}
        path = PARAMETER.sub(lambda match: str((values | changes)[match[1] or match[2]]), route)
        query = "?PROLIFIC_PID=0123456789abcdef01234567" if route == "prolific/<slug:key>/" else ""
        return f"/{path.replace('^', '').replace('$', '')}{query}"

    def _body(self, address):
        """The worker's loop reads its body before it looks for the member, so that body has to be valid."""
        if "/work/" not in address or address.endswith("/next/"):
            return {}
        reason = {"reason": "Unfair"} if address.endswith(("/flag/", "/contest/")) else {}
        return {"lease": str(self.values["lease"]), **reason}

    def send(self, who, method, address):
        """The response and the tables that the request wrote to. Whatever it did is undone."""
        session, token = self.credentials.get(who, (None, None))
        self.client.cookies = SimpleCookie({"sessionid": session} if session else {})
        options = {"headers": {"Authorization": f"Bearer {token}"} if token else {}}
        if method != "get":
            options["data"] = self._body(address)
            options |= {"content_type": "application/json"} if address.startswith("/api/") else {}
        writes = []

        def note_write(execute, sql, *arguments):
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and not BOOKKEEPING.search(sql):
                writes.append(sql[:60])
            return execute(sql, *arguments)

        with transaction.atomic(), connection.execute_wrapper(note_write):
            response = getattr(self.client, method)(address, **options)
            response.body = response.getvalue()
            transaction.set_rollback(True)
        return response, writes

    def reaches(self, who, address):
        """Whether any method gets past the door. A refusal must change nothing, and nothing may crash."""
        reached = False
        for method in ("get", "post", "put", "patch", "delete") if address.startswith("/api/") else ("get", "post"):
            response, writes = self.send(who, method, address)
            assert response.status_code != 500, (who, method, address)
            to_sign_in = response.get("Location", "").startswith("/accounts/login/") and "logout" not in address
            if response.status_code in (401, 403, 404, 405) or to_sign_in:
                assert not writes, (who, method, address)
            else:
                reached = True
        return reached


@pytest.fixture
def site(settings):
    settings.API_REQUESTS_PER_MINUTE = 10**6
    return Site()


def test_every_route_has_a_rule_and_every_rule_a_route():
    assert [route for route in routes() if rule_for(route) is None] == []
    assert RULES.keys() - set(routes()) == set()


@pytest.mark.parametrize(
    "who",
    [WORKER, OWNER, *(pytest.param(who, marks=pytest.mark.sqlite) for who in (ANONYMOUS, SUSPENDED, OTHER_ADMIN))],
)
def test_a_visitor_reaches_what_the_rules_say_and_no_more(site, who):
    reached = {route for route in routes() if site.reaches(who, site.address(route))}
    allowed = {route for route in routes() if who in rule_for(route)}
    assert reached == allowed, f"let in at {reached - allowed}; kept out of {allowed - reached}"


def test_a_wrong_secret_opens_nothing(site):
    for route in [route for route in routes() if rule_for(route) == WITH_THE_LINK]:
        assert not site.reaches(OWNER, site.address(route, token="wrong", key="wrong")), route


def test_an_admin_reaches_no_page_of_a_row_through_a_campaign_of_their_own(site):
    """The API's own tests do the same for its routes, with bodies that pass validation."""
    of_rows = [route for route in routes() if route.startswith("console/") and route.count("<int:") > 1]
    addresses = [site.address(route, campaign_id=site.own_campaign.pk) for route in of_rows]
    assert len(addresses) > 15
    assert [address for address in addresses if site.reaches(OTHER_ADMIN, address)] == []


def test_an_impossible_number_is_no_error(site):
    for route in routes():
        if numbers := re.findall(r"<(?:int|id):(\w+)>", route):
            site.reaches(OWNER, site.address(route, **{numbers[-1]: 10**30}))


def test_markup_in_any_text_stays_text_on_every_page(site):
    for model in apps.get_models():
        texts = [
            field.name
            for field in model._meta.concrete_fields
            if isinstance(field, models.TextField) or (isinstance(field, models.CharField) and field.name in NAMES)
        ]
        if texts and model is not LedgerEntry and not model.__module__.startswith(("django", "allauth")):
            model.objects.update(
                **{name: Concat(name, models.Value(MARKUP), output_field=models.TextField()) for name in texts}
            )
    site.campaign.gold_units.update(candidates=[MARKUP])
    site.campaign.segments.update(extra={MARKUP: MARKUP}, external_id=Concat("external_id", models.Value(MARKUP)))
    assert MARKUP in User.objects.first().username

    showing_it = set()
    for route in routes():
        for who in {OWNER} if rule_for(route) == MANAGERS else rule_for(route) & {ANONYMOUS, WORKER, OWNER}:
            response, _ = site.send(who, "get", site.address(route))
            assert response.status_code != 500, route
            if response.get("Content-Type", "").startswith("text/html"):
                assert b"<x-markup" not in response.body, route
                showing_it |= {route} if b"&lt;x-markup" in response.body else set()
    assert len(showing_it) > 35
