"""Reads recorded translations into the values that the deciding code takes."""

from dataclasses import replace
from math import isfinite
from pathlib import Path
from unicodedata import normalize

from formats.answers import yes_or_no
from formats.errors import FileError, excerpt
from formats.text import detect_encoding, read_lines
from lab.replay.files import ReplayError, Row, by_item, read_rows
from ranking import endorsement
from ranking.quality.data import Candidate, Evidence, Segment, Survey

SURVEY = ("native_target", "native_source", "years_target", "years_source", "country")


def read_recorded(
    answers: Path, known: Path, workers: Path | None = None, target_text: Path | None = None
) -> tuple[Evidence, list[Segment]]:
    """What is known from the start, and the other items with all their offers."""
    segments = read_segments(answers)
    truth = by_item(read_rows(known, ["item"], ["reference", "answer", "votes", "ballots"]))
    calibration = with_truth([segment for segment in segments if segment.id in truth], truth, known)
    if truth and not calibration:
        raise ReplayError(f"None of the items in {known} is in {answers}.")
    offered = [segment for segment in segments if segment.id not in truth]
    if not offered:
        raise ReplayError(f"{answers} has no item that is not in {known}, so there is nothing to buy.")
    surveys = read_surveys(workers) if workers else {}
    return Evidence(calibration, surveys, _lines(target_text) if target_text else ()), offered


def read_segments(path: Path) -> list[Segment]:
    items = by_item(read_rows(path, ["answer", "item", "source", "text"], ["document", "worker"]))
    return [
        Segment(
            item,
            normalize("NFC", rows[0]["source"]),
            tuple(Candidate(row["answer"], normalize("NFC", row["text"]), row.get("worker", "")) for row in rows),
            rows[0].get("document", "").strip(),
        )
        for item, rows in items.items()
    ]


def with_truth(segments: list[Segment], truth: dict[str, list[Row]], path: Path) -> list[Segment]:
    """The segments with their references, or else with the labels of equation 5.2.4."""
    rows = [row for segment in segments for row in truth[segment.id]]
    shares = {row["answer"]: _share(row, path) for row in rows if row.get("answer") and row.get("ballots")}
    labels = endorsement.labels(shares, {c.id: c.worker for segment in segments for c in segment.candidates})
    known = []
    for segment in segments:
        references = [normalize("NFC", row.get("reference", "")) for row in truth[segment.id]]
        candidates = tuple(replace(candidate, label=labels.get(candidate.id)) for candidate in segment.candidates)
        known.append(replace(segment, candidates=candidates, references=tuple(filter(str.strip, references))))
        if not known[-1].is_labelled:
            raise ReplayError(
                f"{path}: item {excerpt(segment.id)} needs a `reference`, "
                "or `answer`, `votes` and `ballots` for each of its answers."
            )
    return known


def read_surveys(path: Path) -> dict[str, Survey]:
    surveys = {}
    for row in read_rows(path, ["worker"], SURVEY):
        cells = [row.get(name, "").strip() for name in SURVEY]
        try:
            native_target, native_source = (yes_or_no(cell, 0) if cell else None for cell in cells[:2])
            years_target, years_source = (_number(cell) if cell else None for cell in cells[2:4])
        except (FileError, ValueError):
            worker = excerpt(row["worker"])
            raise ReplayError(
                f"{path}: worker {worker} needs yes or no for `native`, and numbers for `years`."
            ) from None
        surveys[row["worker"]] = Survey(native_target, native_source, years_target, years_source, cells[4].upper())
    return surveys


def _share(row: Row, path: Path) -> float:
    try:
        votes, ballots = _number(row.get("votes", "")), _number(row["ballots"])
    except ValueError:
        votes, ballots = 1, 0
    if votes > ballots:
        raise ReplayError(f"{path}: answer {excerpt(row['answer'])} needs `votes` from 0 to its number of `ballots`.")
    return votes / ballots if ballots else 0.0


def _number(cell: str) -> float:
    if not isfinite(value := float(cell.replace(",", "."))) or value < 0:
        raise ValueError(cell)
    return value


def _lines(path: Path) -> list[str]:
    try:
        return [normalize("NFC", line.strip()) for line in read_lines(path, detect_encoding(path))]
    except (OSError, FileError) as error:
        raise ReplayError(f"Cannot read {path}: {error}") from None
