import json
from argparse import ArgumentTypeError
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from tqdm import tqdm

from formats.errors import FileError
from lab.options import number_between, whole_number_between
from lab.simulation import crowd
from lab.simulation.pairs import read_pairs
from lab.simulation.rehearsal import REFERENCE_PRICES, Plan, Rehearsal
from marketplace import clock
from marketplace.amounts import format_money, to_millionths
from marketplace.errors import Refused
from marketplace.models import Campaign, Method, Policy
from workflow import audit

# Each sets the campaign's setting of that name.
SETTINGS: dict[str, tuple[str, Callable[[str], float], str]] = {
    "--precision": ("precision_wanted", number_between(0.5, 0.999), "adaptive: the least chance to accept at"),
    "--head-start": ("head_start_minutes", int, "adaptive: minutes that work is kept for better workers"),
    "--votes": ("votes_wanted", int, "fixed: votes on each translation"),
    "--accept-above": ("accept_above_percent", int, "fixed: the confidence to pass, in percent"),
    "--max-share": ("max_share_percent", int, "the most that one worker may translate, in percent"),
    "--delta": ("delta", float, "threshold: the share of the quality of buying everything to keep"),
    "--per-item": ("per_item", float, "adaptive best-of: translations for a segment, on average"),
    "--calibration": ("calibration_size", int, "best-of: segments that rankers label for the model"),
    "--ballots": ("ballots_wanted", int, "best-of: ballots on each of them"),
    "--keep-top": ("keep_top_percent", int, "the share of translators who go on getting work, in percent"),
    "--quiz": ("quiz_size", int, "questions in the quiz"),
}


def money(text: str) -> int:
    try:
        return to_millionths(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


class Command(BaseCommand):
    help = "Rehearse a campaign with a simulated crowd, on a scratch database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("pairs", type=Path, metavar="PAIRS.csv", help="with the columns id, source and reference")
        parser.add_argument("--method", choices=Method.values, default=Method.CYCLES)
        parser.add_argument("--policy", choices=Policy.values, default=Policy.ADAPTIVE)
        parser.add_argument("--budget", type=money, default="100", help="in dollars (default: 100)")
        parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same run")
        parser.add_argument("--json", action="store_true", help="print the figures as one line of JSON")
        parser.add_argument("--source", default="en", help="the language of the sources (default: en)")
        parser.add_argument("--target", default="es", help="the language of the references (default: es)")
        parser.add_argument("--limit", type=whole_number_between(1, 10**7), help="use only this many pairs")
        parser.add_argument(
            "--gold",
            type=whole_number_between(0, 10_000),
            help=f"how many of the first pairs become gold and not segments (default: {Plan.gold_units}; a team, 0)",
        )
        parser.add_argument("--team", action="store_true", help="the workers are your team, and not strangers")
        parser.add_argument("--turns", action="store_true", help="the workers take turns, and never overlap")
        parser.add_argument(
            "--references",
            type=whole_number_between(0, 10**7),
            default=0,
            help="give the platform the references of this many segments, to calibrate on instead of ballots",
        )
        parser.add_argument(
            "--workers",
            type=crowd.group,
            action="append",
            metavar="COUNT:TRANSLATIONS:VOTES",
            help="a group of workers, with the percent of their translations and votes that are right; VOTES may be "
            "'yes' for those who always say it. Repeat for each (default: 18:90:95 18:55:85 12:10:50 12:10:yes)",
        )
        for name, price in REFERENCE_PRICES.items():
            default = f"default: {format_money(price, 'USD')}"
            parser.add_argument(f"--{name.replace('_', '-')}", type=money, default=price, metavar="PRICE", help=default)
        for option, (name, kind, meaning) in SETTINGS.items():
            default = Campaign._meta.get_field(name).get_default()  # type: ignore[union-attr]
            parser.add_argument(
                option, dest=name, type=kind, default=default, metavar="N", help=f"{meaning} (default: {default})"
            )

    def handle(self, **options: Any) -> None:
        # The command line gives this command a database of its own. Called any other way, it might be the site's.
        if Campaign.objects.exists():
            raise CommandError("A simulation needs an empty database. Run it as `crowdplatform simulate`.")
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            # Nothing here needs to outlive a power cut.
            connection.cursor().execute("PRAGMA synchronous = OFF")
        try:
            figures = self.rehearse(self.plan(options), options["verbosity"])
        except FileError as error:
            raise CommandError(f"{options['pairs']}: {error}") from None
        except Refused as error:
            raise CommandError(str(error)) from None
        if faults := audit.faults():
            raise CommandError("The audit failed:\n" + "\n".join(map(str, faults)))
        self.stdout.write(json.dumps(figures) if options["json"] else describe(figures))

    def plan(self, options: dict[str, Any]) -> Plan:
        pairs = read_pairs(options["pairs"], options["limit"])
        if options["gold"] is None:
            options["gold"] = 0 if options["team"] else Plan.gold_units
        if len(pairs) <= options["gold"]:
            raise FileError(
                f"There are {len(pairs)} pairs, and the first {options['gold']} become gold. Add more, or lower --gold."
            )
        names = ["method", "policy", *REFERENCE_PRICES, *(name for name, *_ in SETTINGS.values())]
        return Plan(
            pairs=pairs,
            crowd=list(chain(*options["workers"])) if options["workers"] else crowd.REFERENCE_CROWD,
            budget=options["budget"],
            gold_units=options["gold"],
            references=options["references"],
            source=options["source"],
            target=options["target"],
            seed=options["seed"],
            is_team=options["team"],
            takes_turns=options["turns"],
            settings={name: options[name] for name in names},
        )

    def rehearse(self, plan: Plan, verbosity: int) -> dict[str, Any]:
        with clock.virtual() as time:
            rehearsal = Rehearsal(plan, time)
            total = len(plan.pairs) - plan.gold_units
            # With `disable=None` the bar shows only on a terminal.
            with tqdm(total=total, desc="Accepted", unit=" segments", disable=None if verbosity else True) as bar:
                for accepted in rehearsal.run():
                    bar.update(accepted - bar.n)
            return rehearsal.figures()


def describe(figures: dict[str, Any]) -> str:
    lines = [
        "Simulated: {workers} workers, {suspended} of whom failed the quiz or were suspended, over {hours} hours",
        "Accepted   {accepted:,} of {segments:,} segments; {stuck:,} went to the admin",
        "Precision  {precision:.1%} of the accepted translations are right",
        "Cycles     {mean_cycles:.2f} on average, {most_cycles} at most",
        "Bought     {translations:,} translations, {votes:,} votes, {ballots:,} ballots "
        "and {gold_answers:,} answers to gold",
        "Spent      ${spent:,.2f} of ${budget:,.2f}",
        "The audit passed.",
    ]
    if figures["accepted"] + figures["stuck"] < figures["segments"]:
        lines.append("Work stopped early: the budget ran out, or nobody was left who could take the remaining tasks.")
    return "\n".join(lines).format(**figures)
