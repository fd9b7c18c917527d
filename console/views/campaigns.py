from django.http import HttpResponse
from django.shortcuts import render

from console.access import AdminRequest, admin_view
from marketplace.models import Campaign


@admin_view
def index(request: AdminRequest) -> HttpResponse:
    return render(request, "console/campaigns.html", {"campaigns": Campaign.objects.managed_by(request.user)})
