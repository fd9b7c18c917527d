"""Keeping an uploaded file until the admin has seen its preview."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import IO

from formats import limits
from formats.corpus import Language
from formats.errors import FileError
from formats.kinds import Kind
from formats.records import Reading, open_file
from formats.streams import chunks
from formats.table import ReadOptions
from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import Campaign, User
from marketplace.transactions import transactional
from workflow.import_models import Import, ImportState, UploadChunk
from workflow.importing import bulk

DRAFTS_KEPT = timedelta(days=1)


def draft(
    campaign: Campaign,
    name: str,
    kind: str,
    actor: User | None = None,
    options: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
) -> Import:
    """An unsaved import."""
    name = "".join(filter(str.isprintable, name))[-255:]
    return Import(campaign=campaign, actor=actor, name=name, **_choices(kind, options, columns))


def _choices(kind: str, options: ReadOptions | None, columns: Mapping[str, str] | None) -> dict[str, object]:
    if kind not in list(Kind):
        raise Refused("bad_kind", f"A file can hold {', '.join(Kind)}.")
    return {"kind": Kind(kind).value, "options": asdict(options or ReadOptions()), "columns": dict(columns or {})}


def upload(
    campaign: Campaign,
    file: IO[bytes],
    name: str,
    kind: str = Kind.SEGMENTS,
    actor: User | None = None,
    *,
    options: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
) -> Import:
    """Keep the file for `preview` and `start`. Nothing is added to the campaign yet."""
    record = draft(campaign, name, kind, actor, options, columns)
    record.size = file.seek(0, 2)
    try:
        limits.check_size(record.size)
    except FileError as error:
        raise Refused("bad_file", str(error)) from None
    record.save()
    # One write for each chunk, so that workers' answers get in between.
    for chunk in chunks(file):
        bulk.insert_blob(UploadChunk, chunk, upload=record)
    return record


def configure(
    record: Import, kind: str, options: ReadOptions | None = None, columns: Mapping[str, str] | None = None
) -> Import:
    """Change how a draft is read. An upload that failed its check becomes a draft again."""
    changes = _choices(kind, options, columns) | {"state": ImportState.DRAFT, "error": "", "touched_at": clock.now()}
    changeable = Import.objects.filter(pk=record.pk, state__in=[ImportState.DRAFT, ImportState.FAILED])
    if not (can_be_read(record) and changeable.update(attempt=0, **changes)):
        raise Refused("not_a_draft", "This import has already run. Upload the file again to read it another way.")
    record.refresh_from_db()
    return record


def can_be_read(record: Import) -> bool:
    return record.chunks.exists() or not record.size


@transactional
def discard(record: Import) -> None:
    unstarted = Import.objects.filter(state__in=[ImportState.DRAFT, ImportState.QUEUED, ImportState.FAILED])
    if not (locked := unstarted.select_for_update().filter(pk=record.pk, rows_stored=0).first()):
        raise Refused("not_a_draft", "This import has begun, and can no longer be discarded.")
    locked.delete()


def discard_abandoned() -> None:
    unused = Import.objects.filter(state__in=[ImportState.DRAFT, ImportState.FAILED], rows_stored=0)
    unused.filter(touched_at__lt=clock.now() - DRAFTS_KEPT).delete()


@contextmanager
def local_copy(record: Import) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="crowdplatform-") as folder:
        path = Path(folder) / "upload"
        with path.open("wb") as file:
            for data in record.chunks.order_by("pk").values_list("data", flat=True).iterator(chunk_size=4):
                file.write(data)
        yield path


def languages(campaign: Campaign) -> tuple[Language, Language]:
    return (
        Language(campaign.source_language, campaign.source_name),
        Language(campaign.target_language, campaign.target_name),
    )


def read(record: Import, path: Path) -> Reading:
    if record.size and path.stat().st_size < record.size:
        raise FileError("Only a part of the file arrived. Upload it again.")
    return open_file(
        path,
        Kind(record.kind),
        *languages(record.campaign),
        name=record.name,
        options=ReadOptions(**record.options),
        columns=record.columns,
    )
