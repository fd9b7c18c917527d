"""Money as integer millionths of a currency, to and from what people type and read."""

from decimal import Decimal, InvalidOperation

from babel.numbers import format_currency, get_currency_precision

MILLION = 1_000_000
MAX_AMOUNT = 10**12 * MILLION


def to_millionths(amount: Decimal | str | int) -> int:
    """Exactly, or ValueError: a price is never rounded behind the admin's back."""
    try:
        number = Decimal(amount)
    except InvalidOperation:
        raise ValueError(f"{amount!r} is not an amount. Write it like 12.50.") from None
    if not number.is_finite() or not 0 <= number <= MAX_AMOUNT // MILLION:
        raise ValueError(f"An amount must lie between 0 and {MAX_AMOUNT // MILLION:,}.")
    if number != number.quantize(Decimal(1) / MILLION):
        raise ValueError("An amount can have at most six decimal places.")
    return int(number * MILLION)


def to_decimal(millionths: int) -> Decimal:
    return Decimal(millionths) / MILLION


def format_money(millionths: int, currency: str, locale: str = "en", *, exact: bool = True) -> str:
    """With every digit that it has ($0.002), or rounded to the currency's smallest unit for an overview."""
    amount = to_decimal(millionths)
    if not exact:
        amount = round(amount, get_currency_precision(currency))
    return format_currency(amount, currency, locale=locale, decimal_quantization=False)
