"""What a worker reads when a text check fails."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrPromise

CHECK_REASONS: "dict[str, StrPromise]" = {
    "copy": _("This looks like a copy of the original sentence."),
    "script": _("This does not seem to be written in the script of the language asked for."),
    "language": _("This does not seem to be in the language asked for."),
    "length": _("This is much shorter or much longer than the original."),
    "numbers": _("A number in the original is missing or different here."),
    "repeat": _("This same translation has already been rejected."),
    "filler": _("This looks like keys pressed at random, or the same thing over and over."),
    "reused": _("You have just sent this text for a different sentence."),
}
