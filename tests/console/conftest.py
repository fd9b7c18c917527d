import math

import pytest

from console import recent


@pytest.fixture(autouse=True)
def _always_fresh(monkeypatch):
    """On a busy machine even small figures are slow enough to be reused."""
    monkeypatch.setattr(recent, "SLOW_SECONDS", math.inf)
