"""The job runner: a django-q2 cluster, run by the supervisor."""

import multiprocessing
import os
import uuid

import django

django.setup()

from django_q.cluster import Sentinel  # noqa: E402

from crowdplatform.serving.supervisor import stop_with_supervisor  # noqa: E402
from workflow import sweep  # noqa: E402


class Cluster(Sentinel):
    def reincarnate(self, process: multiprocessing.Process) -> None:
        # A process that was killed may hold the lock of the cluster's queue, and its successor would wait
        # for that forever. Ending here makes the supervisor start a whole new cluster.
        if process.exitcode and process.exitcode < 0:
            os._exit(1)
        super().reincarnate(process)


if __name__ == "__main__":
    stopping = multiprocessing.Event()
    stop_with_supervisor(stopping.set)
    sweep.schedule()
    Cluster(stopping, multiprocessing.Event(), uuid.uuid4())
