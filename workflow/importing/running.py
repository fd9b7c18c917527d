"""An import's life: check every row and stage it, then store the staged batches one by one.

A check that dies begins again. Storing is short transactions that any process may take, so nothing is stored twice.
"""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet

from formats import limits
from formats.errors import FileError
from formats.kinds import Kind
from formats.table import ReadOptions
from marketplace import clock, events
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, Segment, User
from marketplace.transactions import transactional
from workflow import gold, jobs
from workflow.import_models import RUNNING, UNFINISHED, Import, ImportState, StagedBatch
from workflow.importing import bulk, storing, uploads
from workflow.importing.batch import Batch
from workflow.importing.checking import Check

# A file this small is imported at once, so it needs no job runner.
AT_ONCE_BYTES = 2_000_000
BEAT_SECONDS = 15
STALLED_AFTER = timedelta(seconds=90)
MAX_ATTEMPTS = 3
ROWS_THAT_CHANGE_PLANS = 10_000
INTERRUPTED = "The check was interrupted, and nothing was imported. Try again, or split the file."

Progress = Callable[[Import], None]


def import_file(
    campaign: Campaign,
    path: Path,
    kind: str = Kind.SEGMENTS,
    actor: User | None = None,
    *,
    options: ReadOptions | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress = lambda record: None,
) -> Import:
    """Import a local file in this process. Raises `Refused`, with nothing imported, if any row is wrong."""
    record = uploads.draft(campaign, path.name, kind, actor, options, columns)
    record.size = path.stat().st_size if path.is_file() else 0
    record.save()
    try:
        while not _claim(record, ImportState.DRAFT):
            # Help the import that is in the way, which may have nobody else to finish it.
            if not _step(campaign.pk):
                time.sleep(0.5)
        with _showing_life(record):
            _check(record, path, progress)
    except BaseException:
        _fail(record, INTERRUPTED)
        raise
    _store_all(record, progress)
    if record.state == ImportState.FAILED:
        raise Refused("bad_file", record.error)
    return record


def start(record: Import) -> Import:
    """Import an upload: at once if it is small, else as a job. Its state and error say how it went."""
    if record.size <= AT_ONCE_BYTES and _claim(record, ImportState.DRAFT):
        _check_upload(record)
        _store_all(record, lambda record: None)
        return record
    with transaction.atomic():
        if Import.objects.filter(pk=record.pk, state=ImportState.DRAFT).update(state=ImportState.QUEUED):
            jobs.request(run_imports, record.campaign_id)
    record.refresh_from_db()
    return record


def run_imports(campaign_id: int) -> None:
    for _ in jobs.turns(run_imports, campaign_id):
        if not _step(campaign_id):
            return


def sweep() -> None:
    uploads.discard_abandoned()
    for campaign_id in set(Import.objects.filter(state__in=UNFINISHED).values_list("campaign", flat=True)):
        jobs.request(run_imports, campaign_id)


def _step(campaign_id: int) -> bool:
    """Move the campaign's imports on. False if there is nothing to do, or another process is doing it."""
    imports = Import.objects.filter(campaign=campaign_id).select_related("campaign").order_by("pk")
    record = imports.filter(state__in=RUNNING).first() or imports.filter(state=ImportState.QUEUED).first()
    if record is None:
        return False
    if record.state == ImportState.STORING:
        _store_next(record)
        return True
    if record.state == ImportState.CHECKING:
        if clock.now() - record.touched_at < STALLED_AFTER:
            return False
        if record.attempt >= MAX_ATTEMPTS or not record.chunks.exists():
            _fail(record, INTERRUPTED)
            return True
    if not _claim(record, record.state):
        return False
    _check_upload(record)
    return True


def _ours(record: Import) -> QuerySet[Import]:
    return Import.objects.filter(pk=record.pk, attempt=record.attempt)


def _claim(record: Import, state: str) -> bool:
    """Begin a check, unless another of the campaign's imports is running or someone else got here first."""
    try:
        with transaction.atomic():
            changes = {"state": ImportState.CHECKING, "touched_at": clock.now(), "rows": 0, "untranslated": 0}
            if not _ours(record).filter(state=state).update(attempt=F("attempt") + 1, **changes):
                return False
            record.batches.all().delete()
            record.refresh_from_db()
    except IntegrityError:
        return False
    return True


