import pytest

from jarvis_assets.tender.library import load_library


@pytest.fixture(scope="session")
def library():
    return load_library()
