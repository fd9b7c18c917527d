"""A made-up language pair and crowd, in which the number of mistakes in each translation is known."""

import random
from dataclasses import replace

from ranking.quality.data import Candidate, Evidence, Segment

TEXT = """river stone bread child market window teacher garden winter letter doctor village mountain horse bridge
paper school water mother road field house night music island forest"""
WORDS = TEXT.split()
SKILLS = {"ace": 0.97, "able": 0.9, "fair": 0.75, "middling": 0.65, "weak": 0.45, "poor": 0.3}


def foreign(word):
    return "".join(chr(ord(letter) - ord("a") + ord("а")) for letter in word)


class Toy:
    def __init__(self, seed=0):
        self.rng = random.Random(seed)
        self.right = {}  # The share of right words, by translation id.
        self.made = 0

    def segment(self, skills=SKILLS, workers=None, known=None):
        """`known` is None, "references", "labels" or "verdicts"."""
        self.made += 1
        words = self.rng.sample(WORDS, self.rng.randint(5, 9))
        workers = workers or self.rng.sample(list(skills), min(4, len(skills)))
        candidates = [self._translate(f"{self.made}.{n}", words, w, skills[w]) for n, w in enumerate(workers)]
        if known == "labels":
            best = max(self.right[c.id] for c in candidates)
            candidates = [replace(c, label=0.8 if self.right[c.id] == best else 0.05) for c in candidates]
        if known == "verdicts":
            candidates = [replace(c, label=float(self.right[c.id] > 0.8)) for c in candidates]
        references = (" ".join(words).capitalize() + ".",) if known == "references" else ()
        return Segment(str(self.made), " ".join(map(foreign, words)), tuple(candidates), "", references)

    def segments(self, count, **options):
        return [self.segment(**options) for _ in range(count)]

    def evidence(self, count=40, known="references", **options):
        return Evidence(self.segments(count, known=known, **options), verdicts=known == "verdicts")

    def quality(self, ids):
        values = [self.right[key] for key in ids]
        return sum(values) / len(values)

    def _translate(self, key, words, worker, skill):
        written = [word if self.rng.random() < skill else self._mistake(word) for word in words]
        self.right[key] = sum(a == b for a, b in zip(words, written, strict=True)) / len(words)
        return Candidate(key, " ".join(written).capitalize() + ".", worker)

    def _mistake(self, word):
        return self.rng.choice([self.rng.choice(WORDS), word[:-1] + self.rng.choice("xqz")])
