"""The ledger, what is owed, and payout batches."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from api.fields import Id, Money, Row, Shape, Text
from api.figures import shape_of
from api.paging import Query
from api.routing import Call, Routes
from api.views.memberships import EarningSerializer
from marketplace.dues import Dues
from marketplace.models import Batch, BatchStatus, Channel, LedgerEntry, PaymentKind, Payout
from workflow.pay import batches, payable

routes = Routes("payouts")
BATCH = "batches/<id:number>/"


class LedgerEntrySerializer(EarningSerializer):
    worker = serializers.IntegerField(source="member_id")

    class Meta(EarningSerializer.Meta):
        fields = [*EarningSerializer.Meta.fields, "worker"]


class LedgerQuery(Query):
    worker = Id(source="member", required=False)
    kind = serializers.ChoiceField(PaymentKind.values, required=False)
    batch = Id(required=False, help_text="The number of the batch that holds it.")


class CreditorSerializer(Shape):
    worker = serializers.IntegerField(source="member.pk")
    dues = shape_of(Dues)
    channel = Text(allow_null=True)
    payable = Money(help_text="What a batch made now would pay them.")
    hindrance = Text(help_text="Why no batch can take them now.")


class OwedSerializer(Shape):
    summary = shape_of(payable.Summary)
    workers = CreditorSerializer(many=True)


class BatchSerializer(Row):
    amount = Money()
    workers = serializers.IntegerField()
    parts = serializers.IntegerField(help_text="How many files it has.")

    class Meta:
        model = Batch
        fields = [
            "id",
            "number",
            "channel",
            "status",
            "currency",
            "amount",
            "workers",
            "parts",
            "created_at",
            "closed_at",
        ]


class BatchQuery(Query):
    status = serializers.ChoiceField(BatchStatus.values, required=False)
    channel = serializers.ChoiceField(Channel.values, required=False)


class NewBatchSerializer(Shape):
    channel = serializers.ChoiceField(Channel.values)
    minimum = Money(required=False, help_text="Leave out workers who are owed less.")


class PayoutSerializer(Row):
    worker = serializers.IntegerField(source="member_id")
    amount, carried = Money(), Money()

    class Meta:
        model = Payout
        fields = ["id", "worker", "amount", "carried", "part", "method", "account", "holder", "provider"]


class FileQuery(Shape):
    part = serializers.IntegerField(min_value=1, max_value=10**6, required=False, help_text="If there are several.")
    decimal_comma = serializers.BooleanField(default=False)


@routes.listing("ledger/", LedgerEntrySerializer(), LedgerQuery())
def list_ledger(call: Call, batch: int | None = None, **filters: Any) -> QuerySet[LedgerEntry]:
    if batch is None:
        return call.campaign.ledger.filter(**filters)
    return batches.earnings(get_object_or_404(call.campaign.batches, number=batch)).filter(**filters)


@routes.get("owed/", OwedSerializer())
def get_owed(call: Call) -> dict[str, Any]:
    """What each worker has earned, how much is settled, and what could be paid now."""
    everyone = payable.creditors(call.campaign)
    return {"summary": payable.summary(everyone), "workers": everyone}


@routes.listing("batches/", BatchSerializer(), BatchQuery())
def list_batches(call: Call, **filters: str) -> QuerySet[Batch]:
    return batches.with_totals(call.campaign).filter(**filters)


@routes.create("batches/", NewBatchSerializer(), BatchSerializer())
def make_batch(call: Call, channel: str, minimum: int = 0) -> Batch:
    """Freeze what is owed. It is refused while the channel has an open batch, so a repeated request makes one."""
    return batches.with_totals(call.campaign).get(pk=batches.make(call.campaign, channel, call.user, minimum).pk)


@routes.get(BATCH, BatchSerializer())
def get_batch(call: Call) -> Batch:
    return get_object_or_404(batches.with_totals(call.campaign), number=call.path["number"])


@routes.listing(BATCH + "payouts/", PayoutSerializer())
def list_payouts(call: Call) -> QuerySet[Payout]:
    return get_batch(call).payouts.all()


@routes.download(BATCH + "file/", FileQuery(), "text/csv")
def download_batch(call: Call, decimal_comma: bool, part: int | None = None) -> StreamingHttpResponse:
    """The payment file, the same every time."""
    return batches.file(get_batch(call), part, decimal_comma=decimal_comma).response()


@routes.post(BATCH + "paid/", gives=BatchSerializer())
def mark_batch_paid(call: Call) -> Batch:
    batches.mark_paid(batch := get_batch(call), call.user)
    return batch


@routes.post(BATCH + "cancel/", gives=BatchSerializer())
def cancel_batch(call: Call) -> Batch:
    """Only if none of it was sent. Its amounts are owed again."""
    batches.cancel(batch := get_batch(call), call.user)
    return batch
