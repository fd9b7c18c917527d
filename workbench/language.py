"""Which language a page is in, when its reader has not chosen one."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

from marketplace.models import Role, Standing
from translation.checks.script import primary_language
from workbench.access import wants_fragment

Handler = Callable[[HttpRequest], HttpResponse]

NOT_PAGES_FOR_WORKERS = ("/api/", "/console/", "/site/")


def page_language(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # A fragment is asked for in the language of its page, which spares each answer this query.
        if not (wants_fragment(request) or request.path.startswith(NOT_PAGES_FOR_WORKERS)) and request.user.pk:
            validating = Standing.objects.filter(member__user=request.user.pk, role=Role.VALIDATOR)
            prefer(request, validating.values_list("campaign__target_language", flat=True))
        return get_response(request)

    return middleware


def prefer(request: HttpRequest, targets: Iterable[str]) -> None:
    """Validators read the target language best, so they get it where the pages have been translated into it."""
    if settings.LANGUAGE_COOKIE_NAME in request.COOKIES:
        return
    translated = dict(settings.LANGUAGES).keys() - {settings.LANGUAGE_CODE}
    if language := min(translated.intersection(map(primary_language, targets)), default=None):
        translation.activate(language)
