import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_strangers_only(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """There were no teams, so whatever votes accepted was accepted by strangers."""
    by_votes = apps.get_model("translation", "Translation").objects.filter(ruled=False, confidence__isnull=False)
    by_votes.filter(status="accepted").update(caveats="strangers_only")


class Migration(migrations.Migration):
    dependencies = [
        ("marketplace", "0003_teams"),
        ("translation", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="translation",
            name="caveats",
            field=models.CharField(blank=True, db_default="", default="", max_length=100),
        ),
        migrations.AlterField(
            model_name="translation",
            name="member",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="translations",
                to="marketplace.member",
            ),
        ),
        migrations.AddIndex(
            model_name="translation",
            index=models.Index(fields=["member", "id"], name="translation_by_member"),
        ),
        migrations.RunPython(mark_strangers_only, migrations.RunPython.noop),
    ]
