import io
import json
import marshal
import random
import threading
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django_q.models import OrmQ

from formats import limits, streams
from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import LedgerEntry, Segment, SegmentStatus
from tests.processes import wait_until
from tests.world import make_campaign, validators
from translation.models import MachineTranslation, Reference, Translation
from workflow import campaigns, importing, jobs
from workflow.import_models import Import, StagedBatch, UploadChunk
from workflow.importing import bulk, checking, running, storing, uploads
from workflow.importing.batch import Batch
from workflow.models import JobRequest

pytestmark = pytest.mark.django_db

RESULTS = (
    "WorkerId,AssignmentStatus,Input.sentence_1,Input.sentence_2,Answer.translation_1,Answer.translation_2\n"
    "A1,Approved,One.,Two.,Uno.,{}\nA2,Rejected,One.,Two.,Un.,Deux.\nA3,Submitted,One.,,¡Uno!,\n"
)


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(checking, "BATCH_ROWS", 3)


@pytest.fixture
def campaign():
    return make_campaign(segments=0, launch=False)


@pytest.fixture
def bring(campaign, tmp_path):
    def bring(text, kind="segments", into=campaign, **options):
        path = tmp_path / "file.csv"
        path.write_text(text, encoding="utf-8")
        return importing.import_file(into, path, kind, **options)

    return bring


@pytest.fixture
def queue(campaign, monkeypatch):
    monkeypatch.setattr(running, "AT_ONCE_BYTES", 0)

    def queue(lines):
        return importing.start(importing.upload(campaign, io.BytesIO("\n".join(lines).encode()), "file.txt"))

    return queue


def stored(campaign, *fields):
    return list(campaign.segments.order_by("pk").values_list(*fields, flat=len(fields) == 1))


def lines(count):
    return [f"Sentence {number}." for number in range(count)]


def test_identical_sources_are_translated_once_and_keep_their_rows(campaign, bring):
    done = bring("id,source,context\n1,A.,x\n2,A.,y\n3,B.,x\n4,A.,z\n5,B.,x\n")
    assert stored(campaign, "external_id", "context", "original__external_id") == [
        ("1", "x", None),
        ("2", "y", "1"),
        ("3", "x", None),
        ("4", "z", "1"),
        ("5", "x", "3"),
    ]
    assert (done.rows, done.added, done.copies) == (5, 5, 3)


def test_where_context_matters_only_the_same_context_is_a_copy(bring):
    campaign = make_campaign(segments=0, launch=False, context_matters=True)
    bring("source,context\nA.,x\nA.,y\nA.,x\n", into=campaign)
    assert stored(campaign, "status") == ["waiting", "waiting", "copy"]


def test_another_campaigns_segment_is_no_original(campaign, bring):
    bring("source\nA.\n", into=make_campaign(segments=0, launch=False))
    bring("source\nA.\n")
    assert stored(campaign, "status") == ["waiting"]


@pytest.mark.parametrize("seed", range(5))
def test_files_without_ids_add_only_what_the_campaign_has_fewer_of(campaign, bring, seed):
    chance, expected = random.Random(seed), Counter()
    for _ in range(4):
        rows = [(chance.choice("ABCD") + ".", chance.choice("xy")) for _ in range(chance.randint(1, 14))]
        bring("source,context\n" + "".join(f"{source},{context}\n" for source, context in rows))
        expected |= Counter(rows)
        assert Counter(stored(campaign, "source", "context")) == expected
    assert stored(campaign, "external_id") == [f"row-{number + 1}" for number in range(expected.total())]
    assert campaign.segments.filter(original=None).count() == len({source for source, _ in expected})


def test_a_made_up_id_avoids_those_in_the_file(campaign, bring):
    bring("id,source\n,A.\nrow-1,B.\n")
    assert stored(campaign, "external_id") == ["row-2", "row-1"]


