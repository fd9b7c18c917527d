from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from marketplace import clock
from marketplace.errors import Refused
from marketplace.models import GoldState, Lease, Role
from ranking import ballots
from ranking.controls import poor_candidates
from ranking.models import Ballot
from tests.best_of.crowd import TRUTH, Ranker, best_of, chosen, team, tend, work_until, write
from tests.world import Worker, add_gold, make_campaign
from workflow import audit, campaigns, gold, jobs, rulings, workers
from workflow.assignments import Reason

pytestmark = pytest.mark.usefixtures("audited")
TEXTS = ("uno", "dos", "tres", "cuatro")


def ready_to_rank(texts=TEXTS, rankers=5, **settings):
    campaign = best_of(launch=False, **settings)
    crowd = [Ranker(campaign) for _ in range(rankers)]
    campaign = campaigns.launch(campaign)
    write(campaign, *texts)
    return campaign, campaign.segments.first(), crowd


def settled(segment):
    jobs.run_waiting()
    segment.refresh_from_db()
    assert segment.status == "accepted"
    return chosen(segment)


def add_controls(campaign, count):
    gold.add(campaign, (gold.control(f"Room {n}.", "bien", ["mal", "peor", "fatal"], "Why.") for n in range(count)))


def test_five_ballots_choose_and_are_paid():
    campaign, segment, rankers = ready_to_rank(rankers=6)
    for ranker, text in zip(rankers, ["dos", "dos", "tres", "dos", "uno"], strict=False):
        assert ranker.pick(text).paid == campaign.ballot_price
    assert rankers[5].next().reason == Reason.ALL_TAKEN
    best = settled(segment)
    # Three of five ballots, from rankers believed halfway; the translator has no other work.
    assert (best.text, best.score) == ("dos", pytest.approx(0.3))
    assert segment.explanation == "Kept the best of 4 translations (endorsement label 0.300)."


def test_order_is_shuffled_for_each_lease_and_survives_a_reload():
    _, _, rankers = ready_to_rank(rankers=12, ballots_wanted=12)
    orders = [ranker.next().candidates for ranker in rankers]
    assert [ranker.next().candidates for ranker in rankers] == orders
    assert len(set(orders)) > 5
    assert {frozenset(order) for order in orders} == {frozenset(TEXTS)}


def test_identical_translations_are_shown_once_and_credit_all_their_authors():
    _, segment, (ranker,) = ready_to_rank(["la casa", "el perro", "la  casa", "el gato"], rankers=1, ballots_wanted=1)
    assert sorted(ranker.next().candidates) == ["el gato", "el perro", "la casa"]
    ranker.pick("la casa")
    settled(segment)
    assert list(ballots.endorsements(segment).values()) == [0.5, 0.5, 0, 0]
    assert list(segment.translations.filter(status="accepted").values_list("cycle", flat=True).order_by("cycle")) == [
        1,
        3,
    ]


def test_no_ballot_is_bought_when_all_are_identical():
    campaign, segment, _ = ready_to_rank(["igual"] * 4)
    assert settled(segment).text == "igual"
    assert not campaign.tasks.filter(role=Role.RANKER).exists()


def test_nobody_ranks_their_own_translation_or_one_slate_twice():
    campaign = best_of(launch=False)
    author, other = Ranker(campaign, Role.TRANSLATOR), Ranker(campaign)
    campaigns.launch(campaign)
    author.translate("mía")
    write(campaign, *TEXTS[:3])
    other.pick("mía")
    assert author.next().reason == other.next().reason == Reason.NOTHING_LEFT


def test_the_audit_finds_a_ballot_on_ones_own_translation():
    _, segment, (ranker, *_) = ready_to_rank()
    ranker.pick("uno")
    first = segment.translations.filter(cycle=1)
    author = first.get().member
    first.update(member=ranker.member)
    assert [fault.rule for fault in audit.faults()] == ["A ballot is on the ranker's own translation"]
    first.update(member=author)


