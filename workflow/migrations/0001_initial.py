import django.db.models.deletion
from django.db import migrations, models

import marketplace.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("marketplace", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("beat_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="lesson",
                        serialize=False,
                        to="marketplace.campaign",
                    ),
                ),
                ("crowd", models.JSONField(default=dict)),
                ("new_translator", models.FloatField(default=0.5)),
                ("cases", models.PositiveIntegerField(default=0)),
                ("learnt_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "standing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rating",
                        serialize=False,
                        to="marketplace.standing",
                    ),
                ),
                ("mean", models.FloatField()),
                ("spread", models.FloatField()),
                ("evidence", models.PositiveIntegerField()),
                ("on_good", models.FloatField(blank=True, null=True)),
                ("on_bad", models.FloatField(blank=True, null=True)),
                ("usual_pair", models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name="JobRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job", models.CharField(max_length=100)),
                ("queued_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="job_requests",
                        to="marketplace.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "job"), name="job_requested_once")],
            },
        ),
    ]
