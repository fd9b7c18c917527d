import django.core.validators
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_in(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    links = apps.get_model("marketplace", "Invitation").objects
    for pk, joined in links.annotate(joined=models.Count("members")).values_list("pk", "joined"):
        links.filter(pk=pk).update(uses=joined)
    right = apps.get_model("marketplace", "GoldAnswer").objects.filter(given="yes", gold__answer="yes")
    apps.get_model("marketplace", "Standing").objects.filter(member__in=right.values("member")).update(
        has_passed_a_yes=True
    )


class Migration(migrations.Migration):
    dependencies = [
        ("marketplace", "0002_append_only_ledger"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="invites_team",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="invitation",
            name="places",
            field=models.PositiveIntegerField(
                blank=True, help_text="How many people may use it; empty for any.", null=True
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="team",
            field=models.BooleanField(
                default=False, help_text="Those who join by it are people whom the admin vouches for."
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="uses",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="member",
            name="team",
            field=models.BooleanField(
                default=False, help_text="The admin vouches for them. Everyone else is a stranger."
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="voter",
            field=models.BigIntegerField(blank=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="segment",
            name="wants_people",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="standing",
            name="available",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="second_opinions_from",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="standing",
            name="test_due",
            field=models.CharField(blank=True, default="no", max_length=10),
        ),
        migrations.AddField(
            model_name="user",
            name="browser",
            field=models.CharField(blank=True, db_default="", default="", editable=False, max_length=32),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="max_cycles",
            field=models.PositiveSmallIntegerField(
                default=12,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(50)],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="action",
            field=models.CharField(
                choices=[
                    ("campaign_created", "Campaign Created"),
                    ("pilot_started", "Pilot Started"),
                    ("launched", "Launched"),
                    ("paused", "Paused"),
                    ("settings_changed", "Settings Changed"),
                    ("manager_added", "Manager Added"),
                    ("manager_removed", "Manager Removed"),
                    ("budget_changed", "Budget Changed"),
                    ("imported", "Imported"),
                    ("exported", "Exported"),
                    ("invited", "Invited"),
                    ("invitation_revoked", "Invitation Revoked"),
                    ("joined", "Joined"),
                    ("admitted", "Admitted"),
                    ("team_changed", "Team Changed"),
                    ("no_longer_awaited", "No Longer Awaited"),
                    ("trusted", "Trusted"),
                    ("suspended", "Suspended"),
                    ("restored", "Restored"),
                    ("filtered", "Filtered"),
                    ("unfiltered", "Unfiltered"),
                    ("filter_overridden", "Filter Overridden"),
                    ("model_fitted", "Model Fitted"),
                    ("bonus_paid", "Bonus Paid"),
                    ("batch_made", "Batch Made"),
                    ("batch_paid", "Batch Paid"),
                    ("batch_cancelled", "Batch Cancelled"),
                    ("study_ended", "Study Ended"),
                    ("erased", "Erased"),
                    ("gold_added", "Gold Added"),
                    ("gold_corrected", "Gold Corrected"),
                    ("gold_retired", "Gold Retired"),
                    ("contest_dismissed", "Contest Dismissed"),
                    ("audit_drawn", "Audit Drawn"),
                    ("suspicion_dismissed", "Suspicion Dismissed"),
                    ("segment_accepted", "Segment Accepted"),
                    ("segment_corrected", "Segment Corrected"),
                    ("segment_reopened", "Segment Reopened"),
                    ("segment_dropped", "Segment Dropped"),
                    ("flags_closed", "Flags Closed"),
                    ("translation_rejected", "Translation Rejected"),
                ],
                max_length=30,
            ),
        ),
        migrations.AlterField(
            model_name="goldunit",
            name="kind",
            field=models.CharField(
                choices=[
                    ("pair", "Is this translation right?"),
                    ("control", "Which translation is best?"),
                    ("generated", "Is this translation right? (made by the platform)"),
                ],
                default="pair",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="standing",
            name="suspension",
            field=models.CharField(
                blank=True,
                choices=[
                    ("quiz", "Missed too many quiz questions"),
                    ("gold", "Missed too many test questions"),
                    ("rejections", "Too many translations in a row were rejected"),
                    ("checks", "Too many translations in a row failed the text checks"),
                    ("noes", "Said no to a long run of translations, many of which others approved"),
                    ("admin", "Suspended by the admin"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("wants_people", True)),
                fields=["campaign", "status", "id"],
                name="segment_wants_people",
            ),
        ),
        migrations.AddIndex(
            model_name="goldanswer",
            index=models.Index(
                condition=models.Q(("contest_closed_at", None), ("contested_at__isnull", False)),
                fields=["contested_at"],
                name="open_contests",
            ),
        ),
        migrations.AddField(model_name="standing", name="checks_overruled", field=models.BooleanField(default=False)),
        migrations.AddField(model_name="standing", name="noes_running", field=models.PositiveIntegerField(default=0)),
        migrations.AddField(model_name="standing", name="has_passed_a_yes", field=models.BooleanField(default=False)),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.CheckConstraint(
                condition=models.Q(("places", None), ("uses__lte", models.F("places")), _connector="OR"),
                name="uses_within_places",
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
