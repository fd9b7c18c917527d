"""Every campaign setting in plain words, with the methods and policies that use it."""

from dataclasses import dataclass

from marketplace.models import Campaign, Method, Policy, Role

CYCLES_FIXED, CYCLES_ADAPTIVE = "cycles:fixed", "cycles:adaptive"
BEST_OF_THRESHOLD, BEST_OF_ADAPTIVE = "best-of:threshold", "best-of:adaptive"
CYCLES = (CYCLES_FIXED, CYCLES_ADAPTIVE)
BEST_OF = ("best-of:fixed", BEST_OF_THRESHOLD, BEST_OF_ADAPTIVE)
ALWAYS = (*CYCLES, *BEST_OF)


@dataclass(frozen=True)
class Setting:
    label: str
    help: str = ""
    applies: tuple[str, ...] = ALWAYS


def way_of(campaign: Campaign) -> str:
    return f"{campaign.method}:{campaign.policy}"


def roles_of(campaign: Campaign) -> list[Role]:
    """Under cycles, rankers are optional: they advise on stuck segments."""
    return [role for role in Role if role != Role.VALIDATOR or campaign.method == Method.CYCLES]


METHODS = {
    Method.CYCLES: Setting(
        "Cycles",
        "One worker translates and others vote on it, until a translation is accepted. "
        "Every sentence is checked by people who read both languages.",
    ),
    Method.BEST_OF: Setting(
        "Best-of",
        "Up to four workers translate, and a model keeps the best. "
        "For when few can judge, or you have some professional translations to learn from.",
    ),
}
POLICIES = {
    Policy.ADAPTIVE: Setting(
        "Adaptive", "Learns who is good, and buys only as much as each segment needs. Usually the cheapest."
    ),
    Policy.FIXED: Setting("Fixed", "Buys the same number of votes or translations every time."),
    Policy.THRESHOLD: Setting("Threshold", "Stops buying once a translation scores well enough.", BEST_OF),
}
AUDIENCES = {
    "team": Setting("My team", "People I know and vouch for. They start at once, with no quiz."),
    "strangers": Setting("Strangers", "Anyone who gets a link. They sit a quiz, and are stopped if they work badly."),
}
PRESET_NAMES = {"paper": "Strict: 5 votes", "majority": "Simple majority", "small-team": "Small team: 2 votes"}

