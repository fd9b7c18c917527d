from collections.abc import Iterator

from django.db.models import Q

from marketplace import segments
from marketplace.models import Campaign, Method, SegmentStatus
from policies.votes.decision import Caveat
from translation.models import Translation
from workflow.reports.concern import Concern, Level, counted, listed
from workflow.reports.workers import name_of
from workflow.trust import audits, conduct, fraud, gold_health, proposals

MOST_TOLD = 5
# Of the accepted segments, so many of the first and of the last are read.
ACCEPTED_READ = 2_000


def concerns(campaign: Campaign) -> Iterator[Concern]:
    for source in (_stopped, _noes, _team, _links, _browsers, _audit, _evidence):
        yield from source(campaign)


def _stopped(campaign: Campaign) -> Iterator[Concern]:
    if members := list(conduct.stopped(campaign).select_related("user").order_by("pk")):
        title = f"{counted(len(members), 'translator')} stopped until you look"
        remedy = (
            f"Several translations in a row by {listed([name_of(member) for member in members])} were rejected, or "
            "failed the text checks. Read them, then restore or suspend."
        )
        if len(members) == 1:
            yield Concern("stopped", Level.WARN, title, remedy, "worker", "See their work", subject=members[0].pk)
        else:
            yield Concern("stopped", Level.WARN, title, remedy, "workers", "See who", {"show": "stopped"})


def _noes(campaign: Campaign) -> Iterator[Concern]:
    for standing in conduct.saying_only_no(campaign).select_related("member__user").order_by("pk")[:MOST_TOLD]:
        title = f"{name_of(standing.member)} has said no {standing.noes_running:,} times in a row"
        remedy = "Either they are not reading, or what they were shown is junk. Have someone you trust look at some."
        if standing.suspension:
            remedy += " Others approved much of it, so they are stopped until you restore or suspend them."
        yield Concern("only_no", Level.WARN, title, remedy, "worker", "See the worker", subject=standing.member_id)


def _team(campaign: Campaign) -> Iterator[Concern]:
    troubles = conduct.team_troubles(campaign)
    for member in campaign.members.filter(pk__in=list(troubles)[:MOST_TOLD]).select_related("user").order_by("pk"):
        title = f"{name_of(member)}, in your team, may need help"
        remedy = " ".join([*troubles[member.pk], "They go on working. Talk to them, or suspend them in that role."])
        yield Concern("team_trouble", Level.WARN, title, remedy, "worker", "See their work", subject=member.pk)


def _links(campaign: Campaign) -> Iterator[Concern]:
    for found in conduct.failed_quizzes(campaign)[:MOST_TOLD]:
        title = "A run of failed quizzes on " + (f"the link “{found.link.label}”" if found.link.label else "a link")
        remedy = (
            f"{found.failed} of the last {found.sat} who joined by it failed. One person may be signing up again and "
            "again. Revoke the link, or give it a number of places."
        )
        yield Concern("failed_quizzes", Level.WARN, title, remedy, "invitations", "See the links")


def _browsers(campaign: Campaign) -> Iterator[Concern]:
    if count := conduct.sharing_a_browser(campaign).count():
        title = f"{count:,} accounts share a browser"
        remedy = (
            "Accounts that were made in one browser count as one voter. If they are different people whom you know, "
            "move them into your team. If they are one person, suspend the extra accounts."
        )
        yield Concern("one_browser", Level.INFO, title, remedy, "workers", "See who", {"show": "one-browser"})


def _audit(campaign: Campaign) -> Iterator[Concern]:
    measured = audits.verdict(campaign)
    if measured and measured.share < audits.LEAST_RIGHT:
        title = f"The audit found only {measured.right:,} of {measured.judged:,} translations right"
        remedy = "See who wrote and approved the wrong ones. Suspend them, reopen their segments, and audit again."
        yield Concern("audit_failed", Level.WARN, title, remedy, "trust", "See the audit")
        return
    if campaign.method != Method.CYCLES:
        return
    accepted = segments.in_order(campaign.pk, SegmentStatus.ACCEPTED).values("pk")
    ends = Q(segment__in=accepted[:ACCEPTED_READ]) | Q(segment__in=accepted.reverse()[:ACCEPTED_READ])
    unconfirmed = Translation.objects.filter(ends, chosen=True, caveats__contains=Caveat.STRANGERS_ONLY)
    if measured and unconfirmed.filter(segment__settled_at__gt=measured.drawn_at).exists():
        title = "Strangers' work since the last audit is unconfirmed"
        remedy = "The export marks it. Draw another sample when the work is done."
        yield Concern("audit_wanted", Level.INFO, title, remedy, "trust", "Draw a sample")
    elif not measured and unconfirmed.exists():
        title = "Strangers have only vouched for each other"
        remedy = (
            f"Have someone whom you trust check at least {audits.FEWEST_JUDGED} accepted translations. "
            "Until then the export marks those that nobody in your team has written or approved."
        )
        yield Concern("audit_wanted", Level.WARN, title, remedy, "trust", "Set up an audit")


def _evidence(campaign: Campaign) -> Iterator[Concern]:
    if count := fraud.open_suspicions(campaign).values("member").distinct().count():
        title = f"Signs of fraud in the work of {counted(count, 'worker')}"
        yield Concern(
            "fraud", Level.WARN, title, "Nothing happens to them until you decide.", "trust", "See the evidence"
        )
    if count := gold_health.open_contests(campaign).count():
        remedy = "If the worker is right, the miss no longer counts against anyone."
        yield Concern(
            "contests", Level.WARN, f"{counted(count, 'gold answer')} contested", remedy, "gold_health", "Decide"
        )
    if count := sum(unit.is_suspect for unit in gold_health.unit_health(campaign)):
        title, remedy = (
            f"{counted(count, 'gold unit')} that most workers miss",
            "The known answer may be wrong or unfair.",
        )
        yield Concern("suspect_gold", Level.WARN, title, remedy, "gold_health", "Check the gold")
    if count := audits.found_wrong(campaign).values("translation").distinct().count():
        title = f"The audit found {counted(count, 'wrong translation')}"
        yield Concern("audit_wrong", Level.INFO, title, "Correct or reopen each segment.", "trust", "See them")
    if count := proposals.proposed(campaign).count():
        title, remedy = f"{counted(count, 'proposed gold unit')} to look over", "Workers see none until you approve it."
        yield Concern("proposals", Level.INFO, title, remedy, "gold_proposals", "Look them over")
