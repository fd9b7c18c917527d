"""Simulated small teams take real sentences from upload to download, through the pages of a real site.

    python -m benchmarks.teams PAIRS.csv [--team 1:90:95+3:60:85] [--strangers 3:80:90] [--seeds 2]

People take turns and never overlap. Each presses Work for a sitting of 10 to 40 tasks, and closes the page on the next
task. A run ends when a whole round finds no work, so nobody waits for a timeout. Settings are the defaults. A team has
no gold; strangers have ten units, and their quizzes are left out of the cost. The plain rule is that two others vote
and the first no rejects. A seed fixes the people but not the site's own draws, so runs vary.
"""

import argparse
import csv
import html
import json
import os
import re
import tempfile
from collections.abc import Sequence
from datetime import timedelta
from itertools import permutations
from math import prod
from pathlib import Path
from random import Random
from uuid import uuid4

import django

from benchmarks.loads.workers import Task, task_on
from tests.processes import wait_until
from tests.site import Node, command, serving, submit, visitor

# Before Django starts. This process reads the site's database, but changes it only by commands and pages.
HOME = tempfile.TemporaryDirectory(prefix="crowdplatform-teams-")
os.environ.update(CROWDPLATFORM_HOME=HOME.name, DATABASE_URL="", DJANGO_SETTINGS_MODULE="crowdplatform.settings")
django.setup()

from django_q.models import OrmQ  # noqa: E402

from lab.simulation.crowd import SimulatedWorker, Skill, group  # noqa: E402
from lab.simulation.pairs import read_pairs  # noqa: E402
from lab.simulation.shifts import TASKS_A_TURN  # noqa: E402
from lab.simulation.texts import Pair, Phrasebook  # noqa: E402
from marketplace import clock  # noqa: E402
from marketplace.amounts import MILLION  # noqa: E402
from marketplace.models import Campaign, PaymentKind, User  # noqa: E402

TEAMS = ["2:90:95", "3:80:90", "3:60:85", "1:90:95+3:60:85", "2:90:95+4:60:85"]
STRANGERS = ["3:80:90", "3:60:85"]
SEGMENTS, GOLD_UNITS, BUDGET = 200, 10, 20
TRANSLATION_PRICE, VOTE_PRICE = 0.01, 0.002
SURVEY = {"native_source": "no", "years_source": 10, "native_target": "yes", "years_target": 30, "country": "ES"}
TABS = ["translator/", "validator/", "ranker/"]
COLUMNS = "{:<26}{:>5}{:>10}{:>11}{:>8}{:>8}{:>9}  {}"


class Person:
    """A simulated worker at a browser of their own."""

    def __init__(self, link: str, mind: SimulatedWorker) -> None:
        self.link, self.mind, self.browser = link, mind, visitor()
        self.work_url = self.page = ""

    def join(self) -> None:
        password = uuid4().hex
        submit(self.browser, self.link, username=uuid4().hex[:12], password1=password, password2=password)
        # Without following on to the work page, where they would take a task before their turn.
        form = {**SURVEY, "consent": "on", "csrfmiddlewaretoken": self.browser.cookies["csrftoken"]}
        reply = self.browser.post(self.link, form, allow_redirects=False)
        assert reply.next, reply.text
        self.work_url = reply.next.url

    def send(self, url: str, form: dict[str, str] | None = None) -> Task | None:
        headers = {"X-Fragment": "1", "X-CSRFToken": self.browser.cookies["csrftoken"]}
        reply = self.browser.request("POST" if form else "GET", url, data=form, headers=headers)
        reply.raise_for_status()
        self.page = reply.text
        return task_on(self.page)

    def answer(self, task: Task) -> dict[str, str]:
        form = {"lease": task.lease}
        if ballot := re.findall(r'<span class="sentence"[^>]*>([^<]*)', self.page):
            form["ranking"] = str(self.mind.pick(task.source, [html.unescape(text) for text in ballot]))
        if task.pair:
            form["verdict"] = "yes" if self.mind.vote(*task.pair) else "no"
        return form | ({"text": self.mind.translate(task.source), "confirmed": "1"} if task.wants_text else {})

    def take_turn(self, role_urls: bool = False, until_idle: bool = False) -> int:
        """Returns the number of answers."""
        if not self.work_url:
            self.join()
        chance, done = self.mind.chance, 0
        most = float("inf") if until_idle else chance.randint(*TASKS_A_TURN)
        for tab in chance.sample(TABS, len(TABS)) if role_urls else [""]:
            task = self.send(self.work_url + tab) if done < most else None
            while task and done < most:
                answered, task = task, self.send(self.work_url + tab, self.answer(task))
                assert not task or task.lease != answered.lease, self.page
                done += 1
        return done


def take_turns(people: Sequence[Person], role_urls: bool = False, until_idle: bool = False) -> None:
    answers = None
    while answers != 0:
        answers = 0
        for person in people:
            answers += person.take_turn(role_urls, until_idle)
            # Real people leave the job runner far longer between turns.
            wait_until(lambda: not OrmQ.objects.exists(), 300)


def admin(*arguments: object) -> str:
    return command(os.environ, "campaign", *arguments).stdout


