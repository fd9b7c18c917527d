"""Two web nodes and two job runners, each with a disk of its own, behind the nginx configuration that we ship."""

import json
import os
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from django.conf import settings

from marketplace import tokens
from marketplace.models import Role, Segment, User
from tests.processes import free_port, running, wait_until
from tests.site import serving, submit, visitor
from tests.world import Worker, make_campaign, validators
from workflow import audit, campaigns, workers
from workflow.importing.running import AT_ONCE_BYTES

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
PASSWORD = "a long enough phrase"

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(not NGINX, reason="needs nginx")]


@contextmanager
def proxy(folder, port, nodes):
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files], check=True)
    site = (settings.BASE_DIR / "deploy/nginx.conf").read_text()
    for shipped, ours in {
        "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{node.port};" for node in nodes),
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/crowd.example.org": str(folder),
    }.items():
        assert shipped in site
        site = site.replace(shipped, ours)
    scratch = "".join(f"{use}_temp_path {folder};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    (folder / "nginx.conf").write_text(main)
    with running([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]):
        wait_until((folder / "pid").exists)
        yield


class Cluster:
    def __init__(self, stack, env, folder):
        port = free_port()
        self.url, self.certificate = f"https://localhost:{port}", str(folder / "fullchain.pem")
        shared = {
            **env,
            "CROWDPLATFORM_URL": self.url,
            "CROWDPLATFORM_SECRET_KEY": settings.SECRET_KEY,
            "CROWDPLATFORM_TRUSTED_PROXIES": "127.0.0.1",
            "CROWDPLATFORM_JOB_WORKERS": "1",
        }

        def start(name):
            (disk := folder / "disks" / name).mkdir(parents=True)
            own = {**shared, "CROWDPLATFORM_HOME": str(disk), "TMPDIR": str(disk)}
            return stack.enter_context(serving(own, folder, "--only", name[:-1], "--workers", "1"))

        with ThreadPoolExecutor() as pool:
            nodes = list(pool.map(start, ["web1", "web2", "jobs1", "jobs2"]))
        self.web, self.jobs = nodes[:2], nodes[2:]
        stack.enter_context(proxy(folder, port, self.web))

    def visitor(self, **headers):
        session = visitor()
        session.verify = self.certificate
        session.headers.update(headers)
        return session

    def client(self, user):
        return self.visitor(Authorization=f"Bearer {tokens.create(user, 'test')[1]}")

    def work(self, worker):
        """Answer through the API until there is nothing left to answer."""
        client = self.client(worker.user)
        url = f"{self.url}/api/v1/work/{worker.campaign.pk}/{worker.roles[0]}"
        reply = client.post(f"{url}/next/", json={}).json()
        while task := reply["task"]:
            text = f"El autobús sale de la puerta {task['source'].split()[-1]}"
            answer = {"lease": task["lease"], **({"is_yes": True} if task["candidates"] else {"text": text})}
            # nginx takes the nodes in turn, so the repeat goes to the other one.
            reply, repeated = (client.post(f"{url}/answer/", json=answer | {"confirmed": True}).json() for _ in "12")
            assert reply == repeated


def pass_a_file_through(site, admin):
    """One node takes the upload and the other reads it. Job runners import it, fit a model and score. Both export."""
    campaign = make_campaign(0, launch=False, manager=admin, method="best-of", max_translations=2)
    client, url = site.client(admin), f"{site.url}/api/v1/campaigns/{campaign.pk}"

    def upload(kind, rows):
        # Too large for a web node to import it itself.
        text = "".join(json.dumps(row) + " " * (AT_ONCE_BYTES // len(rows)) + "\n" for row in rows)
        draft = client.post(f"{url}/imports/", {"kind": kind, "draft": True}, files={"file": ("a.jsonl", text)}).json()
        record = f"{url}/imports/{draft['id']}/"
        assert client.get(f"{record}preview/").json()["rows"] == len(rows)
        assert client.post(f"{record}start/", json={}).json()["state"] != "done"
        wait_until(lambda: client.get(record).json()["state"] == "done")

    right = [{"source": f"Room {n} is free.", "translation": f"La sala {n} está libre."} for n in range(25)]
    wrong = [row | {"translation": row["translation"].replace("está libre.", "es gratis")} for row in right]
    upload("candidates", wrong + right)
    upload("references", right[:20])
    assert client.post(f"{url}/launch/", json={}).ok
    campaign.refresh_from_db()
    wait_until(lambda: campaigns.is_finished(campaign), 120)
    assert campaign.segments.filter(decisions__model__isnull=False).exists()
    for _ in site.web:
        exported = map(json.loads, client.get(f"{url}/export/").text.splitlines())
        assert [row["translation"] for row in exported] == [row["translation"] for row in right]


def test_nodes_share_nothing_but_the_database(site_env, tmp_path):
    with ExitStack() as stack:
        site = Cluster(stack, site_env, tmp_path)
        admin = site.visitor()
        wait_until(lambda: admin.get(f"{site.url}/readyz").ok)

        link = wait_until(lambda: re.search(rf"{site.url}/site/admin/\S+", site.web[0].output()))[0]
        welcome = submit(admin, link, username="ada", password1=PASSWORD)
        assert (welcome.status_code, welcome.url) == (200, f"{site.url}/console/")
        assert "max-age" in welcome.headers["Strict-Transport-Security"]
        assert all(cookie.secure for cookie in admin.cookies)
        assert (
            f"{site.url}/accounts/password/reset/key/"
            in submit(admin, f"{site.url}/site/accounts/", username="ada").text
        )

        User.objects.create(username="bob")
        guesser = site.visitor()
        guesses = [submit(guesser, f"{site.url}/accounts/login/", login="bob", password="no") for _ in range(11)]
        assert [n for n, guess in enumerate(guesses) if "Too many failed" in guess.text] == [10]

        pass_a_file_through(site, User.objects.get(username="ada"))
        campaign = make_campaign(segments=4)
        judges = validators(campaign, 7)
        for worker in [Worker(campaign, Role.TRANSLATOR), *judges[:5]]:
            site.work(worker)
        assert set(Segment.objects.values_list("status", flat=True)) == {"accepted"}
        assert all("/answer/" in node.output() for node in site.web)

        on_disks = [path for path in (tmp_path / "disks").rglob("*") if path.is_file()]
        assert [path for path in on_disks if not {"static", "metrics"} & set(path.parts)] == []

        def replace(suspended, successor):
            workers.suspend(suspended.standing())
            wait_until(lambda: Segment.objects.filter(status="validating", pending=False).count() == 4)
            site.work(successor)

        # The site goes on without one of its job runners, and then without one of its web nodes.
        site.jobs[0].process.send_signal(signal.SIGTERM)
        site.jobs[0].process.wait()
        replace(judges[0], judges[5])
        site.web[0].process.send_signal(signal.SIGTERM)
        site.web[0].process.wait()
        replace(judges[1], judges[6])

        assert admin.get(f"{site.url}/console/", allow_redirects=False).status_code == 200
        assert set(Segment.objects.values_list("status", flat=True)) == {"accepted"}
        assert audit.faults() == []
