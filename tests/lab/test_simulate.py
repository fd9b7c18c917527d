import csv
import json
from dataclasses import astuple
from io import StringIO
from random import Random

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from lab.simulation.texts import Pair, Phrasebook
from tests.lab.pairs import make_pairs
from tests.world import make_campaign
from translation.checks import Attempt, failed_checks

SMALL = ["--gold", "12", "--workers", "7:90:95", "--workers", "1:10:yes"]

# The command always makes a SQLite database of its own.
pytestmark = pytest.mark.sqlite


@pytest.fixture
def pairs_file(tmp_path):
    path = tmp_path / "pairs.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "source", "reference"), *map(astuple, make_pairs(27))])
    return path


def simulate(*arguments):
    out = StringIO()
    with transaction.atomic():
        call_command("simulate", *map(str, arguments), stdout=out)
        transaction.set_rollback(True)
    return out.getvalue()


@pytest.mark.django_db
def test_fixed_buys_five_votes_a_translation_and_adaptive_spends_less(pairs_file):
    fixed = json.loads(simulate(pairs_file, *SMALL, "--policy", "fixed", "--json"))
    adaptive = json.loads(simulate(pairs_file, *SMALL, "--json"))
    assert fixed["segments"] == fixed["accepted"] == adaptive["accepted"] == 15
    assert fixed["votes"] == 5 * fixed["translations"]
    assert fixed["spent"] > 0.01 * fixed["translations"] + 0.002 * fixed["votes"]
    assert adaptive["spent"] < fixed["spent"]


@pytest.mark.django_db
@pytest.mark.parametrize("crowd", [["--team"], ["--team", "--turns"], ["--gold", "0"]])
def test_three_people_need_no_gold(pairs_file, crowd):
    figures = json.loads(simulate(pairs_file, "--workers", "3:90:100", *crowd, "--json"))
    assert (figures["segments"], figures["accepted"], figures["precision"]) == (27, 27, 1)
    assert figures["quizzes"] == (0 if "--team" in crowd else 0.06)


@pytest.mark.django_db
def test_a_seed_repeats_its_run(pairs_file):
    first, again, other = (simulate(pairs_file, *SMALL, "--seed", seed) for seed in (3, 3, 4))
    assert first == again != other


@pytest.mark.django_db
def test_a_small_budget_stops_the_run_with_finished_segments(pairs_file):
    figures = json.loads(simulate(pairs_file, *SMALL, "--budget", "0.25", "--json"))
    assert figures["spent"] <= figures["budget"] == 0.25
    assert 0 < figures["accepted"] < 15


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "27 pairs, and the first 50 become gold"),
        (["--workers", "5:90"], "COUNT:TRANSLATIONS:VOTES"),
        (["--workers", "5:190:90"], "from 0 to 100"),
        (["--budget", "lots"], "not an amount"),
        ([*SMALL, "--policy", "threshold"], "best-of method only"),
    ],
)
def test_bad_options_are_named(pairs_file, arguments, message):
    with pytest.raises(CommandError, match=message):
        simulate(pairs_file, *arguments)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,source\n1,Hello\n", "no column “reference”"),
        ("id,source,reference\n1,Hello,\n", "Row 2: A pair needs both"),
        ("id,source,reference\n1,Hello,Hola\n1,Bye,Adiós\n", "Row 3: The id “1” is used twice"),
    ],
)
def test_bad_files_are_named(pairs_file, text, message):
    pairs_file.write_text(text, encoding="utf-8")
    with pytest.raises(CommandError, match=message):
        simulate(pairs_file)


@pytest.mark.django_db
def test_it_refuses_a_database_that_holds_campaigns(pairs_file):
    make_campaign()
    with pytest.raises(CommandError, match="empty database"):
        simulate(pairs_file, *SMALL)


def test_right_translations_vary_and_most_wrong_ones_pass_every_check():
    pairs = make_pairs(200)
    book = Phrasebook(pairs, Random(0))
    right = {pair: book.write(pair.source, is_right=True) for pair in pairs}
    wrong = {pair: book.write(pair.source, is_right=False) for pair in pairs}
    assert all(
        book.is_right(pair.source, right[pair]) and not book.is_right(pair.source, wrong[pair]) for pair in pairs
    )
    assert sum(right[pair] != pair.reference for pair in pairs) > 60
    assert sum(not failed_checks(Attempt(pair.source, wrong[pair], "en", "es", [])) for pair in pairs) >= 100


@pytest.mark.parametrize("reference", ["是", "7", "Sí.", "1 2 3", ".", "你好吗"])
def test_the_shortest_references_can_be_got_wrong(reference):
    book = Phrasebook([Pair("1", "Yes", reference)], Random(0))
    for _ in range(50):
        assert book.is_right("Yes", book.write("Yes", is_right=True))
        wrong = book.write("Yes", is_right=False)
        assert wrong.strip()
        assert not book.is_right("Yes", wrong)
