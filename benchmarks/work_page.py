"""What the work page adds to the cost of a vote: python -m benchmarks.work_page

Each vote is timed as a bare call of the workflow and as the page's own request, through all the middleware.
"""

import gzip
import os
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import django

VOTES = 300


def milliseconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return (time.process_time() - started) * 1000


def main() -> None:
    from django.contrib.staticfiles import finders
    from django.test import Client

    from crowdplatform import schema
    from tests.workbench.pages import work_url
    from tests.world import Worker, make_campaign, validators
    from workflow import work
    from workflow.answers import Answer

    schema.migrate()
    campaign = make_campaign(segments=VOTES + 1)
    # A stranger could write only ten before one is accepted. The three who never vote complete the panel.
    translator, (bare, paged, *_) = Worker(campaign, "translator", team=True), validators(campaign, 5)
    for _ in range(VOTES + 1):
        translator.translate()
    client, url = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"}), work_url(paged)
    client.force_login(paged.user)

    def call() -> float:
        lease = bare.next().lease
        return milliseconds(
            lambda: work.submit_and_continue(bare.user, campaign.pk, "validator", lease, Answer(is_yes=True))
        )

    def request() -> float:
        body, form = f"lease={paged.next().lease}&verdict=yes", "application/x-www-form-urlencoded"
        return milliseconds(lambda: client.post(url, body, form, headers={"X-Fragment": "1"}))

    calls, requests = zip(*[(call(), request()) for _ in range(VOTES)], strict=True)
    assert paged.standing().votes.count() == VOTES
    print(f"CPU a vote: workflow {median(calls):.2f} ms, whole request {median(requests):.2f} ms")

    reply, page = client.get(url, headers={"X-Fragment": "1"}).content, gzip.decompress(client.get(url).content)
    assets = re.findall(r'"/static/([^"]+\.(?:js|css))"', page.decode())
    size = sum(len(gzip.compress(Path(str(finders.find(asset))).read_bytes())) for asset in assets)
    print(f"Compressed: script and style {size / 1000:.1f} kB, the reply to an answer {len(reply) / 1000:.1f} kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CROWDPLATFORM_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="crowdplatform.settings")
        django.setup()
        main()
