"""The reviewer's page. The secret link is all that they need, and shows nothing but the sample."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from marketplace.errors import Refused
from workbench import posted
from workflow.trust import audits
from workflow.trust.models import AuditSample


@never_cache
def audit(request: HttpRequest, token: str, position: int | None = None) -> HttpResponse:
    sample = get_object_or_404(AuditSample.objects.select_related("campaign"), token=token, closed_at=None)
    items = sample.items.select_related("translation__segment").order_by("position")
    item = get_object_or_404(items, position=position) if position else items.filter(is_right=None).first()
    error, note = None, posted.typed(request.POST, "note")
    if position and item and (verdict := request.POST.get("verdict")) in ("yes", "no"):
        try:
            audits.judge(item, verdict == "yes", note)
            return redirect("workbench:audit", token)
        except Refused as refusal:
            error, item.note = refusal, note
    size = items.count()
    context = {
        "campaign": sample.campaign,
        "sample": sample,
        "item": item,
        "size": size,
        "previous": item.position - 1 if item else size,
        "error": error,
    }
    return render(request, "workbench/audit.html", context)