@pytest.mark.parametrize("gold_percent", [0, 100])
@pytest.mark.parametrize("ranking", [(), (4,), (-1,), (0, 0, 1, 2), (0, 1)])
def test_a_bad_ordering_is_refused_alike_on_work_and_controls(ranking, gold_percent):
    campaign, _, (ranker,) = ready_to_rank(rankers=1, full_ordering=True, vote_gold_percent=gold_percent)
    add_controls(campaign, 1)
    task = ranker.next()
    with pytest.raises(Refused) as refusal:
        ranker.submit(task, ranking=ranking)
    assert refusal.value.code == ("bad_ranking" if ranking else "no_ranking")
    assert not ranker.member.earnings.exists()
    assert ranker.submit(task, ranking=(3, 2, 1, 0)).paid == campaign.ballot_price


def test_a_full_ordering_is_stored_by_translation():
    _, segment, (ranker, *_) = ready_to_rank(full_ordering=True)
    ranker.pick("tres", "uno", "cuatro", "dos")
    texts = dict(segment.translations.values_list("pk", "text"))
    assert [texts[pk] for (pk,) in Ballot.objects.get().places] == ["tres", "uno", "cuatro", "dos"]


def test_a_rejection_while_a_ballot_is_open_does_not_shift_its_positions():
    _, segment, (ranker,) = ready_to_rank(rankers=1, ballots_wanted=1)
    task = ranker.next()
    rulings.reject(segment.translations.get(text="uno"))
    ranker.submit(task, ranking=(task.candidates.index("cuatro"),))
    assert settled(segment).text == "cuatro"


def test_the_quiz_passes_a_careful_ranker_and_fails_a_careless_one():
    campaign, _, (careful, careless) = ready_to_rank(rankers=2, quiz_size=4)
    add_controls(campaign, 4)
    assert [careful.pick("bien").paid for _ in range(4)] == [0, 0, 0, 4 * campaign.ballot_price]
    receipt = careless.pick("mal")
    assert (receipt.miss.candidates[int(receipt.miss.right_answer)], receipt.standing) == ("bien", "suspended")
    assert set(careful.next().candidates) == set(TEXTS)


def test_no_quiz_is_paid_for_while_there_is_nothing_to_rank():
    campaign = best_of(quiz_size=4)
    add_controls(campaign, 4)
    assert Ranker(campaign).next().reason == Reason.ALL_TAKEN


def test_no_quiz_is_paid_for_a_validator_who_will_never_have_a_vote_to_give():
    campaign = best_of(quiz_size=4)
    add_gold(campaign, 8)
    assert Worker(campaign, Role.VALIDATOR).next().reason == Reason.ALL_TAKEN
    assert Worker(campaign, Role.TRANSLATOR).next().quiz


def test_a_control_looks_like_real_work_and_sets_confidence():
    campaign, segment, (real, tested) = ready_to_rank(rankers=2, ballots_wanted=2, tolerated_miss_percent=45)
    work = real.next()
    add_controls(campaign, 4)
    campaigns.change(campaign, vote_gold_percent=100)
    control = tested.next()
    same = {name: getattr(work, name) for name in ("lease", "expires_at", "source", "candidates")}
    assert Lease.objects.get(token=control.lease).gold
    assert replace(control, **same) == work
    for text in ("bien", "bien", "bien", "mal", "dos"):
        tested.pick(text)
    real.pick("uno")
    assert settled(segment).text == "dos"
    assert sorted(ballots.endorsements(segment).values()) == [0, 0, 0.5 / 2, 0.75 / 2]


def test_a_suspended_rankers_ballot_stops_counting_and_is_bought_again():
    _, segment, (first, second) = ready_to_rank(rankers=2, ballots_wanted=1)
    first.pick("uno")
    settled(segment)
    workers.suspend(first.standing())
    jobs.run_waiting()
    segment.refresh_from_db()
    assert (segment.status, segment.urgent, chosen(segment).text) == ("ranking", True, "uno")
    second.pick("dos")
    assert settled(segment).text == "dos"
    assert first.member.earnings.count() == 1


