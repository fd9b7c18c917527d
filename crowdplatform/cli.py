"""The `crowdplatform` program: Django's commands and ours, each with the data folder that it should have."""

import os
import sys
import tempfile

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError
from django.utils.module_loading import import_string

from crowdplatform import __version__, schema

# These work on files alone or on a database of their own, and must never touch the site's data.
IN_SCRATCH_HOME = {"replay", "simulate"}
# These need no tables, make them themselves, or take them as they are.
NOT_PREPARED = {"demo", "replay", "serve", "backup", "restore"}
BORROWED_THAT_NEED_TABLES = {"qcluster", "changepassword", "runserver"}
OUR_APPS = {"crowdplatform", "workbench", "console", "api", "lab", "workflow", "marketplace"}
FIRST_IN_HELP = ["serve", "demo", "campaign", "simulate", "replay", "audit"]


def main() -> None:
    arguments = sys.argv[1:] or ["--help"]
    command = arguments[0]
    os.environ["DJANGO_SETTINGS_MODULE"] = "crowdplatform.settings"
    if command == "demo":
        os.environ["CROWDPLATFORM_DEMO"] = "true"
    try:
        if command in ("version", "--version"):
            print(__version__)
        elif command in IN_SCRATCH_HOME or _asks_for_help(arguments):
            with tempfile.TemporaryDirectory(prefix="crowdplatform-") as scratch:
                os.environ.update(CROWDPLATFORM_HOME=scratch, DATABASE_URL="")
                _run(arguments)
        else:
            _run(arguments)
    except (CommandError, ImproperlyConfigured, PermissionError) as error:
        sys.exit(f"crowdplatform: {error}")
    except OperationalError as error:
        sys.exit(f"crowdplatform: cannot use the database: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _asks_for_help(arguments: list[str]) -> bool:
    return arguments[0] == "help" or "-h" in arguments or "--help" in arguments


def _run(arguments: list[str]) -> None:
    django.setup()
    command = arguments[0]
    if arguments in (["-h"], ["--help"], ["help"]):
        print(_overview())
        return
    needs_tables = command in BORROWED_THAT_NEED_TABLES or (command in _our_commands() and command not in NOT_PREPARED)
    if needs_tables and not _asks_for_help(arguments):
        schema.require_current()
        if command == "qcluster":
            import_string("workflow.sweep.schedule")()
    execute_from_command_line(["crowdplatform", *arguments])


def _our_commands() -> dict[str, str]:
    return {name: app for name, app in get_commands().items() if app in OUR_APPS}


def _overview() -> str:
    commands = _our_commands()
    names = [name for name in FIRST_IN_HELP if name in commands] + sorted(commands.keys() - FIRST_IN_HELP)
    summaries = {name: load_command_class(commands[name], name).help.strip().partition("\n")[0] for name in names}
    return "\n".join(
        [
            "Turn a file of sentences and a budget into a checked parallel corpus.",
            "",
            "usage: crowdplatform COMMAND [options]",
            "",
            *(f"  {name:<12}{summary}" for name, summary in summaries.items()),
            "",
            "`crowdplatform COMMAND --help` describes a command's options.",
            "Data is kept in CROWDPLATFORM_HOME (default ~/.crowdplatform); DATABASE_URL selects PostgreSQL.",
            "Django's own commands, such as migrate and check, work too: `crowdplatform help --commands`.",
        ]
    )
