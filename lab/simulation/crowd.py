"""Simulated workers: how good they are, and how they answer."""

from argparse import ArgumentTypeError
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from lab.options import number_between, whole_number_between
from lab.simulation.texts import Phrasebook
from marketplace.models import User
from workflow.answers import Answer
from workflow.assignments import Assignment, Question


@dataclass(frozen=True)
class Skill:
    """The shares of translations that are right, and of votes that are right on good and on bad ones."""

    translations: float
    on_good: float
    on_bad: float


CAREFUL = Skill(0.9, 0.95, 0.95)
MIDDLING = Skill(0.55, 0.85, 0.85)
COIN_TOSSER = Skill(0.1, 0.5, 0.5)
YES_SAYER = Skill(0.1, 1.0, 0.0)
REFERENCE_CROWD = (*[CAREFUL] * 18, *[MIDDLING] * 18, *[COIN_TOSSER] * 12, *[YES_SAYER] * 12)


def group(text: str) -> list[Skill]:
    """From COUNT:TRANSLATIONS:VOTES, such as 18:90:95 or 12:10:yes."""
    if text.count(":") != 2:
        raise ArgumentTypeError(f"{text!r} is not COUNT:TRANSLATIONS:VOTES, such as 18:90:95 or 12:10:yes")
    count, translations, votes = text.split(":")
    percent = number_between(0, 100)
    on_good, on_bad = (1.0, 0.0) if votes == "yes" else (percent(votes) / 100,) * 2
    return [Skill(percent(translations) / 100, on_good, on_bad)] * whole_number_between(1, 1000)(count)


@dataclass(eq=False)
class SimulatedWorker:
    user: User
    skill: Skill
    phrasebook: Phrasebook
    chance: Random
    # They stay away for good.
    has_left: bool = False

    def answer(self, task: Assignment) -> Answer:
        if task.question == Question.VOTE:
            return Answer(is_yes=self.vote(task.source, task.candidates[0]))
        if task.question == Question.BALLOT:
            return Answer(ranking=(self.pick(task.source, task.candidates),))
        is_yes = self.vote(task.pair.source, task.pair.translation) if task.pair else None
        return Answer(text=self.translate(task.source), is_yes=is_yes, confirmed=True)

    def translate(self, source: str) -> str:
        return self.phrasebook.write(source, is_right=self.chance.random() < self.skill.translations)

    def vote(self, source: str, text: str) -> bool:
        yes = self.skill.on_good if self.phrasebook.is_right(source, text) else 1 - self.skill.on_bad
        return self.chance.random() < yes

    def pick(self, source: str, candidates: Sequence[str]) -> int:
        """A right translation, if there is one, as often as they vote right."""
        wants_right = self.chance.random() < (self.skill.on_good + self.skill.on_bad) / 2
        fitting = [n for n, text in enumerate(candidates) if self.phrasebook.is_right(source, text) == wants_right]
        return self.chance.choice(fitting or range(len(candidates)))
