"""The corpus: one row for each imported row, in import order."""

from collections.abc import Iterator

import msgspec
from django.db.models import Case, F, FilteredRelation, Q, TextField, When
from django.db.models.functions import Cast, Coalesce

from formats.corpus import Corpus, Pair
from marketplace.models import Campaign, SegmentStatus
from workflow.importing.uploads import languages
from workflow.trust import caveats

CHUNK_ROWS = 2_000


def corpus(campaign: Campaign) -> Corpus:
    of_each_import = campaign.imports.order_by("pk").values_list("extra_columns", flat=True)
    extra = dict.fromkeys(name for names in of_each_import for name in names)
    return Corpus(campaign.name, *languages(campaign), campaign.licence, list(extra))


def pairs(campaign: Campaign, *, everything: bool) -> Iterator[Pair]:
    """Read in one statement, so the rows belong to one moment however long the download takes."""
    rows = campaign.segments.annotate(
        own=FilteredRelation("translations", condition=Q(translations__chosen=True)),
        shared=FilteredRelation("original__translations", condition=Q(original__translations__chosen=True)),
        outcome=Coalesce("original__status", "status"),
    )
    if not everything:
        rows = rows.filter(outcome=SegmentStatus.ACCEPTED)

    def chosen(name: str) -> Coalesce:
        return Coalesce(F(f"own__{name}"), F(f"shared__{name}"))

    values = rows.order_by("pk").values_list(
        *("external_id", "source", chosen("text"), "outcome", "context", "document"),
        *(
            chosen("confidence"),
            chosen("score"),
            chosen("cycle"),
            chosen("member__pseudonym"),
            Cast("extra", TextField()),
            Case(
                When(original=None, then=caveats.expression(campaign, "own__", "")),
                default=caveats.expression(campaign, "shared__", "original__"),
            ),
        ),
    )
    for *fields, extra, doubts in values.iterator(CHUNK_ROWS):
        yield Pair._make((*fields, msgspec.json.decode(extra), doubts and " ".join(doubts.split())))
