"""Who may see a console page, and what becomes of a refusal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from marketplace.errors import Refused
from marketplace.models import Campaign, User

View = Callable[..., HttpResponseBase]


class AdminRequest(HttpRequest):
    """The type of a request that has passed `admin_view` or `campaign_view`."""

    user: User


def _signed_in(view: View) -> View:
    @wraps(view)
    def in_english(*args: Any, **kwargs: Any) -> HttpResponseBase:
        with translation.override("en"):
            return view(*args, **kwargs)

    return never_cache(login_required(in_english))


def admin_view(view: View) -> View:
    """For a page that belongs to no campaign."""

    @wraps(view)
    def guarded(request: AdminRequest) -> HttpResponseBase:
        if not request.user.is_staff:
            raise PermissionDenied
        return view(request)

    return _signed_in(guarded)


def campaign_view(view: View) -> View:
    """Call `view(request, campaign, ...)` for the campaign's managers. For anyone else it does not exist.

    A `Refused` from a POST becomes a message on the page that the admin came from.
    """

    @wraps(view)
    def guarded(request: AdminRequest, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
        campaign = get_object_or_404(Campaign.objects.managed_by(request.user), pk=campaign_id)
        try:
            return view(request, campaign, **kwargs)
        except Refused as refusal:
            if request.method != "POST":
                raise
            messages.error(request, str(refusal))
            return back(request, campaign)

    return _signed_in(guarded)


def back(request: HttpRequest, campaign: Campaign, done: str = "") -> HttpResponse:
    """Return to the page that posted, saying what was done."""
    if done:
        messages.success(request, done)
    origin = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(origin, {request.get_host()}):
        return redirect(origin)
    return redirect("console:overview", campaign.pk)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a `Refused` as the form's error, so that what was typed is kept. Return from inside on success."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: the POST, even an empty one, or nothing."""
    return request.POST if request.method == "POST" else None
