"""Who may see a console page, and what becomes of a refusal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import reverse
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
    def in_english(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            # Signing in repeats no POST, and an action's own address has no page.
            page = _origin(request) if request.method == "POST" else request.get_full_path()
            return redirect_to_login(page or reverse("console:campaigns"))
        with translation.override("en"):
            return view(request, **kwargs)

    return never_cache(in_english)


def _origin(request: HttpRequest) -> str:
    """The page of this site that sent the request, if the browser says."""
    origin = request.headers.get("Referer", "")
    return origin if url_has_allowed_host_and_scheme(origin, {request.get_host()}) else ""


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
    return HttpResponseRedirect(_origin(request) or reverse("console:overview", args=[campaign.pk]))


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
