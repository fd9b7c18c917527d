"""Text that a person typed, on its way into the database."""

from django.utils.translation import gettext as _

from marketplace.errors import Refused
from marketplace.text import is_storable, normalise

MAX_REASON = 1_000
MAX_TRANSLATION = 20_000


def storable(text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refused("too_long", _("The text is longer than %(limit)s characters.") % {"limit": limit})
    if not is_storable(text):
        raise Refused("bad_character", _("The text holds a control character that cannot be stored."))
    return normalise(text)
