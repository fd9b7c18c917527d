import json
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from policies.translations.fitting import Fitted, fit
from ranking.endorsement import Ranks
from ranking.quality import display, sampling
from ranking.quality.batch import Batch
from ranking.quality.catalogue import FAMILIES
from ranking.quality.data import Candidate, Evidence, Segment, Survey
from ranking.quality.model import OutdatedModel
from ranking.quality.training import Study
from tests.ranking.toy import SKILLS, Toy


@pytest.fixture(scope="module")
def toy():
    return Toy()


@pytest.fixture(scope="module")
def study(toy):
    surveys = {worker: Survey(native_target=skill > 0.7, country="IN") for worker, skill in SKILLS.items()}
    return Study(replace(toy.evidence(), surveys=surveys))


def share_of_possible_gain(toy, model):
    segments = toy.segments(60)
    picked = toy.quality(
        s.candidates[np.argmax(own)].id for s, own in zip(segments, model.score(segments), strict=True)
    )
    chance = toy.quality(c.id for s in segments for c in s.candidates)
    return (picked - chance) / (np.mean([max(toy.right[c.id] for c in s.candidates) for s in segments]) - chance)


@pytest.mark.parametrize("estimator", ["linear", "tree", "mert"])
def test_each_estimator_picks_nearly_the_best(toy, study, estimator):
    assert share_of_possible_gain(toy, study.model(estimator)) > 0.8


@pytest.mark.parametrize("family", ["sentence", "worker", "calibration", "bilingual"])
def test_each_family_helps_on_its_own(toy, study, family):
    assert share_of_possible_gain(toy, study.model(families=[family])) > 0.5


@pytest.mark.parametrize("known", ["labels", "verdicts"])
def test_it_learns_without_references(known):
    toy = Toy()
    assert share_of_possible_gain(toy, Study(toy.evidence(known=known)).model()) > 0.7


def test_ranks_count_beside_references_but_not_beside_labels_made_from_them():
    def weighed(known):
        toy = Toy()
        segments = [
            replace(s, candidates=tuple(replace(c, ranks=Ranks(2, toy.right[c.id], 0.5)) for c in s.candidates))
            for s in toy.segments(20, known=known)
        ]
        return {row["name"]: row["weight"] for row in display.feature_weights(Study(Evidence(segments)).model())}

    assert weighed("references")["is_best"] > 0
    assert "is_best" not in weighed("labels")


def test_a_score_depends_on_nothing_but_its_segment(toy, study):
    model, segments = study.model(), toy.segments(5)
    segments[1] = replace(segments[1], candidates=segments[1].candidates[:2])
    segments[2] = replace(segments[2], candidates=())
    for segment, together in zip(segments, model.score(segments), strict=True):
        assert model.score([replace(segment, references=("A hint.",))])[0] == pytest.approx(together, abs=1e-4)


def test_the_rehearsal_does_not_flatter_the_model_when_labels_are_noise():
    toy, rng = Toy(), random.Random(0)
    segments = [
        replace(s, candidates=tuple(replace(c, label=rng.random()) for c in s.candidates)) for s in toy.segments(80)
    ]
    rehearsal = Study(Evidence(segments)).rehearse()
    assert abs(np.corrcoef(rehearsal.scores[:, -1].ravel(), rehearsal.labels.ravel())[0, 1]) < 0.15


def test_a_stored_model_scores_the_same_in_a_process_without_scikit_learn_or_django():
    toy = Toy()
    fitted, segment = fit(toy.evidence(20), "tree"), toy.segment()
    program = f"""
import json, sys
from policies.translations.fitting import Fitted
from ranking.quality.data import Candidate, Segment
print(Fitted.from_json(json.load(sys.stdin)).quality.score([{segment!r}]))
assert not {{"sklearn", "django"}} & set(sys.modules)
"""
    stored = json.dumps(fitted.to_json(), allow_nan=False)
    done = subprocess.run([sys.executable, "-c", program], input=stored, text=True, capture_output=True, check=True)
    assert json.loads(done.stdout) == fitted.quality.score([segment])
    loaded = Fitted.from_json(json.loads(stored))
    assert (loaded.sweep, loaded.gains, loaded.quality.ratings) == (fitted.sweep, fitted.gains, fitted.quality.ratings)


def test_a_model_of_another_format_is_refused():
    with pytest.raises(OutdatedModel):
        Fitted.from_json({"quality": {"format": 0}, "sweep": None, "gains": None})


def test_a_console_can_draw_the_weights_and_the_tree(study):
    weights, root = display.feature_weights(study.model()), display.tree(study.model("tree"))
    assert {row["family"] for row in weights} == set(FAMILIES) - {"ranking"}
    assert abs(weights[0]["weight"]) == max(abs(row["weight"]) for row in weights)
    assert root["at_most"]["share"] + root["above"]["share"] == pytest.approx(1)
    assert (display.tree(study.model()), display.feature_weights(study.model("tree"))) == (None, [])


def test_too_few_calibration_segments_are_named():
    with pytest.raises(sampling.TooLittleEvidence, match="needs 20 calibration segments, and there are 19"):
        Study(Toy().evidence(19))


def test_a_fit_reads_only_the_latest_of_a_huge_campaign(toy):
    known, other = toy.segment(known="references"), toy.segment()
    chosen = sampling.select(Evidence([replace(s, id=f"{s.id}-{n}") for n in range(8000) for s in (known, other)]))
    assert max(len(chosen.labelled), len(chosen.others)) <= sampling.MAX_SEGMENTS
    assert (chosen.labelled[-1].id, chosen.others[-1].id) == (f"{known.id}-7999", f"{other.id}-7999")


def test_a_rating_counts_all_of_a_workers_translations_though_it_reads_only_the_latest():
    toy = Toy()
    segments = [*toy.segments(20, known="references"), *toy.segments(70, skills={"late": 0.8})]
    assert Study(Evidence(segments)).model().ratings.of("late").translations == 70


def test_uploaded_text_teaches_the_language_model():
    toy = Toy()
    evidence = replace(toy.evidence(20), target_text=["Quiet lanterns glow.", " "])
    features = Study(evidence).model().features(Batch([Segment("x", "?", (Candidate("a", "Quiet lanterns glow."),))]))
    assert features["match_3"] > 0.5


ODD = ["", " ", "!!!", "同じ", "a", "\u200d", "x" * 3000, "word " * 400, "İß ǅ", "\U0001f600", "12", "\x02"]


@pytest.mark.parametrize("seed", range(9))
def test_odd_and_uniform_campaigns_still_give_a_usable_model(seed):
    rng = random.Random(seed)
    texts, labels = ([rng.choice(ODD)], [1.0]) if seed > 5 else (ODD, [0.0, 1.0])
    kind, most = seed % 3, rng.choice([2, 4, 9])

    def segment(n):
        candidates = tuple(
            Candidate(f"{n}.{k}", rng.choice(texts), rng.choice(["", "a", "b"]), rng.choice(labels))
            for k in range(rng.randint(2, most))
        )
        return Segment(str(n), rng.choice(texts), candidates, references=(rng.choice(texts),) * (kind == 0))

    segments = [segment(n) for n in range(20)]
    fitted = fit(Evidence(segments, verdicts=kind == 2), ["linear", "tree", "mert"][seed // 3])
    json.dumps(fitted.to_json(), allow_nan=False)
    assert all(0 <= score <= 1 for own in fitted.quality.score(segments) for score in own)
