from django.db import models

from marketplace import clock
from marketplace.models.campaigns import User


class Token(models.Model):
    """A personal key to the API. Only its hash is kept, and revoking deletes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # The secret's last characters, by which its owner can tell it from their others.
    ending = models.CharField(max_length=4, editable=False)
    created_at = models.DateTimeField(default=clock.now, editable=False)
    last_used_on = models.DateField(null=True, blank=True, editable=False)

    # Requests that all processes have reported for one minute: see `api.throttling`.
    minute = models.BigIntegerField(default=0, editable=False)
    requests = models.PositiveIntegerField(default=0, editable=False)
