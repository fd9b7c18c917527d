"""The caller's own account."""

from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from api.fields import Remark, Row, Shape, Text
from api.figures import shape_of
from api.routing import Call, Routes
from marketplace import payees, tokens
from marketplace.dues import Dues
from marketplace.models import PayoutDetails, Token, User
from workflow.pay import erasure, personal_data, statements

routes = Routes("account", "me/")


class UserSerializer(Shape):
    username = Text()
    email = Text()
    is_admin = serializers.BooleanField(source="is_staff")


class DetailsSerializer(Shape):
    method = serializers.ChoiceField([method.value for method in payees.CHOSEN_BY_WORKERS])
    account = serializers.CharField(help_text="An e-mail address, an account number, or a phone number with its +.")
    holder = Remark(help_text="The name on a bank or mobile money account.")
    provider = Remark(help_text="The bank or mobile money service.")

    def to_representation(self, details: PayoutDetails) -> dict[str, Any]:
        return super().to_representation(details) | {"account": payees.as_typed(details)}


class StatementSerializer(Shape):
    campaign = serializers.IntegerField(source="member.campaign_id")
    currency = Text(source="member.campaign.currency")
    dues = shape_of(Dues)
    lines = shape_of(statements.Line, many=True)


class StatementsSerializer(Shape):
    statements = StatementSerializer(many=True)


class TokenSerializer(Row):
    class Meta:
        model = Token
        fields = ["id", "name", "ending", "created_at", "last_used_on"]


class NewTokenSerializer(Shape):
    token = TokenSerializer()
    secret = Text(help_text="It is never shown again.")


class ErasureSerializer(Shape):
    username = serializers.CharField(help_text="Your own, to confirm.")
    waive = serializers.BooleanField(default=False, help_text="Give up whatever you are still owed.")


@routes.get("", UserSerializer())
def get_account(call: Call) -> User:
    return call.user


@routes.get("payout-details/", DetailsSerializer())
def get_payout_details(call: Call) -> PayoutDetails:
    return get_object_or_404(PayoutDetails, user=call.user)


@routes.put("payout-details/", DetailsSerializer(), DetailsSerializer())
def set_payout_details(call: Call, **details: str) -> PayoutDetails:
    return payees.save(call.user, **details)


@routes.delete("payout-details/")
def remove_payout_details(call: Call) -> None:
    payees.remove(call.user)


@routes.get("statement/", StatementsSerializer())
def get_statement(call: Call) -> dict[str, Any]:
    """For each campaign, what you earned and how it was settled. The lines add up to `owed`."""
    return {"statements": statements.statements(call.user)}


@routes.listing("tokens/", TokenSerializer())
def list_tokens(call: Call) -> QuerySet[Token]:
    return call.user.tokens.all()


@routes.create("tokens/", TokenSerializer(), NewTokenSerializer())
def create_token(call: Call, name: str) -> dict[str, Any]:
    token, secret = tokens.create(call.user, name)
    return {"token": token, "secret": secret}


@routes.delete("tokens/<id:token_id>/")
def revoke_token(call: Call) -> None:
    tokens.revoke(call.user, call.path["token_id"])


@routes.download("data/", content_type="application/json")
def download_data(call: Call) -> StreamingHttpResponse:
    """Your account, survey answers, work, earnings and payments, as JSON."""
    return personal_data.download(call.user).response()


@routes.post("erase/", ErasureSerializer())
def erase_account(call: Call, username: str, waive: bool) -> None:
    """Remove you for good. Your work and the amounts stay under a pseudonym."""
    if username != call.user.username:
        raise serializers.ValidationError({"username": ["This is not your username."]})
    erasure.erase(call.user, waive=waive)
