"""Reading what the work page sent. A Django form would cost more than the rest of the view."""

from math import isfinite
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import QueryDict

from workflow.answers import Answer

VERDICTS = {"yes": True, "no": False}


def lease_in(data: QueryDict) -> UUID:
    try:
        return UUID(data.get("lease", ""))
    except ValueError:
        raise BadRequest("No lease") from None


def answer_in(data: QueryDict) -> Answer:
    try:
        ranking = tuple(map(int, data.getlist("ranking")))
    except ValueError:
        raise BadRequest("Bad ranking") from None
    return Answer(
        text=typed(data, "text"),
        is_yes=VERDICTS.get(data.get("verdict", "")),
        reason=typed(data, "reason").strip(),
        ranking=ranking,
        confirmed="confirmed" in data,
        pasted_share=_measure(data, "pasted_share", most=1),
        active_seconds=_measure(data, "active_seconds", most=24 * 3600),
    )


def typed(data: QueryDict, name: str) -> str:
    # Browsers send each line break as two characters.
    return data.get(name, "").replace("\r\n", "\n")


def _measure(data: QueryDict, name: str, most: float) -> float | None:
    """A measurement that went wrong is dropped, and never costs the worker their answer."""
    try:
        number = float(data.get(name, ""))
    except ValueError:
        return None
    return min(max(number, 0), most) if isfinite(number) else None
