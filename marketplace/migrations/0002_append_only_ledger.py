from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# SQLite drops a table's triggers when a migration rebuilds it: such a migration must make them again.
TRIGGERS = {
    "sqlite": [
        f"""CREATE TRIGGER ledger_no_{verb} BEFORE {verb} ON marketplace_ledgerentry
        BEGIN SELECT RAISE(ABORT, 'The ledger is append-only'); END"""
        for verb in ("update", "delete")
    ],
    "postgresql": [
        """CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'The ledger is append-only'; END $$""",
        """CREATE TRIGGER ledger_append_only BEFORE UPDATE OR DELETE ON marketplace_ledgerentry
        FOR EACH ROW EXECUTE FUNCTION refuse_ledger_change()""",
    ],
}


def make_triggers(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TRIGGERS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("marketplace", "0001_initial")]
    operations = [migrations.RunPython(make_triggers)]
