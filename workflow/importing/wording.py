"""What an import did, in words."""

from formats.kinds import Kind
from workflow.import_models import Import
from workflow.reports.concern import counted

NOUNS = {
    Kind.SEGMENTS: "segment",
    Kind.GOLD: "gold unit",
    Kind.CONTROLS: "gold unit",
    Kind.REFERENCES: "reference",
    Kind.GLOSSARY: "term",
    Kind.CANDIDATES: "translation",
    Kind.MACHINE: "machine translation",
    Kind.TARGET_TEXT: "sentence",
}


def summary(record: Import) -> str:
    kind = Kind(record.kind)
    added = counted(record.added, NOUNS[kind])
    if record.segments and kind != Kind.SEGMENTS:
        added += f" and {counted(record.segments, 'segment')}"
    sentences = [f"Added {added} from {counted(record.rows, 'row')}."]
    if record.copies:
        sentences.append(f"Repeated sources are translated once, which saves {counted(record.copies, 'translation')}.")
    if record.untranslated:
        sentences.append(f"{counted(record.untranslated, 'row')} had no translation.")
    if record.added + record.untranslated < record.rows:
        sentences.append("The rest were already there.")
    return " ".join(sentences)
