"""Whether a text is in the target language. A language that no detector knows gets no verdict."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from langdetect import DetectorFactory, LangDetectException
from langdetect.detector_factory import PROFILES_DIRECTORY

from translation.checks.attempt import Attempt
from translation.checks.script import primary_language, scripts_of, usual_script

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

MIN_LETTERS = 30
GLANCE_LETTERS = 80
MAX_LETTERS = 400
UNLIKELY = 0.01
# Near neighbours, between which one sentence is too little to decide.
NEIGHBOURS = [{"da", "nb", "no"}, {"cs", "sk"}, {"hr", "sl"}, {"af", "nl"}, {"bg", "mk"}, {"hi", "mr", "ne"}]
PROFILES = {primary_language(path.name): path for path in sorted(Path(PROFILES_DIRECTORY).iterdir())}
# Listed here because asking py3langid loads it, which takes a second and 120 MB. A test keeps the list true.
PY3LANGID_ONLY = frozenset(
    """ace am an ary arz as az ba be br bs crh dz eo eu ext fo fuv fy ga gcf gcr gd gl grc guw ha hbo ht hy
    ig is jv ka kab kk km ku ky la lb lg lij ln lo ltg mg mn ms mt my nn nso oc om or pcm ps qu rw sa sdh se si sn
    sr st tg tk tt ug uz uzs vec vo wa wuu xh yo yue zu""".split()  # noqa: SIM905
)


def is_wrong_language(attempt: Attempt) -> bool:
    # Capitalised words are mostly names, which belong to no language.
    text = " ".join(word for word in attempt.own_words if not word[0].isupper())[:MAX_LETTERS]
    target = primary_language(attempt.target_language)
    script = usual_script(target)
    if len(text) < MIN_LETTERS or script is None or script not in scripts_of(attempt.target_language):
        return False
    if target in PROFILES:
        # One short trial clears nearly every text, at a tenth of the cost of the full seven.
        return _langdetect_rules_out(target, script, text[:GLANCE_LETTERS], trials=1) and _langdetect_rules_out(
            target, script, text, trials=7
        )
    if target in PY3LANGID_ONLY:
        # Small languages are often taken for their relatives, so only the two likely mistakes count.
        guesses = dict(_py3langid().rank(text))
        mistakes = {primary_language(attempt.source_language), "en"} - {target}
        return guesses[target] < UNLIKELY and any(guesses.get(language, 0) > 0.5 for language in mistakes)
    return False


def _langdetect_rules_out(target: str, script: str, text: str, trials: int) -> bool:
    factory = _langdetect(script)
    if factory is None:
        return False
    detector = factory.create()
    detector.n_trial = trials
    detector.append(text)
    try:
        guesses = detector.get_probabilities()
    except LangDetectException:  # letters of another script, which is the script check's business
        return False
    acceptable = next((group for group in NEIGHBOURS if target in group), {target})
    return not any(primary_language(guess.lang) in acceptable for guess in guesses)


@cache
def _langdetect(script: str) -> DetectorFactory | None:
    """A detector for the languages of one script, which loads far quicker than all 55. None if there is no rival."""
    profiles = [path for language, path in PROFILES.items() if usual_script(language) == script]
    if len(profiles) < 2:
        return None
    factory = DetectorFactory()
    factory.load_json_profile([path.read_text(encoding="utf-8") for path in profiles])
    factory.set_seed(0)
    return factory


@cache
def _py3langid() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
