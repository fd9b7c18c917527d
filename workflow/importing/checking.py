"""Checking a file against itself and the campaign, and working out what is new. Nothing is written here."""

import re
from collections import Counter
from collections.abc import Iterator

from django.db.models import Q

from formats import limits
from formats.errors import FileError, excerpt
from formats.jsonl import to_json
from formats.kinds import Kind
from formats.records import Reading, Record
from formats.streams import batches
from marketplace.errors import Refused
from marketplace.models import Campaign, GoldKind, GoldUnit, Segment
from marketplace.text import fingerprint
from marketplace.typed import MAX_REASON
from workflow import gold
from workflow.importing import lookups
from workflow.importing.batch import BATCH_ROWS, Batch

MADE_UP_ID = r"^row-[0-9]{1,9}$"
# Python keeps an integer of up to 60 bits in the least memory.
ID_MASK, SOURCE_MASK, ROW_BITS = 2**60 - 1, 2**32 - 1, 28


class Check:
    def __init__(self, campaign: Campaign, reading: Reading) -> None:
        self.campaign = campaign
        self.reading = reading
        self.kind = reading.kind
        self.has_ids = "id" in reading.mapping()
        self.has_segments = campaign.segments.exists()
        self.extra_columns: dict[str, None] = {}
        self._last_number: int | None = None
        # Hashes and packed numbers, not texts, so that two million rows fit in memory.
        self._ids: dict[int, int] = {}
        self._texts: set[int] = set()
        self._unmatched: Counter[int] = Counter()

    def batches(self) -> Iterator[Batch]:
        """Raises `FileError` at the first row that is wrong."""
        is_empty = True
        is_gold = self.kind in (Kind.GOLD, Kind.CONTROLS)
        for records in batches(self.reading.records(), gold.MAX_UNITS + 1 if is_gold else BATCH_ROWS):
            is_empty = False
            yield self._gold(records) if is_gold else self._batch(records)
        if is_empty:
            raise FileError("The file has no rows to import.")

    def _batch(self, records: list[Record]) -> Batch:
        batch = Batch(len(records))
        if self.kind != Kind.SEGMENTS:
            batch.untranslated = sum(not (record.translation or record.others) for record in records)
        if self.kind == Kind.GLOSSARY:
            batch.items = [(record.source.strip(), record.translation.strip(), record.note) for record in records]
        elif self.kind == Kind.TARGET_TEXT:
            self._target_text(batch, records)
        elif self.kind == Kind.SEGMENTS:
            self._segments(batch, records)
        else:
            self._translations(batch, records)
        return batch

    def _target_text(self, batch: Batch, records: list[Record]) -> None:
        if not self._texts:
            self._texts.update(map(hash, self.campaign.target_sentences.values_list("text", flat=True).iterator()))
        for record in records:
            if record.translation and hash(record.translation) not in self._texts:
                self._texts.add(hash(record.translation))
                batch.items.append(record.translation)

    def _segments(self, batch: Batch, records: list[Record]) -> None:
        stored = self._stored_ids(records)
        self._count_stored_twins([record for record in records if not record.id])
        for record in records:
            if self._id_is_new(record, stored) if record.id else not self._claim_stored_twin(record):
                self._add_segment(batch, record, self._fingerprint(record))

    def _translations(self, batch: Batch, records: list[Record]) -> None:
        """A translation finds its segment by id, or else by source. One that the campaign lacks comes with it."""
        if self.kind != Kind.CANDIDATES:
            records = [record for record in records if record.translation or record.others]
        stored = self._stored_ids(records)
        keys = [stored[record.id][1] if record.id in stored else self._fingerprint(record) for record in records]
        known = lookups.originals(self.campaign, keys)
        for record, key in zip(records, keys, strict=True):
            is_new_id = bool(record.id and record.source) and self._id_is_new(record, stored)
            if key not in known and (self.kind == Kind.MACHINE or not record.source):
                which = f"source {excerpt(record.source)}" if record.source else f"id {excerpt(record.id)}"
                raise FileError(f"No segment has the {which}. Import the segments first.", record.row)
            if record.id:
                is_new = is_new_id and (key not in known or self.kind == Kind.CANDIDATES)
            else:
                is_new = key not in known and key not in self._texts
            if is_new:
                self._texts.add(key)
                self._add_segment(batch, record, key)
            batch.items += [(key, text, record.worker) for text in (record.translation, *record.others) if text]

    def _fingerprint(self, record: Record) -> int:
        return lookups.fingerprint_of(self.campaign, record.source, record.context)

    def _stored_ids(self, records: list[Record]) -> dict[str, tuple[str, int]]:
        if not (self.has_ids and self.has_segments):
            return {}
        return lookups.by_external_id(self.campaign, [record.id for record in records])

    def _id_is_new(self, record: Record, stored: dict[str, tuple[str, int]]) -> bool:
        """False for a row that repeats one with its id. An id that stands for two sources is an error."""
        advice = "Give each row an id of its own, or import without the id column."
        if record.id in stored:
            if (source := stored[record.id][0]) != record.source:
                cause = f"The campaign already has the id {excerpt(record.id)}, for {excerpt(source)}."
                raise FileError(f"{cause} {advice}", record.row)
            return False
        mark = (hash(record.source) & SOURCE_MASK) << ROW_BITS | record.row
        key = hash(record.id) & ID_MASK
        if (earlier := self._ids.get(key)) is None:
            self._ids[key] = mark
        elif earlier >> ROW_BITS != mark >> ROW_BITS:
            cause = f"The id {excerpt(record.id)} is also in row {earlier % 2**ROW_BITS}, with another source."
            raise FileError(f"{cause} {advice}", record.row)
        return earlier is None

    def _count_stored_twins(self, records: list[Record]) -> None:
        """Rows without ids are told apart by count: a file's third "Yes." is new if the campaign has only two."""
        if not self.has_segments:
            return
        uncounted = {self._fingerprint(record) for record in records} - self._texts
        found = lookups.originals(self.campaign, uncounted)
        twins = Segment.objects.filter(Q(pk__in=found.values()) | Q(original__in=found.values()))
        self._unmatched.update(map(hash, twins.values_list("source", "context", "document").iterator()))
        self._texts.update(found)

    def _claim_stored_twin(self, record: Record) -> bool:
        key = hash((record.source, record.context, record.document))
        left = self._unmatched.pop(key, 0)
        if left > 1:
            self._unmatched[key] = left - 1
        return bool(left)

    def _add_segment(self, batch: Batch, record: Record, key: int) -> None:
        extra = record.extra
        if not extra.keys() <= self.extra_columns.keys():
            self.extra_columns |= dict.fromkeys(extra)
            if len(self.extra_columns) > limits.COLUMNS:
                raise FileError(f"There are more columns than the limit of {limits.COLUMNS}.", record.row)
        external_id = record.id or self._make_up_id()
        batch.segments.append((external_id, record.source, record.context, record.document, to_json(extra), key))

    def _make_up_id(self) -> str:
        if self._last_number is None:
            self._last_number = self._highest_made_up_id()
        self._last_number += 1
        return f"row-{self._last_number}"

    def _highest_made_up_id(self) -> int:
        stored = self.campaign.segments.filter(external_id__startswith="row-").values_list("external_id", flat=True)
        # A file that leaves only some ids empty may be one of our own exports, with rows added.
        in_file = (record.id for record in self.reading.records()) if self.has_ids else ()
        is_ours = re.compile(MADE_UP_ID).match
        return max((int(name[4:]) for ids in (stored.iterator(), in_file) for name in ids if is_ours(name)), default=0)

    def _gold(self, records: list[Record]) -> Batch:
        stored = self.campaign.gold_units.curated().values_list("kind", "fingerprint", "answer", "candidates")
        known = {(kind, key): (_meaning(kind, answer, texts), "the campaign") for kind, key, answer, texts in stored}
        batch = Batch(len(records))
        for count, record in enumerate(records, 1):
            unit = _unit(record, self.kind)
            key = (unit.kind, fingerprint(unit.source, *sorted(unit.candidates)))
            meaning = _meaning(unit.kind, unit.answer, unit.candidates)
            earlier, place = known.setdefault(key, (meaning, f"row {record.row}"))
            if earlier != meaning:
                raise FileError(f"This question has another answer in {place}. Correct one of them.", record.row)
            if max(len(known), count) > gold.MAX_UNITS:
                raise FileError(f"A campaign can have at most {gold.MAX_UNITS:,} gold units.", record.row)
            if len(unit.reason) > MAX_REASON:
                raise FileError(f"The reason is longer than the limit of {MAX_REASON:,} characters.", record.row)
            fields = {name: str(getattr(unit, name)) for name in ("kind", "source", "context", "answer", "reason")}
            batch.items.append(fields | {"candidates": unit.candidates})
        return batch


def _unit(record: Record, kind: Kind) -> GoldUnit:
    if kind == Kind.GOLD:
        return gold.pair(record.source, record.translation, bool(record.answer), record.reason, record.context)
    try:
        return gold.control(record.source, record.translation, record.others, record.reason, record.context)
    except Refused as refusal:
        raise FileError(str(refusal), record.row) from None


def _meaning(kind: str, answer: str, candidates: list[str]) -> str:
    return candidates[int(answer)] if kind == GoldKind.CONTROL else answer
