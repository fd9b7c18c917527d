from itertools import count

from marketplace import funding, payees, people
from marketplace.amounts import to_millionths
from marketplace.models import Role
from tests.world import Worker
from workflow.pay import batches, studies

_keys = count()


def paid_by_paypal(campaign, role=Role.TRANSLATOR, **options):
    worker = Worker(campaign, role, **options)
    payees.save(worker.user, "paypal", f"{worker.user.username}@example.org")
    return worker


def earn(worker, amount):
    funding.pay_bonus(worker.member, to_millionths(amount), "Good work", str(next(_keys)))


def file_of(batch, *part, **options):
    return b"".join(batches.file(batch, *part, **options).chunks)


def make_study(campaign, **settings):
    defaults = {"name": "Wave 1", "role": Role.TRANSLATOR, "tasks": 2, "places": 50, "reward": 15_000}
    return studies.create(campaign, **defaults | {"completion_code": "CDONE", "screened_out_code": "COUT"} | settings)


class Participant(Worker):
    def __init__(self, study, pid=None, user=None, prolific_study="study1"):
        self.visitor = studies.Visitor(pid or f"{next(_keys):024x}", prolific_study, "session1")
        self.participation = studies.enter(study, self.visitor, user, people.Survey(), f"ticket{next(_keys)}")
        self.campaign, self.address, self.roles = study.campaign, "", (study.role,)
        self.member = self.participation.member
        self.user = self.member.user

    def translate(self, text=None):
        """Not signed with their random username, which can make the text look like another language."""
        gate = self.next().source.split()[-1]
        return super().translate(text or f"El autobús sale de la puerta {gate}")
