import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from lab.replay.translations import Replay
from policies.translations.asking import best_first
from policies.translations.deciding import POLICIES, Funds, Rules, decide
from policies.translations.fitting import fit, refit_due
from policies.translations.threshold import Point, Sweep, sweep
from ranking.quality.data import Candidate, Evidence, Segment
from ranking.quality.rehearsal import Rehearsal
from tests.ranking.toy import SKILLS, Toy


@pytest.fixture(scope="module")
def toy():
    return Toy()


@pytest.fixture(scope="module")
def known(toy):
    return toy.evidence(60)


@pytest.fixture(scope="module")
def fitted(known):
    return fit(known)


def first(segment, count=1):
    return replace(segment, candidates=segment.candidates[:count])


def outcome(toy, outcomes):
    return toy.quality(each.result for each in outcomes), np.mean([len(each.bought) for each in outcomes])


@pytest.mark.parametrize("policy", POLICIES)
def test_without_a_model_every_policy_buys_in_full_and_keeps_the_consensus(policy):
    texts = ["zzz", "the old bridge", "the old bridges", "an old bridge"]
    segment = Segment("s", "source", tuple(Candidate(text, text) for text in texts))
    decisions = [decide(None, [first(segment, count)], Rules(policy))[0] for count in range(5)]
    assert [decision.buy for decision in decisions] == [True] * 4 + [False]
    assert (decisions[0].best, decisions[4].best, decisions[4].score) == (None, "the old bridge", None)
    assert ("no model yet" in decisions[1].explanation) == (policy != "fixed")


@pytest.mark.parametrize("policy", POLICIES)
def test_calibration_segments_are_bought_in_full_and_chosen_by_their_reference(toy, fitted, policy):
    segment = toy.segment(workers=["ace", "able", "weak", "poor"])
    segment = replace(segment, references=(segment.candidates[3].text,))
    early, full = (decide(fitted, [first(segment, n)], Rules(policy, funds=Funds(9, 0)))[0] for n in (1, 4))
    assert early.buy
    assert (full.buy, full.best, full.score) == (False, segment.candidates[3].id, pytest.approx(1))


def test_labels_outrank_the_model(toy, fitted):
    segment = toy.segment(workers=["ace", "poor"])
    labelled = tuple(replace(c, label=label) for c, label in zip(segment.candidates, (0.1, 0.7), strict=True))
    [decision] = decide(fitted, [replace(segment, candidates=labelled)], Rules("adaptive"))
    assert decision.explanation == "Kept the best of 2 translations (endorsement label 0.700)."


def test_algorithm_1_on_a_segment_worked_by_hand():
    scores = np.array([[[-np.inf, -np.inf], [0.3, -np.inf], [-np.inf, 0.7], [0.3, 0.7]]])
    found = sweep(Rehearsal(scores, None, None, np.array([[0.2, 0.8]]), None, None), np.ones(1))
    assert found.upper_bound == 0.8
    assert found.at(0.6) == Point(0, 0.5, 1)
    assert found.at(0.9) == Point(0.3, 0.8, 1.5)


def test_the_threshold_is_the_lowest_that_keeps_delta():
    points = [Point(0, 0.5, 1), Point(0.4, 0.96, 2), Point(0.6, 0.94, 3), Point(1, 1, 4)]
    assert Sweep(points).curve()[15] == {"delta": 0.95, "threshold": 0.4, "quality": 0.96, "translations": 2}


def test_threshold_stops_exactly_above_it(toy, fitted):
    decisions = decide(fitted, [first(segment) for segment in toy.segments(40)], Rules("threshold", delta=0.9))
    assert {(d.buy, d.score > fitted.sweep.at(0.9).threshold) for d in decisions} == {(True, False), (False, True)}


def test_adaptive_beats_threshold_for_less_and_threshold_nears_fixed_for_less(toy, known, fitted):
    offered = toy.segments(200)
    fixed, threshold, adaptive = (
        outcome(toy, Replay(known, offered, Rules(policy), 1.4, frozen=fitted).run()) for policy in POLICIES
    )
    assert adaptive[1] <= 1.4 < threshold[1] < 3 < fixed[1]
    assert min(adaptive[0], threshold[0]) > 0.95 * fixed[0]
    assert adaptive[0] > threshold[0] - 0.005


@pytest.mark.parametrize("seed", range(6))
def test_adaptive_never_exceeds_its_allowance(toy, known, fitted, seed):
    rng = random.Random(seed)
    per_item = 1 if seed == 0 else rng.uniform(1, 2)
    offered = [first(segment, rng.randint(1, 4)) for segment in toy.segments(rng.randint(1, 60))]
    assert outcome(toy, Replay(known, offered, Rules("adaptive"), per_item, frozen=fitted).run())[1] <= per_item


def test_a_better_next_worker_and_more_money_make_another_translation_worth_more(toy, fitted):
    segments = [first(segment) for segment in toy.segments(60)]

    def wanted(worker, extra):
        rules = Rules("adaptive", funds=Funds(1000, extra))
        return sum(d.buy for d in decide(fitted, segments, rules, {segment.id: worker for segment in segments}))

    assert wanted(None, 900) == 0 <= wanted("poor", 300) < wanted("ace", 300)
    assert wanted("fair", 50) < wanted("fair", 900)


def test_a_short_budget_outranks_the_planned_number():
    assert Funds.planned(segments=100, open_segments=40, extra_bought=20, per_item=1.5) == Funds(40, 30)
    assert Funds.planned(segments=100, open_segments=40, extra_bought=20, per_item=1.5, affordable=7) == Funds(40, 7)


def test_the_best_worker_is_asked_first_and_a_newcomer_before_a_poor_one(fitted):
    assert best_first(fitted.quality.ratings, ["poor", "new", "ace", "weak"]) == ["ace", "new", "weak", "poor"]


@pytest.mark.parametrize("present", [["weak", "poor"], ["able", "fair", "middling", "weak", "poor"]])
def test_when_the_best_have_left_the_best_of_the_rest_is_asked(toy, known, fitted, present):
    offered = toy.segments(60, skills={worker: SKILLS[worker] for worker in present})
    quality, bought = outcome(toy, Replay(known, offered, Rules("adaptive"), 1.5, frozen=fitted).run())
    assert quality > 0.95 * SKILLS[present[0]]
    assert 1 < bought <= 1.5


def test_a_trusted_worker_who_turns_careless_loses_the_work():
    toy = Toy()
    known, offered = toy.evidence(30), toy.segments(300, skills=SKILLS | {"ace": 0.2})
    authors = {c.id: c.worker for segment in offered for c in segment.candidates}
    outcomes = Replay(known, offered, Rules("adaptive"), 1.5).run()
    early, late = (Counter(authors[o.bought[0]] for o in part)["ace"] for part in (outcomes[:100], outcomes[-100:]))
    assert early > 30
    assert late < 5


def test_a_good_newcomer_rises_without_any_reference():
    toy = Toy()
    skills = SKILLS | {"star": 0.99, "dud": 0.1}
    ratings = fit(Evidence([*toy.segments(30, known="references"), *toy.segments(50, skills=skills)])).quality.ratings
    assert best_first(ratings, ["dud", "middling", "star"]) == ["star", "middling", "dud"]


@pytest.mark.parametrize(
    ("labelled", "before", "now", "due"),
    [(100, 400, 500, False), (125, 400, 500, True), (100, 400, 900, True), (100, 10**6, 10**6 + 4000, True)],
)
def test_refits_follow_growth(labelled, before, now, due):
    assert refit_due(labelled_then=100, labelled_now=labelled, translations_then=before, translations_now=now) == due
