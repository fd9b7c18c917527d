"""Best-of campaigns in a word-for-word language, with translators and rankers of known skill."""

from random import Random

from marketplace.models import Role, Segment
from marketplace.text import fingerprint
from tests.world import Worker, make_campaign
from translation.models import Reference
from workflow import campaigns, jobs
from workflow.assignments import Assignment
from workflow.quality import background

SLOTS = (
    {"the farmer": "el granjero", "my sister": "mi hermana", "the doctor": "la doctora", "a child": "un niño"},
    {"buys": "compra", "carries": "lleva", "sells": "vende", "wants": "quiere"},
    {"fresh bread": "pan fresco", "clean water": "agua limpia", "old books": "libros viejos", "rice": "arroz"},
    {"in the market": "en el mercado", "near the river": "cerca del río", "at school": "en la escuela"},
    {"every morning": "cada mañana", "on Sundays": "los domingos", "in winter": "en invierno"},
)
NONSENSE = ("cosa", "eso", "bla", "nada", "qué", "vaca", "luna", "zapato")


def _sentences():
    chance, found = Random(0), {}
    while len(found) < 300:
        parts = [chance.choice(list(slot.items())) for slot in SLOTS]
        source, target = (" ".join(side) + "." for side in zip(*parts, strict=True))
        found[source] = target
    return found


TRUTH = _sentences()


def likeness(source, text):
    return sum(ours == theirs for ours, theirs in zip(TRUTH[source].split(), text.split(), strict=False))


def best_of(segments=1, references=0, launch=True, **settings):
    """The last segments have the references, so that coming first is no accident."""
    campaign = make_campaign(segments=0, launch=False, **{"method": "best-of", **settings})
    rows = Segment.objects.bulk_create(
        Segment(campaign=campaign, external_id=str(number), source=source, fingerprint=fingerprint(source))
        for number, source in enumerate(list(TRUTH)[:segments])
    )
    Reference.objects.bulk_create(Reference(segment=row, text=TRUTH[row.source]) for row in rows[::-1][:references])
    type(campaign).objects.filter(pk=campaign.pk).update(seed="tests")
    campaign.refresh_from_db()
    return campaigns.launch(campaign) if launch else campaign


class Translator(Worker):
    def __init__(self, campaign, slips=0.1, seed=0):
        super().__init__(campaign, Role.TRANSLATOR)
        self.slips, self.chance = slips, Random(f"{slips}:{seed}")

    def work(self):
        if not isinstance(task := self.next(), Assignment):
            return False
        words = [
            self.chance.choice(NONSENSE) if self.chance.random() < self.slips else w for w in TRUTH[task.source].split()
        ]
        self.submit(task, text=" ".join(words), confirmed=True)
        return True


class Ranker(Worker):
    def __init__(self, campaign, *other_roles):
        super().__init__(campaign, Role.RANKER, *other_roles)

    def work(self):
        if not isinstance(task := self.next(), Assignment):
            return False
        best = max(task.candidates, key=lambda text: likeness(task.source, text))
        self.submit(task, ranking=(task.candidates.index(best),))
        return True

    def pick(self, *texts):
        task = self.next()
        assert isinstance(task, Assignment), task
        return self.submit(task, ranking=tuple(task.candidates.index(text) for text in texts))


def team(campaign, slips=(0.05, 0.1, 0.1, 0.15, 0.7)):
    return [Translator(campaign, share, seed) for seed, share in enumerate(slips)]


def write(campaign, *texts):
    """One new translator for each text."""
    return [Worker(campaign, Role.TRANSLATOR).translate(text) for text in texts]


def tend(campaign):
    jobs.request(background.tend, campaign.pk)
    jobs.run_waiting()


def work_until(campaign, workers, condition=lambda: False):
    """Take turns, with the jobs in between, until the condition holds or there is no work."""
    chance, idle = Random(1), 0
    while idle < 2 and not condition():
        worked = [worker.work() for _ in range(3) for worker in chance.sample(workers, len(workers))]
        jobs.run_waiting()
        idle = 0 if any(worked) else idle + 1


def chosen(segment):
    return segment.translations.get(chosen=True)
