"""CrowdFlower's gold uploads, and its full and aggregated reports."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from math import fsum
from operator import attrgetter

from formats.answers import yes_or_no
from formats.report import Answer
from formats.safe_csv import write_csv
from formats.table import Row, Table, cell_text, name_key

FULL_COLUMNS = (
    "_unit_id _created_at _golden _id _missed _started_at _tainted _channel _trust _worker_id _country _region _city "
    "_ip correct translation best reason id source shown_translation"
)
AGGREGATED_COLUMNS = (
    "_unit_id _golden _unit_state _trusted_judgments _last_judgment_at correct correct:confidence best best:confidence "
    "translation id source shown_translation"
)


def gold_rows(table: Table) -> Table:
    """The rows marked `_golden`, with `<field>_gold` as the answer and `<field>_gold_reason` as the reason."""
    by_key = {name_key(column): column for column in table.columns}
    answers = [key for key in by_key if key.endswith("gold") and key != "gold"]
    if len(answers) == 1:
        roles = {"answer": by_key[answers[0]], "reason": by_key.get(f"{answers[0]}reason", "")}
        table = replace(table, roles=table.roles | {role: column for role, column in roles.items() if column})
    if "golden" not in by_key:
        return table

    def rows() -> Iterator[Row]:
        for number, cells in table.rows():
            mark = cell_text(cells.get(by_key["golden"]))
            if mark.strip() and yes_or_no(mark, number):
                yield number, cells

    return replace(table, rows=rows, notes=[*table.notes, "Only the rows marked _golden are gold units."])


def write_full(answers: Iterable[Answer]) -> Iterator[bytes]:
    def row(answer: Answer) -> list[object]:
        return [
            *(
                answer.unit,
                _time(answer.submitted_at),
                _flag(answer.golden),
                answer.id,
                "true" if answer.missed else "",
            ),
            *(_time(answer.started_at), _flag(answer.tainted), "crowdplatform", round(answer.trust, 4), answer.worker),
            *(answer.country, "", "", "", answer.correct, answer.translation, answer.best, answer.reason),
            *(answer.segment, answer.source, answer.shown),
        ]

    return write_csv(FULL_COLUMNS.split(), map(row, answers))


def write_aggregated(answers: Iterable[Answer]) -> Iterator[bytes]:
    """One row for each unit. `answers` must come grouped by unit."""
    units = (list(group) for _, group in groupby(answers, attrgetter("unit")))
    return write_csv(AGGREGATED_COLUMNS.split(), map(_aggregate, units))


def _aggregate(answers: list[Answer]) -> list[object]:
    first = answers[0]
    trusted = [answer for answer in answers if not answer.tainted]
    state = "golden" if first.golden else "finalized" if first.settled else "judgable"
    return [
        *(first.unit, _flag(first.golden), state, len(trusted), _time(max(each.submitted_at for each in answers))),
        *_most_trusted([(answer.correct, answer.trust) for answer in trusted if answer.correct]),
        *_most_trusted([(answer.best, answer.trust) for answer in trusted if answer.best]),
        *("\n".join(answer.translation for answer in trusted if answer.translation), first.segment, first.source),
        first.shown,
    ]


def _most_trusted(values: list[tuple[str, float]]) -> tuple[str, float | str]:
    """The value with the most trust behind it, and that trust's share of all trust."""
    total = fsum(trust for _, trust in values)
    if not total:
        return "", ""
    behind = {value: fsum(trust for other, trust in values if other == value) for value in sorted(dict(values))}
    winner = max(behind, key=behind.__getitem__)
    return winner, round(behind[winner] / total, 4)


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _time(moment: datetime) -> str:
    return f"{moment.month}/{moment.day}/{moment.year} {moment.time().isoformat('seconds')}"
