from dataclasses import replace

import numpy as np
import pytest

from ranking.quality.alignment import Lexicon
from ranking.quality.batch import Batch
from ranking.quality.corpus import Corpus, Sample
from ranking.quality.data import Candidate, Segment, Survey
from ranking.quality.features import survey_features
from ranking.quality.labels import sentence_bleu
from ranking.quality.language import NgramModel
from ranking.quality.ngrams import Grams
from ranking.quality.surface import surface_features
from ranking.quality.tokens import folded, tokenise
from ranking.quality.vocabulary import word_frequencies


def batch(source, *texts):
    return Batch([Segment("s", source, tuple(Candidate(str(n), text) for n, text in enumerate(texts)))])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It's well-known, 1,200.5 times!", ["It's", "well-known", ",", "1,200.5", "times", "!"]),
        ("தமிழ் மொழி இனிது.", ["தமிழ்", "மொழி", "இனிது", "."]),
        ("یہ کتاب ہے۔", ["یہ", "کتاب", "ہے", "۔"]),
        ("می\u200cروم \u200fخانه", ["می\u200cروم", "خانه"]),
        ("我爱Python。", ["我", "爱", "Python", "。"]),
        ("น้ำ\u200bดี", ["น้", "ำ", "ดี"]),
        ("cafe\u0301", ["café"]),
        (" \n", []),
    ],
)
def test_tokens(text, tokens):
    assert list(tokenise(text)) == tokens


def test_sentence_bleu():
    assert sentence_bleu("a b c d", ("x y", "a b c d")) == pytest.approx(1)
    assert sentence_bleu("a b c x", ("a b c d",)) == pytest.approx((3 / 4 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25)
    assert sentence_bleu("", ("a b",)) == 0
    assert 0.3 < sentence_bleu("我喜欢喝水", ("我喜欢喝茶",)) < 1


def test_a_repeated_word_matches_only_as_often_as_the_other_text_has_it():
    grams = Grams([("the", "the"), ("the",), ("the",)], 1)
    first, second, same_group, other_group = grams.names_within(np.array([0, 0, 1]))[grams.is_word, 0]
    assert first == same_group
    assert len({first, second, other_group}) == 3


def test_the_language_model_prefers_the_word_order_it_has_seen():
    corpus = Corpus([Sample(f"the cat sat on the {place}", reference=1) for place in ("mat", "bed", "roof")])
    found = NgramModel(corpus, folded, 5).features(batch("new", "the cat sat on the bed", "bed the on sat cat the"))
    assert found["perplexity"][0] < found["perplexity"][1]
    assert found["match_5"][0] > found["match_5"][1]


def test_a_sentence_learns_nothing_from_its_own_reference():
    model = NgramModel(
        Corpus([Sample("secret words", "own", reference=1), Sample("else", "other", crowd=1)]), folded, 3
    )
    assert model.features(batch("own", "secret words"))["known_words"] == pytest.approx(1 / 3)  # Only the end mark.
    assert model.features(batch("new", "secret words"))["known_words"] == 1


def test_model_1_finds_which_word_translates_which():
    pairs = [("das haus", "the house"), ("das buch", "the book"), ("ein buch", "a book"), ("ein hund", "a dog")]
    lexicon = Lexicon(Corpus([Sample(target, source, reference=1) for source, target in pairs]))
    book, house, unknown = lexicon.align(batch("buch", "book", "house", "zebra"))[0]["alignment"]
    assert book > 2 * house
    assert unknown == 0


def test_numbers_match_across_scripts():
    assert surface_features(batch("۲۰ دن", "20 days", "many days"), 0)["lost_numbers"].tolist() == [0, 1]


def test_word_frequencies_tell_misspellings_only_in_languages_that_have_a_list():
    _, right, wrong, _ = word_frequencies(batch("", "committee comittey"), "en-GB")
    assert right > 4
    assert wrong == 0
    assert word_frequencies(batch("", "committee"), "yo")[1] == 0


def test_a_missing_survey_answer_counts_as_average():
    one = Survey(native_target=True, years_target=100, country="IN")
    found = survey_features({"a": one, "b": replace(one, native_target=False, years_target=10), "c": Survey()})
    assert found["native_target"] == {"a": 0.5, "b": -0.5}
    assert found["years_target"] == {"a": 15, "b": -15}
    assert found["country_IN"]["a"] > 0 > found["country_IN"]["c"]
