import json

import pytest
from django.apps import apps
from django.core import serializers

from marketplace import budget, dues, managers, payees, tokens
from marketplace.errors import Refused
from marketplace.models import Role, User
from tests.pay.helpers import Participant, earn, make_study, paid_by_paypal
from tests.world import Worker, knows, make_admin, make_campaign
from workflow import workers
from workflow.audit import faults
from workflow.pay import batches, erasure, leaving, personal_data

pytestmark = pytest.mark.django_db


def whole_database():
    return "".join(serializers.serialize("json", model.objects.all()) for model in apps.get_models())


def test_erasure_keeps_the_totals_and_removes_the_person():
    worker = Worker(campaign := make_campaign(), country="UY")
    User.objects.filter(pk=worker.user.pk).update(username="Quiroga", email="Quiroga@example.org")
    payees.save(worker.user, "bank", "99887766", "Ana Quiroga", "BROU")
    tokens.create(worker.user, "Quiroga's laptop")
    translation = worker.translate("El autobús sale de la puerta 1.")
    worker.skip(worker.next(), "Write to Quiroga")
    earn(worker, "1.004")
    worker.next()
    workers.suspend(worker.standing(Role.VALIDATOR), note="Quiroga asked")

    batch = batches.make(campaign, "bank")
    with pytest.raises(Refused, match="on its way"):
        erasure.erase(worker.user, waive=True)
    batches.mark_paid(batch)
    with pytest.raises(Refused, match="still owed"):
        erasure.erase(worker.user)
    erasure.erase(worker.user, waive=True)

    for trace in ("Quiroga", "99887766", "BROU", '"UY"'):
        assert trace not in whole_database()
    assert dues.of(worker.member) == dues.Dues(earned=1_014_000, paid=1_010_000, waived=4_000)
    assert budget.balance(campaign) == budget.Balance(100_000_000, spent=1_014_000, reserved=0)
    translation.refresh_from_db()
    assert (translation.text, translation.member) == ("El autobús sale de la puerta 1.", worker.member)
    assert faults() == []
    with pytest.raises(Refused, match="no account"):
        earn(worker, "1")


def test_a_participant_is_erased_only_after_their_study():
    participant = Participant(make_study(make_campaign(), tasks=1), "60ffe5c8371090c7041d43f8")
    participant.translate()
    with pytest.raises(Refused, match="study first"):
        erasure.erase(participant.user, waive=True)
    leaving.finish(participant.user, participant.campaign.pk)
    erasure.erase(participant.user)
    assert "60ffe5c8371090c7041d43f8" not in whole_database()


def test_a_campaign_is_never_left_without_an_admin():
    campaign = make_campaign(manager=(admin := make_admin()))
    with pytest.raises(Refused, match="only admin"):
        erasure.erase(admin)
    campaign.managers.set([make_admin()])
    managers.add(campaign, admin.username)
    erasure.erase(admin)
    assert campaign.managers.count() == 1
    assert f'"{admin.username}"' not in whole_database()


def test_the_download_has_their_own_work_and_neither_gold_nor_anyone_else():
    campaign = make_campaign(9, gold_units=30, vote_gold_percent=50)
    translator, validator = paid_by_paypal(campaign), paid_by_paypal(campaign, Role.VALIDATOR)
    translator.sit_quiz()
    texts = [translator.translate().text for _ in range(8)]
    validator.sit_quiz()
    for _ in range(8):
        task = validator.next()
        validator.submit(task, is_yes=knows(task.candidates[0]))

    [own] = json.loads(b"".join(personal_data.download(translator.user).chunks))["campaigns"]
    assert [row["text"] for row in own["translations"]] == texts
    raw = b"".join(personal_data.download(validator.user).chunks).decode()
    data = json.loads(raw)
    assert data["payout_details"]["account"] == f"{validator.user}@example.org"
    [own] = data["campaigns"]
    assert len(own["judgments"]) == 18
    assert {row["answer"] for row in own["judgments"]} == {"yes", "no"}
    assert [row["amount"] for row in own["earnings"]] == ["0.02", *["0.002"] * 8]
    for secret in ("Room", "La sala", f'"{translator.user}', translator.member.pseudonym):
        assert secret not in raw
