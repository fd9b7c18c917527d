from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from workbench.access import memberships


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return render(request, "workbench/home.html", {"members": memberships(request).order_by("-joined_at")})
    return render(request, "workbench/demo.html") if settings.DEMO else redirect_to_login(request.path)
