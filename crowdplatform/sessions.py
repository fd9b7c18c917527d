"""Django's database sessions, read by a compiled query because every answer reads one."""

from datetime import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from marketplace import compiled


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        stored = compiled.first(_unexpired(self.session_key or "", timezone.now()))
        # Django's own look-up also forgets a key that leads nowhere.
        return super().load() if stored is None else self.decode(stored)


@compiled.select
def _unexpired(key: str, now: datetime) -> QuerySet[Session, str]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).values_list("session_data", flat=True)
