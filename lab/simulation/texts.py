"""Making right and wrong translations out of references, and remembering which were which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

SUBTLE_SHARE = 0.7
# Other languages vary by clause order and punctuation alone.
SPANISH_SYNONYMS = (
    ("también", "además"),
    ("pero", "aunque"),
    ("debe", "tiene que"),
    ("deben", "tienen que"),
    ("puede", "podría"),
    ("pueden", "podrían"),
    ("muy", "sumamente"),
    ("solo", "solamente"),
    ("ahora", "en este momento"),
    ("después", "luego"),
    ("sobre", "acerca de"),
    ("como", "tal como"),
    ("para", "destinado a"),
    ("con", "junto con"),
    ("este", "dicho"),
    ("esta", "dicha"),
    ("tiene", "presenta"),
    ("usar", "utilizar"),
    ("uso", "empleo"),
    ("entre", "de entre"),
    ("durante", "a lo largo de"),
    ("según", "de acuerdo con"),
)


@dataclass(frozen=True)
class Pair:
    id: str
    source: str
    reference: str


class Phrasebook:
    """What the crowd secretly knows. The platform never reads it."""

    def __init__(self, pairs: Sequence[Pair], chance: Random) -> None:
        self.pairs, self.chance = pairs, chance
        self.references = {pair.source: pair.reference for pair in pairs}
        self.verdicts = {(pair.source, pair.reference): True for pair in pairs}

    def is_right(self, source: str, text: str) -> bool:
        return self.verdicts.get((source, text), False)

    def write(self, source: str, *, is_right: bool) -> str:
        text = self._reworded(self.references[source])
        # With very short sentences, a made-up mistake and a rewording can come out the same.
        if is_right:
            return text if self.verdicts.setdefault((source, text), True) else self.references[source]
        text = self._slipped(text) if self.chance.random() < SUBTLE_SHARE else self._botched(source, text)
        while not text.strip() or self.verdicts.setdefault((source, text), False):
            text += self.chance.choice(self.references[source]).strip() or "?"
        return text

    def _reworded(self, text: str) -> str:
        for word, synonym in SPANISH_SYNONYMS:
            if word in text and self.chance.random() < 0.5:
                text = re.sub(rf"(?<!\S){word}(?!\S)", synonym, text, count=1)
        first, comma, rest = text.removesuffix(".").partition(", ")
        if comma and text.endswith(".") and self.chance.random() < 0.25:
            text = f"{rest[:1].upper()}{rest[1:]}, {first[:1].lower()}{first[1:]}."
        return text.removesuffix(".") or text if self.chance.random() < 0.15 else text

    def _slipped(self, text: str) -> str:
        """One word is wrong or missing, which no text check can see."""
        words = text.split()
        places = [place for place, word in enumerate(words) if not any(map(str.isdigit, word))]
        strangers = [word for word in self.chance.choice(self.pairs).reference.split() if word.isalpha()]
        if len(words) == 1 or not places:
            place = self.chance.randrange(len(text))
            return text[:place] + text[place + 1 :]
        place = self.chance.choice(places)
        is_dropped = not strangers or (len(words) > 5 and self.chance.random() < 0.3)
        words[place : place + 1] = [] if is_dropped else [self.chance.choice(strangers)]
        return " ".join(words)

    def _botched(self, source: str, text: str) -> str:
        return self.chance.choice([source, text[: len(text) // 3].strip(), self.chance.choice(self.pairs).reference])
