import sqlite3

import pytest

from tests.site import command, home_env

pytestmark = pytest.mark.sqlite

PRODUCTION = {"CROWDPLATFORM_URL": "https://crowd.example.org"}


def test_help_lists_our_commands_and_makes_no_home(tmp_path):
    listed = command(home_env(tmp_path / "home"), "--help").stdout
    assert listed.index("  serve ") < listed.index("  backup ")
    assert "sqlflush" not in listed
    assert not (tmp_path / "home").exists()


def test_an_empty_home_is_set_up_but_an_old_one_is_not_upgraded_unasked(tmp_path):
    env = home_env(tmp_path)
    # Only as the first word does "help" ask for help.
    assert "No account has the username help" in command(env, "admin", "promote", "help", check=False).stderr
    with sqlite3.connect(tmp_path / "db.sqlite3") as database:
        database.execute("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "Run `crowdplatform migrate`" in command(env, "admin", "invite", check=False).stderr


def test_production_settings_pass_the_deployment_check(tmp_path):
    command(home_env(tmp_path, **PRODUCTION), "check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CROWDPLATFORM_URL", "crowd.example.org"),
        ("CROWDPLATFORM_EMAIL_URL", "consolemail://"),
        ("CROWDPLATFORM_TRUSTED_PROXIES", "nginx"),
        ("DATABASE_URL", "mysql://127.0.0.1/crowd"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    result = command(home_env(tmp_path, **{name: value}), "admin", "invite", check=False)
    assert result.returncode == 1
    assert name in result.stderr
    assert "Traceback" not in result.stderr
