"""A random mark for each browser in which an account is made, so that its accounts can count as one voter."""

import re
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

COOKIE = "browser"
SHAPE = re.compile("[0-9a-f]{32}")
# The longest that browsers allow.
KEPT_FOR = timedelta(days=400)
_TO_SEND = "crowdplatform.browser_mark"


def of(request: HttpRequest) -> str:
    """This browser's mark, or a new one. The reply then carries it."""
    sent = request.COOKIES.get(COOKIE, "")
    return request.META.setdefault(_TO_SEND, sent if SHAPE.fullmatch(sent) else secrets.token_hex(16))


def send_cookie(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if mark := request.META.get(_TO_SEND):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(COOKIE, mark, max_age=KEPT_FOR, secure=secure, httponly=True, samesite="Lax")
        return response

    return middleware
