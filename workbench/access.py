"""Who is asking, and how."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from marketplace.models import Member, User
from workflow.reports import tallies


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def memberships(request: HttpRequest) -> QuerySet[Member]:
    """The user's own, each with what it has `earned`."""
    members = user_of(request).memberships.select_related("campaign").prefetch_related("standings")
    return tallies.with_earned(members)


def member_or_404(request: HttpRequest, campaign_id: int) -> Member:
    return get_object_or_404(memberships(request), campaign=campaign_id)


def wants_fragment(request: HttpRequest) -> bool:
    """The work page's script asks only for the part of the page that changes."""
    return "HTTP_X_FRAGMENT" in request.META
