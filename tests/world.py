"""Small campaigns and scripted workers, made through the same functions as real ones."""

from itertools import count

from marketplace import people
from marketplace.amounts import to_millionths
from marketplace.models import GoldUnit, Lease, Role, Segment, User
from marketplace.text import fingerprint
from workflow import campaigns, gold, work
from workflow.answers import Answer
from workflow.assignments import Assignment

_numbers = count(1)
PAPER_PRICES = {"translation_price": 10_000, "vote_price": 2_000, "ballot_price": 2_000}
NO_GOLD = {"quiz_size": 0, "vote_gold_percent": 0, "translation_gold_percent": 0}


def make_admin():
    return User.objects.create(username=f"admin{next(_numbers)}", is_staff=True)


def add_segments(campaign, how_many):
    first = campaign.segments.count() + 1
    sources = {number: f"The bus leaves from gate {number}." for number in range(first, first + how_many)}
    Segment.objects.bulk_create(
        Segment(campaign=campaign, external_id=str(number), source=source, fingerprint=fingerprint(source))
        for number, source in sources.items()
    )


def add_gold(campaign, how_many):
    """Half of it right. `knows` gives the answers."""
    first = campaign.gold_units.count()
    gold.add(
        campaign,
        (
            gold.pair(
                f"Room {n} is free.", f"La sala {n} está {'ocupada' if n % 2 else 'libre'}.", n % 2 == 0, "Libre."
            )
            for n in range(first, first + how_many)
        ),
    )


def knows(translation):
    """As someone who reads both languages, and so sees through a decoy too."""
    # Only one that is being asked, since a changed number can make another sentence's right translation.
    asked = GoldUnit.objects.filter(kind="generated", answer="no", leases__state="held")
    is_decoy = any(unit.candidates[0] in translation for unit in asked)
    return "ocupada" not in translation and not is_decoy


def make_campaign(segments=3, budget="100", gold_units=0, launch=True, manager=None, **settings):
    """A `cycles` campaign under `fixed` at the paper's prices; without gold it has no quiz."""
    settings = {"policy": "fixed", **PAPER_PRICES, **({} if gold_units else NO_GOLD), **settings}
    name = settings.pop("name", f"campaign{next(_numbers)}")
    source, target = settings.pop("source", "en"), settings.pop("target", "es")
    campaign = campaigns.create(name, source, target, to_millionths(budget), manager, **settings)
    add_segments(campaign, segments)
    add_gold(campaign, gold_units)
    return campaigns.launch(campaign) if launch else campaign


class Worker:
    def __init__(self, campaign, *roles, country="", address="", team=False, browser=""):
        self.campaign, self.address = campaign, address
        self.roles = roles or (Role.TRANSLATOR, Role.VALIDATOR)
        self.user = User.objects.create(username=f"worker{next(_numbers)}", browser=browser)
        invitation = people.invite(campaign, self.roles, team=team)
        pseudonym = f"w{campaign.members.count() + 1:010}"
        self.member = people.join(invitation, self.user, people.Survey(country=country), address, pseudonym)

    def standing(self, role=None):
        return self.member.standings.get(role=role or self.roles[0])

    def next(self, role=None):
        return work.next_task(self.user, self.campaign.pk, role or self.roles[0], self.address)

    def work(self):
        """As by the Work button."""
        return work.next_task(self.user, self.campaign.pk, None, self.address)

    def submit(self, assignment, **answer):
        return work.submit(self.user, self.campaign.pk, assignment.lease, Answer(**answer))

    def skip(self, assignment, flag=""):
        work.skip(self.user, self.campaign.pk, assignment.lease, flag)

    def translate(self, text=None):
        task = self.next(Role.TRANSLATOR)
        assert isinstance(task, Assignment), task
        text = text or f"El autobús sale de la puerta {task.source.split()[-1]} ({self.user.username})"
        self.submit(task, text=text, is_yes=task.pair and knows(task.pair.translation), confirmed=True)
        return Lease.objects.get(token=task.lease).translation

    def vote(self, is_yes=True):
        task = self.next(Role.VALIDATOR)
        assert isinstance(task, Assignment), task
        return self.submit(task, is_yes=is_yes)

    def sit_quiz(self, misses=0):
        """Returns the last receipt."""
        receipt = None
        while isinstance(task := self.next(), Assignment) and task.quiz:
            receipt = self.submit(task, is_yes=knows(task.candidates[0]) != (task.quiz.number <= misses))
            if receipt.standing:
                break
        return receipt


def validators(campaign, how_many=5, **options):
    return [Worker(campaign, Role.VALIDATOR, **options) for _ in range(how_many)]
