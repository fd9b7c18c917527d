"""The export formats, and starting an export."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from formats import crowdflower, mturk
from formats.aligned import write_aligned
from formats.huggingface import write_dataset
from formats.jsonl import write_jsonl
from formats.rte import write_rte
from formats.spreadsheets import write_corpus_csv, write_corpus_xlsx
from formats.streams import Folder, zipped
from formats.tmx import write_tmx
from marketplace import events
from marketplace.errors import Refused
from marketplace.models import Action, Campaign, Method, User
from workflow import deciding
from workflow.exporting import card
from workflow.exporting.answers import answers
from workflow.exporting.pairs import corpus, pairs


@dataclass(frozen=True)
class Format:
    label: str
    description: str
    suffix: str
    content_type: str
    # Every worker's answer, where the others hold the corpus.
    is_answers: bool = False


CSV, XML, ZIP = "text/csv; charset=utf-8", "application/xml", "application/zip"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    "jsonl": Format("JSONL", "The exact text, with how each translation was made.", ".jsonl", "application/jsonl"),
    "csv": Format("CSV", "For spreadsheets and scripts.", ".csv", CSV),
    "xlsx": Format("Excel", "A workbook in which text stays text.", ".xlsx", XLSX),
    "text": Format("Aligned text", "One file for each language, line by line, to train MT.", "-text.zip", ZIP),
    "tmx": Format("TMX", "A translation memory for CAT tools.", ".tmx", XML),
    "rte": Format("RTE XML", "Each text and label beside its translated hypothesis.", ".xml", XML),
    "huggingface": Format("Hugging Face", "A data set folder with its data card.", "-dataset.zip", ZIP),
    "mturk": Format("MTurk results", "The layout of a batch's results.", "-mturk.csv", CSV, True),
    "crowdflower-full": Format("CrowdFlower full", "One row for each answer.", "-full.csv", CSV, True),
    "crowdflower-aggregated": Format(
        "CrowdFlower aggregated", "One row for each question, with its confidence.", "-aggregated.csv", CSV, True
    ),
}
CORPUS_WRITERS = {
    "jsonl": write_jsonl,
    "csv": write_corpus_csv,
    "xlsx": write_corpus_xlsx,
    "tmx": write_tmx,
    "rte": write_rte,
}


@dataclass(frozen=True)
class Download:
    """Read `chunks` or `folder`, not both. Rows are fetched as they are read."""

    filename: str
    content_type: str
    chunks: Iterator[bytes]
    # For a format that is a zip, the files in it.
    folder: Folder | None = None

    def response(self) -> StreamingHttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, self.filename)}
        return StreamingHttpResponse(self.chunks, content_type=self.content_type, headers=headers)


def export(campaign: Campaign, format: str, actor: User | None = None, *, everything: bool = False) -> Download:
    """Only accepted rows, unless `everything`. The formats that hold answers always hold them all."""
    if format not in FORMATS:
        raise Refused("bad_format", f"Choose one of the formats {', '.join(FORMATS)}.")
    details = FORMATS[format]
    if campaign.method == Method.CYCLES:
        # A segment that lost votes to a suspension must not leave as accepted because the job is late.
        deciding.decide_pending(campaign.pk)
        if not details.is_answers and deciding.doubts_accepted(campaign):
            raise Refused("unsettled", "Many accepted segments are being decided again. Try again in a few minutes.")
    events.log(campaign, Action.EXPORTED, actor, format=format, everything=everything)
    filename = (slugify(campaign.name, allow_unicode=True) or "corpus") + details.suffix
    if details.is_answers:
        return Download(filename, details.content_type, _write_answers(campaign, format))
    about, rows = corpus(campaign), pairs(campaign, everything=everything)
    if format in CORPUS_WRITERS:
        return Download(filename, details.content_type, CORPUS_WRITERS[format](about, rows))
    folder = write_aligned(about, rows) if format == "text" else write_dataset(about, rows, card.facts(campaign))
    return Download(filename, details.content_type, zipped(folder), folder)


def _write_answers(campaign: Campaign, format: str) -> Iterator[bytes]:
    if format == "mturk":
        return mturk.write_results(campaign.name, campaign.currency, campaign.lease_minutes * 60, answers(campaign))
    write = crowdflower.write_full if format == "crowdflower-full" else crowdflower.write_aggregated
    return write(answers(campaign))
