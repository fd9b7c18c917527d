import pytest

from workflow import audit


@pytest.fixture
def audited(db):
    yield
    assert audit.faults() == []
