from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("crowdplatform", "0001_cache_table")]

    operations = [
        migrations.CreateModel(
            name="AdminLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("first", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
            ],
        ),
    ]
