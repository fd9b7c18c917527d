"""A worker's payout details, checked so that a payment file holds them exactly."""

import re

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import PayoutDetails, PayoutMethod, User
from marketplace.typed import storable

CHOSEN_BY_WORKERS = [PayoutMethod.PAYPAL, PayoutMethod.BANK, PayoutMethod.MOBILE]
IBAN = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}")


def save(user: User, method: str, account: str, holder: str = "", provider: str = "") -> PayoutDetails:
    """Batches that exist keep the details that they were made with."""
    account, holder, provider = _line(account, 127), _line(holder, 140), _line(provider, 140)
    if method == PayoutMethod.PAYPAL:
        account, holder, provider = _email(account), "", ""
    elif method not in CHOSEN_BY_WORKERS:
        raise Refused("bad_method", _("Choose how you want to be paid."))
    elif not (holder[:1].isalnum() and provider[:1].isalnum()):
        raise Refused("bad_payee", _("Give the name on the account, and the bank or mobile network."))
    else:
        account = _phone(account) if method == PayoutMethod.MOBILE else _bank_account(account)
    details = {"method": method, "account": account, "holder": holder, "provider": provider, "changed_at": clock.now()}
    return PayoutDetails.objects.update_or_create(user=user, defaults=details)[0]


def remove(user: User) -> None:
    PayoutDetails.objects.filter(user=user).delete()


def _line(text: str, limit: int) -> str:
    return " ".join(storable(text, limit).split())


def _email(address: str) -> str:
    refusal = Refused("bad_account", _("Give the e-mail address of your PayPal account."))
    try:
        validate_email(address)
    except ValidationError:
        raise refusal from None
    # A cell that starts with = + or - is guarded against spreadsheets, which would change the address.
    if not (address.isascii() and re.match(r"\w", address)):
        raise refusal
    return address


def _phone(number: str) -> str:
    """Digits alone, country code first: a plus sign would start a formula."""
    if not (match := re.fullmatch(r"(?:\+|00)([1-9][0-9]{6,14})", re.sub(r"[ ().-]", "", number.replace("(0)", "")))):
        raise Refused("bad_account", _("Give the phone number with its country code, such as +254 712 345678."))
    return match[1]


def _bank_account(number: str) -> str:
    number = number.replace(" ", "").upper()
    if not re.fullmatch(r"[A-Z0-9][A-Z0-9./-]{3,49}", number):
        raise Refused("bad_account", _("Give the IBAN or the account number."))
    # ISO 13616's check digits, which catch nearly every typing slip.
    if IBAN.fullmatch(number) and int("".join(str(int(sign, 36)) for sign in number[4:] + number[:4])) % 97 != 1:
        raise Refused("bad_account", _("This IBAN has a mistake in it. Please check it."))
    return number


def as_typed(details: PayoutDetails) -> str:
    """The account in a form that `save` takes again."""
    return f"+{details.account}" if details.method == PayoutMethod.MOBILE else details.account