SETTINGS = {
    "name": Setting("Name", "Workers see it."),
    "source_language": Setting("Translate from", "A name or a code, such as English or en."),
    "target_language": Setting("Translate into", "Any language: if it is not listed, type its ISO 639 code."),
    "source_name": Setting("Source language's name"),
    "target_name": Setting("Target language's name"),
    "source_rtl": Setting("The source is written right to left"),
    "target_rtl": Setting("The target is written right to left"),
    "instructions": Setting(
        "Instructions",
        "Optional. Workers read them beside the standard ones: register, dialect, what to do with names.",
    ),
    "context_matters": Setting(
        "The same sentence may need different translations in different contexts",
        "Otherwise a repeated sentence is translated and paid for once. Choose before you import.",
    ),
    "machine_translation": Setting(
        "Machine translation", "Workers agree to this rule. To have drafts corrected, upload them under Files."
    ),
    "licence": Setting("Licence of the corpus", "Workers agree to it, so it is fixed once work begins."),
    "consent_text": Setting(
        "Your own terms", "Optional. Shown after the standard terms, to those who join from now on."
    ),
    "method": Setting("Method", "Fixed once work begins."),
    "policy": Setting("Policy"),
    "votes_wanted": Setting(
        "Votes on each translation",
        "Each comes from a different validator. A smaller team gives fewer.",
        (CYCLES_FIXED,),
    ),
    "accept_above_percent": Setting(
        "Accept above (%)",
        "The share of trust that must say yes. At 80, four of five equal votes are not enough.",
        (CYCLES_FIXED,),
    ),
    "precision_wanted": Setting(
        "Chance of being right to aim for (%)",
        "For each translation, so the corpus comes out higher. More costs more votes. Where votes cannot show this "
        "much, the campaign takes the best that can be had, and the export says so.",
        (CYCLES_ADAPTIVE,),
    ),
    "max_cycles": Setting("Most cycles", "After this many rejections a segment is stuck, and comes to you.", CYCLES),
    "max_translations": Setting("Most translations of a segment", "Each comes from a different translator.", BEST_OF),
    "delta": Setting(
        "Quality to keep, δ (%)",
        "As a share of what buying every translation gives. The Model page shows what each value costs.",
        (BEST_OF_THRESHOLD,),
    ),
    "per_item": Setting(
        "Translations a segment, on average",
        "What to aim for. It is lowered to what the budget can pay.",
        (BEST_OF_ADAPTIVE,),
    ),
    "calibration_size": Setting(
        "Calibration segments",
        "The quality model first learns from this many. Under best-of they are bought in full, "
        "and rankers label those without a reference.",
    ),
    "estimator": Setting("Kind of model", "Linear regression is the safe choice."),
    "ballots_wanted": Setting("Ballots on a ranked segment", "Each comes from a different ranker."),
    "full_ordering": Setting("Rankers order all translations", "Otherwise they only pick the best, which is quicker."),
    "rank_every_segment": Setting(
        "Rank every segment", "Otherwise only calibration segments. It costs much more.", BEST_OF
    ),
    "currency": Setting("Currency", "Fixed once work begins."),
    "translation_price": Setting("A translation"),
    "vote_price": Setting("A vote or gold question"),
    "ballot_price": Setting("A ballot", "For rankers, who are optional under cycles."),
    "hourly_floor": Setting("Hourly floor", "You are warned if the median worker earns less. 0 for no warning."),
    "quiz_size": Setting("Questions in the quiz", "Strangers must pass it, and your team sits none. 0 for no quiz."),
    "tolerated_miss_percent": Setting(
        "Misses tolerated (%)",
        "Missing more fails the quiz. Later, a stranger is suspended once it is clear that they miss more. "
        "Of a team member you are only told.",
    ),
    "vote_gold_percent": Setting(
        "Gold among votes and ballots (%)", "Hidden, and paid like real work. Under cycles this includes decoys."
    ),
    "translation_gold_percent": Setting(
        "Translation tasks with a gold pair (%)", "The translator first judges a pair from your gold, if you have any."
    ),
    "pilot_size": Setting(
        "Translations in the pilot",
        "A pilot is optional. It collects them before the launch, for you to label as gold.",
        CYCLES,
    ),
    "invites_team": Setting("Who will do the work?", "New invitations start from this choice. You can have both."),
    "max_share_percent": Setting(
        "Most that one translator may write (%)", "Lower it for a corpus with more voices. It takes more translators."
    ),
    "head_start_minutes": Setting(
        "Head start for better workers (minutes)",
        "Weaker strangers wait this long while clearly better workers are at work. Your team never waits. "
        "0 for no waiting.",
        (CYCLES_ADAPTIVE, BEST_OF_ADAPTIVE),
    ),
    "keep_top_percent": Setting(
        "Translators to keep (%)", "Only this share of the ranked translators goes on getting work. 100 keeps all."
    ),
    "first_k": Setting("Translations to rank a translator by", "Nobody is filtered out on fewer."),
    "lease_minutes": Setting("Time for a task (minutes)", "After this, someone else may take it."),
    "presence_minutes": Setting(
        "A worker counts as present for (minutes)",
        "Since they last asked for work. With no new translator present, an earlier one may try again.",
    ),
    "patience_hours": Setting(
        "Patience (hours)",
        "How long a segment waits for another translator or ranker before it makes do, "
        "and for someone who is away before it goes on without them.",
    ),
}
