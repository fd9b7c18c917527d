"""A folder that `datasets.load_dataset` opens, with its data card."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping

from formats.corpus import LEADING, OWN_COLUMNS, Corpus, Pair, as_text, flat_columns
from formats.jsonl import json_line
from formats.streams import Folder, encoded

DATA_FILE = "data/train.jsonl"
TYPES = {"confidence": "float64", "score": "float64", "cycle": "int32"}
# The Hub refuses a card whose licence is not on its list. Any other is called "other" there, and named in the text.
HUB_LICENCES = re.compile(r"cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-sa)?-3\.0|mit|apache-2\.0|odbl|odc-by|pddl")
SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M", 10**7: "1M<n<10M"}
# The card's sections, each with its facts by label.
Facts = Mapping[str, Mapping[str, str]]


def write_dataset(corpus: Corpus, pairs: Iterable[Pair], facts: Facts) -> Folder:
    columns = flat_columns(corpus)
    source_key, target_key = corpus.language_keys
    count = 0

    def lines() -> Iterator[str]:
        nonlocal count
        for pair in pairs:
            count += 1
            extra = (as_text(pair.extra[name]) if name in pair.extra else None for name in corpus.extra_columns)
            row: dict[str, object] = dict(
                zip(columns, (*pair[:LEADING], corpus.licence, *extra, pair.caveats), strict=True)
            )
            row["translation"] = {source_key: row.pop("source"), target_key: pair.translation}
            yield json_line(row)

    yield DATA_FILE, encoded(lines())
    yield "README.md", encoded([_metadata(corpus, count), _description(corpus, count, facts)])


def _metadata(corpus: Corpus, count: int) -> str:
    """The features are declared, because `datasets` would guess them from the first rows, which may be all null."""
    licence = "-".join(corpus.licence.lower().split())
    codes = [corpus.source.code, corpus.target.code]
    lines = [
        f"pretty_name: {_quoted(corpus.name)}",
        f"language: {_quoted(list(dict.fromkeys(code.partition('-')[0] for code in codes)))}",
        f"language_bcp47: {_quoted(codes)}",
        f"license: {licence if HUB_LICENCES.fullmatch(licence) else 'other'}",
        "task_categories: [translation]",
        "language_creators: [crowdsourced]",
        f"size_categories: [{next((name for size, name in SIZES.items() if count < size), '10M<n<100M')}]",
        f"configs:\n- config_name: default\n  data_files:\n  - split: train\n    path: {DATA_FILE}",
        "dataset_info:\n  features:",
    ]
    for column in flat_columns(corpus):
        if column == "translation":
            lines.append("  - name: translation\n    dtype:\n      translation:")
            lines.append(f"        languages: {_quoted(corpus.language_keys)}")
        elif column != "source":
            lines.append(f"  - name: {_quoted(column)}\n    dtype: {TYPES.get(column, 'string')}")
    return "---\n" + "\n".join(lines) + "\n---\n"


def _description(corpus: Corpus, count: int, facts: Facts) -> str:
    source, target = (f"{language.name} ({language.code})" for language in (corpus.source, corpus.target))
    summary = {"Source language": source, "Target language": target, "Rows": f"{count:,}", "Licence": corpus.licence}
    fields = {
        "id": "The id that the row was imported with",
        "translation": "The source text and its translation, by language code",
        "status": "accepted, or how far the row had got",
        "context, document": "As imported",
        "confidence": "How sure the votes make us that the translation is right, from 0 to 1",
        "score": "The quality model's estimate, where there is one",
        "cycle": "The translation's place among those collected for the segment, from 1",
        "translator": "A pseudonym that holds within this data set only",
        "caveats": "The weak or suspect grounds on which it was accepted, with spaces between; empty for none",
    } | dict.fromkeys(flat_columns(corpus)[len(OWN_COLUMNS) : -1], "As imported")
    text = f"\n# {_plain(corpus.name)}\n\nA parallel corpus, translated and checked by a crowd on crowdplatform.\n"
    for title, section in {"Summary": summary, **facts, "Fields": fields}.items():
        text += f"\n## {title}\n\n" + "".join(f"- **{_plain(key)}:** {_plain(fact)}\n" for key, fact in section.items())
    return text


def _quoted(value: object) -> str:
    """JSON is YAML too, and keeps Norwegian's code "no" from being read as false."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|]", r"\\\g<0>", " ".join(text.split()))
