import json
import os
import stat
import threading
from zipfile import ZipFile

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from crowdplatform import backups
from marketplace.models import Role, Segment
from tests.crowdplatform import populated
from tests.site import command, database_url, home_env
from tests.world import Worker, make_campaign


@pytest.fixture
def new_site(tmp_path, transactional_db):
    """The environment of a site that was never started, on the kind of database that the tests use."""
    if connection.vendor == "sqlite":
        yield home_env(tmp_path / "new")
        return
    server, name = os.environ["TEST_DATABASE_URL"], f"{connection.settings_dict['NAME']}_new"
    with psycopg.connect(server, autocommit=True) as administration:
        administration.execute(f"CREATE DATABASE {name}")
        yield home_env(tmp_path / "new", DATABASE_URL=database_url(name))
        administration.execute(f"DROP DATABASE {name} WITH (FORCE)")


def tables(path):
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".jsonl")]
        return {name: list(map(json.loads, archive.read(name).splitlines())) for name in names}


def rewritten(source, target, name, content):
    with ZipFile(source) as original, ZipFile(target, "w") as copy:
        for each in original.namelist():
            copy.writestr(each, content if each == name else original.read(each))
    return target


def with_migrations(source, target, change):
    with ZipFile(source) as archive:
        manifest = json.loads(archive.read(backups.MANIFEST))
    manifest["migrations"] = change(manifest["migrations"])
    return rewritten(source, target, backups.MANIFEST, json.dumps(manifest))


def test_the_old_backup_migrates_with_its_export_and_balances(new_site, tmp_path):
    # Without the table of admin links, it has something to migrate even while the schema is its own.
    def older(migrations):
        return [[app, name] for app, name in migrations if app != "crowdplatform" or name < "0002"]

    command(new_site, "restore", with_migrations(populated.BACKUP, tmp_path / "old.zip", older))
    command(new_site, "audit")
    assert populated.figures(new_site) == json.loads(populated.EXPECTED.read_text())


@pytest.mark.postgres
def test_a_move_from_sqlite_keeps_every_row_and_work_goes_on(new_site, tmp_path):
    old_site, before, after = home_env(tmp_path / "old"), tmp_path / "before.zip", tmp_path / "after.zip"
    command(old_site, "migrate")
    command(old_site, "shell", "--command", "from tests.crowdplatform.populated import populate; populate()")
    command(old_site, "backup", before)
    assert stat.S_IMODE(before.stat().st_mode) == 0o600

    command(new_site, "restore", before)
    command(new_site, "backup", after)
    assert tables(after) == tables(before)
    assert len(tables(after)["marketplace_ledgerentry.jsonl"]) > 20

    command(new_site, "campaign", "create", "later", "--source", "en", "--target", "es", "--budget", "1")
    assert "already has accounts" in command(new_site, "restore", before, check=False).stderr


def test_a_backup_is_of_one_moment_and_holds_no_worker_up(new_site, tmp_path):
    campaign = make_campaign(segments=200)
    translator, _ = (Worker(campaign, role, team=True) for role in (Role.TRANSLATOR, Role.VALIDATOR))
    translator.translate()
    answers_meanwhile = []

    def translate():
        answers_meanwhile.append(translator.translate())
        connection.close()

    def answer_between_tables(execute, sql, *arguments):
        if sql.startswith('SELECT "marketplace_'):
            (thread := threading.Thread(target=translate)).start()
            thread.join(10)
            assert not thread.is_alive()
        return execute(sql, *arguments)

    with connection.execute_wrapper(answer_between_tables):
        backups.write_backup(path := tmp_path / "backup.zip")
    assert len(answers_meanwhile) > 10
    assert len(tables(path)["marketplace_ledgerentry.jsonl"]) == len(tables(path)["translation_translation.jsonl"]) == 1
    command(new_site, "restore", path)
    command(new_site, "audit")


def test_bad_files_are_refused_by_name(transactional_db, tmp_path):
    call_command("backup", tmp_path / "new" / "folder")
    (good,) = (tmp_path / "new" / "folder").iterdir()
    (cut := tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-100])
    newer = with_migrations(good, tmp_path / "newer.zip", lambda _: [["marketplace", "9999_future"]])
    for path, words in {cut: "damaged", newer: "newer version", tmp_path / "none.zip": "Cannot read"}.items():
        with pytest.raises(CommandError, match=words):
            call_command("restore", path)
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", good)


def test_a_backup_with_rows_missing_restores_nothing_and_the_next_try_works(transactional_db, tmp_path):
    make_campaign()
    call_command("backup", whole := tmp_path / "whole.zip")
    call_command("flush", interactive=False)
    with pytest.raises(CommandError, match="refuses a row"):
        call_command("restore", rewritten(whole, tmp_path / "part.zip", "marketplace_campaign.jsonl", ""))
    assert not Segment.objects.exists()
    call_command("restore", whole)
    assert Segment.objects.count() == 3
