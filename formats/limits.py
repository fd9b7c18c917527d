"""What a file may hold. Anything larger is refused before it costs time or memory."""

from formats.errors import FileError

FILE_BYTES = 250_000_000
ROWS = 2_000_000
LINES = 10_000_000  # empty ones, and those inside cells, included
COLUMNS = 500
SEGMENT_CHARACTERS = 10_000
NAME_CHARACTERS = 200  # ids, document names and column names
CELL_CHARACTERS = 32_767  # extra columns; also the most that Excel holds
ROW_CHARACTERS = 1_000_000
STORED_BYTES = 2_000_000_000  # each row is stored with its columns' names, so a file can grow
NESTING = 32
JSON_ARRAY_BYTES = 20_000_000  # an array cannot be read a row at a time
WORKBOOK_BYTES = 1_000_000_000  # unpacked
WORKBOOK_EXPANSION = 200


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise FileError(f"The file is larger than the limit of {FILE_BYTES // 10**6} MB. Split it into smaller files.")


def check_lines(count: int) -> None:
    if count > LINES:
        raise FileError(f"The file has more than the limit of {LINES:,} lines.", count)
