"""Shortcuts for tests of the workers' pages."""

from datetime import timedelta

from django.urls import reverse

from marketplace import clock
from marketplace.models import LeaseState

PHONE = {"viewport": {"width": 360, "height": 740}}


def work_url(worker, role=None):
    return reverse("workbench:work", args=[worker.campaign.pk, role or worker.roles[0]])


def spanish(gate):
    return f"El autobús sale de la puerta {gate}."


def expire_leases(campaign):
    campaign.leases.filter(state=LeaseState.HELD).update(expires_at=clock.now() - timedelta(seconds=1))


def open_work(new_page, worker, role=None, language="en", **options):
    page = new_page(worker.user, **options)
    if language:
        page.context.add_cookies([{"name": "django_language", "value": language, "domain": "localhost", "path": "/"}])
    page.goto(work_url(worker, role))
    return page


def as_worker(client, worker):
    client.force_login(worker.user)
    client.cookies["django_language"] = "en"
    return client
