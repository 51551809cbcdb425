import pytest

from airgist.analysis.reader.encoder import open_encoder


@pytest.fixture(scope="session")
def encoder():
    return open_encoder()
