"""The demo's switch between admin, translator and validator. On any other site it does not exist."""

from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from lab.demo.cast import VISITOR
from marketplace.models import Campaign, User


@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    part = request.POST.get("part", "")
    if not settings.DEMO or part not in VISITOR:
        raise Http404
    login(request, get_object_or_404(User, username=VISITOR[part], is_active=True))
    campaign = Campaign.objects.earliest("pk")
    return (
        redirect("console:overview", campaign.pk) if part == "admin" else redirect("workbench:work", campaign.pk, part)
    )
