from django.db import models


class AdminLink(models.Model):
    """A link that makes one person an admin. Only its hash is kept, and using it deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    # A link that was made while the site had no admin. It makes the owner, and only while there is still none.
    first = models.BooleanField()
    expires_at = models.DateTimeField()
