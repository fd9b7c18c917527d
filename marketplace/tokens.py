"""Making, finding and revoking personal API tokens."""

import hashlib
import secrets

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from marketplace import clock, compiled
from marketplace.errors import Refused
from marketplace.models import Token, User
from marketplace.typed import storable

# Lets a secret scanner recognise a token.
PREFIX = "crowd_"
MAX_TOKENS = 10
MAX_NAME = 100


def _digest(secret: str) -> str:
    # A secret has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def create(user: User, name: str) -> tuple[Token, str]:
    """The token and its secret, which can never be shown again."""
    if user.tokens.count() >= MAX_TOKENS:
        raise Refused("too_many_tokens", _("You have %(limit)s tokens. Revoke one first.") % {"limit": MAX_TOKENS})
    secret = PREFIX + secrets.token_urlsafe(32)
    return user.tokens.create(name=storable(name, MAX_NAME), digest=_digest(secret), ending=secret[-4:]), secret


def use(secret: str) -> Token | None:
    """The token with its active user. One query, and one write a day."""
    if not (token := compiled.first(_live_token(_digest(secret)))):
        return None
    # An answer needs only the user's id. Any other field is read when it is first used.
    token.user = User.from_db(DEFAULT_DB_ALIAS, ["id"], [token.user_id])
    if token.last_used_on != (today := clock.now().date()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token


@compiled.select
def _live_token(digest: str) -> QuerySet[Token]:
    return Token.objects.filter(digest=digest, user__is_active=True)


def revoke(user: User, token_id: int) -> None:
    if not user.tokens.filter(pk=token_id).delete()[0]:
        raise Refused("not_found", _("You have no such token."))
