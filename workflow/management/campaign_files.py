"""The `campaign` command's import and export."""

import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from formats.kinds import SHAPES, Kind
from formats.reading import FORMATS
from formats.streams import Folder
from formats.table import ReadOptions
from marketplace.errors import Refused
from marketplace.models import SegmentStatus
from workflow import exporting, importing
from workflow.import_models import Import, ImportState
from workflow.management.actions import find

FORMAT_OF_SUFFIX = {details.suffix: name for name, details in exporting.FORMATS.items()} | {"": "jsonl"}


def role_and_column(text: str) -> tuple[str, str]:
    role, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write ROLE=COLUMN, such as source=Phrase")
    return role, column


def import_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the file, or - for standard input")
    kinds = parser.add_argument_group("what the file holds (default: segments)").add_mutually_exclusive_group()
    for kind, shape in SHAPES.items():
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=shape.description)
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=role_and_column,
        metavar="ROLE=COLUMN",
        help="the column that plays a role, such as source=Phrase; id= means that none does",
    )
    parser.add_argument("--format", default="", choices=FORMATS, help="default: from the file's name and content")
    parser.add_argument("--encoding", default="", help="default: from the file's content")
    parser.add_argument("--sheet", default="", help="the workbook's sheet")
    parser.add_argument("--header-row", type=int, metavar="N", help="the header's row, or 0 if there is none")
    parser.add_argument("--preview", action="store_true", help="check every row and show the first, but store nothing")


def import_file(options: Namespace) -> str:
    """Import segments, gold units, references and more. If any row is wrong, nothing is imported."""
    campaign, kind, columns = find(options.name), options.kind or Kind.SEGMENTS, dict(options.column)
    reading = ReadOptions(options.format, options.encoding, options.sheet, options.header_row)
    try:
        with _local(options.file) as path:
            if options.preview:
                return _describe(importing.preview_file(campaign, path, kind, options=reading, columns=columns))
            with _progress_bar() as show:
                done = importing.import_file(campaign, path, kind, options=reading, columns=columns, progress=show)
    except Refused as refusal:
        advice = "Nothing was imported. --help shows how to choose columns, sheet, header and encoding."
        raise Refused(refusal.code, f"{refusal}\n{advice}") from None
    return "\n".join([*done.notes, importing.summary(done)])


@contextmanager
def _local(path: Path) -> Iterator[Path]:
    """A file is read more than once, which a pipe does not allow."""
    if str(path) != "-" and not path.is_fifo():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / ("standard input" if str(path) == "-" else path.name)
        with copy.open("wb") as target, sys.stdin.buffer if str(path) == "-" else path.open("rb") as source:
            shutil.copyfileobj(source, target)
        yield copy


@contextmanager
def _progress_bar() -> Iterator[importing.Progress]:
    with tqdm(desc="Checking", unit=" rows", disable=None, leave=False, delay=1) as bar:

        def show(record: Import) -> None:
            if record.state == ImportState.STORING and not bar.total:
                bar.reset(record.rows)
                bar.set_description("Storing")
            bar.update((record.rows_stored or record.rows) - bar.n)

        yield show


def _describe(preview: importing.Preview) -> str:
    if preview.error:
        raise Refused("bad_file", preview.error)
    lines = [f"{preview.rows:,} rows of {preview.kind}, with {preview.new_segments:,} new segments.", *preview.notes]
    lines.append("Columns: " + ", ".join(f"{role}={column!r}" for role, column in preview.mapping.items()))
    for record in preview.records:
        values = {
            name: value for name, value in record._asdict().items() if name != "row" and (value or value is False)
        }
        lines.append(f"Row {record.row}: " + ", ".join(f"{name}={value!r}" for name, value in values.items()))
    return "\n".join([*lines, "Nothing was stored."])


def export_options(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=exporting.FORMATS, help="default: from the name of --out, or jsonl")
    parser.add_argument("--all", action="store_true", help="every imported row, not only the accepted ones")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: standard output. text and huggingface take a folder or a .zip",
    )


def export(options: Namespace) -> None:
    """Write the corpus, or every answer, in one of several formats."""
    campaign, out = find(options.name), None if str(options.out) == "-" else options.out
    if not (format := options.format or FORMAT_OF_SUFFIX.get(out.suffix.lower() if out else "")):
        raise Refused("bad_format", f"Say with --format what to write: {', '.join(exporting.FORMATS)}.")
    if not out and sys.stdout.isatty() and exporting.FORMATS[format].suffix.endswith((".zip", ".xlsx")):
        raise Refused("needs_out", f"The {format} format is not text. Name a file with --out.")
    download = exporting.export(campaign, format, everything=options.all)
    try:
        if not out:
            sys.stdout.buffer.writelines(download.chunks)
            sys.stdout.buffer.flush()
        elif download.folder and out.suffix.lower() != ".zip":
            _write_folder(out, download.folder)
        else:
            _write_file(out, download.chunks)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        raise Refused("cannot_write", f"Cannot write {error.filename or 'the export'}: {error.strerror}.") from None
    is_corpus = not exporting.FORMATS[format].is_answers
    if is_corpus and not options.all and not campaign.segments.filter(status=SegmentStatus.ACCEPTED).exists():
        print("No row is accepted yet. --all exports the others too.", file=sys.stderr)


def _write_folder(path: Path, folder: Folder) -> None:
    if path.exists() and any(path.iterdir()):
        raise Refused("cannot_write", f"{path} is not empty. Name a new folder, so that no file of yours is replaced.")
    for name, chunks in folder:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        _write_file(path / name, chunks)


def _write_file(path: Path, chunks: Iterator[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
