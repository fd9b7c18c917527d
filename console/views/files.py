"""Uploading a file, previewing and following its import, and downloading."""

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_POST

from console.access import AdminRequest, campaign_view, posted, refusals_on
from console.forms.files import ReadingForm, UploadForm, role_label
from console.paging import paginate
from formats import limits
from formats.kinds import MORE_REFERENCES, POOR, SHAPES, Kind
from formats.records import Record
from formats.table import ReadOptions
from marketplace.errors import Refused
from marketplace.models import Campaign, CampaignStatus, SegmentStatus
from workflow import exporting, importing, jobs
from workflow.import_models import UNFINISHED, Import, ImportState

COMMON_KINDS = (Kind.SEGMENTS, Kind.GOLD, Kind.REFERENCES)


@campaign_view
def files(request: AdminRequest, campaign: Campaign) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            record = importing.upload(campaign, file, file.name, form.cleaned_data["kind"], request.user)
            return redirect("console:import", campaign.pk, record.pk)
    wanted = request.POST.get("kind") or request.GET.get("kind")
    chosen = Kind(wanted) if wanted in list(Kind) else Kind.SEGMENTS
    page = paginate(request, campaign.imports.all(), newest_first=True, size=10)
    context = {
        "campaign": campaign,
        "form": form,
        "chosen": chosen,
        "common_kinds": {kind: SHAPES[kind] for kind in COMMON_KINDS},
        "other_kinds": {kind: shape for kind, shape in SHAPES.items() if kind not in COMMON_KINDS},
        "megabytes": limits.FILE_BYTES // 10**6,
        "formats": exporting.FORMATS,
        "has_accepted": campaign.segments.filter(status=SegmentStatus.ACCEPTED).exists(),
        "page": page,
        "imports": [(record, SHAPES[Kind(record.kind)].label) for record in page.rows],
    }
    return render(request, "console/files/index.html", context)


@campaign_view
def one_import(request: AdminRequest, campaign: Campaign, import_id: int) -> HttpResponse:
    record = get_object_or_404(campaign.imports, pk=import_id)
    if request.method == "POST":
        return _act(request, campaign, record)
    if record.state == ImportState.DRAFT:
        return _preview(request, campaign, record)
    is_running = record.state in UNFINISHED
    context = {
        "campaign": campaign,
        "record": record,
        "is_running": is_running,
        "runner_is_down": is_running and not jobs.runner_is_up(),
        "summary": importing.summary(record),
        "can_retry": record.state == ImportState.FAILED and importing.can_be_read(record),
    }
    return render(request, "console/files/progress.html", context)


def _preview(request: AdminRequest, campaign: Campaign, record: Import) -> HttpResponse:
    preview = importing.preview(record)
    roles = [role for role in SHAPES[preview.kind].roles if role in preview.mapping]
    context = {
        "campaign": campaign,
        "record": record,
        "preview": preview,
        "form": ReadingForm(record, preview),
        "has_options": ReadOptions(**record.options) != ReadOptions() or not preview.columns,
        "headings": [role_label(role, preview.kind) for role in roles],
        "rows": [(row.row, [(role, _value(row, role)) for role in roles]) for row in preview.records],
        "extra": list(dict.fromkeys(name for row in preview.records for name in row.extra)),
    }
    return render(request, "console/files/preview.html", context)


def _value(record: Record, role: str) -> str:
    for series in (POOR, MORE_REFERENCES):
        if role in series:
            return dict(zip(series, record.others, strict=False)).get(role, "")
    if role == "answer":
        return "Right" if record.answer else "Wrong"
    return str(getattr(record, role))


def _act(request: AdminRequest, campaign: Campaign, record: Import) -> HttpResponse:
    """What is imported is what was previewed, so a change always leads back to the preview."""
    form = ReadingForm(record, data=request.POST)
    if "retry" in request.POST:
        importing.configure(record, record.kind, ReadOptions(**record.options), record.columns)
    elif not form.is_valid():
        messages.error(request, " ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors))
    elif form.has_changed():
        importing.configure(record, form.cleaned_data["kind"], form.options(), form.columns())
    elif "start" in request.POST:
        record = importing.start(record)
        if record.state == ImportState.DONE and campaign.status == CampaignStatus.DRAFT:
            messages.success(request, importing.summary(record))
            return redirect("console:overview", campaign.pk)
    return redirect("console:import", campaign.pk, record.pk)


@require_POST
@campaign_view
def discard(request: AdminRequest, campaign: Campaign, import_id: int) -> HttpResponse:
    importing.discard(get_object_or_404(campaign.imports, pk=import_id))
    messages.success(request, "The upload was discarded.")
    return redirect("console:files", campaign.pk)


@require_GET
@campaign_view
def download(request: AdminRequest, campaign: Campaign) -> HttpResponseBase:
    format = request.GET.get("format", "jsonl")
    if format not in exporting.FORMATS:
        raise Http404
    try:
        return exporting.export(campaign, format, request.user, everything="all" in request.GET).response()
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("console:files", campaign.pk)


urlpatterns = [
    path("", files, name="files"),
    path("imports/<int:import_id>/", one_import, name="import"),
    path("imports/<int:import_id>/discard/", discard, name="discard_import"),
    path("download/", download, name="download"),
]
