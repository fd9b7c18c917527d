"""What the environment's database has on record: `python -m benchmarks.loads.records`, as JSON."""

import json
import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "crowdplatform.settings"
django.setup()

from django.db.models import Count, Sum  # noqa: E402

from marketplace.models import Lease, LeaseKind, LeaseState, LedgerEntry, Segment  # noqa: E402

if __name__ == "__main__":
    answered = Lease.objects.filter(state=LeaseState.ANSWERED).exclude(kind=LeaseKind.QUIZ)
    answers = answered.values_list("token", "translation__text", "vote__is_yes", "gold_answer__given")
    records = {
        "answers": {
            str(token): {"text": text, "is_yes": given == "yes" if given else is_yes}
            for token, text, is_yes, given in answers
        },
        "ledger": LedgerEntry.objects.aggregate(sum=Sum("amount"))["sum"],
        "segments": dict(Segment.objects.values_list("status").annotate(Count("pk"))),
        "pending": Segment.objects.filter(pending=True).count(),
    }
    print(json.dumps(records))
