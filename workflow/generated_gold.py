"""Gold that the platform makes as it is needed: decoys, and translations that were surely accepted."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext_noop

from marketplace import compiled, gold, segments
from marketplace.models import (
    Campaign,
    GoldKind,
    GoldUnit,
    Lease,
    LeaseState,
    Member,
    Method,
    Role,
    SegmentStatus,
    Task,
)
from marketplace.text import fingerprint
from policies.votes.decision import Caveat
from translation.models import Translation, TranslationStatus
from validation import decoys
from validation.decoys import Fault, Original
from validation.votes import NO, YES

# Segments on either side. Those near real work keep a decoy within its document.
REACH = 12
ENOUGH_ORIGINALS = 5
SURE = 0.97
# Strangers' word makes a right answer only among this many translators, or a ring could set tests that only it passes.
FEWEST_VOUCHED_FOR = 4
TRIES = 5

# Stored in English, and shown to each worker in their own language.
RIGHT = gettext_noop("Other validators all found this translation right.")
REASONS = {
    Fault.SPLICED: gettext_noop("We replaced part of it with words from another sentence."),
    Fault.DROPPED: gettext_noop("We left a large part of it out."),
    Fault.NUMBER: gettext_noop("We changed a number in it."),
    Fault.SWAPPED: gettext_noop("It translates a different sentence."),
}
WORDING = frozenset({RIGHT, *REASONS.values()})


class Candidate(NamedTuple):
    source: str
    text: str
    context: str
    segment_id: int | None
    author_id: int | None = None
    status: str = ""
    ruled: bool = False
    confidence: float | None = None
    caveats: str = ""
    failed_checks: Any = ()
    translation_id: int | None = None
    # The worker has had its segment as real work, or as a test.
    is_met: bool = False
    was_asked: bool = False

    @property
    def is_sure(self) -> bool:
        is_backed = (self.confidence or 0) >= SURE and self.caveats in ("", Caveat.STRANGERS_ONLY)
        return self.status == TranslationStatus.ACCEPTED and not self.failed_checks and (self.ruled or is_backed)


def applies_to(campaign: Campaign, role: str) -> bool:
    return campaign.method == Method.CYCLES and role != Role.RANKER


@dataclass(frozen=True)
class Material:
    """Other people's translations, from which one worker's test can be made."""

    member: Member
    candidates: list[Candidate]
    # Those that a decoy may be made of, if not all.
    originals: list[Candidate] | None = None

    @classmethod
    def near(cls, member: Member, segment_id: int) -> "Material":
        span = (segment_id - REACH, segment_id + REACH)
        rows = _between(member.campaign_id, member.pk, member.voter or 0, *span)
        return cls(member, [Candidate(*row) for row in rows])

    @classmethod
    def anywhere(cls, member: Member, chance: Random) -> "Material":
        """From a random place in the work so far. While there is little, the admin's right answers are spoilt too."""
        found: list[Candidate] = []
        for status in (SegmentStatus.ACCEPTED, SegmentStatus.VALIDATING, SegmentStatus.READY):
            if len(found) < REACH and (place := _random_segment(member.campaign, status, chance)):
                found += [candidate for candidate in cls.near(member, place).candidates if candidate not in found]
        if len(found) < ENOUGH_ORIGINALS:
            right = gold.active(member.campaign, Role.VALIDATOR).filter(answer=YES, segment=None).order_by("pk")
            found += [Candidate(unit.source, unit.candidates[0], unit.context, None) for unit in right[:REACH]]
        return cls(member, found)

    def in_place_of(self, task: Task) -> "Material":
        """A decoy's sentence must be new to the validator just when the real task's is, or that would give it away.

        The real task's own sentence is the last resort, since the validator then meets it twice running.
        """
        real = [one for one in self.candidates if one.translation_id == task.subject]
        others = (one for one in self.candidates if one.segment_id != task.segment_id and not one.was_asked)
        alike = [one for one in others if all(one.is_met == own.is_met for own in real)]
        fallback = [one for one in real if not one.was_asked]
        return replace(self, originals=alike or fallback)

    @property
    def is_plenty(self) -> bool:
        return len({candidate.source for candidate in self.candidates}) >= ENOUGH_ORIGINALS

    @property
    def sure(self) -> list[Candidate]:
        sure = [candidate for candidate in self.candidates if candidate.is_sure]
        is_broad = len({candidate.author_id for candidate in sure}) >= FEWEST_VOUCHED_FOR
        new = (one for one in sure if not (one.is_met or one.was_asked))
        return [candidate for candidate in new if is_broad or not candidate.caveats]

    def unit(self, answer: str, chance: Random) -> GoldUnit | None:
        """One with this known answer that the worker has not been asked."""
        for _ in range(TRIES):
            made = self._right(chance) if answer == YES else self._decoy(chance)
            if made and (unit := self._stored(*made, answer)):
                return unit
        return None

    def _right(self, chance: Random) -> tuple[Candidate, str, str] | None:
        picked = chance.choice(sure) if (sure := self.sure) else None
        return picked and (picked, picked.text, RIGHT)

    def _decoy(self, chance: Random) -> tuple[Candidate, str, str] | None:
        originals = self.originals
        if originals is None:
            originals = [one for one in self.candidates if not one.was_asked] or self.candidates
        if not originals:
            return None
        picked = chance.choice(_sound(originals))
        others = [Original(candidate.source, candidate.text) for candidate in _sound(self.candidates)]
        decoy = decoys.make(Original(picked.source, picked.text), others, chance)
        if not decoy or any((one.source, one.text) == (picked.source, decoy.text) for one in self.candidates):
            return None
        return picked, decoy.text, REASONS[decoy.fault]

    def _stored(self, original: Candidate, text: str, reason: str, answer: str) -> GoldUnit | None:
        """Each asking has a unit of its own, so retiring a contested one touches nobody else."""
        mark = fingerprint(original.source, text, str(self.member.pk))
        if _asked(self.member.campaign_id, mark):
            return None
        unit = GoldUnit(
            campaign_id=self.member.campaign_id,
            kind=GoldKind.GENERATED,
            source=original.source,
            context=original.context,
            candidates=[text],
            answer=answer,
            reason=reason,
            fingerprint=mark,
            segment_id=original.segment_id,
        )
        return compiled.insert(unit)

    def supply(self, wanted: int) -> dict[str, int]:
        """About how many questions it gives, by known answer."""
        return {YES: len(self.sure), NO: wanted if self.candidates else 0}


