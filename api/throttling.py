"""A limit on each token's requests a minute, shared by all processes without a write for every request.

A process counts in memory, and adds to the token's row each time it has seen `BLOCK` requests. Authenticating reads
that row anyway. So a person's pace causes no write, and the limit is passed by less than a block for each process.
"""

from collections import Counter
from threading import Lock
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Case, F, When
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from marketplace import clock
from marketplace.models import Token

if TYPE_CHECKING:
    from rest_framework.views import APIView

BLOCK = 50


class Tally:
    """This process's requests in the present minute that it has not reported."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.minute = 0
        self.unreported: Counter[str] = Counter()

    def admit(self, token: Token, minute: int) -> bool:
        reported = token.requests if token.minute == minute else 0
        with self.lock:
            if minute != self.minute:
                self.minute, self.unreported = minute, Counter()
            seen = self.unreported[token.digest] + 1
            if reported + seen > settings.API_REQUESTS_PER_MINUTE:
                return False
            self.unreported[token.digest] = seen % BLOCK
        if seen == BLOCK:
            total = Case(When(minute=minute, then=F("requests") + BLOCK), default=BLOCK)
            Token.objects.filter(pk=token.pk).update(minute=minute, requests=total)
        return True


_tally = Tally()


class TokenRate(BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        minute, self.second = divmod(int(clock.now().timestamp()), 60)
        return not isinstance(request.auth, Token) or _tally.admit(request.auth, minute)

    def wait(self) -> float:
        return 60 - self.second
