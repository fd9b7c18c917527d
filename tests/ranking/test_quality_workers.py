import random

import numpy as np
import pytest

from ranking.quality.filtering import filter_workers, mean_scores, weighted_pearson
from ranking.quality.ratings import Rating, rate_workers


def test_hard_sentences_do_not_count_against_their_translator():
    rng, work = random.Random(0), []
    for n in range(60):
        ease, worker, skill = (0.2, "strong", 0.1) if n % 2 else (0.7, "weak", -0.1)
        for name, value in ((worker, ease + skill), ("one", ease), ("two", ease)):
            work.append((name, str(n), value + rng.gauss(0, 0.03)))
    plain, ratings = mean_scores((w, value) for w, _, value in work), rate_workers(work)
    assert plain["strong"] < plain["weak"]
    assert ratings.of("strong").mean - ratings.of("weak").mean == pytest.approx(0.2, abs=0.04)


def test_errors_are_honest():
    rng, misses = random.Random(1), []
    for _ in range(10):
        skills = {str(n): rng.gauss(0.5, 0.1) for n in range(40)}
        eases = [rng.gauss(0, 0.1) for _ in range(80)]
        work = [
            (worker, str(n), skills[worker] + ease + rng.gauss(0, 0.15))
            for n, ease in enumerate(eases)
            for worker in rng.sample(list(skills), 3)
        ]
        misses += [abs(r.mean - skills[worker]) / r.error for worker, r in rate_workers(work).workers.items()]
    assert 0.9 < np.mean(np.array(misses) < 1.96) < 0.99


def test_one_lucky_translation_does_not_beat_a_long_good_record():
    rng = random.Random(2)
    work = [
        (w, f"{w}{n}", rng.gauss(skill, 0.2))
        for n in range(50)
        for w, skill in (("good", 0.7), ("a", 0.5), ("b", 0.45))
    ]
    ratings = rate_workers([*work, ("lucky", "x", 0.85)])
    assert ratings.of("good").mean > ratings.of("lucky").mean
    assert ratings.of("good").error < ratings.of("lucky").error < ratings.of("never seen").error


def test_a_good_past_does_not_hide_a_decline():
    rng = random.Random(3)
    skills = [{"steady": 0.7, "fading": 0.8 if n < 200 else 0.3} for n in range(220)]
    ratings = rate_workers((w, str(n), rng.gauss(s, 0.1)) for n, each in enumerate(skills) for w, s in each.items())
    assert ratings.of("fading").mean < 0.45
    assert ratings.of("steady").translations == 220


def test_equal_values_rate_everyone_equally():
    assert rate_workers([("a", "1", 1.0), ("b", "1", 1.0)]).of("a").mean == pytest.approx(1, abs=1e-3)


def test_first_k_ignores_later_work():
    assert mean_scores([("a", 1), ("b", 0.5), ("a", 0), ("a", 0)], first=2) == {"a": 0.5, "b": 0.5}


def test_a_weight_counts_as_that_many_workers():
    x, y = {"a": 1, "b": 2, "c": 4, "d": 9}, {"a": 2, "b": 1, "c": 5}
    expected = np.corrcoef([1, 1, 1, 2, 4], [2, 2, 2, 1, 5])[0, 1]
    assert weighted_pearson(x, y, {"a": 3, "b": 1, "c": 1, "d": 1}) == pytest.approx(expected)
    assert weighted_pearson(x, dict.fromkeys(x, 0.1), dict.fromkeys(x, 1)) is None


CROWD = {name: Rating(1 - n / 10, 0.01, 30) for n, name in enumerate("abcdefgh")}


def filtered(ratings, share, **options):
    return "".join(sorted(w for w, verdict in filter_workers(ratings, share, **options).items() if verdict.filtered))


def test_the_top_share_is_kept():
    assert (filtered(CROWD, 0.75), filtered(CROWD, 1)) == ("gh", "")
    assert filter_workers(CROWD, 0.75)["h"].explanation == "Ranked 8 of 8: outside the top 75%."


def test_nobody_is_filtered_on_too_little_evidence():
    assert filtered(CROWD | {"g": Rating(0.4, 0.3, 30), "h": Rating(0, 0.01, 19)}, 0.7) == "f"


def test_enough_are_kept_for_segments_to_finish():
    assert filtered(CROWD, 0.1) == "efgh"
    assert filtered(CROWD, 0.1, available="cdefgh") == "gh"
    assert filtered(CROWD, 0.1, needed=2) == "cdefgh"
