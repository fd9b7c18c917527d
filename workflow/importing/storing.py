"""Storing a checked batch. What the campaign already has is passed over, so a file can come twice."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from formats.kinds import Kind
from marketplace.models import UNDER_WAY, Campaign, GlossaryTerm, GoldUnit, Member, Segment, SegmentStatus
from ranking.models import TargetSentence
from translation.models import MachineTranslation, Origin, Reference, Translation
from workflow import deciding, gold
from workflow.import_models import Import
from workflow.importing import bulk, lookups
from workflow.importing.batch import Batch, NewSegment

# A stock phrase can come back thousands of times in old results, and nobody would pay to validate them all.
MAX_CANDIDATES = 100
SEGMENT_COLUMNS = (
    "id",
    "status",
    "original_id",
    "external_id",
    "source",
    "context",
    "document",
    "extra",
    "fingerprint",
)


@dataclass(frozen=True)
class Stored:
    added: int
    segments: int
    copies: int


def find_originals(campaign: Campaign, kind: str, batch: Batch) -> dict[int, int]:
    """The reading that `store` needs, which can be done without the write lock."""
    keys = {segment[-1] for segment in batch.segments}
    if kind in (Kind.REFERENCES, Kind.CANDIDATES, Kind.MACHINE):
        keys |= {key for key, _, _ in batch.items}
    return lookups.originals(campaign, keys)


def store(record: Import, batch: Batch, originals: dict[int, int]) -> Stored:
    campaign, originals = record.campaign, dict(originals)
    copies = _add_segments(campaign, batch.segments, originals) if batch.segments else 0
    if record.kind == Kind.SEGMENTS:
        added = len(batch.segments)
    elif record.kind in (Kind.GOLD, Kind.CONTROLS):
        added = gold.add(campaign, [GoldUnit(**fields) for fields in batch.items], record.actor)
    elif record.kind == Kind.GLOSSARY:
        added = _add_terms(campaign, batch.items)
    elif record.kind == Kind.TARGET_TEXT:
        bulk.insert(TargetSentence, ["text"], [(text,) for text in batch.items], campaign=campaign)
        added = len(batch.items)
    elif record.kind == Kind.CANDIDATES:
        added = _add_candidates(campaign, [(originals[key], text, worker) for key, text, worker in batch.items])
    else:
        model = Reference if record.kind == Kind.REFERENCES else MachineTranslation
        added = _add_texts(model, [(originals[key], text) for key, text, _ in batch.items])
    return Stored(added, len(batch.segments), copies)


def _add_segments(campaign: Campaign, segments: list[NewSegment], originals: dict[int, int]) -> int:
    """Returns how many are copies. The others join `originals`."""
    waiting, copy, before = SegmentStatus.WAITING.value, SegmentStatus.COPY.value, len(originals)
    rows = []
    for pk, segment in zip(bulk.reserve_ids(Segment, len(segments)), segments, strict=True):
        original = originals.setdefault(segment[-1], pk)
        rows.append((pk, waiting, None, *segment) if original == pk else (pk, copy, original, *segment))
    bulk.insert(Segment, SEGMENT_COLUMNS, rows, campaign=campaign)
    return len(rows) - (len(originals) - before)


def _add_texts(model: type[Reference | MachineTranslation], texts: list[tuple[int, str]]) -> int:
    stored = set(model.objects.filter(segment__in={pk for pk, _ in texts}).values_list("segment", "text"))
    new = [row for row in dict.fromkeys(texts) if row not in stored]
    bulk.insert(model, ("segment_id", "text"), new)
    return len(new)


def _add_terms(campaign: Campaign, terms: list[Any]) -> int:
    notes = {(source, target): note for source, target, note in terms}
    stored = set(campaign.glossary.filter(source__in={source for source, _ in notes}).values_list("source", "target"))
    new = [(*term, note) for term, note in notes.items() if term not in stored]
    bulk.insert(GlossaryTerm, ("source", "target", "note"), new, campaign=campaign)
    return len(new)


def _add_candidates(campaign: Campaign, candidates: list[tuple[int, str, str]]) -> int:
    members = _members(campaign, {worker for _, _, worker in candidates if worker})
    segments = Segment.objects.filter(pk__in={pk for pk, _, _ in candidates})
    # Locked, because a worker's answer would take the same cycle number.
    locked = list(segments.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    stored = Translation.objects.filter(segment__in=locked).values_list("segment", "text", "member", "cycle")
    known = {row[:3] for row in stored}
    cycles = Counter({pk: cycle for pk, _, _, cycle in sorted(stored, key=lambda row: row[3])})
    new = []
    for pk, text, worker in dict.fromkeys(candidates):
        if (row := (pk, text, members.get(worker))) not in known and cycles[pk] < MAX_CANDIDATES:
            cycles[pk] += 1
            new.append((*row, cycles[pk]))
    bulk.insert(Translation, ("segment_id", "text", "member_id", "cycle"), new, origin=Origin.IMPORTED.value)
    changed = Segment.objects.filter(pk__in={row[0] for row in new})
    changed.filter(status=SegmentStatus.WAITING).update(status=SegmentStatus.READY)
    deciding.decide_again(campaign, changed.filter(status__in=[*UNDER_WAY, SegmentStatus.STUCK]))
    return len(new)


def _members(campaign: Campaign, workers: set[str]) -> dict[str, int]:
    """The authors of imported work are members without an account, so they can be ranked and are never paid."""
    known = campaign.members.exclude(external_id="").filter(external_id__in=workers).values_list("external_id", "pk")
    members = dict(known)
    new = Member.objects.bulk_create(
        Member(campaign=campaign, external_id=name) for name in sorted(workers - members.keys())
    )
    return members | {member.external_id: member.pk for member in new}
