from typing import Any

from django.core.management import CommandError

from marketplace.models import Outcome, Participation, Role, Study
from workflow.management.actions import AddAction, CampaignActions, address, amount
from workflow.pay import studies

SETTINGS = ("role", "tasks", "places", "reward", "screened_out_reward", "completion_code", "screened_out_code")


class Command(CampaignActions):
    help = "Recruit workers through a study on Prolific."

    def add_actions(self, add: AddAction) -> None:
        create = add("create", "make a study and print its link")
        create.add_argument("title")
        create.add_argument("--role", choices=Role.values, required=True)
        create.add_argument("--tasks", type=int, required=True, help="answers from each participant, after the quiz")
        create.add_argument("--places", type=int, required=True)
        create.add_argument("--reward", type=amount, required=True, help="as set on Prolific")
        create.add_argument("--screened-out-reward", type=amount, default=0)
        create.add_argument("--completion-code", required=True)
        create.add_argument("--screened-out-code", required=True)
        add("list", "list the studies, with their links")
        participants, close = add("participants", "list a study's participants"), add("close", "let nobody else start")
        settle = add("settle", "set a participant's outcome as it stands on Prolific")
        resume = add("resume", "print a link that lets a participant go on in another browser")
        for action in (participants, close, settle, resume):
            action.add_argument("study", type=int, help="its id, as `prolific list` shows it")
        for action in (settle, resume):
            action.add_argument("pid", help="the participant's Prolific id")
        settle.add_argument("outcome", choices=[one for one in Outcome.values if one != Outcome.WORKING])

    def study(self, pk: int) -> Study:
        if not (study := self.campaign.studies.filter(pk=pk).first()):
            raise CommandError(f"{self.campaign} has no study {pk}.")
        return study

    def participation(self, study: int, pid: str) -> Participation:
        if not (found := self.study(study).participations.filter(prolific_pid__iexact=pid).first()):
            raise CommandError(f"Study {study} has no participant {pid}.")
        return found

    def run_create(self, title: str, **options: Any) -> None:
        study = studies.create(self.campaign, name=title, **{name: options[name] for name in SETTINGS})
        self.stdout.write(address(studies.link(study)))

    def run_list(self, **options: Any) -> None:
        for study in studies.with_counts(self.campaign).order_by("pk"):
            link = address(studies.link(study)) if study.is_open else "closed"
            self.stdout.write(f"{study.pk}\t{study.name}\t{study.completed} of {study.places} completed\t{link}")

    def run_participants(self, study: int, **options: Any) -> None:
        for one in studies.with_progress(self.study(study).participations.order_by("pk")):
            self.stdout.write(f"{one.prolific_pid}\t{one.outcome}\t{one.done} done")

    def run_close(self, study: int, **options: Any) -> None:
        studies.close(self.study(study))

    def run_settle(self, study: int, pid: str, outcome: str, **options: Any) -> None:
        studies.settle(self.participation(study, pid), outcome)

    def run_resume(self, study: int, pid: str, **options: Any) -> None:
        self.stdout.write(address(studies.resume_link(self.participation(study, pid))))
