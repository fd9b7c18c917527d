from fractions import Fraction
from random import Random
from statistics import fmean

import pytest

from policies.votes import adaptive, fixed
from policies.votes.cases import Case, Cast, as_one_voice, passed_by_friends, usual_pairs, without_echoes
from policies.votes.chance import Crowd, RatedVote, Signs, Validator, after_votes, before_votes
from policies.votes.decision import Caveat, Verdict, percent
from policies.votes.learning import learn
from validation.confidence import WeightedVote

GOOD = Validator(0.95, 0.95)
YES, NO = RatedVote(True, GOOD), RatedVote(False, GOOD)


def decide(prior, votes, left=adaptive.MOST_VOTES, **terms):
    return adaptive.decide(prior, votes, Crowd(), adaptive.Terms(**terms), left)


def test_fixed_waits_for_all_its_votes_and_needs_strictly_more_than_its_share():
    yes, no = WeightedVote(True, Fraction(9, 10)), WeightedVote(False, Fraction(9, 10))
    assert fixed.decide([yes] * 2, 5, 80).more_votes == 3
    assert fixed.decide([yes] * 4 + [no], 5, 80).explanation == "Rejected at 80% after 5 votes: it takes more than 80%."
    assert fixed.decide([yes] * 5, 5, 80).explanation == "Accepted at 100% after 5 votes."


def test_fixed_decides_on_what_there_is_when_nobody_is_left():
    yes = WeightedVote(True, Fraction(9, 10))
    assert fixed.decide([yes] * 2, 5, 80, voters_left=1).more_votes == 1
    decision = fixed.decide([yes] * 2, 5, 80, voters_left=0)
    assert (decision.verdict, decision.caveats) == (Verdict.ACCEPT, (Caveat.FEWER_VOTES,))


def test_two_good_yes_votes_accept_and_say_so():
    assert decide(0.9, [YES]).verdict == Verdict.ASK
    assert decide(0.9, [YES, YES]).explanation == "Accepted at 99.6% after 2 votes."


def test_strangers_are_asked_for_more_than_a_team():
    votes = [RatedVote(True, Validator(0.85, 0.85))] * 2
    assert decide(0.6, votes).verdict == Verdict.ASK
    assert decide(0.6, votes, is_team=True).verdict == Verdict.ACCEPT


def test_one_no_is_enough_against_a_weak_translator_but_not_a_strong_one():
    assert decide(0.4, [NO]).verdict == Verdict.REJECT
    assert decide(0.9, [NO]).verdict == Verdict.ASK


def test_no_vote_is_bought_that_could_not_change_the_outcome():
    assert decide(0.9, [NO], left=1).verdict == Verdict.REJECT


def test_dear_translations_are_given_up_less_readily():
    assert decide(0.6, [NO], is_team=True).verdict == Verdict.REJECT
    assert decide(0.6, [NO], is_team=True, translation_in_votes=100).verdict == Verdict.ASK


def test_with_nobody_left_one_yes_accepts_at_its_true_chance():
    decision = decide(0.3, [YES], left=0, is_team=True)
    assert (decision.verdict, decision.caveats) == (Verdict.ACCEPT, (Caveat.LOW_CONFIDENCE,))
    assert decision.confidence == after_votes(0.3, [YES], Crowd())
    assert decision.explanation.endswith("short of the 90% wanted: nobody is left to ask.")


def test_a_precision_beyond_reach_takes_the_best_that_can_be_had():
    assert decide(0.5, [YES] * 2, precision_wanted=0.999).verdict == Verdict.ASK
    decision = decide(0.5, [YES] * 4, precision_wanted=0.999)
    assert (decision.verdict, decision.caveats) == (Verdict.ACCEPT, (Caveat.LOW_CONFIDENCE,))
    assert decision.explanation.endswith("short of the 99.9% wanted: more votes would show too little.")


def test_whatever_the_votes_the_promises_hold():
    rng = Random(0)
    outcomes = set()
    for _ in range(1000):
        prior, wanted, left = rng.uniform(0.001, 0.999), rng.choice([0.5, 0.9, 0.97, 0.999]), rng.randint(1, 12)
        terms = {"precision_wanted": wanted, "translation_in_votes": rng.choice([0, 1, 5, 500]), "is_team": left < 4}
        votes, decision = [], None
        while not decision or decision.verdict == Verdict.ASK:
            votes.append(RatedVote(rng.random() < 0.7, Validator(rng.uniform(0.5, 0.98), rng.uniform(0.5, 0.98))))
            decision = decide(prior, votes, left - len(votes), **terms)
        outcomes.add((decision.verdict, decision.caveats))
        assert len(votes) <= min(left, adaptive.MOST_VOTES)
        if decision.verdict == Verdict.ACCEPT:
            assert (decision.confidence < wanted) == (Caveat.LOW_CONFIDENCE in decision.caveats)
            has_two = sum(vote.is_yes and vote.by.is_telling for vote in votes) >= 2
            assert has_two or len(votes) == min(left, adaptive.MOST_VOTES)
        else:
            assert not all(vote.is_yes for vote in votes)
    assert outcomes == {(Verdict.ACCEPT, ()), (Verdict.ACCEPT, (Caveat.LOW_CONFIDENCE,)), (Verdict.REJECT, ())}


def test_no_number_of_votes_outweighs_the_share_that_misleads_everyone():
    assert after_votes(0.5, [YES] * 20, Crowd(misleading_share=0.03)) == pytest.approx(0.87 / 0.9, abs=1e-4)


def test_a_high_chance_is_not_shown_as_certainty():
    assert (percent(0.99996), percent(0.00001), percent(1)) == ("99.9%", "0.1%", "100%")


