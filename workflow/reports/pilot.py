from django.db.models import QuerySet

from marketplace.models import UNDER_WAY, Campaign
from translation.models import Translation, TranslationStatus


def unlabelled(campaign: Campaign) -> QuerySet[Translation]:
    """Translations that nobody has decided, which the admin may label as gold."""
    under_way = campaign.segments.filter(status__in=UNDER_WAY)
    return Translation.objects.filter(segment__in=under_way, status=TranslationStatus.PENDING)
