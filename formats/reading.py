"""Opening a file of any supported format as a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from formats import delimited, limits, markup
from formats.errors import FileError, excerpt, listing
from formats.jsonl import read_jsonl
from formats.rte import read_rte
from formats.table import Knows, ReadOptions, Row, Table, cell_text, name_key
from formats.text import codec_name, detect_encoding, read_lines
from formats.tmx import read_tmx
from formats.xlsx import read_xlsx

FORMATS = ("txt", "csv", "tsv", "xlsx", "jsonl", "tmx", "rte")
SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}
SUFFIXES |= {".tmx": "tmx", ".xml": "rte"}


def read_table(path: Path, knows: Knows, *, name: str = "", options: ReadOptions | None = None) -> Table:
    """`name` is the file's own name, where `path` is a temporary copy."""
    options = options or ReadOptions()
    if options.format and options.format not in FORMATS:
        raise FileError(f"There is no format called {excerpt(options.format)}. Choose from {', '.join(FORMATS)}.")
    try:
        with path.open("rb") as file:
            start = file.read(200)
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}.") from None
    limits.check_size(path.stat().st_size)
    format = options.format or _format_of(name or path.name, start)
    if format == "xlsx":
        table = read_xlsx(path, knows, options)
    elif format in ("tmx", "rte"):
        table = _read_xml(lambda: path.open("rb"))
    else:
        table = _read_text(path, format, knows, options)
    if not table.columns:
        raise FileError(
            "The file has no rows. XML must be TMX or RTE." if table.format == "rte" else "The file is empty."
        )
    return replace(table, rows=partial(_within_limit, table))


def read_rows(
    path: Path | str, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """For files with fixed columns: each row's number, and its text under the names asked for.

    An optional column that the file lacks is absent from the rows.
    """
    wanted = {name_key(name): name for name in (*required, *optional)}
    table = read_table(Path(path), lambda name: name_key(name) in wanted)
    found = {wanted[name_key(column)]: column for column in table.columns if name_key(column) in wanted}
    if missing := [name for name in required if name not in found]:
        raise FileError(f"There is no column {listing(missing)}. The file has {listing(table.columns)}.")
    return (
        (number, {name: cell_text(cells.get(column)) for name, column in found.items()})
        for number, cells in table.rows()
    )


def _format_of(name: str, start: bytes) -> str:
    if start.startswith(b"PK\x03\x04"):
        return "xlsx"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError("This is an old or password-locked Office file. Save it as xlsx or CSV.")
    if start.startswith((b"\x1f\x8b", b"%PDF-", b"{\\rtf")):
        raise FileError("This is an archive or a laid-out document. Unpack it, or save it as plain text.")
    by_content = "rte" if b"<?xml" in start[:8] else "jsonl" if start.startswith(b'{"') else "txt"
    return SUFFIXES.get(Path(name).suffix.lower(), by_content)


def _read_xml(open_file: markup.Opener) -> Table:
    return read_tmx(open_file) if markup.root_tag(open_file) == "tmx" else read_rte(open_file)


def _read_text(path: Path, format: str, knows: Knows, options: ReadOptions) -> Table:
    encoding = codec_name(options.encoding) if options.encoding else detect_encoding(path)
    lines = partial(read_lines, path, encoding)
    from_excel = encoding.startswith("utf-16")
    if format == "txt" and not options.format and delimited.is_tabbed(lines, knows, from_excel=from_excel):
        format = "tsv"
    if format == "jsonl":
        table = read_jsonl(lines, path.stat().st_size)
    elif format == "txt":
        table = delimited.read_plain(lines, knows, options.header_row or 0)
    else:
        table = delimited.read_delimited(lines, format, knows, options.header_row, from_excel=from_excel)
    if not (options.encoding or encoding.startswith("utf")):
        table.notes.append(f"The file was read as {encoding}, not Unicode. If letters look wrong, name its encoding.")
    return replace(table, encoding=encoding)


def _within_limit(table: Table) -> Iterator[Row]:
    for count, row in enumerate(table.rows(), 1):
        if count > limits.ROWS:
            raise FileError(
                f"The file has more than the limit of {limits.ROWS:,} rows. Split it into smaller files.", row[0]
            )
        yield row
