from ipaddress import ip_network

import pytest

from crowdplatform.middleware import client_address


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "visitor"),
    [
        ([], "127.0.0.1", "192.0.2.7", "127.0.0.1"),
        (["127.0.0.1"], "127.0.0.1", "192.0.2.7", "192.0.2.7"),
        (["127.0.0.1"], "::ffff:127.0.0.1", "2001:db8::1", "2001:db8::1"),
        (["127.0.0.1"], "198.51.100.1", "192.0.2.7", "198.51.100.1"),
        (["127.0.0.1"], "127.0.0.1", "203.0.113.9, 192.0.2.7", "192.0.2.7"),
        (["127.0.0.0/8"], "127.0.0.1", "203.0.113.9, 192.0.2.7, 127.0.0.2", "192.0.2.7"),
        (["127.0.0.1"], "127.0.0.1", "192.0.2.7, unknown", "127.0.0.1"),
    ],
)
def test_forwarded_addresses_count_only_from_trusted_proxies(rf, settings, proxies, peer, forwarded, visitor):
    settings.TRUSTED_PROXIES = [ip_network(proxy) for proxy in proxies]
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert client_address(lambda request: request.META["REMOTE_ADDR"])(request) == visitor
