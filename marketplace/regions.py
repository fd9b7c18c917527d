"""Regional qualification: both the declared country and the address's country must be allowed."""

from enum import StrEnum
from functools import cache
from ipaddress import IPv6Address, ip_address
from typing import Any

import iptocc
import maxminddb
from django.conf import settings

from marketplace.models import Member


class RegionProblem(StrEnum):
    DECLARED = "declared"
    ADDRESS = "address"
    UNKNOWN_ADDRESS = "unknown_address"


def country_of(address: str) -> str:
    """The ISO 3166 code, or "" for a private, unlisted or malformed address."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return ""
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    if not settings.GEOIP_DATABASE:
        return iptocc.country_code(str(parsed)) or ""
    record: Any = _geoip(settings.GEOIP_DATABASE).get(parsed) or {}
    return record.get("country", {}).get("iso_code", "")


@cache
def _geoip(path: str) -> maxminddb.Reader:
    return maxminddb.open_database(path)


def note_address(member: Member, address: str) -> None:
    """Keep the country that they last came from, so that the admin can be told why they were refused."""
    if any(member.campaign.countries.values()) and (country := country_of(address)) != member.address_country:
        member.address_country = country
        member.save(update_fields=["address_country"])


def region_problem(member: Member, role: str) -> RegionProblem | None:
    allowed = member.campaign.countries.get(role)
    if not allowed or member.admitted or member.team:
        return None
    if member.country not in allowed:
        return RegionProblem.DECLARED
    if not member.address_country:
        return RegionProblem.UNKNOWN_ADDRESS
    return None if member.address_country in allowed else RegionProblem.ADDRESS