@pytest.mark.parametrize(
    ("kind", "text", "added"),
    [
        ("segments", "id,source\n1,A.\n2,B.\n1,A.\n", 2),
        ("gold", "source,translation,answer\nA.,B.,yes\nA.,C.,no\nA.,C.,no\n", 2),
        ("gold", "source,good,poor1,poor2\nA.,B.,C.,D.\n", 1),
        ("references", "id,source,reference\n1,A.,B.\n1,A.,C.\n2,D.,\n3,E.,F.\n1,A.,B.\n", 3),
        ("glossary", "term,translation,note\ncat,gato,\ncat,gata,female\ncat,gato,\n", 2),
        ("segments", RESULTS, 2),
        ("target-text", "text\nUno.\nDos.\nTres.\nUno.\n", 3),
    ],
)
def test_importing_twice_adds_nothing(bring, kind, text, added):
    assert bring(text, kind).added == added
    again = bring(text, kind)
    assert (again.added, again.segments) == (0, 0)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("segments", "id,source\n1,A.\n2,B.\n3,C.\n4,D.\n5,\n", "Row 6: The source is empty"),
        ("segments", "id,source\n1,A.\n2,B.\n3,C.\n1,D.\n", "Row 5: The id “1” is also in row 2"),
        ("segments", "id,source\n1,A.\nold,B.\n", "Row 3: The campaign already has the id “old”, for “Old.”"),
        ("segments", "id,source\n", "no rows"),
        ("gold", "source,translation,answer\nA.,B.,yes\nC.,D.,maybe\n", "Row 3: “maybe” is not an answer"),
        ("gold", "source,translation,answer\nA.,B.,yes\nA.,B.,no\n", "Row 3: .* another answer in row 2"),
        ("gold", "source,good,poor\nA.,B.,B.\n", "Row 2: A control needs"),
        ("references", "id,reference\nold,Viejo.\nnew,Nuevo.\n", "Row 3: No segment has the id “new”"),
        ("machine-translations", "source,text\nNew.,Nuevo.\n", "Row 2: No segment has the source “New.”"),
        ("glossary", f"term,translation\n{'x' * 201},y\n", "Row 2: .* limit of 200"),
    ],
)
def test_an_error_names_its_row_and_nothing_is_imported(campaign, bring, kind, text, message):
    bring("id,source\nold,Old.\n")
    with pytest.raises(Refused, match=message):
        bring(text, kind)
    assert stored(campaign, "source") == ["Old."]
    for rows in (campaign.gold_units, campaign.glossary, Reference.objects, StagedBatch.objects):
        assert not rows.exists()


def test_translations_find_their_segment_by_id_or_source(campaign, bring):
    bring("id,source\n1,A.\n2,A.\n3,B.\n")
    bring("id,source,reference\n2,,Por id.\nother,B.,Por texto.\n4,C.,Nuevo.\n", "references")
    bring("source,mt\nB.,Borrador.\n", "machine-translations")
    references = Reference.objects.order_by("pk").values_list("segment__external_id", "text")
    assert list(references) == [("1", "Por id."), ("3", "Por texto."), ("4", "Nuevo.")]
    assert MachineTranslation.objects.get().segment.external_id == "3"
    assert stored(campaign, "external_id") == ["1", "2", "3", "4"]


def test_mturk_results_become_unpaid_candidates_that_can_be_validated(campaign, bring):
    bring(RESULTS)
    assert stored(campaign, "source", "status", "extra") == [("One.", "ready", {}), ("Two.", "waiting", {})]
    candidates = Translation.objects.order_by("cycle").values_list("text", "member__external_id", "origin")
    assert list(candidates) == [("Uno.", "A1", "imported"), ("¡Uno!", "A3", "imported")]
    for worker in validators(campaigns.launch(campaign)):
        worker.vote()
    assert Translation.objects.get(chosen=True).text == "Uno."
    assert not LedgerEntry.objects.filter(member__user=None).exists()


def test_a_segment_that_right_gold_gives_away_is_not_bought(campaign, bring):
    bring("source,translation,answer\nA.,B.,yes\n", "gold")
    bring("source\nA.\n")
    assert stored(campaign, "status") == [SegmentStatus.ACCEPTED]


def test_a_preview_stores_nothing_and_lets_columns_be_chosen(campaign):
    record = importing.upload(campaign, io.BytesIO(b"Nr;Satz\n1;Hallo.\n"), "file.csv")
    preview = importing.preview(record)
    assert (preview.columns, preview.cells) == (["Nr", "Satz"], [["1", "Hallo."]])
    assert "No column is known to hold the source" in preview.error
    preview = importing.preview(importing.configure(record, "segments", columns={"source": "Satz"}))
    assert (preview.error, preview.new_segments, preview.records[0].source) == ("", 1, "Hallo.")
    assert not campaign.segments.exists()
    assert importing.start(record).state == importing.start(record).state == "done"
    assert stored(campaign, "source", "extra") == [("Hallo.", {"Nr": "1"})]
    assert not UploadChunk.objects.exists()


def test_an_upload_past_the_limit_is_not_kept(campaign, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 3)
    with pytest.raises(Refused, match="larger than the limit"):
        importing.upload(campaign, io.BytesIO(b"Too long."), "file.txt")
    assert not Import.objects.exists()


def test_an_upload_that_a_crash_cut_short_is_not_imported(campaign, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 8)
    crash_on_second_call(monkeypatch, bulk, "insert")
    with pytest.raises(KeyboardInterrupt):
        importing.upload(campaign, io.BytesIO(b"One.\nTwo and three."), "file.txt")
    assert "Only a part" in importing.start(Import.objects.get()).error
    assert not campaign.segments.exists()


def test_abandoned_uploads_are_cleared(campaign):
    old, new = (importing.upload(campaign, io.BytesIO(b"A."), "file.txt") for _ in range(2))
    Import.objects.filter(pk=old.pk).update(touched_at=clock.now() - timedelta(days=2))
    importing.sweep()
    assert UploadChunk.objects.get().upload == new


