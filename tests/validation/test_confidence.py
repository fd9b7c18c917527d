from fractions import Fraction

from validation.confidence import WeightedVote, confidence, trust


def test_four_of_five_at_equal_trust_is_exactly_four_fifths():
    for answered in range(1, 60):
        equal = trust(answered, answered + 3)
        votes = [WeightedVote(is_yes, equal) for is_yes in (True, True, False, True, True)]
        assert confidence(votes) == Fraction(4, 5)


def test_a_vote_counts_as_much_as_its_voter_is_trusted():
    assert confidence([WeightedVote(True, trust(10, 10)), WeightedVote(False, trust(8, 10))]) == Fraction(5, 9)


def test_voters_without_gold_still_count():
    assert confidence([WeightedVote(True, trust(0, 0))]) == 1


def test_no_trusted_vote_gives_no_confidence():
    assert confidence([]) == 0
    assert confidence([WeightedVote(True, trust(0, 5))]) == 0
