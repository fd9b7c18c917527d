import pytest

from ranking.endorsement import Ballot, Ranks, endorsement, labels, ranker_confidence, ranks


def ballot(*places, confidence=1.0):
    return Ballot(tuple(map(frozenset, places)), confidence)


def test_confidence_is_the_share_of_controls_answered_right():
    assert (ranker_confidence(3, 4), ranker_confidence(0, 2), ranker_confidence(0, 0)) == (0.75, 0, 0.5)


def test_endorsement_divides_by_the_real_number_of_ballots():
    ballots = [ballot("a", confidence=0.9), ballot("a", "b", confidence=0.6), ballot("b", confidence=0.3)]
    assert [endorsement(key, ballots) for key in "abc"] == pytest.approx([0.5, 0.1, 0])
    assert endorsement("a", []) == 0


def test_identical_translations_are_all_credited():
    assert [endorsement(key, [ballot("ab")]) for key in "abc"] == [1, 1, 0]


def test_a_label_is_half_the_translation_and_half_its_author():
    found = labels({"a": 0.8, "b": 0.0, "c": 0.6}, {"a": "ann", "b": "ann", "c": ""})
    assert found == pytest.approx({"a": 0.6, "b": 0.2, "c": 0.6})


def test_ranks_from_full_orderings():
    found = ranks("abc", [ballot("a", "b", "c"), ballot("b", "a", "c")])
    assert found == {"a": Ranks(1.5, 0.5, 0.75), "b": Ranks(1.5, 0.5, 0.75), "c": Ranks(3, 0, 0)}


def test_a_pick_leaves_the_others_tied():
    found = ranks("abcd", [ballot("a")])
    assert (found["a"], found["d"].average_rank, found["d"].is_better) == (Ranks(1, 1, 1), 3, pytest.approx(1 / 3))
    assert ranks("ab", []) == {}
