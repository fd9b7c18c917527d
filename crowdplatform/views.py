"""The pages about accounts that belong to the whole site and to no campaign."""

from allauth.account import views as allauth_views
from allauth.account.forms import SignupForm
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from crowdplatform import admins
from marketplace.models import User


@never_cache
@rate_limit(action="signup")
def become_admin(request: HttpRequest, token: str) -> HttpResponse:
    """Make a new account, or the one that is signed in, an admin."""
    if not admins.live_links(token).exists():
        return render(request, "site/dead_link.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    form = SignupForm(request.POST if request.method == "POST" else None)
    if request.method != "POST" or not (user or form.is_valid()):
        return render(request, "site/become_admin.html", {"form": form, "first": not admins.any_admin()})
    with transaction.atomic():
        if not admins.use_link(token):
            return render(request, "site/dead_link.html", status=404)
        user = user or form.save(request)
        admins.make_admin(user)
    login(request, user)
    return redirect("/console/")


@never_cache
@login_required
def accounts(request: HttpRequest) -> HttpResponse:
    admin = request.user
    if not (isinstance(admin, User) and admin.is_staff):
        raise PermissionDenied
    context: dict[str, object] = {"admins": User.objects.filter(is_staff=True).order_by("username")}
    if "invite" in request.POST:
        if not admin.is_superuser:
            raise PermissionDenied
        context["admin_link"] = request.build_absolute_uri(admins.new_admin_link())
    elif username := request.POST.get("username", "").strip():
        context["username"] = username
        if user := admins.resettable_by(admin).filter(username__iexact=username).first():
            context["reset_link"] = request.build_absolute_uri(admins.password_reset_link(user))
    return render(request, "site/accounts.html", context)


def password_reset(request: HttpRequest) -> HttpResponse:
    if settings.EMAIL_URL:
        return allauth_views.password_reset(request)
    return render(request, "site/ask_for_reset.html")
