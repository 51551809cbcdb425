import pytest
from hypothesis import settings

from airgist.recognition.catalogue import DEFAULT_MODEL, open_engine
from tests.inputs import BULLETIN, read_samples

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def live_state_in_scratch(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path_factory.getbasetemp() / "live"))


@pytest.fixture(scope="session")
def engine():
    return open_engine(DEFAULT_MODEL, 2)


@pytest.fixture(scope="session")
def bulletin():
    return read_samples(BULLETIN)
