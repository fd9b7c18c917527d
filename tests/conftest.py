"""Fixtures for the real parts: PostgreSQL, Chromium and a django-q2 cluster. See docs/developer/testing.md."""

import os
import shutil

import pytest
from django.conf import settings as django_settings
from django.core.cache import caches
from django.db import connection
from django.db.backends.sqlite3.base import DatabaseOperations as SQLiteOperations
from django.utils import translation
from playwright.sync_api import sync_playwright

from tests.processes import CROWDPLATFORM, running
from tests.site import database_url

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
# Chromium draws its address bar's pop-ups for every new context, which nobody sees and which costs more than our pages.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# Our list replaces Playwright's. These of its own keep pages responsive to input, and the browser off other hosts.
AS_PLAYWRIGHT = "PaintHolding,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,OptimizationHints"
AS_PLAYWRIGHT += ",NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
CHROMIUM_OPTIONS = ["--disable-gpu", "--disable-quic", f"--disable-features={UNSEEN},{AS_PLAYWRIGHT}"]
DATABASE_FIXTURES, DATABASE_MARKERS = {"db", "transactional_db", "live_server"}, ("django_db", "postgres")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if not (DATABASE_FIXTURES & set(item.fixturenames) or any(map(item.get_closest_marker, DATABASE_MARKERS))):
            item.add_marker("no_database")


def pytest_runtest_setup(item):
    if item.get_closest_marker("postgres") and connection.vendor != "postgresql":
        pytest.skip("needs PostgreSQL: set DATABASE_URL")
    if item.get_closest_marker("sqlite") and connection.vendor != "sqlite":
        pytest.skip("needs SQLite: unset DATABASE_URL")
    if item.get_closest_marker("browser") and not CHROMIUM:
        pytest.skip("needs Chromium on PATH")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _empty_caches(request):
    """Emptying the tables after a transactional test misses the shared cache, which is no model's table."""
    caches["local"].clear()
    marker = request.node.get_closest_marker("django_db")
    if {"transactional_db", "live_server"} & set(request.fixturenames) or (marker and marker.kwargs.get("transaction")):
        request.getfixturevalue("transactional_db")
        caches["default"].clear()


@pytest.fixture(autouse=True)
def _default_language():
    """The test client leaves its last request's language active in this thread."""
    translation.deactivate()


@pytest.fixture(scope="module")
def browser(django_db_setup):
    # Playwright keeps an event loop in this thread, which Django mistakes for async code using the ORM.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_OPTIONS)
        connection.close()


@pytest.fixture
def new_page(browser, live_server, transactional_db, client):
    """Open a page with cookies of its own: `new_page(user, locale="es")`. Script errors and CSP violations fail."""
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(user=None, **options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        if user:
            client.cookies.clear()
            client.force_login(user)
            name = django_settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_violation)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def site_env(transactional_db):
    """The environment in which another process works on the test database."""
    name = connection.settings_dict["NAME"]
    url = f"sqlite:///{name}" if connection.vendor == "sqlite" else database_url(name)
    return {**os.environ, "DATABASE_URL": url}


@pytest.fixture
def qcluster(site_env):
    """A real job runner on the test database."""
    with running([*CROWDPLATFORM, "qcluster"], env=site_env) as process:
        yield process


@pytest.fixture(scope="session", autouse=True)
def _flushable_ledger():
    """SQLite empties tables between tests with DELETE, which the ledger's trigger refuses."""
    flush = SQLiteOperations.execute_sql_flush

    def flush_past_trigger(operations, statements):
        with operations.connection.cursor() as cursor:
            (trigger,) = cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'ledger_no_delete'").fetchone()
        flush(operations, ["DROP TRIGGER ledger_no_delete", *statements, trigger])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SQLiteOperations, "execute_sql_flush", flush_past_trigger)
        yield
