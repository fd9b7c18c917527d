"""Making the demo's campaigns, ready for their first worker."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from lab.demo import cast, texts
from marketplace import payees, people
from marketplace.amounts import MILLION
from marketplace.models import Campaign, GlossaryTerm, PayoutMethod, Segment, User
from marketplace.text import fingerprint
from translation.models import Reference
from workflow import campaigns, gold

REFERENCES = 36
SETTINGS = {
    "instructions": "These are leaflets for readers across Latin America. Use plain words, and address them as usted.",
    "translation_price": 200_000,
    "vote_price": 40_000,
    "hourly_floor": 8 * MILLION,
    "calibration_size": REFERENCES,
    # The visitor must never wait while better workers go first.
    "head_start_minutes": 0,
}


def create_accounts() -> None:
    """None has a password: the demo's switch is the only way in."""
    for username in [*cast.VISITOR.values(), *cast.COWORKERS]:
        User.objects.create_user(username, is_staff=username == cast.VISITOR["admin"])
    for user in User.objects.filter(username__in=cast.COWORKERS):
        payees.save(user, PayoutMethod.PAYPAL, f"{user.username}@example.org")


def launch(name: str, sentences: Sequence[dict[str, str]], **settings: Any) -> Campaign:
    admin = User.objects.get(username=cast.VISITOR["admin"])
    campaign = campaigns.create(name, "en", "es", 100 * MILLION, admin, **SETTINGS | settings)
    Campaign.objects.filter(pk=campaign.pk).update(seed="demo")
    segments = Segment.objects.bulk_create(
        Segment(
            campaign=campaign,
            external_id=str(number),
            source=row["source"],
            document=row["document"],
            fingerprint=fingerprint(row["source"]),
        )
        for number, row in enumerate(sentences, start=1)
    )
    Reference.objects.bulk_create(
        Reference(segment=segment, text=texts.reference_for(segment.source)) for segment in segments[:REFERENCES]
    )
    GlossaryTerm.objects.bulk_create(
        GlossaryTerm(campaign=campaign, source=source, target=target, note=note)
        for source, target, note in texts.GLOSSARY
    )
    rows = texts.rows("gold")
    pairs = (gold.pair(row["source"], row["translation"], row["answer"] == "yes", row["reason"]) for row in rows)
    gold.add(campaign, pairs, admin)
    return campaigns.launch(campaign, admin)


def invite(campaign: Campaign, label: str, roles: Sequence[str], usernames: Iterable[str]) -> None:
    invitation = people.invite(campaign, roles, campaign.managers.get(), label)
    for username in usernames:
        chance = Random(username)
        survey = people.Survey(
            native_source=False,
            native_target=True,
            years_source=chance.randint(3, 20),
            years_target=chance.randint(20, 50),
            country=chance.choice(["MX", "PE", "CO", "AR", "GT"]),
        )
        people.join(
            invitation, User.objects.get(username=username), survey, pseudonym=f"w{chance.getrandbits(40):010x}"
        )
