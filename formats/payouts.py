"""Payment files. docs/admin/payouts.md names the source of each layout and limit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from formats.safe_csv import write_csv


@dataclass(frozen=True)
class Payment:
    method: str
    account: str
    holder: str
    provider: str
    # With as many decimal places as the file's currency takes.
    amount: str
    currency: str
    # At most 30 characters and no spaces, as PayPal asks.
    reference: str
    note: str


def _paypal(payments: Sequence[Payment]) -> Iterator[bytes]:
    rows = ([one.account, one.amount, one.currency, one.reference, one.note, "PAYPAL"] for one in payments)
    return write_csv(None, rows)


def _prolific(payments: Sequence[Payment]) -> Iterator[bytes]:
    lines = write_csv(None, ([one.account, one.amount] for one in payments))
    return (chunk.replace(b"\r\n", b"\n") for chunk in lines)


def _bank(payments: Sequence[Payment]) -> Iterator[bytes]:
    header = ["method", "holder", "provider", "account", "amount", "currency", "reference", "note"]
    return write_csv(header, ([getattr(one, column) for column in header] for one in payments), bom=True)


@dataclass(frozen=True)
class Layout:
    write: Callable[[Sequence[Payment]], Iterator[bytes]]
    max_rows: int | None = None
    # Currencies that the service pays with fewer decimal places than they have.
    decimals: dict[str, int] = field(default_factory=dict)


LAYOUTS = {
    "paypal": Layout(_paypal, max_rows=5_000, decimals={"HUF": 0, "TWD": 0}),
    "prolific": Layout(_prolific, max_rows=200),
    "bank": Layout(_bank),
}
