"""Simulated workers who use the API or the pages, one request for each answer."""

import html
import json
import random
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from benchmarks.loads import sentences
from benchmarks.loads.driver import Connection, RefusedError


@dataclass
class Task:
    lease: str
    source: str
    # The source and text to judge: a validator's candidate, or a translator's gold pair.
    pair: tuple[str, str] | None
    wants_text: bool


def task_on(page: str) -> Task | None:
    lease = re.search(r'name="lease" value="([^"]+)', page)
    if not lease:
        return None
    found = re.findall(r'id="(source|candidate|pair-source|pair-translation)"[^>]*>([^<]*)', page)
    texts = {name: html.unescape(text) for name, text in found}
    judged = texts.get("candidate") or texts.get("pair-translation")
    pair = (texts.get("pair-source", texts["source"]), judged) if judged else None
    return Task(lease[1], texts["source"], pair, 'id="text"' in page)


class Worker:
    """Sends the same answer again until it is acknowledged, and keeps a note of all that were."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.unsent: dict | None = None
        self.acknowledged: dict[str, dict] = {}
        self.says_only_yes = False

    def step(self) -> bool:
        self.unsent = self.unsent or self.decide(self.fetch())
        if not self.unsent:
            return False
        following = self.submit(self.unsent)
        self.acknowledged[self.unsent["lease"]] = self.unsent
        self.unsent = self.decide(following)
        return True

    def decide(self, task: Task | None) -> dict | None:
        if not task:
            return None
        answer: dict = {"lease": task.lease}
        if task.pair:
            answer["is_yes"] = self.says_only_yes or sentences.vote(*task.pair, self.chance)
        if task.wants_text:
            answer |= {"text": sentences.translate(task.source, self.chance), "confirmed": True}
        return answer

    def fetch(self) -> Task | None:
        raise NotImplementedError

    def submit(self, answer: dict) -> Task | None:
        raise NotImplementedError


class ApiWorker(Worker):
    def __init__(self, port: int, campaign: int, seed: int, user: dict[str, str]) -> None:
        super().__init__(seed)
        self.path = f"/api/v1/work/{campaign}/{user['role']}"
        headers = {"Authorization": f"Bearer {user['token']}", "Content-Type": "application/json"}
        self.connection = Connection(port, headers)
        self.paid: dict[str, str] = {}
        self.idle_because = ""

    def fetch(self) -> Task | None:
        return self.read(json.loads(self.connection.send("POST", f"{self.path}/next/", "{}")))

    def submit(self, answer: dict) -> Task | None:
        reply = json.loads(self.connection.send("POST", f"{self.path}/answer/", json.dumps(answer)))
        self.paid[answer["lease"]] = reply["receipt"]["paid"]
        return self.read(reply)

    def read(self, reply: dict) -> Task | None:
        task = reply["task"]
        self.idle_because = "" if task else reply["no_work"]["reason"]
        if not task:
            return None
        if task["question"] != "translate":
            return Task(task["lease"], task["source"], (task["source"], task["candidates"][0]), wants_text=False)
        pair = task["pair"] and (task["pair"]["source"], task["pair"]["translation"])
        return Task(task["lease"], task["source"], pair, wants_text=True)


class PageWorker(Worker):
    """Makes the requests that the work page's script makes."""

    CSRF_TOKEN = "0" * 32

    def __init__(self, port: int, campaign: int, seed: int, user: dict[str, str]) -> None:
        super().__init__(seed)
        self.path = f"/campaigns/{campaign}/work/{user['role']}/"
        headers = {
            "Cookie": f"sessionid={user['session']}; csrftoken={self.CSRF_TOKEN}",
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Fragment": "1",
        }
        self.connection = Connection(port, headers)

    def fetch(self) -> Task | None:
        return task_on(self.connection.send("GET", self.path))

    def submit(self, answer: dict) -> Task | None:
        form = {"csrfmiddlewaretoken": self.CSRF_TOKEN, **answer}
        if "is_yes" in form:
            form["verdict"] = "yes" if form.pop("is_yes") else "no"
        task = task_on(self.connection.send("POST", self.path, urlencode(form)))
        if task and task.lease == answer["lease"]:
            raise RefusedError("The page asked the same question again.")
        return task
