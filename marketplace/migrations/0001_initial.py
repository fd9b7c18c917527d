import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import marketplace.clock
import marketplace.models.campaigns
import marketplace.models.people


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("pilot", "Pilot"), ("running", "Running"), ("paused", "Paused")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("cycles", "Cycles: translate, validate, repeat"),
                            ("best-of", "Best-of: buy several translations, keep the best"),
                        ],
                        default="cycles",
                        max_length=10,
                    ),
                ),
                (
                    "policy",
                    models.CharField(
                        choices=[("adaptive", "Adaptive"), ("fixed", "Fixed"), ("threshold", "Threshold")],
                        default="adaptive",
                        max_length=10,
                    ),
                ),
                (
                    "source_language",
                    models.CharField(
                        max_length=35,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}\\Z", "Use a language code such as es, ta or pt-BR."
                            )
                        ],
                    ),
                ),
                ("source_name", models.CharField(max_length=60)),
                ("source_rtl", models.BooleanField(default=False)),
                (
                    "target_language",
                    models.CharField(
                        max_length=35,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}\\Z", "Use a language code such as es, ta or pt-BR."
                            )
                        ],
                    ),
                ),
                ("target_name", models.CharField(max_length=60)),
                ("target_rtl", models.BooleanField(default=False)),
                ("instructions", models.TextField(blank=True, max_length=10000)),
                (
                    "consent_text",
                    models.TextField(blank=True, help_text="Shown after the platform's own terms.", max_length=20000),
                ),
                ("licence", models.CharField(default="CC-BY-4.0", max_length=100)),
                (
                    "machine_translation",
                    models.CharField(
                        choices=[
                            ("forbidden", "Machine translation is forbidden"),
                            ("post-edit", "Workers correct a supplied draft"),
                        ],
                        default="forbidden",
                        max_length=10,
                    ),
                ),
                ("countries", models.JSONField(blank=True, default=dict)),
                ("context_matters", models.BooleanField(default=False)),
                ("judges_see_context", models.BooleanField(default=False, editable=False)),
                ("currency", models.CharField(default="USD", max_length=3)),
                (
                    "translation_price",
                    models.BigIntegerField(
                        default=100000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000000),
                        ],
                    ),
                ),
                (
                    "vote_price",
                    models.BigIntegerField(
                        default=20000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000000),
                        ],
                    ),
                ),
                (
                    "ballot_price",
                    models.BigIntegerField(
                        default=40000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000000),
                        ],
                    ),
                ),
                (
                    "hourly_floor",
                    models.BigIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000000),
                        ],
                    ),
                ),
                (
                    "votes_wanted",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(25),
                        ],
                    ),
                ),
                (
                    "accept_above_percent",
                    models.PositiveSmallIntegerField(
                        default=80,
                        validators=[
                            django.core.validators.MinValueValidator(50),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "max_cycles",
                    models.PositiveSmallIntegerField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "precision_wanted",
                    models.FloatField(
                        default=0.9,
                        validators=[
                            django.core.validators.MinValueValidator(0.5),
                            django.core.validators.MaxValueValidator(0.999),
                        ],
                    ),
                ),
                (
                    "head_start_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                    ),
                ),
                (
                    "max_translations",
                    models.PositiveSmallIntegerField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(4),
                        ],
                    ),
                ),
                (
                    "max_share_percent",
                    models.PositiveSmallIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "estimator",
                    models.CharField(
                        choices=[("linear", "Linear regression"), ("tree", "Regression tree"), ("mert", "MERT")],
                        default="linear",
                        max_length=10,
                    ),
                ),
                (
                    "delta",
                    models.FloatField(
                        default=0.95,
                        help_text="Under the threshold policy, the share of the quality of buying every translation to keep.",
                        validators=[
                            django.core.validators.MinValueValidator(0.5),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "per_item",
                    models.FloatField(
                        default=1.6,
                        help_text="Under the adaptive policy, the average to aim for. It is lowered to what the budget can pay.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(4),
                        ],
                        verbose_name="translations a segment",
                    ),
                ),
                (
                    "calibration_size",
                    models.PositiveSmallIntegerField(
                        default=100,
                        help_text="Segments bought in full for the model to learn from. Rankers label those without a reference.",
                        validators=[
                            django.core.validators.MinValueValidator(20),
                            django.core.validators.MaxValueValidator(2000),
                        ],
                    ),
                ),
                (
                    "ballots_wanted",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(25),
                        ],
                    ),
                ),
                (
                    "full_ordering",
                    models.BooleanField(default=False, help_text="Rankers order all translations, not only the best."),
                ),
                (
                    "rank_every_segment",
                    models.BooleanField(default=False, help_text="Buy ballots beyond the calibration segments."),
                ),
                (
                    "keep_top_percent",
                    models.PositiveSmallIntegerField(
                        default=100,
                        help_text="The share of ranked translators who go on getting work.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "first_k",
                    models.PositiveSmallIntegerField(
                        default=20,
                        help_text="Translations by which a translator is ranked.",
                        validators=[
                            django.core.validators.MinValueValidator(3),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "patience_hours",
                    models.PositiveSmallIntegerField(
                        default=24,
                        help_text="How long a segment waits for another worker before it makes do with what it has.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2160),
                        ],
                    ),
                ),
                (
                    "quiz_size",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "tolerated_miss_percent",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(45),
                        ],
                    ),
                ),
                (
                    "vote_gold_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "translation_gold_percent",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "pilot_size",
                    models.PositiveSmallIntegerField(
                        default=50,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(500),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                    ),
                ),
                (
                    "presence_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20160),
                        ],
                    ),
                ),
                (
                    "seed",
                    models.CharField(default=marketplace.models.campaigns.new_seed, editable=False, max_length=32),
                ),
                ("created_at", models.DateTimeField(default=marketplace.clock.now, editable=False)),
                ("launched_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("requeued_at", models.DateTimeField(default=marketplace.clock.now, editable=False)),
                (
                    "managers",
                    models.ManyToManyField(blank=True, related_name="managed_campaigns", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pseudonym", models.CharField(default=marketplace.models.people.new_pseudonym, max_length=20)),
                (
                    "external_id",
                    models.CharField(blank=True, help_text="The worker's id in imported work.", max_length=200),
                ),
                ("joined_at", models.DateTimeField(default=marketplace.clock.now)),
                ("agreed_terms", models.JSONField(blank=True, default=dict)),
                ("native_source", models.BooleanField(blank=True, null=True)),
                ("native_target", models.BooleanField(blank=True, null=True)),
                ("years_source", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("years_target", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("country", models.CharField(blank=True, max_length=2)),
                ("address_country", models.CharField(blank=True, max_length=2)),
                (
                    "admitted",
                    models.BooleanField(default=False, help_text="The admin waived the regional qualification."),
                ),
                ("from_prolific", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="marketplace.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PayoutDetails",
            fields=[
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("paypal", "PayPal"),
                            ("bank", "Bank transfer"),
                            ("mobile", "Mobile money"),
                            ("prolific", "Prolific"),
                        ],
                        max_length=10,
                    ),
                ),
                ("account", models.CharField(blank=True, max_length=127)),
                ("holder", models.CharField(blank=True, max_length=140)),
                ("provider", models.CharField(blank=True, max_length=140)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="payout_details",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("changed_at", models.DateTimeField(default=marketplace.clock.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("paypal", "PayPal"),
                            ("bank", "Banks and mobile money"),
                            ("prolific", "Prolific bonuses"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("paid", "Paid"), ("cancelled", "Cancelled")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                ("decimals", models.PositiveSmallIntegerField()),
                ("note", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="batches",
                        to="marketplace.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GlossaryTerm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=200)),
                ("target", models.CharField(max_length=200)),
                ("note", models.TextField(blank=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="glossary", to="marketplace.campaign"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GoldUnit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("pair", "Is this translation right?"), ("control", "Which translation is best?")],
                        default="pair",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("proposed", "Proposed"), ("active", "Active"), ("retired", "Retired")],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("source", models.TextField()),
                ("context", models.TextField(blank=True)),
                ("candidates", models.JSONField()),
                ("answer", models.CharField(max_length=10)),
                ("reason", models.TextField(blank=True, help_text="What a worker reads after a miss.")),
                ("fingerprint", models.BigIntegerField(editable=False)),
                ("was_proposed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gold_units",
                        to="marketplace.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "token",
                    models.CharField(
                        default=marketplace.models.people.new_token, editable=False, max_length=40, unique=True
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=100)),
                ("roles", models.JSONField()),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="marketplace.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                (
                    "role",
                    models.CharField(
                        choices=[("translator", "Translator"), ("validator", "Validator"), ("ranker", "Ranker")],
                        max_length=10,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("task", "Task"),
                            ("gold", "Hidden gold"),
                            ("quiz", "Quiz"),
                            ("question", "Quiz question"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("answered", "Answered"),
                            ("skipped", "Skipped"),
                            ("released", "Released"),
                        ],
                        default="held",
                        max_length=10,
                    ),
                ),
                ("price", models.BigIntegerField()),
                ("subject", models.BigIntegerField(default=0)),
                ("taken_at", models.DateTimeField(default=marketplace.clock.now)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                ("active_seconds", models.FloatField(blank=True, null=True)),
                ("receipt", models.JSONField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="leases",
                        to="marketplace.campaign",
                    ),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="leases",
                        to="marketplace.goldunit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="flags", to="marketplace.campaign"
                    ),
                ),
                (
                    "lease",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="flag", to="marketplace.lease"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Waiver",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="waiver",
                        serialize=False,
                        to="marketplace.member",
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="invitation",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="members",
                to="marketplace.invitation",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="LedgerEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("answer", "Answer"), ("quiz", "Quiz"), ("bonus", "Bonus")], max_length=10
                    ),
                ),
                ("amount", models.BigIntegerField()),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ledger",
                        to="marketplace.campaign",
                    ),
                ),
                (
                    "lease",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payment",
                        to="marketplace.lease",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="earnings",
                        to="marketplace.member",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="lease",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="leases",
                to="marketplace.member",
            ),
        ),
        migrations.CreateModel(
            name="GoldAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("given", models.CharField(max_length=10)),
                ("in_quiz", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                ("contested_at", models.DateTimeField(blank=True, null=True)),
                ("contest_reason", models.TextField(blank=True)),
                ("contest_closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "gold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="answers", to="marketplace.goldunit"
                    ),
                ),
                (
                    "lease",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="gold_answer", to="marketplace.lease"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gold_answers",
                        to="marketplace.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("paypal", "PayPal"),
                            ("bank", "Bank transfer"),
                            ("mobile", "Mobile money"),
                            ("prolific", "Prolific"),
                        ],
                        max_length=10,
                    ),
                ),
                ("account", models.CharField(blank=True, max_length=127)),
                ("holder", models.CharField(blank=True, max_length=140)),
                ("provider", models.CharField(blank=True, max_length=140)),
                ("amount", models.BigIntegerField()),
                ("carried", models.BigIntegerField()),
                ("part", models.PositiveIntegerField()),
                ("after_entry", models.BigIntegerField()),
                ("last_entry", models.BigIntegerField()),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payouts",
                        to="marketplace.batch",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="payouts", to="marketplace.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(max_length=200)),
                ("source", models.TextField()),
                ("context", models.TextField(blank=True)),
                ("document", models.CharField(blank=True, max_length=200)),
                ("extra", models.JSONField(blank=True, default=dict)),
                ("fingerprint", models.BigIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Not started"),
                            ("ready", "Has imported translations"),
                            ("translating", "Translating"),
                            ("validating", "Validating"),
                            ("scoring", "Scoring"),
                            ("ranking", "Ranking"),
                            ("accepted", "Accepted"),
                            ("stuck", "Needs the admin"),
                            ("dropped", "Dropped"),
                            ("copy", "Repeats another segment"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
                ("explanation", models.TextField(blank=True)),
                ("pending", models.BooleanField(default=False)),
                ("urgent", models.BooleanField(default=False)),
                ("calibration", models.BooleanField(db_default=False, default=False)),
                (
                    "shortfall",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("translators", "No other translator came."),
                            ("money", "The budget allowed no more."),
                        ],
                        db_default="",
                        default="",
                        max_length=12,
                    ),
                ),
                ("cycles_forgiven", models.PositiveSmallIntegerField(default=0)),
                ("settled_at", models.DateTimeField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="segments",
                        to="marketplace.campaign",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="marketplace.segment",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="lease",
            name="segment",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="leases",
                to="marketplace.segment",
            ),
        ),
        migrations.AddField(
            model_name="goldunit",
            name="segment",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="gold_units",
                to="marketplace.segment",
            ),
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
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
                ("detail", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="marketplace.campaign"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="marketplace.member",
                    ),
                ),
                (
                    "segment",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="marketplace.segment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("translator", "Translator"), ("validator", "Validator"), ("ranker", "Ranker")],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("quiz", "In quiz"), ("trusted", "Trusted"), ("suspended", "Suspended")],
                        default="quiz",
                        max_length=10,
                    ),
                ),
                (
                    "suspension",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("quiz", "Missed too many quiz questions"),
                            ("gold", "Missed too many test questions"),
                            ("admin", "Suspended by the admin"),
                        ],
                        max_length=10,
                    ),
                ),
                ("restored_at", models.DateTimeField(blank=True, null=True)),
                ("filtered", models.BooleanField(default=False)),
                ("gold_right", models.PositiveIntegerField(default=0)),
                ("gold_answered", models.PositiveIntegerField(default=0)),
                ("out_of_gold", models.BooleanField(default=False)),
                ("leases_taken", models.PositiveIntegerField(default=0)),
                ("active_at", models.DateTimeField(blank=True, null=True)),
                ("leased_at", models.DateTimeField(blank=True, null=True)),
                ("bookmark", models.DateTimeField(blank=True, null=True)),
                ("scanned_at", models.DateTimeField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="standings", to="marketplace.campaign"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="marketplace.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        default=marketplace.models.people.new_token, editable=False, max_length=40, unique=True
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "role",
                    models.CharField(
                        choices=[("translator", "Translator"), ("validator", "Validator"), ("ranker", "Ranker")],
                        max_length=10,
                    ),
                ),
                (
                    "tasks",
                    models.PositiveIntegerField(
                        help_text="Answers after the quiz.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "places",
                    models.PositiveIntegerField(
                        help_text="Those who were screened out or left take no place.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "reward",
                    models.BigIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000000),
                        ]
                    ),
                ),
                (
                    "screened_out_reward",
                    models.BigIntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000000),
                        ],
                    ),
                ),
                (
                    "completion_code",
                    models.CharField(
                        max_length=64,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_-]+\\Z", "Enter the code alone, such as C1A2B3C4."
                            )
                        ],
                    ),
                ),
                (
                    "screened_out_code",
                    models.CharField(
                        max_length=64,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_-]+\\Z", "Enter the code alone, such as C1A2B3C4."
                            )
                        ],
                    ),
                ),
                ("created_at", models.DateTimeField(default=marketplace.clock.now, editable=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="studies", to="marketplace.campaign"
                    ),
                ),
                (
                    "invitation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="study", to="marketplace.invitation"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prolific_pid", models.CharField(blank=True, max_length=64)),
                ("prolific_study", models.CharField(blank=True, max_length=64)),
                ("prolific_session", models.CharField(blank=True, max_length=64)),
                ("ticket_digest", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("working", "Working"),
                            ("completed", "Completed"),
                            ("screened_out", "Screened out"),
                            ("left", "Left"),
                        ],
                        default="working",
                        max_length=12,
                    ),
                ),
                ("reward", models.BigIntegerField(default=0)),
                ("credited", models.BigIntegerField(default=0)),
                ("started_at", models.DateTimeField(default=marketplace.clock.now)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participations",
                        to="marketplace.member",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participations",
                        to="marketplace.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("translator", "Translator"), ("validator", "Validator"), ("ranker", "Ranker")],
                        max_length=10,
                    ),
                ),
                ("subject", models.BigIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("held", "Held"), ("done", "Done"), ("cancelled", "Cancelled")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=marketplace.clock.now)),
                ("queued_at", models.DateTimeField()),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="marketplace.member",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="marketplace.campaign",
                    ),
                ),
                (
                    "segment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="marketplace.segment"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="lease",
            name="task",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="leases",
                to="marketplace.task",
            ),
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("ending", models.CharField(editable=False, max_length=4)),
                ("created_at", models.DateTimeField(default=marketplace.clock.now, editable=False)),
                ("last_used_on", models.DateField(blank=True, editable=False, null=True)),
                ("minute", models.BigIntegerField(default=0, editable=False)),
                ("requests", models.PositiveIntegerField(default=0, editable=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="budget",
                        serialize=False,
                        to="marketplace.campaign",
                    ),
                ),
                ("total", models.BigIntegerField()),
                ("committed", models.BigIntegerField(default=0)),
                ("under_way", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("committed__gte", 0), ("committed__lte", models.F("total"))),
                        name="within_budget",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("policy", "threshold"), _negated=True), ("method", "best-of"), _connector="OR"
                ),
                name="threshold_needs_best_of",
                violation_error_message="The threshold policy goes with the best-of method only.",
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(("ballot_price__gte", 0), ("translation_price__gte", 0), ("vote_price__gte", 0)),
                name="prices_not_negative",
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="batch_number_once"),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")), fields=("campaign", "channel"), name="one_open_batch"
            ),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("closed_at__isnull", True), ("status", "open")),
                    models.Q(models.Q(("status", "open"), _negated=True), ("closed_at__isnull", False)),
                    _connector="OR",
                ),
                name="only_open_batches_lack_an_end",
            ),
        ),
        migrations.AddConstraint(
            model_name="glossaryterm",
            constraint=models.UniqueConstraint(fields=("campaign", "source", "target"), name="term_once"),
        ),
        migrations.AddConstraint(
            model_name="waiver",
            constraint=models.CheckConstraint(condition=models.Q(("amount__gt", 0)), name="waiver_above_zero"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("campaign", "user"), name="member_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("campaign", "pseudonym"), name="pseudonym_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=("campaign", "external_id"),
                name="imported_worker_once",
            ),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["campaign", "id"], name="ledger_by_campaign"),
        ),
        migrations.AddIndex(
            model_name="ledgerentry",
            index=models.Index(fields=["member", "id"], name="ledger_by_member"),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.CheckConstraint(condition=models.Q(("amount__gte", 0)), name="pay_is_never_taken_back"),
        ),
        migrations.AddConstraint(
            model_name="goldanswer",
            constraint=models.UniqueConstraint(fields=("member", "gold"), name="gold_answered_once"),
        ),
        migrations.AddConstraint(
            model_name="payout",
            constraint=models.UniqueConstraint(fields=("batch", "member"), name="paid_once_a_batch"),
        ),
        migrations.AddConstraint(
            model_name="payout",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount__gt", 0), ("carried__gte", 0)), name="payout_above_zero"
            ),
        ),
        migrations.AddConstraint(
            model_name="payout",
            constraint=models.UniqueConstraint(
                condition=models.Q(("last_entry__gt", models.F("after_entry"))),
                fields=("member", "after_entry"),
                name="earnings_batched_once",
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(fields=["campaign", "id"], name="segment_in_order"),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(fields=["campaign", "status", "id"], name="segment_by_status"),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("original", None)),
                fields=["fingerprint", "campaign"],
                name="segment_by_fingerprint",
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("pending", True)), fields=["campaign", "id"], name="segment_pending"
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("calibration", True)),
                fields=["campaign", "status", "id"],
                name="segment_calibration",
            ),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("original__isnull", False)), fields=["original"], name="segment_copies"
            ),
        ),
        migrations.AddConstraint(
            model_name="segment",
            constraint=models.UniqueConstraint(fields=("campaign", "external_id"), name="segment_id_once"),
        ),
        migrations.AddConstraint(
            model_name="segment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("original__isnull", False), ("status", "copy")),
                    models.Q(models.Q(("status", "copy"), _negated=True), ("original__isnull", True)),
                    _connector="OR",
                ),
                name="only_copies_have_originals",
            ),
        ),
        migrations.AddConstraint(
            model_name="goldunit",
            constraint=models.UniqueConstraint(fields=("campaign", "kind", "fingerprint"), name="gold_once"),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("member", "role"), name="standing_once"),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.CheckConstraint(
                condition=models.Q(("gold_right__lte", models.F("gold_answered"))), name="gold_right_within_answered"
            ),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "suspended"), models.Q(("suspension", ""), _negated=True)),
                    models.Q(models.Q(("status", "suspended"), _negated=True), ("suspension", "")),
                    _connector="OR",
                ),
                name="suspension_has_reason",
            ),
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.CheckConstraint(
                condition=models.Q(("completion_code", models.F("screened_out_code")), _negated=True),
                name="study_codes_differ",
                violation_error_message="Those who are screened out need a code of their own.",
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                models.F("study"),
                django.db.models.functions.text.Lower("prolific_pid"),
                condition=models.Q(("prolific_pid", ""), _negated=True),
                name="takes_part_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "working")), fields=("member",), name="one_study_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.CheckConstraint(
                condition=models.Q(("credited__gte", 0), ("credited__lte", models.F("reward"))),
                name="credit_within_reward",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("state", "open")), fields=["campaign", "role", "queued_at", "id"], name="task_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(fields=["segment", "member"], name="lease_by_segment"),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(fields=["member", "id"], name="lease_by_member"),
        ),
        migrations.AddIndex(
            model_name="lease",
            index=models.Index(
                condition=models.Q(("state", "held")), fields=["campaign", "expires_at"], name="lease_held"
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["held", "answered"])), fields=("task",), name="task_has_one_holder"
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "held")), fields=("member", "role", "kind"), name="one_lease_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "answered")),
                fields=("segment", "member", "role", "subject"),
                name="question_answered_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(
                condition=models.Q(("gold__isnull", False)), fields=("member", "gold"), name="gold_shown_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.CheckConstraint(condition=models.Q(("price__gte", 0)), name="lease_price_not_negative"),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "task"), ("segment__isnull", False), ("task__isnull", False)),
                    models.Q(
                        models.Q(("kind", "task"), _negated=True), ("segment__isnull", True), ("task__isnull", True)
                    ),
                    _connector="OR",
                ),
                name="only_task_leases_have_tasks",
            ),
        ),
    ]