def _check_upload(record: Import) -> None:
    with _showing_life(record), uploads.local_copy(record) as path:
        _check(record, path, lambda record: None)


@contextmanager
def _showing_life(record: Import) -> Iterator[None]:
    """A reader may go through a whole file before its first row, and must not be taken for dead meanwhile."""
    ours, ended = _ours(record), threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with suppress(DatabaseError):
                ours.update(touched_at=clock.now())
            connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _check(record: Import, path: Path, progress: Progress) -> None:
    checking = _ours(record).filter(state=ImportState.CHECKING)
    try:
        reading = uploads.read(record, path)
        check = Check(record.campaign, reading)
        staged = 0
        for batch in check.batches():
            record.rows += batch.rows
            record.untranslated += batch.untranslated
            data = batch.pack()
            if (staged := staged + len(data)) > limits.STORED_BYTES:
                raise FileError(f"The rows come to over {limits.STORED_BYTES // 10**9} GB. Remove some columns.")
            with transaction.atomic():
                if not checking.update(rows=record.rows, untranslated=record.untranslated):
                    return
                bulk.insert_blob(StagedBatch, data, upload=record)
            progress(record)
    except FileError as error:
        _fail(record, str(error))
        return
    found = {"kind": reading.kind.value, "notes": reading.table.notes, "extra_columns": list(check.extra_columns)}
    checking.update(state=ImportState.STORING, **found)


@transactional
def _fail(record: Import, error: str) -> None:
    if (
        _ours(record)
        .filter(state__in=[ImportState.DRAFT, ImportState.CHECKING])
        .update(state=ImportState.FAILED, error=error, touched_at=clock.now())
    ):
        record.batches.all().delete()


def _store_all(record: Import, progress: Progress) -> None:
    record.refresh_from_db()
    while record.state == ImportState.STORING:
        _store_next(record)
        record.refresh_from_db()
        progress(record)


def _store_next(record: Import) -> None:
    if staged := record.batches.order_by("pk").first():
        try:
            # Done outside the transaction, which also gives SQLite's other writers their turn.
            batch = Batch.unpack(staged.data)
            originals = storing.find_originals(record.campaign, record.kind, batch)
            with bulk.tuned():
                _store_batch(record, staged.pk, batch, originals)
        except Refused as refusal:
            # Only a damaged batch can be refused this late, or gold, which is all in one.
            with transaction.atomic():
                Import.objects.filter(pk=record.pk).update(state=ImportState.FAILED, error=str(refusal))
                record.batches.all().delete()
                if record.rows_stored:
                    # It cannot become a draft again, so nothing will read its file.
                    record.chunks.all().delete()
    elif chunk := record.chunks.values_list("pk", flat=True)[:16]:
        record.chunks.filter(pk__in=list(chunk)).delete()
    else:
        if record.segments >= ROWS_THAT_CHANGE_PLANS:
            bulk.refresh_statistics(Segment)
        _finish(record)


@transactional
def _store_batch(record: Import, staged_id: int, batch: Batch, originals: dict[int, int]) -> None:
    if not record.batches.filter(pk=staged_id).delete()[0]:
        return
    stored = storing.store(record, batch, originals)
    counts = {name: F(name) + count for name, count in (vars(stored) | {"rows_stored": batch.rows}).items()}
    Import.objects.filter(pk=record.pk).update(touched_at=clock.now(), **counts)


@transactional
def _finish(record: Import) -> None:
    if not Import.objects.filter(pk=record.pk, state=ImportState.STORING).update(state=ImportState.DONE):
        return
    record.refresh_from_db()
    if record.segments:
        gold.conceal(record.campaign)
    detail: dict[str, Any] = {"file": record.name, "kind": record.kind, "rows": record.rows, "added": record.added}
    events.log(record.campaign, Action.IMPORTED, record.actor, **detail)
