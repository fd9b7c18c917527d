from datetime import timedelta

import pytest

from marketplace import clock
from marketplace.models import Role
from marketplace.pay_rate import hourly_rates
from tests.world import Worker, knows, make_campaign

pytestmark = pytest.mark.django_db


def translate(worker, time, held, active=None):
    task = worker.next()
    time.advance(timedelta(seconds=held))
    worker.submit(task, text="Sale el autobús.", confirmed=True, active_seconds=active)


def test_the_rate_is_pay_over_time_on_screen_or_else_time_held():
    with clock.virtual() as time:
        campaign = make_campaign(segments=9)
        timed, untimed, overnight, new = (Worker(campaign, Role.TRANSLATOR) for _ in range(4))
        translate(timed, time, held=600, active=30)
        translate(timed, time, held=42)
        translate(untimed, time, held=120)
        translate(new, time, held=5)
        translate(overnight, time, held=10 * 3600)
    rates = {timed.member.pk: 1_000_000, untimed.member.pk: 300_000, overnight.member.pk: 30_000}
    assert hourly_rates(campaign) == rates
    assert hourly_rates(campaign, [timed.member.pk]) == {timed.member.pk: 1_000_000}


def test_the_quiz_counts_once():
    with clock.virtual() as time:
        worker = Worker(make_campaign(gold_units=4, quiz_size=2), Role.VALIDATOR)
        for _ in range(2):
            question = worker.next()
            time.advance(timedelta(seconds=36))
            worker.submit(question, is_yes=knows(question.candidates[0]))
    assert hourly_rates(worker.campaign) == {worker.member.pk: 200_000}