def test_queued_imports_run_in_order(campaign, queue):
    first, second = queue(lines(7)), queue(lines(9))
    assert (first.state, stored(campaign, "source")) == ("queued", [])
    jobs.run_waiting()
    second.refresh_from_db()
    assert (second.state, second.added, stored(campaign, "source")) == ("done", 2, lines(9))


def test_an_import_gets_longer_than_other_jobs_also_when_it_is_queued_again(queue):
    queue(lines(1))
    JobRequest.objects.update(queued_at=clock.now() - 2 * jobs.LOST_AFTER)
    jobs.requeue_lost()
    assert [queued.task["timeout"] for queued in OrmQ.objects.all()] == [3_600, 3_600]


def crash_on_second_call(monkeypatch, owner, name):
    real, calls = getattr(owner, name), []

    def crashing(*args, **options):
        calls.append(args)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*args, **options)

    monkeypatch.setattr(owner, name, crashing)


@pytest.mark.parametrize(("owner", "name"), [(checking.Check, "_batch"), (storing, "store")])
def test_the_sweep_finishes_an_import_that_crashed(campaign, queue, monkeypatch, owner, name):
    crash_on_second_call(monkeypatch, owner, name)
    record = queue(lines(8))
    with pytest.raises(KeyboardInterrupt):
        jobs.run_waiting()
    Import.objects.update(touched_at=clock.now() - running.STALLED_AFTER)
    importing.sweep()
    jobs.run_waiting()
    record.refresh_from_db()
    assert (record.state, record.rows, record.added, stored(campaign, "source")) == ("done", 8, 8, lines(8))


@pytest.mark.parametrize(("owner", "name"), [(checking.Check, "_batch"), (storing, "store")])
def test_an_interrupted_command_can_be_run_again(campaign, bring, monkeypatch, owner, name):
    crash_on_second_call(monkeypatch, owner, name)
    with pytest.raises(KeyboardInterrupt):
        bring("\n".join(["source", *lines(8)]))
    bring("\n".join(["source", *lines(8)]))
    assert stored(campaign, "source") == lines(8)


def test_a_staged_batch_is_json_that_keeps_every_character_and_bit():
    segment = ["007", 'a\u2028"👩\x01', "", "", '{"n":1}', -(2**63)]
    written = {"rows": 1, "segments": [segment], "items": [[2**63 - 1, "b", ""]], "untranslated": 0}
    batch = Batch.unpack(json.dumps(written).encode())
    assert batch.segments == [tuple(segment)]
    assert json.loads(batch.pack()) == written


@pytest.mark.parametrize(
    "data",
    [
        marshal.dumps({"rows": 1}),
        b'{"rows": 1, "segments": [["short"]]}',
        b'{"items": ["\xff"]}',
        b'{"items":' + b"[" * 9999,
    ],
    ids=["not JSON", "another shape", "not UTF-8", "deep"],
)
def test_a_damaged_batch_fails_its_import_and_holds_up_no_other(campaign, queue, data):
    damaged, _ = queue(lines(5)), queue(lines(5))
    running._step(campaign.pk)
    damaged.batches.filter(pk=damaged.batches.latest("pk").pk).update(data=data)
    jobs.run_waiting()
    assert list(campaign.imports.order_by("pk").values_list("state", "added")) == [("failed", 3), ("done", 2)]
    assert "damaged" in campaign.imports.get(state="failed").error
    assert not UploadChunk.objects.exists()
    assert stored(campaign, "source") == lines(5)


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_runners_that_race_store_each_row_once(campaign, queue):
    queue(lines(60))
    queue(lines(60) * 2)
    errors = []

    def run():
        try:
            while campaign.imports.exclude(state="done").exists() and not errors:
                running.run_imports(campaign.pk)
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=run) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not errors
    assert stored(campaign, "source") == lines(60) * 2
    assert Segment.objects.filter(original=None).count() == 60


@pytest.mark.django_db(transaction=True)
def test_a_check_that_is_long_silent_is_not_taken_for_dead(campaign, queue, monkeypatch):
    monkeypatch.setattr(running, "BEAT_SECONDS", 0.01)
    read, long_ago = uploads.read, clock.now() - running.STALLED_AFTER

    def slowly(record, path):
        Import.objects.update(touched_at=long_ago)
        wait_until(Import.objects.filter(touched_at__gt=long_ago).exists)
        running.run_imports(campaign.pk)
        return read(record, path)

    monkeypatch.setattr(uploads, "read", slowly)
    queue(lines(5))
    jobs.run_waiting()
    assert campaign.imports.values_list("state", "attempt").get() == ("done", 1)


@pytest.mark.django_db(transaction=True)
def test_a_real_job_runner_imports_an_upload(campaign, queue, qcluster):
    queue(lines(5))
    wait_until(lambda: campaign.imports.get().state == "done")
    assert stored(campaign, "source") == lines(5)
