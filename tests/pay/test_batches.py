import csv
import dataclasses
import io

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, transaction

from formats.payouts import LAYOUTS
from marketplace import dues, payees
from marketplace.errors import Refused
from marketplace.models import Payout, Role
from tests.api.client import Api
from tests.pay.helpers import earn, file_of, paid_by_paypal
from tests.world import Worker, make_admin, make_campaign, validators
from workflow.audit import faults
from workflow.pay import batches, payable

pytestmark = pytest.mark.django_db


def rows(batch, *part, **options):
    return list(csv.reader(io.StringIO(file_of(batch, *part, **options).decode("utf-8-sig"))))


def test_333_answers_at_three_thousandths_pay_99_cents_and_carry_the_rest():
    campaign = make_campaign(334, translation_price=3_000, name="Tamil")
    validators(campaign)
    worker = paid_by_paypal(campaign, team=True)
    for _ in range(333):
        worker.translate()
    first = batches.make(campaign, "paypal")
    reference = f"B1-{worker.member.pseudonym}"
    assert rows(first) == [[f"{worker.user}@example.org", "0.99", "USD", reference, "Your work on Tamil", "PAYPAL"]]
    assert (first.payouts.get().carried, batches.earnings(first).count()) == (9_000, 333)

    batches.mark_paid(first)
    with pytest.raises(Refused, match="Nobody"):
        batches.make(campaign, "paypal")
    worker.translate()
    second = batches.make(campaign, "paypal")
    assert (rows(second)[0][1], batches.earnings(second).count(), dues.of(worker.member).owed) == ("0.01", 1, 2_000)
    assert faults() == []


@pytest.mark.parametrize(
    ("currency", "method", "expected"),
    [("JPY", "paypal", "1234"), ("KWD", "bank", "1234.567"), ("HUF", "paypal", "1234"), ("EUR", "bank", "1234.56")],
)
def test_an_amount_has_the_decimals_that_its_channel_takes(currency, method, expected):
    worker = Worker(make_campaign(budget="5000", currency=currency))
    payees.save(worker.user, method, "a@example.org" if method == "paypal" else "0012345", "Ana", "BROU")
    earn(worker, "1234.5678")
    batch = batches.make(worker.campaign, method)
    assert expected in rows(batch)[-1]
    assert expected.replace(".", ",") in rows(batch, decimal_comma=True)[-1]


def test_a_file_stays_the_same_whatever_changes_later():
    worker = paid_by_paypal(campaign := make_campaign())
    earn(worker, "1")
    batch = batches.make(campaign, "paypal")
    before = file_of(batch)
    payees.save(worker.user, "mobile", "+254 712 345678", "Wanjiru", "M-Pesa")
    earn(worker, "2")
    type(campaign).objects.filter(pk=campaign.pk).update(name="Renamed")
    with pytest.raises(Refused, match="Nobody"):
        batches.make(campaign, "bank")
    batches.mark_paid(batch)
    assert file_of(batch) == before
    assert rows(batches.make(campaign, "bank"))[1][:5] == ["mobile", "Wanjiru", "M-Pesa", "254712345678", "2.00"]


def test_a_cancelled_batch_frees_its_earnings_and_can_never_be_paid():
    worker = paid_by_paypal(campaign := make_campaign())
    earn(worker, "1.005")
    first = batches.make(campaign, "paypal")
    with pytest.raises(Refused, match="still open"):
        batches.make(campaign, "paypal")
    batches.cancel(first)
    batches.cancel(first)
    for forbidden in (batches.mark_paid, batches.file):
        with pytest.raises(Refused, match="cancelled"):
            forbidden(first)
    second = batches.make(campaign, "paypal")
    batches.mark_paid(second)
    with pytest.raises(Refused, match="already paid"):
        batches.cancel(second)
    assert (dues.of(worker.member).paid, batches.earnings(second).count()) == (1_000_000, 1)


def test_the_database_keeps_an_earning_in_one_batch_and_one_batch_open():
    earn(paid_by_paypal(campaign := make_campaign()), "1")
    first = batches.make(campaign, "paypal")
    other = campaign.batches.create(number=2, channel="bank", decimals=2)
    again = first.payouts.get()
    again.pk, again.batch = None, other
    with pytest.raises(IntegrityError), transaction.atomic():
        again.save()
    with pytest.raises(IntegrityError), transaction.atomic():
        campaign.batches.create(number=3, channel="paypal", decimals=2)


def test_the_api_lists_a_batchs_own_earnings():
    admin = make_admin()
    first, second = paid_by_paypal(campaign := make_campaign(manager=admin)), paid_by_paypal(campaign)
    for amounts in (("1", "2"), ("3", "4")):
        earn(first, amounts[0])
        earn(second, amounts[1])
        batches.mark_paid(batches.make(campaign, "paypal"))
    earn(first, "5")
    listed = Api(admin).get(f"campaigns/{campaign.pk}/ledger/?batch=2")["results"]
    assert sorted(float(row["amount"]) for row in listed) == [3, 4]


