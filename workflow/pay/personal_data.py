"""A person's account, work and pay, as one JSON file."""

from collections.abc import Iterable, Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet

from formats.streams import batches, encoded
from marketplace.amounts import to_decimal
from marketplace.models import Flag, LeaseKind, LeaseState, Member, PayoutDetails, Role, User
from translation.models import Translation
from validation.models import Vote
from validation.votes import as_gold_answer
from workflow.exporting import Download

PAYEE = ("method", "account", "holder", "provider")
MEMBER = (
    *("pseudonym", "joined_at", "agreed_terms", "native_source", "native_target", "years_source", "years_target"),
    *("country", "address_country", "team"),
)

_encode = DjangoJSONEncoder(ensure_ascii=False).encode


def download(user: User) -> Download:
    account = {
        **{name: getattr(user, name) for name in ("username", "email", "first_name", "last_name", "date_joined")},
        "last_login": user.last_login,
        "browser_mark": user.browser,
        "email_addresses": list(EmailAddress.objects.filter(user=user).values_list("email", flat=True)),
        "single_sign_on": list(SocialAccount.objects.filter(user=user).values("provider", "uid", "extra_data")),
        "payout_details": PayoutDetails.objects.filter(user=user).values(*PAYEE).first(),
        "tokens": list(user.tokens.values("name", "created_at", "last_used_on")),
        "campaigns": map(_membership, user.memberships.select_related("campaign").order_by("pk")),
    }
    return Download("my-data.json", "application/json", encoded(_as_json(account)))


def _as_json(value: Any) -> Iterator[str]:
    """An iterator is written as a list, an item at a time, since a worker may have given a million answers."""
    if isinstance(value, Iterator):
        yield "["
        for index, item in enumerate(value):
            yield ",\n" if index else "\n"
            yield from _as_json(item)
        yield "]"
    elif isinstance(value, dict) and any(isinstance(inner, Iterator) for inner in value.values()):
        for index, (key, inner) in enumerate(value.items()):
            yield f'{"," if index else "{"}\n"{key}": '
            yield from _as_json(inner)
        yield "}\n"
    else:
        yield _encode(value)


def _rows(rows: QuerySet[Any], *fields: str) -> Iterator[dict[str, Any]]:
    for row in rows.order_by("pk").values(*fields).iterator():
        yield {
            name.split("__")[-1]: to_decimal(value) if name in ("amount", "reward") else value
            for name, value in row.items()
        }


def _membership(member: Member) -> dict[str, Any]:
    return {
        "campaign": member.campaign.name,
        "currency": member.campaign.currency,
        **{name: getattr(member, name) for name in MEMBER},
        "shares_a_browser": member.voter is not None,
        "standings": _rows(member.standings.all(), "role", "status", "suspension", "gold_right", "gold_answered"),
        "history": _rows(member.events.all(), "created_at", "action", "detail__cause", "detail__note"),
        "studies": _rows(
            member.participations.all(),
            *("prolific_pid", "prolific_study", "prolific_session", "started_at", "ended_at", "outcome", "reward"),
        ),
        "translations": _rows(
            member.translations.all(), "created_at", "segment__source", "text", "status", "pasted_share"
        ),
        "judgments": _judgments(member),
        "reasons_for_votes": _rows(Vote.objects.filter(standing__member=member).exclude(reason=""), "reason"),
        "flags": _rows(Flag.objects.filter(lease__member=member), "created_at", "reason"),
        "contests": _rows(member.gold_answers.exclude(contested_at=None), "contested_at", "contest_reason"),
        "earnings": _rows(member.earnings.all(), "created_at", "kind", "amount", "note"),
        "payouts": _rows(member.payouts.all(), "batch__created_at", "batch__status", "amount", *PAYEE),
    }


def _judgments(member: Member) -> Iterable[dict[str, Any]]:
    """Gold and real work in the same form, and without the questions, or this file would be an answer key."""
    leases = member.leases.filter(state=LeaseState.ANSWERED).exclude(kind=LeaseKind.QUIZ)
    rows = leases.exclude(role=Role.TRANSLATOR, gold=None).values_list(
        *("ballot__places", "vote__is_yes", "gold_answer__given", "gold__candidates"),
        *("ended_at", "role", "active_seconds"),
    )
    for group in batches(rows.order_by("pk").iterator()):
        picks = Translation.objects.filter(pk__in=[places[0][0] for places, *_ in group if places])
        texts = dict(picks.values_list("pk", "text"))
        for places, is_yes, given, candidates, at, role, seconds in group:
            if given is not None:
                answer = candidates[int(given)] if role == Role.RANKER else given
            else:
                answer = texts[places[0][0]] if places else as_gold_answer(is_yes)
            yield {"at": at, "role": role, "answer": answer, "active_seconds": seconds}
