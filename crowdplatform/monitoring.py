"""Health, readiness and Prometheus metrics."""

import logging
import os
import time
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django_q.models import Failure, OrmQ
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from crowdplatform.logs import route_of
from crowdplatform.middleware import Handler
from marketplace import clock
from marketplace.amounts import MILLION
from marketplace.models import Budget, Campaign, Lease, LeaseState
from workflow.jobs import runner_is_up

request_log = logging.getLogger("crowdplatform.requests")

REQUEST_SECONDS = Histogram(
    "crowdplatform_request_seconds",
    "Time taken by this node's requests.",
    ["route", "status"],
    buckets=[0.01, 0.025, 0.1, 0.25, 1, 5],
    registry=None,
)


def observe_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        seconds, route, status = time.perf_counter() - started, route_of(request), response.status_code
        REQUEST_SECONDS.labels(route, status).observe(seconds)
        fields = {"method": request.method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        request_log.info("request", extra={"fields": fields})
        return response

    return middleware


@never_cache
def health(request: HttpRequest, needs_jobs: bool) -> HttpResponse:
    """Work goes on without the job runner, so only readiness fails with it. Both fail without the database."""
    jobs_up = runner_is_up()
    status = 503 if needs_jobs and not jobs_up else 200
    return JsonResponse({"database": "up", "jobs": "up" if jobs_up else "down"}, status=status)


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(SiteCollector())
    # `serve` sets this, and then each of its web processes counts in a file of its own.
    registry.register(MultiProcessCollector(None) if "PROMETHEUS_MULTIPROC_DIR" in os.environ else REQUEST_SECONDS)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


class SiteCollector(Collector):
    """Figures from the database, the same on every node. None of them reads a table that grows with the work."""

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("crowdplatform_job_runner_up", "1 if a job runner has swept lately.", runner_is_up())
        yield GaugeMetricFamily("crowdplatform_jobs_queued", "Jobs waiting or running.", OrmQ.objects.count())
        yield GaugeMetricFamily("crowdplatform_jobs_failed", "Failed jobs on record.", Failure.objects.count())
        statuses = Campaign.objects.values_list("status").annotate(count=Count("id"))
        yield _gauge("campaigns", "Campaigns.", "status", dict(statuses))
        leases = Lease.objects.filter(state=LeaseState.HELD, expires_at__gt=clock.now())
        held = leases.values_list("campaign").annotate(count=Count("id"))
        yield _gauge("leases_held", "Leases that workers hold.", "campaign", dict(held))
        budgets = list(Budget.objects.all())
        left = {budget.pk: budget.left / MILLION for budget in budgets}
        yield _gauge("budget_left", "Money neither spent nor reserved, in the campaign's currency.", "campaign", left)
        under_way = {budget.pk: budget.under_way for budget in budgets}
        yield _gauge("segments_under_way", "Segments started and not settled.", "campaign", under_way)


def _gauge(name: str, meaning: str, label: str, values: dict) -> Metric:
    gauge = GaugeMetricFamily(f"crowdplatform_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge
