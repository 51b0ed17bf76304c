import pytest

from tests.reports.runs import Log


@pytest.fixture
def log():
    return Log()
