"""A campaign with at least one of everything that the API can show."""

from io import BytesIO
from types import SimpleNamespace

from marketplace import payees, people
from marketplace.models import Lease, Role
from ranking.models import QualityModel
from tests.pay.helpers import Participant, earn, make_study
from tests.world import Worker, make_admin, make_campaign
from workflow import importing, work
from workflow.pay import batches
from workflow.trust import audits


def is_right(task):
    """The known answer of a test. A decoy can read like another sentence's right translation."""
    return Lease.objects.get(token=task.lease).gold.answer == "yes"


def pass_quiz(worker):
    while worker.standing().status == "quiz" and (task := worker.next()).quiz:
        worker.submit(task, is_yes=is_right(task))


def busy_campaign():
    """Its admin also works in it. `ids` fills the addresses' parameters."""
    admin = make_admin()
    campaign = make_campaign(
        12, gold_units=8, manager=admin, quiz_size=5, votes_wanted=1, vote_gold_percent=0, translation_gold_percent=0
    )
    campaign.managers.add(second := make_admin())
    translator, validator = Worker(campaign, Role.TRANSLATOR), Worker(campaign, Role.VALIDATOR)
    invitation = people.invite(campaign, [Role.TRANSLATOR, Role.VALIDATOR])
    people.join(invitation, admin, people.Survey())
    pass_quiz(translator)
    translation = translator.translate()
    translator.translate()
    translator.skip(translator.next(), "Cut off")
    missed = validator.next()
    validator.submit(missed, is_yes=not is_right(missed))
    work.contest(validator.user, campaign.pk, missed.lease, "Unfair")
    pass_quiz(validator)
    validator.vote()
    validator.submit(validator.next(), is_yes=False, reason="Grammar")

    payees.save(translator.user, "paypal", "translator@example.org")
    earn(translator, "1.005")
    sample = audits.draw(campaign, "Reviewer", 5)
    audits.judge(sample.items.get(), True)
    participant = Participant(make_study(campaign))
    QualityModel.objects.create(campaign=campaign, version=1, estimator="linear", labels="votes", labelled_segments=20)
    importing.start(importing.upload(campaign, BytesIO(b"source,translation\nbus,guagua\n"), "terms.csv", "glossary"))
    ids = {
        "campaign": campaign.pk,
        "role": Role.TRANSLATOR.value,
        "token": invitation.token,
        "manager": second.pk,
        "import_id": importing.upload(campaign, BytesIO(b"Frase,x\nHello.,1\n"), "more.csv").pk,
        "segment": translation.segment_id,
        "translation": translation.pk,
        "unit": campaign.gold_units.first().pk,
        "contest": validator.member.gold_answers.get(lease__token=missed.lease).pk,
        "invitation": people.invite(campaign, [Role.RANKER]).pk,
        "worker": translator.member.pk,
        "sample": sample.pk,
        "item": sample.items.get().pk,
        "suspicion": campaign.suspicions.create(member=validator.member, sign="speed", summary="Too fast.").pk,
        "number": batches.make(campaign, "paypal").number,
        "study": participant.participation.study_id,
        "participant": participant.participation.pk,
    }
    return SimpleNamespace(campaign=campaign, admin=admin, translator=translator, validator=validator, ids=ids)