def upload(name: str, kind: str, rows: Sequence[Sequence[str]]) -> None:
    path = Path(HOME.name, "upload.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    admin("import", name, path, kind)


def launch(pairs: Sequence[Pair], gold: Sequence[Pair], phrasebook: Phrasebook, budget: float) -> str:
    """Returns the campaign's name."""
    name = uuid4().hex[:8]
    prices = [f"--set=translation_price={TRANSLATION_PRICE}", f"--set=vote_price={VOTE_PRICE}"]
    prices.append(f"--set=ballot_price={VOTE_PRICE}")
    admin("create", name, "--source", "en", "--target", "es", "--budget", budget, *prices)
    upload(name, "--segments", [("id", "source"), *((pair.id, pair.source) for pair in pairs)])
    if gold:
        known = [(pair.source, "no" if number % 2 else "yes") for number, pair in enumerate(gold)]
        units = [(source, phrasebook.write(source, is_right=answer == "yes"), answer) for source, answer in known]
        upload(name, "--gold", [("source", "translation", "answer"), *units])
    admin("launch", name)
    return name


def invite(node: Node, name: str, *options: str) -> str:
    return node.url + re.findall(r"/join/\S+", admin("invite", name, *options))[0]


def plain_cost(skills: Sequence[Skill]) -> float:
    """The plain rule's expected cost for one accepted sentence, with the work shared at random."""
    cost = accepted = 0.0
    for author, *voters in permutations(skills, min(len(skills), 3)):
        for share, yeses in (
            (author.translations, [voter.on_good for voter in voters]),
            (1 - author.translations, [1 - voter.on_bad for voter in voters]),
        ):
            cost += share * (TRANSLATION_PRICE + VOTE_PRICE * sum(prod(yeses[:n]) for n in range(len(yeses))))
            accepted += share * prod(yeses)
    return cost / accepted


def run(node: Node, options: argparse.Namespace, spec: str, is_team: bool, seed: int) -> None:
    pairs = read_pairs(options.pairs, options.segments + (0 if is_team else GOLD_UNITS))
    phrasebook = Phrasebook(pairs, Random(f"{seed}:texts"))
    name = launch(pairs[: options.segments], pairs[options.segments :], phrasebook, BUDGET)
    link = invite(node, name, *(["--team"] if is_team else []))
    skills = [skill for part in spec.split("+") for skill in group(part)]
    Random(f"{seed}:crowd").shuffle(skills)
    minds = [SimulatedWorker(User(), skill, phrasebook, Random(f"{seed}:{n}")) for n, skill in enumerate(skills)]
    people = [Person(link, mind) for mind in minds]
    for person in [] if options.join_late else people:
        person.join()
    take_turns(people, options.role_urls, options.until_idle)

    campaign = Campaign.objects.get(name=name)
    assert clock.now() - campaign.created_at < timedelta(minutes=campaign.lease_minutes), "A lease may have timed out."
    rows = [json.loads(line) for line in admin("export", name).splitlines()]
    precision = sum(phrasebook.is_right(row["source"], row["translation"]) for row in rows) / max(len(rows), 1)
    spent = sum(campaign.ledger.exclude(kind=PaymentKind.QUIZ).values_list("amount", flat=True)) / MILLION
    # Of what was accepted, so that stopping early does not look cheap. A repeated source is bought once.
    plain = plain_cost(skills) * len({row["source"] for row in rows})
    told = {reason for person in people for reason in re.findall(r'data-waiting="(\w+)', person.page)}
    figures = [f"{len(rows)}/{campaign.segments.count()}", f"{precision:.3f}", f"${spent:.2f}", f"${plain:.2f}"]
    crowd, ratio = f"{'team' if is_team else 'strangers'} {spec}", f"{spent / plain:.2f}" if plain else ""
    print(COLUMNS.format(crowd, seed, *figures, ratio, ", ".join(sorted(told))), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("pairs", type=Path, help="a table with the columns source and reference, from English into Spanish")
    add("--team", nargs="+", default=[], help="COUNT:TRANSLATIONS:VOTES, with + between groups")
    add("--strangers", nargs="+", default=[], help="likewise; with neither option, five teams and two such crowds")
    add("--seeds", type=int, default=1, help="how many runs of each")
    add("--segments", type=int, default=SEGMENTS)
    add("--role-urls", action="store_true", help="they use each role's tab, in any order")
    add("--until-idle", action="store_true", help="a turn lasts until they have no work")
    add("--join-late", action="store_true", help="each signs up only at their first turn")
    options = parser.parse_args()
    teams, strangers = (options.team, options.strangers) if options.team or options.strangers else (TEAMS, STRANGERS)
    print(COLUMNS.format("simulated crowd", "seed", "accepted", "precision", "cost", "plain", "× plain", "last told"))
    with HOME, serving(os.environ, Path(HOME.name)) as node:
        for spec, is_team in [*((spec, True) for spec in teams), *((spec, False) for spec in strangers)]:
            for seed in range(1, options.seeds + 1):
                run(node, options, spec, is_team, seed)


if __name__ == "__main__":
    main()