def _sound(candidates: list[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if not candidate.failed_checks] or candidates


@compiled.select
def _between(campaign_id: int, member_id: int, voter: int, first: int, last: int) -> QuerySet[Translation, Any]:
    own = Lease.objects.filter(segment=OuterRef("segment"), member=member_id)
    asked = GoldUnit.objects.filter(segment=OuterRef("segment"), leases__member=member_id)
    near = Translation.objects.filter(segment__gte=first, segment__lte=last).alias(
        # Adding nought keeps SQLite to the range of segments.
        owner=F("segment__campaign") + 0
    )
    is_theirs = Exists(Member.objects.filter(Q(pk=member_id) | Q(voter=voter), pk=OuterRef("member")))
    near = near.filter(~is_theirs, ~Exists(own.filter(state=LeaseState.SKIPPED)), owner=campaign_id)
    about = ("segment__source", "text", "segment__context", "segment", "member", "status", "ruled", "confidence")
    near = near.exclude(segment__status=SegmentStatus.DROPPED).order_by("segment", "cycle")
    return near.values_list(*about, "caveats", "failed_checks", "pk", Exists(own), Exists(asked))


@compiled.select
def _asked(campaign_id: int, mark: int) -> QuerySet[GoldUnit, int]:
    same = GoldUnit.objects.filter(campaign=campaign_id, kind=GoldKind.GENERATED, fingerprint=mark)
    return same.values_list("pk", flat=True)


def _random_segment(campaign: Campaign, status: SegmentStatus, chance: Random) -> int | None:
    ids = segments.in_order(campaign.pk, status).values_list("pk", flat=True)
    first, last = ids.first(), ids.last()
    return ids.filter(pk__gte=chance.randint(first, last)).first() if first and last else None
