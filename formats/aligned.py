"""Line-aligned text files, as MT toolkits train on."""

import tempfile
from collections.abc import Iterable, Iterator

from formats.corpus import Corpus, Pair
from formats.streams import Folder, batches, chunks

# Everything that some tool takes for the end of a line or a field.
SEPARATORS = str.maketrans(dict.fromkeys("\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029", " "))


def write_aligned(corpus: Corpus, pairs: Iterable[Pair]) -> Folder:
    """Line n of each file belongs to the same row. The rows are read once, so work that goes on cannot shift them."""
    with tempfile.TemporaryFile() as targets, tempfile.TemporaryFile() as ids:

        def sources() -> Iterator[bytes]:
            for batch in batches(pairs):
                targets.write(_lines(pair.translation or "" for pair in batch))
                ids.write(_lines(pair.id for pair in batch))
                yield _lines(pair.source for pair in batch)

        source_key, target_key = corpus.language_keys
        yield f"corpus.{source_key}", sources()
        yield f"corpus.{target_key}", chunks(targets)
        yield "corpus.ids", chunks(ids)


def _lines(texts: Iterable[str]) -> bytes:
    one_line = (text if text.isprintable() else text.replace("\r\n", " ").translate(SEPARATORS) for text in texts)
    return "".join(f"{text}\n" for text in one_line).encode()