def make_cases(rng, count, voters, start=0, *, authors=None, is_gold=False, misleading=0.0):
    """`voters` maps a name to accuracy on good and on bad; `authors` maps a name to the share that is right."""
    cases = []
    for at in range(start, start + count):
        author = rng.choice(list(authors)) if authors else None
        truth = rng.random() < (authors[author] if authors else 0.5)
        looks_right = truth != (rng.random() < misleading)
        votes = [
            Cast(name, rng.random() < (voters[name][0] if looks_right else 1 - voters[name][1]), at)
            for name in rng.sample(list(voters), 3)
        ]
        check = "numbers" if not truth and rng.random() < 0.3 else ""
        signs = Signs(check, {"score": truth + rng.gauss(0, 1), "noise": rng.gauss(0, 1)})
        cases.append(Case(votes, truth if is_gold else None, author, signs))
    return cases


CAREFUL = dict.fromkeys("abc", (0.93, 0.93))


def test_agreement_alone_tells_validators_apart_on_good_and_on_bad():
    voters = CAREFUL | {"lenient": (0.97, 0.3), "harsh": (0.55, 0.97), "coin": (0.5, 0.5)}
    learnt = learn(make_cases(Random(1), 600, voters)).validators
    for name, sides in voters.items():
        assert (learnt[name].on_good, learnt[name].on_bad) == pytest.approx(sides, abs=0.12), name


def test_voting_alone_earns_no_rating():
    lessons = learn([Case([Cast("loner", at % 2 == 0, at)]) for at in range(200)])
    assert lessons.accuracies["loner"].mean < 0.9
    assert lessons.accuracies["loner"].spread > 0.04


def test_a_long_record_does_not_hide_a_recent_change():
    rng = Random(2)
    cases = make_cases(rng, 500, CAREFUL | {"d": (0.95, 0.95)})
    cases += make_cases(rng, 35, CAREFUL | {"d": (0.5, 0.5)}, start=500)
    assert learn(cases).accuracies["d"].mean < 0.75


def test_gold_shows_how_often_everyone_is_misled():
    plain, tricky = (learn(make_cases(Random(3), 300, CAREFUL, is_gold=True, misleading=m)).crowd for m in (0, 0.15))
    assert plain.misleading_share < 0.01 < 0.07 < tricky.misleading_share


def test_the_prior_learns_from_records_checks_and_scores():
    lessons = learn(make_cases(Random(4), 600, CAREFUL, authors={"good": 0.9, "poor": 0.3}))
    assert lessons.translators["good"].mean > 0.8 > 0.45 > lessons.translators["poor"].mean
    assert lessons.crowd.weights["score"] > 0.6 > 0.25 > abs(lessons.crowd.weights["noise"])
    assert before_votes(0.9, Signs("numbers"), lessons.crowd) < 0.5 < 0.9 < before_votes(0.9, Signs(), lessons.crowd)


def test_validators_can_outvote_a_check_that_has_never_been_wrong():
    prior = before_votes(0.8, Signs("copy"), Crowd(check_odds={"copy": 0.001}))
    assert decide(prior, [YES] * 3, is_team=True).verdict == decide(prior, [YES] * 3, 0).verdict == Verdict.ACCEPT


def test_a_translator_is_not_marked_down_for_hard_sentences():
    rng = Random(5)

    def case(author, is_hard):
        is_right = rng.random() < (0.55 if is_hard else 0.95)
        return Case([Cast(name, is_right, 0) for name in "ab"], None, author, Signs("", {"length": 2.0 * is_hard}))

    shares_of_hard = {"unlucky": 0.9, "lucky": 0.1, "other": 0.5}
    cases = [case(author, rng.random() < share) for _ in range(200) for author, share in shares_of_hard.items()]
    raw = {author: fmean(c.votes[0].is_yes for c in cases if c.author == author) for author in shares_of_hard}
    rated = learn(cases).translators
    assert rated["lucky"].mean - rated["unlucky"].mean < (raw["lucky"] - raw["unlucky"]) / 2


def test_a_usual_pair_counts_as_one_and_is_doubted_once_others_overrule_it():
    def case(**votes):
        return Case([Cast(name, is_yes, 0) for name, is_yes in votes.items()], author="t")

    cases = {n: case(a=True, b=True) for n in range(3)}
    pairs = usual_pairs(cases.values())
    assert pairs == {"t": {"a", "b"}}
    assert [vote.voter for vote in as_one_voice(case(a=True, c=True, b=True).votes, pairs["t"])] == ["a", "c"]
    assert passed_by_friends(cases | {9: case(a=True, b=True, c=True)}, pairs) == []
    assert passed_by_friends(cases | {n: case(a=True, b=True, c=False) for n in (7, 8, 9)}, pairs) == [0, 1, 2, 7, 8, 9]


def test_a_pair_is_cleared_while_others_agree_with_it():
    def cases(*others):
        return [
            Case([Cast("a", True, 0), Cast("b", True, 0), Cast(n, yes, 0)], author="t") for n, yes in enumerate(others)
        ]

    assert usual_pairs(cases(*[True] * 10)) == {}
    assert usual_pairs(cases(*[True] * 10, *[False] * 4)) == {"t": {"a", "b"}}


def test_the_only_two_validators_are_not_marked_down_for_agreeing():
    rng = Random(6)
    cases = []
    for at in range(300):
        is_right = rng.random() < 0.6
        votes = [Cast(name, is_right == (rng.random() < 0.85), at) for name in "ab"]
        cases.append(Case(votes if votes[0].is_yes else votes[:1], author="t"))
    lessons = learn(without_echoes(cases, usual_pairs(cases)))
    assert [lessons.accuracies[name].mean for name in "ab"] == pytest.approx([0.85, 0.85], abs=0.06)