def test_the_admins_choice_outlasts_a_suspension():
    _, segment, (ranker,) = ready_to_rank(rankers=1, ballots_wanted=1)
    ranker.pick("uno")
    settled(segment)
    rulings.accept(segment.translations.get(text="tres"))
    workers.suspend(ranker.standing())
    assert settled(segment).text == "tres"


def test_too_few_rankers_do_not_stall_a_segment():
    with clock.virtual() as time:
        campaign, segment, (ranker,) = ready_to_rank(rankers=1)
        ranker.pick("tres")
        time.advance(timedelta(hours=25))
        tend(campaign)
        assert settled(segment).text == "tres"


def test_every_segment_can_go_to_the_rankers():
    campaign = best_of(rank_every_segment=True, ballots_wanted=1)
    write(campaign, *TEXTS)
    jobs.run_waiting()
    Ranker(campaign).pick("cuatro")
    assert settled(campaign.segments.get()).text == "cuatro"


def test_an_uploaded_control_never_gives_away_a_segment_left_to_translate():
    campaign = best_of(segments=2)
    source = campaign.segments.order_by("pk").first().source
    gold.add(campaign, [gold.control(source, TRUTH[source], ["mal"])])
    assert Worker(campaign, Role.TRANSLATOR).next().source != source


@pytest.mark.parametrize("poor", [[], ["bien "], ["a", "b", "c", "d"]])
def test_a_control_needs_one_to_three_poor_translations(poor):
    with pytest.raises(Refused):
        gold.control("Room.", "bien", poor)


def test_the_platform_makes_controls_from_workers_translations_and_retires_them():
    campaign = best_of(segments=8, references=8, quiz_size=2)
    work_until(campaign, team(campaign, [0.2] * 4))
    Ranker(campaign)
    campaign.quality_state.delete()
    tend(campaign)
    units = list(campaign.gold_units.filter(state=GoldState.ACTIVE))
    assert len(units) >= 4
    for unit in units:
        assert unit.candidates[0] == chosen(unit.segment).text == unit.made.translation.text
        assert len(set(unit.candidates)) == 4
        assert not chosen(unit.segment).ruled
    rulings.reopen(units[0].segment)
    tend(campaign)
    units[0].refresh_from_db()
    assert (units[0].state, units[0].segment.translations.filter(chosen=True).count()) == ("retired", 0)


@pytest.mark.parametrize(
    ("good", "stranger"),
    [
        ("mi hermana compra pan fresco en el mercado.", "un niño lleva agua limpia cerca del río."),
        ("我姐姐每天早上都在市场上买新鲜的面包。", "一个孩子在河边提着干净的水走回家。"),
    ],
)
def test_poor_candidates_differ_from_the_good_one_but_keep_its_ends(good, stranger):
    made = [poor_candidates(good, [], [stranger], Random(seed)) for seed in range(50)]
    assert sum(map(bool, made)) > 25
    for poor in filter(None, made):
        assert len({good, *poor}) == 4
        assert all(text[0] == good[0] and text[-1] == good[-1] for text in poor)
    assert poor_candidates("Sí, claro.", [], [stranger], Random(0)) == []


def test_a_segment_out_of_cycles_goes_to_the_rankers_and_then_to_the_admin():
    campaign = make_campaign(segments=1, max_cycles=2, votes_wanted=1, ballots_wanted=1)
    ranker, validator = Ranker(campaign), Worker(campaign, Role.VALIDATOR)
    for text in ("primera", "segunda"):
        write(campaign, text)
        validator.vote(False)
    segment = campaign.segments.get()
    assert segment.status == "ranking"
    ranker.pick("segunda")
    segment.refresh_from_db()
    assert (segment.status, segment.decisions.get().best.text) == ("stuck", "segunda")
    assert segment.explanation.endswith("The rankers prefer translation 2, which is not validated.")
    assert not segment.translations.filter(chosen=True).exists()
