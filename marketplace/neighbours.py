from dataclasses import dataclass

from marketplace.models import Segment

REACH = 2


@dataclass(frozen=True)
class Neighbours:
    before: list[str]
    after: list[str]


def around(segment: Segment) -> Neighbours | None:
    """The sources next to a segment in its document. Rows are stored in the order of their file."""
    if not segment.document:
        return None
    near = Segment.objects.filter(
        pk__range=(segment.pk - REACH, segment.pk + REACH), campaign=segment.campaign_id, document=segment.document
    )
    rows = list(near.exclude(pk=segment.pk).order_by("pk").values_list("pk", "source"))
    before = [source for pk, source in rows if pk < segment.pk]
    after = [source for pk, source in rows if pk > segment.pk]
    return Neighbours(before, after) if rows else None
