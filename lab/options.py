"""Types for the options of the lab's commands."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import TypeVar

Number = TypeVar("Number", int, float)


def number_between(lowest: float, highest: float) -> Callable[[str], float]:
    return _between(float, "a number", lowest, highest)


def whole_number_between(lowest: int, highest: int) -> Callable[[str], int]:
    return _between(int, "a whole number", lowest, highest)


def _between(kind: type[Number], name: str, lowest: float, highest: float) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        refusal = ArgumentTypeError(f"{text!r} is not {name} from {lowest:,} to {highest:,}")
        try:
            value = kind(text)
        except ValueError:
            raise refusal from None
        if not lowest <= value <= highest:
            raise refusal
        return value

    return parse
