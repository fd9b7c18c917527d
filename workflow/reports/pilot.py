from django.db.models import QuerySet

from marketplace.models import Campaign
from translation.models import Translation, TranslationStatus
from workflow.reports.progress import translations_of


def unlabelled(campaign: Campaign) -> QuerySet[Translation]:
    """Workers' translations that nobody has decided, which the admin may label as gold."""
    return translations_of(campaign).filter(status=TranslationStatus.PENDING, segment__settled_at=None)
