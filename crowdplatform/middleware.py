"""Undoing what a reverse proxy does to a request, so that no other code needs to know of one."""

from collections.abc import Callable
from ipaddress import IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def public_address(get_response: Handler) -> Handler:
    """Treat every request as made to the public address, whatever the proxy says. Links and CSRF follow from it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.PUBLIC_URL:
            meta = request.META
            # A browser that comes straight to this node is on the same origin too.
            if meta.get("HTTP_ORIGIN") == f"http://{meta.get('HTTP_HOST')}" and not settings.SESSION_COOKIE_SECURE:
                meta["HTTP_ORIGIN"] = settings.PUBLIC_URL
            meta["wsgi.url_scheme"], meta["HTTP_HOST"] = settings.PUBLIC_URL.split("://")
        return get_response(request)

    return middleware


def client_address(get_response: Handler) -> Handler:
    """Make REMOTE_ADDR the visitor's own address, so that no other code reads a forwarded header."""

    def middleware(request: HttpRequest) -> HttpResponse:
        forwarded = request.META.pop("HTTP_X_FORWARDED_FOR", "")
        if forwarded and settings.TRUSTED_PROXIES:
            request.META["REMOTE_ADDR"] = _nearest_untrusted(request.META["REMOTE_ADDR"], forwarded)
        return get_response(request)

    return middleware


def _nearest_untrusted(peer: str, forwarded: str) -> str:
    # Each proxy appends the address that it saw. Whatever stands left of the first stranger, the stranger wrote.
    nearest = peer
    for hop in [peer, *reversed(forwarded.split(","))]:
        try:
            address = ip_address(hop.strip())
        except ValueError:
            break
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        nearest = str(address)
        if not any(address in network for network in settings.TRUSTED_PROXIES):
            break
    return nearest
