"""Who is in the demo: the three accounts that the visitor switches between, and the simulated co-workers."""

from dataclasses import replace
from random import Random

from lab.demo.texts import DemoPhrasebook
from lab.simulation.crowd import CAREFUL, COIN_TOSSER, MIDDLING, YES_SAYER, SimulatedWorker, Skill
from marketplace.models import User
from workflow.answers import Answer
from workflow.assignments import Assignment, Question

CAMPAIGN, BEST_OF_CAMPAIGN = "Everyday Spanish (demo)", "Best of four (demo)"
VISITOR = {part: f"demo-{part}" for part in ("admin", "translator", "validator")}
# Reads better than they write.
LEARNER = Skill(0.45, 0.95, 0.95)
COWORKERS = {
    f"simulated-{number}": skill
    for number, skill in enumerate(
        [*[CAREFUL, LEARNER, MIDDLING] * 3, YES_SAYER, CAREFUL, COIN_TOSSER, CAREFUL], start=1
    )
}
FLAWLESS = Skill(1, 1, 1)


class Coworker(SimulatedWorker):
    def answer(self, task: Assignment) -> Answer:
        answer = super().answer(task)
        if task.question == Question.VOTE and not answer.is_yes and self.chance.random() < 0.6:
            is_cut = len(task.candidates[0]) < 0.8 * len(task.source)
            return replace(answer, reason="Something is missing or added" if is_cut else "The meaning is different")
        return answer


def played(skills: dict[str, Skill], chance: Random) -> list[SimulatedWorker]:
    phrasebook = DemoPhrasebook(chance)
    users = User.objects.filter(username__in=skills).order_by("pk")
    return [Coworker(user, skills[user.username], phrasebook, Random(chance.random())) for user in users]
