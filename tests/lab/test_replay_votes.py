import csv
from io import StringIO
from random import Random
from statistics import fmean

import pytest
from django.core.management import CommandError, call_command

ACCURACIES = [0.95] * 4 + [0.8] * 3 + [0.5] * 3
ANSWERS = "answer,item,worker,vote\na,1,w,yes\nb,2,w,yes\nc,2,x,yes\n"
KNOWN = "item,truth\n1,yes\n"


@pytest.fixture
def replay(tmp_path):
    def run(answers, known, *options, out="out.csv"):
        (tmp_path / "answers.csv").write_text(answers, encoding="utf-8")
        (tmp_path / "known.csv").write_text(known, encoding="utf-8")
        files = [f"--{name}={tmp_path / name}.csv" for name in ("answers", "known")]
        call_command("replay", "votes", *files, f"--out={tmp_path / out}", *options, stdout=StringIO())
        with (tmp_path / out).open(encoding="utf-8", newline="") as file:
            return {row["item"]: (row["result"], row["bought"].split()) for row in csv.DictReader(file)}

    return run


@pytest.fixture(scope="module")
def recording():
    rng = Random(0)
    truths = {f"i{n}": rng.choice(["yes", "no"]) for n in range(230)}
    votes = {
        f"{item}w{worker}": (item, f"w{worker}", truth if rng.random() < ACCURACIES[worker] else opposite(truth))
        for item, truth in truths.items()
        for worker in rng.sample(range(10), 8)
    }
    known = "item,truth\n" + "".join(f"{item},{truth}\n" for item, truth in list(truths.items())[:30])
    return votes, known, truths


def opposite(vote):
    return "no" if vote == "yes" else "yes"


def as_csv(votes):
    return "answer,item,worker,vote\n" + "".join(f"{answer},{','.join(row)}\n" for answer, row in votes.items())


def test_adaptive_matches_the_papers_precision_for_less(replay, recording):
    votes, known, truths = recording
    fixed, adaptive = (replay(as_csv(votes), known, "--policy", policy) for policy in ("fixed", "adaptive"))
    assert len(fixed) == len(adaptive) == 200

    def precision(results):
        return fmean(truths[item] == "yes" for item, (result, _) in results.items() if result == "yes")

    def cost(results):
        """Of one accepted item, in votes, where a translation costs five."""
        return sum(5 + len(bought) for _, bought in results.values()) / sum(one == "yes" for one, _ in results.values())

    assert cost(adaptive) < 0.72 * cost(fixed)
    assert precision(adaptive) >= max(precision(fixed) - 0.005, 0.98)
    for result, bought in adaptive.values():
        assert result == "no" or sum(votes[answer][2] == "yes" for answer in bought) >= 2


@pytest.mark.parametrize("policy", ["fixed", "adaptive"])
def test_votes_that_were_not_bought_change_nothing(replay, recording, policy):
    votes, known, _ = recording
    results = replay(as_csv(votes), known, "--policy", policy)
    flipped = {
        answer: (item, worker, opposite(vote) if item in results and answer not in results[item][1] else vote)
        for answer, (item, worker, vote) in votes.items()
    }
    assert replay(as_csv(flipped), known, "--policy", policy) == results


@pytest.mark.parametrize(("fifth", "result"), [("yes", "yes"), ("no", "no")])
def test_fixed_is_the_papers_rule_on_the_first_five_who_passed_the_gold(replay, fifth, result):
    answers = "answer,item,worker,vote\ng,1,sloppy,no\ns,2,sloppy,no\n"
    answers += "".join(f"a{n},2,w{n},{vote}\n" for n, vote in enumerate([*["yes"] * 4, fifth, "no"]))
    assert replay(answers, KNOWN, "--policy", "fixed") == {"2": (result, ["a0", "a1", "a2", "a3", "a4"])}


def test_one_vote_is_no_yes(replay):
    assert replay("answer,item,worker,vote\na,1,w,yes\nb,2,w,yes\n", KNOWN) == {"2": ("no", ["b"])}


def test_no_setting_of_the_precision_is_a_cliff(replay, recording):
    votes, known, _ = recording
    usual, highest = (replay(as_csv(votes), known, "--precision", wanted) for wanted in ("0.9", "0.999"))
    accepted = [sum(result == "yes" for result, _ in results.values()) for results in (usual, highest)]
    assert accepted[1] > 0.8 * accepted[0]


def test_a_file_from_a_spreadsheet_reads_as_a_clean_one(replay):
    untidy = "\ufeffAnswer;Item;Worker;Vote\r\na;1;w;YES\r\n\r\nb; 2;w;Sí\r\nc;2 ;x;1\r\n"
    assert replay(untidy, KNOWN) == replay(ANSWERS, KNOWN) == {"2": ("yes", ["b", "c"])}


@pytest.mark.parametrize(
    ("answers", "known", "message"),
    [
        ("answer,item,vote\na,1,yes\n", KNOWN, "answers.csv: There is no column “worker”"),
        (ANSWERS + "d,2,y,maybe\n", KNOWN, "Row 5: “maybe” is not an answer"),
        (ANSWERS + "c,2,y,no\n", KNOWN, "Row 5: The answer id “c” is used twice"),
        (ANSWERS + "d e,2,y,no\n", KNOWN, "Row 5: An answer needs an id without spaces"),
        (ANSWERS + "d,2,x,no\n", KNOWN, "“x” votes more than once"),
        (ANSWERS, KNOWN + "1,no\n", "both yes and no"),
        (ANSWERS, KNOWN + "2,no\n", "nothing to decide"),
        (ANSWERS, "item,truth\n9,yes\n", "No known item has any answers"),
    ],
)
def test_bad_files_are_named(replay, answers, known, message):
    with pytest.raises(CommandError, match=message):
        replay(answers, known)


@pytest.mark.parametrize(("out", "message"), [("answers.csv", "would overwrite"), ("nowhere/out.csv", "Cannot write")])
def test_a_bad_place_for_the_output_is_named(replay, out, message):
    with pytest.raises(CommandError, match=message):
        replay(ANSWERS, KNOWN, out=out)
