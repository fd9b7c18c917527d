"""Shortcuts for tests of the workers' pages."""

from datetime import timedelta

from django.urls import reverse

from marketplace import clock, people
from marketplace.models import LeaseState, Role

FRAGMENT = {"X-Fragment": "1"}
ACCOUNT = {"username": "amara", "password1": "lamp river seven"}
SURVEY = {"native_source": "no", "years_source": 6, "native_target": "yes", "years_target": 30, "country": "PE"}
PHONE = {"viewport": {"width": 360, "height": 740}}


def link(campaign, *roles, **options):
    return reverse("workbench:join", args=[people.invite(campaign, roles or [Role.TRANSLATOR], **options).token])


def sign_up_and_join(client, url, username="amara"):
    client.cookies["django_language"] = "en"
    client.post(url, ACCOUNT | {"username": username})
    return client.post(url, SURVEY | {"consent": "on"}, follow=True)


def work_url(worker, role=None):
    return reverse("workbench:work", args=[worker.campaign.pk, role or worker.roles[0]])


def work_button_url(campaign):
    return reverse("workbench:work_any", args=[campaign.pk])


def spanish(gate):
    return f"El autobús sale de la puerta {gate}."


def expire_leases(campaign):
    campaign.leases.filter(state=LeaseState.HELD).update(expires_at=clock.now() - timedelta(seconds=1))


def open_work(new_page, worker, role=None, language="en", *, any_role=False, **options):
    page = new_page(worker.user, **options)
    if language:
        page.context.add_cookies([{"name": "django_language", "value": language, "domain": "localhost", "path": "/"}])
    page.goto(work_button_url(worker.campaign) if any_role else work_url(worker, role))
    return page


def wait_until_keys_count(page):
    """A task of another kind than the last takes no key for a moment."""
    page.wait_for_selector("#task:not([data-guarded])")


def as_worker(client, worker):
    client.force_login(worker.user)
    client.cookies["django_language"] = "en"
    return client
