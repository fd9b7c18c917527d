import django.db.models.deletion
from django.db import migrations, models

import marketplace.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("marketplace", "0001_initial"),
        ("translation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="QualityModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                (
                    "estimator",
                    models.CharField(
                        choices=[("linear", "Linear regression"), ("tree", "Regression tree"), ("mert", "MERT")],
                        max_length=10,
                    ),
                ),
                (
                    "labels",
                    models.CharField(
                        choices=[("references", "References"), ("ballots", "Ballots"), ("votes", "Votes")],
                        max_length=10,
                    ),
                ),
                ("labelled_segments", models.PositiveIntegerField()),
                ("reads_ballots", models.BooleanField(default=False)),
                ("settled_segments", models.PositiveIntegerField(default=0)),
                ("calibration_done", models.PositiveIntegerField(default=0)),
                ("last_target_sentence", models.BigIntegerField(default=0)),
                ("weights", models.JSONField(default=list)),
                ("tree", models.JSONField(blank=True, null=True)),
                ("curve", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quality_models",
                        to="marketplace.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QualityState",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="quality_state",
                        serialize=False,
                        to="marketplace.campaign",
                    ),
                ),
                ("rank_correlation", models.FloatField(blank=True, null=True)),
                ("ranked_at", models.DateTimeField(blank=True, null=True)),
                ("references_read", models.CharField(blank=True, max_length=30)),
                ("has_unplaced", models.BooleanField(default=False)),
                ("open_segments", models.IntegerField(default=0)),
                ("settled_segments", models.IntegerField(default=0)),
                ("was_finished", models.BooleanField(default=False)),
                ("priced_segments", models.IntegerField(default=0)),
                ("extra_translations", models.IntegerField(default=0)),
                ("failed_at", models.DateTimeField(blank=True, null=True)),
                ("tried_with", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="TranslatorRank",
            fields=[
                (
                    "standing",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rank",
                        serialize=False,
                        to="marketplace.standing",
                    ),
                ),
                ("reference_score", models.FloatField(blank=True, null=True)),
                ("reference_count", models.PositiveIntegerField(default=0)),
                ("model_score", models.FloatField(blank=True, null=True)),
                ("model_count", models.PositiveIntegerField(default=0)),
                ("rating", models.FloatField(blank=True, null=True)),
                ("rating_error", models.FloatField(default=0)),
                ("rating_count", models.PositiveIntegerField(default=0)),
                ("place", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "override",
                    models.CharField(
                        blank=True, choices=[("keep", "Always keep"), ("filter", "Always filter out")], max_length=10
                    ),
                ),
                ("explanation", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="MadeControl",
            fields=[
                (
                    "gold",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="made",
                        serialize=False,
                        to="marketplace.goldunit",
                    ),
                ),
                (
                    "translation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="translation.translation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelParameters",
            fields=[
                (
                    "model",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="parameters",
                        serialize=False,
                        to="ranking.qualitymodel",
                    ),
                ),
                ("json", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("score", models.FloatField(blank=True, null=True)),
                ("candidates", models.PositiveSmallIntegerField()),
                ("buys_more", models.BooleanField()),
                ("explanation", models.TextField()),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "best",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="translation.translation",
                    ),
                ),
                (
                    "segment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="marketplace.segment"
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="ranking.qualitymodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("groups", models.JSONField()),
                ("closed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slates", to="marketplace.campaign"
                    ),
                ),
                (
                    "segment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="slates", to="marketplace.segment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ballot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("places", models.JSONField()),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "lease",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="ballot", to="marketplace.lease"
                    ),
                ),
                (
                    "standing",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ballots",
                        to="marketplace.standing",
                    ),
                ),
                (
                    "slate",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ballots",
                        to="ranking.slate",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TargetSentence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="target_sentences",
                        to="marketplace.campaign",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="qualitymodel",
            constraint=models.UniqueConstraint(fields=("campaign", "version"), name="version_once"),
        ),
        migrations.AddIndex(
            model_name="ballot",
            index=models.Index(fields=["standing", "id"], name="ballot_by_standing"),
        ),
        migrations.AddConstraint(
            model_name="ballot",
            constraint=models.UniqueConstraint(fields=("slate", "standing"), name="one_ballot_each"),
        ),
    ]
