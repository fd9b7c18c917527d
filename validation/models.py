from django.db import models

from marketplace import clock
from marketplace.models import Lease, Standing
from translation.models import Translation


class Vote(models.Model):
    translation = models.ForeignKey(Translation, models.PROTECT, related_name="votes", db_index=False)
    # The standing gives the vote its weight, and takes it away on suspension.
    standing = models.ForeignKey(Standing, models.PROTECT, related_name="votes", db_index=False)
    lease = models.OneToOneField(Lease, models.PROTECT, related_name="vote")
    is_yes = models.BooleanField()
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_vote_each", fields=["translation", "standing"])]
        indexes = [models.Index(name="vote_by_standing", fields=["standing", "id"])]