def test_a_batch_that_was_overtaken_while_it_summed_pays_nothing_again(monkeypatch):
    """PayPal pays whole Taiwan dollars, which leaves a fraction that the slower batch could take for its own."""
    earn(worker := paid_by_paypal(campaign := make_campaign(currency="TWD")), "1.50")
    freeze = batches._freeze

    def overtaken(*arguments):
        monkeypatch.undo()
        earn(worker, "0.25")
        batches.mark_paid(batches.make(campaign, "paypal"))
        payees.save(worker.user, "bank", "0012345", "Ana", "OTP")
        return freeze(*arguments)

    monkeypatch.setattr(batches, "_freeze", overtaken)
    with pytest.raises(Refused, match="Nobody"):
        batches.make(campaign, "bank")
    assert (batches.make(campaign, "bank").payouts.get().amount, faults()) == (750_000, [])


def test_a_batch_beyond_the_row_limit_is_split_into_files(monkeypatch):
    monkeypatch.setitem(LAYOUTS, "paypal", dataclasses.replace(LAYOUTS["paypal"], max_rows=2))
    campaign = make_campaign()
    for _ in range(5):
        earn(paid_by_paypal(campaign), "1")
    batch = batches.make(campaign, "paypal")
    assert [len(rows(batch, part)) for part in (1, 2, 3)] == [2, 2, 1]
    with pytest.raises(Refused, match="several files"):
        batches.file(batch)


def test_the_summary_accounts_for_all_that_is_owed():
    campaign = make_campaign()
    for worker, amount in [
        (paid_by_paypal(campaign), "5.004"),
        (paid_by_paypal(campaign), "1"),
        (Worker(campaign), "2"),
    ]:
        earn(worker, amount)
    summary = payable.summary(payable.creditors(campaign))
    assert (summary.ready[0].amount, summary.without_details, summary.fractions) == (6_000_000, 2_000_000, 4_000)
    assert batches.make(campaign, "paypal", minimum=2_000_000).payouts.get().amount == 5_000_000


def test_the_audit_finds_an_overpayment_and_a_lost_claim():
    earn(paid_by_paypal(campaign := make_campaign()), "1")
    batch = batches.make(campaign, "paypal")
    Payout.objects.update(amount=2_000_000)
    assert {fault.rule for fault in faults()} == {
        "A worker was paid more than they earned",
        "A worker's payouts exceed the earnings in their batches",
    }
    Payout.objects.update(amount=1_000_000, after_entry=1)
    assert [fault.rule for fault in faults()] == ["An earning is in two batches, or was passed over"]
    campaign.batches.update(status="cancelled", closed_at=batch.created_at)
    assert [fault.rule for fault in faults()] == ["An earning is in a cancelled batch"]


@pytest.mark.parametrize(
    ("method", "typed", "stored"),
    [
        ("bank", "gb82 west 1234 5698 7654 32", "GB82WEST12345698765432"),
        ("bank", "GB82 WEST 1234 5698 7654 23", None),
        ("bank", "=1+1", None),
        ("mobile", "0044 (0) 7700-900123", "447700900123"),
        ("mobile", "0712345678", None),
        ("paypal", " ana@example.org ", "ana@example.org"),
        ("paypal", "=1+1@example.org", None),
        ("prolific", "60ffe5c8371090c7041d43f8", None),
    ],
)
def test_payout_details_are_tidied_or_refused(method, typed, stored):
    user = Worker(make_campaign()).user
    if stored:
        details = payees.save(user, method, typed, "Ana", "Bank")
        assert payees.save(user, method, payees.as_typed(details), "Ana", "Bank").account == stored
    else:
        with pytest.raises(Refused):
            payees.save(user, method, typed, "Ana", "Bank")


def test_paying_from_the_command_line(tmp_path, capsys):
    worker = paid_by_paypal(make_campaign(name="cli"), Role.VALIDATOR)
    call_command("payouts", "bonus", "cli", worker.member.pseudonym, "2.505", "Thanks")
    call_command("payouts", "owed", "cli")
    call_command("payouts", "make", "cli", "paypal")
    call_command("payouts", "file", "cli", "1", "--out", tmp_path / "pay.csv")
    call_command("payouts", "paid", "cli", "1")
    assert ",2.50,USD," in (tmp_path / "pay.csv").read_text()
    printed = capsys.readouterr().out
    assert "$2.505\t$2.505\t$2.50" in printed
    assert "Batch 1 (paypal) is paid: $2.50" in printed
    with pytest.raises(CommandError, match="already paid"):
        call_command("payouts", "cancel", "cli", "1")
