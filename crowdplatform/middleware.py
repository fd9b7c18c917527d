"""What happens to every request before a page or the API sees it."""

from collections.abc import Callable
from ipaddress import IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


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
