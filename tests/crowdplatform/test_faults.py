"""The short run of benchmarks/faults.py: one fault of each kind."""

import os
import sys

import pytest

from benchmarks.faults import run_faults
from tests.postgres import INITDB


@pytest.mark.postgres
@pytest.mark.skipif(not INITDB, reason="needs PostgreSQL's server programs, to crash a server of its own")
def test_nothing_is_lost_on_postgresql():
    outcome = run_faults(4, sqlite=False, segments_a_fault=40)
    assert outcome["retries"].keys() >= {"503", "ConnectionRefusedError"}


@pytest.mark.sqlite
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux, to mount a small disk")
def test_nothing_is_lost_on_sqlite():
    outcome = run_faults(4, sqlite=True, segments_a_fault=40)
    assert outcome["retries"].keys() >= {"503", "ConnectionRefusedError"}
