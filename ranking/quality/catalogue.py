"""Every feature, with its family in the thesis and a title for people."""

from typing import NamedTuple

FAMILIES = ("sentence", "worker", "ranking", "calibration", "bilingual")
# The sentence features of the thesis, which it also averages for each worker.
AVERAGED = (
    "log_probability",
    "perplexity",
    "too_short",
    "too_long",
    "match",
    "match_3",
    "match_4",
    "match_5",
    "edit_rate",
)

_SENTENCE = {
    "log_probability": "Log probability",
    "perplexity": "Log perplexity",
    "order_gain": "Natural word order",
    "known_words": "Words seen elsewhere",
    "match": "N-grams seen elsewhere",
    **{f"match_{n}": f"N-gram match up to {n} words" for n in (3, 4, 5)},
    **{f"merit_{n}": f"{n}-grams of better translations" for n in (1, 2, 3)},
    "shape_perplexity": "Unusual sentence shape",
    "shape_order_gain": "Natural sentence shape",
    "shape_match": "Shapes seen elsewhere",
    **{f"shape_merit_{n}": f"{n}-word shapes of better translations" for n in (1, 2, 3)},
    "phrasing": "Spelling and phrasing",
    "typing": "Pattern of capitals, spaces and punctuation",
    "word_frequency": "Mean word frequency",
    "rarest_word": "Frequency of the rarest word",
    "unknown_words": "Words not in the language",
    "rare_words": "Rare words",
    "uncommon_words": "Uncommon words",
    "common_words": "Common words",
    "too_short": "Short for its source",
    "too_long": "Long for its source",
    "length_error": "Far from the usual length",
    "length": "Length",
    "word_length": "Word length",
    "repetition": "Repeated words",
    "capital_first": "Starts with a capital",
    "all_capitals": "All in capitals",
    "no_capitals": "No capitals",
    "title_case": "Capitalised words",
    "full_stop": "Ends with a full stop",
    "ends_like_source": "Ends as the source does",
    "commas": "Commas",
    "missing_spaces": "Missing spaces",
    "stray_spaces": "Stray spaces",
    "lost_numbers": "Numbers left out",
    "copied": "Words copied from the source",
    "peers": "Number of other translations",
    "edit_rate": "Edit rate to the other translations",
    "likeness": "Likeness to the other translations",
    "closest_likeness": "Likeness to the closest translation",
    "likeness_place": "Place by likeness to the other translations",
    "most_alike": "Most like the other translations",
    "no_lone_word": "Every word is in another translation",
    "shorter_than_peers": "Shorter than the other translations",
    "longer_than_peers": "Longer than the other translations",
    **{f"shared_{n}": f"Own {n}-grams that others share" for n in (1, 2, 3, 4)},
    **{f"recalled_{n}": f"Others' {n}-grams that it has" for n in (1, 2, 3, 4)},
}
_TITLES = {
    "sentence": _SENTENCE,
    "worker": {
        **{f"worker_{name}": f"Worker's average: {_SENTENCE[name].lower()}" for name in AVERAGED},
        "native_target": "Native in the target language",
        "native_source": "Native in the source language",
        "years_target": "Years of the target language",
        "years_source": "Years of the source language",
    },
    "ranking": {"average_rank": "Average rank", "is_best": "Ranked best", "is_better": "Ranked above another"},
    "calibration": {"calibration": "Worker's rating"},
    "bilingual": {
        "alignment": "Word alignment",
        "alignment_log": "Log word alignment",
        "coverage": "Source words accounted for",
        "similar_match": "Wording of similar sentences",
        "document_match": "Wording of the same document",
        **{f"expected_{n}": f"Expected {n}-gram precision" for n in (1, 2, 3, 4)},
        "expected_bleu": "Expected BLEU",
        "lookalikes": "Labels of translations that look like it",
    },
}
# These sum up a model of their own, so the linear estimator holds them back less.
_EMPHASIS = {"expected_bleu": 4.0, "phrasing": 2.0, "typing": 2.0, "lookalikes": 2.0, "calibration": 2.0}
# Only the plain model weighs these: with the worker's rating, they are all that it has.
CONSENSUS = ("likeness_place", "most_alike", "no_lone_word")
_EMPHASIS |= dict.fromkeys(CONSENSUS, 0.0)
COUNTRY = "country_"


class Feature(NamedTuple):
    name: str
    title: str
    family: str
    emphasis: float = 1.0


FEATURES = {
    name: Feature(name, title, family, _EMPHASIS.get(name, 1.0))
    for family, titles in _TITLES.items()
    for name, title in titles.items()
}


def feature(name: str) -> Feature:
    if name.startswith(COUNTRY):
        return Feature(name, f"Worker is in {name.removeprefix(COUNTRY)}", "worker")
    return FEATURES[name]
