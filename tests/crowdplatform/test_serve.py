import io
import re
import signal
import stat

import psutil
import pytest

from crowdplatform.management.commands import serve
from tests.processes import wait_until
from tests.site import command, home_env, serving, submit, visitor

pytestmark = pytest.mark.sqlite


def descendants(node):
    return psutil.Process(node.process.pid).children(recursive=True)


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


def test_first_start_to_clean_stop(tmp_path):
    env = home_env(tmp_path / "home")
    with serving(env, tmp_path, "--workers", "1") as node:
        link = wait_until(lambda: re.search(r"http://\S+/site/admin/\S+", node.output()))[0]
        wait_until(lambda: node.answers("/readyz"), 25)

        browser = visitor()
        page = browser.get(link)
        style = browser.get(node.url + re.search(r'href="(/static/[^"]+\.css)"', page.text)[1])
        assert style.headers["Content-Encoding"] == "gzip"
        assert "immutable" in style.headers["Cache-Control"]

        submit(browser, link, username="ada", password1="a long enough phrase")
        assert browser.get(f"{node.url}/site/accounts/", allow_redirects=False).status_code == 200
        assert visitor().get(link).status_code == 404

        second = command(env, "serve", "--port", node.port, check=False)
        assert second.returncode == 1
        assert "Choose another with --port" in second.stderr

        processes = descendants(node)
        node.process.send_signal(signal.SIGINT)
        assert node.process.wait(9) == 0
        wait_until(lambda: all_ended(processes), 5)
        assert "Traceback" not in node.output()
    assert stat.S_IMODE((tmp_path / "home").stat().st_mode) == 0o700
    assert stat.S_IMODE((tmp_path / "home" / "secret_key").stat().st_mode) == 0o600


def test_killed_processes_come_back_and_a_killed_supervisor_leaves_none(tmp_path):
    with serving(home_env(tmp_path / "home"), tmp_path, "--workers", "1") as node:
        wait_until(lambda: node.answers("/readyz"), 25)
        first_generation = descendants(node)
        node.service("web").kill()
        node.service("jobs").children()[0].kill()
        wait_until(lambda: all_ended(first_generation))
        wait_until(node.answers)
        wait_until(lambda: len(descendants(node)) == len(first_generation))

        processes = descendants(node)
        node.process.kill()
        wait_until(lambda: all_ended(processes), 20)


@pytest.mark.django_db
def test_a_node_with_another_secret_key_is_warned(settings):
    def warning():
        serve.Command(stderr=(printed := io.StringIO())).warn_of_another_key()
        return printed.getvalue()

    assert warning() == warning() == ""
    settings.SECRET_KEY = "another"
    assert "CROWDPLATFORM_SECRET_KEY" in warning()
