"""A small site with some of everything in it, and the figures by which to know it again.

`python -m tests.crowdplatform.populated` remakes the two files in fixtures/. Do that only when the migrations that
they name are gone: the backup is there to grow old.
"""

import io
import json
import os
import sys
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
BACKUP, EXPECTED = FIXTURES / "populated.zip", FIXTURES / "populated.json"
NAME = "populated"


def populate():
    from marketplace.models import Role
    from tests.world import Worker, knows, make_admin, make_campaign, validators
    from workflow import importing, jobs, workers
    from workflow.assignments import Assignment

    campaign = make_campaign(segments=8, gold_units=30, quiz_size=4, name=NAME, manager=make_admin())
    campaign.segments.filter(external_id="1").update(context="یہ\u200cبس 🚌", extra={"label": "YES", "note": None})
    translators, judges = [Worker(campaign, Role.TRANSLATOR) for _ in range(2)], validators(campaign, 6)
    for worker in translators + judges:
        worker.sit_quiz()
    translators[0].translate("La puerta 1 está ocupada.")
    for _ in range(3):
        for translator in translators:
            translator.translate()
        for judge in judges:
            while isinstance(task := judge.next(), Assignment):
                judge.submit(task, is_yes=knows(task.candidates[0]))
    translators[0].skip(translators[0].next(), flag="The gate has no number.")
    translators[1].next()
    importing.upload(campaign, io.BytesIO("A draft\\\t\n".encode("utf-16")), "draft.txt", "segments", None)
    workers.suspend(judges[0].standing())
    jobs.run_waiting()


def figures(env):
    """The export and everyone's balance, as the site in this environment gives them."""
    from tests.site import command

    exported = command(env, "campaign", "export", NAME, "--format", "jsonl", "--all").stdout
    rows = [json.loads(line) for line in exported.splitlines()]
    balances = command(env, "shell", "--no-imports", "--command", BALANCES).stdout
    return {
        "rows": [{key: row[key] for key in ("id", "source", "translation", "status")} for row in rows],
        "balances": json.loads(balances),
    }


BALANCES = """
import json
from django.db.models import Sum
from marketplace.models import Budget, LedgerEntry
earned = LedgerEntry.objects.values_list("member__user__username").annotate(Sum("amount"))
print(json.dumps({"earned": dict(earned), "budgets": list(Budget.objects.values_list("total", "committed"))}))
"""


def remake_fixtures():
    from tests.site import command

    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "CROWDPLATFORM_HOME": home, "DATABASE_URL": ""}
        command(env, "migrate")
        command(env, "shell", "--command", "from tests.crowdplatform.populated import populate; populate()")
        FIXTURES.mkdir(exist_ok=True)
        BACKUP.unlink(missing_ok=True)
        sys.stdout.write(command(env, "backup", BACKUP).stdout)
        EXPECTED.write_text(json.dumps(figures(env), indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    remake_fixtures()
