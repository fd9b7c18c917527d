from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from workbench.access import memberships


@login_required
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "workbench/home.html", {"members": memberships(request).order_by("-joined_at")})
