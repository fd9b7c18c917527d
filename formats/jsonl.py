"""JSON Lines: one object a line."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec

from formats import limits
from formats.corpus import Corpus, Pair, flat_columns, flat_row
from formats.errors import FileError
from formats.streams import encoded
from formats.table import NESTED, Row, Table, sampled_columns


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


# pandas writes NaN for a missing value, which neither JSON nor the database has, and which msgspec would refuse.
_decode = json.JSONDecoder(parse_constant=_finite, parse_float=_finite).decode


def read_jsonl(lines: Callable[[], Iterator[str]], size: int) -> Table:
    is_array = next((line.lstrip()[0] for line in lines() if line.strip()), "") == "["
    if is_array and size > limits.JSON_ARRAY_BYTES:
        raise FileError(
            f"A JSON array may be up to {limits.JSON_ARRAY_BYTES // 10**6} MB. Save this one with one object a line."
        )

    def rows() -> Iterator[Row]:
        if is_array:
            values = enumerate(_parse("".join(lines()), 1), 1)
        else:
            values = ((number, _parse(line, number)) for number, line in enumerate(lines(), 1) if line.strip())  # type: ignore[assignment]
        return ((number, _cells(value, number)) for number, value in values)

    return Table("jsonl", sampled_columns(rows()), rows)


def _parse(text: str, number: int) -> Any:
    try:
        return _decode(text.rstrip())
    except json.JSONDecodeError as error:
        cause = f"This is not valid JSON ({error.msg}, at character {error.colno}). Write one object a line."
        raise FileError(cause, number + error.lineno - 1) from None
    except (RecursionError, ValueError):
        raise FileError("The JSON is nested too deeply, or holds a number too long to read.", number) from None


def _cells(value: Any, number: int) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise FileError('Each row must be a JSON object, such as {"source": "Good morning."}.', number)
    _check_nesting(value, number, 1)
    # Hugging Face's translation data sets keep their texts under {"translation": {"en": …, "es": …}}.
    if isinstance(value.get("translation"), dict):
        texts = value.pop("translation")
        return value | texts
    return value


def _check_nesting(value: dict[str, Any] | list[Any], number: int, depth: int) -> None:
    if depth > limits.NESTING:
        raise FileError(f"The JSON is nested deeper than the limit of {limits.NESTING} levels.", number)
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, NESTED):
            _check_nesting(item, number, depth + 1)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def json_line(value: object) -> str:
    """JSON allows these three characters raw, but Python's splitlines and many editors end a line at them."""
    return to_json(value).replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"


def write_jsonl(corpus: Corpus, pairs: Iterable[Pair]) -> Iterator[bytes]:
    columns = flat_columns(corpus)
    return encoded(json_line(dict(zip(columns, flat_row(corpus, pair), strict=True))) for pair in pairs)
