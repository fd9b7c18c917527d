import csv

import pytest
from django.core.management import CommandError, call_command

from tests.ranking.toy import Toy


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return str(path)


def replay(folder, segments, *options, known=None, unbought=()):
    answers = [
        (c.id, s.id, "", s.source, c.worker, "Never bought." if c.id in unbought else c.text)
        for s in segments
        for c in s.candidates
    ]
    known = known or ("item,reference", [(s.id, text) for s in segments for text in s.references])
    call_command(
        *("replay", "translations", *options, "--out", str(folder / "out.csv")),
        *("--answers", write(folder / "answers.csv", "answer,item,document,source,worker,text", answers)),
        *("--known", write(folder / "known.csv", *known)),
    )
    with (folder / "out.csv").open(encoding="utf-8") as file:
        return {row["item"]: (row["result"], row["bought"].split()) for row in csv.DictReader(file)}


@pytest.mark.parametrize("policy", ["threshold", "adaptive"])
def test_texts_that_were_not_bought_change_nothing(tmp_path, policy):
    toy = Toy()
    offered = toy.segments(170)
    segments = toy.segments(20, known="references") + offered
    found = replay(tmp_path, segments, "--policy", policy)
    unbought = {c.id for s in offered for c in s.candidates if c.id not in found[s.id][1]}
    assert list(found) == [segment.id for segment in offered]
    assert len(unbought) > 170
    assert replay(tmp_path, segments, "--policy", policy, unbought=unbought) == found


def test_fixed_learns_from_ballots_and_buys_in_order_of_arrival(tmp_path):
    toy = Toy()
    known, offered = toy.segments(25, known="labels"), toy.segments(30)
    votes = [(s.id, c.id, round(c.label * 5), 5) for s in known for c in s.candidates]
    found = replay(tmp_path, known + offered, "--policy", "fixed", known=("item,answer,votes,ballots", votes))
    assert all(found[s.id][1] == [c.id for c in s.candidates] for s in offered)
    assert toy.quality(result for result, _ in found.values()) > 0.9


def test_too_little_calibration_is_said(tmp_path, capsys):
    toy = Toy()
    found = replay(tmp_path, [toy.segment(known="references"), toy.segment()])
    assert len(found["2"][1]) == 4
    assert "A model needs 20 calibration segments, and there are 1." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "known", "message"),
    [
        (["--per-item", "0.5"], None, "from 1 to 4"),
        (["--policy", "fixed", "--delta", "0.9"], None, "--delta goes with --policy threshold"),
        (["--target-text", "missing.txt"], None, "Cannot read missing.txt"),
        ([], ("item,reference", [("9", "Text.")]), "None of the items"),
        ([], ("item,reference", [("1", "Text."), ("2", "Text.")]), "nothing to buy"),
        ([], ("item,truth", [("1", "yes")]), "needs a `reference`"),
        ([], ("item,answer,votes,ballots", [("1", "1.0", 6, 5)]), "`votes` from 0 to"),
    ],
)
def test_bad_input_is_named(tmp_path, options, known, message):
    with pytest.raises(CommandError, match=message):
        replay(tmp_path, Toy().segments(2), *options, known=known)


def test_a_bad_survey_names_the_worker(tmp_path):
    survey = write(tmp_path / "workers.csv", "worker,years_target", [("ace", "many")])
    with pytest.raises(CommandError, match=r"worker .ace."):
        replay(tmp_path, Toy().segments(2), "--workers", survey)
