"""Which column plays which role."""

import re
from collections.abc import Mapping
from contextlib import suppress

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from formats.corpus import Language
from formats.errors import FileError, excerpt, listing
from formats.kinds import MORE_REFERENCES, POOR, SHAPES, Kind
from formats.table import Table, name_key

NAMES = {
    "source": "source sources src sourcetext sourcesentence sourcesegment sourcestring sourceterm original term",
    "translation": "translation translations target tgt trg targettext targetsentence targetstring targetterm "
    "translatedtext reference ref candidate good best mt machinetranslation draft traducción traduccion",
    "id": "id segmentid sentenceid stringid unitid tuid key",
    "context": "context contexto",
    "document": "document doc docid documentid documento",
    "answer": "answer correct iscorrect label gold goldanswer valid truth respuesta",
    "reason": "reason goldreason explanation motivo",
    "worker": "worker workerid translator annotator",
    "note": "note notes comment definition nota",
    "poor": "poor bad wrong distractor",
}
# These say that a column holds sentences, but not in which language.
VAGUE_NAMES = {"text", "texts", "sentence", "sentences", "segment", "seg", "texto", "frase", "oración"}
ROLE_OF_NAME = {name: role for role, names in NAMES.items() for name in names.split()}
NUMBERED = re.compile(r"(.*?\D)(\d{1,3})")


class Vocabulary:
    """The column names that mean something to a campaign with these two languages."""

    def __init__(self, source: Language, target: Language) -> None:
        self.languages = {"source": source, "translation": target}
        ours, theirs = _names_of(source), _names_of(target)
        self.roles = dict.fromkeys(ours - theirs, "source") | dict.fromkeys(theirs - ours, "translation")
        self.roles |= {name_key(source.code): "source", name_key(target.code): "translation"}
        # Last, because "id" is also the code of Indonesian.
        self.roles |= dict.fromkeys(VAGUE_NAMES, "vague") | ROLE_OF_NAME

    def role_of(self, name: str) -> str:
        if role := self.roles.get(name_key(name)):
            return role
        # A regional variety (es-419), or a language beside a word that we know (text_en, "Source (English)").
        words = [word for word in re.split(r"[\s_\-.()]+", name.strip().casefold(), maxsplit=3) if word]
        if len(words) == 2:
            roles = {self.roles.get(word, "") for word in words} - {"vague"}
            if roles in ({"source"}, {"translation"}):
                return roles.pop()
            if re.fullmatch(r"[a-z]{2,3}[-_]([a-z]{2}|[a-z]{4}|\d{3})", name.strip().lower()) and "" in roles:
                return next((role for role, each in self.languages.items() if _primary(each) == words[0]), "")
        return ""

    def role_of_stem(self, name: str) -> str:
        """The role of sentence_2 or Input.sentence_2."""
        name = re.sub(r"^(input|answer)\.", "", name.strip(), flags=re.IGNORECASE)
        match = NUMBERED.fullmatch(name)
        return self.role_of(name) or (self.role_of(match[1]) if match else "")

    def knows(self, name: str) -> bool:
        return len(name) < 80 and bool(self.role_of_stem(name))


def match_columns(table: Table, kind: Kind, vocabulary: Vocabulary, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns that could play each role. `chosen` overrules the names; an empty choice means none."""
    shape = SHAPES[kind]
    matches = _choices(table, kind, chosen)
    for role, column in table.roles.items():
        if role in shape.roles and column in table.columns and [column] not in matches.values():
            matches.setdefault(role, [column])
    free = [column for column in table.columns if [column] not in matches.values()]

    def named(role: str) -> list[str]:
        return [column for column in free if vocabulary.role_of(column) == role]

    def numbered(role: str) -> list[str]:
        return [column for column in free if vocabulary.role_of_stem(column) == role]

    found = {role: named(role) for role in shape.roles}
    found |= {role: [column] for column in free if (role := name_key(column)) in found and role != "source"}
    for role, language in vocabulary.languages.items():
        # A translation memory may hold both es-ES and es-MX.
        exact = [column for column in found.get(role, []) if name_key(column) == name_key(language.code)]
        if exact and table.format == "tmx":
            found[role] = exact
    if kind == Kind.CONTROLS:
        found |= {role: [column] for role, column in zip(POOR, numbered("poor"), strict=False)}
    if kind == Kind.REFERENCES:
        references = [column for column in numbered("translation") if name_key(column).startswith("ref")]
        roles = [role for role in ("translation", *MORE_REFERENCES) if role not in matches]
        found |= {role: [column] for role, column in zip(roles, references, strict=False)}
    matches = found | matches

    vague = named("vague") or ([table.roles["only"]] if table.roles.get("only") in free else [])
    open_roles = [role for role in (*shape.required, "source") if role in vocabulary.languages and role in shape.roles]
    open_roles = [role for role in open_roles if not matches[role] and role not in chosen]
    if open_roles:
        matches[open_roles[0]] = vague
    elif kind == Kind.SEGMENTS and "source" not in chosen and list(map(name_key, matches["source"])) == ["source"]:
        # Beside "text", "source" often says where the text came from.
        matches["source"] += vague
    return matches


def settle_columns(table: Table, kind: Kind, matches: Mapping[str, list[str]]) -> dict[str, str]:
    """One column for each role, or an error that says what to choose."""
    for role, columns in matches.items():
        if len(columns) > 1:
            raise FileError(f"More than one column could be the {role}: {listing(columns)}. Choose one.")
    mapping = {role: columns[0] for role, columns in matches.items() if columns}
    needed = [role for role in SHAPES[kind].required if role not in mapping]
    if kind in (Kind.REFERENCES, Kind.MACHINE) and not mapping.keys() & {"source", "id"}:
        needed.append("source")
    if needed:
        raise FileError(
            f"No column is known to hold the {needed[0]}. The file has {listing(table.columns)}. "
            f"Choose one, or call it {excerpt(needed[0])}."
        )
    return mapping


def _choices(table: Table, kind: Kind, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    by_key = {name_key(column): column for column in table.columns}
    choices: dict[str, list[str]] = {}
    for role, name in chosen.items():
        if role not in SHAPES[kind].roles:
            raise FileError(f"A file of {kind} has no {excerpt(role)}. Its roles are {listing(SHAPES[kind].roles)}.")
        column = name if name in table.columns else by_key.get(name_key(name))
        if name and column is None:
            raise FileError(f"There is no column {excerpt(name)}. The file has {listing(table.columns)}.")
        if column and [column] in choices.values():
            raise FileError(f"The column {excerpt(column)} is chosen twice. Each column plays one role.")
        choices[role] = [column] if name and column else []
    return choices


def _primary(language: Language) -> str:
    return language.code.partition("-")[0].lower()


def _names_of(language: Language) -> set[str]:
    code = _primary(language)
    names = {code, language.code, language.name}
    names |= {alias for alias, meant in get_global("language_aliases").items() if meant == code and len(alias) == 3}
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(code)
        names |= {locale.get_language_name(speaker) or "" for speaker in (locale, "en", "es")}
    return {name_key(name) for name in names if name}
